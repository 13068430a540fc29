"""Writes sums as a textbook does.

A formula carries marks where a line may break: BREAK before an outermost sign, and the next
characters after it for signs inside brackets. `unmarked` removes them.
"""

import math
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction

import sympy
from sympy import Expr

from mechsolve.algebra.functions import FUNCTION_NAMES, Bracket, Magnitude
from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.sums import Sum, common_factor, hold, inside, is_root
from mechsolve.render.tex import numbers
from mechsolve.render.tex.grouping import grouped
from mechsolve.render.tex.metrics import width
from mechsolve.render.tex.notation import Notation, Rank

BREAK = "\ue000"
MARKS = re.compile("[\ue000-\ue0ff]")
WIDEST_FRACTION = 330.0  # points; a fraction cannot break, so a wider one is written as a product
_OPERATORS = {"asin": r"\arcsin", "acos": r"\arccos", "atan": r"\arctan", "log": r"\ln"}
_OPERATORS |= {name: f"\\{name}" for name in ("sin", "cos", "tan", "tanh", "min", "max")}
_OPERATORS |= {"sign": r"\operatorname{sgn}"}

Factors = list[tuple[Expr, int]]


def unmarked(formula: str) -> str:
    return MARKS.sub("", formula)


def bracketed(formula: str) -> str:
    """Round brackets, or square ones around others, as tall as what they hold."""
    deeper = MARKS.sub(lambda mark: chr(ord(mark.group()) + 1), formula)
    nested = re.search(r"\((?!t\))", formula) and "[" not in formula
    tall = r"\frac" in formula or r"\bigg" in formula
    size = (
        "bigg"
        if tall
        else "big"
        if nested or re.search(r"\^|\\tfrac|\\big|\\sqrt", formula)
        else ""
    )
    left, right = "[]" if nested else "()"
    return rf"\{size}l{left}{deeper}\{size}r{right}" if size else f"{left}{deeper}{right}"


def signed_sum(terms: Iterable[tuple[bool, str]]) -> str:
    """Each term is whether it is negative, and its size."""
    text = "".join(f"{BREAK}{'-' if negative else '+'}{size}" for negative, size in terms)
    return text[1:].removeprefix("+") or "0"


def joined(parts: Iterable[str]) -> str:
    return " ".join(part for part in parts if part)


@dataclass(frozen=True)
class Printer:
    notation: Notation
    inline: bool = False  # fractions with a slash, for text and labels
    numbers: Callable[[Expr], str | None] | None = None  # writes a symbol's value in its place
    degrees: Mapping[Expr, float] | None = None  # with these values, angles are written in degrees

    def __call__(self, value: Sum | Expr, lead_positive: bool = True) -> str:
        return self.as_it_is(grouped(Sum.of(value), self.notation), lead_positive)

    def as_it_is(self, value: Sum, lead_positive: bool = True) -> str:
        return signed_sum(self.terms(value, lead_positive))

    def terms(self, value: Sum, lead_positive: bool = True) -> list[tuple[bool, str]]:
        terms = sorted(value, key=self.notation.term_key)
        if lead_positive and not value.negative and terms:
            terms.insert(0, terms.pop(next(i for i, t in enumerate(terms) if not t.negative)))
        return [(term.negative, self._product(term)) for term in terms]

    def factor(self, value: Sum) -> str:
        """Fit to stand in a product."""
        return self(hold(grouped(value, self.notation)))

    def ratio(self, numerator: Sum, denominator: Sum) -> str:
        if denominator == Sum.of(1) or not numerator:
            return self(numerator)
        top = grouped(numerator, self.notation)
        sign, top = ("-", -top) if top.negative else ("", top)
        bottom = grouped(denominator, self.notation)
        above, below = (self._pulled_out(side) for side in (top, bottom))
        if max(width(above), width(below)) > WIDEST_FRACTION + 60:
            return sign + joined([rf"\frac{{1}}{{{unmarked(below)}}}", self.factor(top)])
        return rf"{sign}\frac{{{unmarked(above)}}}{{{unmarked(below)}}}"

    def _pulled_out(self, value: Sum) -> str:
        shared = common_factor(value) != Sum.of(1)
        return replace(self, inline=True).as_it_is(hold(value) if shared else value)

    def _product(self, term: Sum) -> str:
        ((monomial, signed),) = term.terms.items()
        size = abs(Fraction(signed))
        factors = sorted(monomial, key=lambda factor: self.notation.factor_key(factor[0]))
        above = [(atom, power) for atom, power in factors if power > 0]
        below = [(atom, -power) for atom, power in factors if power < 0]
        if size.denominator > 24 or (size.denominator in (5, 10, 20) and size.numerator > 7):
            top, bottom = numbers.number(float(size), 6, trim=True), 1
        else:
            top, bottom = str(size.numerator), size.denominator
        if not below and bottom == 1:
            return self._factors(top, above)
        if self.inline and (below or (len(above) == 1 and above[0][1] == 1)):
            divisor = self._factors(str(bottom), below)
            several = len(below) + (bottom != 1) > 1
            return f"{self._factors(top, above)}/{bracketed(divisor) if several else divisor}"
        if not below:
            fraction = rf"\tfrac{{{top}}}{{{bottom}}}"
            return self._factors(fraction, above) if above else fraction
        return self._fraction(top, above, str(bottom), below)

    def _fraction(self, top: str, above: Factors, bottom: str, below: Factors) -> str:
        """What varies stands beside a constant fraction: (g/L) sin θ."""
        notation = self.notation
        constant = not any(notation.varies(atom) for atom, _ in below)
        beside = [
            (atom, power)
            for atom, power in above
            if notation.varies(atom) and (constant or notation.rank(atom) > Rank.COORDINATE)
        ]
        over = [factor for factor in above if factor not in beside]
        if not over and top == "1":
            over, beside = above, []
        inner = replace(self, inline=True)
        if width(inner._factors(top, over)) > WIDEST_FRACTION:
            over, beside = [], above
        numerator, denominator = inner._side(top, over), inner._side(bottom, below)
        return self._factors(rf"\frac{{{numerator}}}{{{denominator}}}", beside)

    def _side(self, number: str, factors: Factors) -> str:
        """Above or below the line, where a lone bracket needs no brackets."""
        if number == "1" and [(type(atom), power) for atom, power in factors] == [(Bracket, 1)]:
            return unmarked(self.as_it_is(inside(factors[0][0])))
        return unmarked(self._factors(number, factors))

    def _factors(self, number: str, factors: Factors) -> str:
        parts = [number] * (number != "1" or not factors)
        for atom, power in factors:
            text = self._power(atom, power)
            if (
                self.numbers
                and re.match(r"-?[\d.]", text)
                and (len(factors) > 1 or number != "1" or "-" in text[0])
            ):
                text = f"({text})"
            spaced = parts and (parts[-1].endswith("(t)") or r"\mathit" in parts[-1] + text)
            parts.append((r"\," if spaced and not atom.is_Function else "") + text)
        return joined(parts)

    def _power(self, atom: Expr, power: int) -> str:
        raised = f"^{{{power}}}" * (power != 1)
        if self.numbers and (value := self.numbers(atom)) is not None:
            return f"({value}){raised}" if raised else value
        if atom.is_Symbol or atom in self.notation.names:
            text = self.notation.symbol(atom)
            return text.removesuffix("(t)") + raised + "(t)" * text.endswith("(t)")
        if isinstance(atom, Bracket):
            content = inside(atom)
            simple = all(p > 0 or len(m) < 3 for m in content.terms for _, p in m)
            return bracketed(replace(self, inline=self.inline or simple).as_it_is(content)) + raised
        if is_root(atom):
            if power % 2 == 0:
                return bracketed(self(inside(atom))) + f"^{{{power // 2}}}" * (power != 2)
            if power > 1:
                return bracketed(self(inside(atom))) + f"^{{{power}/2}}"
            return self._root(inside(atom))
        if atom.is_Pow or isinstance(atom, sympy.exp):
            return self._raised(atom, power)
        if not atom.args:
            return (r"\pi" if atom is sympy.pi else r"\mathrm{e}") + raised
        return self._function(atom, raised)

    def _root(self, radicand: Sum) -> str:
        single = len(radicand) == 1 and not self.inline
        if single and any(power < 0 for monomial in radicand.terms for _, power in monomial):
            below = common_factor(
                Sum(
                    [
                        (frozenset((a, -p) for a, p in m if p < 0), Fraction(c).denominator)
                        for m, c in radicand.terms.items()
                    ]
                )
            )
            return rf"\sqrt{{{self.ratio(radicand * below, below)}}}"
        content = (
            self._side("1", [(radicand.expr, 1)])
            if isinstance(radicand.expr, Bracket)
            else self(radicand)
        )
        if width(content) > WIDEST_FRACTION:
            return bracketed(content) + "^{1/2}"
        return rf"\sqrt{{{unmarked(content)}}}"

    def _raised(self, atom: Expr, power: int) -> str:
        base, exponent = atom.as_base_exp()
        raised = unmarked(replace(self, inline=True)(Sum.of(exponent) * power))
        if base is sympy.E:
            return rf"\mathrm{{e}}^{{{raised}}}"
        content = self(Sum.of(base))
        return (
            f"{content if base.is_Symbol or base.is_Integer else bracketed(content)}^{{{raised}}}"
        )

    def _function(self, atom: Expr, raised: str) -> str:
        inner = replace(self, inline=True)
        arguments = [Sum.of(argument) for argument in atom.args]
        if isinstance(atom, Magnitude):
            return rf"\bigl|{bracket_free(self, arguments[0])}\bigr|{raised}"
        name = FUNCTION_NAMES[type(atom)]
        head = _OPERATORS.get(name, rf"\operatorname{{{name}}}") + raised
        if self.degrees and name in ("sin", "cos", "tan"):
            angle = numbers.given(math.degrees(evaluate(arguments[0], self.degrees)))
            text = numbers.with_unit(angle, "deg")
            return joined([head, f"({text})" if "-" in text else text])
        text = unmarked(",".join(inner.angle(argument) for argument in arguments))
        (first, *others) = arguments
        short = len(first) == 1 and not others and not re.search(r"[/(\-]|\\tfrac", text)
        return joined([head, text]) if short and name != "step" else head + bracketed(text)

    def angle(self, value: Sum) -> str:
        """With what varies first, as in ωt + φ."""
        fixed = value - value.part_with(self.notation.system.variables)
        if not fixed or fixed == value:
            return self.as_it_is(value)
        return signed_sum(self.terms(value - fixed) + self.terms(fixed, lead_positive=False))


def bracket_free(printer: Printer, value: Sum) -> str:
    return printer(inside(value.expr) if isinstance(value.expr, Bracket) else value)

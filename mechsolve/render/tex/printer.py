"""Writes sums as a textbook does.

A formula carries marks where a line may break: BREAK before an outermost sign, and the next
characters after it for signs inside brackets. `unmarked` removes them.
"""

import math
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import accumulate

import sympy
from sympy import Expr

from mechsolve.algebra.functions import Bracket, Magnitude
from mechsolve.algebra.numeric import applied_function, evaluate
from mechsolve.algebra.rates import TIME
from mechsolve.algebra.sums import Sum, common_factor, hold, inside, is_root, root
from mechsolve.algebra.tidy import size
from mechsolve.document.grouping import grouped
from mechsolve.render.tex import numbers
from mechsolve.render.tex.metrics import width
from mechsolve.render.tex.notation import Notation, Rank

BREAK = "\ue000"
MARKS = re.compile("[\ue000-\ue0ff]")
WIDEST_FRACTION = 330.0  # points; a fraction cannot break, so a wider one is written as a product
_OPERATORS = {"asin": r"\arcsin", "acos": r"\arccos", "atan": r"\arctan", "log": r"\ln"}
_OPERATORS |= {name: f"\\{name}" for name in ("sin", "cos", "tan", "min", "max")}
_OPERATORS |= {"sinh": r"\sinh", "cosh": r"\cosh", "tanh": r"\tanh", "logcosh": r"\ln\cosh"}
_OPERATORS |= {"sign": r"\operatorname{sgn}"}

Factors = list[tuple[Expr, int]]


def unmarked(formula: str) -> str:
    return MARKS.sub("", formula)


def deeper(formula: str) -> str:
    return MARKS.sub(lambda mark: chr(ord(mark.group()) + 1), formula)


def bracketed(formula: str) -> str:
    """Round brackets, or square ones around others, as tall as what they hold."""
    content = deeper(formula)
    nested = re.search(r"\((?!t\))", formula) and "[" not in formula
    tall = r"\frac" in formula or r"\bigg" in formula
    raised = nested or re.search(r"\^|\\tfrac|\\big|\\sqrt", formula)
    height = "bigg" if tall else "big" if raised else ""
    left, right = "[]" if nested else "()"
    return rf"\{height}l{left}{content}\{height}r{right}" if height else f"{left}{content}{right}"


def signed_sum(terms: Iterable[tuple[bool, str]]) -> str:
    """Each term is whether it is negative, and its size."""
    text = "".join(f"{BREAK}{'-' if negative else '+'}{text}" for negative, text in terms)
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

    def whole(self, value: Sum) -> str:
        """For a value that stands alone, and so needs no brackets round all of it."""
        return self.as_it_is(unwrapped(grouped(value, self.notation)))

    def terms(self, value: Sum, lead_positive: bool = True) -> list[tuple[bool, str]]:
        terms = sorted(value, key=self.notation.term_key)
        if lead_positive and not value.negative and terms:
            terms.insert(0, terms.pop(next(i for i, t in enumerate(terms) if not t.negative)))
        return [(term.negative, self._product(term)) for term in terms]

    def factor(self, value: Sum) -> str:
        """Fit to stand in a product."""
        text = self(hold(grouped(value, self.notation)))
        return bracketed(text) if self.inline and _has_bare_slash(text) else text

    def coefficient(self, value: Sum) -> str:
        """Fit to stand before a symbol, which sin θ would take for part of its angle."""
        held = hold(grouped(value, self.notation))
        text = self.factor(held)
        return bracketed(text) if any(map(_takes_argument, held.atoms)) else text

    def ratio(self, numerator: Sum, denominator: Sum) -> str:
        if denominator == Sum.of(1) or not numerator:
            return self.whole(numerator)
        if len(denominator) == 1 and not any(atom.args for atom in denominator.atoms):
            # g − (c/m)v reads better than (mg − cv)/m, but (F − f)/M is best as it is.
            apart = grouped(numerator / denominator, self.notation)
            cancels = size(apart) <= size(numerator) + 1 and len(apart) == len(numerator)
            if cancels:
                return self.as_it_is(apart)
        return self._over(numerator, denominator)

    def _over(self, numerator: Sum, denominator: Sum) -> str:
        top = grouped(numerator, self.notation)
        sign, top = ("-", -top) if top.negative else ("", top)
        bottom = grouped(denominator, self.notation)
        # 3(a − b)/2 over c is 3(a − b) over 2c.
        (shared,) = common_factor(top).terms.values()
        stacked = _number_parts(Fraction(shared), literal=False)[1] if len(bottom) == 1 else 1
        top, bottom = top * stacked, bottom * stacked
        above, below = (self._pulled_out(side) for side in (top, bottom))
        if max(width(above), width(below)) > WIDEST_FRACTION + 60:
            return sign + joined([rf"\frac{{1}}{{{unmarked(below)}}}", self.factor(top)])
        return rf"{sign}\frac{{{unmarked(above)}}}{{{unmarked(below)}}}"

    def _pulled_out(self, value: Sum) -> str:
        shared = common_factor(value) != Sum.of(1)
        return replace(self, inline=True).as_it_is(
            unwrapped(grouped(hold(value), self.notation) if shared else value)
        )

    def _product(self, term: Sum) -> str:
        ((monomial, signed),) = term.terms.items()
        factors = sorted(monomial, key=lambda factor: self.notation.factor_key(factor[0]))
        above = [(atom, power) for atom, power in factors if power > 0]
        below = [(atom, -power) for atom, power in factors if power < 0]
        literal = term.atoms <= {TIME} or term.symbols == {TIME}
        top, bottom = _number_parts(abs(Fraction(signed)), literal)
        if not below and bottom == 1:
            return self._factors(top, above)
        calls = [factor for factor in above if _takes_argument(factor[0])]
        if self.inline and below and calls:
            # sin θ/L could be read as sin(θ/L).
            rest = term / Sum([(frozenset(calls), 1)])
            if len(calls) == len(above) and top == "1":
                divisor = self._product(rest**-1)
                several = len(below) + (bottom != 1) > 1
                over = bracketed(self._factors("1", calls))
                return f"{over}/{bracketed(divisor) if several else divisor}"
            return joined([bracketed(self._product(rest)), self._factors("1", calls)])
        if self.inline and (below or (len(above) == 1 and above[0][1] == 1 and not calls)):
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
        beside += [f for f in above if beside and f not in beside and _takes_argument(f[0])]
        beside.sort(key=lambda factor: notation.factor_key(factor[0]))
        over = [factor for factor in above if factor not in beside]
        wide = any(isinstance(atom, Bracket) for atom, _ in below)
        if wide or (not over and (top == "1" or len(above) == 1)):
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
            for length in root(content).atoms & self.notation.names.keys():
                return self._power(length, 2 * power)
            simple = all(
                p > 0 or (len(m) < 3 and c.denominator == 1)
                for m, c in content.terms.items()
                for _, p in m
            )
            return bracketed(replace(self, inline=self.inline or simple).as_it_is(content)) + raised
        if is_root(atom):
            if power % 2 == 0:
                return bracketed(self(inside(atom))) + f"^{{{power // 2}}}" * (power != 2)
            if power > 1:
                return self._base(inside(atom)) + f"^{{{power}/2}}"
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
            fraction = self._over(radicand * below, below)
            if width(fraction) <= WIDEST_FRACTION:
                return rf"\sqrt{{{unmarked(fraction)}}}"
        content = self.whole(radicand)
        if width(content) > WIDEST_FRACTION:
            return bracketed(content) + "^{1/2}"
        return rf"\sqrt{{{unmarked(content)}}}"

    def _raised(self, atom: Expr, power: int) -> str:
        base, exponent = atom.as_base_exp()
        raised = unmarked(replace(self, inline=True)(Sum.of(exponent) * power))
        if base is sympy.E:
            return rf"\mathrm{{e}}^{{{raised}}}"
        return f"{self._base(Sum.of(base))}^{{{raised}}}"

    def _base(self, value: Sum) -> str:
        """Fit to carry an exponent."""
        text, base = self(value), value.expr
        bare = (
            base.is_Integer or isinstance(base, Magnitude) or (base.is_Symbol and not self.numbers)
        )
        return text if bare else bracketed(text)

    def _function(self, atom: Expr, raised: str) -> str:
        inner = replace(self, inline=True)
        arguments = [Sum.of(argument) for argument in atom.args]
        if isinstance(atom, Magnitude):
            content = self.whole(arguments[0])
            tall = "bigg" if r"\frac" in content else "big" if "(" in content else ""
            left, right = (rf"\{tall}l|", rf"\{tall}r|") if tall else (r"\lvert ", r"\rvert ")
            return f"{left}{deeper(content)}{right}{raised}"
        name, _ = applied_function(atom)
        if raised and name in ("min", "max", "logcosh"):
            return bracketed(self._function(atom, "")) + raised
        head = _OPERATORS.get(name, rf"\operatorname{{{name}}}") + raised
        if self.degrees and name in ("sin", "cos", "tan"):
            angle = numbers.given(round(math.degrees(evaluate(arguments[0], self.degrees)), 8))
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
            return self.as_it_is(unwrapped(value))
        return signed_sum(self.terms(value - fixed) + self.terms(fixed, lead_positive=False))


def unwrapped(value: Sum) -> Sum:
    return unwrapped(inside(value.expr)) if isinstance(value.expr, Bracket) else value


def _takes_argument(atom: Expr) -> bool:
    return bool(atom.is_Function) and not isinstance(atom, Bracket | Magnitude | sympy.exp)


def _has_bare_slash(formula: str) -> bool:
    depths = accumulate((c in "([{") - (c in ")]}") for c in formula)
    return any(c == "/" and not depth for c, depth in zip(formula, depths, strict=True))


def _number_parts(number: Fraction, literal: bool) -> tuple[str, int]:
    """A decimal where the author must have typed one; otherwise the exact fraction."""
    below = number.denominator
    typed = below % 5 == 0 and (literal or below >= 20 or number.numerator > 7)
    if below > 10_000 or (typed and 10**6 % below == 0):
        return numbers.number(float(number), 6, trim=True), 1
    return str(number.numerator), below

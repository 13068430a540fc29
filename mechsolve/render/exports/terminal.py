"""Equations as lines of text, with their terms and factors in the order of the page."""

import re
from fractions import Fraction
from functools import cache

from sympy import Expr, Symbol

from mechsolve.algebra.functions import Bracket
from mechsolve.algebra.sums import Sum, inside
from mechsolve.algebra.syntax import to_syntax
from mechsolve.document.notation import Notation
from mechsolve.model.letters import GREEK
from mechsolve.model.products import Equations

WIDTH = 96
MOST_TERMS = 200  # a longer equation is no help on a screen
_LETTERS = {name: letter for letter, name in reversed(GREEK.items())}
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def equations_text(equations: Equations) -> str:
    notation, lines = Notation(equations.system), []
    used: set[Symbol] = set()
    for name, row in equations.rows.items():
        if (size := len(row.lhs) + len(row.rhs)) > MOST_TERMS:
            lines.append(f"  {_pretty(name)}: {size} terms")
            continue
        first, *rest = _terms(row.rhs, notation)
        lines += _wrapped(f"  {_pretty(name)}:", [*_terms(row.lhs, notation), f"= {first}", *rest])
        used |= row.lhs.symbols | row.rhs.symbols
    for name, parameter in equations.system.parameters.items():
        if name in used and parameter.definition is not None:
            lines += _wrapped(
                f"  with {_pretty(name.name)} =", _terms(parameter.definition, notation)
            )
        elif name in used and parameter.made_up and parameter.value is not None:
            unit = parameter.dimension.in_base_units() if parameter.dimension else ""
            lines.append(f"  with {_pretty(name.name)} = {parameter.value:g} {unit}".rstrip())
    return "\n".join(lines)


def _wrapped(head: str, terms: list[str]) -> list[str]:
    lines = [head]
    for term in terms:
        if len(lines[-1]) + len(term) >= WIDTH and lines[-1] != head:
            lines.append(" " * len(head))
        lines[-1] += f" {term}"
    return lines


def _terms(value: Sum, notation: Notation) -> list[str]:
    ordered = sorted(value, key=notation.term_key)
    texts = [f"{'-' if term.negative else '+'} {_term(term, notation)}" for term in ordered]
    return (
        [texts[0].removeprefix("+ ").replace("- ", "-", texts[0][0] == "-"), *texts[1:]]
        if texts
        else ["0"]
    )


def _term(term: Sum, notation: Notation) -> str:
    ((monomial, coefficient),) = term.terms.items()
    size = abs(Fraction(coefficient))
    numbers = (size.numerator, size.denominator) if size.denominator <= 100 else (float(size), 1)
    factors = sorted(monomial, key=lambda factor: notation.factor_key(factor[0]))

    def parts(number: float, side: int) -> list[str]:
        powers = [_power(atom, abs(power), notation) for atom, power in factors if power * side > 0]
        return powers if number == 1 else [f"{number:g}", *powers]

    above, below = parts(numbers[0], 1), parts(numbers[1], -1)
    divisor = f"/({' '.join(below)})" if below[1:] else "".join(f"/{part}" for part in below)
    return (" ".join(above) or "1") + divisor


def _power(atom: Expr, power: int, notation: Notation) -> str:
    if isinstance(atom, Bracket):
        text = f"({' '.join(_terms(inside(atom), notation))})"
    else:
        text = _pretty(to_syntax(Sum.of(atom)))
    return text if power == 1 else text + str(power).translate(_RAISED)


@cache
def _pretty(text: str) -> str:
    primed = re.sub(r"_(d?dot)\b", lambda m: "'" * (len(m[1]) - 2), text).replace("*", " ")
    spelt = re.sub("[A-Za-z]+", lambda m: _LETTERS.get(m[0], m[0]), primed)
    return re.sub(r"\^(\d+)", lambda m: m[1].translate(_RAISED), spelt)

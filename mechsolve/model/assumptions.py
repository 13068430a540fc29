"""What a solution in symbols takes for granted, and the conditions under which that is so."""

from collections.abc import Iterable
from typing import NamedTuple

from sympy import Symbol

from mechsolve.algebra.known_signs import Signs
from mechsolve.algebra.sums import Sum, power_of, total
from mechsolve.algebra.tidy import clearing_factor, simplest


class Condition(NamedTuple):
    """greater > lesser, or greater ≥ lesser."""

    greater: Sum
    lesser: Sum
    strict: bool

    @property
    def excess(self) -> Sum:
        return self.greater - self.lesser


class Assumption(NamedTuple):
    kind: str  # docs/format.md lists them
    conditions: tuple[Condition, ...] = ()
    body: str | None = None
    sense: int = 0  # of the sliding
    # The normal force and its sign, if that is open. The last condition is then for this sign.
    normal: tuple[Sum, int] | None = None
    friction: Symbol | None = None  # which tells a body's rough contacts apart


def conditions(values: Iterable[Sum], signs: Signs, strict: bool = True) -> tuple[Condition, ...]:
    """That each value is positive, without positive factors, and unless that is known anyway."""
    found = []
    for value in values:
        if signs.of(value) in (0, 1):
            continue
        rest = signs.split(simplest(value, signs.given))[1]
        if len(rest) == 1:  # a quotient has the sign of the product
            rest = rest.rewrite(lambda atom, power: power_of(atom, abs(power)))
            rest = rest.opened() if len(rest.atoms) == 1 else rest
        factor = clearing_factor(rest)
        if len(rest) > 1 and (sign := signs.of(factor)):
            rest *= factor * sign
        lesser = total(-term for term in rest if term.negative)
        found.append(Condition(rest + lesser, lesser, strict))
    return tuple(dict.fromkeys(found))

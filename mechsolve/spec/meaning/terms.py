"""Every value of a file as terms, with its definitions put in and its numbers kept as typed."""

import math
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from enum import Enum, auto
from fractions import Fraction
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from mechsolve.model import dimensions as dim
from mechsolve.model.dimensions import Dimension
from mechsolve.model.quantities import Unit
from mechsolve.spec.expressions import Node
from mechsolve.spec.meaning.dimensions import ASKED, definitions
from mechsolve.spec.scope import Scope, Use, split_rate

MOST_TERMS = 200
_ANGLE_KEYS = ("angle", "twist", "limit", "motion")
_CLOSE = 1.1e-3  # 3.14 is π, and 0.159 is 1/(2π)


@dataclass(frozen=True)
class Term:
    """A product of powers. Functions such as sin are left out, and so is its sign."""

    names: tuple[tuple[str, Fraction], ...] = ()
    numbers: tuple[tuple[float, Fraction], ...] = ()
    pi: Fraction = Fraction(0)
    has_angle: bool = False  # a factor is known to be in radians, as "30 rad" and atan(x) are
    has_root: bool = False
    settled: frozenset[str] = frozenset()  # by a definition that tells: 1/f, 2*pi*f, n*R

    def __mul__(self, other: "Term") -> "Term":
        powers = dict(self.names)
        for name, power in other.names:
            powers[name] = powers.get(name, Fraction(0)) + power
        return Term(
            tuple(sorted((name, power) for name, power in powers.items() if power)),
            self.numbers + other.numbers,
            self.pi + other.pi,
            self.has_angle or other.has_angle,
            self.has_root or other.has_root,
            self.settled | other.settled,
        )

    def __pow__(self, power: Fraction) -> "Term":
        return replace(
            self,
            names=tuple((name, own * power) for name, own in self.names),
            numbers=tuple((number, own * power) for number, own in self.numbers),
            pi=self.pi * power,
            has_root=self.has_root or power.denominator > 1,
        )


class Role(Enum):
    ANGLE = auto()
    RATE = auto()  # of an angle
    ARGUMENT = auto()  # of a function that takes no angle
    VALUE = auto()  # of any other key, or of a question
    DEFINITION = auto()


class Occurrence(NamedTuple):
    term: Term
    role: Role
    use: Use


class Terms:
    def __init__(
        self, scope: Scope, dimensions: Mapping[str, Dimension], kept: Collection[str] = ()
    ) -> None:
        """The names that are `kept` do not give way to their definitions."""
        self.scope, self.dimensions, self._kept = scope, dimensions, kept
        self.definitions = definitions(scope)
        self._defined: dict[str, list[Term]] = {}
        self._found: list[Occurrence] = []

    @cached_property
    def occurrences(self) -> list[Occurrence]:
        for name in self.definitions:
            self.defined(name)
        for use in self.scope.uses:
            self._note(self.of(use), _role(use), use)
        return self._found

    def defined(self, name: str) -> list[Term]:
        """The terms of a derived parameter or an input."""
        if name not in self._defined and name in self.definitions:
            use = self.definitions[name]
            self._defined[name] = self._note(self.of(use), Role.DEFINITION, use)
        return self._defined.get(name, [])

    def of(self, use: Use) -> list[Term]:
        terms = self._expand(use.node, use)
        return [replace(term, has_angle=True) for term in terms] if use.node.in_radians else terms

    def _note(self, terms: list[Term], role: Role, use: Use) -> list[Term]:
        self._found += [Occurrence(term, role, use) for term in terms]
        return terms

    def _expand(self, node: Node, use: Use) -> list[Term]:
        if node.op == "number":
            return [Term(numbers=((abs(float(node.number)), Fraction(1)),))] if node.number else []
        if node.op == "name":
            return self._named(node.name, use)
        parts = [self._expand(operand, use) for operand in node.operands]
        match node.op:
            case "neg" | "abs" | "+" | "min" | "max":
                terms = _distinct(term for part in parts for term in part)
                self._note_if_angular(terms, node, use)
                return terms
            case "*":
                terms = [Term()]
                for part in parts:
                    factors = self._in_brackets(part, use)
                    terms = _distinct(left * right for left in terms for right in factors)
                return terms
            case "inverse" | "sqrt" | "^" if (power := self._exponent(node)) is not None:
                # The terms of a sum are alike in their units, so each is raised by itself.
                return [term**power for term in self._in_brackets(parts[0], use)]
        role = Role.ANGLE if node.op in ("sin", "cos", "tan") else Role.ARGUMENT
        for part in parts:
            self._note(part, role, use)
        return [Term(has_angle=node.op in ("asin", "acos", "atan", "atan2"))]

    def _note_if_angular(self, terms: list[Term], node: Node, use: Use) -> None:
        """What is added to an angle is one too; but 20 - 3*theta may be a torque."""
        loose = use.slot.loose_literals
        angles = [t for t in terms if self.is_angle(t, use) and not (loose and t.numbers)]
        if angles and terms[1:] and not (loose and node is use.node and use.slot.dimension):
            is_rate = self.dimension_of(angles[0], use).time
            self._note(terms, Role.RATE if is_rate else Role.ANGLE, use)

    def _in_brackets(self, terms: list[Term], use: Use) -> list[Term]:
        """In 5*(t - 10) the 10 is a time, and so stands for a multiple of t."""
        model = next((t for t in terms if self.dimension_of(t, use) != dim.NUMBER), Term())
        return [term if term.names or not model.names else term * model for term in terms]

    def _exponent(self, node: Node) -> Fraction | None:
        if node.op == "^":
            return self.scope.exponent(node.operands[1])
        return Fraction(-1) if node.op == "inverse" else Fraction(1, 2)

    def _named(self, name: str, use: Use) -> list[Term]:
        if name == "pi":
            return [Term(pi=Fraction(1))]
        if name in use.locals or name in self._kept or name not in self.definitions:
            return [Term(((name, Fraction(1)),))]
        return [self._put_in(term, name) for term in self.defined(name)]

    def _put_in(self, term: Term, name: str) -> Term:
        own = self.dimensions.get(name)
        if not term.names and term.pi and product(term.numbers) not in (1, 2):
            return Term(has_angle=True)  # as in theta_0 = pi/6
        if own and (own.mass or own.length > 1):
            return replace(term, pi=Fraction(0), settled=self._settled(term, own))  # as in pi*r^2
        return replace(term, settled=self._settled(term, own))

    def _settled(self, term: Term, own: Dimension | None) -> frozenset[str]:
        if self.pi_power(term) or own == dim.DURATION or (own and not is_timelike(own)):
            return frozenset(name for name, _ in term.names)
        return term.settled

    # What a term is made of.

    def unit(self, name: str) -> Unit | None:
        unit = self.scope.unit(name)
        return unit if unit and unit.text else None

    def dimension(self, name: str, use: Use) -> Dimension | None:
        if name in use.locals:
            return use.locals[name]
        return self.dimensions.get(name) or self.scope.dimension(name)

    def dimension_of(self, term: Term, use: Use) -> Dimension:
        """A name of unknown dimension counts as a pure number."""
        found = dim.NUMBER
        for name, power in term.names:
            found *= (self.dimension(name, use) or dim.NUMBER) ** power
        return found

    def names_angle(self, name: str, use: Use) -> bool:
        """Whether it is an angle or an angular rate, by its joint or by its unit."""
        entry, unit = self.scope.entries.get(split_rate(name)[0]), self.unit(name)
        if name in use.locals or (entry and entry.kind == "coordinate"):
            own = self.dimension(name, use)
            return own is not None and is_timelike(own)
        return unit is not None and unit.angles > 0

    def is_angle(self, term: Term, use: Use) -> bool:
        """Whether it is one angle or angular rate, times a number."""
        if not term.names:
            return term.has_angle
        (name, power), *others = term.names
        return not others and not term.pi and power == 1 and self.names_angle(name, use)

    def bare_value(self, name: str) -> float | None:
        entry = self.scope.entries.get(name)
        if entry and entry.quantity and entry.is_bare:
            return abs(float(entry.quantity.number))
        return None

    def constants(self, term: Term) -> list[tuple[float, Fraction]]:
        """Its literals, and the bare numbers that it names and that may be pure ones."""
        named = [
            (value, power)
            for name, power in term.names
            if (value := self.bare_value(name)) and self.dimensions.get(name) in (None, dim.NUMBER)
        ]
        return [*term.numbers, *named]

    def pi_power(self, term: Term) -> Fraction:
        """With π in figures too, as in 6.283*f or 2*22/7*f."""
        if term.pi:
            return term.pi
        typed = sum((_pi_in(number) * power for number, power in self.constants(term)), Fraction(0))
        whole = product(term.numbers)
        return typed or Fraction(_pi_in(whole) - _pi_in(1 / whole))


def product(numbers: Iterable[tuple[float, Fraction]]) -> float:
    size = sum(math.log(number) * float(power) for number, power in numbers)
    return float(f"{math.exp(max(-300, min(size, 300))):.12g}")


def is_timelike(dimension: Dimension) -> bool:
    return not dimension.mass and not dimension.length


def is_near(number: float, *targets: float) -> bool:
    return any(math.isclose(number, target, rel_tol=_CLOSE) for target in targets)


def _pi_in(number: float) -> int:
    if is_near(number, math.tau**2):
        return 2
    return int(is_near(number, math.pi, math.tau, 2 * math.tau, 3 * math.tau))


def _role(use: Use) -> Role:
    if use.slot.dimension == dim.ANGLE and use.slot.meaning in _ANGLE_KEYS:
        return Role.ANGLE
    is_rate = use.slot.dimension in (dim.RATE, dim.RATE**2) and use.slot.meaning != ASKED
    return Role.RATE if is_rate else Role.VALUE


def _distinct(terms: Iterable[Term]) -> list[Term]:
    return list(dict.fromkeys(islice(terms, MOST_TERMS)))

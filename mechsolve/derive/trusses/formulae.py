"""K, Q, their derivatives and the measures of a small truss, in symbols."""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from sympy import Symbol

from mechsolve.algebra.linear import cofactor, determinant
from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.sums import ZERO, Sum, hold, power_of, product, root, total
from mechsolve.algebra.tidy import compact, simplest, size, tidy
from mechsolve.model.quantities import Namer
from mechsolve.model.structure import SMALL, Measure, Member, Structure

Matrix = list[list[Sum]]
MOST_SOLVED = 3  # unknowns for which K is inverted in symbols
LONGEST = 60  # symbols in a closed form that is worth printing


@dataclass(frozen=True)
class Derivative:
    stiffness: Matrix
    loads: list[Sum]


@dataclass(frozen=True)
class Response:
    displacements: list[Sum]  # by unknown
    forces: list[Sum]  # by member


class Formulae:
    """Derived parameters are written out, so that a partial derivative is the total one."""

    def __init__(self, structure: Structure) -> None:
        self.structure, self.namer = structure, structure.namer.copy()
        self.squares: dict[Symbol, Sum] = {}  # of the lengths that need a name
        self.values = dict(structure.typical)
        self.spans = {
            name: [compact(structure.expanded(part)) for part in structure.span(member)]
            for name, member in structure.members.items()
        }
        self.lengths = {name: self._length(span, self.namer) for name, span in self.spans.items()}

    @property
    def given(self) -> dict[Symbol, float]:
        """The values, without those that are made up."""
        return self.values if self.structure.has_numbers else self.structure.values

    def _length(self, span: list[Sum], namer: Namer) -> Sum:
        parts = [part for part in span if part]
        square = compact(_neat(total(hold(part) ** 2 for part in parts)))
        plain = hold(parts[0]) if len(parts) == 1 else _exact_root(square)
        if plain is not None and (sign := self.structure.signs.of(plain)):
            return plain * sign
        name = next((name for name, known in self.squares.items() if known == square), None)
        if name is None:
            name = namer.fresh(f"ell_{'abcdefgh'[len(self.squares)]}" if self.squares else "ell")
            self.squares[name] = square
            self.values[name] = math.sqrt(evaluate(square, self.values))
        return Sum.of(name)

    def _stretch(self, name: str) -> list[Sum]:
        """The member's length times its extension, for a unit of each unknown."""
        first, second = self.structure.members[name].between
        return [
            hold(self.spans[name][axis]) * ((node == second) - (node == first))
            for node, axis in self.structure.unknowns
        ]

    def _section(self, member: Member) -> tuple[Sum, Sum, Sum]:
        area, modulus, density = (hold(self.structure.expanded(part)) for part in member[1:])
        return area, modulus, density

    @cached_property
    def stiffness(self) -> Matrix:
        places = range(len(self.structure.unknowns))
        terms = []
        for name, member in self.structure.members.items():
            area, modulus, _ = self._section(member)
            terms.append((area * modulus / self.lengths[name] ** 3, self._stretch(name)))
        return [[_neat(total(k * c[i] * c[j] for k, c in terms)) for j in places] for i in places]

    @cached_property
    def loads(self) -> list[Sum]:
        structure = self.structure
        return [
            structure.expanded(structure.loads[node][axis]) if node in structure.loads else ZERO
            for node, axis in structure.unknowns
        ]

    def rate(self, value: Sum, variable: Symbol) -> Sum:
        """The derivative, through the named lengths too."""
        through = (
            value.diff(name) * hold(square.diff(variable)) / (Sum.of(name) * 2)
            for name, square in self.squares.items()
        )
        return _neat(value.diff(variable) + total(through))

    def derivative(self, *variables: Symbol) -> Derivative:
        stiffness, loads = self.stiffness, self.loads
        for variable in variables:
            stiffness = [[self.rate(entry, variable) for entry in row] for row in stiffness]
            loads = [self.rate(entry, variable) for entry in loads]
        return Derivative(stiffness, loads)

    @cached_property
    def _solution(self) -> list[Sum] | None:
        matrix, places = self.stiffness, range(len(self.loads))
        if len(matrix) > MOST_SOLVED or sum(size(e) for row in matrix for e in row) > 2 * LONGEST:
            return None
        below = hold(compact(determinant(matrix)))
        return [
            hold(compact(total(cofactor(matrix, j, i) * self.loads[j] for j in places))) / below
            for i in places
        ]

    def closed_form(self, measure: Measure) -> Sum | None:
        """The measure as one formula, if that is short."""
        value = self._measure(measure)
        if value is None:
            return None
        value = simplest(value, self.given)
        return value if _length_in_print(value) <= LONGEST else None

    def gradient(self, form: Sum) -> list[Sum] | None:
        """Of a closed form, if every entry is short."""
        rates = [simplest(self.rate(form, b), self.values) for b in self.structure.design]
        return rates if all(size(rate) <= LONGEST // 2 for rate in rates) else None

    def response(self) -> Response | None:
        """Every displacement and member force, if each has a short formula."""
        structure = self.structure
        measures = [Measure("displacement", node, axis) for node, axis in structure.unknowns]
        measures += [Measure("force", name) for name in structure.members]
        forms = [form for m in measures if (form := self.closed_form(m)) is not None]
        if len(forms) < len(measures):
            return None
        return Response(forms[: len(structure.unknowns)], forms[len(structure.unknowns) :])

    def _measure(self, measure: Measure) -> Sum | None:
        structure = self.structure
        sections = {name: self._section(member) for name, member in structure.members.items()}
        if measure.kind in ("weight", "volume"):
            return total(
                area * self.lengths[name] * (density if measure.kind == "weight" else 1)
                for name, (area, _, density) in sections.items()
            )
        if (solution := self._solution) is None:
            return None
        if measure.kind == "displacement":
            asked = measure.subject, measure.axis
            row = [Sum.of(measure.sign * (unknown == asked)) for unknown in structure.unknowns]
        elif measure.kind == "compliance":
            row = self.loads
        else:
            area, modulus, _ = sections[measure.subject]
            factor = modulus / self.lengths[measure.subject] ** 2
            factor *= area if measure.kind == "force" else 1
            row = [factor * part for part in self._stretch(measure.subject)]
        return total(weight * z for weight, z in zip(row, solution, strict=True))

    def written_out(self, value: Sum) -> Sum:
        """In the author's names alone."""
        return value.subs({name: root(square) for name, square in self.squares.items()})


def formulae_of(structure: Structure) -> Formulae | None:
    small = len(structure.unknowns) <= SMALL and len(structure.members) <= 2 * SMALL
    return Formulae(structure) if small else None


def _neat(value: Sum) -> Sum:
    """With the even powers of roots of numbers multiplied out."""
    return tidy(Sum.of(value.expr))


def _length_in_print(value: Sum) -> int:
    return int(value.expr.count_ops())


def _exact_root(square: Sum) -> Sum | None:
    """The root of a product of even powers, up to its sign."""
    if len(square) != 1:
        return None
    ((monomial, coefficient),) = square.terms.items()
    if any(power % 2 for _, power in monomial):
        return None
    halves = (power_of(atom, power // 2) for atom, power in monomial)
    return product([root(Sum.of(Fraction(coefficient))), *halves])

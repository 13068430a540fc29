"""What the sections and figures of a truss share: its names, its units and its second method."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from sympy import Expr, Symbol

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.sums import Sum
from mechsolve.algebra.tidy import compact
from mechsolve.analyses.matrices import subscripted
from mechsolve.analyses.page import Page
from mechsolve.analyses.trusses.solution import TrussSolution
from mechsolve.analyses.trusses.units import units_of
from mechsolve.document import numbers
from mechsolve.document.mathematics import Font, Math, Meaning, Name, Number
from mechsolve.document.notation import Notation, Rank
from mechsolve.document.steps import Step
from mechsolve.document.subscripts import subscript
from mechsolve.document.words import Phrase
from mechsolve.figures.trusses.context import TrussContext
from mechsolve.model import dimensions as dim
from mechsolve.model.quantities import Unit
from mechsolve.model.structure import AREA, AXES, STRESS, Measure
from mechsolve.simulate.trusses.sensitivity import Sensitivity
from mechsolve.verify.checks import Check
from mechsolve.verify.steps import Domain
from mechsolve.verify.trusses.derivatives import DirectDerivatives
from mechsolve.verify.trusses.gate import AGREEMENT
from mechsolve.verify.trusses.second_method import SecondMethod

MOST_ROWS = 48  # of a table; results.json has the rest
MOST_COLUMNS = 10  # of a matrix
MOST_WORKED = 6  # measures
# A printed number may combine several of those that the gate compared.
TOLERANCE = 10 * AGREEMENT


class TrussNotation(Notation):
    """Writes P E A before the lengths."""

    def rank(self, atom: Expr) -> Rank:
        if not atom.is_Symbol:
            return super().rank(atom)
        if atom not in self.system.parameters:
            return Rank.CONSTANT
        own = {dim.FORCE: Rank.FORCE, STRESS: Rank.STIFFNESS, AREA: Rank.GRAVITY}
        return own.get(self.system.dimension_of(atom) or dim.NUMBER) or super().rank(atom)


@dataclass(frozen=True)
class Letters:
    """For the laws that the templates quote."""

    psi: Name  # a measure
    b: Name  # a design variable
    N: Name  # a member's force, stiffness and length
    k: Name
    L: Name
    shifts: list[Name]  # a joint's displacements


class TrussPage(Page):
    """Its names stand for the second method's values, and its numbers are the first's."""

    def __init__(
        self, solution: TrussSolution, checks: list[Check], number: int, sections: Sequence[str]
    ) -> None:
        self.solution, self.solved, self.truss = solution, solution.solved, solution.structure
        super().__init__(self.truss, checks, number, sections)
        self.use_notation(TrussNotation(self.truss))
        formulae = solution.closed.formulae
        if formulae:
            self.namer = formulae.namer.copy()
        # The second method is in numbers, so formulae too are checked at one design.
        values = formulae.values if formulae else self.solved.values
        self.given = self.anywhere = Domain.at(values, tolerance=TOLERANCE)
        self.psi, self.b = self._letter("psi", "phi", "chi"), self._letter("b", "p", "q", "beta")
        self.N, self.R = self._letter("N", "F", "S", "T"), self._letter("R", "X", "C")
        self.k, self.L = self._letter("k", "kappa", "c"), self._letter("L", "l", "s", "Lambda")
        self.g = self._letter("g", "G", "gamma")
        self.shifts = [self._letter(*wishes) for wishes in ("uU", "vV", "wW")]
        shifts = self.shifts[: self.truss.axes]
        self.letters = Letters(self.psi, self.b, self.N, self.k, self.L, shifts)

    def _letter(self, *wishes: str) -> Name:
        """One that takes subscripts of its own, so no name of the author's may begin with it."""
        stems = {re.sub(r"[_\d].*", "", name.name) for name in self.truss.parameters}
        return self.fresh(*([wish for wish in wishes if wish not in stems] or wishes))

    @cached_property
    def second(self) -> DirectDerivatives:
        return DirectDerivatives(self.solved)

    @cached_property
    def drawing(self) -> TrussContext:
        return TrussContext(self.solved, self)

    # Names.

    @cached_property
    def by_joints(self) -> bool:
        """Whether every member is named as AB is, which runs from A to B."""
        members = self.truss.members.items()
        return all(re.fullmatch("[A-Z]{2}", n) and n == "".join(m.between) for n, m in members)

    @cached_property
    def numbers(self) -> dict[str, str]:
        """Each member's subscript: the number that its name ends in, if all have their own."""
        if self.by_joints:
            return {name: name for name in self.truss.members}
        ends = [re.fullmatch(r"[A-Za-z_-]*0*([0-9]{1,3})", name) for name in self.truss.members]
        own = [match[1] for match in ends if match]
        counted = list(map(subscript, range(len(ends))))
        named = len(set(own)) == len(ends) and max(map(int, own)) <= 2 * len(ends)
        return dict(zip(self.truss.members, own if named else counted, strict=True))

    def member(self, name: str) -> Name | str:
        number = self.numbers[name]
        if self.by_joints:
            return Name(name)
        return number if re.fullmatch(rf"[A-Za-z_-]*0*{number}", name) else f"{number} ({name})"

    def node(self, name: str) -> Name:
        return Name(name, font=Font.ITALIC if re.fullmatch("[A-Z]|[0-9]+", name) else Font.UPRIGHT)

    def shift(self, node: str, axis: int) -> Name:
        means = self.second.measure(Measure("displacement", node, axis))
        return _at(self.shifts[axis], self.node(node)).meaning(means)

    def of_member(self, letter: Name, name: str, quantity: str) -> Name:
        return subscripted(letter, self.numbers[name]).meaning(self.second.member(name, quantity))

    def force(self, member: str) -> Name:
        return self.of_member(self.N, member, "force")

    def reaction(self, node: str, axis: int) -> Name:
        name = _at(self.R, self.node(node), f",{AXES[axis]}")
        return name.meaning(self.second.reaction(node, axis))

    def measure(self, name: str) -> Name:
        measures = self.truss.measures
        mark = subscript(list(measures).index(name))
        letter = self.psi if len(measures) == 1 else subscripted(self.psi, mark)
        means = self.second.measure(measures[name])
        return letter.meaning(means._replace(size=self.solved.sensitivities[name].size))

    def meaning(self, measure: Measure) -> Phrase:
        if measure.kind == "displacement":
            joint, axis = self.node(measure.subject), Name(AXES[measure.axis])
            return Phrase("trusses.displacement", joint=joint, axis=axis, back=measure.sign < 0)
        member = self.member(measure.subject) if measure.subject else None
        return Phrase("trusses.measure", kind=measure.kind, member=member)

    def symbol_of(self, measure: Measure, second: SecondMethod | None = None) -> Math:
        """`second` is for another design than the given one."""
        if measure.kind == "displacement":
            name = self.shift(measure.subject, measure.axis)
        elif measure.subject:
            letter = Name("sigma") if measure.kind == "stress" else self.N
            name = subscripted(letter, self.numbers[measure.subject])
        else:
            name = Name(measure.kind, font=Font.UPRIGHT)
        name = name.meaning((second or self.second).measure(measure._replace(sign=1)))
        return -name if measure.sign < 0 else name

    # What is shown of a large problem.

    @cached_property
    def worked(self) -> dict[str, Sensitivity]:
        return dict(list(self.solved.sensitivities.items())[:MOST_WORKED])

    @cached_property
    def shown_members(self) -> list[tuple[int, str]]:
        """All, or in a large truss the most highly stressed; each with its place."""
        stresses = abs(self.solved.response("force" if self.truss.lacks else "stress"))
        count, names = len(stresses) if len(stresses) <= MOST_ROWS else 12, list(self.truss.members)
        places = sorted(np.argsort(-stresses, kind="stable")[:count].tolist())
        return [(index, names[index]) for index in places]

    def leading(self, own: Sensitivity, most: int) -> list[int]:
        """The design variables that matter most to a measure, in their own order."""
        scales = self.solved.scales
        effects = abs(own.gradient) * scales + abs(np.diag(own.hessian)) * scales**2 / 4
        return sorted(np.argsort(-np.round(effects / own.size, 9), kind="stable")[:most].tolist())

    # Units and numbers.

    @cached_property
    def units(self) -> dict[str, Unit]:
        return units_of(self.solved)

    def unit_of(self, name: Symbol) -> Unit:
        """The one in which the parameter was given."""
        parameter = self.truss.parameters[name]
        if parameter.written and parameter.written.unit.text:
            return parameter.written.unit
        if parameter.unit:
            return self.truss.units.telling(parameter)
        known = {AREA: "area", STRESS: "modulus"}
        if parameter.dimension in known:
            return self.units[known[parameter.dimension]]
        return self.unit(parameter.dimension if parameter.dimension != dim.NUMBER else None)

    def amount(self, value: float, kind: str, figures: int = 3, trim: bool = False) -> Number:
        return numbers.quantity(float(value), self.units[kind], figures, trim)

    def cell(
        self, value: float, equals: Meaning, unit: Unit, figures: int = 3, trim: bool = False
    ) -> Step:
        """A number whose unit is in a table's head."""
        return self.alone(
            numbers.quantity(float(value), unit, figures, trim), equals
        ).without_unit()

    def datum(self, value: Sum, kind: str) -> Step:
        """A length, a load or a part of a section, as the file gives it."""
        if value.symbols:
            return self.alone(self.inline(compact(value)), value)
        return self.alone(self.amount(evaluate(value, {}), kind, 4, trim=True), value)

    def load(self, node: str, axis: int) -> tuple[int, Step]:
        """The sense of its arrow along the axis, and its size."""
        load = self.truss.loads[node][axis]
        negative = load.negative if load.symbols else evaluate(load, {}) < 0
        sense, size = (
            (-1, self.datum(-load, "force")) if negative else (1, self.datum(load, "force"))
        )
        self.alone(-size.members[0] if negative else size.members[0], self.second.load(node, axis))
        return sense, size


def _at(letter: Name, *marks: Name | str) -> Name:
    own = letter.sub if isinstance(letter.sub, tuple) else (letter.sub,)
    return replace(letter, sub=(*own, ",", *marks) if letter.sub else marks)

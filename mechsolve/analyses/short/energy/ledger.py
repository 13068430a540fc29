"""The letters that the terms of a balance share, and which of them the statement settles."""

from collections.abc import Hashable
from dataclasses import replace

from sympy import Symbol

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.rates import dot
from mechsolve.algebra.sums import Sum
from mechsolve.analyses.short.laws import Group, Law, Position, Variable
from mechsolve.analyses.short.sheet import Worksheet
from mechsolve.analyses.statement.givens import setting
from mechsolve.document.words import Phrase
from mechsolve.model import dimensions as dim
from mechsolve.model.asked.base import Letter
from mechsolve.model.methods import Method
from mechsolve.model.poses import GivenPose

METHOD = Method.WORK_ENERGY


def words(key: str, /, **arguments: object) -> Phrase:
    return Phrase(f"energy.{key}", **arguments)


class Ledger:
    def __init__(self, sheet: Worksheet) -> None:
        self.sheet = sheet
        self.group: Group | None = None  # of the definitions that are offered from now on
        self._definitions: dict[Symbol, Sum] = {}
        self._poses: dict[GivenPose, Position] = {(): sheet.start}

    def at(self, position: Position, formula: Sum) -> Sum:
        """In the independent coordinates, where cords and gears give the others."""
        derivation = position.derivation
        relations = derivation.newton_euler.relations if derivation else {}
        kept = {name: own for name, own in relations.items() if name not in position.stated}
        return self.sheet.at(position, formula.subs(kept))

    def define(
        self, letter: Sum, formula: Sum, reason: Phrase | None = None, grouped: bool = True
    ) -> Sum:
        if (name := letter.lone_symbol) is not None and name not in self._definitions:
            self._definitions[name] = formula
            group = self.group if grouped else None
            self.sheet.offer(Law(letter, formula, reason=reason, group=group, cost=0.25))
        return letter

    def named(self, key: Hashable, formula: Sum, variable: Variable) -> Sum:
        """A letter with the formula's value, and no law."""
        return self.sheet.letter(key, replace(variable, value=self.sheet.value(formula)))

    def energy(self, position: Position | None, letter: Letter) -> Variable:
        unit = self.sheet.page.mechanism.units.energy
        return Variable(0.0, dim.ENERGY, unit=unit, letter=letter, position=position, numbered=True)

    def is_settled(self, formula: Sum) -> bool:
        """Whether the statement and geometry give it. Only the layout depends on this."""
        return all(map(self._is_settled, formula.symbols))

    def _is_settled(self, name: Symbol) -> bool:
        own = self.sheet.variables[name]
        if own.stated:
            return True
        if name in self._definitions:
            return self.is_settled(self._definitions[name])
        if own.position is None:
            whole = self.sheet.page.mechanism
            if name in whole.unknowns:  # it is found first, if the start alone fixes it
                asked = (question for each in whole.conditions for question in each.questions)
                return not any(each.when or each.side or each.extreme for each in asked)
            parameter = whole.parameters.get(name)
            definition = parameter.definition if parameter else None
            return definition is not None and self.is_settled(definition)
        mechanism, stated = own.position.basis.mechanism, own.position.stated
        given = [q for q in mechanism.coordinates if q in stated and q not in mechanism.motion]
        posed = len(given) >= len(mechanism.independent)
        if own.original in mechanism.coordinates:
            return posed
        moving = all(dot(q) in stated for q in mechanism.independent)
        return posed and moving and own.dimension in (dim.SPEED, dim.RATE)

    def in_pose(self, pose: GivenPose) -> Position:
        """A position that the file names, and that no motion need reach."""
        if pose not in self._poses:
            sheet, start = self.sheet, self.sheet.start
            there, values = start.basis.coordinates_at(pose), sheet.values_at(start)
            stated = {q: start.stated[q] for q in there if q in start.stated}
            stated |= {q: own.value for q, own in pose}
            written = {q: own for q, own in start.written.items() if q not in dict(pose)}
            written |= {q: own.written for q, own in pose if own.written}
            settings = tuple(setting(sheet.page, q, own) for q, own in pose)
            self._poses[pose] = replace(
                start,
                stated=stated,
                written=written,
                words=words("pose", settings=settings),
                values={q: evaluate(own, values) for q, own in there.items()},
            )
            sheet.poses.append(self._poses[pose])
        return self._poses[pose]

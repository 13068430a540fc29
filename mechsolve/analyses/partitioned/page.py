"""The page of a mechanism that is solved in numbers."""

from collections.abc import Sequence
from functools import cached_property

from mechsolve.analyses.mechanism_page import MechanismPage
from mechsolve.document.mathematics import Name
from mechsolve.figures.partitioned.context import NumericContext
from mechsolve.model.fields import Place
from mechsolve.model.naming import authors_letters, spot
from mechsolve.verify.checks import Check
from mechsolve.verify.partitioned.solution import NumericSolution


class NumericPage(MechanismPage):
    def __init__(
        self, solution: NumericSolution, checks: list[Check], number: int, sections: Sequence[str]
    ) -> None:
        super().__init__(solution.mechanism, checks, number, sections)
        self.solution, self.mechanism = solution, solution.mechanism
        self.start = solution.engine.start
        self._letters = authors_letters(self.mechanism)
        for letter in self._letters.values():
            self.namer.fresh(letter.name)

    @cached_property
    def drawing(self) -> NumericContext:
        return NumericContext(self.solution, self)

    def letter(self, place: Place) -> Name | None:
        letter = self._letters.get(spot(self.mechanism, place))
        return None if letter is None else Name.of(letter.name)

    def turns(self, body: str) -> bool:
        joints = (self.mechanism.bodies[name].joint for name in self.mechanism.lineage(body))
        return any(joint.kind not in ("slider", "fixed", "path") for joint in joints)

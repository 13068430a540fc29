"""The force that a body gets through its joint."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mechsolve.algebra.vectors import Vec
from mechsolve.model import dimensions as dim
from mechsolve.model.asked.base import Letter, OfBody, OnFreeBody
from mechsolve.model.asked.interfaces import Marks, Mechanics, Observed
from mechsolve.model.dimensions import Dimension

if TYPE_CHECKING:
    from mechsolve.model.mechanism import Mechanism


class JointForce(OfBody, OnFreeBody):
    kind = "reaction"

    def dimension(self, mechanism: Mechanism) -> Dimension:
        return dim.FORCE

    def formula(self, system: Mechanics) -> Vec:
        return system.joint_force(self.subject)

    def second_opinion(self, seen: Observed) -> complex:
        return seen.joint_force(self.subject)

    def letter(self, marks: Marks) -> Letter:
        return Letter("R", marks.of_joint(self.subject))

"""The least coefficient of friction that keeps a rolling body from slipping."""

from __future__ import annotations

import cmath
import math
from typing import TYPE_CHECKING

from mechsolve.algebra.functions import Magnitude
from mechsolve.algebra.sums import Sum
from mechsolve.model import dimensions as dim
from mechsolve.model.asked.base import PURE_NUMBER, Letter, OfBody, Words, contact_force
from mechsolve.model.asked.interfaces import Marks, Mechanics, Observed, Wording
from mechsolve.model.dimensions import Dimension
from mechsolve.model.faults import Fault
from mechsolve.model.joints import Roller, Rough
from mechsolve.model.quantities import Unit

if TYPE_CHECKING:
    from mechsolve.model.mechanism import Mechanism


class LeastMu(OfBody):
    kind = "least_mu"

    def dimension(self, mechanism: Mechanism) -> Dimension:
        return dim.NUMBER

    def formula(self, system: Mechanics) -> Sum:
        joint = system.mechanism.bodies[self.subject].joint
        if not isinstance(joint, Roller) or isinstance(joint, Rough):
            hint = "`least_mu` is for a body on a rolling joint"
            raise Fault(f'"{self.subject}" does not roll', hint)
        friction, normal = (contact_force(system, self.subject, stem) for stem in "fN")
        return Sum.of(Magnitude((friction / normal).expr))

    def second_opinion(self, seen: Observed) -> float:
        """The narrowest cone of friction that holds the contact force."""
        force = seen.contact_force(self.subject)
        return math.tan(cmath.phase(complex(abs(force.normal), abs(force.friction))))

    def letter(self, marks: Marks) -> Letter:
        return Letter("mu", "min")

    def words(self, page: Wording, at_extreme: bool) -> Words:
        return Words("asked.least_mu", {"at_extreme": at_extreme})

    def unit(self, mechanism: Mechanism) -> Unit:
        return PURE_NUMBER

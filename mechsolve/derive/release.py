"""The mechanism that is left when some of its one-sided contacts have let go."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import cached_property

import numpy as np
from sympy import Symbol

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.rates import TIME, dot
from mechsolve.algebra.sums import Sum, exact
from mechsolve.derive.freed_joints import FreedJoint, freed_joint
from mechsolve.derive.lagrange.configuration import Configuration
from mechsolve.model.contacts import OneSided
from mechsolve.model.faults import Fault
from mechsolve.model.mechanism import Mechanism, symbols_used
from mechsolve.model.naming import assign_names
from mechsolve.model.quantities import Namer
from mechsolve.model.questions import Setting

_FIRM = 1e-7  # of a constraint's slopes: a coordinate with less does not follow from it


class Releases:
    """Of one mechanism, whose preloads are known. Each new coordinate keeps one name throughout."""

    def __init__(self, mechanism: Mechanism) -> None:
        self.mechanism = mechanism
        self._joints: dict[str, FreedJoint] = {}

    @cached_property
    def _namers(self) -> tuple[Namer, Namer]:
        """The second knows the letters of points and forces too."""
        return self.mechanism.namer.copy(), assign_names(self.mechanism).namer.copy()

    def namer(self) -> Namer:
        """For the names that an event makes up."""
        return self._namers[0].copy()

    def of(
        self, after: Mechanism, rejointed: Collection[str], more: Mapping[str, FreedJoint]
    ) -> "Releases":
        """Of the mechanism that an event leaves. A body in flight keeps its coordinates."""
        found = Releases(after)
        found._joints = {n: own for n, own in self._joints.items() if n not in rejointed} | dict(
            more
        )
        return found

    def joint(self, name: str) -> FreedJoint:
        """Raises a Fault if the body's flight cannot be described."""
        if name not in self._joints:
            own, wider = self._namers
            freed = freed_joint(self.mechanism, self.mechanism.bodies[name], wider)
            for q in freed.new:
                own.fresh(q.name)
            self._joints[name] = freed
        return self._joints[name]

    def without(
        self, freed: Collection[OneSided], before: Mechanism, state: Mapping[Symbol, float]
    ) -> Mechanism:
        """It starts from `state`, which has the time and the coordinates and rates of `before`."""
        whole, gone = self.mechanism, {contact.subject for contact in freed}
        bodies = {
            name: replace(body, joint=self.joint(name).joint) if name in gone else body
            for name, body in whole.bodies.items()
        }
        left = replace(
            whole,
            bodies=bodies,
            constraints=tuple(c for k, c in enumerate(whole.constraints) if k not in gone),
            namer=self._namers[0].copy(),
            start_time=state[TIME],
            linearization=None,
            answers={},
        )
        _require_coordinates(whole, left)
        values = whole.values | dict(state) | self._carried(left, before, state)
        names = [name for q in left.coordinates if q not in left.motion for name in (q, dot(q))]
        initial = {name: Setting(exact(values[name])) for name in names}
        return replace(left, initial=initial, independent=_independent(left, whole, values))

    def _carried(
        self, after: Mechanism, before: Mechanism, state: Mapping[Symbol, float]
    ) -> dict[Symbol, float]:
        """The new coordinates and their rates: no body jumps, in place or in velocity."""
        system, values = Configuration(before), before.values | dict(state)
        found: dict[Symbol, float] = {}
        for q, value in self.continued(after, before).items():
            found |= {q: evaluate(value, values), dot(q): evaluate(system.rate(value), values)}
        return found

    def continued(self, after: Mechanism, before: Mechanism) -> dict[Symbol, Sum]:
        """Each coordinate that only `after` has, in those of `before`."""
        system = Configuration(before)
        found: dict[Symbol, Sum] = {}
        for name, body in after.bodies.items():
            if any(q not in before.coordinates for q, _ in body.joint.freedoms()):
                found |= self.joint(name).carried(system.angle(body.parent))
        return found

    def clearances(self, contact: OneSided, stage: Mechanism) -> list[Sum]:
        """Lengths, in the coordinates of a stage without it. It is open while all are positive."""
        if isinstance(contact.subject, str):
            return self.joint(contact.subject).clearances
        (equation,) = self.mechanism.constraints[contact.subject].equations
        return [-equation.violation(Configuration(stage))]

    def may_close(self, contact: OneSided) -> bool:
        """Whether it holds again just by touching, with no need to stop a slip or a turn."""
        return isinstance(contact.subject, int) or self.joint(contact.subject).may_close


def _require_coordinates(whole: Mechanism, left: Mechanism) -> None:
    used = {*left.motion, *symbols_used(left.forces)}
    for q in whole.coordinates:
        if q not in left.coordinates and used & {q, dot(q)}:
            raise Fault(f"the file's loads or motion are given in {q}, which then has no value", "")


def _independent(
    left: Mechanism, whole: Mechanism, values: Mapping[Symbol, float]
) -> tuple[Symbol, ...]:
    """The constraints that remain fix the coordinates that they fixed before, where they can."""
    free = [q for q in left.coordinates if q not in left.motion]
    if not left.constraints:
        return tuple(free)
    system = Configuration(left)
    gaps = [equation.violation(system) for equation in left.constraint_equations]
    slopes = np.array([[evaluate(gap.diff(q), values) for q in free] for gap in gaps])
    size, dependent = abs(slopes).max(initial=0), []
    for q in sorted(free, key=lambda q: q not in whole.dependent):
        column = slopes[:, free.index(q)]
        if (length := np.linalg.norm(column)) > _FIRM * size:
            dependent.append(q)
            slopes = slopes - np.outer(column, column @ slopes) / length**2
    return tuple(q for q in free if q not in dependent)

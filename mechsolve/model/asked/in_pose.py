"""What the key `at` makes of a quantity of position alone: its value in a pose, with no motion."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Self, cast

from sympy import Symbol

from mechsolve.algebra.sums import Sum
from mechsolve.algebra.vectors import Vec
from mechsolve.model.asked.base import Letter, Quantity, Words, Wrapper, components
from mechsolve.model.asked.interfaces import Marks, Mechanics, Observed, Wording
from mechsolve.model.asked.over_time import TOTALS, Accrual
from mechsolve.model.dimensions import Dimension
from mechsolve.model.faults import Fault
from mechsolve.model.fields import worked_out
from mechsolve.model.forces import Force
from mechsolve.model.interfaces import Load
from mechsolve.model.poses import GivenPose
from mechsolve.model.quantities import Unit

if TYPE_CHECKING:
    from mechsolve.model.mechanism import Mechanism

Coordinates = dict[Symbol, Sum]


class InPose(Wrapper):
    """A change, or a work, counts from the start, or from the pose that `since` names."""

    kind = "in_pose"
    is_kinematic = True
    pose: GivenPose = worked_out(())
    since: GivenPose = worked_out(())
    # Every coordinate in each of the two. The question solver finds them.
    there: Coordinates = worked_out(None)
    before: Coordinates = worked_out(None)

    def placed(self, coordinates_at: Callable[[GivenPose], Coordinates]) -> Self:
        found = {"there": coordinates_at(self.pose), "before": coordinates_at(self.since)}
        return self.model_copy(update=found)

    def dimension(self, mechanism: Mechanism) -> Dimension | None:
        return self.of.dimension(mechanism)

    def formula(self, system: Mechanics) -> Sum | Vec:
        geometry, total = cast(Mechanics, _Geometry(system)), self.of.over_time
        if total is None:
            return _put_in(self.of, geometry, self.there)
        last, first = (_put_in(total.changing(), geometry, q) for q in (self.there, self.before))
        change = cast(Any, last) - first
        if total is self.of and total.accrual is Accrual.INTEGRAL:
            return change
        return self.of.formula(geometry).subs(dict(zip(TOTALS, components(change), strict=False)))

    def second_opinion(self, seen: Observed) -> float | complex:
        there = seen.moved_to(self.there)
        if total := self.of.over_time:
            read = total.changing().second_opinion
            there.total = read(there) - read(seen.moved_to(self.before))
        return self.of.second_opinion(there)

    def letter(self, marks: Marks) -> Letter:
        return self.letter_of_whole(marks)

    def words(self, page: Wording, at_extreme: bool) -> Words:
        return self.of.words(page, at_extreme)

    def unit(self, mechanism: Mechanism) -> Unit | None:
        return self.of.unit(mechanism)


def _needs_motion() -> Fault:
    hint = "ask `when` the motion gets there, in place of `at`"
    return Fault("this depends on the motion, and not on the pose alone", hint)


def _put_in(quantity: Quantity, geometry: Mechanics, coordinates: Coordinates) -> Sum | Vec:
    mechanism = geometry.mechanism
    steady = {name: own.definition for name, own in mechanism.inputs.items()}
    found = quantity.formula(geometry).subs(coordinates).subs(steady)
    if any(part.has(mechanism.variables) for part in components(found)):
        raise _needs_motion()
    return found


class _Geometry:
    """The part of `Mechanics` that a pose settles, in the joints' coordinates on every route."""

    def __init__(self, system: Mechanics) -> None:
        self.mechanism, self.kinematics = system.mechanism, system.kinematics
        self.position, self.angle = self.kinematics.position, self.kinematics.angle
        self.potential = system.potential

    def loads(self, force: Force) -> list[Load]:
        return force.loads(self.kinematics)

    def effort(self, force: Force) -> Sum:
        return self.loads(force)[0].magnitude

    def __getattr__(self, name: str) -> Any:
        raise _needs_motion()

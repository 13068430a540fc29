"""What becomes of a one-sided joint that lets go.

Along a straight surface the file's coordinates keep their meaning, and others join them. Off a
curve or a cord they have none, and the body flies in Cartesian coordinates.
"""

from dataclasses import dataclass
from typing import Any

from sympy import Symbol

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.sums import ZERO, Sum, hold
from mechsolve.algebra.tidy import tidy
from mechsolve.algebra.trig import QUARTER
from mechsolve.algebra.vectors import Vec
from mechsolve.derive.lagrange.configuration import Configuration
from mechsolve.derive.sidedness import base, corners
from mechsolve.model.contacts import Hold
from mechsolve.model.faults import Fault
from mechsolve.model.joints import (
    Airborne,
    Joint,
    Path,
    Pin,
    PinSlider,
    Rolling,
    Skidding,
    Slider,
    TrackRolling,
)
from mechsolve.model.mechanism import Body, Mechanism
from mechsolve.model.naming import body_number
from mechsolve.model.quantities import Namer
from mechsolve.model.shapes import Link


@dataclass(frozen=True)
class FreedJoint:
    body: Body  # with the joint that it had
    joint: Joint
    clearances: list[Sum]
    may_close: bool = False

    @property
    def new(self) -> list[Symbol]:
        kept = {q for q, _ in self.body.joint.freedoms()}
        return [q for q, _ in self.joint.freedoms() if q not in kept]

    def carried(self, parent_angle: Sum) -> dict[Symbol, Sum]:
        """The new coordinates while the old joint holds. The pose is linear in each."""
        shape = self.body.shape
        old, new = (joint.pose(parent_angle, shape) for joint in (self.body.joint, self.joint))
        arm = Vec.in_frame(shape.point(self.joint.at), old.angle)
        place = old.offset + arm - Vec.in_frame(shape.point(self.body.joint.at), old.angle)
        found = {}
        for q in self.new:
            if slope := new.angle.diff(q):
                found[q] = tidy((old.angle - new.angle.at_zero([q])) / slope)
            else:
                way = new.offset.map(lambda size, q=q: size.diff(q))  # type: ignore[misc]
                found[q] = (place - new.offset.subs({q: ZERO})).dot(way)
        return found


def freed_joint(mechanism: Mechanism, body: Body, namer: Namer) -> FreedJoint:
    """Takes the names of new coordinates from `namer`."""
    return _Freeing(mechanism, body, namer).freed()


class _Freeing:
    def __init__(self, mechanism: Mechanism, body: Body, namer: Namer) -> None:
        self.mechanism, self.body, self.namer = mechanism, body, namer

    def freed(self) -> FreedJoint:
        match joint := self.body.joint:
            case Rolling():
                return self._rolling(joint)
            case Slider():
                return self._slider(joint)
            case PinSlider():
                x, turn = joint.coordinates
                y, turning = self._fresh("y", "z"), _turning(joint)
                new = self._airborne((x, y, turn), (joint.axis, joint.normal()), **turning)
                return FreedJoint(self.body, new, [Sum.of(y)], may_close=True)
            case Pin():
                assert isinstance(self.body.shape, Link)
                new, place = self._cartesian("end", False, **_turning(joint))
                return FreedJoint(self.body, new, [-_beyond(place, self.body.shape.length)])
            case TrackRolling():
                new, place = self._cartesian(joint.at, True)
                gap = _beyond(place, joint.reach(self.body.shape)) * joint.track.side
                return FreedJoint(self.body, new, [gap])
        assert isinstance(joint, Path)
        new, place = self._cartesian(joint.at, bool(self.body.shape.inertia))
        return FreedJoint(self.body, new, [self._off_curve(joint, place)])

    def _fresh(self, *letters: str) -> Symbol:
        """With the body's number, if it is one of several."""
        if len(self.mechanism.bodies) > 1:
            number = body_number(self.mechanism, self.body)
            letters = tuple(f"{letter}_{number}" for letter in letters)
        return self.namer.fresh(*letters)

    def _airborne(
        self, coordinates: tuple[Symbol, ...], axes: tuple[Sum, Sum], **more: Any
    ) -> Airborne:
        old = self.body.joint
        fields = {"to": old.to, "at": old.at, "origin": (ZERO, ZERO), "relative": True} | more
        return Airborne.model_construct(None, coordinates=coordinates, axes=axes, **fields)

    def _slider(self, joint: Slider) -> FreedJoint:
        y, axes = self._fresh("y", "z"), (joint.axis, joint.normal())
        turn = (self._fresh("phi", "psi"),) if self.body.shape.inertia else ()
        new = self._airborne((joint.coordinate, y, *turn), axes, datum=joint.tilt())
        edge = base(self.mechanism, self.body)
        if not (turn and edge):
            return FreedJoint(self.body, new, [Sum.of(y)], may_close=not turn)
        up = joint.normal() - joint.tilt()
        depth = -edge[0].dot(Vec.unit(up))
        heights = (own.dot(Vec.unit(up - turn[0])) for own in corners(self.mechanism, self.body))
        return FreedJoint(self.body, new, [height + depth + y for height in heights])

    def _rolling(self, joint: Rolling) -> FreedJoint:
        if isinstance(joint, Skidding):
            x, spin = joint.coordinate, joint.spin
        elif joint.by_spin:
            x, spin = self._fresh("x", "s"), joint.coordinate
        else:
            x, spin = joint.coordinate, self._fresh("phi", "psi")
        radius = joint.rolling_radius(self.body.shape)
        if joint.hold is Hold.CORD:
            fields = dict(joint) | {"coordinate": x, "spin": spin, "by_spin": False}
            loose = Skidding.model_construct(None, **fields | {"hold": Hold.BOTH_WAYS})
            slack = (Sum.of(x) - radius * spin) * upward(self.mechanism, self.body)
            return FreedJoint(self.body, loose, [slack], may_close=True)
        y, origin = self._fresh("y", "z"), (ZERO, radius if joint.from_surface else ZERO)
        axes = joint.axis, joint.normal()
        new = self._airborne((x, y, spin), axes, origin=origin, sense=joint.side)
        return FreedJoint(self.body, new, [Sum.of(y)], may_close=isinstance(joint, Skidding))

    def _cartesian(self, at: str, turns: bool, **turning: Any) -> tuple[Airborne, Vec]:
        """The joint; and the way from `to` to the body's point `at`, in the parent's frame."""
        body, system = self.body, Configuration(self.mechanism)
        frame = system.at_datum(system.angle(body.parent))
        offset, angle = body.joint.pose(frame, body.shape)
        if at != body.joint.at:
            offset += Vec.in_frame(body.shape.point(at), angle)
        start = offset.subs({q: ZERO for q, _ in body.joint.freedoms()})
        origin = start.dot(Vec.unit(frame)), start.dot(Vec.unit(frame + QUARTER))
        x, y = self._fresh("x", "u"), self._fresh("y", "z")
        coordinates = (x, y, self._fresh("phi", "psi")) if turns else (x, y)
        new = self._airborne(coordinates, (ZERO, QUARTER), origin=origin, at=at, **turning)
        return new, Vec.in_frame((origin[0] + x, origin[1] + y))

    def _off_curve(self, joint: Path, place: Vec) -> Sum:
        q, curve = joint.coordinate, Vec.in_frame(joint.curve)
        if (run := joint.curve[0].diff(q)) and not run.has([q]):
            there = (place.x - joint.curve[0].at_zero([q])) / run
            rightward = 1 if evaluate(run, self.mechanism.typical) > 0 else -1
            return (place.y - joint.curve[1].subs({q: there})) * rightward * joint.facing
        angle = joint.radial_angle()
        if angle is None or joint.arc_rate().has([q]):
            raise Fault("its flight is followed only off a circle, or a curve y = f(x)", "")
        centre = curve + joint.derivative(2, ZERO)
        centre = centre.subs({q: ZERO})
        # The left of a counter-clockwise circle is its inside.
        return _beyond(place - centre, joint.arc_rate()) * -angle.diff(q) * joint.facing


def upward(mechanism: Mechanism, body: Body) -> int:
    """1 if the upright axis of a body that rolls down a cord points up, and otherwise -1."""
    assert isinstance(body.joint, Rolling)
    axis = Configuration(mechanism).angle(body.parent) + body.joint.axis
    return 1 if Vec.unit(axis).at(mechanism.reference).imag > 0 else -1


def _turning(joint: Pin | PinSlider) -> dict[str, Any]:
    return {"datum": joint.datum, "sense": joint.sense, "relative": joint.relative}


def _beyond(place: Vec, radius: Sum) -> Sum:
    """(d² − r²)/2r, which is d − r near the circle and needs no root."""
    return (hold(place.x) ** 2 + hold(place.y) ** 2 - hold(radius) ** 2) / hold(radius) / 2

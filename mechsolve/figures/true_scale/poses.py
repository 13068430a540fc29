"""Where a planar mechanism's bodies are at one moment, on any route. Points are in metres."""

import cmath
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, Protocol

from sympy import Symbol

from mechsolve.algebra.sums import Sum
from mechsolve.figures.trees.sizes import local_point
from mechsolve.model.fields import GROUND, Place
from mechsolve.model.joints import Pin
from mechsolve.simulate.dynamics import Dynamics
from mechsolve.simulate.stages import Stage
from mechsolve.simulate.trajectory import Trajectory


class Pose(Protocol):
    """A snapshot of the numeric route, or of a linkage, is one as it stands."""

    @property
    def values(self) -> dict[Symbol, float]:
        """Of the parameters and the coordinates."""

    def angle(self, body: str) -> float: ...

    def position(self, place: Place) -> complex: ...


@dataclass(frozen=True)
class _TreePose:
    values: dict[Symbol, float]
    frames: Mapping[str, tuple[complex, float]]  # each body's origin and angle
    local: Callable[[Place], complex]

    def angle(self, body: str) -> float:
        return self.frames[body][1]

    def position(self, place: Place) -> complex:
        origin, angle = self.frames[place.body]
        return origin + cmath.rect(1, angle) * self.local(place)


@dataclass(frozen=True)
class _LaterPose:
    """In a later stage, as the file's mechanism is drawn: a slack cord still leads to its pivot."""

    pose: Pose
    values: dict[Symbol, float]
    slack: Mapping[str, Place]  # the pivot of each pendulum whose cord is slack

    def angle(self, body: str) -> float:
        if body in self.slack:
            return cmath.phase(self.position(Place(body, "end")) - self.position(Place(body)))
        return self.pose.angle(body)

    def position(self, place: Place) -> complex:
        at_pivot = place.body in self.slack and place.point in ("", "start")
        return self.pose.position(self.slack[place.body] if at_pivot else place)


def poser(run: Trajectory) -> Callable[[Any], Pose]:
    """From any instant of a planar motion to its pose."""
    whole = run.dynamics.mechanism

    def reader(stage: Stage) -> Callable[[Any], Pose]:
        posed = _tree_poser(stage.dynamics) if isinstance(stage.dynamics, Dynamics) else _itself
        if not stage.freed:
            return posed
        freed = (whole.bodies[own.subject] for own in stage.freed if isinstance(own.subject, str))
        slack = {body.name: body.joint.to for body in freed if isinstance(body.joint, Pin)}
        return lambda instant: _LaterPose(
            own := posed(instant), whole.reference | own.values, slack
        )

    return run.by_stage(reader)


def _itself(snapshot: Any) -> Pose:
    return snapshot


def _tree_poser(dynamics: Dynamics) -> Callable[[Any], Pose]:
    derivation = dynamics.derivation
    mechanism, system = derivation.mechanism, derivation.lagrange.configuration
    given, coordinates = mechanism.typical, list(mechanism.coordinates)
    outputs = list(map(Sum.of, coordinates))
    for name in mechanism.bodies:
        origin = system.position(Place(name))
        outputs += [origin.x, origin.y, system.angle(name)]
    observe = dynamics.observer(outputs)
    local = cache(lambda place: local_point(mechanism.shape(place.body), place.point, given))

    def pose(instant: Any) -> Pose:
        found = iter(observe(instant))
        values = given | {q: next(found) for q in coordinates}
        frames = {
            name: (complex(next(found), next(found)), next(found)) for name in mechanism.bodies
        }
        return _TreePose(values, frames | {GROUND: (0j, 0.0)}, local)

    return pose

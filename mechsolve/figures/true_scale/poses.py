"""Where a planar mechanism's bodies are at one moment, on any route. Points are in metres."""

import cmath
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, Protocol

from sympy import Symbol

from mechsolve.algebra.sums import Sum
from mechsolve.derive.derivation import Derivation
from mechsolve.figures.trees.sizes import local_point
from mechsolve.model.fields import GROUND, Place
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


def tree_poser(derivation: Derivation, run: Trajectory) -> Callable[[Any], Pose]:
    """From any instant of a tree's motion to its pose."""
    mechanism, system = derivation.mechanism, derivation.lagrange.configuration
    given, coordinates = mechanism.typical, list(mechanism.coordinates)
    outputs = list(map(Sum.of, coordinates))
    for name in mechanism.bodies:
        origin = system.position(Place(name))
        outputs += [origin.x, origin.y, system.angle(name)]
    observe = run.dynamics.observer(outputs)
    local = cache(lambda place: local_point(mechanism.shape(place.body), place.point, given))

    def pose(instant: Any) -> Pose:
        found = iter(observe(instant))
        values = given | {q: next(found) for q in coordinates}
        frames = {
            name: (complex(next(found), next(found)), next(found)) for name in mechanism.bodies
        }
        return _TreePose(values, frames | {GROUND: (0j, 0.0)}, local)

    return pose

"""Contacts and tracks a second time: by search and differences, where the engine has formulae."""

import cmath
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize_scalar
from sympy import Symbol

from mechsolve.algebra.numeric import compile_sums, evaluate
from mechsolve.algebra.sums import ZERO, Sum
from mechsolve.model.faults import Fault
from mechsolve.model.fields import Place
from mechsolve.model.forces import Contact, Track
from mechsolve.model.mechanism import Mechanism
from mechsolve.numerics.partitioning.system import Array
from mechsolve.simulate.partitioned.snapshot import Snapshot

Frame = Array  # x and y of a wheel's centre, and its angle; or their rates


class Pull(NamedTuple):
    """An effort, against the growth of something whose gradient in some wheels' frames is given."""

    effort: float
    gradients: dict[str, Frame]


class Wheels:
    def __init__(self, mechanism: Mechanism, values: Mapping[Symbol, float]) -> None:
        self.mechanism, self.values = mechanism, values

    def number(self, value: Sum | None) -> float:
        return evaluate(value or ZERO, self.values)

    def radius(self, wheel: str) -> float:
        return self.number(getattr(self.mechanism.shape(wheel), "radius", None))

    def height(self, contact: Contact) -> Callable[[float], float]:
        law = compile_sums([contact.profile.value], [contact.profile.variable], self.values, {})
        return lambda x: law(x)[0]

    def of_contact(
        self, contact: Contact, frames: Mapping[str, Frame], rates: Mapping[str, Frame]
    ) -> Iterator[Pull]:
        height = self.height(contact)
        for wheel in contact.wheels:
            radius = self.radius(wheel)

            def depth(frame: Frame, radius: float = radius) -> float:
                return radius - _distance(height, complex(*frame[:2]), radius)

            if (sunk := depth(frames[wheel])) > 0:
                down = _gradient(depth, frames[wheel], radius)
                gain = 1 + self.number(contact.dissipation) * float(down @ rates[wheel])
                normal = self.number(contact.stiffness) * sunk * max(gain, 0)
                yield Pull(normal, {wheel: down})
                if contact.slip:
                    sliding = np.array([-down[1], down[0], radius])
                    grip = math.tanh(sliding @ rates[wheel] / self.number(contact.slip))
                    yield Pull(self.number(contact.friction) * normal * grip, {wheel: sliding})

    def of_track(
        self,
        track: Track,
        frames: Mapping[str, Frame],
        rates: Mapping[str, Frame],
        datum: Mapping[str, Frame],
    ) -> Iterator[Pull]:
        area = sum(datum[a][0] * datum[b][1] - datum[a][1] * datum[b][0] for a, b in track.spans)
        sense = -1 if area < -1e-12 else 1
        for a, b in track.spans:
            radii = sense * self.radius(a), sense * self.radius(b)
            now, fitted = (np.append(some[a], some[b]) for some in (frames, datum))

            def length(pair: Array, near: Array = now, radii: tuple[float, float] = radii) -> float:
                return _between_marks(pair, near, radii)

            # A span's bearing is known only up to whole turns, each worth a fixed length.
            stretch = length(now) - length(fitted)
            if lap := math.tau * abs(radii[1] - radii[0]):
                stretch = math.remainder(stretch, lap) if abs(stretch) > 0.9 * lap else stretch
            slopes = _gradient(length, now, abs(radii[0]))
            tension = self.number(track.tension) + self.number(track.stiffness) * stretch
            tension += self.number(track.damping) * slopes @ np.append(rates[a], rates[b])
            yield Pull(max(tension, 0), {a: slopes[:3], b: slopes[3:]})


def _distance(height: Callable[[float], float], centre: complex, radius: float) -> float:
    def away(offset: float) -> float:
        return abs(complex(offset, height(centre.real + offset) - centre.imag))

    best = min(np.linspace(-radius, radius, 21).tolist(), key=away)
    bounds = best - radius / 10, best + radius / 10
    options = {"xatol": 1e-12 * radius}
    return float(minimize_scalar(away, bounds=bounds, method="bounded", options=options).fun)


def _between_marks(pair: Array, near: Array, radii: tuple[float, float]) -> float:
    """Along the track, from a mark on the first wheel to one on the second."""
    line, usual = (complex(p[3] - p[0], p[4] - p[1]) for p in (pair, near))
    slant = math.asin((radii[1] - radii[0]) / abs(line))
    bearing = cmath.phase(usual) + cmath.phase(line / usual) - slant
    arcs = radii[0] * (bearing - pair[2]) + radii[1] * (pair[5] - bearing)
    return abs(line) * math.cos(slant) + arcs


def _gradient(function: Callable[[Array], float], point: Array, size: float) -> Array:
    steps = 1e-5 * np.resize([size, size, 1], len(point))
    ahead, behind = (map(function, point + sign * np.diag(steps)) for sign in (1, -1))
    return np.subtract(list(ahead), list(behind)) / (2 * steps)


def require_single_contacts(snapshots: Sequence[Snapshot]) -> None:
    """The engine follows one point of contact for each wheel, so the terrain must offer no more."""
    model = snapshots[0].model
    wheels = Wheels(model.mechanism, model.values)
    contacts = [(i, f) for i, f in enumerate(model.mechanism.forces) if isinstance(f, Contact)]
    for index, contact in contacts:
        height = cache(wheels.height(contact))
        for wheel, snapshot in product(contact.wheels, snapshots):
            centre, radius = snapshot.position(Place(wheel)), wheels.radius(wheel)
            # On a fixed grid, so that the heights serve again and again.
            places = (round(16 * centre.real / radius) + np.arange(-16, 17)) * (radius / 16)
            away = abs(places + 1j * np.array(list(map(height, places.tolist()))) - centre)
            middle = away[1:-1]
            if ((middle < radius) & (middle < away[:-2]) & (middle <= away[2:])).sum() > 1:
                raise Fault(
                    f'at t = {snapshot.time:.3g} s "{wheel}" touches the terrain in two places, '
                    f"near x = {centre.real:.3g} m",
                    "round the hollows of the `profile` to more than the wheel's radius",
                    ("forces", index, "profile"),
                )

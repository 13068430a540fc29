"""Where the bodies are at given times, for the strobe pictures."""

from typing import NamedTuple

import numpy as np
from matplotlib.colors import to_rgb
from numpy.typing import NDArray

from mechsolve.algebra.vectors import Vec
from mechsolve.model.fields import Place
from mechsolve.render.plots import canvas
from mechsolve.render.tex import numbers
from mechsolve.simulate.trajectory import Trajectory

Points = NDArray[np.complex128]


class Track(NamedTuple):
    """One body's origin, the direction of its x axis, its pivot and its centre, over time."""

    origin: Points
    turn: Points
    pivot: Points
    com: Points


def tracks_at(run: Trajectory, times: list[float]) -> dict[str, Track]:
    derivation = run.dynamics.derivation
    system, bodies = derivation.lagrange.configuration, derivation.mechanism.bodies
    vectors = [
        vector
        for name, body in bodies.items()
        for vector in (
            system.position(Place(name)),
            Vec.unit(system.angle(name)),
            system.position(body.joint.to),
            system.position(body.com),
        )
    ]
    observe = run.dynamics.observer([part for vector in vectors for part in (vector.x, vector.y)])
    instants = run.instants if len(times) == len(run.times) else map(run.at, times)
    values = np.array([observe(instant) for instant in instants]).T
    points = values[::2] + 1j * values[1::2]
    return {name: Track(*points[4 * k : 4 * k + 4]) for k, name in enumerate(bodies)}


def shade(index: int, count: int) -> tuple[float, float, float]:
    weight = 0.22 + 0.78 * index / max(count - 1, 1)
    red, green, blue = (1 - weight * (1 - part) for part in to_rgb(canvas.INK))
    return red, green, blue


def time_text(time: float) -> str:
    """In plain text where it can be, since mathematics is slow to set."""
    if not time:
        return "$t = 0$"
    number = numbers.number(time, trim=True)
    return f"${number}$ s" if "times" in number else f"{number} s"

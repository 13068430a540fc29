"""The lines of a terrain and of a track."""

import numpy as np
import shapely

from mechsolve.document.scenes import plane
from mechsolve.figures.true_scale.body_placement import ScalePlacement
from mechsolve.model.fields import Place
from mechsolve.model.forces import Contact, Track
from mechsolve.model.mechanism import Mechanism
from mechsolve.verify.partitioned.rolling_stock import Wheels


def terrain_line(mechanism: Mechanism, contact: Contact, low: float, high: float) -> list[complex]:
    """In metres."""
    height = Wheels(mechanism, mechanism.typical).height(contact)
    points = []
    for x in np.linspace(low, high, 400).tolist():
        try:
            points.append(complex(x, height(x)))
        except (ArithmeticError, ValueError):
            continue  # the profile need only be defined where the wheels go
    return plane.corners(plane.path(*points).simplify(2e-4 * (high - low)))


def track_line(placement: ScalePlacement, track: Track, gap: float) -> list[complex]:
    """Closed, and as it is drawn. Each span is a side of the hull of its two wheels."""
    discs = {
        wheel: plane.disc(placement.at(Place(wheel)), placement.radius(wheel) + gap)
        for wheel in track.wheels
    }
    hulls = [discs[first].union(discs[second]).convex_hull for first, second in track.spans]
    return plane.corners(shapely.union_all(hulls).exterior)

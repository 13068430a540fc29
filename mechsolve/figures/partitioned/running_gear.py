"""The lines of a terrain and of a track, in metres."""

import numpy as np
import shapely

from mechsolve.document.scenes import plane
from mechsolve.model.fields import Place
from mechsolve.model.forces import Contact, Track
from mechsolve.simulate.partitioned.snapshot import Snapshot
from mechsolve.verify.partitioned.rolling_stock import Wheels


def terrain_line(snapshot: Snapshot, contact: Contact, low: float, high: float) -> list[complex]:
    height = Wheels(snapshot.model.mechanism, snapshot.model.values).height(contact)
    points = []
    for x in np.linspace(low, high, 400).tolist():
        try:
            points.append(complex(x, height(x)))
        except (ArithmeticError, ValueError):
            continue  # the profile need only be defined where the wheels go
    return plane.corners(plane.path(*points).simplify(2e-4 * (high - low)))


def track_line(snapshot: Snapshot, track: Track, gap: float = 0.0) -> list[complex]:
    """Closed. Each span is a side of the hull of its two wheels."""
    centres = {wheel: snapshot.position(Place(wheel)) for wheel in track.wheels}
    radius = snapshot.model.frames.radius
    discs = {wheel: plane.disc(centre, radius(wheel) + gap) for wheel, centre in centres.items()}
    hulls = [discs[first].union(discs[second]).convex_hull for first, second in track.spans]
    return plane.corners(shapely.union_all(hulls).exterior)

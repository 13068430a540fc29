"""A workspace as plain data in SI units."""

from typing import Any

import numpy as np
import shapely

from mechsolve.simulate.workspaces.curves import Curve
from mechsolve.simulate.workspaces.reach import Reach
from mechsolve.simulate.workspaces.region import Geometry

CHORD = 1e-5  # how far the lists of points may stand from the curves, in units of the arm's size


def summary(reach: Reach) -> dict[str, Any]:
    linkage, criterion = reach.linkage, reach.linkage.criterion
    names = [link.coordinate.name for link in linkage.moving]

    def points(line: Geometry) -> list[list[float]]:
        return (shapely.get_coordinates(line.simplify(CHORD)) * linkage.size).tolist()

    def leftward(curve: Curve) -> list[list[float]]:
        line = shapely.LineString(curve.outputs)
        return points(line if curve.blocks_left else line.reverse())

    def place(x: np.ndarray) -> dict[str, Any]:
        return {
            "point": (criterion.output(x[None])[0] * linkage.size).tolist(),
            "pose": dict(zip(names, linkage.pose(x).tolist(), strict=True)),
        }

    outer, *others = (points(part.exterior) for part in reach.region.geoms)
    return {
        "area": reach.area,
        "bounds": reach.bounds,
        "outer": outer,
        "other_parts": others,
        "holes": [points(ring) for ring in reach.holes],
        "barriers": [leftward(curve) for curve in reach.curves if curve.kind == "barrier"],
        "crossable": [leftward(curve) for curve in reach.curves if curve.kind == "crossable"],
        "first_point": place(reach.ray.point) if reach.ray else None,
        "bifurcations": [
            place(junction.point)
            | {"multiplicity": junction.multiplicity, "curves": len(junction.arcs)}
            for junction in reach.junctions
        ],
    }

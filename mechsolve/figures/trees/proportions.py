"""Sizes to draw with, for the lengths and angles that a problem leaves as symbols."""

import cmath
import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations, pairwise

from sympy import Symbol

from mechsolve.algebra.numeric import UNDEFINED, evaluate
from mechsolve.figures.trees.sizes import (
    Values,
    extent,
    hub_radii,
    local_point,
    outline_points,
)
from mechsolve.model import dimensions as dim
from mechsolve.model.constraints import Gear
from mechsolve.model.fields import GROUND, Place
from mechsolve.model.forces import Connector
from mechsolve.model.joints import Guided, Pin, Rolling, TrackRolling
from mechsolve.model.mechanism import Body, Mechanism
from mechsolve.model.quantities import typical_values
from mechsolve.model.shapes import Block, Link, Plate, Round

_FACTORS = (0.15, 0.22, 0.3, 0.4, 0.5, 0.62, 0.8, 1.25, 1.6, 2.2, 3.2)
_SWEEPS = 4


def well_proportioned(mechanism: Mechanism) -> Values:
    """Values at which points lie apart and on their bodies, and hubs inside their wheels.

    The symbols are changed one at a time, for as long as that helps.
    """
    values = mechanism.typical
    free = {
        name: parameter
        for name, parameter in mechanism.parameters.items()
        if parameter.value is None and parameter.definition is None
        if parameter.dimension in (dim.LENGTH, dim.ANGLE)
    }
    least = _awkwardness(mechanism, values) if free else 0
    for _ in range(_SWEEPS if least else 0):
        before = least
        for name in free:
            for value in _choices(mechanism, name, values):
                chosen = {s: replace(p, value=values[s]) for s, p in free.items()}
                chosen[name] = replace(free[name], value=value)
                try:
                    trial = typical_values({**mechanism.parameters, **chosen})
                    cost = _awkwardness(mechanism, trial)
                except UNDEFINED:
                    continue
                if cost < least - 0.01:
                    least, values = cost, trial
        if least == before:
            break
    return values


def _choices(mechanism: Mechanism, name: Symbol, values: Values) -> list[float]:
    if mechanism.parameters[name].dimension == dim.LENGTH:
        return [values[name] * factor for factor in _FACTORS]
    edges = (edge for body in mechanism.bodies.values() for edge in _edges(body, values))
    slopes = (abs(math.remainder(cmath.phase(edge), math.pi)) for edge in edges)
    return [slope for slope in slopes if 0.1 < slope < 1.4]


def _edges(body: Body, values: Values) -> list[complex]:
    corners = outline_points(body.shape, values) if body.shape.kind == Plate.kind else []
    return [end - start for start, end in pairwise([*corners, *corners[:1]]) if end != start]


def _outside(ratio: float, low: float, high: float) -> float:
    return max(0.0, low - ratio, ratio - high)


def _awkwardness(mechanism: Mechanism, values: Values) -> float:
    bodies = mechanism.bodies.values()
    faults = [fault for body in bodies for fault in _faults(mechanism, body, values)]
    longest = max(extent(b.shape, values) * (not isinstance(b.shape, Round)) for b in bodies)
    for body in bodies if longest else ():
        if isinstance(body.shape, Round):
            faults.append(_outside(extent(body.shape, values) / longest, 0.2, 0.5))
    size = max(extent(body.shape, values) for body in bodies)
    return sum(faults) + (sum(_spacing(mechanism, values, size, bool(longest))) if size else 0)


def _spacing(mechanism: Mechanism, values: Values, size: float, links: bool) -> Iterator[float]:
    """Gears differ in size. Other fixed points are a body or so apart, and springs have room."""
    gears = [constraint for constraint in mechanism.constraints if isinstance(constraint, Gear)]
    for gear in gears:
        first, second = (extent(mechanism.shape(name), values) for name in gear.between)
        if gear.internal:
            yield 3 * _outside(first / second, 0.3, 0.4)
        else:
            yield 3 * _outside(min(first / second, second / first), 0.5, 0.7)
    fixed = [local_point(mechanism.ground, name, values) for name in mechanism.ground.points]
    for one, other in combinations(fixed, 2) if not gears else ():
        yield _outside(abs(one - other) / size, *((0.7, 1.6) if links else (2.0, 3.5)))
    springs = (f for f in mechanism.forces if isinstance(f, Connector) and f.along is None)
    for end in (Place(*end) for spring in springs for end in spring.between):
        if end.body == GROUND and (anchor := local_point(mechanism.ground, end.point, values)):
            yield _outside(abs(anchor) / size, 1.25, 1.7)


def _faults(mechanism: Mechanism, body: Body, values: Values) -> Iterator[float]:
    shape, joint, size = body.shape, body.joint, extent(body.shape, values)
    names = {shape.point(name): name for name in ("com", *shape.own_points, *shape.points)}
    points = [local_point(shape, name, values) for name in names.values()]
    if isinstance(shape, Link | Round | Block) and size <= 0 and getattr(shape, "width", True):
        yield math.inf
    elif isinstance(shape, Link):
        yield from (30 * _outside(point.real / size, 0, 1) for point in points)
        yield from (8 * _outside(abs(a - b) / size, 0.18, 9) for a, b in combinations(points, 2))
    elif isinstance(shape, Round):
        inner = [*map(abs, points), *(evaluate(r, values) for r in hub_radii(mechanism, body))]
        ratios = (2 * radius / size for radius in inner)
        yield from (5 * _outside(r, 0.4, 0.65) for r in ratios if r and abs(r - 1) > 1e-9)
    elif isinstance(shape, Block) and shape.width and shape.height:
        wide, high = (evaluate(side, values) for side in (shape.width, shape.height))
        yield from (5 * _outside(abs(p.real) / wide, 0.28, 0.5) for p in points if p.real)
        if isinstance(joint, Pin):
            yield _outside(abs(math.log(wide / high)), 0.3, 0.7)
    if isinstance(joint, TrackRolling):
        rolling, track = (
            evaluate(radius, values) for radius in (joint.rolling_radius(shape), joint.track.radius)
        )
        yield 10 * _outside(rolling / track, 0.17, 0.27)
    parent = mechanism.bodies.get(body.parent)
    if parent and isinstance(joint, Guided | Rolling) and (edges := _edges(parent, values)):
        # It runs along an edge of a wedge that is neither steep nor flat.
        axis = evaluate(joint.axis, values)
        edge = min(edges, key=lambda edge: abs(math.sin(cmath.phase(edge) - axis)))
        miss = abs(math.sin(cmath.phase(edge) - axis))
        yield 0.3 * (miss > 1e-6) + 0.2 * miss
        for slope in (abs(math.remainder(cmath.phase(edge), math.pi)) for edge in edges):
            yield 5 * _outside(slope, 0.4, 0.65) * (0.01 < slope < 1.56)

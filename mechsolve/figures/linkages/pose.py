"""The pose and the scale at which a linkage is drawn, and what its author calls its parts."""

import cmath
import math
import re
from itertools import combinations

import numpy as np
from sympy import Symbol

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.sums import Sum
from mechsolve.derive.derivation import Derivation
from mechsolve.figures.trees.sizes import Values, outline_points
from mechsolve.model.constraints import SlotConstraint
from mechsolve.model.fields import GROUND, Place
from mechsolve.model.interfaces import Turn
from mechsolve.model.joints import Pin, Polar
from mechsolve.model.linkage import Linkage
from mechsolve.model.mechanism import Body
from mechsolve.model.shapes import Block, Particle, Round
from mechsolve.verify.loops.solution import LinkageSolution

CLEAR = math.radians(14)


def is_called(body: Body, *words: str) -> bool:
    return bool(set(words) & set(re.findall("[a-z]+", (body.shape.label or body.name).lower())))


def body_points(derivation: Derivation, pose: Values, name: str) -> list[complex]:
    """In metres: the corners of a body, and every point at which something holds it."""
    mechanism, movement = derivation.mechanism, derivation.newton_euler.movement
    shape, origin = mechanism.shape(name), movement.position(Place(name)).at(pose)
    places = [Place(name, point) for point in shape.points]
    places += [child.anchor for child in mechanism.children(name)]
    slots = (c for c in mechanism.constraints if isinstance(c, SlotConstraint))
    places += [slot.point for slot in slots if slot.through.body == name]
    points = [movement.position(place).at(pose) for place in places]
    if name == GROUND:
        return points
    turn = cmath.rect(1, evaluate(movement.angle(name), pose))
    points += [origin, *(origin + turn * corner for corner in outline_points(shape, pose))]
    if isinstance(shape, Round):
        radius = evaluate(shape.radius, pose)
        points += [origin + radius * 1j**k for k in range(4)]
    return points


def fitting_scale(points: list[complex], room: complex) -> float:
    """Centimetres to the metre, so that the points fill a box."""
    found = np.array(points, dtype=complex)
    sizes = ((room.real, float(np.ptp(found.real))), (room.imag, float(np.ptp(found.imag))))
    return min((wanted / size for wanted, size in sizes if size > 1e-12), default=1.0)


def all_points(derivation: Derivation, pose: Values) -> list[complex]:
    names = (GROUND, *derivation.mechanism.bodies)
    return [point for name in names for point in body_points(derivation, pose, name)]


def body_scale(derivation: Derivation, pose: Values, name: str, whole: float) -> float:
    """For a figure of one body. One that has no length keeps the scale of the whole."""
    pairs = combinations(body_points(derivation, pose, name), 2)
    size = max((abs(first - second) for first, second in pairs), default=0.0)
    shape = derivation.mechanism.shape(name)
    wanted = 2.6 if isinstance(shape, Round) else 2.8 if isinstance(shape, Block) else 4.4
    if size * whole < 0.3 and isinstance(shape, Block) and shape.width:
        return 1.4 / evaluate(shape.width, pose)
    return wanted / size if size * whole >= 0.3 else whole


def _turning(linkage: Linkage) -> list[Symbol]:
    pinned = [q for q, body in linkage.owners.items() if isinstance(body.joint, Pin | Polar)]
    return [q for q in (*pinned, *linkage.loop_coordinates) if not linkage.coordinates[q].length]


def wrapped(linkage: Linkage, values: Values) -> Values:
    """With every angle of a pin positive, so that its arc shows its sense."""
    return values | {q: (values[q] + 1e-9) % math.tau - 1e-9 for q in _turning(linkage)}


def general_pose(solution: LinkageSolution) -> Values:
    """The pose at t = 0 if its links are clear of the axes; else a nearby one that is."""
    linkage, solver, start = solution.analysis.linkage, solution.solver, solution.start.values
    movement = solution.analysis.tree.newton_euler.movement
    headings = [
        movement.angle(name)
        for name, body in linkage.bodies.items()
        if not isinstance(body.shape, Round | Particle) and movement.omega(name)
    ]
    headings += [
        closure.bridge(Turn()).frame.angle
        for closure in linkage.closures.values()
        if closure.kind == "link"
    ]
    headings += [Sum.of(q) for q in _turning(linkage) if q in linkage.inputs_of_motion]

    def merit(values: Values) -> float:
        turns = [evaluate(heading, values) for heading in headings]
        clear = sum(min(abs(math.remainder(turn, math.pi / 2)), CLEAR) for turn in turns)
        pose = wrapped(linkage, values)
        reflex = sum(pose[q] > 3.5 for q in _turning(linkage))
        return clear / CLEAR - 0.5 * reflex

    # A driven linkage is worked at one pose, so its figure should stay near that.
    reluctance = 0.12 if solution.stated and not linkage.independent else 0.01
    best = (merit(start) + 0.25, start)
    for q in linkage.inputs_of_motion:
        origin, step = best[1], solution.manifold.unit(q) * 0.07
        if q in linkage.figure.pose:
            way = linkage.figure.pose[q] - origin[q]
            count = math.ceil(abs(way / step)) or 1
            *_, posed = origin, *solver.swept(origin, q, way / count, count)
            best = (math.inf, posed)
            continue
        for way in (step, -step):
            count = round(min(40, max(0, len(headings) - best[0]) / reluctance))
            for index, values in enumerate(solver.swept(origin, q, way, count)):
                best = max(
                    best, (merit(values) - reluctance * index, values), key=lambda pair: pair[0]
                )
    return best[1]

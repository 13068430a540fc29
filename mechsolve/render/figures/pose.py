"""The general position in which a mechanism is drawn, and the scale of the drawing."""

import math
from itertools import combinations

from sympy import Symbol

from mechsolve.algebra.numeric import UNDEFINED, evaluate
from mechsolve.algebra.sums import Sum
from mechsolve.derive.newton_euler.movement import Movement
from mechsolve.model import dimensions as dim
from mechsolve.model.fields import GROUND, Place
from mechsolve.model.forces import Connector
from mechsolve.model.joints import Free, Guided, Path, Polar, Rolling, TrackRolling
from mechsolve.model.mechanism import Body, Mechanism
from mechsolve.model.shapes import Block, Link, Plate, Round, Shape

Values = dict[Symbol, float]
_TURNS = (35, 60, 25, 68, 48, 20, 115, 150)  # degrees, in order of preference
_SMALL_TURN = 14  # for a lever on springs, which is drawn near its rest
CLEAR_OF_AXES = math.radians(20)


def general_pose(mechanism: Mechanism, movement: Movement) -> Values:
    """Every coordinate positive; links clear of the axes and of each other.

    Dependent coordinates are drawn as freely as the rest, since cords are drawn to suit.
    """
    values = dict.fromkeys(mechanism.variables, 0.0) | mechanism.typical
    headings: list[float] = []
    for body in mechanism.bodies.values():
        for q, dimension in body.joint.freedoms():
            if q in mechanism.figure.pose:
                values[q] = mechanism.figure.pose[q]
            elif dimension == dim.ANGLE:
                values[q] = _turn(mechanism, movement, body, q, values, headings)
            else:
                values[q] = _travel(mechanism, body, q, values)
        if isinstance(body.shape, Link) or isinstance(body.joint, Polar):
            headings.append(evaluate(movement.angle(body.name), values))
    return values


def _turn(
    mechanism: Mechanism,
    movement: Movement,
    body: Body,
    q: Symbol,
    values: Values,
    headings: list[float],
) -> float:
    sprung = any(
        isinstance(force, Connector) and force.along is not None and end.body == body.name
        for force in mechanism.forces
        for end in getattr(force, "between", ())
        if isinstance(end, Place)
    )
    if not isinstance(body.shape, Round) and (sprung or isinstance(body.shape, Block)):
        return math.radians(_SMALL_TURN)
    if isinstance(body.joint, Path | TrackRolling) or isinstance(body.shape, Round):
        return math.radians(_TURNS[0])

    def crowding(degrees: float) -> float:
        heading = evaluate(movement.angle(body.name), values | {q: math.radians(degrees)})
        gaps = [abs(math.remainder(heading - other, math.pi / 2)) for other in (0, *headings[-2:])]
        return round(sum(max(0, CLEAR_OF_AXES - gap) for gap in gaps), 3)

    return math.radians(min(_TURNS, key=crowding))


def _travel(mechanism: Mechanism, body: Body, q: Symbol, values: Values) -> float:
    joint, parent = body.joint, mechanism.shape(body.parent)
    sizes = [size for b in mechanism.bodies.values() if (size := extent(b.shape, values))]
    usual = max(sizes, default=1.0)
    if isinstance(joint, Guided | Rolling) and isinstance(parent, Link | Plate | Round):
        axis = complex(math.cos(turn := evaluate(joint.axis, values)), math.sin(turn))
        start = local_point(parent, joint.to.point, values)
        ends = outline_points(parent, values) or [axis * extent(parent, values) / 2]
        ahead = max(((end - start) * axis.conjugate()).real for end in ends)
        return ahead * (0.45 if isinstance(parent, Plate) else 0.62) or 0.3 * usual
    if isinstance(joint, Rolling):
        return 0.6 * evaluate(joint.rolling_radius(body.shape), values)
    if isinstance(joint, Polar | Path | Free):
        # The initial value suits the other lengths; but a curve needs room to show its bend.
        lengths = [
            abs(values[s]) for part in getattr(joint, "curve", ()) for s in part.symbols - {q}
        ]
        own = abs(mechanism.reference[q]) if not isinstance(joint, Free) else 0
        return own or 0.8 * max(lengths, default=usual) or 1.0
    return 0.1 * usual


def local_point(shape: Shape, name: str, values: Values) -> complex:
    return complex(*(evaluate(part, values) for part in shape.point(name)))


def outline_points(shape: Shape, values: Values) -> list[complex]:
    """In the body's frame and in metres: a link's ends, or a plate's corners."""
    if isinstance(shape, Link):
        return [0j, local_point(shape, "end", values)]
    if isinstance(shape, Plate) and shape.outline:
        return [complex(*(evaluate(part, values) for part in corner)) for corner in shape.outline]
    if isinstance(shape, Plate):
        return [local_point(shape, name, values) for name in ("", "com", *shape.points)]
    return []


def extent(shape: Shape, values: Values) -> float:
    """The body's largest size, or 0 if it has none."""
    if isinstance(shape, Round):
        return 2 * evaluate(shape.radius, values)
    if isinstance(shape, Block):
        return max(evaluate(side or Sum(), values) for side in (shape.width, shape.height))
    pairs = combinations(outline_points(shape, values), 2)
    return max((abs(first - second) for first, second in pairs), default=0.0)


def curve_points(joint: Path, values: Values) -> list[complex]:
    """The wire on both sides of the bead, in the parent's frame and in metres."""
    q = joint.coordinate
    low, high = (-math.pi, math.pi) if joint.by_angle else (-1.3 * values[q], 1.45 * values[q])
    points = []
    for k in range(61):
        try:
            there = values | {q: low + (high - low) * k / 60}
            points.append(complex(*(evaluate(part, there) for part in joint.curve)))
        except UNDEFINED:
            continue
    return points


def drawing_scale(mechanism: Mechanism, values: Values) -> float:
    """Centimetres to the metre: the largest at which nothing outgrows its usual size."""
    links = max(
        sum(isinstance(mechanism.shape(name), Link) for name in mechanism.lineage(body))
        for body in mechanism.bodies
    )
    longest_link = 4.0 if links < 2 else max(1.8, 6.2 / links)
    geared = any(constraint.kind == "gear" for constraint in mechanism.constraints)
    wishes = []
    for body in mechanism.bodies.values():
        shape, joint = body.shape, body.joint
        carries = any(isinstance(c.joint, Guided | Rolling) for c in mechanism.children(body.name))
        busy = carries or len(shape.points) > 1
        if isinstance(shape, Link):
            rotor = body.parent != GROUND and all(
                q in mechanism.motion for q, _ in joint.freedoms()
            )
            wishes.append(
                (2.0 if rotor and not busy else longest_link + 1.5 * busy, extent(shape, values))
            )
        elif isinstance(shape, Round):
            wishes.append((4.4 if carries or geared else 2.5, extent(shape, values)))
        else:
            wishes.append(
                (5.6 if busy else 3.4 if isinstance(shape, Plate) else 2.4, extent(shape, values))
            )
        if isinstance(joint, TrackRolling):
            wishes.append(
                (3.8 if joint.track.side < 0 else 2.4, evaluate(joint.track.radius, values))
            )
        elif isinstance(joint, Polar):
            wishes.append((3.3, values[joint.coordinates[0]]))
        elif isinstance(joint, Path):
            wire = curve_points(joint, values)
            wishes.append((6.0, max(abs(point - other) for point in wire for other in wire[::6])))
    # The ground's points count only where something is fixed to them as they lie.
    places = [
        b.joint.to for b in mechanism.bodies.values() if not isinstance(b.joint, Guided | Rolling)
    ]
    places += [
        Place(*end)
        for f in mechanism.forces
        if isinstance(f, Connector) and f.along is None
        for end in f.between
    ]
    fixed = [local_point(mechanism.ground, p.point, values) for p in places if p.body == GROUND]
    wishes += [(7.0, abs(first - second)) for first, second in combinations(fixed, 2)]
    if not any(size for _, size in wishes):
        offsets = (
            local_point(b.shape, name, values)
            for b in mechanism.bodies.values()
            for name in b.shape.points
        )
        wishes = [(2.2, abs(offset)) for offset in offsets]
    return min((wish / size for wish, size in wishes if size), default=4.0)

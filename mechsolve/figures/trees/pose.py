"""The general position in which a mechanism is drawn, and the scale of the drawing."""

import cmath
import math
from itertools import combinations

from sympy import Symbol

from mechsolve.algebra.numeric import UNDEFINED, evaluate
from mechsolve.algebra.sums import Sum, symbol
from mechsolve.derive.newton_euler.movement import RelativeKinematics
from mechsolve.figures.trees.proportions import well_proportioned
from mechsolve.figures.trees.sizes import (
    Values,
    extent,
    hub_radii,
    local_point,
    outline_points,
    rims,
)
from mechsolve.model import dimensions as dim
from mechsolve.model.constraints import Cord
from mechsolve.model.fields import GROUND, Place
from mechsolve.model.forces import Connector
from mechsolve.model.joints import Free, Guided, Path, Pin, Polar, Rolling, TrackRolling
from mechsolve.model.mechanism import Body, Mechanism
from mechsolve.model.shapes import Block, Link, Plate, Round

_TURNS = (35, 60, 25, 68, 48, 20, 115, 150)  # degrees, in order of preference
_SMALL_TURN = 14  # for a lever on springs, which is drawn near its rest
_PITCH = 10  # for a body that stands on springs
CLEAR_OF_AXES = math.radians(20)


def general_pose(mechanism: Mechanism, movement: RelativeKinematics) -> Values:
    """Every coordinate positive; links clear of the axes and of each other.

    Dependent coordinates are drawn as freely as the rest, since cords are drawn to suit.
    """
    values = dict.fromkeys(mechanism.variables, 0.0) | well_proportioned(mechanism)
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
    movement: RelativeKinematics,
    body: Body,
    q: Symbol,
    values: Values,
    headings: list[float],
) -> float:
    if not isinstance(body.shape, Round) and _is_sprung(mechanism, body):
        return math.radians(_SMALL_TURN if isinstance(body.joint, Pin) else _PITCH)
    if isinstance(body.shape, Block):
        return math.radians(_TURNS[5])
    if isinstance(body.joint, Path):
        return math.radians(_TURNS[4])
    if isinstance(body.joint, TrackRolling) and movement.omega(body.parent):
        return math.radians(_TURNS[3])
    if isinstance(body.joint, TrackRolling) or isinstance(body.shape, Round):
        return math.radians(_TURNS[0])

    size = extent(body.shape, values)
    springs = [
        force.gap(movement)
        for force in mechanism.forces
        if isinstance(force, Connector) and force.along is None
        if {end.body for end in force.between} == {GROUND, body.name}
    ]

    def crowding(degrees: float) -> float:
        trial = values | {q: math.radians(degrees)}
        heading = evaluate(movement.angle(body.name), trial)
        gaps = [abs(math.remainder(heading - other, math.pi / 2)) for other in (0, *headings[-2:])]
        cramped = sum(max(0, 0.55 - abs(gap.at(trial)) / size) for gap in springs if size)
        return round(sum(max(0, CLEAR_OF_AXES - gap) for gap in gaps) + 3 * cramped, 3)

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
    if anchors := slanting_anchors(mechanism, body, values):
        ahead = (anchors[0] * cmath.rect(1, -evaluate(getattr(joint, "axis", Sum()), values))).real
        if ahead and any(isinstance(own, Cord) for own in mechanism.constraints):
            return mechanism.reference[q] or 0.3 * ahead  # short of its pulley
        return 0.8 * abs(anchors[0])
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


def slanting_anchors(mechanism: Mechanism, body: Body, values: Values) -> list[complex]:
    """From a slider's datum to the fixed ends of those springs and cords that lie off its line."""
    joint = body.joint
    if body.parent != GROUND or not isinstance(joint, Guided | Rolling):
        return []
    datum = local_point(mechanism.ground, joint.to.point, values)
    offsets = [
        local_point(mechanism.ground, Place(*end).point, values) - datum
        for force in mechanism.forces
        if isinstance(force, Connector) and force.along is None
        if {end.body for end in force.between} == {GROUND, body.name}
        for end in force.between
        if end.body == GROUND
    ]
    offsets += [
        local_point(mechanism.ground, Place(*end).point, values) - datum
        for cord in mechanism.constraints
        if isinstance(cord, Cord)
        for span in cord.spans
        for end, other in ((span.first, span.second), (span.second, span.first))
        if span.along is None and (end.body, other.body) == (GROUND, body.name)
    ]
    axis = cmath.rect(1, evaluate(joint.axis, values))
    return [offset for offset in offsets if abs((offset / axis).imag) > 1e-6 * abs(offset) + 1e-12]


def wire_reach(q: Symbol) -> Symbol:
    """In a pose, how far a wire is drawn, if that is not to depend on where its bead is."""
    return symbol(f"_reach_{q.name}")


def curve_points(joint: Path, values: Values) -> list[complex]:
    """The wire on both sides of the bead, in the parent's frame and in metres."""
    q = joint.coordinate
    far = values.get(wire_reach(q), values[q])
    low, high = (-math.pi, math.pi) if joint.by_angle else (-1.3 * far, 1.45 * far)
    points = []
    for k in range(61):
        try:
            there = values | {q: low + (high - low) * k / 60}
            points.append(complex(*(evaluate(part, there) for part in joint.curve)))
        except UNDEFINED:
            continue
    return points


def is_rotor(mechanism: Mechanism, body: Body) -> bool:
    """Whether it is driven round on another body, as an unbalance is."""
    driven = isinstance(body.joint, Pin) and body.joint.coordinate in mechanism.motion
    return driven and body.parent != GROUND


def _is_sprung(mechanism: Mechanism, body: Body) -> bool:
    """Whether a spring or a damper that keeps its direction acts at one of its points."""
    return any(
        isinstance(force, Connector) and force.along is not None and end.body == body.name
        for force in mechanism.forces
        for end in getattr(force, "between", ())
        if isinstance(end, Place)
    )


def _is_squat(block: Block, values: Values) -> bool:
    sides = [evaluate(side, values) for side in (block.width, block.height) if side]
    return len(sides) == 2 and max(sides) < 2.5 * min(sides)


def _diameter(mechanism: Mechanism, body: Body, carries: bool) -> float:
    """The usual size of a round body. A plain pulley is small beside its loads."""
    if any(body.shape.point("com")) and isinstance(body.joint, Rolling):
        return 3.5
    if carries:
        return 4.8
    if is_rotor(mechanism, body):
        return 2.1
    if any(constraint.kind == "gear" for constraint in mechanism.constraints):
        return 5.2 if any(getattr(c, "internal", False) for c in mechanism.constraints) else 4.0
    if hub_radii(mechanism, body) or any(body.shape.point(body.joint.at)):
        return 3.0
    if not (rims(mechanism, body) and isinstance(body.joint, Pin)):
        return 2.5
    return 1.6 if body.parent != GROUND and len(mechanism.children(body.parent)) > 1 else 2.0


def drawing_scale(mechanism: Mechanism, values: Values) -> float:
    """Centimetres to the metre: the largest at which nothing outgrows its usual size."""
    links = max(
        sum(isinstance(mechanism.shape(name), Link) for name in mechanism.lineage(body))
        for body in mechanism.bodies
    )
    longest_link = 4.0 if links < 2 else max(1.8, 6.2 / links)
    wishes = []
    for body in mechanism.bodies.values():
        shape, joint = body.shape, body.joint
        riders = Guided | Rolling | Path | (TrackRolling if isinstance(shape, Round) else Guided)
        carries = any(isinstance(child.joint, riders) for child in mechanism.children(body.name))
        lever = shape.kind in ("rod", "plate") and _is_sprung(mechanism, body)
        busy = carries or lever or len(shape.points) > 1
        if isinstance(shape, Link):
            rotor = is_rotor(mechanism, body)
            wishes.append(
                (2.0 if rotor and not busy else longest_link + 1.5 * busy, extent(shape, values))
            )
        elif isinstance(shape, Round):
            wishes.append((_diameter(mechanism, body, carries), extent(shape, values)))
        elif isinstance(shape, Block) and not carries and _is_squat(shape, values):
            wishes.append((3.2 if joint.kind == "pin" else 2.4, extent(shape, values)))
        else:
            usual = 5.6 if busy else 3.4 if isinstance(shape, Plate) else 2.4
            wishes.append((usual, extent(shape, values)))
        if isinstance(joint, TrackRolling):
            radius = (3.8 if joint.track.side < 0 else 2.4) * (1 if body.parent == GROUND else 0.8)
            wishes.append((radius, evaluate(joint.track.radius, values)))
        elif isinstance(joint, Polar):
            wishes.append((3.3, values[joint.coordinates[0]]))
        elif isinstance(joint, Path):
            wire = curve_points(joint, values)
            across = max(abs(point - other) for point in wire for other in wire[::6])
            wishes.append((4.6 if abs(wire[0] - wire[-1]) < 1e-6 * across else 6.0, across))
        wishes += [(2.6, abs(offset)) for offset in slanting_anchors(mechanism, body, values)]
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

"""A linkage drawn in its true geometry, with its loops closed."""

import math
import re
from itertools import combinations

import shapely
from sympy import Symbol

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.sums import Sum
from mechsolve.algebra.trig import quarter_turns
from mechsolve.derive.derivation import Derivation
from mechsolve.model.constraints import SlotConstraint
from mechsolve.model.faces import Turn
from mechsolve.model.fields import GROUND, Place
from mechsolve.model.joints import Guided, Pin, Polar, Rolling, Slider, TrackRolling
from mechsolve.model.linkage import Linkage
from mechsolve.model.mechanism import Body
from mechsolve.model.shapes import Block, Particle, Round
from mechsolve.render.figures import plane
from mechsolve.render.figures.layout import Layout
from mechsolve.render.figures.placed import Placed
from mechsolve.render.figures.pose import Values, local_point, outline_points
from mechsolve.render.figures.sketch import Sketch
from mechsolve.verify.loops.solution import LinkageSolution

SLIDER = 0.45 + 0.28j  # half the size of a block that has none of its own, in centimetres
CLEAR = math.radians(14)


def is_called(body: Body, *words: str) -> bool:
    return bool(set(words) & set(re.findall("[a-z]+", (body.shape.label or body.name).lower())))


class TrueSketch(Sketch):
    mechanism: Linkage

    def __init__(self, derivation: Derivation, pose: Values, scale: float) -> None:
        Layout.__init__(self, derivation, pose)
        self.scale = scale
        for name, body in self.mechanism.bodies.items():
            self.placed[name] = self._placed(body)

    def true(self, place: Place) -> complex:
        return self.movement.position(place).at(self.values) * self.scale

    def slots_in(self, body: str) -> list[SlotConstraint]:
        slots = (c for c in self.mechanism.constraints if isinstance(c, SlotConstraint))
        return [slot for slot in slots if slot.through.body == body]

    def _placed(self, body: Body) -> Placed:
        joint, shape = body.joint, body.shape
        turn = plane.unit(self.number(self.movement.angle(body.name)))
        turns = self.movement.angle(body.name).has(self.mechanism.coordinates)
        placed = _Exact(body, self.values, self.scale, turn, turns, tilt=turn)
        placed.origin, placed.base = self.true(Place(body.name)), self.true(joint.to)
        piston = not shape.mass and self.mechanism.motion.keys() & {q for q, _ in joint.freedoms()}
        collar = isinstance(joint, Slider) and not (piston and body.parent != GROUND)
        if isinstance(shape, Block) or (isinstance(shape, Particle) and collar):
            placed.half = self._half(placed)
        if isinstance(joint, TrackRolling):
            placed.down = plane.direction(placed.base - placed.origin) * joint.track.side
        elif isinstance(joint, Guided | Rolling):
            self._guide(placed, joint)
        return placed

    def _half(self, placed: Placed) -> complex:
        """A block covers its own points."""
        shape = placed.body.shape
        points = [local_point(shape, name, self.values) * self.scale for name in shape.points]
        usual = SLIDER * (0.75 if isinstance(shape, Particle) else 1)
        sides = (getattr(shape, key, None) for key in ("width", "height"))
        reaches = ([p.real for p in points], [p.imag for p in points])
        wide, high = (
            max(self.number(side) * self.scale / 2, 0.22)
            if side
            else max([least, *(abs(x) + 0.2 for x in reach)])
            for side, least, reach in zip(sides, (usual.real, usual.imag), reaches, strict=True)
        )
        return complex(wide, high)

    def _guide(self, placed: Placed, joint: Guided | Rolling) -> None:
        body = placed.body
        down = -plane.unit(self.number(self.movement.angle(body.parent) + joint.normal()))
        unsized = not (getattr(body.shape, "width", None) or body.shape.points)
        if placed.half and unsized and isinstance(joint, Slider):
            placed.tilt = down * 1j
        if isinstance(joint, Rolling):
            placed.down, placed.guide = down, "floor" if body.parent == GROUND else "parent"
        elif body.parent != GROUND or (
            placed.half and is_called(body, "collar", "sleeve") and not quarter_turns(joint.axis)[0]
        ):
            placed.down, placed.guide = down, "wire"
        elif isinstance(joint, Slider) and (
            getattr(body.shape, "outline", None) or (placed.half and not self.slots_in(body.name))
        ):
            placed.down, placed.guide = down, "floor"


class _Exact(Placed):
    """No point is drawn nearer than it is, and each figure has a scale that suits it already."""

    def at(self, point: str = "") -> complex:
        return (
            self.origin + self.turn * local_point(self.body.shape, point, self.values) * self.scale
        )

    @property
    def magnification(self) -> float:
        return 1.0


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
    turn = plane.unit(evaluate(movement.angle(name), pose))
    points += [origin, *(origin + turn * corner for corner in outline_points(shape, pose))]
    if isinstance(shape, Round):
        radius = evaluate(shape.radius, pose)
        points += [origin + radius * 1j**k for k in range(4)]
    return points


def fitting_scale(points: list[complex], room: complex) -> float:
    """Centimetres to the metre, so that the points fill a box."""
    left, bottom, right, top = shapely.MultiPoint(plane.xy(points)).bounds
    sizes = ((room.real, right - left), (room.imag, top - bottom))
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
    return [q for q in (*pinned, *linkage.extras) if not linkage.coordinates[q].length]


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

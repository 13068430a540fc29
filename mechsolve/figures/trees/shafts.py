"""Disks and gears on elastic shafts, seen from the side as textbooks draw them."""

import cmath
import math
from collections.abc import Mapping
from dataclasses import dataclass

from mechsolve.algebra.rates import ddot, dot
from mechsolve.algebra.sums import Sum
from mechsolve.document.scenes import plane
from mechsolve.document.scenes.scene import Layer, Scene
from mechsolve.document.scenes.strokes import Text
from mechsolve.document.scenes.styles import Style, Trait, tone_of
from mechsolve.figures import symbols
from mechsolve.figures.labels import CoupleLabel
from mechsolve.figures.trees.body_placement import BodyPlacement
from mechsolve.figures.trees.connectors import constants
from mechsolve.figures.trees.context import FigureContext
from mechsolve.model.constraints import Gear
from mechsolve.model.fields import GROUND
from mechsolve.model.forces import AppliedTorque, Torsion, TorsionSpring
from mechsolve.model.joints import Pin
from mechsolve.model.mechanism import Body
from mechsolve.model.shapes import Round

PITCH = 3.3  # from one disk to the next
SQUASH = 0.27  # of a face, seen nearly edge-on
THICK = 0.16  # half a disk's thickness
SHAFT = 0.085
STUB = 1.55  # from a disk to the end of a shaft that goes no further


@dataclass
class Disk:
    body: Body
    centre: complex
    radius: float
    toothed: bool
    # What the shaft reaches on each side, and the spring that it stands for.
    sides: dict[int, tuple["Disk | None", Torsion]]

    @property
    def clearance(self) -> float:
        """From its centre to where a ring round the shaft has room."""
        return THICK + SQUASH * self.radius + 0.3

    def rim(self, angle: float, side: int = 1) -> complex:
        """A point of the right-hand face's edge, or of the left-hand one's."""
        return _oval(self.centre + side * THICK, self.radius, angle)


def _oval(centre: complex, radius: float, angle: float, squash: float = SQUASH) -> complex:
    return centre + radius * complex(squash * math.cos(angle), math.sin(angle))


def shaft_line(placement: BodyPlacement) -> dict[str, Disk] | None:
    """Where each disk is drawn; None unless the whole mechanism is disks on shafts."""
    mechanism = placement.mechanism
    springs = [force for force in mechanism.forces if isinstance(force, TorsionSpring)]
    gears = [c for c in mechanism.constraints if isinstance(c, Gear) and not c.internal]
    if not (
        springs
        and not all(map(placement.is_meshed, mechanism.bodies.values()))
        and len(gears) == len(mechanism.constraints)
        and all(isinstance(force, Torsion | AppliedTorque) for force in mechanism.forces)
        and all(map(_is_plain_disk, mechanism.bodies.values()))
    ):
        return None
    disks = _arranged(placement, gears)
    return disks if disks and all(_connect(disks, spring) for spring in springs) else None


def _is_plain_disk(body: Body) -> bool:
    centred = not any((*body.shape.point("com"), *body.shape.point(body.joint.at)))
    pinned = body.parent == GROUND and isinstance(body.joint, Pin)
    return pinned and centred and isinstance(body.shape, Round)


def _arranged(placement: BodyPlacement, gears: list[Gear]) -> dict[str, Disk] | None:
    """The axes lie one under another, as far apart as their gears make them."""
    bodies = placement.mechanism.bodies
    axes = {name: placement.at(body.joint.to) / placement.scale for name, body in bodies.items()}
    radii = {name: placement.placed[name].radius / placement.placed[name].scale for name in bodies}
    meshed = {name for gear in gears for name in gear.between}
    first = next(iter(axes.values()))
    line = plane.direction(max((axis - first for axis in axes.values()), key=abs))
    apart = any(abs(axis - first) > 1e-9 for axis in axes.values())
    if apart != bool(gears) or not all(plane.parallel(a - first, line) for a in axes.values()):
        return None
    scale = 1.35 / max(radii[name] for name in meshed or bodies)
    return {
        name: Disk(
            body,
            complex(PITCH * placement.depths[name], -plane.along(axes[name] - first, line) * scale),
            radii[name] * scale if name in meshed else min(max(radii[name] * scale, 0.8), 1.1),
            name in meshed,
            {},
        )
        for name, body in bodies.items()
    }


def _connect(disks: dict[str, Disk], spring: Torsion) -> bool:
    """Give the spring a length of shaft that no other has. Returns whether there is one."""
    disk, *others = sorted(
        (disks[name] for name in spring.between if name != GROUND), key=lambda d: d.centre.real
    )
    for side in (1,) if others else (-1, 1):
        ahead = [
            other
            for other in disks.values()
            if abs((gap := (other.centre - disk.centre) * side).imag) < 1e-6 and gap.real > 1e-6
        ]
        nearest = min(ahead, key=lambda other: abs(other.centre - disk.centre), default=None)
        if side not in disk.sides and nearest is next(iter(others), None):
            disk.sides[side] = nearest, spring
            if nearest:
                nearest.sides[-side] = disk, spring
            return True
    return False


def draw_shafts(
    scene: Scene, drawing: FigureContext, disks: dict[str, Disk], pale: bool = False
) -> None:
    tone = tone_of(pale)
    # From left to right, which is also from back to front.
    for disk in sorted(disks.values(), key=lambda disk: disk.centre.real):
        if disk.sides.get(-1, (None,))[0] is None:
            _shaft(scene, drawing, disk, -1, tone)
        _disk(scene, disk, tone)
        _shaft(scene, drawing, disk, 1, tone)
    for force in drawing.mechanism.forces:
        if isinstance(force, Torsion) and not isinstance(force, TorsionSpring):
            ends = [disks[name] for name in force.between if name != GROUND]
            _damper(scene, disks, ends, constants(drawing, force))


def draw_twists(scene: Scene, disks: dict[str, Disk], turns: Mapping[str, float]) -> None:
    """A graph along each shaft: a disk's coordinate is a height above its axis."""
    tips = {
        name: disk.centre + 1.7j * turns[name] * getattr(disk.body.joint, "sense", 1)
        for name, disk in disks.items()
    }
    for name, disk in disks.items():
        for side, (other, _) in disk.sides.items():
            if other is None or side > 0:
                scene.guide(disk.centre, _shaft_end(disk, side))
                end = tips[other.body.name] if other else _shaft_end(disk, side)
                scene.line(tips[name], end, style=Style.WIRE, layer=Layer.ARROW)
        scene.circle(tips[name], 0.11, Style.BOB, Layer.JOINT)


def draw_spins(scene: Scene, drawing: FigureContext, disks: dict[str, Disk], style: Style) -> None:
    """The coordinate, velocity or acceleration, as a ring round the shaft left of each disk."""
    for disk in disks.values():
        joint = disk.body.joint
        assert isinstance(joint, Pin)
        q = joint.coordinate
        name, movement = disk.body.name, drawing.movement
        shown, true = {
            Style.COORDINATE: (q, movement.turned(name)),
            Style.VELOCITY: (dot(q), movement.omega(name)),
            Style.ACCELERATION: (ddot(q), movement.turns[name].alpha),
        }[style]
        centre = disk.centre - disk.clearance + 0.08
        _ring(scene, centre, joint.sense, style, drawing.labels.couple(Sum.of(shown), true))


def _disk(scene: Scene, disk: Disk, tone: Trait) -> None:
    half = [math.pi * k / 24 for k in range(12, 37)]
    band = [*(disk.rim(angle, -1) for angle in half), *map(disk.rim, half[::-1])]
    face = [disk.rim(math.tau * k / 48) for k in range(48)]
    for outline in (band, face):
        scene.add(outline, Style.LINK | tone, Layer.BODY, closed=True, solid=True)
    if disk.toothed:
        count = max(6, round(disk.radius * 14))
        angles = (math.pi * (0.5 + k / count) for k in range(1, count))
        teeth = [disk.rim(angle, side) for angle in angles for side in (-1, 1)]
        scene.add(teeth, Style.HATCH, Layer.BODY, broken=True)


def _shaft_end(disk: Disk, side: int) -> complex:
    other, spring = disk.sides.get(side, (None, None))
    return other.centre if other else disk.centre + side * (PITCH - 0.5 if spring else STUB)


def _shaft(scene: Scene, drawing: FigureContext, disk: Disk, side: int, tone: Trait) -> None:
    """To the next disk, to a wall, or through a bearing."""
    other, spring = disk.sides.get(side, (None, None))
    start, end = disk.centre + side * THICK, _shaft_end(disk, side)
    symbols.bar(scene, start, end, SHAFT, Style.BLOCK | tone, Layer.BODY)
    if spring is None:
        for facing in (1j, -1j):
            symbols.wall(scene, end - side * 0.3 - facing * (SHAFT + 0.05), facing, 0.22)
        return
    if other is None:
        symbols.wall(scene, end, -side, 0.8)
    middle = (start + end) / 2
    anchors = [(middle + out * SHAFT, out) for out in (1j, -1j)]
    scene.label(constants(drawing, spring), anchors, priority=1)


def _has_gear(disks: dict[str, Disk], disk: Disk, way: complex) -> bool:
    gaps = ((other.centre - disk.centre) / way for other in disks.values())
    return any(abs(gap.imag) < 1e-6 and gap.real > 1e-6 for gap in gaps)


def _damper(scene: Scene, disks: dict[str, Disk], ends: list[Disk], text: Text) -> None:
    """From a rim to the ground, or under the shaft from one rim to the other."""
    down = 1j if _has_gear(disks, ends[0], -1j) else -1j
    feet = [disk.centre + down * disk.radius for disk in ends]
    if len(ends) == 1:
        start, end, out = feet[0], feet[0] + down * 1.2, 1 + 0j
        symbols.wall(scene, end, -down, 0.4)
    else:
        level = max(plane.along(foot, down) for foot in feet) + 0.35
        start, end = (foot.real + down * level for foot in feet)
        out = down
        scene.line(feet[0], start)
        scene.line(feet[1], end)
    symbols.dashpot(scene, start, end)
    scene.label(text, [((start + end) / 2 + way * 0.16, way) for way in (out, -out)], priority=1)


def annotate_shafts(scene: Scene, drawing: FigureContext, disks: dict[str, Disk]) -> None:
    """Each disk's angle on its left and its torques on its right, as rings round the shaft."""
    draw_spins(scene, drawing, disks, Style.COORDINATE)
    for name, disk in disks.items():
        shape = disk.body.shape
        assert isinstance(shape, Round)
        torques = (f for f in drawing.mechanism.forces if isinstance(f, AppliedTorque))
        for index, torque in enumerate(f for f in torques if f.on == name):
            centre = disk.centre + disk.clearance + 0.2 + 0.5 * index
            label = drawing.labels.couple(torque.value, torque.value * torque.sense)
            _ring(scene, centre, torque.sense, Style.FORCE, label)
        named = [shape.given_inertia or shape.mass]
        if disk.toothed or not shape.given_inertia:
            named.append(shape.radius)
        ways = sorted((1j, -1j), key=lambda way: _has_gear(disks, disk, way))
        anchors = [(disk.centre + way * disk.radius, way) for way in ways]
        anchors += [(disk.rim(angle), plane.unit(angle / 3)) for angle in (0.9, -0.9)]
        scene.label(drawing.labels.all_given(named), anchors)


def _ring(scene: Scene, centre: complex, sense: int, style: Style, label: CoupleLabel) -> None:
    """It passes in front of the shaft, and is open behind it."""
    points = [_oval(centre, 0.55, math.pi + sense * k * 0.1, 0.42) for k in range(-17, 18)]
    scene.add(points, style, Layer.CONSTRUCTION if style == Style.COORDINATE else Layer.ARROW)
    turn = cmath.phase((points[1] - centre) / (points[0] - centre))
    anchors = [(centre + way * 0.55, way) for way in (1j, -1j)]
    scene.label(label(turn), anchors, style.colour, priority=0)

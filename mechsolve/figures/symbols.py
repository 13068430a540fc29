"""The textbook symbols: hatched ground, pins, springs, dashpots and the like."""

import math
from itertools import pairwise

from mechsolve.document.scenes import plane
from mechsolve.document.scenes.plane import direction, unit
from mechsolve.document.scenes.scene import Layer, Scene
from mechsolve.document.scenes.styles import Pen, Style, Trait

HATCH = 0.2
COIL = 0.17  # half a spring's width


def ground(scene: Scene, points: list[complex], side: int) -> None:
    """A fixed surface through the points, hatched on its left (side 1) or its right (-1)."""
    behind, hatch, travelled = [], [], 0.06
    for start, end in pairwise(points):
        heading, length = direction(end - start), abs(end - start)
        inward = heading * 1j * side * HATCH
        behind += [start + inward, end + inward]
        while travelled < length:
            foot = start + heading * travelled
            slant = inward * (1 - 0.8j)
            room = travelled + plane.along(slant, heading)
            if len(points) > 2 or 0 <= room <= length:
                hatch += [foot, foot + slant]
            travelled += 0.15 * max(1, 0.7 / scene.zoom)
        travelled -= length
    if hatch:
        scene.add(hatch, Style.HATCH, Layer.GROUND, broken=True)
    scene.add([*points, *behind[::-1]], Style.UNSEEN, Layer.GROUND, closed=True, solid=True)
    scene.line(*points, style=Style.GROUND, layer=Layer.GROUND)


def wall(scene: Scene, centre: complex, facing: complex, half_width: float) -> None:
    across = facing * 1j * half_width
    ground(scene, [centre - across, centre + across], 1)


def pin(scene: Scene, point: complex) -> None:
    scene.circle(point, 0.06, Style.PIN, Layer.JOINT)


def pulley(
    scene: Scene, centre: complex, radius: float, foot: complex, tone: Trait = Trait.NONE
) -> None:
    """On a hanger from `foot`."""
    scene.circle(centre, radius, Style.LINK | tone, Layer.BODY)
    if abs(foot - centre) > radius:
        bar(scene, centre, foot, 0.05, Style.BLOCK | tone, Layer.PART)
    pin(scene, centre)


def centre_of_mass(scene: Scene, point: complex) -> None:
    scene.circle(point, 0.085, Style.CENTRE_OF_MASS, Layer.JOINT)


def lug(scene: Scene, point: complex, foot: complex, style: Style | Pen) -> None:
    """The bracket that carries a pin."""
    down = direction(foot - point, -1j)
    turn = math.atan2(down.imag, down.real)
    cap = plane.arc_points(point, 0.17, turn + 1.25, turn + math.tau - 1.25)
    base = [foot - down * 0.3j, foot + down * 0.3j]
    scene.add([*cap, *base], style, Layer.GROUND, closed=True, solid=True)


def bar(
    scene: Scene, start: complex, end: complex, half: float, style: Style | Pen, layer: Layer
) -> None:
    heading = direction(end - start)
    outline = plane.rectangle((start + end) / 2, complex(abs(end - start) / 2, half), heading)
    scene.add(outline, style, layer, closed=True, solid=True)


def spring(scene: Scene, start: complex, end: complex) -> None:
    length, heading = abs(end - start), direction(end - start)
    coiled = min(0.72 * length, 2.4)
    loops = max(3, round(coiled / 0.24))
    lead, sweep = (length - coiled) / 2, (2 * loops + 1) * math.pi
    phases = [sweep * k / (14 * loops + 7) for k in range(14 * loops + 8)]
    coil = [
        complex(lead + (coiled - 0.16) * u / sweep + 0.08 * (1 - math.cos(u)), COIL * math.sin(u))
        for u in phases
    ]
    scene.line(start, *(start + heading * point for point in coil), end)
    _keep_clear(scene, start + heading * lead, end - heading * lead, COIL)


def dashpot(scene: Scene, start: complex, end: complex) -> None:
    heading, middle = direction(end - start), (start + end) / 2

    def at(*points: complex) -> list[complex]:
        return [middle + heading * point for point in points]

    scene.line(start, *at(-0.28))
    scene.line(*at(0.28 + 0.16j, -0.28 + 0.16j, -0.28 - 0.16j, 0.28 - 0.16j))
    scene.line(*at(0.11j, -0.11j), style=Style.PISTON)
    scene.line(middle, end)
    _keep_clear(scene, middle - heading * 0.28, middle + heading * 0.28, 0.16)


def spiral(scene: Scene, centre: complex, end: complex) -> None:
    """A torsion spring: it winds out from a pin, and its tail runs to `end`."""
    heading = direction(end - centre)
    turns = [k / 60 for k in range(61)]
    coil = [centre + heading * (0.12 + 0.4 * u) * unit(2 * math.tau * (u - 1)) for u in turns]
    scene.line(*coil, end)
    scene.add([centre], Style.UNSEEN, Layer.PART, radius=0.48, solid=True)


def rotary_dashpot(scene: Scene, centre: complex, radius: float, heading: complex) -> complex:
    """A dashpot bent round a pin. Returns its middle."""
    turn = math.atan2(heading.imag, heading.real)
    half = 0.26 / radius
    outer, inner = (
        plane.arc_points(centre, radius + d, turn - half, turn + half) for d in (0.12, -0.12)
    )
    scene.line(*outer[::-1], *inner)
    scene.line(*plane.arc_points(centre, radius, turn - 2.2 * half, turn - half))
    scene.line(*plane.arc_points(centre, radius, turn, turn + 2.2 * half))
    scene.line(
        centre + heading * (radius - 0.08), centre + heading * (radius + 0.08), style=Style.PISTON
    )
    return centre + heading * radius


def _keep_clear(scene: Scene, start: complex, end: complex, half: float) -> None:
    bar(scene, start, end, half, Style.UNSEEN, Layer.PART)

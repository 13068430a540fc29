"""Arrows, arcs and dimensions that choose the clearest of several places."""

import cmath
import math
from collections.abc import Iterator
from typing import NamedTuple

from mechsolve.render.figures import plane
from mechsolve.render.figures.plane import Geometry, along, direction, unit
from mechsolve.render.figures.scene import Layer, Scene

LENGTH = 1.3
SIDESTEP = 0.4


class Shaft(NamedTuple):
    tail: complex
    head: complex
    cost: float
    pushes: bool = False  # its head, not its tail, is at the point of application


def arrow_at(
    scene: Scene,
    point: complex,
    heading: complex,
    outline: Geometry,
    tex: str,
    style: str,
    meaning: object = None,
    starts: bool = False,
    slides: bool = False,
    pushes: bool = False,
    inside: bool = False,
) -> Shaft:
    """An arrow with its tail or its head at the point, whichever keeps its shaft in the clear.

    `starts` is for what begins at a centre of mass. With `slides` it may move along its line to
    the outline. `pushes` breaks a tie in favour of the head, and `inside` keeps it off the rim.
    """

    size = 1 / max(scene.zoom, 1)
    toward_body = plane.corners(outline.centroid)[0] - point

    def cost(shaft: Shaft) -> float:
        held, free = (shaft.head, shaft.tail) if shaft.pushes else (shaft.tail, shaft.head)
        out = direction(free - held)
        # Arrows that share a point have parted by the middle of their length.
        far = plane.path(held + (free - held) * (0.5 if starts else 0.25), free)
        others = scene.crossings(far.buffer(0.09 * size), Layer.ARROW)
        if starts:
            return shaft.cost + 4 * others + 3 * bool(scene.crossings(far, Layer.GROUND))
        buried = plane.path(held, free).intersection(outline.buffer(-0.02)).length
        clutter = scene.crossings(far, Layer.GROUND, Layer.PART, Layer.CONSTRUCTION, Layer.BODY)
        inward = max(0, along(out, direction(toward_body))) * (abs(toward_body) > 1)
        return (
            shaft.cost
            + min(2 * max(0, buried - 0.3), 1.5)
            + 4 * others
            + 0.2 * min(clutter, 4)
            + 0.8 * inward
        )

    best = min(_shafts(point, heading, outline, (starts, slides, pushes), size), key=cost)
    depth = abs(plane.leaving(outline, point, heading) - point) - 0.2 / scene.zoom
    if inside and depth * scene.zoom > 0.7:
        best = Shaft(point, point + heading * min(depth, LENGTH / scene.zoom), 0)
    scene.arrow(best.tail, best.head, style, meaning)
    scene.label_arrow(tex, best.tail, best.head, f"{style} ink", at_tail=best.pushes)
    return best


def _shafts(
    point: complex,
    heading: complex,
    outline: Geometry,
    manner: tuple[bool, bool, bool],
    size: float,
) -> Iterator[Shaft]:
    """`size` undoes the magnification of a small body, whose arrows keep their usual length."""
    starts, slides, pushes = manner
    for step, penalty in ((0, 0), (1, 3), (-1, 3.1), (2, 5), (-2, 5.1), (3, 7), (-3, 7.1)):
        at = point + heading * 1j * SIDESTEP * step * size
        for sign in (1, -1):
            out = heading * sign
            edge = plane.leaving(outline, at, out)
            depth = abs(edge - at)
            start = edge if slides else at
            # An arrow from inside a body reaches clear of it, unless it runs along a link.
            length = max(LENGTH * size, (depth + 0.55 * size) * (not slides and depth < 1.3))
            unwanted = (2.5 if starts else 0.3) * ((sign < 0) != pushes)
            if sign > 0:
                yield Shaft(start, start + out * length, penalty + unwanted)
            else:
                # The head stops short of a pin's or a bob's own mark.
                gap = 0 if slides or depth <= 0.02 else depth if depth < 0.3 else 0.1 * size
                yield Shaft(
                    start + out * (length + gap), start + out * gap, penalty + unwanted, True
                )
            if starts and sign > 0 and depth > 0.85:
                yield Shaft(at, at + out * min(depth - 0.15, LENGTH), penalty + 0.5)


def couple_at(
    scene: Scene,
    centre: complex,
    sense: int,
    tex: str,
    style: str,
    meaning: object = None,
    radius: float = 0.62,
) -> None:
    """A curved arrow in the emptiest sector."""
    radius = radius if radius > 0.8 else radius / max(scene.zoom, 1)
    sweep = math.radians(115 if radius < 0.9 else 70)

    def crowding(choice: tuple[float, float]) -> float:
        size, middle = choice
        arc = plane.path(*plane.arc_points(centre, size, middle - sweep / 2, middle + sweep / 2))
        others = scene.crossings(arc.buffer(0.16), Layer.ARROW)
        return (
            3 * others
            + scene.crossings(arc.buffer(0.1))
            + 2 * (size - radius)
            + 0.1 * abs(middle - 2.3)
        )

    choices = [
        (radius + extra, math.tau * k / 12) for extra in (0, 0.35, 0.7, 1.05) for k in range(12)
    ]
    size, middle = min(choices, key=crowding)
    ends = (middle - sense * sweep / 2, middle + sense * sweep / 2)
    scene.add([centre], style, Layer.ARROW, radius=size, arc=ends, meaning=meaning)
    turns = [unit(middle + sweep * share) for share in (0, 0.25, -0.25, 0.45, -0.45)]
    scene.label(tex, [(centre + size * turn, turn) for turn in turns], f"{style} ink", priority=0)


def angle_mark(
    scene: Scene, centre: complex, start: float, turn: float, radius: float, tex: str, style: str
) -> None:
    """An arc from `start` through `turn`, labelled on its bisector."""
    radius /= max(scene.zoom, 1)
    scene.add([centre], style, Layer.CONSTRUCTION, radius=radius, arc=(start, start + turn))
    middle = unit(start + turn / 2)
    outward = [(centre + middle * (radius + extra), middle) for extra in (0, 0.25)]
    behind = (centre + unit(start) * radius, unit(start) * (-1j if turn > 0 else 1j))
    anchors = [*outward, behind] if abs(turn) > 0.33 else [outward[0], behind]
    scene.label(tex, anchors, "geometry ink", priority=1)


def dimension(
    scene: Scene, start: complex, end: complex, tex: str, least: float = 0.42, axis: complex = 0
) -> None:
    """A two-headed line beside the span, or beside its projection on `axis`."""
    heading = axis or direction(end - start)
    if abs(along(end - start, heading)) < 0.25:
        return
    first, second, out = _clear_lane(scene, start, end, heading, least)
    for foot, tip in ((start, first), (end, second)):
        if abs(tip - foot) > 0.25:
            scene.guide(
                foot + direction(tip - foot) * 0.17,
                tip + direction(tip - foot) * 0.08,
                style="thin line",
            )
    scene.guide(first, second, style="dimension")
    spots = [first + (second - first) * share for share in (0.5, 0.35, 0.65)]
    scene.label(
        tex, [(spot, out * side) for side in (1, -1) for spot in spots], "geometry ink", priority=1
    )


def travel_mark(
    scene: Scene, points: list[complex], back: float, axis: complex, tex: str, outline: Geometry
) -> None:
    """A dashed datum, and a one-headed arrow from it to the level of one of the body's points."""

    def lines(
        point: complex, out: complex, gap: float
    ) -> tuple[complex, complex, complex, complex]:
        foot = plane.leaving(outline, point, out)
        head = foot + out * gap
        return foot, head, head - axis * back, out

    def cost(choice: tuple[complex, complex, float]) -> float:
        foot, head, tail, out = lines(*choice)
        band = plane.polygon(
            [tail - out * 0.2, head - out * 0.2, head + out * 0.42, tail + out * 0.42]
        )
        leg = scene.crossings(plane.path(foot + out * 0.12, head))
        taste = 0.4 * (choice[0] != points[0]) - 0.1 * (out.imag + 0.5 * out.real)
        return 2 * min(scene.crossings(band), 12) + 0.6 * min(leg, 6) + choice[2] + taste

    choices = [
        (p, axis * side, 0.38 + 0.3 * k) for p in points for side in (1j, -1j) for k in range(9)
    ]
    foot, head, tail, out = lines(*min(choices, key=cost))
    scene.guide(tail - out * min(abs(head - foot) - 0.08, 0.9), tail + out * 0.25)
    scene.guide(foot + out * 0.06, head + out * 0.25, style="thin line")
    scene.guide(tail, head, style="coordinate")
    middle = (tail + head) / 2
    anchors = [(middle, out), (middle, -out), (head, axis), (tail, -axis)]
    scene.label(tex, anchors, "geometry ink", priority=1)


def _clear_lane(
    scene: Scene, start: complex, end: complex, heading: complex, least: float
) -> tuple[complex, complex, complex]:
    def lane(out: complex, offset: float) -> tuple[complex, complex, complex]:
        level = max(along(start, out), along(end, out)) + offset
        return start + out * (level - along(start, out)), end + out * (level - along(end, out)), out

    def cost(choice: tuple[complex, float]) -> float:
        first, second, out = lane(*choice)
        band = plane.polygon(
            [first - out * 0.15, second - out * 0.15, second + out * 0.42, first + out * 0.42]
        )
        legs = sum(
            scene.crossings(plane.path(tip, tip - out * max(choice[1] - least + 0.2, 0.05)))
            for tip in (first, second)
        )
        return (
            2 * min(scene.crossings(band), 12)
            + 0.5 * min(legs, 6)
            + choice[1]
            - 0.1 * (out.imag + 0.5 * out.real)
        )

    choices = [(heading * side, least + 0.3 * k) for side in (1j, -1j) for k in range(9)]
    return lane(*min(choices, key=cost))


def around(point: complex, first: complex = 1j) -> list[tuple[complex, complex]]:
    """Anchors for the label of a point."""
    start = cmath.phase(first)
    return [(point, unit(start + math.tau * k / 12)) for k in sorted(range(-5, 7), key=abs)]

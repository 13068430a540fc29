"""Arrows, arcs and dimensions that choose the clearest of several places."""

import cmath
import math
from collections.abc import Sequence
from itertools import product

import numpy as np
import shapely
from numpy.typing import NDArray

from mechsolve.document.scenes import plane
from mechsolve.document.scenes.plane import Geometry, along, direction, unit
from mechsolve.document.scenes.scene import Layer, Scene
from mechsolve.document.scenes.strokes import Label, Text
from mechsolve.document.scenes.styles import Colour, Size, Style
from mechsolve.figures.arrows import LENGTH, Shaft, Wish, draw_together
from mechsolve.figures.labels import AngleLabel, ArrowLabel, CoupleLabel, numeral

__all__ = [
    "LENGTH",
    "Shaft",
    "angle_mark",
    "arc_across",
    "around",
    "arrow_at",
    "clear_radius",
    "couple_at",
    "dimension",
    "label_side",
    "label_span",
    "radius_mark",
    "ringed_number",
    "travel_mark",
]
_GAPS = 0.3 * np.arange(9)  # between the lanes that a dimension may take
_HEADINGS = [k * math.pi / 12 + 0.13 for k in range(24)]


def arrow_at(
    scene: Scene,
    point: complex,
    heading: complex,
    outline: Geometry,
    label: ArrowLabel,
    style: Style,
    meaning: object = None,
    starts: bool = False,
    slides: bool = False,
    pushes: bool = False,
    inside: bool = False,
) -> Shaft:
    """One arrow by itself. `Wish` says what the options mean."""
    wish = Wish(point, heading, label, meaning, starts, slides, pushes, inside=inside)
    return draw_together(scene, [wish._replace(shuns_brackets=not starts)], outline, style)[0]


def couple_at(
    scene: Scene,
    centre: complex,
    sense: int,
    label: CoupleLabel,
    style: Style,
    meaning: object = None,
    radius: float = 0.62,
    on_rim: bool = False,
) -> None:
    """A curved arrow in the emptiest sector. A small radius is on paper, unless it is a rim's."""
    cm = scene.cm
    radius *= 1 if on_rim or radius > 0.8 else cm
    lengths = ((1.5, 0.0), (0.95, 0.5))  # on paper, with what the shorter is disliked
    extras = (0, 0.2, 0.4, 0.7)
    choices = list(product(extras, lengths, np.arange(24) * math.tau / 24))
    radii = np.array([radius + extra * cm for extra, _, _ in choices])
    sweeps = np.minimum(np.array([length for _, (length, _), _ in choices]) * cm / radii, 2.1)
    middles = np.array([middle for _, _, middle in choices])
    turns = middles[:, None] + sense * sweeps[:, None] * np.linspace(-0.5, 0.5, 7)
    points = centre + radii[:, None] * np.exp(1j * turns)
    arcs, heads = plane.paths(points), plane.paths(points[:, -2:])
    spots = centre + (radii + 0.4 * cm) * np.exp(1j * middles)
    costs = (
        1.3 * scene.touches(arcs, 0.1 * cm, Layer.ARROW)
        + 1.5 * scene.touches(heads, 0.16 * cm, Layer.ARROW)
        + 0.7 * np.minimum(scene.touches(arcs, 0.08 * cm), 4)
        + 0.3 * np.minimum(scene.touches(shapely.points(spots.real, spots.imag), 0.25 * cm), 2)
        + [1.6 * extra + dislike for extra, (_, dislike), _ in choices]
        + 0.05 * abs(np.angle(np.exp(1j * (middles - 2.3))))
    )
    best = costs.round(6).argmin()
    size, arc = float(radii[best]), (float(turns[best, 0]), float(turns[best, -1]))
    scene.add([centre], style, Layer.ARROW, radius=size, arc=arc, meaning=meaning)
    outs = [unit(turns[best, k]) for k in (3, 2, 4, 1, 5, 0, 6)]
    anchors = [(centre + size * out, out) for out in outs]
    scene.label(label(arc[1] - arc[0]), anchors, style.colour, priority=0)


def arc_across(
    scene: Scene, centre: complex, arms: Sequence[complex], sense: int, text: Text, style: Style
) -> None:
    """A short curved arrow about a pivot, across a link at the clearest of these points of it."""
    radii, middle = np.abs(arms), cmath.phase(arms[0])
    halves = np.minimum(0.45 * scene.cm / radii, 0.9)
    turns = middle + sense * halves[:, None] * np.linspace(-1.6, 1.2, 7)
    arcs = plane.paths(centre + radii[:, None] * np.exp(1j * turns))
    costs = scene.touches(arcs, 0.15 * scene.cm) + scene.touches(arcs, 0.4 * scene.cm, Layer.ARROW)
    best = (costs + 0.1 * np.arange(len(arms))).argmin()
    radius, half = float(radii[best]), float(halves[best]) * sense
    scene.add([centre], style, Layer.ARROW, radius=radius, arc=(middle - half, middle + half))
    ends = ((middle - half, -1j * sense), (middle + half, 1j * sense))
    anchors = [(centre + unit(at) * radius, unit(at) * out) for at, out in ends]
    scene.label(text, anchors, style.colour, priority=0)


def ringed_number(scene: Scene, rays: Sequence[tuple[complex, complex]], number: int) -> None:
    """A position's number, along the clearest of the rays."""
    radius = 0.19 / scene.zoom
    spots = np.array([at + out * (radius + 0.15 * scene.cm) for at, out in rays])
    points = shapely.points(spots.real, spots.imag)
    costs = scene.touches(points, radius + 0.08 * scene.cm) + 0.05 * np.arange(len(rays))
    costs += shapely.dwithin(points, scene.wanted_by_labels(), radius)
    spot = complex(spots[costs.argmin()])
    scene.circle(spot, radius, Style.BADGE, Layer.JOINT)
    centre = spot * scene.zoom + 1e-9  # a label that is placed already is not zoomed
    scene.labels.append(
        Label((numeral(number),), [(spot, 0j)], Colour.BLACK, 0, centre=centre, size=Size.SMALL)
    )


def angle_mark(
    scene: Scene,
    centre: complex,
    start: float,
    turn: float,
    radius: float,
    label: AngleLabel,
    style: Style,
    short: float = 0.0,
) -> None:
    """An arc from `start` through `turn`, labelled on its bisector.

    It stops `short` of its end by the angle that the thickness of a rod takes up.
    """
    text, radius = label(turn), radius * scene.cm
    turn -= math.copysign(short, turn)
    scene.add([centre], style, Layer.CONSTRUCTION, radius=radius, arc=(start, start + turn))
    middle, sense = unit(start + turn / 2), math.copysign(1, turn)
    outward = [
        (centre + middle * (radius + extra * scene.cm), middle) for extra in (0, 0.1, 0.2, 0.35)
    ]
    beside = [
        (centre + unit(end) * radius, unit(end) * side * sense)
        for end, side in ((start, -1j), (start + turn, 1j))
    ]
    inward = [(centre + middle * radius, -middle)] if radius * abs(turn) > 0.7 * scene.cm else []
    anchors = [*outward[: 4 if abs(turn) > 0.33 else 1], *inward, *beside]
    scene.label(text, anchors, Colour.GEOMETRY, priority=1)


def clear_radius(
    scene: Scene, centre: complex, start: float, turn: float, radii: Sequence[float]
) -> float:
    """For an angle's mark: the first at which its arc and its label are clear of other ink."""
    sizes, cm = np.array(radii)[:, None] * scene.cm, scene.cm
    arcs = centre + sizes * np.exp(1j * (start + turn * np.linspace(0.3, 0.7, 4)))
    spots = centre + (sizes + np.array([0.2, 0.42]) * cm) * unit(start + turn / 2)
    costs = np.minimum(scene.touches(plane.paths(arcs), 0.03 * cm), 2) + 0.3 * np.arange(len(radii))
    costs += 0.7 * np.minimum(scene.touches(plane.paths(spots), 0.15 * cm), 3)
    return radii[costs.round(6).argmin()]


def radius_mark(
    scene: Scene, centre: complex, radius: float, text: Text, headings: Sequence[float] = _HEADINGS
) -> None:
    """An arrow from the centre to the rim, along the clearest of the headings."""
    ways, cm = np.exp(1j * np.array(headings)), scene.cm
    lines = plane.paths(centre + np.outer(ways, [min(0.5 * cm, 0.8 * radius), radius + 0.3 * cm]))
    costs = sum(scene.touches(lines, within * cm) for within in (0.12, 0.25, 0.4))
    costs = costs + 0.2 * abs(np.angle(ways * unit(0.8)))
    out = complex(ways[costs.round(6).argmin()])
    scene.guide(centre, centre + out * radius, style=Style.COORDINATE)
    beside = [(centre + out * radius * 0.58, out * side) for side in (1j, -1j)]
    beyond = [(centre + out * radius, out)]
    scene.label(
        text, beside + beyond if radius > 0.75 * cm else beyond, Colour.GEOMETRY, priority=1
    )


def dimension(
    scene: Scene,
    start: complex,
    end: complex,
    text: Text,
    least: float = 0.42,
    axis: complex = 0,
    outside: Geometry = None,
) -> None:
    """A two-headed line beside the span or its projection on `axis`, and `outside` a body."""
    heading = axis or direction(end - start)
    if abs(along(end - start, heading)) < 0.25:
        return
    first, second, out = _clear_lane(scene, start, end, heading, least, outside)
    for foot, tip in ((start, first), (end, second)):
        if abs(tip - foot) > 0.25:
            scene.guide(
                foot + direction(tip - foot) * 0.17,
                tip + direction(tip - foot) * 0.08,
                style=Style.THIN,
            )
    scene.guide(first, second, style=Style.DIMENSION)
    spots = [first + (second - first) * share for share in (0.5, 0.35, 0.65)]
    scene.label(
        text,
        [(spot, out * side) for side in (1, -1) for spot in spots],
        Colour.GEOMETRY,
        priority=1,
    )


def label_span(scene: Scene, start: complex, end: complex, text: Text, half: float = 0.0) -> None:
    """A length written beside the line or bar that has it."""
    across = direction(end - start) * 1j
    across *= 1 if across.imag + 0.3 * across.real > 0 else -1
    spots = [start + (end - start) * share for share in (0.5, 0.62, 0.38, 0.75)]
    anchors = [(spot + out * half, out) for spot in spots for out in (across, -across)]
    scene.label(text, anchors, Colour.GEOMETRY, priority=1)


def label_side(
    scene: Scene,
    tail: complex,
    head: complex,
    middle: complex,
    text: Text,
    colour: Colour,
    gap: float = 0,
) -> None:
    """Beside a side of a polygon, on its outside if there is room."""
    out = direction(head - tail) * 1j
    out = out if along((tail + head) / 2 - middle, out) >= 0 else -out
    spots = [tail + (head - tail) * share for share in (0.5, 0.65, 0.35, 0.8, 0.2)]
    anchors = [(spot + out * side * gap, out * side) for side in (1, -1) for spot in spots]
    scene.label(text, anchors, colour, priority=0)


def travel_mark(
    scene: Scene,
    points: list[complex],
    back: float,
    axis: complex,
    text: Text,
    outline: Geometry,
    from_point: bool = False,
) -> None:
    """A dashed datum, and a one-headed arrow from it to the level of one of the body's points.

    The line to that level starts at the outline, or else `from_point`, across a body that tilts.
    """
    choices = [(point, axis * side) for point in points for side in (1j, -1j)]
    feet = [
        (point + out * depth, out, 0.4 * (point != points[0]) - 0.1 * (out.imag + 0.5 * out.real))
        for (point, out), depth in zip(choices, plane.depths(outline, choices), strict=True)
    ]
    lanes = [
        (foot, foot + out * gap, out, taste + gap)
        for foot, out, taste in feet
        for gap in (_GAPS + 0.38).tolist()
    ]
    legs = plane.paths([(foot + out * 0.12, head + out * 0.2) for foot, head, out, _ in lanes])
    costs = _lane_costs(scene, [(head - axis * back, head, out) for _, head, out, _ in lanes])
    costs += 1.2 * np.minimum(scene.touches(legs, 0.02), 4) + [cost for *_, cost in lanes]
    datums = plane.paths(
        [
            (head - axis * back - out * min(abs(head - foot) - 0.08, 0.9), head - axis * back)
            for foot, head, out, _ in lanes
        ]
    )
    costs += 1.0 * np.minimum(scene.touches(datums, 0.04, Layer.BODY, Layer.PART), 2)
    costs += 2.5 * (scene.touches(legs, 0.02, Layer.GROUND) > 0)
    foot, head, out, _ = lanes[costs.round(6).argmin()]
    tail = head - axis * back
    scene.guide(tail - out * min(abs(head - foot) - 0.08, 0.9), tail + out * 0.25)
    scene.guide(
        (points[0] if from_point else foot) + out * 0.06, head + out * 0.25, style=Style.THIN
    )
    scene.guide(tail, head, style=Style.COORDINATE)
    middle = (tail + head) / 2
    anchors = [(middle, out), (middle, -out), (head, axis), (tail, -axis)]
    scene.label(text, anchors, Colour.GEOMETRY, priority=1)


def _clear_lane(
    scene: Scene, start: complex, end: complex, heading: complex, least: float, outside: Geometry
) -> tuple[complex, complex, complex]:
    def lane(out: complex, offset: float) -> tuple[complex, complex, complex]:
        level = max(along(start, out), along(end, out)) + offset
        return start + out * (level - along(start, out)), end + out * (level - along(end, out)), out

    def beyond(out: complex) -> float:
        edge = plane.reach(outside, out) if outside else -math.inf
        return max(0.0, edge - max(along(start, out), along(end, out)))

    sides = [(heading * side, least + beyond(heading * side)) for side in (1j, -1j)]
    choices = [(out, offset + gap) for out, offset in sides for gap in _GAPS.tolist()]
    lanes = [lane(*choice) for choice in choices]
    costs = _lane_costs(scene, lanes)
    costs += [1.5 * offset - 0.1 * (out.imag + 0.5 * out.real) for out, offset in choices]
    for side, foot in enumerate((start, end)):
        legs = [(foot + lane[2] * (least - 0.05), lane[side]) for lane in lanes]
        costs += 0.5 * np.minimum(scene.touches(plane.paths(legs), 0.02), 4)
    return lanes[costs.round(6).argmin()]


def _lane_costs(scene: Scene, lanes: list[tuple[complex, complex, complex]]) -> NDArray[np.float64]:
    """For lines from a start to an end, whose labels lie outward of their middles."""
    starts, ends, outs = np.array(lanes).T
    lines = plane.paths(np.stack([starts, ends], 1))
    middles, half = (starts + ends) / 2 + outs * 0.27, np.exp(1j * np.angle(ends - starts)) * 0.15
    labels = plane.paths(np.stack([middles - half, middles + half], 1))
    thin = scene.touches(lines, 0.14, Layer.CONSTRUCTION)
    heavy = scene.touches(lines, 0.14) - thin
    # Crossing a thin line is cheap; running along one is not.
    beside = [
        scene.touches(plane.paths(np.stack([at, at + half * 0.1], 1)), 0.17, Layer.CONSTRUCTION)
        for at in (0.7 * starts + 0.3 * ends, 0.3 * starts + 0.7 * ends)
    ]
    crowded = np.minimum(scene.touches(labels, 0.2), 2)
    crowded += 2 * shapely.intersects(lines, scene.wanted_by_labels())
    return 3.0 * np.minimum(heavy, 4) + 0.8 * thin + 1.5 * sum(beside) + 1.2 * crowded


def around(point: complex, first: complex = 1j) -> list[tuple[complex, complex]]:
    """Anchors for the label of a point."""
    start = cmath.phase(first)
    return [(point, unit(start + math.tau * k / 12)) for k in sorted(range(-5, 7), key=abs)]

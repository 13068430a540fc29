"""The figures of a truss: its schematic, its joints as free bodies, and its shapes."""

import math
from collections.abc import Iterable
from functools import partial
from itertools import pairwise

import numpy as np
import shapely

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.sums import Sum
from mechsolve.document.figures import CM_PER_POINT, Panel
from mechsolve.document.mathematics import Name
from mechsolve.document.scenes import plane
from mechsolve.document.scenes.plane import along, direction
from mechsolve.document.scenes.scene import Label, Layer, Scene
from mechsolve.document.scenes.styles import Colour, Size, Style
from mechsolve.document.steps import Step
from mechsolve.document.words import Phrase
from mechsolve.figures import symbols
from mechsolve.figures.labels import ArrowLabel, cosine, named
from mechsolve.figures.marks import around
from mechsolve.figures.trusses.context import LABELLED, TrussContext
from mechsolve.figures.trusses.projection import Projection
from mechsolve.model.structure import AXES

ARROW = 1.2
BADGE = 0.2


def schematic(drawing: TrussContext) -> Scene:
    scene, truss, view = Scene(), drawing.truss, drawing.projection
    roomy = view.typical_length >= LABELLED
    for start, end in view.bars:
        if roomy and abs(end - start) > 0.01:
            symbols.bar(
                scene, start, end, 0.045 if truss.axes == 2 else 0.03, Style.LINK, Layer.BODY
            )
        else:
            scene.line(start, end)
    taken = _supports(scene, drawing, view)
    for node, point in view.points.items():
        _loads(scene, drawing, node, point, taken[node], ARROW if roomy else 0.6)
        if roomy:
            symbols.pin(scene, point)
            scene.label(
                drawing.page.node(node), around(point, _widest_gap(taken[node])), priority=1
            )
    badges = _badges(scene, drawing, view) if drawing.is_numbered else []
    _dimensions(scene, drawing, view)
    _triad(scene, view)
    done = scene.finished()
    done.labels += badges
    return done


def _loads(
    scene: Scene,
    drawing: TrussContext,
    node: str,
    point: complex,
    taken: list[complex],
    length: float,
) -> None:
    for axis, load in enumerate(drawing.truss.loads.get(node, ())):
        if load:
            (sense, size), way = drawing.page.load(node, axis), drawing.projection.axes[axis]
            label = partial(_load_label, drawing, size, load, way)
            _applied(scene, point, direction(way) * sense, taken, label, length)


def _load_label(
    drawing: TrussContext, size: Step, load: Sum, axis: complex, drawn: complex
) -> Step:
    along_arrow = evaluate(load, drawing.solved.values) * cosine(drawn, axis)
    return drawing.page.alone(size.members[0], along_arrow, drawing.as_drawn)


def _clearance(heading: complex, taken: Iterable[complex]) -> float:
    return min((abs(np.angle(heading / other)) for other in taken), default=math.pi)


def _widest_gap(taken: list[complex]) -> complex:
    ways = [plane.unit(math.tau * (k + 3) / 24) for k in range(24)]
    return max(ways, key=lambda way: round(_clearance(way, taken), 3))


def _applied(
    scene: Scene,
    point: complex,
    heading: complex,
    taken: list[complex],
    label: ArrowLabel,
    length: float,
) -> None:
    """It pulls or pushes, whichever is clearer; or stands beside its line if neither is."""
    pushes = _clearance(-heading, taken) > min(_clearance(heading, taken) + 0.05, 1.2)
    out = -heading if pushes else heading
    if _clearance(out, taken) < 0.2:
        sides = (out * 1j, out * -1j)
        aside = max(sides, key=lambda side: _clearance(direction(out + side / 2), taken))
        point += aside * 0.35 + out * 0.15
    near, far = point + out * 0.09, point + out * (length + 0.09)
    tail, head = (far, near) if pushes else (near, far)
    scene.arrow(tail, head, Style.FORCE)
    if length >= ARROW or len(scene.labels) < 3:
        scene.label_arrow(label(head - tail), tail, head, Colour.FORCE, at_tail=pushes)
    taken.append(out)


def _supports(scene: Scene, drawing: TrussContext, view: Projection) -> dict[str, list[complex]]:
    """Draws them, and returns the directions that are occupied at each node."""
    truss, taken = drawing.truss, {node: view.headings(node) for node in view.points}
    pinned = [node for node, held in truss.supports.items() if len(held) == truss.axes]
    # Pins all stand on the same side, if one side suits them all.
    ways = (-1j, 1j, -1, 1)

    def room(way: complex, nodes: list[str]) -> float:
        outward = sum(along(view.points[node] - view.centre, way) for node in nodes)
        least = min((_clearance(way, taken[node]) for node in nodes), default=0)
        return min(least, 1.3) + 0.3 * (way == -1j) + 0.01 * outward

    shared = max(ways, key=lambda way: room(way, pinned))
    for node, held in truss.supports.items():
        point = view.points[node]
        if node in pinned:
            fits = _clearance(shared, taken[node]) > 0.7
            downs = [shared if fits else max(ways, key=lambda way: room(way, [node]))]
        else:
            lines = [direction(view.axes[axis]) for axis in sorted(held)]
            downs = [max((-line, line), key=lambda way: room(way, [node])) for line in lines]
        for down in downs:
            if node in pinned or truss.axes == 2:
                _bearing(scene, point, down, rolls=node not in pinned)
                taken[node] += [down * plane.unit(turn) for turn in (-0.5, 0, 0.5)]
            else:
                scene.line(point, point + down * 0.6, style=Style.PISTON)
                symbols.pin(scene, point + down * 0.6)
                symbols.wall(scene, point + down * 0.66, -down, 0.22)
                taken[node].append(down)
    return taken


def _bearing(scene: Scene, point: complex, down: complex, rolls: bool) -> None:
    foot, across = point + down * (0.34 if rolls else 0.42), down * 0.24j
    corners = [point, foot + across, foot - across]
    scene.add(corners, Style.BLOCK, Layer.GROUND, closed=True, solid=True)
    if rolls:
        for side in (-0.6, 0.6):
            scene.circle(foot + down * 0.07 + across * side, 0.07, Style.PIN, Layer.PART)
    symbols.wall(scene, foot + down * 0.14 * rolls, -down, 0.42)


def _badges(scene: Scene, drawing: TrussContext, view: Projection) -> list[Label]:
    """Each member's number in a circle on it, away from where others cross."""
    labels: list[Label] = []
    lines = [plane.path(*bar) for bar in view.bars]
    for index, ((start, end), number) in enumerate(
        zip(view.bars, drawing.page.numbers.values(), strict=True)
    ):
        others = shapely.union_all([*lines[:index], *lines[index + 1 :], plane.dot_at(start)])
        spots = [start + (end - start) * share for share in (0.5, 0.3, 0.7, 0.4, 0.6, 0.22, 0.78)]

        def room(spot: complex, others: plane.Geometry = others) -> float:
            gaps = (abs(spot - label.centre) - BADGE for label in labels)
            return min(others.distance(plane.dot_at(spot)), *gaps, 0.33)

        spot = max(spots, key=room)
        scene.circle(spot, BADGE, Style.BADGE, Layer.JOINT)
        size = Size.SMALL if len(number) < 3 else Size.TINY
        labels.append(Label((Name(number),), [], Colour.BLACK, 0, centre=spot + 1e-9, size=size))
    return labels


def _dimensions(scene: Scene, drawing: TrussContext, view: Projection) -> None:
    """A chain of them along each axis, on the side where less stands out."""
    if not drawing.is_dimensioned:
        return
    ink = shapely.union_all([stroke.ink for stroke in scene.strokes])
    bars = shapely.union_all([plane.path(*bar) for bar in view.bars])
    for heading, levels in zip(view.axes, drawing.levels, strict=True):
        sides = (-1j, 1j) if heading == 1 else (1, -1)
        out = min(
            sides, key=lambda side: round(plane.reach(ink, side) - plane.reach(bars, side), 1)
        )
        lane = out * (plane.reach(ink, out) + 0.7)
        for level in levels if len(levels) > 1 else ():
            foot = plane.leaving(ink.buffer(0.15), lane + heading * level - out * 40, out)
            scene.guide(foot, lane + heading * level + out * 0.1, style=Style.THIN)
        for low, high in pairwise(sorted(levels)):
            scene.guide(lane + heading * low, lane + heading * high, style=Style.DIMENSION)
            (size,) = drawing.page.datum(levels[high] - levels[low], "length").members
            text = drawing.page.alone(size, (high - low) / view.scale, drawing.as_drawn)
            middle = lane + heading * (low + high) / 2
            scene.label(text, [(middle, out), (middle, -out)], Colour.GEOMETRY, priority=0)


def _triad(scene: Scene, view: Projection) -> None:
    low, _ = scene.bounds()
    corner = low + complex(-1.2, 0.2)
    for name, axis in zip(AXES, view.axes, strict=False):
        scene.guide(corner, corner + direction(axis) * 0.6, style=Style.COORDINATE)
        scene.label(
            Name(name), [(corner + direction(axis) * 0.6, direction(axis))], Colour.GEOMETRY
        )


def joint_panel(drawing: TrussContext, node: str) -> Panel:
    scene, truss, view = Scene(), drawing.truss, drawing.projection
    taken: list[complex] = []
    for name, member in truss.members.items():
        if node in member.between:
            other = view.points[member.between[member.between[0] == node]]
            heading = direction(other - view.points[node])
            # In a view of a space truss two members may look alike in direction.
            length = ARROW + 0.6 * sum(abs(np.angle(heading / way)) < 0.25 for way in taken)
            scene.arrow(heading * 0.09, heading * (length + 0.09), Style.FORCE)
            scene.label_arrow(drawing.page.force(name), 0, heading * (length + 0.09), Colour.FORCE)
            taken.append(heading)
    _loads(scene, drawing, node, 0, taken, ARROW)
    for axis in sorted(truss.supports.get(node, ())):
        reaction = named(drawing.page.reaction(node, axis))
        _applied(scene, 0, direction(view.axes[axis]), taken, reaction, ARROW)
    symbols.pin(scene, 0)
    return Panel.fixed(scene, Phrase("figures.joint", name=drawing.page.node(node)))


def deformed(drawing: TrussContext) -> Scene:
    solved, view, scene = drawing.solved, drawing.projection, Scene()
    moved = np.array(list(view.points.values())) + drawing.shifts
    forces = solved.response(Style.FORCE)
    for bar, ends, force in zip(view.bars, solved.layout.ends, forces, strict=True):
        scene.guide(*bar, style=Style.REST)
        width = (0.6 + 1.6 * abs(force) / (abs(forces).max() or 1)) * min(1, view.typical_length)
        loaded = Style.IN_TENSION if force > 0 else Style.IN_COMPRESSION
        style = loaded if force else Style.UNLOADED
        scene.add(moved[ends], style, Layer.ARROW, width=width * CM_PER_POINT)
    _name_joints(scene, drawing, view, moved)
    return scene


def sized(drawing: TrussContext, areas: np.ndarray, positions: np.ndarray | None) -> Scene:
    scene, view = Scene(), drawing.projection
    view = view if positions is None else view.moved_to(positions)
    widest = min(0.16, view.typical_length / 14)
    for index in np.argsort(-areas, kind="stable"):
        half = max(0.006, widest * areas[index] / areas.max())
        start, end = view.bars[index]
        symbols.bar(scene, start, end, half, Style.SIZED, Layer.BODY)
    _supports(scene, drawing, view)
    _name_joints(scene, drawing, view, np.array(list(view.points.values())))
    return scene


def _name_joints(scene: Scene, drawing: TrussContext, view: Projection, points: np.ndarray) -> None:
    for node, point in zip(view.points, points.tolist(), strict=True):
        if view.typical_length >= LABELLED:
            symbols.pin(scene, point)
            scene.label(drawing.page.node(node), around(point, _widest_gap(view.headings(node))))

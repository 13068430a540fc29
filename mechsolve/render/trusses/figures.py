"""The figures of a truss: its schematic, its joints as free bodies, and its shapes."""

import math
from collections.abc import Iterable
from itertools import pairwise, product

import numpy as np
import shapely

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.sums import ZERO, Sum
from mechsolve.algebra.tidy import compact
from mechsolve.model.structure import AXES
from mechsolve.render.figures import plane, symbols
from mechsolve.render.figures.marks import around
from mechsolve.render.figures.plane import along, direction
from mechsolve.render.figures.scene import Label, Layer, Scene
from mechsolve.render.figures.tikz import Figure, Panel
from mechsolve.render.trusses.page import TrussPage
from mechsolve.render.trusses.view import View

ARROW = 1.2
BADGE = 0.2
# Shorter members than this, in centimetres, leave no room for their numbers and joints' names.
LABELLED = 1.0
MOST_LEVELS = 13


def schematic(page: TrussPage, view: View) -> tuple[Figure, bool]:
    """The figure, and whether its dimensions place every node."""
    scene, truss = Scene(), page.truss
    roomy = view.typical_length >= LABELLED
    for start, end in view.bars:
        if roomy and abs(end - start) > 0.01:
            symbols.bar(
                scene, start, end, 0.045 if truss.axes == 2 else 0.03, "solid link", Layer.BODY
            )
        else:
            scene.line(start, end)
    taken = _supports(scene, page, view)
    for node, point in view.points.items():
        for axis, load in enumerate(truss.loads.get(node, ())):
            if load:
                heading, tex = _unsigned(page, load, view.axes[axis])
                _applied(scene, point, heading, taken[node], tex, ARROW if roomy else 0.6)
        if roomy:
            symbols.pin(scene, point)
            scene.label(page.node(node), around(point, _widest_gap(taken[node])), priority=1)
    badges = _badges(scene, page, view) if roomy and not page.by_joints else []
    dimensioned = truss.axes == 2 and _dimensions(scene, page, view)
    _triad(scene, view)
    done = scene.finished()
    done.labels += badges
    return Figure([Panel(done)]), dimensioned


def _unsigned(page: TrussPage, load: Sum, axis: complex) -> tuple[complex, str]:
    value = evaluate(load, page.solved.values)
    negative = load.negative if load.symbols else value < 0
    size = page.tex(-load if negative else load)
    tex = size if load.symbols else page.amount(abs(value), "force", 4, trim=True)
    return direction(axis) * (-1 if negative else 1), tex


def _clearance(heading: complex, taken: Iterable[complex]) -> float:
    return min((abs(np.angle(heading / other)) for other in taken), default=math.pi)


def _widest_gap(taken: list[complex]) -> complex:
    ways = [plane.unit(math.tau * (k + 3) / 24) for k in range(24)]
    return max(ways, key=lambda way: round(_clearance(way, taken), 3))


def _applied(
    scene: Scene, point: complex, heading: complex, taken: list[complex], tex: str, length: float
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
    scene.arrow(tail, head, "force")
    if length >= ARROW or len(scene.labels) < 3:
        scene.label_arrow(tex, tail, head, "force ink", at_tail=pushes)
    taken.append(out)


def _supports(scene: Scene, page: TrussPage, view: View) -> dict[str, list[complex]]:
    """Draws them, and returns the directions that are occupied at each node."""
    truss, taken = page.truss, {node: view.headings(node) for node in view.points}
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
                scene.line(point, point + down * 0.6, style="piston")
                symbols.pin(scene, point + down * 0.6)
                symbols.wall(scene, point + down * 0.66, -down, 0.22)
                taken[node].append(down)
    return taken


def _bearing(scene: Scene, point: complex, down: complex, rolls: bool) -> None:
    foot, across = point + down * (0.34 if rolls else 0.42), down * 0.24j
    corners = [point, foot + across, foot - across]
    scene.add(corners, "solid block", Layer.GROUND, closed=True, solid=True)
    if rolls:
        for side in (-0.6, 0.6):
            scene.circle(foot + down * 0.07 + across * side, 0.07, "pin", Layer.PART)
    symbols.wall(scene, foot + down * 0.14 * rolls, -down, 0.42)


def _badges(scene: Scene, page: TrussPage, view: View) -> list[Label]:
    """Each member's number in a circle on it, away from where others cross."""
    labels: list[Label] = []
    lines = [plane.path(*bar) for bar in view.bars]
    for index, ((start, end), number) in enumerate(
        zip(view.bars, page.numbers.values(), strict=True)
    ):
        others = shapely.union_all([*lines[:index], *lines[index + 1 :], plane.dot_at(start)])
        spots = [start + (end - start) * share for share in (0.5, 0.3, 0.7, 0.4, 0.6, 0.22, 0.78)]

        def room(spot: complex, others: plane.Geometry = others) -> float:
            gaps = (abs(spot - label.centre) - BADGE for label in labels)
            return min(others.distance(plane.dot_at(spot)), *gaps, 0.33)

        spot = max(spots, key=room)
        scene.circle(spot, BADGE, "draw=grey,line width=.4pt,fill=white", Layer.JOINT)
        size = r"\scriptstyle " if len(number) < 3 else r"\scriptscriptstyle "
        labels.append(Label(size + number, [], "black", 0, centre=spot + 1e-9))
    return labels


def _dimensions(scene: Scene, page: TrussPage, view: View) -> bool:
    """A chain of them along each axis, on the side where less stands out."""
    chains = []
    for axis, heading in enumerate(view.axes):
        levels: dict[float, Sum] = {}
        for node, position in page.truss.nodes.items():
            level = round(along(view.points[node], heading), 6)
            if compact(levels.setdefault(level, position[axis]) - position[axis]):
                return False
        marks = sorted(levels)
        if len(marks) > MOST_LEVELS or any(b - a < 0.55 for a, b in pairwise(marks)):
            return False
        chains.append((heading, levels))
    ink = shapely.union_all([stroke.ink for stroke in scene.strokes])
    bars = shapely.union_all([plane.path(*bar) for bar in view.bars])
    for heading, levels in chains:
        sides = (-1j, 1j) if heading == 1 else (1, -1)
        out = min(
            sides, key=lambda side: round(plane.reach(ink, side) - plane.reach(bars, side), 1)
        )
        lane = out * (plane.reach(ink, out) + 0.7)
        for level in levels if len(levels) > 1 else ():
            foot = plane.leaving(ink.buffer(0.15), lane + heading * level - out * 40, out)
            scene.guide(foot, lane + heading * level + out * 0.1, style="thin line")
        for low, high in pairwise(sorted(levels)):
            scene.guide(lane + heading * low, lane + heading * high, style="dimension")
            middle, tex = (
                lane + heading * (low + high) / 2,
                length_tex(page, levels[high] - levels[low]),
            )
            scene.label(tex, [(middle, out), (middle, -out)], "geometry ink", priority=0)
    return True


def length_tex(page: TrussPage, value: Sum) -> str:
    if value.symbols or value == ZERO:
        return page.tex(compact(value))
    return page.amount(evaluate(value, {}), "length", 4, trim=True)


def _triad(scene: Scene, view: View) -> None:
    low, _ = scene.bounds()
    corner = low + complex(-1.2, 0.2)
    for name, axis in zip(AXES, view.axes, strict=False):
        scene.guide(corner, corner + direction(axis) * 0.6, style="coordinate")
        scene.label(name, [(corner + direction(axis) * 0.6, direction(axis))], "geometry ink")


def free_bodies(page: TrussPage, view: View, nodes: list[str]) -> list[Figure]:
    """A figure for each row of joints. Every member is drawn in tension."""
    panels = [Panel(_joint(page, view, node), f"Joint ${page.node(node)}$") for node in nodes]
    return [Figure(row) for row in Figure(panels).rows]


def _joint(page: TrussPage, view: View, node: str) -> Scene:
    scene, truss = Scene(), page.truss
    taken: list[complex] = []
    for name, member in truss.members.items():
        if node in member.between:
            other = view.points[member.between[member.between[0] == node]]
            heading = direction(other - view.points[node])
            # In a view of a space truss two members may look alike in direction.
            length = ARROW + 0.6 * sum(abs(np.angle(heading / way)) < 0.25 for way in taken)
            scene.arrow(heading * 0.09, heading * (length + 0.09), "force")
            scene.label_arrow(page.force(name), 0, heading * (length + 0.09), "force ink")
            taken.append(heading)
    for axis, load in enumerate(truss.loads.get(node, ())):
        if load:
            heading, tex = _unsigned(page, load, view.axes[axis])
            _applied(scene, 0, heading, taken, tex, ARROW)
    for axis in sorted(truss.supports.get(node, ())):
        _applied(scene, 0, direction(view.axes[axis]), taken, page.reaction(node, axis), ARROW)
    symbols.pin(scene, 0)
    return scene.finished()


def deformed(page: TrussPage, view: View) -> tuple[Figure, float]:
    """The figure, and how many times it magnifies the displacements."""
    solved, scene = page.solved, Scene()
    shifts = solved.response("displacement").reshape(solved.layout.held.shape) @ np.array(view.axes)
    wanted = 0.55 / (view.scale * abs(shifts).max() or 1)
    steps = (m * 10.0**p for m, p in product((1, 2, 5), range(-12, 16)))
    factor = max((step for step in steps if step <= wanted), default=wanted)
    moved = np.array(list(view.points.values())) + shifts * factor * view.scale
    forces = solved.response("force")
    for bar, ends, force in zip(view.bars, solved.layout.ends, forces, strict=True):
        scene.guide(*bar, style="rest")
        width = (0.6 + 1.6 * abs(force) / (abs(forces).max() or 1)) * min(1, view.typical_length)
        style = (
            "accelerationcolour" if force > 0 else "forcecolour,densely dashed" if force else "grey"
        )
        scene.line(*moved[ends], style=f"{style},line width={width:.2f}pt", layer=Layer.ARROW)
    _name_joints(scene, page, view, moved)
    return Figure([Panel(scene.finished())]), factor


def sized(page: TrussPage, view: View, areas: np.ndarray) -> Figure:
    """Each member as wide as its area."""
    scene = Scene()
    widest = min(0.16, view.typical_length / 14)
    for index in np.argsort(-areas, kind="stable"):
        half = max(0.006, widest * areas[index] / areas.max())
        start, end = view.bars[index]
        symbols.bar(scene, start, end, half, "draw=ink,line width=.3pt,fill=linkcolour", Layer.BODY)
    _supports(scene, page, view)
    _name_joints(scene, page, view, np.array(list(view.points.values())))
    return Figure([Panel(scene.finished())])


def _name_joints(scene: Scene, page: TrussPage, view: View, points: np.ndarray) -> None:
    for node, point in zip(view.points, points.tolist(), strict=True):
        if view.typical_length >= LABELLED:
            symbols.pin(scene, point)
            scene.label(page.node(node), around(point, _widest_gap(view.headings(node))))

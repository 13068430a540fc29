"""Draws cords, with their fixed pulleys and what holds those."""

import cmath
import math
from dataclasses import replace
from itertools import pairwise

from mechsolve.document.scenes import plane
from mechsolve.document.scenes.plane import along
from mechsolve.document.scenes.scene import Scene
from mechsolve.figures import symbols
from mechsolve.figures.trees.context import FigureContext, Guide
from mechsolve.figures.trees.cord_layout import HANGER, Node, tangent
from mechsolve.figures.trees.placed import Placed
from mechsolve.model.fields import GROUND


def draw_cords(scene: Scene, drawing: FigureContext) -> None:
    for laid in drawing.cords:
        nodes = [_carried(drawing, node) for node in laid]
        ends = [tangent(*pair) for pair in pairwise(nodes)]
        line = list(ends[0])
        for node, (leaves, meets) in zip(nodes[1:], ends[1:], strict=False):
            start = cmath.phase(line[-1] - node.centre)
            turn = cmath.phase(leaves - node.centre) - start
            turn = turn % math.tau if node.radius > 0 else -(-turn % math.tau)
            line += [*plane.arc_points(node.centre, abs(node.radius), start, start + turn), meets]
        scene.line(*line)
        for index, node in enumerate(nodes):
            if node.stop.place.body == GROUND and node.radius:
                symbols.pulley(scene, node.centre, abs(node.radius), _foot(drawing, nodes, index))


def _carried(drawing: FigureContext, node: Node) -> Node:
    """A figure may have displaced its body."""
    placed = drawing.placement.placed.get(node.stop.place.body)
    return replace(node, centre=node.centre + placed.origin - node.origin) if placed else node


def _table(drawing: FigureContext, nodes: list[Node], index: int) -> Placed | None:
    """The body on whose floor a fixed pulley stands, where the cord turns over its edge."""
    node, beside = nodes[index], nodes[max(index - 1, 0) : index + 2]
    for other in beside if node.radius else ():
        placed = drawing.placement.placed.get(other.stop.place.body)
        if placed and placed.guide is Guide.FLOOR and along(node.out, placed.down) < -0.1:
            return placed if abs(placed.floor_level - along(node.centre, placed.down)) < 1 else None
    return None


def _foot(drawing: FigureContext, nodes: list[Node], index: int) -> complex:
    node = nodes[index]
    if placed := _table(drawing, nodes, index):
        axis = placed.down * 1j
        back = axis * math.copysign(HANGER, along(placed.origin - node.centre, axis))
        return (
            node.centre
            + back
            + placed.down * (placed.floor_level - along(node.centre, placed.down))
        )
    return node.centre + _facing(node) * HANGER * bool(node.radius)


def _facing(node: Node) -> complex:
    """Toward its wall: straight ahead of parallel spans, or else the nearest ceiling or side."""
    return node.out if node.radius == 0 or node.out.imag < 0.3 or _is_square(node) else 1j


def _is_square(node: Node) -> bool:
    return plane.parallel(node.out, 1) or plane.parallel(node.out, 1j)


def cord_walls(drawing: FigureContext) -> list[tuple[complex, complex, float]]:
    return [
        (_foot(drawing, nodes, index), -_facing(node), 0.5)
        for nodes in drawing.cords
        for index, node in enumerate(nodes)
        if node.stop.place.body == GROUND and not _table(drawing, nodes, index)
    ]


def table_edges(drawing: FigureContext, placed: Placed) -> list[complex]:
    """The points to which a body's floor reaches, since its pulleys stand there."""
    return [
        _foot(drawing, nodes, index)
        for nodes in drawing.cords
        for index, node in enumerate(nodes)
        if node.stop.place.body == GROUND and _table(drawing, nodes, index) is placed
    ]

"""The graph of a tree: a node for each body, and an arrow for each joint."""

from collections.abc import Sequence
from dataclasses import dataclass

from mechsolve.document.mathematics import Name
from mechsolve.document.metrics import width
from mechsolve.numerics.trees.tree import BASE, Tree

WIDEST, TALLEST = 1500, 900  # hundredths of a centimetre
STEP, LEAST_STEP, ROW = 210, 125, 115
WIDEST_NAME = 20  # points


@dataclass(frozen=True)
class Node:
    body: int
    x: int
    y: int


@dataclass(frozen=True)
class Edge:
    parent: int
    child: int
    name: Name | None
    falls: bool


@dataclass(frozen=True)
class Graph:
    nodes: list[Node]
    edges: list[Edge]


def tree_graph(tree: Tree, coordinates: Sequence[Name]) -> Graph | None:
    """Depth runs to the right, and each chain has its own row. None if that is too large."""
    depths, rows = {BASE: 0}, dict[int, float]()
    for j in tree.outward:
        depths[j] = depths[tree.links[j].parent] + 1
    leaves = [j for j in tree.outward if not tree.children[j]]
    for j in (*tree.outward[::-1], BASE):
        below = [rows[child] for child in tree.children[j]]
        rows[j] = (min(below) + max(below)) / 2 if below else float(leaves.index(j))
    step = min(STEP, WIDEST // max(depths.values()))
    if step < LEAST_STEP or ROW * len(leaves) > TALLEST:
        return None
    # Long names, or the arrows of a wide fan, leave no room for labels.
    roomy = (
        max(map(width, coordinates)) <= WIDEST_NAME and max(map(len, tree.children.values())) < 3
    )
    return Graph(
        [Node(j + 1, depths[j] * step, round(-rows[j] * ROW)) for j in depths],
        [
            Edge(
                own.parent + 1, j + 1, coordinates[j] if roomy else None, rows[j] > rows[own.parent]
            )
            for j, own in enumerate(tree.links)
        ],
    )

"""The graph of a tree: a node for each body, and an arrow for each joint."""

from typing import Any

from mechsolve.numerics.trees.tree import BASE, Tree
from mechsolve.render.tex.metrics import width

WIDEST, TALLEST = 15.0, 9.0  # centimetres
WIDEST_NAME = 20  # points
STEP, LEAST_STEP, ROW = 2.1, 1.25, 1.15


def tree_graph(tree: Tree, coordinates: list[str]) -> dict[str, Any] | None:
    """Depth runs to the right, and each chain has its own row. None if that is too large."""
    depths, rows = {BASE: 0}, dict[int, float]()
    for j in tree.outward:
        depths[j] = depths[tree.links[j].parent] + 1
    leaves = [j for j in tree.outward if not tree.children[j]]
    for j in (*tree.outward[::-1], BASE):
        below = [rows[child] for child in tree.children[j]]
        rows[j] = (min(below) + max(below)) / 2 if below else float(leaves.index(j))
    step = min(STEP, WIDEST / max(depths.values()))
    if step < LEAST_STEP or ROW * len(leaves) > TALLEST:
        return None
    # Long names, or the arrows of a wide fan, leave no room for labels.
    roomy = (
        max(map(width, coordinates)) <= WIDEST_NAME and max(map(len, tree.children.values())) < 3
    )
    return {
        "nodes": [(j + 1, f"{depths[j] * step:.2f},{-rows[j] * ROW:.2f}") for j in depths],
        "edges": [
            (link.parent + 1, j + 1, coordinates[j] * roomy, rows[j] > rows[link.parent])
            for j, link in enumerate(tree.links)
        ],
    }

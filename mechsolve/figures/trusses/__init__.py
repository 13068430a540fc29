"""The figures of a truss."""

from collections.abc import Sequence

import numpy as np

from mechsolve.document.figures import Figure, Panel
from mechsolve.figures.trusses.context import TrussContext


def schematic_figure(drawing: TrussContext) -> Figure:
    """With its supports, its loads and its dimensions."""

    def panels() -> list[Panel]:
        from mechsolve.figures.trusses import scenes

        return [Panel.fixed(scenes.schematic(drawing))]

    return Figure(panels)


def joints_figure(drawing: TrussContext, nodes: Sequence[str]) -> Figure:
    """The joints as free bodies, with every member drawn in tension."""

    def panels() -> list[Panel]:
        from mechsolve.figures.trusses import scenes

        return [scenes.joint_panel(drawing, node) for node in nodes]

    return Figure(panels)


def deformed_figure(drawing: TrussContext) -> Figure:
    """With its displacements multiplied by `drawing.magnification`."""

    def panels() -> list[Panel]:
        from mechsolve.figures.trusses import scenes

        return [Panel.fixed(scenes.deformed(drawing))]

    return Figure(panels)


def sized_figure(
    drawing: TrussContext, areas: np.ndarray, positions: np.ndarray | None = None
) -> Figure:
    """Each member as wide as its area; with the nodes at new `positions`, if they were moved."""

    def panels() -> list[Panel]:
        from mechsolve.figures.trusses import scenes

        return [Panel.fixed(scenes.sized(drawing, areas, positions))]

    return Figure(panels)

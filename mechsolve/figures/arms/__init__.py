"""The figures of a robot arm, and of frames and solids by themselves.

The `steps` of a recursion are its vectors in symbols, by `LinkVector` and link. The tool is the
link -1, and its velocity is under ("tip", -1). A figure with nothing to show is empty.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from mechsolve.algebra.spatial import Vector
from mechsolve.derive.arms.singularities import Singularity
from mechsolve.document.figures import Figure, Panel
from mechsolve.figures.arms.context import ArmContext
from mechsolve.model.arm_questions import EulerAngles, Transfer
from mechsolve.model.solids import Solid
from mechsolve.verify.arms.task import Ellipse

Steps = Mapping[Any, Vector]


def schematic_figure(drawing: ArmContext, with_masses: bool) -> Figure:
    """The arm with its dimensions and joint variables, and beside it with its frames."""
    now = drawing.as_now_written()

    def panels() -> list[Panel]:
        from mechsolve.figures.arms import schematic

        return schematic.panels(now, with_masses)

    return Figure(panels)


def velocity_figure(drawing: ArmContext, steps: Steps) -> Figure:
    """The components of each origin's velocity and each link's angular velocity."""
    now = drawing.as_now_written()

    def panels() -> list[Panel]:
        from mechsolve.figures.arms import diagrams

        return diagrams.velocities(now, steps)

    return Figure(panels)


def acceleration_figure(drawing: ArmContext, steps: Steps) -> Figure:
    """Those of the acceleration of each centre of mass, and of each angular acceleration."""
    now = drawing.as_now_written()

    def panels() -> list[Panel]:
        from mechsolve.figures.arms import diagrams

        return diagrams.accelerations(now, steps)

    return Figure(panels)


def statics_figure(drawing: ArmContext, steps: Steps) -> Figure:
    """Every link cut free, under the load that the tool exerts."""
    now = drawing.as_now_written()

    def panels() -> list[Panel]:
        from mechsolve.figures.arms import diagrams

        return diagrams.static_links(now, steps)

    return Figure(panels)


def free_body_figure(drawing: ArmContext, steps: Steps, link: int) -> Figure:
    """One link's free-body diagram and its kinetic diagram."""
    now = drawing.as_now_written()

    def panels() -> list[Panel]:
        from mechsolve.figures.arms import diagrams

        return diagrams.free_body(now, steps, link)

    return Figure(panels, equated=True)


def singular_figure(drawing: ArmContext, found: Sequence[Singularity]) -> Figure:
    """The arm in the first few of its singular configurations."""
    now = drawing.as_now_written()

    def panels() -> list[Panel]:
        from mechsolve.figures.arms import postures

        return postures.singular(now, found)

    return Figure(panels)


def ellipse_figure(drawing: ArmContext, found: Ellipse) -> Figure:
    """The arm with its manipulability ellipse or ellipsoid."""
    now = drawing.as_now_written()

    def panels() -> list[Panel]:
        from mechsolve.figures.arms import postures

        return postures.ellipse(now, found)

    return Figure(panels)


def transfers_figure(drawing: ArmContext, asked: Mapping[str, Transfer]) -> Figure:
    """The two frames of each transfer, by its name."""
    now = drawing.as_now_written()

    def panels() -> list[Panel]:
        from mechsolve.figures.arms import frames

        return frames.transfers(now, asked)

    return Figure(panels)


def euler_figure(drawing: ArmContext, asked: EulerAngles) -> Figure:
    """The three turns."""
    now = drawing.as_now_written()

    def panels() -> list[Panel]:
        from mechsolve.figures.arms import frames

        return frames.euler(now, asked)

    return Figure(panels)


def solids_figure(drawing: ArmContext, found: Mapping[str, Solid]) -> Figure:
    """Uniform solids, with their sizes and the axes through their centres."""
    now = drawing.as_now_written()

    def panels() -> list[Panel]:
        from mechsolve.figures.arms import solids

        return solids.panels(now, found)

    return Figure(panels)

"""The figures of a mechanism that is derived in symbols, laid out as a textbook would."""

from collections.abc import Sequence

from mechsolve.derive.newton_euler.free_bodies import FreeBody
from mechsolve.document.figures import Figure, Panel
from mechsolve.document.mathematics import Name
from mechsolve.document.words import Phrase
from mechsolve.figures.stated import Stated
from mechsolve.figures.trees.context import FigureContext
from mechsolve.figures.trees.sizes import Values
from mechsolve.model.fields import Place
from mechsolve.model.mechanism import FigureKind

MOST_MODES = 6


def schematic_figure(drawing: FigureContext) -> Figure:
    """The whole system, with its coordinates, dimensions and loads."""

    def panels() -> list[Panel]:
        from mechsolve.figures.trees import schematic

        return schematic.panels(drawing)

    return drawing.figure(FigureKind.SCHEMATIC, panels)


def instant_figure(drawing: FigureContext, stated: Stated) -> Figure:
    """The schematic at the stated instant, small enough to stand beside the statement."""

    def panels() -> list[Panel]:
        from mechsolve.figures.trees import instant

        return instant.panels(drawing, stated)

    return drawing.figure(FigureKind.SCHEMATIC, panels)


def free_body_figure(drawing: FigureContext, free: FreeBody) -> Figure:
    """A body's free-body diagram, and its kinetic diagram if it has inertia."""

    def panels() -> list[Panel]:
        from mechsolve.figures.trees import free_body

        return free_body.panels(drawing.of_body(free.body.name), free)

    return drawing.figure(FigureKind.FREE_BODY, panels, equated=True)


def point_figure(drawing: FigureContext, place: Place, units: Sequence[Name]) -> Figure:
    """The terms of a point's velocity and acceleration. Each of the `units` means a unit `Vec`."""

    def panels() -> list[Panel]:
        from mechsolve.figures.trees import kinematic

        return kinematic.point_panels(drawing, place, units)

    return drawing.figure(FigureKind.KINEMATIC, panels)


def system_figure(drawing: FigureContext, bodies: Sequence[str]) -> Figure:
    """The velocities and accelerations of bodies whose motion has a single term each."""

    def panels() -> list[Panel]:
        from mechsolve.figures.trees import kinematic

        return kinematic.system_panels(drawing, bodies)

    return drawing.figure(FigureKind.KINEMATIC, panels)


def modes_figure(
    drawing: FigureContext, position: Values, shapes: Sequence[Values], titles: Sequence[Phrase]
) -> Figure:
    """The first modes about a `position`. A shape has an amplitude for each free coordinate."""

    def panels() -> list[Panel]:
        from mechsolve.figures.trees import modes

        return modes.panels(drawing, position, shapes[:MOST_MODES], titles)

    return Figure(panels)

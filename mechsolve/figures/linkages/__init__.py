"""The figures of a linkage. `figures.trees.free_body_figure` draws its free bodies too."""

from collections.abc import Sequence

from mechsolve.document.figures import Figure, Panel
from mechsolve.figures.linkages.centre_layout import CentreLayout
from mechsolve.figures.linkages.context import LinkageContext
from mechsolve.figures.linkages.polygon_layout import Polygon
from mechsolve.figures.stated import Stated
from mechsolve.model.fields import Place
from mechsolve.model.mechanism import FigureKind
from mechsolve.simulate.loops.formulation import LinkageTrajectory


def schematic_figure(drawing: LinkageContext) -> Figure:
    """The whole linkage, with its coordinates, dimensions and loads."""

    def panels() -> list[Panel]:
        from mechsolve.figures.linkages import schematic

        return schematic.panels(drawing)

    return drawing.figure(FigureKind.SCHEMATIC, panels)


def instant_figure(drawing: LinkageContext, stated: Stated) -> Figure:
    """The schematic at the stated instant, small enough to stand beside the statement."""

    def panels() -> list[Panel]:
        from mechsolve.figures.linkages import instant

        return instant.panels(drawing, stated)

    return drawing.figure(FigureKind.SCHEMATIC, panels)


def loop_figure(drawing: LinkageContext) -> Figure:
    """The vectors of each loop."""

    def panels() -> list[Panel]:
        from mechsolve.figures.linkages import schematic

        return schematic.loop_panels(drawing)

    return Figure(panels)


def polygon_figure(drawing: LinkageContext, order: str, laid_out: Sequence[Polygon]) -> Figure:
    """The velocity or acceleration polygons that `polygon_layout.polygons` gives."""

    def panels() -> list[Panel]:
        from mechsolve.figures.linkages import polygons

        return polygons.panels(drawing, order, laid_out)

    return Figure(panels)


def centres_figure(drawing: LinkageContext, layout: CentreLayout) -> Figure:
    """The instant centres that `centre_layout.centre_layout` finds room for."""

    def panels() -> list[Panel]:
        from mechsolve.figures.linkages import centres

        return [centres.panel(drawing, layout)]

    return Figure(panels)


def path_figure(drawing: LinkageContext, run: LinkageTrajectory, places: Sequence[Place]) -> Figure:
    """The linkage at t = 0, and the path of each place with dots at equal times."""

    def panels() -> list[Panel]:
        from mechsolve.figures.linkages import paths

        return [paths.panel(drawing, run, places)]

    return Figure(panels)

"""The figures of a mechanism that is solved in numbers, drawn to scale."""

from collections.abc import Mapping

from mechsolve.document.figures import AsDrawn, Figure, Panel
from mechsolve.document.mathematics import Name
from mechsolve.figures.partitioned.context import NumericContext


def schematic_figure(
    drawing: NumericContext, numbers: Mapping[str, int], loads: Mapping[int, Name]
) -> Figure:
    """With each body's number, and a name for each applied load by its index in the forces."""

    def panels() -> list[Panel]:
        from mechsolve.figures.partitioned.schematic import Schematic

        return Schematic(drawing, numbers, loads).panels()

    return Figure(panels)


def is_to_scale(drawing: NumericContext) -> AsDrawn[bool]:
    """The schematic is not, if sliders that the file puts on one spot are drawn apart."""

    def fact() -> bool:
        from mechsolve.figures.partitioned.schematic import placement_of

        return placement_of(drawing).to_scale

    return AsDrawn(fact)

"""The three diagrams: momenta before + impulses = momenta after."""

import cmath
from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.sums import Sum
from mechsolve.algebra.trig import PI
from mechsolve.analyses.short.drawing import drawing_at
from mechsolve.analyses.short.laws import Position
from mechsolve.analyses.short.momentum.momenta import Momenta, words
from mechsolve.analyses.short.pen import Pen
from mechsolve.analyses.trees.page import TreePage
from mechsolve.document.figures import Figure, Panel
from mechsolve.document.steps import Step
from mechsolve.figures.labels import cosine
from mechsolve.figures.trees.context import FigureContext
from mechsolve.model.blows import Touch
from mechsolve.model.interfaces import Load
from mechsolve.model.mechanism import FigureKind

if TYPE_CHECKING:
    from mechsolve.figures.trees.momenta import Arrow

TALLEST = 3.6  # centimetres


def three_diagrams(
    pen: Pen,
    bodies: Sequence[str],
    sides: Sequence[tuple[Momenta, Position]],
    impulses: Sequence[tuple[Load, Sum]],
    touch: Touch | None,
) -> Figure:
    """Each side's momenta come with the position in which they are drawn."""
    page = pen.sheet.page_at(sides[-1][1])

    def panels() -> list[Panel]:
        from mechsolve.figures.trees.momenta import draw

        drawings = {position: drawing_at(pen, position) for position in {own for _, own in sides}}

        def panel(position: Position, arrows: list["Arrow"], title: str) -> Panel:
            is_impulse = title == "impulses"
            drawn = partial(draw, drawings[position], bodies, arrows, is_impulse, touch)
            return Panel(drawn, words(title), tallest=TALLEST, is_added=is_impulse)

        first, last = (
            panel(position, list(_momenta(pen, drawings[position], own, bodies)), title)
            for (own, position), title in zip(sides, ("before", "after"), strict=True)
        )
        pushes = list(_impulses(pen, drawings[sides[-1][1]], impulses))
        return [first, panel(sides[-1][1], pushes, "impulses"), last] if pushes else [first, last]

    if not isinstance(page, TreePage):
        return Figure(list)
    return page.drawing.figure(FigureKind.MOMENTUM, panels, equated=True)


def _label(pen: Pen, size: Sum, true: complex, drawn: complex) -> Step:
    """It is checked against the arrow: a direction, or a sense of turning."""
    value = pen.sheet.value(size)
    return pen.alone(pen.formula(size, True), value * cosine(drawn, true), abs(value) or 1e-3)


def _momenta(
    pen: Pen, drawing: FigureContext, side: Momenta, bodies: Sequence[str]
) -> Iterator["Arrow"]:
    from mechsolve.figures.trees.momenta import Arrow

    for name in bodies:
        for size, angle in side.of_body(name):
            size, angle = (-size, angle + PI) if size.negative else (size, angle)
            heading = cmath.rect(1, evaluate(angle, pen.values | drawing.pose))
            yield Arrow(name, partial(_label, pen, size, heading), heading)
        if spin := side.spin(name):
            sense = -1 if spin.negative else 1
            yield Arrow(name, partial(_label, pen, spin * sense, sense), sense=sense)


def _impulses(
    pen: Pen, drawing: FigureContext, impulses: Sequence[tuple[Load, Sum]]
) -> Iterator["Arrow"]:
    from mechsolve.figures.trees.momenta import Arrow

    for load, size in impulses:
        load, size = (load.reversed(), -size) if size.negative else (load, size)
        if load.direction is None:
            yield Arrow(load.body, partial(_label, pen, size, load.sense), 0, load.sense, load)
        elif (along := load.direction).x.symbols | along.y.symbols <= drawing.pose.keys():
            heading = along.at(drawing.pose)
            yield Arrow(load.body, partial(_label, pen, size, heading), heading, load=load)

"""The labels of loads, lengths and coordinates, checked against the pose that is drawn.

A textbook drawing is not quite to scale, so a length is compared with the true distance between
the points that it joins, and not with the paper.
"""

from sympy import Symbol

from mechsolve.algebra.sums import Sum
from mechsolve.algebra.vectors import Vec
from mechsolve.document.scenes import plane
from mechsolve.document.steps import Step
from mechsolve.figures.labels import ArrowLabel, CoupleLabel
from mechsolve.figures.trees.context import FigureContext
from mechsolve.model.fields import Place
from mechsolve.model.interfaces import Load
from mechsolve.model.joints import Path
from mechsolve.model.mechanism import Body


def force_label(drawing: FigureContext, load: Load) -> ArrowLabel:
    assert load.direction is not None
    direction = plane.direction(load.direction.at(drawing.pose))
    size = load.magnitude
    if (
        load.role == "drive"
        and isinstance(load.source, Body)
        and isinstance(load.source.joint, Path)
    ):
        # The drive of an angle is a moment, and the arrow is a force.
        size /= load.source.joint.arc_rate()
    return drawing.labels.arrow(size, size, direction)


def couple_label(drawing: FigureContext, load: Load) -> CoupleLabel:
    return drawing.labels.couple(load.magnitude, load.moment(Vec()))


def positive(drawing: FigureContext, size: Sum) -> Sum:
    """With the sign that makes it a length in the pose."""
    value = drawing.number(size)
    return -size if value < 0 or (not value and size.negative) else size


def length_label(drawing: FigureContext, size: Sum, span: Vec, axis: complex = 0) -> Step:
    """`size`, up to its sign, must be the length of a span, or of its projection on `axis`."""
    run = span.at(drawing.pose)
    scale = sum(abs(drawing.number(term)) for part, _ in span for term in part)
    length = abs(plane.along(run, axis)) if axis else abs(run)
    return drawing.labels.measured(positive(drawing, size), length, scale)


def distance_label(
    drawing: FigureContext, size: Sum, start: Place, end: Place, axis: complex = 0
) -> Step:
    position = drawing.movement.position
    return length_label(drawing, size, position(end) - position(start), axis)


def travel_label(drawing: FigureContext, body: Body, q: Symbol, shown: Sum, way: complex) -> Step:
    """For an arrow that points the `way` in which the body moves as what is `shown` grows."""
    offset = drawing.movement.travels[body.name].offset
    moves = complex(drawing.number(offset.x.diff(q)), drawing.number(offset.y.diff(q)))
    return drawing.labels.arrow(shown, Sum.of(q), moves)(way)

"""A second opinion on the edge that a block stands on, since both methods tip it about one end."""

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.sums import Sum
from mechsolve.algebra.vectors import Vec
from mechsolve.derive.sidedness import base
from mechsolve.model.joints import Slider
from mechsolve.model.mechanism import Body, Mechanism
from mechsolve.model.shapes import Block
from mechsolve.verify.checks import Check, failed


def wrong_bases(mechanism: Mechanism) -> list[Check]:
    """A failed check for each. A right one is no result, and is not listed."""
    return [
        failed("base", f'"{body.name}" does not stand on the lowest edge of its outline')
        for body in mechanism.bodies.values()
        if (edge := base(mechanism, body)) and not _is_lowest(mechanism, body, edge)
    ]


def _is_lowest(mechanism: Mechanism, body: Body, edge: tuple[Vec, Vec]) -> bool:
    """Its ends are corners, from left to right as the block stands, and no corner is below them."""
    shape, joint, values = body.shape, body.joint, mechanism.typical
    assert isinstance(joint, Slider)

    def place(point: tuple[Sum, Sum]) -> complex:
        return complex(*(evaluate(Sum.of(part), values) for part in point))

    if isinstance(shape, Block) and shape.width and shape.height:
        top = place((shape.width, shape.height)) / 2
        corners = [top, -top, top.conjugate(), -top.conjugate()]
    else:
        corners = list(map(place, getattr(shape, "outline", ())))
    ends = [end.at(values) + place(shape.point(joint.at)) for end in edge]
    slack = 1e-5 * max(map(abs, corners + ends))
    up = Vec.unit(joint.normal() - joint.tilt()).at(values)
    return (
        all(min(abs(end - corner) for corner in corners) <= slack for end in ends)
        and all(((corner - end) / up).real >= -slack for corner in corners for end in ends)
        and ((ends[0] - ends[1]) / up).imag >= 0
    )

"""Each entry of [[constraints]] as lengths that vanish. Their multipliers are its forces."""

import math

from mechsolve.model.constraints import (
    Cable,
    Cord,
    Gear,
    LinkConstraint,
    PinConstraint,
    SlotConstraint,
)
from mechsolve.model.fields import Place
from mechsolve.numerics.tape import Scalar, call
from mechsolve.simulate.partitioned.frames import Frames, unit

# The steps in which a line of centres is followed from the datum, to count its whole turns.
_UNWINDING_STEP = 0.1


def closure(frames: Frames, index: int) -> list[Scalar]:
    match constraint := frames.mechanism.constraints[index]:
        case PinConstraint():
            first, second = map(frames.position, constraint.between)
            return [second.x - first.x, second.y - first.y]
        case SlotConstraint():
            axis = frames.direction(constraint.through.body, frames.number(constraint.axis))
            offset = frames.position(constraint.point) - frames.position(constraint.through)
            return [offset.cross(axis) * constraint.side]
        case LinkConstraint():
            first, second = map(frames.position, constraint.between)
            span, length = second - first, frames.number(constraint.length)
            return [(span.dot(span) - length**2) / (2 * length)]
        case Cable():
            return [frames.parting(constraint.between, constraint.along)]
        case Cord():
            return [_slack_taken_up(frames, constraint)]
        case Gear():
            return _mesh(frames, constraint, index)
    raise NotImplementedError(constraint.kind)


def _slack_taken_up(frames: Frames, cord: Cord) -> Scalar:
    """How much longer its path is than the cord."""
    spans = (
        (frames.position(Place(*span.second)) - frames.position(Place(*span.first))).length
        if span.along is None
        else frames.parting((span.first, span.second), span.along)
        for span in cord.spans
    )
    return sum(spans, -frames.number(cord.taut_length))


def _mesh(frames: Frames, gear: Gear, index: int) -> list[Scalar]:
    """The line of centres may go round and round, so its bearing is a coordinate, with no mass."""
    first, second = (frames.position(Place(body)) for body in gear.between)
    line = second - first
    placed = {coordinate.node: coordinate.placed for coordinate in frames.coordinates}
    variables = list(frames.joint_variables.values())
    line_at = frames.tape.compile(frames.tape.replay([line.x, line.y], placed), variables)

    def unwound(*joints: float) -> float:
        count = 1 + min(int(sum(map(abs, joints)) / _UNWINDING_STEP), 10_000)
        total = 0.0
        for step in range(count + 1):
            x, y = line_at([q * step / count for q in joints])
            total += math.remainder(math.atan2(y, x) - total, math.tau)
        return total

    # The routine counts the turns, and the arctangent carries the slope.
    counted = frames.tape.routine(unwound, *variables)
    along = unit(counted)
    rest = frames.tape.replay([along.cross(line), along.dot(line)], placed)
    bearing = frames.add(index, "line", True, counted + call("atan2", *rest))
    swing = bearing - frames.at_datum(bearing)
    arcs = [frames.radius(body) * (frames.turned(body) - swing) for body in gear.between]
    return [arcs[0] - arcs[1] if gear.internal else arcs[0] + arcs[1], unit(bearing).cross(line)]

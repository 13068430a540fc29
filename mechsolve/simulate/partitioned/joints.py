"""Each joint as equations on the Cartesian coordinates, and its own coordinates read from them."""

from functools import singledispatch
from typing import NamedTuple

from mechsolve.model import joints
from mechsolve.model.mechanism import Body
from mechsolve.numerics.tape import Scalar
from mechsolve.simulate.partitioned.frames import Frames, Vector, unit


class Coupling(NamedTuple):
    lengths: list[Scalar]  # that vanish; a rough joint's first is along its normal
    angles: list[Scalar]  # that vanish
    coordinates: list[Scalar]  # in the order of the joint's freedoms
    # The force of a unit drive, where the multipliers of the joint's own equations include it.
    push: Vector = Vector()
    slip: Scalar = 0.0  # the speed at which its surfaces rub
    # The way of that slip, where the multipliers leave the friction out.
    friction_direction: Vector = Vector()


def coupling(frames: Frames, body: Body) -> Coupling:
    offset = frames.position(body.anchor) - frames.position(body.joint.to)
    turn = frames.angle(body.name) - frames.angle(body.parent)
    return _couple(body.joint, frames, body, offset, turn)


@singledispatch
def _couple(joint: joints.Joint, frames: Frames, body: Body, gap: Vector, turn: Scalar) -> Coupling:
    raise NotImplementedError(joint.kind)


def _swing(joint: joints.Turning, frames: Frames, body: Body, turn: Scalar) -> Scalar:
    angle = turn if joint.relative else frames.angle(body.name)
    return (angle - frames.number(joint.datum)) * joint.sense


@_couple.register
def _pin(joint: joints.Pin, frames: Frames, body: Body, gap: Vector, turn: Scalar) -> Coupling:
    return Coupling([gap.x, gap.y], [], [_swing(joint, frames, body, turn)])


@_couple.register
def _fixed(joint: joints.Fixed, frames: Frames, body: Body, gap: Vector, turn: Scalar) -> Coupling:
    return Coupling([gap.x, gap.y], [turn - frames.number(joint.angle)], [])


@_couple.register
def _slider(
    joint: joints.Slider, frames: Frames, body: Body, gap: Vector, turn: Scalar
) -> Coupling:
    axis = frames.direction(body.parent, frames.number(joint.axis))
    travel, tilt = axis.dot(gap), turn - frames.number(joint.tilt())
    return Coupling(
        [axis.cross(gap)], [tilt], [travel], slip=frames.tape.rate(travel), friction_direction=axis
    )


@_couple.register
def _pin_slider(
    joint: joints.PinSlider, frames: Frames, body: Body, gap: Vector, turn: Scalar
) -> Coupling:
    axis = frames.direction(body.parent, frames.number(joint.axis))
    return Coupling([axis.cross(gap)], [], [axis.dot(gap), _swing(joint, frames, body, turn)])


@_couple.register
def _polar(joint: joints.Polar, frames: Frames, body: Body, gap: Vector, turn: Scalar) -> Coupling:
    axis = frames.direction(body.name, 0.0)
    return Coupling([axis.cross(gap)], [], [axis.dot(gap), _swing(joint, frames, body, turn)])


@_couple.register
def _free(joint: joints.Free, frames: Frames, body: Body, gap: Vector, turn: Scalar) -> Coupling:
    axis = frames.direction(body.parent, 0.0)
    offset = [axis.dot(gap), axis.cross(gap)]
    if len(joint.coordinates) == 2:
        return Coupling([], [turn], offset)
    return Coupling([], [], [*offset, turn])


@_couple.register
def _airborne(
    joint: joints.Airborne, frames: Frames, body: Body, gap: Vector, turn: Scalar
) -> Coupling:
    offset = [
        frames.direction(body.parent, frames.number(axis)).dot(gap) - frames.number(start)
        for axis, start in zip(joint.axes, joint.origin, strict=True)
    ]
    swing = _swing(joint, frames, body, turn)
    if joint.coordinates[2:]:
        return Coupling([], [], [*offset, swing])
    return Coupling([], [swing], offset)


@_couple.register
def _path(joint: joints.Path, frames: Frames, body: Body, gap: Vector, turn: Scalar) -> Coupling:
    """A curve cannot be solved for its parameter, so that is a coordinate too, with no mass."""
    along = frames.add_path(body.name, joint.coordinate)
    curve = [frames.scalar(part, {joint.coordinate: along}) for part in joint.curve]
    slopes = (frames.tape.gradient(part).get(along, 0.0) for part in curve)
    off = gap - Vector(*curve).turned(frames.angle(body.parent))
    tangent = Vector(*slopes).turned(frames.angle(body.parent))
    way = tangent * (1 / tangent.length)
    lengths = [way.cross(off), way.dot(off)] if joint.friction else [off.x, off.y]
    slip = tangent.length * frames.tape.rate(along) * joint.forward
    return Coupling(lengths, [turn], [along], tangent * (1 / tangent.dot(tangent)), slip)


@_couple.register
def _rolling(
    joint: joints.Rolling, frames: Frames, body: Body, gap: Vector, turn: Scalar
) -> Coupling:
    radius = frames.number(joint.rolling_radius(body.shape))
    axis = frames.direction(body.parent, frames.number(joint.axis))
    height = axis.cross(gap) + joint.side * radius * joint.from_surface
    spin, travel = turn * joint.side, axis.dot(gap)
    if isinstance(joint, joints.Skidding):
        slip = frames.tape.rate(travel - radius * spin)
        return Coupling([height], [], [travel, spin], slip=slip, friction_direction=axis)
    return Coupling([height, travel - radius * spin], [], [spin if joint.by_spin else travel])


@_couple.register
def _track(
    joint: joints.TrackRolling, frames: Frames, body: Body, gap: Vector, turn: Scalar
) -> Coupling:
    radius = frames.number(joint.rolling_radius(body.shape)) * joint.track.side
    reach = frames.number(joint.track.radius) + radius
    swing = turn * (radius / reach)
    outward = unit(frames.angle(body.parent) + swing + frames.number(joint.datum))
    off = gap - outward * reach
    return Coupling(
        [off.x, off.y], [], [swing * joint.sense], outward.left() * (joint.sense / reach)
    )

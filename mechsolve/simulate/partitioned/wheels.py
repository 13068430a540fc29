"""Where a wheel meets its terrain, and where a track leaves its wheels."""

import math
from collections.abc import Callable
from typing import NamedTuple

from mechsolve.model.faults import Fault, KeyPath
from mechsolve.model.fields import GROUND, Place
from mechsolve.model.forces import Contact, NumericForce, Track
from mechsolve.model.shapes import Round
from mechsolve.numerics.tape import Scalar, call
from mechsolve.simulate.partitioned.frames import Frames, Vector, unit

Profile = Callable[[float], list[float]]  # the height, and its first two derivatives


def require_round(frames: Frames, force: NumericForce, path: KeyPath) -> None:
    for wheel in force.wheels:
        if not isinstance(frames.mechanism.shape(wheel), Round):
            raise Fault(f'"{wheel}" is not round', "use a disk, hoop or sphere", (*path, "wheels"))


def profile_of(frames: Frames, contact: Contact) -> Profile:
    x = frames.tape.variable(1.0)
    height = frames.law(contact.profile, x)
    slope = frames.tape.rate(height)
    return frames.tape.compile([height, slope, frames.tape.rate(slope)], x)


def clearance(frames: Frames, contact: Contact, wheel: str, path: KeyPath) -> Vector:
    """From the nearest point of the terrain to the wheel's centre."""
    profile, centre = profile_of(frames, contact), frames.position(Place(wheel))

    def foot(x: float, y: float) -> float:
        """Newton's method on the distance, kept inside a bracket for the sake of corners."""
        height, slope, bend = profile(x)
        if y <= height:
            hint = "start it above the `profile`, or make the contact stiffer"
            raise Fault(
                f'the centre of "{wheel}" is under the terrain at x = {x:.4g} m', hint, path
            )
        s, low, high = x, x - (y - height), x + (y - height)
        for _ in range(80):
            lean, curving = s - x + (height - y) * slope, 1 + slope * slope + (height - y) * bend
            step = lean / curving if curving > 0 else math.inf
            if abs(step) < 1e-8 * (y - height):
                return s - step
            low, high = (low, s) if lean > 0 else (s, high)
            s = s - step if low < s - step < high else (low + high) / 2
            height, slope, bend = profile(s)
        return s

    along = frames.tape.routine(foot, centre.x, centre.y)
    return centre - Vector(along, frames.law(contact.profile, along))


class Span(NamedTuple):
    wheels: tuple[str, str]
    heading: Vector  # from the first to the second
    radii: tuple[float, float]  # negative if the track runs clockwise
    stretch: Scalar  # since the datum


def spans(frames: Frames, track: Track, path: KeyPath) -> list[Span]:
    centres = {wheel: frames.position(Place(wheel)) for wheel in track.wheels}
    area = sum(frames.at_datum(centres[a].cross(centres[b])) for a, b in track.spans)
    # A span's direction is counted from the body that carries the wheels, which may turn freely.
    lines = [[*frames.mechanism.lineage(wheel), GROUND][1:] for wheel in track.wheels]
    carrier = frames.turned(next(body for body in lines[0] if all(body in line for line in lines)))
    found, bearings = [], []
    for first, second in track.spans:
        radii = frames.radius(first), frames.radius(second)
        radii = (-radii[0], -radii[1]) if area < -1e-12 else radii
        gap, growth = centres[second] - centres[first], radii[1] - radii[0]
        if frames.at_datum(gap.dot(gap)) <= growth**2:
            hint = "the track is fitted where every coordinate is 0; move the wheels apart there"
            raise Fault(f'no span can join "{first}" to "{second}"', hint, (*path, "wheels"))
        length = call("sqrt", gap.dot(gap) - growth**2)
        heading = (gap * length - gap.left() * growth) * (1 / gap.dot(gap))
        bearings.append(frames.at_datum(call("atan2", heading.y, heading.x)))
        before = unit(bearings[-1]).turned(carrier)
        swing = carrier + call("atan2", before.cross(heading), before.dot(heading))
        wound = radii[1] * frames.turned(second) - radii[0] * frames.turned(first) - growth * swing
        stretch = length - frames.at_datum(length) + wound
        found.append(Span((first, second), heading, radii, stretch))
    _require_one_turn(bearings, path)
    return found


def _require_one_turn(bearings: list[float], path: KeyPath) -> None:
    pairs = zip(bearings, [*bearings[1:], bearings[0]], strict=True)
    turns = [math.remainder(after - before, math.tau) for before, after in pairs]
    # The track may go more than half way round a large wheel, but hardly bend back at any.
    if all(abs(sum((s * t + 0.5) % math.tau - 0.5 for t in turns) - math.tau) > 1 for s in (1, -1)):
        hint = "list them in their order round the track, which wraps the outside of each"
        raise Fault("the track cannot run round its wheels in this order", hint, (*path, "wheels"))

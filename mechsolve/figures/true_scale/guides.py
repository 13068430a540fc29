"""The floor, the rail, the track or the wire that a body runs on."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mechsolve.document.scenes import plane
from mechsolve.figures.trees.pose import curve_points
from mechsolve.figures.true_scale.body_placement import ScalePlacement
from mechsolve.model.contacts import Hold
from mechsolve.model.fields import GROUND, Place
from mechsolve.model.joints import Guided, Path, Rolling, TrackRolling
from mechsolve.model.mechanism import Body
from mechsolve.model.shapes import Block, Link


class Guide(NamedTuple):
    line: list[complex]
    ground: int = 0  # for a floor: 1 if the ground is on its left, and −1 if on its right
    other_side: Sequence[complex] = ()  # of a guide that also holds the body down


def guide_of(placement: ScalePlacement, body: Body) -> Guide | None:
    """It is long enough for all the motion that the placement knows of."""
    joint = body.joint
    if isinstance(joint, Path):
        return Guide(_wire(placement, body, joint))
    if isinstance(joint, TrackRolling):
        return Guide(_track(placement, body, joint))
    if not isinstance(joint, Guided | Rolling):
        return None
    # In a motion, a rod is its own guide, and a wall beside a hanging block would only mislead.
    hangs = body.parent == GROUND and plane.parallel(placement.axis(body), 1j)
    on_rod = isinstance(placement.mechanism.shape(body.parent), Link)
    if placement.motion and (hangs or on_rod) and isinstance(joint, Guided):
        return None
    return _straight(placement, body, joint)


def _wire(placement: ScalePlacement, body: Body, joint: Path) -> list[complex]:
    start, q = placement.start, joint.coordinate
    reach = max((abs(pose.values[q]) / 1.2 for pose in start.motion), default=start.pose.values[q])
    curve = curve_points(joint, start.pose.values | {q: reach or 1 / placement.scale})
    frame = placement.turn(body.parent) * placement.scale
    return [placement.at(joint.to) + frame * point for point in curve]


def _track(placement: ScalePlacement, body: Body, joint: TrackRolling) -> list[complex]:
    motion, ends = placement.start.motion, (0.0, math.tau)
    if motion and body.parent == GROUND:
        arms = [pose.position(Place(body.name)) - pose.position(joint.to) for pose in motion]
        swing = np.unwrap(np.angle(arms))
        ends = swing.min() - 0.3, min(swing.max() + 0.3, swing.min() - 0.3 + math.tau)
    return plane.arc_points(placement.at(joint.to), placement.length(joint.track.radius), *ends)


def _straight(placement: ScalePlacement, body: Body, joint: Guided | Rolling) -> Guide:
    anchor, outline = placement.at(body.anchor), placement.outlines[body.name]
    axis, start, shape = placement.axis(body), placement.start, body.shape
    down = placement.turn(body.parent) * -plane.unit(placement.number(joint.normal()))
    rests = isinstance(shape, Block) or bool(getattr(shape, "outline", None))
    depth, behind, ahead = 0.0, 0.3, 0.3
    if isinstance(joint, Rolling):
        depth = behind = ahead = placement.length(joint.rolling_radius(shape))
        rests = joint.hold is not Hold.CORD
    elif rests:
        ways = down, -axis, axis
        depth, behind, ahead = (
            plane.reach(outline, way) - plane.along(anchor, way) for way in ways
        )
    back, forth = start.travel(body)
    gone = placement.run(body) - start.run(body) if start.motion else 0.0
    ends = back - gone - behind - 0.5, forth - gone + ahead + 0.5
    line = [anchor + down * depth + axis * end for end in ends]
    mechanism, other = placement.mechanism, []
    pressed = mechanism.gravity or mechanism.has_loops or joint.two_sided
    if rests and pressed and joint.hold is Hold.BOTH_WAYS:
        top = plane.reach(outline, -down) - plane.along(anchor, -down)
        other = [anchor - down * top + axis * end for end in (-behind - 0.1, ahead + 0.1)]
    if body.parent == GROUND and rests:
        return Guide(line, 1 if plane.along(down, axis * 1j) > 0 else -1, other)
    return Guide(line, other_side=other)

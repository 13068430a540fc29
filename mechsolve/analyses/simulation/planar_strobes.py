"""A planar mechanism's poses, on any route, drawn to scale: over one another, or side by side."""

from collections.abc import Sequence

import numpy as np

from mechsolve.analyses.mechanism_page import MechanismPage
from mechsolve.analyses.simulation import strobes
from mechsolve.document.figures import GAP, WIDEST
from mechsolve.document.plots import Axis, Curve, Film, Frame, Map, Panel, Points, Style
from mechsolve.document.scenes import plane
from mechsolve.document.scenes.scene import Scene
from mechsolve.document.words import Phrase
from mechsolve.figures.true_scale import wireframe
from mechsolve.figures.true_scale.body_placement import (
    ScalePlacement,
    extent,
    fitting_scale,
    size_of,
    span_of,
)
from mechsolve.figures.true_scale.parts import Parts
from mechsolve.figures.true_scale.poses import Pose
from mechsolve.model import dimensions as dim
from mechsolve.model.fields import Place
from mechsolve.model.mechanism import Body
from mechsolve.model.shapes import Link, Particle

ROOM, FLAT_ROOM = 1.55 + 1.86j, 4.6 + 1.2j  # inches; a flat picture gets a row of its own
ACROSS = 10.0  # the size of the whole, in the drawer's units: a block with no size is a tenth


def overlay(
    page: MechanismPage, times: Sequence[float], poses: Sequence[Pose], traced: Body, path: Points
) -> Map:
    """With the `path` of one body's centre, beside which the times are written."""
    mechanism = page.mechanism
    corners = np.ravel([extent(mechanism, pose, list(mechanism.bodies)) for pose in poses])
    scale = ACROSS / (max(np.ptp(corners.real), np.ptp(corners.imag)) or 1)
    start = ScalePlacement(mechanism, poses[0], scale, fine=0.9, motion=poses, apart=False)
    curves = [
        wireframe.guides(start),
        Curve.through([path], Style.PATH),
        *strobes.overlaid([wireframe.wireframe(start.moved(pose)) for pose in poses]),
        wireframe.pivots(start),
    ]
    tips, radius = [_tip(traced, pose) for pose in poses], 0.0
    if not isinstance(traced.shape, Link | Particle):
        outline = np.array(plane.corners(start.outlines[traced.name]))
        radius = float(abs(outline / scale - tips[0]).max())
    unit, upward = page.unit(dim.LENGTH), "height" if mechanism.gravity else "position"
    x, y = (Axis(None, unit, Phrase(f"plots.{key}")) for key in ("horizontal_position", upward))
    panel = Panel(x, y, curves, labels=strobes.time_labels(page, times, tips, radius))
    ink = np.concatenate([curve.x + 1j * curve.y for curve in curves])
    ink = ink[np.isfinite(ink)]
    return Map([panel], FLAT_ROOM if np.ptp(ink.real) > 2.6 * np.ptp(ink.imag) else ROOM)


def _tip(body: Body, pose: Pose) -> complex:
    """A link's free end, or any other body's origin."""
    origin = pose.position(Place(body.name))
    if not isinstance(body.shape, Link):
        return origin
    ends = origin, pose.position(Place(body.name, "end"))
    return max(ends, key=lambda end: abs(end - pose.position(body.joint.to)))


def film(
    page: MechanismPage, first: Pose, times: Sequence[float], poses: Sequence[Pose]
) -> Film | None:
    """Frames follow bodies that travel. None if they would not be seen to move, or not be true."""
    mechanism, bodies = page.mechanism, list(page.mechanism.bodies)
    sizes = np.array([size_of(mechanism, pose, bodies) for pose in poses])
    size, count = complex(sizes.real.max(), sizes.imag.max()), len(poses)
    columns = 2 if size.real > 2 * size.imag else 3 if size.real > 0.6 * size.imag else count
    room = complex(0.9 * (WIDEST / columns - GAP) - 0.5, 5.5 if columns == count else 3.2)
    scale = fitting_scale(size, room)
    fine = min(ScalePlacement(mechanism, first, scale).fine, 0.55)
    start = ScalePlacement(mechanism, first, scale, fine)
    places = [Place(name, point) for name in bodies for point in ("", "com")]
    moves = (pose.position(place) - first.position(place) for pose in poses for place in places)
    if not start.to_scale or max(map(abs, moves)) * scale < 0.1:
        return None
    corners = np.ravel([extent(mechanism, pose, bodies) for pose in poses])
    stays = np.ptp(corners.real) < 1.1 * size.real and np.ptp(corners.imag) < 1.1 * size.imag
    frames = []
    for time, pose in zip(times, poses, strict=True):
        parts = Parts(Scene(), start.moved(pose), bodies)
        parts.draw_terrain(*span_of(mechanism, pose, bodies))
        parts.draw()
        clock = Phrase("plots.at", time=strobes.seconds(page, time))
        frames.append(Frame(parts.scene if stays else parts.scene.centred(), clock))
    return Film(frames, columns=columns)

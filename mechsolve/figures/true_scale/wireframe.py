"""A mechanism in one pose as bare outlines, which can lie over those of other poses."""

import numpy as np

from mechsolve.document.plots import Curve, Style
from mechsolve.document.scenes import plane
from mechsolve.figures.true_scale.body_placement import ScalePlacement
from mechsolve.figures.true_scale.guides import guide_of
from mechsolve.model.fields import GROUND, Place
from mechsolve.model.forces import Spring
from mechsolve.model.joints import Polar
from mechsolve.model.mechanism import Body
from mechsolve.model.shapes import Link, Particle, Pendulum, Round


def wireframe(placement: ScalePlacement) -> list[Curve]:
    """In metres."""
    rods, outlines, bobs = [], [], []
    for body in placement.mechanism.bodies.values():
        shape, origin = body.shape, placement.at(Place(body.name))
        if isinstance(shape, Link):
            rods.append([origin, placement.at(Place(body.name, "end"))])
        elif isinstance(shape, Round):
            spoke = plane.direction(placement.at(body.com) - origin, placement.turn(body.name))
            rim = plane.corners(placement.outlines[body.name])
            outlines += [rim, [origin, origin + spoke * placement.radius(body.name)]]
        elif not isinstance(shape, Particle):
            outlines.append(plane.corners(placement.outlines[body.name]))
        if isinstance(body.joint, Polar) and _is_sprung(placement, body):
            outlines.append([placement.at(body.joint.to), origin])
        if shape.mass and isinstance(shape, Particle | Pendulum):
            bobs.append([placement.at(body.com)])
    parts = (rods, Style.ROD), (outlines, Style.OUTLINE), (bobs, Style.BOB)
    return [_curve(placement, lines, style) for lines, style in parts if lines]


def guides(start: ScalePlacement) -> Curve:
    """The fixed floors, tracks and wires that bodies run on."""
    found = (guide_of(start, body) for body in start.mechanism.children(GROUND))
    return _curve(start, [guide.line for guide in found if guide], Style.GUIDE)


def pivots(start: ScalePlacement) -> Curve:
    joints = (body.joint for body in start.mechanism.children(GROUND))
    places = [[start.at(joint.to)] for joint in joints if joint.kind in ("pin", "polar")]
    return _curve(start, places, Style.PIN)


def _is_sprung(placement: ScalePlacement, body: Body) -> bool:
    springs = (f for f in placement.mechanism.forces if isinstance(f, Spring) and f.along is None)
    return any(end.body == body.name for spring in springs for end in spring.between)


def _curve(placement: ScalePlacement, lines: list[list[complex]], style: Style) -> Curve:
    return Curve.through([np.array(line) / placement.scale for line in lines], style)

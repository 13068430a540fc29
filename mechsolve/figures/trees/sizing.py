"""How large each body is drawn."""

import math
from collections import Counter

from mechsolve.document.scenes.plane import parallel, unit
from mechsolve.figures.trees.partial_placement import PartialPlacement, spread
from mechsolve.figures.trees.placed import BOWL, Placed
from mechsolve.figures.trees.sizes import extent
from mechsolve.model.constraints import Cable
from mechsolve.model.constraints.contact import contacts_in
from mechsolve.model.fields import Place
from mechsolve.model.joints import Guided, Rolling, TrackRolling
from mechsolve.model.mechanism import Body
from mechsolve.model.shapes import Block, Link, Plate, Round

# Half the width and height of a block that has no size of its own, in centimetres.
PLATFORM, CART, BLOCK, WEIGHT = 2.7 + 0.32j, 1.15 + 0.5j, 0.8 + 0.5j, 0.55 + 0.4j
COLLAR, RACK = 0.4 + 0.27j, 2.0 + 0.24j
# And of what stands for a moving support: under springs, on wheels, or under a pivot.
PLATE, TRUCK, KNOB = 0.85 + 0.07j, 0.9 + 0.32j, 0.3 + 0.2j


def sized(placement: PartialPlacement, body: Body) -> Placed:
    """The body at the origin, turned as in the pose, and no smaller than is legible."""
    shape, size = body.shape, extent(body.shape, placement.values)
    least = 1.7 if isinstance(shape, Link | Plate) else 1.0
    if isinstance(body.joint, Rolling) and len(placement.connectors_to_parent(body)) > 1:
        least = 2.1  # room for a label between its connectors and the surface
    scale = (
        max(placement.scale, least / size)
        if size and not placement.is_meshed(body) and not contacts_in(placement.mechanism)
        else placement.scale
    )
    turn = unit(placement.number(placement.movement.angle(body.name)))
    turns = bool(placement.movement.omega(body.name))
    placed = Placed(body, placement.values, scale, turn, turns, tilt=turn)
    if isinstance(shape, Block):
        usual = _usual_half(placement, placed)
        wide, high = (
            max(placement.number(side) * scale / 2, 0.22) if side else default
            for side, default in ((shape.width, usual.real), (shape.height, usual.imag))
        )
        if contacts_in(placement.mechanism) and not shape.height:
            # It stands on its point `at`, so that it touches others at the true height.
            high = max(-placed.anchor.imag, 0) or high
        placed.half = complex(wide, high)
        _hollow(placement, placed)
    return placed


def _hollow(placement: PartialPlacement, placed: Placed) -> None:
    """A block that carries a circular track takes the shape of it."""
    joints = (child.joint for child in placement.mechanism.children(placed.body.name))
    tracks = [joint.track for joint in joints if isinstance(joint, TrackRolling)]
    if len(tracks) == 1 and not placed.turns:
        radius = placement.number(tracks[0].radius) * placed.scale
        placed.track = radius * tracks[0].side
        wide = radius * (1 if placed.track > 0 else math.sin(BOWL)) + 0.25
        placed.half = complex(wide, min(placed.half.imag, 0.62))


def _usual_half(placement: PartialPlacement, placed: Placed) -> complex:
    body, mechanism = placed.body, placement.mechanism
    children = mechanism.children(body.name)
    connectors = [
        connector
        for connector in placement.connectors
        if any(end.body == body.name for end in connector.between)
    ]
    upright = isinstance(body.joint, Guided) and parallel(placement.axis(body), 1j)
    if placement.pinion(body):
        return RACK
    if any(map(placement.rides, children)):
        half = PLATFORM
    elif children and not (upright and all(isinstance(c.shape, Round) for c in children)):
        half = CART
    elif isinstance(mechanism.shape(body.parent), Link | Round):
        half = COLLAR
    elif placement.rides(body) or (
        upright and all(isinstance(connector, Cable) for connector in connectors)
    ):
        half = WEIGHT
    else:
        half = BLOCK
    kinds = {connector.kind for connector in placement.connectors}
    if half in (CART, BLOCK) and connectors and not upright and {"spring", "damper"} <= kinds:
        half += 0.12j
    # It reaches the points at which it is held.
    ends = [end for connector in connectors for end in connector.between if end.body == body.name]
    held = {end.point for end in ends if isinstance(end, Place)}
    held |= {child.joint.to.point for child in children} if len(children) > 1 else set()
    points = [
        placed.at(name) / placed.turn for name in (body.shape.points if placed.turns else held)
    ]
    wide = max([half.real, *(abs(point.real) + 0.25 for point in points)])
    bundles = Counter(connector.between for connector in connectors)
    face = spread(max(bundles.values(), default=1)) / 2 + 0.2
    if placed.turns or len(held) > 1 or face < 0.6:
        return complex(wide, half.imag)
    return complex(max(wide, face), half.imag) if upright else complex(wide, max(half.imag, face))

"""Draws springs, dampers, cords and shafts."""

import cmath
import math
from itertools import pairwise

from mechsolve.algebra.sums import Sum
from mechsolve.document.scenes import plane
from mechsolve.document.scenes.scene import Layer, Scene
from mechsolve.document.scenes.strokes import Text
from mechsolve.document.scenes.styles import Style
from mechsolve.document.steps import Step
from mechsolve.figures import marks, symbols
from mechsolve.figures.trees.context import FigureContext
from mechsolve.figures.trees.cords import draw_cords
from mechsolve.figures.trees.partial_placement import spread
from mechsolve.figures.trees.placed import Placed
from mechsolve.figures.trees.routes import Route
from mechsolve.model.constraints import Cable
from mechsolve.model.fields import GROUND
from mechsolve.model.forces import Damper, Force, Spring, Torsion, TorsionSpring
from mechsolve.model.forces.combinations import Arrangement, Combination
from mechsolve.model.joints import Polar, TrackRolling
from mechsolve.model.shapes import Link, Round


def draw_connectors(scene: Scene, drawing: FigureContext) -> None:
    draw_cords(scene, drawing)
    for route in drawing.routes:
        if not drawing.placement.touching_rim(route.connectors[0]):
            _route(scene, drawing, route)


def draw_torsion(scene: Scene, drawing: FigureContext) -> None:
    for force in drawing.mechanism.forces:
        if isinstance(force, Torsion):
            _torsion(scene, drawing, force)


def constants(drawing: FigureContext, force: Force) -> list[Step]:
    """An element's label: its coefficients, and a spring's natural length."""
    law = getattr(force, "law", None)
    named = [force.as_stated().get(key) for key in ("stiffness", "damping", "length")]
    if combination := getattr(force, "combination", None):
        named[:1] = combination.springs
    if law is not None:
        named[:0] = [Sum.of(s) for s in drawing.mechanism.parameters if s in law.value.symbols]
    return drawing.labels.all_given(named)


def _route(scene: Scene, drawing: FigureContext, route: Route) -> None:
    heading, several = route.heading, len(route.connectors) > 1
    stops = []
    for end, sign in zip(route.ends, (1, -1), strict=True):
        # Ties that share one point fan out from a yoke.
        stop = end.clear + heading * sign * 0.22 * (several and not end.flat)
        scene.line(end.point, stop)
        if several and not end.flat:
            scene.line(
                stop + route.lane(route.connectors[0]), stop + route.lane(route.connectors[-1])
            )
        if (
            not end.flat
            and route.connectors[0].kind in ("spring", "damper")
            and not any(
                hasattr(e, "side") and e.body == end.body for e in route.connectors[0].between
            )
        ):
            symbols.pin(scene, end.point)
        stops.append(stop)
    fixed = [end for end in route.ends if end.body == GROUND]
    pivots = [p.base for p in drawing.placement.placed.values()]
    for end in fixed:
        if route.connectors[0].kind == "attraction":
            scene.circle(end.point, 0.45, Style.BLOCK, Layer.BODY)
        elif not any(other.flat for other in route.ends) and all(
            abs(end.point - p) > 0.05 for p in pivots
        ):
            back = heading * (1 if end is route.ends[1] else -1)
            back = max((1, 1j, -1, -1j), key=lambda way: plane.along(back, way))
            symbols.lug(scene, end.point, end.point + back * 0.36, Style.BLOCK)
            symbols.wall(scene, end.point + back * 0.36, -back, 0.5)
    for connector in route.connectors:
        lane = route.lane(connector)
        start, end_ = stops[0] + lane, stops[1] + lane
        if isinstance(connector, Spring) and connector.combination:
            _combination(scene, drawing, connector.combination, start, end_)
        elif isinstance(connector, Spring) and connector.clearance:
            _bumper(scene, drawing, connector, start, end_)
        elif isinstance(connector, Spring | Damper):
            (symbols.spring if isinstance(connector, Spring) else symbols.dashpot)(
                scene, start, end_
            )
            out = plane.direction(lane, heading * 1j if (heading * 1j).imag >= 0 else heading * -1j)
            spots = [start + (end_ - start) * share for share in (0.5, 0.3, 0.7)]
            anchors = [
                (spot + out * side * symbols.COIL, out * side) for side in (1, -1) for spot in spots
            ]
            if isinstance(connector, Damper):
                anchors[1:1] = [(start + (end_ - start) * share, out) for share in (0.82, 0.18)]
            if text := constants(drawing, connector):
                scene.label(text, anchors, priority=1)
        elif isinstance(connector, Cable) and connector.two_sided:
            symbols.bar(scene, start, end_, 0.04, Style.BLOCK, Layer.PART)
        else:
            scene.line(
                start, end_, style=Style.PART if isinstance(connector, Cable) else Style.DATUM
            )


def _bumper(
    scene: Scene, drawing: FigureContext, own: Spring, body: complex, foot: complex
) -> None:
    """It stands on its second end, with a plate toward the first."""
    assert own.clearance and own.law
    plate, across = (body + foot) / 2, plane.direction(foot - body) * 1j
    across = across if across.imag >= 0 else -across
    symbols.spring(scene, plate, foot)
    scene.line(plate - across * 0.22, plate + across * 0.22, style=Style.PISTON)
    anchors = [((plate + foot) / 2 + way * symbols.COIL, way) for way in (across, -across)]
    scene.label(constants(drawing, own), anchors, priority=1)
    if text := drawing.labels.all_given([own.clearance]):
        marks.dimension(scene, body, plate, text)


def _combination(
    scene: Scene, drawing: FigureContext, own: Combination, start: complex, end: complex
) -> None:
    heading, count = plane.direction(end - start), len(own.members)
    out = heading * 1j if (heading * 1j).imag >= 0 else heading * -1j
    if own.arrangement is Arrangement.SERIES:
        stops = [start + (end - start) * k / count for k in range(count + 1)]
        for member, (first, second) in zip(own.members, pairwise(stops), strict=True):
            _combination(scene, drawing, member, first, second)
        for stop in stops[1:-1]:
            scene.circle(stop, 0.04, Style.BOB, Layer.JOINT)
    elif own.arrangement is Arrangement.PARALLEL:
        first, second = start + heading * 0.15, end - heading * 0.15
        lanes = [out * spread(count) * (0.5 - k / (count - 1)) for k in range(count)]
        for tip, yoke in ((start, first), (end, second)):
            scene.line(tip, yoke)
            scene.line(yoke + lanes[0], yoke + lanes[-1])
        for member, lane in zip(own.members, lanes, strict=True):
            _combination(scene, drawing, member, first + lane, second + lane)
    else:
        symbols.spring(scene, start, end)
        anchors = [((start + end) / 2 + way * symbols.COIL, way) for way in (out, -out)]
        scene.label(drawing.labels.given(own.stiffness), anchors, priority=1)


def torsion_centre(drawing: FigureContext, force: Torsion) -> tuple[Placed, complex]:
    """The outer body, and the pivot about which the element is wound."""
    mechanism, placement = drawing.mechanism, drawing.placement
    placed = placement.placed[
        max(force.between, key=lambda name: len(list(mechanism.lineage(name))))
    ]
    return placed, placed.base if isinstance(
        placed.body.joint, Polar | TrackRolling
    ) else placed.anchor


def _torsion(scene: Scene, drawing: FigureContext, force: Torsion) -> None:
    placement, text = drawing.placement, constants(drawing, force)
    placed, centre = torsion_centre(drawing, force)
    others = [placement.placed[n] for n in force.between if n not in (GROUND, placed.body.name)]
    if (
        others
        and others[0].body.name != placed.body.parent
        and abs(others[0].anchor - centre) > 0.5
    ):
        _shaft(scene, placed, others[0], text, isinstance(force, TorsionSpring))
        return
    holder = others[0] if others else None
    if isinstance(force, TorsionSpring):
        _spiral(scene, placed, holder, centre, text)
    else:
        _rotary_dashpot(scene, placed, holder, centre, text)


def _clearest(scene: Scene, centre: complex, radius: float) -> float:
    def crowding(turn: float) -> float:
        sector = plane.path(
            *plane.arc_points(centre, radius, turn - 0.6 / radius, turn + 0.6 / radius)
        )
        return scene.crossings(sector.buffer(0.3)) + 0.3 * abs(math.remainder(turn - 2.8, math.tau))

    return min((math.tau * k / 16 for k in range(16)), key=crowding)


def _spiral(
    scene: Scene, placed: Placed, holder: Placed | None, centre: complex, text: Text
) -> None:
    """Its tail ends on the body that holds it, on the pivot's own wall, or on a wall of its own."""
    if holder and holder.outline.distance(plane.dot_at(centre)) < 0.8:
        inward = plane.direction(holder.com - centre, -1j)
        end = plane.nearest(holder.outline, centre + inward * (0.8 + 0.3j))
    elif placed.stand and not isinstance(placed.body.shape, Round):
        end = centre + placed.stand + plane.direction(placed.stand) * 0.45j
    else:
        radius = placed.radius + 0.4 if isinstance(placed.body.shape, Round) else 0.95
        end = centre + plane.unit(_clearest(scene, centre, radius)) * radius
        symbols.wall(scene, end, plane.direction(centre - end), 0.28)
    symbols.spiral(scene, centre, end)
    anchors = [(centre + out * 0.52, out) for _, out in marks.around(centre, (end - centre) * 1j)]
    scene.label(text, anchors, priority=1)


def _rotary_dashpot(
    scene: Scene, placed: Placed, holder: Placed | None, centre: complex, text: Text
) -> None:
    """On a link it lies against the side that faces away from the angle's mark."""
    if isinstance(placed.body.shape, Link):
        radius = 1.3
        sense = getattr(placed.body.joint, "sense", 1)
        turn = (
            cmath.phase(plane.direction(placed.com - centre, placed.turn)) + sense * 0.66 / radius
        )
    else:
        radius, sense = abs(plane.leaving(placed.outline, centre, 1j) - centre) + 0.4, -1
        turn = _clearest(scene, centre, radius)
    middle = symbols.rotary_dashpot(scene, centre, radius, plane.unit(turn))
    near, far = (
        centre + radius * plane.unit(turn + side * 0.572 / radius) for side in (-sense, sense)
    )
    scene.line(near, plane.nearest(placed.outline, near))
    if holder:
        scene.line(far, plane.nearest(holder.outline, far))
    else:
        symbols.wall(scene, far, plane.direction(far - centre) * -1j * sense, 0.22)
    scene.label(text, [(middle + plane.unit(turn) * 0.12, plane.unit(turn))], priority=1)


def _shaft(scene: Scene, first: Placed, second: Placed, text: Text, elastic: bool) -> None:
    heading = plane.direction(second.anchor - first.anchor)
    start = plane.leaving(first.outline, first.anchor, heading)
    end = plane.leaving(second.outline, second.anchor, -heading)
    side = heading * (1j if elastic else -1j)
    if elastic:
        symbols.bar(scene, first.anchor, second.anchor, 0.08, Style.BLOCK, Layer.GROUND)
    else:
        ends = (
            plane.nearest(p.outline, at + side * 0.4) for p, at in ((first, start), (second, end))
        )
        symbols.dashpot(scene, *ends)
    middle = (start + end) / 2 + side * (0.08 if elastic else 0.55)
    scene.label(text, [(middle, side), (middle, -side)], priority=1)

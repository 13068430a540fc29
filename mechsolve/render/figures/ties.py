"""Draws springs, dampers, cords and shafts."""

import cmath
import math

from mechsolve.algebra.sums import Sum
from mechsolve.model.constraints import Cable
from mechsolve.model.fields import GROUND
from mechsolve.model.forces import Damper, Force, Spring, Torsion, TorsionSpring
from mechsolve.model.joints import Polar, TrackRolling
from mechsolve.model.shapes import Round
from mechsolve.render.figures import marks, plane, symbols
from mechsolve.render.figures.drawing import Drawing
from mechsolve.render.figures.placed import Placed
from mechsolve.render.figures.routes import Route
from mechsolve.render.figures.scene import Layer, Scene


def draw_ties(scene: Scene, drawing: Drawing) -> None:
    for route in drawing.routes:
        _route(scene, drawing, route)
    for force in drawing.mechanism.forces:
        if isinstance(force, Torsion):
            _torsion(scene, drawing, force)


def constants(drawing: Drawing, force: Force) -> str:
    """An element's label: its coefficients, and a spring's natural length."""
    law = getattr(force, "law", None)
    named = [getattr(force, key, None) for key in ("stiffness", "damping", "length")]
    if law is not None:
        named[:0] = [Sum.of(s) for s in drawing.mechanism.parameters if s in law.value.symbols]
    return r",\ ".join(drawing.tex(value) for value in named if value)


def _route(scene: Scene, drawing: Drawing, route: Route) -> None:
    heading, several = route.heading, len(route.ties) > 1
    stops = []
    for end, sign in zip(route.ends, (1, -1), strict=True):
        # Ties that share one point fan out from a yoke.
        stop = end.clear + heading * sign * 0.22 * (several and not end.flat)
        scene.line(end.point, stop)
        if several and not end.flat:
            scene.line(stop + route.lane(route.ties[0]), stop + route.lane(route.ties[-1]))
        if not end.flat and route.ties[0].kind != "cable" and not any(hasattr(e, "side") and e.body == end.body for e in route.ties[0].between):
            symbols.pin(scene, end.point)
        stops.append(stop)
    fixed = [end for end in route.ends if end.body == GROUND]
    pivots = [p.base for p in drawing.sketch.placed.values()]
    for end in fixed:
        if not any(other.flat for other in route.ends) and all(abs(end.point - p) > 0.05 for p in pivots):
            back = heading * (1 if end is route.ends[1] else -1)
            back = max((1, 1j, -1, -1j), key=lambda way: plane.along(back, way))
            symbols.lug(scene, end.point, end.point + back * 0.36, "solid block")
            symbols.wall(scene, end.point + back * 0.36, -back, 0.5)
    for tie in route.ties:
        lane = route.lane(tie)
        start, end_ = stops[0] + lane, stops[1] + lane
        if isinstance(tie, Spring | Damper):
            (symbols.spring if isinstance(tie, Spring) else symbols.dashpot)(scene, start, end_)
            out = plane.direction(lane, heading * 1j if (heading * 1j).imag >= 0 else heading * -1j)
            spots = [start + (end_ - start) * share for share in (0.5, 0.3, 0.7)]
            anchors = [(spot + out * side * symbols.COIL, out * side) for side in (1, -1) for spot in spots]
            if tex := constants(drawing, tie):
                scene.label(tex, anchors, priority=1)
        else:
            scene.line(start, end_, style="part" if isinstance(tie, Cable) else "datum")


def torsion_centre(drawing: Drawing, force: Torsion) -> tuple[Placed, complex]:
    """The outer body, and the pivot about which the element is wound."""
    mechanism, sketch = drawing.mechanism, drawing.sketch
    placed = sketch.placed[max(force.between, key=lambda name: len(list(mechanism.lineage(name))))]
    return placed, placed.base if isinstance(placed.body.joint, Polar | TrackRolling) else placed.anchor


def _torsion(scene: Scene, drawing: Drawing, force: Torsion) -> None:
    sketch, tex = drawing.sketch, constants(drawing, force)
    placed, centre = torsion_centre(drawing, force)
    others = [sketch.placed[n] for n in force.between if n not in (GROUND, placed.body.name)]
    if others and others[0].body.name != placed.body.parent and abs(others[0].anchor - centre) > 0.5:
        _shaft(scene, placed, others[0], tex, isinstance(force, TorsionSpring))
        return
    is_round = isinstance(placed.body.shape, Round)
    radius = placed.radius + 0.4 if is_round else 0.95

    def crowding(turn: float) -> float:
        sector = plane.path(*plane.arc_points(centre, radius, turn - 0.65 / radius, turn + 0.65 / radius))
        return scene.crossings(sector.buffer(0.3)) + 0.3 * abs(math.remainder(turn - 2.8, math.tau))

    heading = plane.unit(min((math.tau * k / 16 for k in range(16)), key=crowding))
    if isinstance(force, TorsionSpring):
        end = centre + heading * radius
        if others and others[0].outline.distance(plane.dot_at(centre)) < 0.5:
            end = plane.nearest(others[0].outline, centre + plane.direction(others[0].com - centre, heading) * 0.8)
        symbols.spiral(scene, centre, end)
        if not others:
            symbols.wall(scene, end, -heading, 0.28)
        scene.label(tex, [(centre + out * 0.52, out) for _, out in marks.around(centre, heading * 1j)], priority=1)
    else:
        middle = symbols.rotary_dashpot(scene, centre, radius, heading)
        turn = cmath.phase(heading)
        near, far = (plane.unit(turn + side * 0.572 / radius) for side in (1, -1))
        scene.line(centre + near * radius, plane.nearest(placed.outline, centre + near * radius))
        if others:
            scene.line(centre + far * radius, plane.nearest(others[0].outline, centre + far * radius))
        else:
            symbols.wall(scene, centre + far * radius, far * 1j, 0.22)
        scene.label(tex, [(middle + heading * 0.12, heading)], priority=1)


def _shaft(scene: Scene, first: Placed, second: Placed, tex: str, elastic: bool) -> None:
    heading = plane.direction(second.anchor - first.anchor)
    start = plane.leaving(first.outline, first.anchor, heading)
    end = plane.leaving(second.outline, second.anchor, -heading)
    side = heading * (1j if elastic else -1j)
    if elastic:
        symbols.bar(scene, first.anchor, second.anchor, 0.08, "solid block", Layer.GROUND)
    else:
        ends = (plane.nearest(p.outline, at + side * 0.4) for p, at in ((first, start), (second, end)))
        symbols.dashpot(scene, *ends)
    middle = (start + end) / 2 + side * (0.08 if elastic else 0.55)
    scene.label(tex, [(middle, side), (middle, -side)], priority=1)

"""The figure of a linkage's velocities or accelerations, and the tables that go with it."""

from typing import Any

from mechsolve.algebra.vectors import vector_sum
from mechsolve.derive.newton_euler.loops import Loop, way_to
from mechsolve.model import dimensions as dim
from mechsolve.model.fields import Place
from mechsolve.render.figures.scene import Scene
from mechsolve.render.figures.tikz import Figure, Panel
from mechsolve.render.loops.page import LinkagePage
from mechsolve.render.loops.polygons import Drawn, Polygon, centred, laid_out, polygon
from mechsolve.render.loops.terms import Side, letter_of, loop_sides, sides_of
from mechsolve.render.tex import numbers

DIMENSIONS = {"velocity": dim.SPEED, "acceleration": dim.ACCELERATION}
ROOM = 8.2 + 7.2j  # centimetres
SHARED_ROOM = 6.2 + 6.2j
MOST_TOGETHER = 8  # sides; with more, each loop gets a polygon of its own


def view(page: LinkagePage, order: str, sides: list[Drawn]) -> dict[str, Any] | None:
    """None if every side is zero."""
    noise = _noise(sides)
    shown = [drawn for drawn in sides if abs(drawn.head - drawn.tail) > noise]
    if not shown:
        return None
    drawn, unit = polygons(page, order, sides), page.unit(DIMENSIONS[order])
    return {
        "figure": _figure(page, drawn, order).tikz,
        "scales": [page.quantity(p.per_centimetre, DIMENSIONS[order], trim=True) for p in drawn],
        "shaded": list(dict.fromkeys(page.the(link) for p in drawn for link in p.shaded)),
        "sides": [_row(page, side, order) for side in shown],
        "zeros": [f"${side.side.name}$" for side in sides if not any(side is s for s in shown)],
        "unit": numbers.unit(unit.text),
        "points": _points(page, order, noise),
    }


def _loops(page: LinkagePage) -> list[Loop]:
    return [condition.loop for condition in page.loops if condition.loop]


def _round(page: LinkagePage, loop: Loop, order: str) -> list[list[Side]]:
    zeros = page.analysis.unaccelerated
    shared = sides_of(page.drawing, loop.shared, order, zeros)
    return [shared + own for own in loop_sides(page.drawing, loop, order, zeros)]


def _to(page: LinkagePage, place: Place, order: str) -> list[Side]:
    way = way_to(page.derivation.newton_euler.movement, place)
    return sides_of(page.drawing, way, order, page.analysis.unaccelerated)


def all_sides(page: LinkagePage, order: str) -> list[Drawn]:
    chains = [chain for loop in _loops(page) for chain in _round(page, loop, order)]
    return laid_out(chains + [_to(page, p, order) for p in page.named_points], page.values)


def _noise(sides: list[Drawn]) -> float:
    return 1e-9 * max((abs(drawn.head) for drawn in sides), default=0) + 1e-13


def _in_one(chain: list[Side]) -> list[Side]:
    """A named point's image needs no construction, so its last two components are drawn as one."""
    if [side.kind for side in chain[-2:]] != ["centripetal", "tangential"]:
        return chain
    *before, normal, last = chain
    if normal.stretch is not last.stretch:
        return chain
    vector = vector_sum([normal.vector, last.vector])
    return [*before, last._replace(name=last.name.replace("^{t}", ""), vector=vector)]


def polygons(page: LinkagePage, order: str, every: list[Drawn]) -> list[Polygon]:
    noise, loops = _noise(every), _loops(page)
    count = sum(abs(d.head - d.tail) > noise for d in every)
    groups = [[loop] for loop in loops] if count > MOST_TOGETHER else [loops]
    found, waiting = [], list(page.named_points)
    for group in groups:
        bodies = {s.leg.body for loop in group for way in loop.ways for s in way}
        named = [p for p in waiting if p.body in bodies or group is groups[-1]]
        waiting = [place for place in waiting if place not in named]
        chains = [chain for loop in group for chain in _round(page, loop, order)]
        sides = laid_out(chains + [_in_one(_to(page, p, order)) for p in named], page.values)
        if any(abs(drawn.head) > noise for drawn in sides):
            links = {place.body: _letters(page, place.body) for place in named}
            room, unit = SHARED_ROOM if groups[1:] else ROOM, page.unit(DIMENSIONS[order])
            title = f"Loop {loops.index(group[0]) + 1}" * (len(groups) > 1)
            found.append(polygon(sides, order, unit, room, links)._replace(title=title))
    return found


def _letters(page: LinkagePage, body: str) -> list[str]:
    movement, shape = page.derivation.newton_euler.movement, page.linkage.shape(body)
    places = (Place(body, point) for point in ("", *shape.own_points, *shape.points))
    lettered = [(place, letter) for place in places if (letter := page.drawing.letter(place))]
    return [letter * bool(movement.velocity(place)) for place, letter in lettered]


def _figure(page: LinkagePage, drawn: list[Polygon], order: str) -> Figure:
    panels = [(one.scene, one.title or f"The {order} polygon") for one in drawn]
    if len(drawn) == 1:
        drawing, scene = page.at_start(4.8 + 4.4j), Scene()
        drawing.draw(scene, pale=True)
        drawing.letter_points(scene)
        panels.insert(0, (scene.finished(), "The linkage at $t=0$"))
    return Figure(
        [Panel(centred(s), f"({x}) {title}") for x, (s, title) in zip("abcd", panels, strict=False)]
    )


def _row(page: LinkagePage, drawn: Drawn, order: str) -> dict[str, Any]:
    side, vector = drawn.side, drawn.head - drawn.tail
    start, end = (letter_of(page.drawing, p) for p in (side.stretch.start, side.stretch.end))
    frame, formula = side.stretch.leg.frame, "" if side.size is None else page.tex(side.size)
    if not formula and side.kind in ("centripetal", "tangential") and start and end:
        turning = frame.omega if order == "velocity" else frame.alpha
        turning = frame.omega**2 if side.kind == "centripetal" else turning
        spin = page.inline.factor(-turning if turning.negative else turning)
        formula = rf"\overline{{{start}{end}}}\,{spin}"
    holder = page.linkage.bodies.get(side.stretch.end.body)
    return {
        "name": side.name,
        "kind": side.kind,
        "joint": holder and holder.joint.kind,
        "line": f"{start}{end}" if start and end else "",
        "formula": formula,
        "size": numbers.number(abs(vector) / page.unit(DIMENSIONS[order]).in_si),
        "bearing": page.bearing(vector),
    }


def _points(page: LinkagePage, order: str, noise: float) -> list[dict[str, str]]:
    """The motion of the points that close loops, of named points and of centres of mass."""
    linkage, movement = page.linkage, page.derivation.newton_euler.movement
    places = [closure.ends[1] for closure in linkage.closures.values()] + page.named_points
    places += [body.com for body in linkage.bodies.values() if body.shape.mass]
    vectors = {
        letter: getattr(movement, order)(place).at(page.values)
        for place in places
        if (letter := page.drawing.letter(place)) and movement.velocity(place)
    }
    unit = page.unit(DIMENSIONS[order])
    return [
        {"name": rf"\mathbf{{{order[0]}}}_{{{letter}}}"}
        | {
            key: numbers.number(part / unit.in_si * (abs(part) > noise))
            for key, part in (("x", vector.real), ("y", vector.imag), ("size", abs(vector)))
        }
        for letter, vector in vectors.items()
    ]

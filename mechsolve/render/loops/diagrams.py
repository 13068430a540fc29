"""The figure of a linkage's velocities or accelerations, and the tables that go with it."""

from typing import Any

from mechsolve.figures.linkages import polygon_figure, polygon_layout
from mechsolve.figures.linkages.polygon_layout import LaidSide, noise_of, polygons
from mechsolve.model import dimensions as dim
from mechsolve.render.loops.page import LinkagePage
from mechsolve.render.loops.terms import letter_of
from mechsolve.render.tex import numbers

DIMENSIONS = {"velocity": dim.SPEED, "acceleration": dim.ACCELERATION}


def view(page: LinkagePage, order: str, sides: list[LaidSide]) -> dict[str, Any] | None:
    """None if every side is zero."""
    noise = noise_of(sides)
    shown = [drawn for drawn in sides if abs(drawn.head - drawn.tail) > noise]
    if not shown:
        return None
    unit = page.unit(DIMENSIONS[order])
    drawn = polygons(page.new.drawing, order, page.named_points, unit)
    return {
        "figure": page.drawing.written(polygon_figure(page.new.drawing, order, drawn)).tikz,
        "scales": [page.quantity(p.per_centimetre, DIMENSIONS[order], trim=True) for p in drawn],
        "shaded": list(dict.fromkeys(page.the(link) for p in drawn for link in p.shaded)),
        "sides": [_row(page, side, order) for side in shown],
        "zeros": [f"${side.side.name}$" for side in sides if not any(side is s for s in shown)],
        "unit": numbers.unit(unit.text),
        "points": _points(page, order, noise),
    }


def all_sides(page: LinkagePage, order: str) -> list[LaidSide]:
    sides: Any = polygon_layout.all_sides(page.new.drawing, order, page.named_points)
    tex = page.write.formulae
    return [
        laid._replace(side=laid.side._replace(name=tex(laid.side.name).replace(r"^{\prime }", "'")))
        for laid in sides
    ]


def _row(page: LinkagePage, drawn: LaidSide, order: str) -> dict[str, Any]:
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

"""The velocity and the acceleration analysis, with their polygons."""

from typing import Any

from sympy import Symbol

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.rates import ddot, dot
from mechsolve.algebra.sums import ONE
from mechsolve.derive.loops.stages import Condition, Solved, Stage
from mechsolve.derive.newton_euler.loops import Way, way_to
from mechsolve.model import dimensions as dim
from mechsolve.render.figures.scene import Scene
from mechsolve.render.figures.tikz import Figure, Panel
from mechsolve.render.loops.page import LinkagePage
from mechsolve.render.loops.polygons import Drawn, Polygon, centred, polygon
from mechsolve.render.loops.position import component_lines, linear_line, references
from mechsolve.render.loops.terms import Side, letter_of, sides_of
from mechsolve.render.tex import numbers
from mechsolve.render.tex.display import LINE, Line
from mechsolve.render.tex.metrics import width
from mechsolve.render.tex.printer import BREAK

_RATES = {"velocity": dot, "acceleration": ddot}
_DIMENSIONS = {"velocity": dim.SPEED, "acceleration": dim.ACCELERATION}


def view(page: LinkagePage, order: str) -> dict[str, Any]:
    linkage, rate = page.linkage, _RATES[order]
    drawn = polygon_of(page, order) if page.numeric else None
    return {
        "order": order,
        "coriolis": any(s.kind == "Coriolis" for chain in _chains(page, order) for s in chain),
        "slides": any("'" in s.name for chain in _chains(page, order) for s in chain),
        "steady": page.symbols(list(page.analysis.unaccelerated)),
        "given": [page.stated(rate(q)) for q in linkage.motion],
        "free": [page.stated(rate(q)) for q in linkage.independent],
        "stages": [_stage(page, stage, order) for stage in page.analysis.stages if stage.unknowns],
        "figure": drawn and _figure(page, drawn, order).tikz,
        "scale": drawn and page.quantity(drawn.per_centimetre, _DIMENSIONS[order], trim=True),
        "sides": [_row(page, side, drawn, order) for side in drawn.sides] if drawn else [],
        "unit": numbers.unit(page.unit(_DIMENSIONS[order]).text),
        "points": _points(page, order) if page.numeric else [],
    }


def _sides(page: LinkagePage, way: Way, order: str) -> list[Side]:
    return sides_of(page.drawing, way, order, page.analysis.unaccelerated)


def _chains(page: LinkagePage, order: str) -> list[list[Side]]:
    loops = [condition.loop for condition in page.loops if condition.loop]
    ways = [(*loop.shared, *way) for loop in loops for way in loop.ways]
    ways += [way_to(page.derivation.newton_euler.movement, place) for place in page.named_points]
    return [_sides(page, way, order) for way in ways]


def polygon_of(page: LinkagePage, order: str) -> Polygon | None:
    return polygon(_chains(page, order), page.values, order, page.unit(_DIMENSIONS[order]))


def _figure(page: LinkagePage, drawn: Polygon, order: str) -> Figure:
    drawing, scene = page.at_start(4.8 + 4.2j), Scene()
    drawing.draw(scene, pale=True)
    drawing.letter_points(scene)
    pose = Panel(centred(scene.finished()), "(a) The linkage at $t=0$")
    return Figure([pose, Panel(centred(drawn.scene), f"(b) The {order} polygon")])


def _row(page: LinkagePage, drawn: Drawn, whole: Polygon, order: str) -> dict[str, Any]:
    side, vector = drawn.side, drawn.head - drawn.tail
    zero = abs(vector) < 1e-8 * whole.per_centimetre
    start, end = (letter_of(page.drawing, p) for p in (side.stretch.start, side.stretch.end))
    size = side.size
    if size is None and side.kind in ("centripetal", "tangential") and start and end:
        frame = side.stretch.leg.frame
        turning = (
            frame.omega**2
            if side.kind == "centripetal"
            else frame.omega
            if order == "velocity"
            else frame.alpha
        )
        spin = page.inline.factor(-turning if turning.negative else turning)
        formula = rf"\overline{{{start}{end}}}\,{spin}"
    else:
        formula = page.tex(size) if size is not None else ""
    return {
        "name": side.name,
        "kind": side.kind,
        "line": f"{start}{end}" if start and end else "",
        "formula": formula,
        "size": "0" if zero else numbers.number(abs(vector) / page.unit(_DIMENSIONS[order]).in_si),
        "bearing": "" if zero else page.bearing(vector),
    }


def _vector_equation(page: LinkagePage, condition: Condition, order: str) -> str | None:
    if condition.loop is None:
        return None
    sums = ("+".join(s.name for s in _sides(page, way, order)) for way in condition.loop.ways)
    return f"{BREAK}=".join(text.replace("+", f"{BREAK}+") or r"\mathbf{0}" for text in sums)


def _stage(page: LinkagePage, stage: Stage, order: str) -> dict[str, Any]:
    unknowns = [_RATES[order](q) for q in stage.unknowns]
    formulae = stage.formulae.get(order, [])
    return {
        "conditions": [
            {
                "name": page.loop(c),
                "vectors": _vector_equation(page, c, order),
                "lines": component_lines(page, c, order),
            }
            for c in stage.conditions
        ],
        "refs": references(page, stage, order),
        "unknowns": page.symbols(unknowns),
        "formulae": [_solved(page, solved, order) for solved in formulae],
        "numbers": _numeric(page, stage, order, unknowns) if page.numeric and not formulae else [],
        "results": [page.stated(name) for name in unknowns] if page.numeric else [],
    }


def _solved(page: LinkagePage, solved: Solved, order: str) -> Line:
    """The formula, then with its numbers if they fit on a line, then its value."""
    forms = [page.math.ratio(solved.numerator, solved.denominator)]
    if page.numeric and solved.numerator:
        values = page.values | {
            name: page.cleaned(name) for name in page.linkage.variables & page.values.keys()
        }
        top, bottom = (page.substituted(x, values, {}) for x in solved[1:])
        numbers_ = top if solved.denominator == ONE else rf"\frac{{{top}}}{{{bottom}}}"
        simple = len(solved.value.symbols) < 2
        forms += [numbers_] * (max(width(top), width(bottom)) < LINE - 50 and not simple)
        forms.append(page.value(solved.unknown) or "")
    label = page.label(order, solved.unknown)
    return Line(page.math(solved.unknown), f"{BREAK}=".join(forms), label)


def _numeric(page: LinkagePage, stage: Stage, order: str, unknowns: list[Symbol]) -> list[Line]:
    def in_si(dimension: dim.Dimension | None) -> float:
        return page.linkage.units.coherent(dimension or dim.NUMBER).in_si

    size, lines = in_si(dim.LENGTH), []
    for equation in (e for c in stage.conditions for e in c.equations(order) if e.residual):
        terms = [
            (
                evaluate(equation.residual.diff(u), page.values) * in_si(page.dimension(u)) / size,
                page.math(u),
            )
            for u in unknowns
        ]
        lines.append(
            linear_line(terms, -evaluate(equation.residual.at_zero(unknowns), page.values) / size)
        )
    return lines


def _points(page: LinkagePage, order: str) -> list[dict[str, str]]:
    """The motion of the points that close loops, of named points and of centres of mass."""
    linkage, movement = page.linkage, page.derivation.newton_euler.movement
    places = [closure.ends[1] for closure in linkage.closures.values()] + page.named_points
    places += [body.com for body in linkage.bodies.values() if body.shape.mass]
    vectors = {
        letter: getattr(movement, order)(place).at(page.values)
        for place in places
        if (letter := page.drawing.letter(place)) and movement.velocity(place)
    }
    noise, unit = 1e-9 * max(map(abs, vectors.values()), default=0), page.unit(_DIMENSIONS[order])
    return [
        {"name": rf"\mathbf{{{order[0]}}}_{{{letter}}}"}
        | {
            key: numbers.number(part / unit.in_si * (abs(part) > noise))
            for key, part in (("x", vector.real), ("y", vector.imag), ("size", abs(vector)))
        }
        for letter, vector in vectors.items()
    ]


def formulae(page: LinkagePage) -> list[Line]:
    """For the key of a problem that has no numbers."""
    orders = (order for order in _RATES if order in page.sections)
    solved = (
        (s, o) for o in orders for stage in page.analysis.stages for s in stage.formulae.get(o, ())
    )
    return [_solved(page, *pair)._replace(label=None) for pair in solved]

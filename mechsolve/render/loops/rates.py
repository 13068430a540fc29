"""The velocity and the acceleration analysis, with their polygons."""

from typing import Any

from sympy import Symbol

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.rates import ddot, dot
from mechsolve.algebra.sums import ONE, Sum
from mechsolve.derive.loops.stages import Condition, Solved, Stage
from mechsolve.model import dimensions as dim
from mechsolve.model.shapes import Particle
from mechsolve.render.loops import diagrams
from mechsolve.render.loops.page import LinkagePage
from mechsolve.render.loops.position import component_lines, linear_line, references
from mechsolve.render.loops.terms import loop_sides
from mechsolve.render.tex.display import LINE, Line
from mechsolve.render.tex.metrics import width
from mechsolve.render.tex.printer import BREAK

_RATES = {"velocity": dot, "acceleration": ddot}


def view(page: LinkagePage, order: str) -> dict[str, Any]:
    linkage, rate = page.linkage, _RATES[order]
    drawn = diagrams.all_sides(page, order)
    sides = [side for side, _, _ in drawn]
    unsteady = [q for q in linkage.motion if rate(q) not in page.analysis.unaccelerated]
    return {
        "order": order,
        "coriolis": any(side.kind == "Coriolis" for side in sides),
        "slides": any("'" in side.name for side in sides),
        "steady": page.symbols(list(page.analysis.unaccelerated)),
        "given": [page.stated(rate(q)) for q in unsteady],
        "free": [page.stated(rate(q)) for q in linkage.independent],
        "stages": [_stage(page, stage, order) for stage in page.analysis.stages if stage.unknowns],
        "turning": turning(page, order) if page.numeric else [],
        "diagram": diagrams.view(page, order, drawn) if page.numeric else None,
    }


def turning(page: LinkagePage, order: str) -> list[dict[str, Any]]:
    """The size and the sense of the turning of each link that the loops move."""
    linkage, found = page.linkage, []
    values, dimension = page.rounded, dim.RATE if order == "velocity" else dim.RATE**2
    for link in list(page.analysis.chain.numbers)[1:]:
        spin = page.turn(link).omega if order == "velocity" else page.turn(link).alpha
        own = isinstance(link, int) or not (
            isinstance(linkage.shape(link), Particle) or linkage.bodies[link].joint.kind == "slider"
        )
        follows = spin.has([_RATES[order](q) for q in linkage.dependent])
        if own and follows and (value := evaluate(spin, values)):
            size = page.quantity(abs(value), dimension)
            found.append({"link": page.link(link), "size": size, "clockwise": value < 0})
    return found


def _vector_equation(page: LinkagePage, condition: Condition, order: str) -> str | None:
    if condition.loop is None:
        return None
    ways = loop_sides(page.drawing, condition.loop, order, page.analysis.unaccelerated)
    return "=".join("+".join(side.name for side in way) or r"\mathbf{0}" for way in ways)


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
        "direct": bool(stage.explicit),
        "formulae": [_solved(page, solved, order) for solved in formulae],
        "numbers": _numeric(page, stage, order, unknowns) if page.numeric and not formulae else [],
        "results": [page.stated(name) for name in unknowns] if page.numeric else [],
    }


def _solved(page: LinkagePage, solved: Solved, order: str) -> Line:
    """The formula, then with its numbers if they fit on a line, then its value."""
    forms = [page.math.ratio(solved.numerator, solved.denominator)]
    if page.numeric and solved.numerator:
        top, bottom = (page.in_numbers(_without_zeros(page, part)) for part in solved[1:])
        fraction = top if solved.denominator == ONE else rf"\frac{{{top}}}{{{bottom}}}"
        plain = top == "0" or len(solved.value.symbols) < 2
        forms += [fraction] * (max(width(top), width(bottom)) < LINE - 50 and not plain)
        forms.append(page.value(solved.unknown) or "")
    label = page.label(order, solved.unknown)
    return Line(page.math(solved.unknown), f"{BREAK}=".join(forms), label)


def _without_zeros(page: LinkagePage, value: Sum) -> Sum:
    """A person drops the terms of rates that are zero before putting in numbers."""
    rates = page.linkage.rates | page.linkage.accelerations
    return value.at_zero([name for name in rates if not page.rounded[name]])


def _numeric(page: LinkagePage, stage: Stage, order: str, unknowns: list[Symbol]) -> list[Line]:
    def in_si(dimension: dim.Dimension | None) -> float:
        return page.kinematic_unit(dimension or dim.NUMBER).in_si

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


def formulae(page: LinkagePage) -> list[Line]:
    """For the key of a problem that has no numbers."""
    orders = (order for order in _RATES if order in page.sections)
    solved = (
        (s, o) for o in orders for stage in page.analysis.stages for s in stage.formulae.get(o, ())
    )
    return [_solved(page, *pair)._replace(label=None) for pair in solved]

"""The velocity analysis and the acceleration analysis."""

from dataclasses import dataclass

from sympy import Symbol

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.rates import ddot, dot
from mechsolve.algebra.steps import Equation
from mechsolve.algebra.sums import ONE
from mechsolve.analyses.linkages import polygons
from mechsolve.analyses.linkages.arithmetic import (
    counted_in,
    kinematic_numbers,
    linear_sides,
    with_any,
)
from mechsolve.analyses.linkages.components import Components, components
from mechsolve.analyses.linkages.meanings import turning_of
from mechsolve.analyses.linkages.page import LinkagePage
from mechsolve.derive.loops.pairs import Link
from mechsolve.derive.loops.stages import Condition, Solved, Stage
from mechsolve.document import mathematics as m
from mechsolve.document.mathematics import Name
from mechsolve.document.metrics import LINE, width
from mechsolve.document.pages import View
from mechsolve.document.steps import Step
from mechsolve.document.words import Phrase
from mechsolve.figures.linkages.polygon_layout import all_sides
from mechsolve.figures.linkages.sides import loop_sides
from mechsolve.figures.trees.terms import Order
from mechsolve.model import dimensions as dim
from mechsolve.model.interfaces import Turn
from mechsolve.model.shapes import Particle

_RATE = {Order.VELOCITY: dot, Order.ACCELERATION: ddot}
_TURNING = {Order.VELOCITY: dim.RATE, Order.ACCELERATION: dim.RATE**2}


@dataclass(frozen=True)
class Solving:
    """The constraints that are solved together."""

    constraints: list[Components]
    unknowns: list[Name]
    direct: bool  # each equation gives one unknown
    formulae: list[Step]
    in_numbers: list[Step]  # the equations, where there are no formulae
    results: list[Step]


@dataclass(frozen=True)
class Turning:
    link: Phrase
    size: Step
    clockwise: bool


@dataclass(frozen=True)
class RatesView(View):
    template = "linkages/rates"

    order: Order
    numeric: bool
    loops: int
    length_unit: str
    slides: bool  # on a turning link
    coriolis: bool
    steady: list[Name]
    given: list[Step]
    free: list[Step]  # the rates of the independent coordinates
    stages: list[Solving]
    turning: list[Turning]
    polygons: polygons.Polygons | None


@dataclass(frozen=True)
class RatesKey(View):
    template = "linkages/rates-key"

    values: list[Step]
    formulae: list[Step]


def view(page: LinkagePage, order: Order) -> RatesView:
    linkage, rate, numeric = page.linkage, _RATE[order], page.numeric
    sides = all_sides(page.drawing, order, page.named_points)
    legs = [laid.side.stretch.leg for laid in sides]
    unsteady = [q for q in linkage.motion if rate(q) not in page.analysis.unaccelerated]
    links = list(page.analysis.chain.numbers)[1:] if numeric else []
    return RatesView(
        order=order,
        numeric=numeric,
        loops=len(page.loops),
        length_unit=page.kinematic_unit(dim.LENGTH).text,
        slides=any(leg.velocity and leg.frame.omega for leg in legs),
        coriolis=any(laid.side.kind == "Coriolis" for laid in sides),
        steady=list(map(page.name, page.analysis.unaccelerated)),
        given=[page.stated(rate(q)) for q in unsteady] if numeric else [],
        free=[page.stated(rate(q)) for q in linkage.independent] if numeric else [],
        stages=[_solving(page, stage, order) for stage in page.analysis.stages if stage.unknowns],
        turning=[own for link in links if (own := _turning(page, link, order))],
        polygons=polygons.view(page, order, sides) if numeric else None,
    )


def key(page: LinkagePage, section: RatesView) -> RatesKey:
    if page.numeric:
        joints = (q for q in page.linkage.owners if q in page.linkage.dependent)
        return RatesKey([page.stated(_RATE[section.order](q)) for q in joints], [])
    return RatesKey([], [step.numbered(None) for own in section.stages for step in own.formulae])


def turn_of(page: LinkagePage, link: Link) -> Turn:
    if isinstance(link, str):
        return page.derivation.newton_euler.movement.turns[link]
    return page.linkage.closures[link].bridge(Turn()).frame


def _turning(page: LinkagePage, link: Link, order: Order) -> Turning | None:
    """Of a link that the loops turn."""
    linkage, turn = page.linkage, turn_of(page, link)
    body = linkage.bodies[link] if isinstance(link, str) else None
    if body and (isinstance(body.shape, Particle) or body.joint.kind == "slider"):
        return None
    spin = turn.omega if order == Order.VELOCITY else turn.alpha
    value = page.cleaned(evaluate(spin, page.values), _TURNING[order])
    if not value or not spin.has(list(map(_RATE[order], linkage.dependent))):
        return None
    clockwise, true = value < 0, turning_of(page, link, order)
    size = page.valued(abs(value), _TURNING[order], -true if clockwise else true)
    return Turning(page.link(link), size, clockwise)


def _loop(page: LinkagePage, condition: Condition, order: Order) -> Components:
    ways = loop_sides(page.drawing, condition.loop, order) if condition.loop else []
    return components(page, condition, order.value, [[side.name for side in way] for way in ways])


def _solving(page: LinkagePage, stage: Stage, order: Order) -> Solving:
    unknowns, formulae = list(map(_RATE[order], stage.unknowns)), stage.formulae.get(order, [])
    equations = [e for own in stage.conditions for e in own.equations(order) if e.residual]
    in_numbers = page.numeric and not formulae
    return Solving(
        constraints=[_loop(page, condition, order) for condition in stage.conditions],
        unknowns=list(map(page.name, unknowns)),
        direct=bool(stage.explicit),
        formulae=[
            _solved(page, own).numbered(page.label(order.value, own.unknown)) for own in formulae
        ],
        in_numbers=[_in_numbers(page, e, unknowns) for e in equations] if in_numbers else [],
        results=list(map(page.stated, unknowns)) if in_numbers else [],
    )


def _solved(page: LinkagePage, solved: Solved) -> Step:
    """The formula, then with its numbers if they fit on a line, then its value."""
    unknown, numerator, denominator = solved
    dimension, formula = page.dimension(unknown), page.math.ratio(numerator, denominator)
    assert dimension is not None
    general = page.on_assembly(page.name(unknown), formula, dimension=dimension)
    if not page.numeric or not numerator:
        return general
    top, bottom = (kinematic_numbers(page, part) for part in (numerator, denominator))
    members = list(general.members)
    useful = top != m.of(0) and len(solved.value.symbols) > 1
    if useful and max(width(top), width(bottom)) < LINE - 50:
        fraction = top if denominator == ONE else top / bottom
        members.append(m.InUnits(fraction, scale=page.kinematic_unit(dimension).in_si))
    members.append(page.stated(unknown).members[-1])
    return page.step(*members, on=page.at_start, scale=page.usual(dimension))


def _in_numbers(page: LinkagePage, equation: Equation, unknowns: list[Symbol]) -> Step:
    residual, length = equation.residual, page.kinematic_unit(dim.LENGTH).in_si
    dimensions = {u: page.dimension(u) or dim.NUMBER for u in unknowns}
    terms = []
    for u, dimension in dimensions.items():
        slope = evaluate(residual.diff(u), page.values)
        slope = page.cleaned(slope, dim.NUMBER if dimension.length else dim.LENGTH)
        unit = page.kinematic_unit(dimension).in_si
        terms.append((slope * unit / length, counted_in(page, u, page.kinematic_unit)))
    each_term = dim.Dimension(length=1, time=dimensions[unknowns[0]].time)
    rest = page.cleaned(evaluate(residual.at_zero(unknowns), page.values), each_term)
    sides = linear_sides(terms, -rest / length)
    return page.equation(*sides, residual, factor=1 / length, on=page.at(*with_any(page, unknowns)))

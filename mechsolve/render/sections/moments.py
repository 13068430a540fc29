"""The moment that a question is about: how it is found, and the state there."""

import math
from typing import Any

from sympy import Symbol

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.rates import TIME, ddot, dot
from mechsolve.algebra.signs import has_value, roots
from mechsolve.algebra.steps import Equation
from mechsolve.algebra.sums import Sum, is_root, symbol
from mechsolve.algebra.tidy import simplest, size
from mechsolve.derive.instants import start_state
from mechsolve.model import dimensions as dim
from mechsolve.model.dimensions import Dimension
from mechsolve.model.questions import LetsGo, Reaches
from mechsolve.render.page import Page
from mechsolve.render.sections.reactions import force_dimensions, in_motion
from mechsolve.render.tex import numbers
from mechsolve.render.tex.display import LINE, Line
from mechsolve.render.tex.metrics import width
from mechsolve.render.tex.printer import BREAK
from mechsolve.render.words import MechanismSheet
from mechsolve.verify.findings import Finding

EQUALS = f"{BREAK}="


def condition(page: MechanismSheet, when: Reaches | LetsGo | None) -> str | None:
    return (
        f"{page.tex(when.variable)}={_setting(page, when)}" if isinstance(when, Reaches) else None
    )


def _setting(page: MechanismSheet, when: Reaches) -> str:
    if when.setting.written and not when.setting.value.symbols and when.setting.written.unit.text:
        return numbers.stated(when.setting.written)
    if when.setting.value.symbols:
        return page.tex(when.setting.value)
    unit = page.mechanism.units.coherent(page.mechanism.dimension_of(when.variable) or dim.NUMBER)
    return numbers.quantity(evaluate(when.setting.value, {}), unit, trim=True)


def _dimensions(page: Page) -> dict[Symbol, Dimension]:
    marks = start_state(page.derivation, marks=True)
    found = {
        v.expr: d
        for s, v in marks.items()
        if v.lone_symbol is not None and (d := page.mechanism.dimension_of(s))
    }
    return found | force_dimensions(page) | dict.fromkeys(page.lengths, dim.LENGTH)


def worked(
    page: Page, finding: Finding, formula: Sum, result: str | None, dimension: Dimension | None
) -> str:
    """Formula = numbers put in = result, leaving out any part that repeats the one before."""
    parts = [page.math.whole(formula)]
    if result is not None:
        put_in = page.substituted(formula, finding.moment.values, _dimensions(page))
        useful = size(formula) > 2 and formula.symbols and width(put_in) < 2 * LINE
        parts += [put_in] * bool(useful and _holds_in_any_units(page, finding, formula, dimension))
        parts += [result] * (result != parts[0])
    return EQUALS.join(parts)


def _holds_in_any_units(
    page: Page, finding: Finding, formula: Sum, dimension: Dimension | None
) -> bool:
    """A bare number in a law of time is SI, so it cannot stand beside feet and pounds."""
    values, dimensions = finding.moment.values, _dimensions(page)

    def unit(of: Dimension | None) -> float:
        return page.mechanism.units.coherent(of).in_si if of else 1

    scaled = {
        name: values[name] / unit(dimensions.get(name) or page.mechanism.dimension_of(name))
        for name in formula.symbols
    }
    return has_value(formula, scaled) and math.isclose(
        evaluate(formula, scaled) * unit(dimension), evaluate(formula, values), abs_tol=1e-9
    )


def _marks(page: Page, finding: Finding) -> list[str]:
    """The initial values that stay symbols in the working."""
    marks, exact = start_state(page.derivation, marks=True), start_state(page.derivation)
    values, dimension_of = finding.moment.values, page.mechanism.dimension_of
    return [
        f"{page.tex(mark)}={page.quantity(values[mark.expr], dimension_of(s), trim=True)}"
        for s, mark in marks.items()
        if s not in exact
    ]


def energy(page: Page, finding: Finding) -> dict[str, Any]:
    route, finished, values = finding.route, page.derivation.finished, finding.moment.signs.given
    assert route is not None
    stored = finished(route.kinetic) + page.derivation.lagrange.potential
    square = simplest(route.speed_squared, values)
    speed, ref = page.once(
        Line(page.math(Sum.of(dot(route.coordinate)) ** 2), page.math.whole(square))
    )
    return {
        "works": bool(route.work),
        "marks": _marks(page, finding),
        "momenta": [page.line(momentum) for momentum in route.momenta],
        "rates": [
            f"{page.math(name)}={page.math.whole(simplest(rate, values))}"
            for name, rate in route.rates.items()
        ],
        "balance": [page.line(Equation(stored, finished(route.start + route.work)))],
        "speed": speed,
        "ref": ref,
    }


def uniform(page: Page, finding: Finding) -> dict[str, Any]:
    route, when = finding.uniform, finding.question.when
    assert route is not None and isinstance(when, Reaches)
    timed = when.variable != TIME and finding.measure.name != TIME
    time = page.seconds(finding.moment.values[TIME]) if page.mechanism.has_numbers else None
    return {
        "marks": _marks(page, finding),
        "steady": route.steady,
        "constants": _once_each(page, accelerations(page, finding, page.mechanism.accelerations)),
        "laws": page.once(
            *(Line(page.math(s), page.math.whole(law)) for s, law in route.laws.items())
        )
        if route.laws
        else ([], "the given motion"),
        "time": [Line("t", worked(page, finding, route.time, time, dim.DURATION))]
        if timed
        else None,
    }


def _once_each(page: Page, lines: list[Line]) -> tuple[list[Line], list[str]]:
    results = [page.once(line) for line in lines]
    return [line for shown, _ in results for line in shown], [ref for _, ref in results]


def vanishing_force(page: Page, finding: Finding) -> list[Line] | None:
    if finding.trigger is None:
        return None
    force = finding.trigger.size
    forms = [page.math(force)] * (force.lone_symbol is not None) + [
        page.math(in_motion(page, force))
    ]
    if finding.route:
        forms.append(page.math(finding.moment.formula(force, finding.solved)))
    first, *others = dict.fromkeys(forms)
    return [Line(first, EQUALS.join([*others, "0"]))]


def position(page: Page, finding: Finding) -> list[Line] | None:
    """Where a force vanishes or a rate has its value, if position enters through one atom."""
    route, moment, when = finding.route, finding.moment, finding.question.when
    if route and finding.trigger:
        zero = moment.formula(finding.trigger.size, finding.solved).opened()
    elif route and isinstance(when, Reaches) and when.variable == dot(route.coordinate):
        zero = (route.speed_squared - Sum.of(when.variable) ** 2).subs(moment.known).opened()
    else:
        return None
    moving = [atom for atom in zero.atoms if route.coordinate in atom.free_symbols]
    if len(moving) != 1 or any(p < 0 for m in zero.terms for a, p in m if a in moving):
        return None
    unknown = symbol("_unknown")
    plain = zero.rewrite(lambda atom, power: Sum.of(unknown) ** power if atom in moving else None)
    value = evaluate(Sum.of(moving[0]), moment.values)
    fitting = [
        formula
        for formula in roots(plain, unknown, moment.signs)
        if has_value(formula, moment.values)
        and math.isclose(evaluate(formula, moment.values), value, rel_tol=1e-6, abs_tol=1e-8)
    ]
    if not fitting:
        return None
    quadratic = any(map(is_root, fitting[0].atoms))
    formula = fitting[0] if quadratic else simplest(fitting[0], moment.signs.given)
    dimension = page.mechanism.dimension_of(moving[0])
    number = page.quantity(value, dimension) if page.mechanism.has_numbers else None
    return [Line(page.math(moving[0]), worked(page, finding, formula, number, dimension))]


def state(page: Page, finding: Finding, wanted: frozenset[Symbol]) -> list[str]:
    mechanism, moment, when = page.mechanism, finding.moment, finding.question.when
    names = [s for q in (*mechanism.independent, *mechanism.motion) for s in (q, dot(q))]
    names += [*map(ddot, mechanism.motion), *mechanism.inputs]
    if finding.uniform:
        names = [s for s in names if s in mechanism.time_functions and s not in moment.known]
    if finding.route:
        names = [finding.route.coordinate, dot(finding.route.coordinate)]
        wanted |= set(names)
    found = []
    for name in names:
        if (
            name in wanted
            and name != getattr(when, "variable", None)
            and name != getattr(finding.question.subject, "expr", None)
        ):
            value = moment.known.get(name)
            if value is not None and (value.symbols or not mechanism.has_numbers):
                found.append(f"{page.tex(name)}={page.tex(value)}")
            elif mechanism.has_numbers or not (when or finding.question.extreme):
                number = moment.values[name] if abs(moment.values[name]) > 1e-7 else 0
                text = page.quantity(number, mechanism.dimension_of(name), trim=not when)
                found.append(f"{page.tex(name)}={text}")
    lengths = [a for a in page.lengths if any(f.expr.has(a) for f in finding.formulae)]
    return found + [
        f"{page.tex(atom)}={page.quantity(evaluate(Sum.of(atom), moment.values), dim.LENGTH)}"
        for atom in lengths * mechanism.has_numbers
    ]


def accelerations(page: Page, finding: Finding, needed: frozenset[Symbol]) -> list[Line]:
    derivation, lines = page.derivation, []
    solved = finding.uniform.constants if finding.uniform else finding.solved
    for name in (*derivation.accelerations, *derivation.names.frictions.values()):
        if name in needed:
            dimension = page.mechanism.dimension_of(name) or dim.FORCE
            value = round(finding.moment.values[name], 10)
            fixed = not (finding.uniform and solved[name].has([TIME]))
            number = page.quantity(value, dimension) if page.mechanism.has_numbers else None
            text = number
            if name in solved:
                text = worked(page, finding, solved[name], number if fixed else None, dimension)
            if text and not page.has_shown(Line(page.math(name), text)):
                text = (fixed and _answered(page, finding, name) and number) or text
            lines += [Line(page.math(name), text)] if text else []
    return lines


def _answered(page: Page, finding: Finding, name: Symbol) -> bool:
    """Whether an earlier question has worked this acceleration out, perhaps under another name."""
    earlier = page.solution.findings[: page.solution.findings.index(finding)]
    return any(
        [part for part in other.measure.components if part] in ([Sum.of(name)], [-Sum.of(name)])
        and math.isclose(other.moment.values[name], finding.moment.values[name], rel_tol=1e-9)
        for other in earlier
    )


def trials(page: Page, finding: Finding) -> list[dict[str, Any]]:
    """Before the first answer: whether each contact that starts at rest can stay so."""
    return [
        {
            "body": rub.body,
            "needed": f"{page.tex(rub.force)}={page.quantity(needed, dim.FORCE)}",
            "limit": rf"{page.inline.factor(rub.mu_static)}\,{page.tex(rub.normal_name)}"
            f"={page.quantity(limit, dim.FORCE)}",
            "holds": needed <= limit,
        }
        for rub, needed, limit in (finding.trials if finding is page.solution.findings[0] else ())
    ]

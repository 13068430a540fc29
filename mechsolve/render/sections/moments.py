"""The moment that a question is about: how it is found, and the state there."""

from typing import Any

from sympy import Symbol

from mechsolve.algebra.linear import solve_in_turn
from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.rates import ddot, dot
from mechsolve.algebra.steps import Equation
from mechsolve.algebra.sums import Sum, symbol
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
from mechsolve.verify.findings import Finding

EQUALS = f"{BREAK}="


def condition(page: Page, when: Reaches | LetsGo | None) -> str | None:
    return (
        f"{page.tex(when.variable)}={_setting(page, when)}" if isinstance(when, Reaches) else None
    )


def _setting(page: Page, when: Reaches) -> str:
    if when.setting.written and not when.setting.value.symbols and when.setting.written.unit.text:
        return numbers.with_unit(
            numbers.as_written(when.setting.written), when.setting.written.unit.text
        )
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
    return found | force_dimensions(page)


def worked(page: Page, finding: Finding, formula: Sum, result: str | None) -> str:
    """Formula = numbers put in = result, leaving out any part that repeats the one before."""
    parts = [page.math.whole(formula)]
    if result is not None:
        put_in = page.substituted(formula, finding.moment.values, _dimensions(page))
        parts += [put_in] * (
            size(formula) > 2 and bool(formula.symbols) and width(put_in) < 2 * LINE
        )
        parts += [result] * (result != parts[0])
    return EQUALS.join(parts)


def energy(page: Page, finding: Finding) -> dict[str, Any]:
    route, method, moment = finding.route, page.derivation.lagrange, finding.moment
    assert route is not None
    rate = dot(route.coordinate)
    marks = start_state(page.derivation, marks=True)
    exact = start_state(page.derivation)
    energy = page.derivation.finished(method.kinetic) + method.potential
    start = page.derivation.finished(route.start + route.work)
    square = simplest(route.speed_squared, moment.values)
    speed, ref = page.once(Line(page.math(Sum.of(rate) ** 2), page.math.whole(square)))
    given = {
        page.tex(marks[s]): (moment.values[marks[s].expr], page.mechanism.dimension_of(s))
        for s in (route.coordinate, rate)
        if s not in exact
    }
    return {
        "works": bool(route.work),
        "marks": [f"{mark}={page.quantity(*value, trim=True)}" for mark, value in given.items()],
        "balance": [page.line(Equation(energy, start))],
        "speed": speed,
        "ref": ref,
    }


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


def vanishing_position(page: Page, finding: Finding) -> list[Line] | None:
    """Where a force falls to zero, if position enters it through one sine, cosine or length."""
    if finding.trigger is None or finding.route is None:
        return None
    force = finding.moment.formula(finding.trigger.size, finding.solved).opened()
    moving = [atom for atom in force.atoms if page.notation.varies(atom)]
    if len(moving) != 1:
        return None
    unknown = symbol("_unknown")
    linear = force.rewrite(lambda atom, power: Sum.of(unknown) ** power if atom in moving else None)
    solved, _ = solve_in_turn([linear], [unknown])
    if not solved:
        return None
    formula = simplest(solved[unknown], finding.moment.values)
    value = evaluate(formula, finding.moment.values)
    number = page.quantity(value, page.mechanism.dimension_of(moving[0]))
    return [
        Line(
            page.math(moving[0]),
            worked(page, finding, formula, number if page.mechanism.has_numbers else None),
        )
    ]


def state(page: Page, finding: Finding, wanted: frozenset[Symbol]) -> list[str]:
    mechanism, moment, when = page.mechanism, finding.moment, finding.question.when
    names = [s for q in (*mechanism.independent, *mechanism.motion) for s in (q, dot(q))]
    names += [*map(ddot, mechanism.motion), *mechanism.inputs]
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
    return found


def accelerations(page: Page, finding: Finding, needed: frozenset[Symbol]) -> list[Line]:
    derivation, lines = page.derivation, []
    for name in (*derivation.accelerations, *derivation.names.frictions.values()):
        if name in needed and [Sum.of(name)] != [
            part if not part.negative else -part for part in finding.measure.components
        ]:
            dimension = page.mechanism.dimension_of(name) or dim.FORCE
            number = (
                page.quantity(round(finding.moment.values[name], 10), dimension)
                if page.mechanism.has_numbers
                else None
            )
            if name in finding.solved:
                lines.append(
                    Line(page.math(name), worked(page, finding, finding.solved[name], number))
                )
            elif number:
                lines.append(Line(page.math(name), number))
    return lines

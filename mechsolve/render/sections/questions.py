"""Each question as formula, substitution and boxed result."""

import cmath
import math
from collections.abc import Sequence
from typing import Any

from sympy import Symbol

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.rates import TIME, ddot, dot
from mechsolve.algebra.steps import Equation
from mechsolve.algebra.sums import Sum
from mechsolve.algebra.tidy import simplest, size
from mechsolve.algebra.trig import quarter_turns
from mechsolve.derive.instants import start_state
from mechsolve.model import dimensions as dim
from mechsolve.model.dimensions import Dimension
from mechsolve.model.fields import Place
from mechsolve.model.questions import LetsGo, Question, Reaches
from mechsolve.render.figures.kinematic import vector_name
from mechsolve.render.page import Page
from mechsolve.render.sections.frames import Frames, I
from mechsolve.render.sections.kinematics import point_motion
from mechsolve.render.sections.reactions import force_dimensions, in_motion
from mechsolve.render.tex import numbers
from mechsolve.render.tex.display import LINE, Line
from mechsolve.render.tex.metrics import width
from mechsolve.render.tex.notation import symbol_tex
from mechsolve.render.tex.printer import BREAK, unmarked
from mechsolve.verify.findings import Finding

EQUALS = f"{BREAK}="


def view(page: Page, finding: Finding) -> dict[str, Any]:
    question, moment = finding.question, finding.moment
    name, numeric = _name(page, finding), page.mechanism.has_numbers
    parts = (finding.measure.size,) if question.extreme else finding.measure.components
    general = [in_motion(page, part) for part in parts]
    needed = frozenset().union(*(value.symbols for value in general))
    stated = needed | {
        s
        for row in page.derivation.rows.values()
        for s in row.equation.residual.symbols
        if needed & page.mechanism.accelerations
    }
    when = question.when
    earlier = page.solution.findings[: page.solution.findings.index(finding)]
    again = bool(when and earlier and earlier[-1].question.when == when)
    return {
        "again": again,
        "question": question,
        "name": name,
        "element": _element_kind(page, question),
        "motion": _point_motion(page, finding),
        "general": _general(page, name, parts, general),
        "reaches": _reaches(page, when),
        "lets_go": when if isinstance(when, LetsGo) else None,
        "trigger": None if again else _trigger(page, finding),
        "time": page.seconds(moment.values[TIME]) if numeric else None,
        "energy": _energy(page, finding) if finding.route else None,
        "state": _state(
            page, finding, stated | frozenset(page.mechanism.independent if when else ())
        ),
        "friction": [
            (rub.body, mode) for rub, mode in zip(page.derivation.rubs, moment.modes, strict=True)
        ],
        "accelerations": page.once(*lines)
        if (lines := _accelerations(page, finding, needed))
        else None,
        "result": _result(page, finding, name),
        "sign": math.copysign(1, finding.numbers[0]) if finding.numbers[0] and numeric else 0,
    }


def _element_kind(page: Page, question: Question) -> str | None:
    """Of the force or constraint whose tension is asked for."""
    elements: tuple[Any, ...] = (*page.mechanism.forces, *page.mechanism.constraints)
    return next((e.kind for e in elements if e.name == question.subject), None)


def answer(page: Page, finding: Finding) -> dict[str, Any]:
    """For the answer key: the result without its working."""
    question, name = finding.question, _name(page, finding)
    lines = _result(page, finding, name)
    when = question.when
    return {
        "question": question,
        "name": name,
        "element": _element_kind(page, question),
        "reaches": _reaches(page, when),
        "lets_go": when if isinstance(when, LetsGo) else None,
        "result": [_first_and_last(line, page.mechanism.has_numbers) for line in lines],
    }


def _first_and_last(line: Line, numeric: bool) -> Line:
    first, *others = (line.right or "").split(EQUALS)
    short = width(first) < LINE / 2 or not numeric
    return Line(line.left, EQUALS.join([first] * (short or not others) + others[-1:]))


def _reaches(page: Page, when: Reaches | LetsGo | None) -> str | None:
    return (
        f"{page.tex(when.variable)}={_setting(page, when)}" if isinstance(when, Reaches) else None
    )


def _name(page: Page, finding: Finding) -> str:
    question, subject = finding.question, finding.question.subject
    vector = len(finding.formulae) == 2
    if isinstance(subject, Place):
        letter = page.drawing.letter(subject)
        order = "acceleration" if question.quantity == "acceleration" else "velocity"
        return (
            vector_name(order, letter)
            if vector
            else order[0] + (f"_{{{letter}}}" if letter else "")
        )
    if isinstance(subject, Sum) and (subject.lone_symbol is not None or not question.name):
        return page.tex(subject)
    if finding.measure.name in force_dimensions(page):
        return page.tex(finding.measure.components[0])
    if question.quantity == "reaction":
        mark = page.derivation.names.subscript(page.mechanism.bodies[str(subject)])
        return rf"\mathbf{{R}}_{{{mark}}}" if vector else f"R_{{{mark}}}"
    wishes = {"angular_velocity": "omega", "angular_acceleration": "alpha", "tension": "T_s"}
    if question.quantity == "least_mu":
        return r"\mu_{\min}"
    stem = wishes.get(question.quantity, question.name or "y")
    if page.derivation.namer.is_free(stem) or stem == question.name:
        return symbol_tex(stem)
    mark = str(subject)[:3]
    return symbol_tex(
        f"{stem.partition('_')[0]}_{mark if mark.isalpha() and mark.isascii() else 'b'}"
    )


def _point_motion(page: Page, finding: Finding) -> dict[str, Any] | None:
    """The terms and the diagrams of a point that the kinematics have not shown."""
    place = finding.question.subject
    if not isinstance(place, Place) or place.body not in page.mechanism.bodies:
        return None
    earlier = page.solution.findings[: page.solution.findings.index(finding)]
    body, movement = page.mechanism.bodies[place.body], page.derivation.newton_euler.movement
    centre = body.shape.mass and body.shape.point(place.point) == body.shape.point("com")
    known = (centre and "kinematics" in page.sections) or any(
        f.question.subject == place for f in earlier
    )
    if known or len(movement.acceleration_terms(place)) < 2:
        return None
    frames = Frames(page)
    centres = [
        b.com
        for b in page.mechanism.bodies.values()
        if b.shape.mass and "kinematics" in page.sections
    ]
    shown = {
        frames.frames[quarter_turns(t.angle)[0]]
        for c in centres
        for t in movement.acceleration_terms(c)
    }
    return point_motion(page, frames, place, shown, "statement")


def _written(page: Page, parts: Sequence[Sum]) -> str:
    return page.math.whole(parts[0]) if len(parts) == 1 else Frames(page).components(*parts)


def _general(page: Page, name: str, parts: Sequence[Sum], general: list[Sum]) -> list[Line]:
    forces = force_dimensions(page)
    forms = [_written(page, parts)] * any(part.has(forces) for part in parts) + [
        _written(page, general)
    ]
    forms = [
        form for form in dict.fromkeys(forms) if unmarked(form) != name and width(form) < 3 * LINE
    ]
    return [Line(name, EQUALS.join(forms))] if forms else []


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


def _chain(page: Page, finding: Finding, formula: Sum, result: str | None) -> str:
    """Formula = numbers put in = result, leaving out any part that repeats the one before."""
    parts = [page.math.whole(formula)]
    if result is not None:
        put_in = page.substituted(formula, finding.moment.values, _dimensions(page))
        parts += [put_in] * (
            size(formula) > 2 and bool(formula.symbols) and width(put_in) < 2 * LINE
        )
        parts += [result] * (result != parts[0])
    return EQUALS.join(parts)


def _energy(page: Page, finding: Finding) -> dict[str, Any]:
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


def _trigger(page: Page, finding: Finding) -> list[Line] | None:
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


def _state(page: Page, finding: Finding, wanted: frozenset[Symbol]) -> list[str]:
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


def _accelerations(page: Page, finding: Finding, needed: frozenset[Symbol]) -> list[Line]:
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
                    Line(page.math(name), _chain(page, finding, finding.solved[name], number))
                )
            elif number:
                lines.append(Line(page.math(name), number))
    return lines


def _result(page: Page, finding: Finding, name: str) -> list[Line]:
    dimension, numeric = finding.measure.dimension, page.mechanism.has_numbers
    plain = finding.question.quantity == "least_mu" or (
        dimension == dim.NUMBER and not _is_angle(page, finding)
    )
    unit = finding.unit or page.unit(None if plain else dimension)
    results = [numbers.quantity(value, unit) if numeric else None for value in finding.numbers]
    if len(results) == 1:
        (formula,) = finding.formulae
        if unmarked(page.math(formula)) == name and results[0]:
            return [Line(name, results[0])]
        return [Line(name, _chain(page, finding, formula, results[0]))]
    stem = name.replace(r"\mathbf", "")
    stem, _, subscript = stem.partition("_")
    lines = [
        Line(f"{stem}_{{{subscript}{axis}}}", _chain(page, finding, formula, result))
        for axis, formula, result in zip("xy", finding.formulae, results, strict=True)
    ]
    vector = complex(*finding.numbers)
    if numeric and vector:
        heading = page.quantity(cmath.phase(vector), dim.ANGLE)
        length = numbers.quantity(abs(vector), unit)
        lines.append(Line(f"|{name}|", rf"{length}\quad\text{{at }}{heading}\text{{ from }}{I}"))
    return lines


def _is_angle(page: Page, finding: Finding) -> bool:
    subject = finding.question.subject
    return isinstance(subject, Sum) and all(
        term.lone_symbol in page.mechanism.coordinates
        or (-term).lone_symbol in page.mechanism.coordinates
        for term in subject
    )

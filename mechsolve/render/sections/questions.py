"""Each question as formula, substitution and boxed result."""

import cmath
import math
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.rates import TIME, ddot, dot
from mechsolve.algebra.sums import Sum
from mechsolve.algebra.tidy import size
from mechsolve.algebra.trig import quarter_turns
from mechsolve.algebra.vectors import Vec
from mechsolve.derive.measures import Measure
from mechsolve.model import dimensions as dim
from mechsolve.model.fields import Place
from mechsolve.model.naming import LETTERED
from mechsolve.model.questions import LetsGo, Question
from mechsolve.render.figures.kinematic import vector_name
from mechsolve.render.page import Page
from mechsolve.render.sections import moments
from mechsolve.render.sections.frames import Frame, Frames, I
from mechsolve.render.sections.kinematics import point_motion
from mechsolve.render.sections.moments import EQUALS
from mechsolve.render.sections.reactions import force_dimensions, in_motion
from mechsolve.render.tex import numbers
from mechsolve.render.tex.display import LINE, Line
from mechsolve.render.tex.metrics import width
from mechsolve.render.tex.notation import symbol_tex
from mechsolve.render.tex.printer import signed_sum, unmarked
from mechsolve.render.words import MechanismSheet
from mechsolve.verify.findings import Finding


def view(page: Page, finding: Finding) -> dict[str, Any]:
    question, moment = finding.question, finding.moment
    name, numeric = asked(page, finding)["name"], page.mechanism.has_numbers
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
    unknowns = page.mechanism.accelerations | {rub.force for rub in page.derivation.rubs}
    # A result that is a bare acceleration is worked once, in its box.
    bare = all(len(p) < 2 and size(p) <= 2 for p in general) and len(needed) == 1
    lines = [] if bare or finding.uniform else moments.accelerations(page, finding, needed)
    earlier = page.solution.findings[: page.solution.findings.index(finding)]
    again = bool(when and earlier) and _approach(earlier[-1]) == _approach(finding)
    frame = _own_frame(page, finding)
    shown = _resolved(page, finding, frame) if frame else finding
    if lines:
        shown = _through_accelerations(page, shown)
    result = _result(page, shown, name, frame)
    first = _general(page, name, parts, general)
    if frame:
        terms = zip(shown.measure.components, frame.angles, strict=True)
        along = (Frames(page).term(in_motion(page, part), angle) for part, angle in terms if part)
        first = [Line(name, signed_sum(along))]
    # A formula that the box begins with need not stand above it too.
    repeated = len(first) == len(result) == 1 and not (finding.route or finding.uniform or lines)
    repeated = repeated and f"{result[0].right}{EQUALS}".startswith(f"{first[0].right}{EQUALS}")
    trials = moments.trials(page, finding)
    friction = [
        (rub.body, mode)
        for rub, mode in zip(page.derivation.rubs, moment.modes, strict=True)
        if (not earlier or earlier[-1].moment.modes != moment.modes)
        and (rub.body, not mode) not in [(trial["body"], trial["holds"]) for trial in trials]
    ]
    return {
        "again": again,
        "trials": trials,
        "repeated": repeated and not (when or question.extreme or friction),
        **(facts := asked(page, finding)),
        "asked": facts,
        "motion": _point_motion(page, finding),
        "general": first,
        "trigger": None if again else moments.vanishing_force(page, finding),
        "solved": None if again else moments.position(page, finding),
        "time": page.seconds(moment.values[TIME]) if numeric else None,
        "energy": moments.energy(page, finding) if finding.route else None,
        "state": moments.state(
            page, finding, stated | frozenset(page.mechanism.independent if when else ())
        ),
        "friction": friction,
        "uniform": moments.uniform(page, finding) if finding.uniform else None,
        "accelerations": page.once(*lines) if lines else None,
        "solves": bool(needed & unknowns) and not lines,
        "way": _way(finding),
        "result": _citable(page, finding, result),
        "sign": math.copysign(1, finding.numbers[0]) if finding.numbers[0] and numeric else 0,
    }


def _own_frame(page: Page, finding: Finding) -> Frame | None:
    """The slanting or turning unit vectors, if every term of the vector lies along one pair."""
    place = finding.question.subject
    if len(finding.formulae) != 2 or not isinstance(place, Place):
        return None
    frames, movement = Frames(page), page.derivation.newton_euler.movement
    used = {frames.frames[quarter_turns(t.angle)[0]] for t in movement.acceleration_terms(place)}
    defined = "kinematics" in page.sections and any(
        frames.frames[quarter_turns(term.angle)[0]] in used
        for body in page.mechanism.bodies.values()
        for term in movement.acceleration_terms(body.com) * bool(body.shape.mass)
    )
    frame = used.pop() if len(used) == 1 else None
    return frame if frame and frame.body and (defined or _point_motion(page, finding)) else None


def _resolved(page: Page, finding: Finding, frame: Frame) -> Finding:
    """The same vector by its components in that frame."""
    question, moment = finding.question, finding.moment
    vector = getattr(page.derivation.newton_euler.movement, question.quantity)(question.subject)
    parts = tuple(vector.dot(Vec.unit(angle)) for angle in frame.angles)
    solved = finding.uniform.at_moment(finding.uniform.short) if finding.uniform else finding.solved
    turn = cmath.rect(1, -evaluate(frame.angle, moment.values))
    along = complex(*finding.numbers) * turn
    return replace(
        finding,
        measure=replace(finding.measure, components=parts),
        formulae=tuple(moment.formula(part, solved) for part in parts),
        numbers=tuple(
            part if abs(part) > 1e-9 * abs(along) else 0.0
            for part in (along.real, along.imag * frame.sense)
        ),
    )


def _through_accelerations(page: Page, finding: Finding) -> Finding:
    """With the accelerations put in as numbers, if their formulae would only add length."""
    parts = [finding.measure.size] if finding.question.extreme else finding.measure.components
    formulae = tuple(finding.moment.formula(part, {}) for part in parts)
    shorter = sum(map(size, formulae)) + 3 < sum(map(size, finding.formulae))
    alike = list(map(bool, formulae)) == list(map(bool, finding.formulae))
    plain = shorter and alike and page.mechanism.has_numbers
    return replace(finding, formulae=formulae) if plain else finding


def _approach(finding: Finding) -> tuple[object, ...]:
    return finding.question.when, finding.route is None, finding.uniform is None


def _way(finding: Finding) -> str | None:
    """Of a vector that lies along an axis."""
    if len(finding.formulae) == 1 or sum(map(bool, finding.formulae)) != 1:
        return None
    x, y = finding.numbers
    return (
        "to the right"
        if x > 0
        else "to the left"
        if x < 0
        else "upward"
        if y > 0
        else "downward"
        if y < 0
        else None
    )


def _citable(page: Page, finding: Finding, result: list[Line]) -> list[Line]:
    """An acceleration gets a number, since later questions put it in."""
    cited = finding.measure.name in page.mechanism.accelerations and len(page.solution.findings) > 1
    return (page.once(*result)[0] or result) if cited else result


def _what(page: MechanismSheet, question: Question) -> str:
    """The word for a `value` that is asked for."""
    name = question.subject.lone_symbol if isinstance(question.subject, Sum) else None
    for q, dimension in page.mechanism.coordinates.items():
        if name in (orders := [q, dot(q), ddot(q)]):
            words = ("position", "velocity", "acceleration")
            turns = ("angle", "angular velocity", "angular acceleration")
            return (turns if dimension == dim.ANGLE else words)[orders.index(name)]
    return "value of"


def _element_kind(page: MechanismSheet, question: Question) -> str | None:
    """Of the force or constraint whose tension is asked for."""
    elements: tuple[Any, ...] = (*page.mechanism.forces, *page.mechanism.constraints)
    return next((e.kind for e in elements if e.name == question.subject), None)


def _cord_mark(question: Question) -> str | None:
    lettered = isinstance(question.subject, str) and LETTERED.fullmatch(question.subject)
    return lettered["mark"] if lettered else None


def asked(page: Page, finding: Finding) -> dict[str, Any]:
    return heading(page, finding.question, finding.measure, len(finding.formulae) == 2)


def heading(page: Page, question: Question, measure: Measure, vector: bool) -> dict[str, Any]:
    return wording(page, question, _name(page, question, measure, vector))


def wording(page: MechanismSheet, question: Question, name: str) -> dict[str, Any]:
    """The facts from which the template words a question."""
    when = question.when
    return {
        "question": question,
        "name": name,
        "element": _element_kind(page, question),
        "mark": _cord_mark(question),
        "what": _what(page, question),
        "reaches": moments.condition(page, when),
        "lets_go": when if isinstance(when, LetsGo) else None,
    }


def answer(page: Page, finding: Finding) -> dict[str, Any]:
    """For the answer key: the result without its working."""
    lines = _result(page, finding, asked(page, finding)["name"])
    result = [_first_and_last(line, page.mechanism.has_numbers) for line in lines]
    return asked(page, finding) | {"result": result}


def _first_and_last(line: Line, numeric: bool) -> Line:
    first, *others = (line.right or "").split(EQUALS)
    short = width(first) < LINE / 2 or not numeric
    return Line(line.left, EQUALS.join([first] * (short or not others) + others[-1:]))


def _name(page: Page, question: Question, measure: Measure, vector: bool) -> str:
    subject = question.subject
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
    if measure.name in force_dimensions(page):
        return page.tex(measure.components[0])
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


def _result(page: Page, finding: Finding, name: str, frame: Frame | None = None) -> list[Line]:
    dimension, numeric = finding.measure.dimension, page.mechanism.has_numbers
    plain = finding.question.quantity == "least_mu" or (
        dimension == dim.NUMBER and not _is_angle(page, finding)
    )
    unit = finding.unit or page.unit(None if plain else dimension)
    results = [numbers.quantity(value, unit) if numeric else None for value in finding.numbers]
    if len(results) == 1:
        (formula,) = finding.formulae
        if unmarked(page.math(formula)) == name and results[0]:
            return [Line(at_extreme(name, finding.question), results[0])]
        return [
            Line(
                at_extreme(name, finding.question),
                moments.worked(page, finding, formula, results[0], dimension),
            )
        ]
    stem = name.replace(r"\mathbf", "")
    stem, _, subscript = stem.partition("_")
    if not any(finding.formulae):
        return [Line(name, r"\mathbf{0}")]
    axes = frame.subscripts if frame else "xy"
    lines = [
        Line(
            f"{stem}_{{{subscript} {axis}}}",
            moments.worked(page, finding, formula, result, dimension),
        )
        for axis, formula, result in zip(axes, finding.formulae, results, strict=True)
    ]
    if not all(finding.formulae):
        return [line for line, formula in zip(lines, finding.formulae, strict=True) if formula]
    vector = complex(*finding.numbers)
    if numeric and vector:
        heading = page.quantity(cmath.phase(vector), dim.ANGLE)
        where = "" if frame else rf"\quad\text{{at }}{{{heading}}}\text{{ from }}{I}"
        lines.append(Line(f"|{name}|", numbers.quantity(abs(vector), unit) + where))
    return lines


def at_extreme(name: str, question: Question) -> str:
    extreme = question.extreme
    if not extreme or question.quantity == "least_mu":
        return name
    plain = re.fullmatch(r"\\?[A-Za-z]+|\\d?dot\{\\?[A-Za-z]+\}", name)
    return rf"{name if plain else f'({name})'}_{{\{extreme}}}"


def _is_angle(page: Page, finding: Finding) -> bool:
    subject = finding.question.subject
    return isinstance(subject, Sum) and all(
        term.lone_symbol in page.mechanism.coordinates
        or (-term).lone_symbol in page.mechanism.coordinates
        for term in subject
    )

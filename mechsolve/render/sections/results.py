"""A question's boxed result: formula, substitution and value."""

import cmath
from dataclasses import replace
from typing import Any

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.sums import Sum
from mechsolve.algebra.tidy import size
from mechsolve.algebra.vectors import Vec
from mechsolve.model import dimensions as dim
from mechsolve.render.page import Page
from mechsolve.render.sections import assumptions, moments
from mechsolve.render.sections.frames import Frame, I
from mechsolve.render.sections.headings import asked, at_extreme
from mechsolve.render.sections.moments import EQUALS
from mechsolve.render.tex import numbers
from mechsolve.render.tex.display import LINE, Line
from mechsolve.render.tex.metrics import width
from mechsolve.render.tex.printer import unmarked
from mechsolve.verify.findings import Finding


def resolved(page: Page, finding: Finding, frame: Frame) -> Finding:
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


def through_accelerations(page: Page, finding: Finding) -> Finding:
    """With the accelerations put in as numbers, if their formulae would only add length."""
    parts = [finding.measure.size] if finding.question.extreme else finding.measure.components
    formulae = tuple(finding.moment.formula(part, {}) for part in parts)
    shorter = sum(map(size, formulae)) + 3 < sum(map(size, finding.formulae))
    alike = list(map(bool, formulae)) == list(map(bool, finding.formulae))
    plain = shorter and alike and page.mechanism.has_numbers
    return replace(finding, formulae=formulae) if plain else finding


def answer(page: Page, finding: Finding) -> dict[str, Any]:
    """For the answer key: the result without its working."""
    lines = result_lines(page, finding, asked(page, finding)["name"])
    result = [_first_and_last(line, page.mechanism.has_numbers) for line in lines]
    return asked(page, finding) | {"result": result, "assumed": assumptions.view(page, finding)}


def _first_and_last(line: Line, numeric: bool) -> Line:
    first, *others = (line.right or "").split(EQUALS)
    short = width(first) < LINE / 2 or not numeric
    return Line(line.left, EQUALS.join([first] * (short or not others) + others[-1:]))


def result_lines(page: Page, finding: Finding, name: str, frame: Frame | None = None) -> list[Line]:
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
        if results[0] and formula.symbols and (size(formula) > 2 or unit.cycles):
            in_radians = numbers.in_radians_first(finding.numbers[0], unit, dimension)
            results[0] = EQUALS.join([*in_radians, results[0]])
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


def _is_angle(page: Page, finding: Finding) -> bool:
    subject = finding.question.subject
    return isinstance(subject, Sum) and all(
        term.lone_symbol in page.mechanism.coordinates
        or (-term).lone_symbol in page.mechanism.coordinates
        for term in subject
    )

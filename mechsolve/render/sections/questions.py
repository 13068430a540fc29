"""Each question as formula, substitution and boxed result."""

import math
from collections.abc import Sequence
from typing import Any

from mechsolve.algebra.rates import TIME
from mechsolve.algebra.sums import Sum
from mechsolve.algebra.tidy import size
from mechsolve.algebra.trig import quarter_turns
from mechsolve.model.fields import Place
from mechsolve.render.page import Page
from mechsolve.render.sections import assumptions, moments
from mechsolve.render.sections.frames import Frame, Frames
from mechsolve.render.sections.headings import asked
from mechsolve.render.sections.kinematics import point_motion
from mechsolve.render.sections.moments import EQUALS
from mechsolve.render.sections.reactions import force_dimensions, in_motion
from mechsolve.render.sections.results import resolved, result_lines, through_accelerations
from mechsolve.render.tex.display import LINE, Line
from mechsolve.render.tex.metrics import width
from mechsolve.render.tex.printer import signed_sum, unmarked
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
    unknowns = page.mechanism.accelerations | {
        contact.force for contact in page.derivation.friction_contacts
    }
    # A result that is a bare acceleration is worked once, in its box.
    bare = all(len(p) < 2 and size(p) <= 2 for p in general) and len(needed) == 1
    lines = [] if bare or finding.uniform else moments.accelerations(page, finding, needed)
    earlier = page.solution.findings[: page.solution.findings.index(finding)]
    again = bool(when and earlier) and _approach(earlier[-1]) == _approach(finding)
    frame = _own_frame(page, finding)
    shown = resolved(page, finding, frame) if frame else finding
    if lines:
        shown = through_accelerations(page, shown)
    result = result_lines(page, shown, name, frame)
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
        (contact.body, mode)
        for contact, mode in zip(page.derivation.friction_contacts, moment.modes, strict=True)
        if numeric
        and (not earlier or earlier[-1].moment.modes != moment.modes)
        and (contact.body, not mode) not in [(trial["body"], trial["holds"]) for trial in trials]
    ]
    return {
        "again": again,
        "trials": trials,
        "assumed": assumptions.view(page, finding),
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

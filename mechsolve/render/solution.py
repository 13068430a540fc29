"""Chooses the sections of a mechanism's solution, and renders each through its template."""

from collections.abc import Callable
from typing import Any

from mechsolve.analyses.trees import lagrange
from mechsolve.model.questions import Question
from mechsolve.render.document import Rendered, Section, headings, template
from mechsolve.render.givens import with_definitions
from mechsolve.render.page import Page
from mechsolve.render.sections import (
    equations,
    key,
    kinematics,
    linearization,
    motion,
    newton_euler,
    questions,
    reactions,
    statement,
    vibration,
)
from mechsolve.verify.checks import Check
from mechsolve.verify.solution import Solution

VIEWS: dict[str, Callable[[Page], dict[str, Any]]] = {
    "statement": statement.view,
    "kinematics": kinematics.view,
    "newton-euler": newton_euler.view,
    "equations": equations.view,
    "cross-check": lambda page: {},
    "reactions": reactions.view,
    "linearization": linearization.view,
    "modes": vibration.modes_view,
    "harmonic": vibration.harmonic_view,
    "conserved": motion.conserved_view,
    "simulation": motion.simulation_view,
}
NEW: dict[str, Callable[[Any], Any]] = {
    "lagrange": lagrange.view,
}
_WORKING = ["kinematics", "newton-euler", "equations"]
_OF_MOTION = ("velocity", "speed", "acceleration", "angular_velocity", "angular_acceleration")


def render_solution(
    solution: Solution, checks: list[Check], name: str, number: int, brief: bool = False
) -> Rendered:
    """A `brief` one has only the statement and the answer key."""
    order = contents(solution)
    sections = [entry for entry in order if isinstance(entry, str)]
    # The other forms of the equations are for readers who asked for the equations.
    asked = solution.mechanism.find
    page = Page(
        solution, checks, number, sections + ["forms"] * (asked is None or "equations" in asked)
    )
    page.brief = brief
    findings = {finding.question: finding for finding in solution.findings}
    shown = [e for e in sections if not brief or e in ("statement", *key.SECTIONS)]
    views: dict[str, Any] = {e: NEW[e](page.new) if e in NEW else VIEWS[e](page) for e in shown}
    parts = []
    for entry in order[:1] if brief else order:
        if isinstance(entry, str) and entry in NEW:
            parts.append(Section(entry, page.write(views[entry])))
        elif isinstance(entry, str):
            parts.append(Section(entry, template(f"sections/{entry}", page=page, **views[entry])))
        else:
            text = template("sections/question", page=page, **questions.view(page, findings[entry]))
            parts.append(Section(entry.name or "question", text))
    title, bookmark = headings(solution.mechanism.title, name, number)
    answers = template("sections/key", page=page, **key.view(page, views))
    return with_definitions(page, Rendered(number, title, bookmark, parts, answers, page.plots))


def contents(solution: Solution) -> list[str | Question]:
    """What `find` lists, after the working that it rests on; or else all that fits the problem."""
    mechanism = solution.mechanism
    found: list[str | Question] = list(mechanism.find or ())
    if mechanism.find is None:
        found = _default(solution)
    elif not {*_WORKING, "lagrange"}.intersection(found):
        kinematic = not mechanism.independent and all(
            isinstance(e, Question) and e.quantity in _OF_MOTION for e in found
        )
        found[:0] = _WORKING[:1] if kinematic else _WORKING
    for needy in ("modes", "harmonic"):
        if needy in found and "linearization" not in found:
            found.insert(found.index(needy), "linearization")
    if not mechanism.independent and "equations" in found:
        found.remove("equations")
    if not solution.trajectory and "simulation" in found:
        found.remove("simulation")
    working = [index for index, entry in enumerate(found) if entry in (*_WORKING, "lagrange")]
    found.insert(working[-1] + 1, "cross-check")
    return ["statement", *found]


def _default(solution: Solution) -> list[str | Question]:
    mechanism = solution.mechanism
    linear = solution.equilibria[0].vibration if solution.equilibria else None
    fits = {
        "reactions": solution.derivation.newton_euler.unknowns,
        "linearization": linear,
        "modes": linear and mechanism.has_numbers and linear.stable and len(linear.shapes) > 1,
        "harmonic": solution.response
        and linear
        and linear.frequencies
        and not (linear.roots == 0).any()
        and linear.damping.any(),
        "conserved": any(quantity.kind != "energy" for quantity in solution.conserved),
        "simulation": solution.trajectory,
    }
    return [*_WORKING, "lagrange", *(section for section, wanted in fits.items() if wanted)]

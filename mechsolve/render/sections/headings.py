"""What a question is called: its symbol, and the facts for its title."""

import re
from typing import Any

from mechsolve.algebra.rates import ddot, dot
from mechsolve.algebra.sums import Sum
from mechsolve.derive.measures import Measure
from mechsolve.model import dimensions as dim
from mechsolve.model.fields import Place
from mechsolve.model.naming import LETTERED
from mechsolve.model.questions import LetsGo, Question
from mechsolve.render.figures.kinematic import vector_name
from mechsolve.render.page import Page
from mechsolve.render.sections import moments
from mechsolve.render.sections.reactions import force_dimensions
from mechsolve.render.tex.notation import symbol_tex
from mechsolve.render.words import MechanismSheet
from mechsolve.verify.findings import Finding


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
    mark = str(subject) if len(str(subject)) <= 6 else str(subject)[0]
    return symbol_tex(
        f"{stem.partition('_')[0]}_{mark if mark.isalpha() and mark.isascii() else 'b'}"
    )


def at_extreme(name: str, question: Question) -> str:
    extreme = question.extreme
    if not extreme or question.quantity == "least_mu":
        return name
    plain = re.fullmatch(r"\\?[A-Za-z]+|\\d?dot\{\\?[A-Za-z]+\}", name)
    return rf"{name if plain else f'({name})'}_{{\{extreme}}}"

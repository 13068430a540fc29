"""Fills a sheet with the positions and laws of the system, and of each that a `with` makes."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from typing import Any

from sympy import Symbol

from mechsolve.analyses.analysis import Work
from mechsolve.analyses.catalogue import route_of
from mechsolve.analyses.mechanism_page import MechanismPage
from mechsolve.analyses.questions.sections import answers_of
from mechsolve.analyses.questions.solver import Answer
from mechsolve.analyses.questions.what_if import what_if_of
from mechsolve.analyses.short import conditions
from mechsolve.analyses.short.asked import by_number, target
from mechsolve.analyses.short.laws import Position
from mechsolve.analyses.short.positions import laid_out, moment_key, start_of
from mechsolve.analyses.short.sheet import Worksheet, sentence
from mechsolve.analyses.statement.asked import with_replaced
from mechsolve.analyses.unknowns.confirmation import Met, conditions_met
from mechsolve.model.questions import Replaced, Setting


def filled(
    page: MechanismPage, work: Work[Any], offer: Callable[[Worksheet], None] | None
) -> Worksheet:
    """`offer` runs the methods. Without it, the sheet has only the answers' letters."""
    met = conditions_met(work) if offer else []
    cases: dict[Replaced | None, list[Answer]] = defaultdict(list)
    for answer in (*answers_of(work), *(answer for own in met for answer in own.answers)):
        cases[answer.question.replaced].append(answer)
    sheet, places = None, dict[Answer, Position]()
    for replaced in sorted(cases, key=bool):
        answers = cases[replaced]
        stated = _stated([own for own in met if own.answers[0] in answers])
        words = with_replaced(page, sentence("start"), replaced) or sentence("start")
        start = start_of(answers[0].found.basis.whole, stated[None], words)
        if sheet is None:
            sheet = Worksheet(page, start)
        if replaced:
            sheet.another_case(_page_of(page, work, replaced), start)
        places |= laid_out(sheet, answers, stated, bare=not offer)
        margins = {own.answers[0]: own.margin for own in met if own.margin}
        for answer in answers:
            position, aim = places[answer], target if offer else by_number
            if answer in margins:
                sheet.impending.add((position, margins[answer].contact))
            else:
                sheet.asked[answer] = position, aim(answer.found.quantity, sheet, position, answer)
        if offer:
            offer(sheet)
    assert sheet
    sheet.all_cases()
    for own in met:
        conditions.offer(sheet, own, places)
    return sheet


def _stated(met: Sequence[Met]) -> dict[Hashable, dict[Symbol, Setting]]:
    stated: dict[Hashable, dict[Symbol, Setting]] = defaultdict(dict)
    for own in met:
        stated[moment_key(own.answers[0].found)] |= conditions.stated_by(own)
    return stated


def _page_of(page: MechanismPage, work: Work[Any], replaced: Replaced) -> MechanismPage:
    what_if = what_if_of(work)
    own = Work(what_if.problems[replaced], what_if.solutions[replaced], work.checks)
    return route_of(own.problem.route).page(own, page.number, ())

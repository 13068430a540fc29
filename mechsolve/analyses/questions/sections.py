"""A section for each question in `find`."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any

from mechsolve.analyses.analysis import Analysis, SolveAgain, Work
from mechsolve.analyses.catalogue import route_of
from mechsolve.analyses.mechanism_page import MechanismPage
from mechsolve.analyses.unknowns.sections import other_solutions
from mechsolve.document.pages import View
from mechsolve.document.steps import Step
from mechsolve.model.mechanism import Mechanism
from mechsolve.model.questions import Question
from mechsolve.verify.given_motion import check_integrals
from mechsolve.verify.results import Result

if TYPE_CHECKING:
    from mechsolve.analyses.questions.solver import Answer
    from mechsolve.analyses.short.views import Working


def answers_of(work: Work[Any]) -> list[Answer]:
    """In the order of `find`."""
    return work.found.get("answers", [])


def workings_of(page: MechanismPage, work: Work[Any]) -> list[Working]:
    """One for each answer. They are written once for a page."""
    from mechsolve.analyses.short.working import workings

    if work.found.get("workings", [None])[0] is not page:
        work.found["workings"] = page, workings(page, work)
    return work.found["workings"][1]


class Questions(Analysis[Any, MechanismPage]):
    """The catalogue lists it with no question, and it makes a copy for each that is asked.

    Its imports are late, so that a problem with no question does not pay for them.
    """

    name = "question"

    def __init__(self, question: Question | None = None) -> None:
        self.question = question
        if question and question.name:
            self.name = question.name

    @property
    def words(self) -> tuple[str, ...]:
        return ()

    def asked_by(self, entry: str | Question) -> Questions | None:
        return type(self)(entry) if isinstance(entry, Question) else None

    def by_default(self, work: Work[Any]) -> bool:
        return False

    def run(self, work: Work[Any]) -> Iterable[Result]:
        mechanism = work.problem.system
        assert isinstance(mechanism, Mechanism)
        if mechanism.simulation or not mechanism.questions:
            work.require(check_integrals(mechanism, getattr(mechanism.simulation, "duration", 1.0)))
        if not mechanism.questions:
            return ()
        from mechsolve.analyses.questions.results import results
        from mechsolve.analyses.questions.what_if import what_if_of

        what_if = what_if_of(work)
        answers = work.found["answers"] = what_if.answered(mechanism.questions)
        for basis in dict.fromkeys(answer.found.basis for answer in answers):
            own = [answer for answer in answers if answer.found.basis is basis]
            if basis.mechanism.lengths_keep_sign and basis.needs_signed_lengths(own):
                signed = replace(mechanism, lengths_keep_sign=False)
                raise SolveAgain(replace(work.problem, system=signed))
        for found in (answer.found for answer in answers):
            if found.whole:
                stages = what_if.solution(found.question).stages
                work.require(stages.reach(found.whole, found.time))
        work.require(answer.check for answer in answers)
        work.require(check_integrals(mechanism, max(own.found.time for own in answers) or 1.0))
        return results(answers, partial(route_of(work.problem.route).text, work.solution))

    def view(self, page: MechanismPage, work: Work[Any]) -> View:
        index = [answer.question is self.question for answer in answers_of(work)].index(True)
        return workings_of(page, work)[index]

    def key(self, page: MechanismPage, work: Work[Any], view: Any) -> View | None:
        from mechsolve.analyses.statement.parts import in_key

        assert self.question is not None
        return in_key(page, self.question, view.key)


@dataclass(frozen=True)
class ConfirmedView(View):
    template = "short/confirmed"

    found: int  # how many unknowns
    others: list[Step]  # their other values that meet the conditions


class Confirmed(Analysis[Any, MechanismPage]):
    """The second method's one line, in a short solution."""

    name = "cross-check"
    is_in_short = True

    @property
    def words(self) -> tuple[str, ...]:
        return ()

    def by_default(self, work: Work[Any]) -> bool:
        return False

    def accompanies(self, work: Work[Any], chosen: Collection[str]) -> bool:
        return work.problem.is_short

    def view(self, page: MechanismPage, work: Work[Any]) -> View:
        return ConfirmedView(len(page.mechanism.unknowns), other_solutions(page))

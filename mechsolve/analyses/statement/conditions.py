"""The conditions that fix a problem's unknowns, for a statement that is written from the model."""

from dataclasses import dataclass

from mechsolve.analyses.mechanism_page import MechanismPage, Noun
from mechsolve.analyses.statement.asked import Asked, asked
from mechsolve.document import numbers
from mechsolve.document.pages import View
from mechsolve.document.steps import Step
from mechsolve.document.words import Phrase
from mechsolve.model.questions import Question, Setting
from mechsolve.model.unknowns import Equals, Giving, Impending, Requirement


@dataclass(frozen=True)
class EqualsView(View):
    template = "conditions/equals"

    asked: Asked
    values: list[Step]  # one, or a vector's x and y
    other: Asked | None
    factor: Step | None


@dataclass(frozen=True)
class ImpendingView(View):
    template = "conditions/impending"

    ways: tuple[Giving, ...]
    bodies: list[Noun]
    others: list[str]  # cords and the like, by their names
    moment: Phrase | None


@dataclass(frozen=True)
class SteadyView(View):
    template = "conditions/steady"

    at_rest: bool


def view(page: MechanismPage, condition: Requirement) -> View:
    if isinstance(condition, Equals):
        question, factor = condition.question, condition.factor
        return EqualsView(
            asked(page, question),
            [_value(page, question, own) for own in condition.target],
            asked(page, condition.other) if condition.other else None,
            page.mention(factor) if factor is not None and factor - 1 else None,
        )
    if isinstance(condition, Impending):
        bodies = page.mechanism.bodies
        return ImpendingView(
            condition.ways,
            [page.noun(name) for name in condition.contacts if name in bodies],
            [name.replace("_", " ") for name in condition.contacts if name not in bodies],
            asked(page, condition.moment).moment,
        )
    return SteadyView(condition.at_rest)


def _value(page: MechanismPage, question: Question, given: Setting) -> Step:
    if given.value.symbols:
        return page.mention(given.value)
    value = float(given.value.expr)
    if given.written:
        return page.alone(numbers.as_written(given.written, value), value, page.given)
    return page.measured(value, question.quantity.dimension(page.mechanism), trim=True)

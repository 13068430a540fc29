"""The parts (a), (b), (c) of a statement."""

from dataclasses import dataclass

from mechsolve.analyses.mechanism_page import MechanismPage
from mechsolve.analyses.statement.asked import Asked, asked
from mechsolve.analyses.statement.quoting import quoted
from mechsolve.document.pages import View
from mechsolve.document.words import Prose
from mechsolve.model.questions import Part, Question


@dataclass(frozen=True)
class AskedPart:
    letter: str
    text: Prose
    questions: list[Asked]  # which word it, where the author has not
    points: str


@dataclass(frozen=True)
class Parts(View):
    template = "sections/parts"

    parts: list[AskedPart]


@dataclass(frozen=True)
class PartKey(View):
    template = "sections/part-key"

    letter: str  # empty after the part's first answer
    points: str
    answer: View


def in_key(page: MechanismPage, question: Question, answer: View | None) -> View | None:
    """An answer of the key, under the letter of its part."""
    part = question.part
    if part is None or answer is None:
        return answer
    if question is next(own for own in page.mechanism.questions if own.part == part):
        return PartKey(part.letter, _points(part), answer)
    return PartKey("", "", answer)


def _points(part: Part) -> str:
    return "" if part.points is None else f"{part.points:g}"


def view(page: MechanismPage) -> Parts:
    return Parts([_part(page, part) for part in page.mechanism.parts])


def _part(page: MechanismPage, part: Part) -> AskedPart:
    questions = [] if part.text else [q for q in page.mechanism.questions if q.part == part]
    return AskedPart(
        part.letter,
        quoted(page, part.text, ("parts", part.index, "text")),
        [asked(page, question) for question in questions],
        _points(part),
    )

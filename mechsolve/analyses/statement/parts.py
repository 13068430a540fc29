"""The parts (a), (b), (c) of a statement."""

from dataclasses import dataclass

from mechsolve.analyses.mechanism_page import MechanismPage
from mechsolve.analyses.statement.asked import Asked, asked
from mechsolve.analyses.statement.quoting import quoted
from mechsolve.document.pages import View
from mechsolve.document.words import Prose
from mechsolve.model.questions import Part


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


def view(page: MechanismPage) -> Parts:
    return Parts([_part(page, part) for part in page.mechanism.parts])


def _part(page: MechanismPage, part: Part) -> AskedPart:
    questions = [] if part.text else [q for q in page.mechanism.questions if q.part == part]
    return AskedPart(
        part.letter,
        quoted(page, part.text, ("parts", part.index, "text")),
        [asked(page, question) for question in questions],
        "" if part.points is None else f"{part.points:g}",
    )

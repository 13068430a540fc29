"""The lines of a question's working, as its templates are given them."""

from collections.abc import Sequence
from dataclasses import dataclass

from mechsolve.analyses.short.results import Arrow, Result
from mechsolve.analyses.statement.asked import Asked
from mechsolve.document.pages import View
from mechsolve.document.steps import Step
from mechsolve.document.words import Phrase


@dataclass(frozen=True)
class Row(View):
    """Any of its parts may be missing."""

    template = "short/row"

    mark: Arrow | None = None
    quoted: Phrase | None = None
    forms: Sequence[Step] = ()  # in letters, and with the numbers put in
    results: Sequence[Result] = ()


@dataclass(frozen=True)
class Text(View):
    """A sentence, or values that are worked out on the way, or the one and then the other."""

    template = "short/text"

    words: Phrase | None
    values: Sequence[Step] = ()


@dataclass(frozen=True)
class Numbered:
    number: int
    words: Phrase


@dataclass(frozen=True)
class Key(View):
    template = "short/key"

    asked: Asked
    results: list[Result]
    assumed: list[Phrase]


@dataclass(frozen=True)
class Working(View):
    template = "short/working"

    asked: Asked
    part: str  # its letter, before the first question of a part
    is_headed: bool  # by what it asks, where no part says that
    is_only: bool  # the problem asks nothing else, so its statement has said what is sought
    assumed: list[Phrase]
    positions: list[Numbered]  # those whose numbers it is the first to use
    lines: list[View]
    remark: Phrase | None
    key: Key
    numbers: dict[float, int]  # of the positions so far, by their times, for the statement's figure

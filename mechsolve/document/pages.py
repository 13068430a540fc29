"""A problem's pages: its sections, each a record of facts that a template words."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from mechsolve.document.words import Prose


class View:
    """A frozen dataclass whose fields are all that its template may print.

    A field holds a `Step`, a `Name`, a `Phrase`, `Prose`, a `Reference`, a figure, a plot, a
    whole number, a truth value, an enum, plain text or None; or a sequence, mapping, dataclass
    or other view of those. A writer refuses anything else.
    """

    template: ClassVar[str]


class Section(NamedTuple):
    name: str  # as `find` spells it; a question's is its own `name`, or "question"
    view: View


@dataclass(frozen=True)
class Document:
    title: Prose
    sections: Sequence[Section]  # the first is the statement, which gives no answer away
    key: Sequence[View]  # the final answers alone, citing no equation

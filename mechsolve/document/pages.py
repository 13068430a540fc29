"""A problem's pages: its sections, each a record of facts that a template words."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, fields, is_dataclass
from typing import ClassVar, NamedTuple

from mechsolve.document.mathematics import Name
from mechsolve.document.steps import Step
from mechsolve.document.words import Prose


class View:
    """A frozen dataclass whose fields are all that its template may print.

    A field holds a `Step`, a `Name`, a `Phrase`, `Prose`, a `Reference`, a figure, a plot, a
    whole number, a truth value, an enum, plain text or None; or a sequence, mapping, dataclass
    or other view of those. A writer refuses anything else.
    """

    template: ClassVar[str]
    is_short: ClassVar[bool] = False  # of a statement: whether its problem runs on, among others


class Section(NamedTuple):
    name: str  # as `find` spells it; a question's is its own `name`, or "question"
    view: View


@dataclass(frozen=True)
class Document:
    title: Prose
    sections: Sequence[Section]  # the first is the statement, which gives no answer away
    key: Sequence[View]  # the final answers alone, citing no equation


def steps_in(part: object) -> Iterator[Step]:
    """Those of a view, or of any part of one. Figures are not looked into."""
    if isinstance(part, Step):
        yield part
    elif is_dataclass(part):
        yield from steps_in([getattr(part, field.name) for field in fields(part)])
    elif isinstance(part, Mapping):
        yield from steps_in(list(part.values()))
    elif isinstance(part, list | tuple):
        for entry in part:
            yield from steps_in(entry)


def names_in(part: object) -> set[Name]:
    """Those in its steps."""
    nodes = (node for step in steps_in(part) for member in step.members for node in member.walk())
    return {node for node in nodes if isinstance(node, Name)}

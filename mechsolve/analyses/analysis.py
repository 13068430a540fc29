"""One word of `find`: when it is given, what it rests on, and its views."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from mechsolve.analyses.page import Page
from mechsolve.document.pages import Section, View
from mechsolve.document.words import Phrase
from mechsolve.model.problem import Problem
from mechsolve.model.questions import Question
from mechsolve.verify.checks import Check

S = TypeVar("S")  # a route's solution
P = TypeVar("P", bound=Page)  # and its page


@dataclass
class Work(Generic[S]):
    """A problem, and all that has been worked out for it."""

    problem: Problem
    solution: S
    checks: list[Check]
    found: dict[str, Any] = field(default_factory=dict)  # by the analysis that found it


class Analysis(Generic[S, P]):
    """To add one, write a subclass and name it in `catalogue.py`."""

    name = ""  # as `find` and [notes] spell it
    also: tuple[str, ...] = ()  # other words of `find` that ask for it
    rests_on: tuple[str, ...] = ()
    is_working = False  # a step of the derivation, which stands ahead of the results

    @property
    def words(self) -> tuple[str, ...]:
        return (self.name, *self.also)

    # Whether its section is given.

    def asked_by(self, entry: str | Question) -> "Analysis[S, P] | None":
        """What answers this entry of `find`, if it is one of its own."""
        return self if entry in self.words else None

    def by_default(self, work: Work[S]) -> bool:
        """Whether a file without `find` gets it."""
        return True

    def accompanies(self, work: Work[S], chosen: Collection[str]) -> bool:
        """Whether it is given with these sections, though `find` does not list it."""
        return False

    def needs(self, work: Work[S], chosen: Collection[str]) -> Sequence[str]:
        """The sections that it rests on, given those that are chosen already."""
        return self.rests_on

    def lacks(self, work: Work[S]) -> Phrase | None:
        """Why this problem gives it nothing to show. If it was asked for, the page says so."""
        return None

    # What it prints.

    def view(self, page: P, work: Work[S]) -> View:
        raise NotImplementedError

    def sections(self, page: P, work: Work[S]) -> list[Section]:
        return [Section(self.name, self.view(page, work))]

    def key(self, page: P, work: Work[S], view: Any) -> View | None:
        """Its part of the answer key, from the view of its first section."""
        return None

    @property
    def has_key(self) -> bool:
        return type(self).key is not Analysis.key


class Always(Analysis[S, P]):
    """A section that every solution has."""

    def accompanies(self, work: Work[S], chosen: Collection[str]) -> bool:
        return True


class Route(Generic[S, P]):
    """One way from a system to its checked solution. Its folder's `route.py` has it as `ROUTE`."""

    keeps_order = True  # of `find`; otherwise the sections are in the catalogue's order

    def page(self, work: Work[S], number: int, sections: Sequence[str]) -> P:
        raise NotImplementedError

"""One word of `find`: its refusal, its results, when it is given, and its views."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from mechsolve.algebra.sums import Sum
from mechsolve.algebra.syntax import to_syntax
from mechsolve.analyses.page import Page
from mechsolve.document.pages import Section, View
from mechsolve.document.words import Phrase
from mechsolve.model.faults import Fault
from mechsolve.model.problem import Problem
from mechsolve.model.products import Equations, Motion
from mechsolve.model.questions import Question
from mechsolve.verify.checks import Check
from mechsolve.verify.marking import Compare
from mechsolve.verify.results import Result, Unchecked

S = TypeVar("S")  # a route's solution
P = TypeVar("P", bound=Page)  # and its page


@dataclass
class Work(Generic[S]):
    """A problem, and all that has been worked out for it."""

    problem: Problem
    solution: S
    checks: list[Check]
    found: dict[str, Any] = field(default_factory=dict)  # what analyses keep for their sections
    warnings: list[Fault] = field(default_factory=list)

    def require(self, checks: Iterable[Check]) -> None:
        """Records the checks, and stops the work if one has failed."""
        self.checks += checks
        for check in self.checks:
            if not check.passed:
                raise Unchecked(check.name)

    def check(self, name: str) -> Check:
        """One that has been made, to vouch for a result."""
        return {check.name: check for check in self.checks}[name]


class SolveAgain(Exception):
    """An analysis has found that the problem must be derived in another form."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem


class Analysis(Generic[S, P]):
    """To add one, write a subclass and name it in `catalogue.py`."""

    name = ""  # as `find` and [notes] spell it
    also: tuple[str, ...] = ()  # other words of `find` that ask for it
    rests_on: tuple[str, ...] = ()
    is_working = False  # a step of the derivation, which stands ahead of the results
    is_in_short = False  # whether it may come unasked in a short solution
    supposes_contact = False  # its answers are wrong if a contact lets go at t = 0

    @property
    def words(self) -> tuple[str, ...]:
        """None, if it has no name: it then gives results, and no section."""
        return (self.name, *self.also) if self.name else ()

    def refusal(self, problem: Problem) -> Fault | None:
        """Why it cannot be run, where `find` lists it."""
        return None

    def run(self, work: Work[S]) -> Iterable[Result]:
        """Its results. It is run for every problem of its route, whatever `find` lists."""
        return ()

    def is_superseded(self, work: Work[Any]) -> bool:
        """Its section then stands as a trial, and the stage that follows gives the answers."""
        return self.supposes_contact and work.solution.stages.at_once is not None

    # Whether its section is given.

    def asked_by(self, entry: str | Question) -> "Analysis[S, P] | None":
        """What answers this entry of `find`, if it is one of its own."""
        return self if entry in self.words else None

    def by_default(self, work: Work[S]) -> bool:
        """Whether a file without `find` gets it."""
        return bool(self.name)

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
    subject = ""  # what it solves, for a refusal
    advice = ""  # where a check fails, in place of the usual

    def solve(self, problem: Problem, earlier: S | None = None) -> tuple[S | None, list[Check]]:
        """`earlier` solves the same file with other values. A failed check leaves no solution."""
        raise NotImplementedError

    def warnings(self, solution: S) -> Iterable[Fault]:
        return ()

    def text(self, solution: S, formula: Sum) -> str:
        """In the syntax of problem files and the author's names."""
        return to_syntax(formula)

    def compare(self, solution: S) -> Compare | None:
        """How an author's formula is compared with a result's, if results have formulae."""
        return None

    def equations(self, work: Work[S]) -> Callable[[], Equations] | None:
        """For the API, the terminal and the exported functions."""
        return None

    def motion(self, work: Work[S]) -> Callable[[], Motion] | None:
        """For the exported table and animation."""
        return None

    def page(self, work: Work[S], number: int, sections: Sequence[str]) -> P:
        raise NotImplementedError

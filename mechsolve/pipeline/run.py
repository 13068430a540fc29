"""Takes a problem of any kind through the stages: derive, verify, simulate and render."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from textwrap import indent
from typing import Any, NamedTuple

from mechsolve.analyses.analysis import SolveAgain, Work
from mechsolve.analyses.catalogue import analyses_of, route_of
from mechsolve.analyses.contents import make_document
from mechsolve.analyses.page import Page
from mechsolve.analyses.statement import variant
from mechsolve.document.pages import Document
from mechsolve.document.steps import FalseStep
from mechsolve.model.faults import Fault
from mechsolve.model.mechanism import Mechanism
from mechsolve.model.problem import Problem, RouteName
from mechsolve.pipeline.instant import without_supposed
from mechsolve.pipeline.jobs import label_number
from mechsolve.pipeline.kinds import read_problem
from mechsolve.pipeline.outcome import Outcome, Pages, Status
from mechsolve.pipeline.unknowns import with_unknowns_found
from mechsolve.pipeline.unsaid import without_unsaid
from mechsolve.pipeline.variations import variations
from mechsolve.render.document import Rendered
from mechsolve.spec.diagnostics import Diagnostic
from mechsolve.spec.kinds import FORMAT
from mechsolve.spec.notes import read_notes
from mechsolve.spec.source import Source
from mechsolve.verify.bases import wrong_bases
from mechsolve.verify.checks import Check, Level, failed
from mechsolve.verify.marking import Mark, mark_answers
from mechsolve.verify.mass_properties import check_mass_properties
from mechsolve.verify.results import (
    Result,
    Unchecked,
    Value,
    as_stored,
    keyed,
)

FEW_COORDINATES = 4
PRINTED_STEPS = "printed steps"
_ASKED = ("questions", "unknowns", "other_solutions")
_OUR_FAULT = "this is a fault in mechsolve, not in the file; please report it with the file"


class Solved(NamedTuple):
    work: Work[Any] | None  # None if a check has failed
    results: list[Result]
    checks: list[Check]


def run(source: Source, pages: Pages = Pages.ALL, earlier: Work[Any] | None = None) -> Outcome:
    """`earlier` is of the same file with other values of its parameters."""
    source = with_unknowns_found(source, earlier)
    problem, diagnostics = read_problem(source)
    route = route_of(problem.route)
    _refuse_unanswerable(source, problem)
    work, results, checks = solve(problem, earlier)
    if work is None:
        return _unverified(source, diagnostics, checks, route.advice)
    results = without_unsaid(source, problem.system, without_supposed(source, work, results))
    warnings = (*route.warnings(work.solution), *work.warnings)
    diagnostics = diagnostics + [source.diagnose(own, "warning") for own in warnings]
    marks = _marks(source, work, results)
    wrong = [source.diagnose(_wrong(mark)) for mark in marks if mark.complaint]
    book = Book(work, source.file.stem)
    if pages is Pages.UNLESS_LONG:
        pages = Pages.NONE if _is_long(problem) and "notes" not in source.data else Pages.ALL
    if pages is not Pages.NONE and not wrong:
        checks = [*checks, book.checked(brief=pages is Pages.BRIEF)]
        if not checks[-1].passed:
            return _unverified(source, diagnostics, checks)
        if pages is Pages.ALL:
            read_notes(source, book.section_names)
    stored = _heading(checks, marks) | as_stored(results, partial(route.text, work.solution))
    if wrong:
        return Outcome(source.file, Status.CHECK_FAILED, diagnostics + wrong, stored)
    return Outcome(
        source.file,
        Status.PUBLISHED,
        diagnostics,
        stored,
        render=book.render,
        brief=partial(book.render, brief=True),
        vary=partial(run, pages=Pages.BRIEF, earlier=work),
        equations=route.equations(work),
        motion=route.motion(work),
    )


def solve(problem: Problem, earlier: Work[Any] | None = None) -> Solved:
    """The route's solution, and then each of its analyses."""
    reusable = earlier.solution if earlier and earlier.problem.route == problem.route else None
    weighed = []
    if isinstance(problem.system, Mechanism):
        weighed = check_mass_properties(problem.system) + wrong_bases(problem.system)
    if not all(check.passed for check in weighed):
        return Solved(None, [], weighed)
    solution, checks = route_of(problem.route).solve(problem, reusable)
    checks = [*weighed, *checks]
    if solution is None:
        return Solved(None, [], checks)
    work = Work(problem, solution, checks)
    try:
        analyses = (own for own in analyses_of(problem.route) if not own.is_superseded(work))
        results = [own for analysis in analyses for own in analysis.run(work)]
    except Unchecked:
        return Solved(None, [], work.checks)
    except SolveAgain as again:
        return solve(again.problem)
    if getattr(problem.system, "cancelling", ()):  # other numbers hold its made-up value
        results = [own if own.path[0] in _ASKED else replace(own, stored=False) for own in results]
    return Solved(work, results, work.checks)


def _is_long(problem: Problem) -> bool:
    """Whether its pages take many times as long to make as its results."""
    system = problem.system
    in_full = isinstance(system, Mechanism) and not system.questions
    return in_full and problem.route is RouteName.TREE and len(system.coordinates) > FEW_COORDINATES


def _refuse_unanswerable(source: Source, problem: Problem) -> None:
    listed, faults = analyses_of(problem.route), []
    for index, entry in enumerate(problem.find or ()):
        reasons = [own.refusal(problem) for each in listed if (own := each.asked_by(entry))]
        if not reasons:
            message = f'"{entry}" is not worked out for {route_of(problem.route).subject}'
            reasons = [Fault(message, "remove it from `find`")]
        path = ("find", index) if isinstance(entry, str) else entry.path
        faults += [Fault(own.message, own.hint, own.path or path) for own in reasons if own]
    source.refuse(faults)


def _marks(source: Source, work: Work[Any], results: list[Result]) -> list[Mark]:
    system: Any = work.problem.system  # each kind has `answers`

    def again(other: Source) -> dict[str, Value] | None:
        solved = solve(read_problem(with_unknowns_found(other, work), system)[0], work)
        return keyed(solved.results) if solved.work else None

    compare = route_of(work.problem.route).compare(work.solution)
    return mark_answers(system.answers, keyed(results), variations(source, system, again), compare)


@dataclass
class Book:
    """Makes a problem's pages. The document that the gate has seen is the one that is written."""

    work: Work[Any]
    name: str
    made: dict[tuple[int, bool], Document] = field(default_factory=dict)

    def checked(self, brief: bool) -> Check:
        number = label_number(self.name)
        try:
            self.made[number, brief] = make_document(self.work, number, brief)
        except FalseStep as error:
            return failed(PRINTED_STEPS, str(error))
        return Check(PRINTED_STEPS, Level.NUMERIC, True)

    @property
    def section_names(self) -> list[str]:
        return [section.name for document in self.made.values() for section in document.sections]

    def render(self, number: int, brief: bool = False, varied: Sequence[str] = ()) -> Rendered:
        """The key of a variant opens with the values of the `varied` parameters."""
        # Imported here, so that `check` never pays for the writers.
        from mechsolve.render.latex.pages import written

        document = self.made.pop((number, brief), None) or make_document(self.work, number, brief)
        if varied:
            values = variant.view(Page(self.work.problem.system, [], number, ()), varied)
            document = replace(document, key=[values, *document.key])
        return written(document, self.name, number)


def misprinted(file: Path, error: FalseStep) -> Outcome:
    """For a false step that shows only as the pages are written, as in a figure's label."""
    check = failed(PRINTED_STEPS, str(error))
    fault = _failure(check, "")
    said = Diagnostic(file, 1, fault.message, fault.hint)
    return Outcome(file, Status.CHECK_FAILED, [said], _heading([check], []))


def _unverified(
    source: Source, diagnostics: list[Diagnostic], checks: list[Check], advice: str = ""
) -> Outcome:
    failures = [source.diagnose(_failure(check, advice)) for check in checks if not check.passed]
    return Outcome(source.file, Status.CHECK_FAILED, diagnostics + failures, _heading(checks, []))


def _heading(checks: list[Check], marks: list[Mark]) -> dict[str, Any]:
    answers: dict[Any, Any] = {}
    for path, complaint in marks:
        table = answers
        for key in path[:-1]:
            table = table.setdefault(key, {})
        table[path[-1]] = complaint is None
    return {
        "format": FORMAT,
        "verified": all(check.passed for check in checks),
        "checks": [{"name": c.name, "level": str(c.level), "passed": c.passed} for c in checks],
        "answers": answers,
    }


def _failure(check: Check, advice: str) -> Fault:
    message = f'the check "{check.name}" failed, so the problem is not published\n'
    hint = _OUR_FAULT
    if check.level is Level.NUMERIC and check.name != PRINTED_STEPS:
        hint = "if the motion is chaotic or nearly singular, shorten it; else report this file"
    return Fault(message + indent(check.detail, "  "), advice or hint)


def _wrong(mark: Mark) -> Fault:
    message = f"the answer {'.'.join(map(str, mark.path))} is wrong\n"
    hint = "correct the answer, or check that the file describes the system you mean"
    return Fault(message + indent(mark.complaint or "", "  "), hint, ("answers", *mark.path))

"""Takes a mechanism from its file through the gate."""

from functools import partial
from typing import TYPE_CHECKING, Any

from mechsolve.model.faults import Fault
from mechsolve.pipeline.outcome import Outcome, Status
from mechsolve.pipeline.results import mechanism_results
from mechsolve.simulate.cautions import Caution
from mechsolve.spec.kinds import FORMAT
from mechsolve.spec.mechanism import read_mechanism
from mechsolve.spec.source import Source
from mechsolve.verify.answers import mark_answers
from mechsolve.verify.checks import Check
from mechsolve.verify.solution import Solution, solve

if TYPE_CHECKING:
    from mechsolve.render.document import Rendered


def run(source: Source) -> Outcome:
    mechanism, diagnostics = read_mechanism(source)
    if mechanism.has_loops:
        hint = "this version solves trees of bodies, with cables and gears"
        raise Fault("closed loops cannot be assembled yet", hint, ("constraints",))
    solution, checks = solve(mechanism)
    results: dict[str, Any] = {
        "format": FORMAT,
        "verified": solution is not None,
        "checks": [{"name": c.name, "level": c.level, "passed": c.passed} for c in checks],
        "answers": {},
    }
    if solution is None:
        diagnostics += [source.diagnose(_failure(check)) for check in checks if not check.passed]
        return Outcome(source.file, Status.CHECK_FAILED, diagnostics, results)

    results |= mechanism_results(solution)
    diagnostics += [source.diagnose(_warning(c), "warning") for c in solution.cautions]
    marks = mark_answers(solution)
    for path, complaint in marks:
        table = results["answers"]
        for key in path[:-1]:
            table = table.setdefault(key, {})
        table[path[-1]] = complaint is None
        if complaint:
            message = f"the answer {'.'.join(map(str, path))} is wrong\n" + _indented(complaint)
            hint = "correct the answer, or check that the file describes the system you mean"
            diagnostics.append(source.diagnose(Fault(message, hint, ("answers", *path))))
    if any(mark.complaint for mark in marks):
        return Outcome(source.file, Status.CHECK_FAILED, diagnostics, results)
    render = partial(_render, solution, checks, source.file.stem)
    return Outcome(source.file, Status.PUBLISHED, diagnostics, results, render)


def _render(solution: Solution, checks: list[Check], name: str, number: int) -> "Rendered":
    # Imported here, so that `check` never pays for matplotlib.
    from mechsolve.render.solution import render_solution

    return render_solution(solution, checks, name, number)


def _indented(text: str) -> str:
    return "\n".join(f"  {line}" for line in text.splitlines())


def _failure(check: Check) -> Fault:
    message = f'the check "{check.name}" failed, so the problem is not published\n'
    hint = "this is a fault in mechsolve, not in the file; please report it with the file"
    if check.level == "numeric":
        hint = "if the motion is chaotic or nearly singular, shorten it; else report this file"
    return Fault(message + _indented(check.detail), hint)


def _warning(caution: Caution) -> Fault:
    what = (
        "the cord would go slack"
        if caution.kind == "slack"
        else f'"{caution.subject}" would lift off'
    )
    hint = "the model holds both ways, so the solution says that later results assume it does"
    return Fault(f"{what} at t = {caution.time:.3g} s", hint, caution.path)

"""Turns a problem's checks, cautions and marked answers into its outcome."""

from typing import Any

from mechsolve.model.faults import Fault
from mechsolve.pipeline.outcome import Outcome, Status
from mechsolve.simulate.cautions import Caution
from mechsolve.spec.diagnostics import Diagnostic
from mechsolve.spec.kinds import FORMAT
from mechsolve.spec.source import Source
from mechsolve.verify.checks import Check
from mechsolve.verify.marking import Mark


def unverified(
    source: Source, diagnostics: list[Diagnostic], checks: list[Check], hint: str = ""
) -> Outcome:
    """`hint` replaces the usual advice."""
    failures = [source.diagnose(_failure(check, hint)) for check in checks if not check.passed]
    return Outcome(source.file, Status.CHECK_FAILED, diagnostics + failures, _heading(checks))


def verified(
    source: Source,
    diagnostics: list[Diagnostic],
    checks: list[Check],
    results: dict[str, Any],
    cautions: list[Caution],
    marks: list[Mark],
    **offers: Any,
) -> Outcome:
    """`offers` are the ways to render and export it. A wrong answer withholds them."""
    results = _heading(checks) | results
    diagnostics = diagnostics + [source.diagnose(_warning(c), "warning") for c in cautions]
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
    return Outcome(source.file, Status.PUBLISHED, diagnostics, results, **offers)


def _heading(checks: list[Check]) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "verified": all(check.passed for check in checks),
        "checks": [{"name": c.name, "level": c.level, "passed": c.passed} for c in checks],
        "answers": {},
    }


def _indented(text: str) -> str:
    return "\n".join(f"  {line}" for line in text.splitlines())


def _failure(check: Check, advice: str) -> Fault:
    message = f'the check "{check.name}" failed, so the problem is not published\n'
    hint = "this is a fault in mechsolve, not in the file; please report it with the file"
    if check.level == "numeric":
        hint = "if the motion is chaotic or nearly singular, shorten it; else report this file"
    return Fault(message + _indented(check.detail), advice or hint)


def _warning(caution: Caution) -> Fault:
    what = (
        "the cord would go slack"
        if caution.kind == "slack"
        else f'"{caution.subject}" would lift off'
    )
    hint = "the model holds both ways, so the solution says that later results assume it does"
    return Fault(f"{what} at t = {caution.time:.3g} s", hint, caution.path)

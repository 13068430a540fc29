"""Takes a manipulator from its file through the gate, topic by topic."""

from functools import partial
from typing import TYPE_CHECKING, Any

from mechsolve.model.faults import Fault
from mechsolve.pipeline.arms.topic import Topic
from mechsolve.pipeline.arms.topics import TOPICS
from mechsolve.pipeline.outcome import Outcome, Status
from mechsolve.spec.arms.manipulator import read_manipulator
from mechsolve.spec.kinds import FORMAT
from mechsolve.spec.source import Source
from mechsolve.verify.arms.solution import ArmSolution, solve
from mechsolve.verify.checks import Check

if TYPE_CHECKING:
    from mechsolve.render.document import Rendered


def run(source: Source) -> Outcome:
    arm, diagnostics = read_manipulator(source, TOPICS)
    solution, checks = solve(arm)
    solved: dict[Topic, Any] = {}
    for topic in TOPICS:
        wanted = topic.name in arm.topics or set(topic.words) & set(arm.find or ())
        if wanted and all(check.passed for check in checks):
            solved[topic], more = topic.solve(solution, arm.topics.get(topic.name))
            checks += more
    failed = [check for check in checks if not check.passed]
    results: dict[str, Any] = {
        "format": FORMAT,
        "verified": not failed,
        "checks": [{"name": c.name, "level": c.level, "passed": c.passed} for c in checks],
        "answers": {},
    }
    if failed:
        diagnostics += [source.diagnose(_failure(check)) for check in failed]
        return Outcome(source.file, Status.CHECK_FAILED, diagnostics, results)
    for topic, found in solved.items():
        results |= topic.results(solution, found)
        diagnostics += [source.diagnose(fault, "warning") for fault in topic.warnings(found)]
    render = partial(_render, solution, solved, checks, source.file.stem)
    return Outcome(source.file, Status.PUBLISHED, diagnostics, results, render)


def _failure(check: Check) -> Fault:
    message = f'the check "{check.name}" failed, so the problem is not published\n  {check.detail}'
    return Fault(message, "this is a fault in mechsolve; please report it with the file")


def _render(
    solution: ArmSolution, solved: dict[Topic, Any], checks: list[Check], name: str, number: int
) -> "Rendered":
    from mechsolve.render.arms.page import ArmPage
    from mechsolve.render.document import Rendered, Section, headings
    from mechsolve.render.tex.text import prose

    order = [(t, word) for t, found in solved.items() for word in t.sections(solution, found)]
    page = ArmPage(solution, checks, number, [word for _, word in order])
    parts = {word: topic.render(page, solved[topic], word) for topic, word in order}
    sections = [Section(word, part.tex) for word, part in parts.items()]
    statement = Section("statement", prose(solution.arm.statement or ""))
    key = "\n".join(part.key for part in parts.values() if part.key)
    title, bookmark = headings(solution.arm.title, name, number)
    return Rendered(number, title, bookmark, [statement, *sections], key, page.plots)

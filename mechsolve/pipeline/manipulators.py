"""Takes a manipulator from its file through the gate, topic by topic."""

from functools import partial
from typing import TYPE_CHECKING, Any

from mechsolve.pipeline.arms.topic import Topic
from mechsolve.pipeline.arms.topics import TOPICS
from mechsolve.pipeline.outcome import Outcome
from mechsolve.pipeline.variations import variations
from mechsolve.pipeline.verdict import unverified, verified
from mechsolve.spec.arms.manipulator import read_manipulator
from mechsolve.spec.arms.schema import manipulator_keys
from mechsolve.spec.source import Source
from mechsolve.verify.arms.answers import compare
from mechsolve.verify.arms.solution import ArmSolution, solve
from mechsolve.verify.checks import Check
from mechsolve.verify.marking import mark_answers
from mechsolve.verify.truths import Right

if TYPE_CHECKING:
    from mechsolve.render.document import Rendered

Solved = dict[Topic, Any]


def run(source: Source) -> Outcome:
    arm, diagnostics = read_manipulator(source, TOPICS)
    solution, checks = solve(arm)
    solved = _solve_topics(solution, checks)
    if not all(check.passed for check in checks):
        return unverified(source, diagnostics, checks)

    results: dict[str, Any] = {}
    extras: dict[str, Any] = {}
    for topic, found in solved.items():
        own = topic.results(solution, found)
        symbolic = results.pop("symbolic", {}) | own.pop("symbolic", {})
        results |= own | ({"symbolic": symbolic} if symbolic else {})
        diagnostics += [source.diagnose(fault, "warning") for fault in topic.warnings(found)]
        extras |= topic.extras(solution, found)
    render = partial(_render, solution, solved, checks, source.file.stem)
    extras |= {"render": render, "brief": partial(render, brief=True)}
    truths = _truths(solution, solved) if arm.answers else {}
    others = variations(source, arm, _solved_again)
    marks = mark_answers(arm.answers, truths, others, partial(compare, arm))
    return verified(source, diagnostics, checks, results, [], marks, **extras)


def _truths(solution: ArmSolution, solved: Solved) -> dict[str, Right]:
    truths: dict[str, Right] = {}
    for topic, found in solved.items():
        truths |= topic.truths(solution, found)
    return truths


def _solved_again(source: Source) -> dict[str, Right] | None:
    solution, checks = solve(read_manipulator(source, TOPICS)[0])
    solved = _solve_topics(solution, checks)
    return _truths(solution, solved) if all(check.passed for check in checks) else None


def schema() -> dict[str, Any]:
    return manipulator_keys(TOPICS)


def _solve_topics(solution: ArmSolution, checks: list[Check]) -> Solved:
    """Adds each topic's checks to the list, and stops at the first that fails."""
    arm, solved = solution.arm, {}
    for topic in TOPICS:
        named = topic.name in arm.topics or set(topic.words) & set(arm.find or ())
        if (named or (topic.always and arm.links)) and all(check.passed for check in checks):
            solved[topic], more = topic.solve(solution, arm.topics.get(topic.name))
            checks += more
    return solved


def contents(solution: ArmSolution, solved: Solved) -> list[tuple[Topic, str]]:
    """What is asked, with the working that it rests on, in the order of the topics."""
    arm = solution.arm
    wishes = [topic.defaults(arm.topics.get(topic.name)) for topic in solved]
    narrowed = arm.find is None and any(wish is not None for wish in wishes)
    chosen = [word for wish in wishes for word in wish or () if narrowed]
    own = {
        topic: topic.sections(solution, found)
        for topic, found in solved.items()
        if not (narrowed and topic.always and topic.name not in arm.topics)
    }
    chosen += [word for words in own.values() for word in words]
    for word in chosen:
        chosen += [w for t in solved for w in t.needs(solved[t], word, chosen) if w not in chosen]
    if not arm.has_mass:
        chosen = [word for word in chosen if word not in ("newton-euler", "lagrange", "equations")]
    return [
        (topic, word)
        for topic in solved
        for word in dict.fromkeys([*topic.words, *own.get(topic, ())])
        if word in chosen
    ]


def _render(
    solution: ArmSolution,
    solved: Solved,
    checks: list[Check],
    name: str,
    number: int,
    brief: bool = False,
) -> "Rendered":
    # Imported here, so that `check` never pays for them.
    from mechsolve.render.arms.page import ArmPage
    from mechsolve.render.arms.statement import statement
    from mechsolve.render.document import Rendered, Section, headings
    from mechsolve.render.givens import with_definitions

    order = contents(solution, solved)
    page = ArmPage(solution, checks, number, ["statement", *(word for _, word in order)])
    page.solved = {topic.name: found for topic, found in solved.items()}
    givens = "".join(topic.givens(page, found) for topic, found in solved.items())
    opening = statement(page, givens, [topic.asks(page, found) for topic, found in solved.items()])
    page.brief = brief
    page.abbreviate()
    parts = {word: topic.render(page, solved[topic], word) for topic, word in order}
    sections = [Section(word, part.tex) for word, part in parts.items()]
    key = "\n".join(part.key for part in parts.values() if part.key.strip())
    title, bookmark = headings(solution.arm.title, name, number)
    return with_definitions(
        page,
        Rendered(
            number, title, bookmark, [Section("statement", opening), *sections], key, page.plots
        ),
    )

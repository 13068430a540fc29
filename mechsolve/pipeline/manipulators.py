"""Takes a manipulator from its file through the gate, topic by topic."""

from functools import partial
from typing import Any

from mechsolve.analyses.analysis import Work
from mechsolve.model.problem import Problem, RouteName
from mechsolve.pipeline.arms.topic import Topic
from mechsolve.pipeline.arms.topics import TOPICS
from mechsolve.pipeline.outcome import Outcome
from mechsolve.pipeline.pages import renderers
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
    by_name = {topic.name: own for topic, own in solved.items()}
    extras |= renderers(
        Work(Problem(RouteName.ARM, arm, arm.find), solution, checks, by_name), source.file.stem
    )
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

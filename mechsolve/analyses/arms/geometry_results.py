"""Works out an arm's geometry and its task."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from sympy import Symbol

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.sums import Sum
from mechsolve.analyses.analysis import Work
from mechsolve.analyses.arms.analysis import ArmAnalysis, by_joint
from mechsolve.derive.arms.isotropy import Isotropy
from mechsolve.derive.arms.task import ALL, LINEAR, live_rows
from mechsolve.model.arm_questions import ROWS, Task
from mechsolve.model.faults import Fault
from mechsolve.model.manipulator import Manipulator
from mechsolve.spec.arms.questions import read_task
from mechsolve.spec.reader import FileReader
from mechsolve.verify.arms import findings
from mechsolve.verify.arms.answers import nearest
from mechsolve.verify.arms.facts import evaluated, results_of, texts
from mechsolve.verify.arms.solution import ArmSolution
from mechsolve.verify.arms.task import TaskSolution, solve_task
from mechsolve.verify.checks import Check
from mechsolve.verify.results import (
    Data,
    Result,
    Scalar,
    Value,
)


class Geometry(ArmAnalysis):
    """Its results are given for every arm."""

    topic = "geometry"

    def run(self, work: Work[ArmSolution]) -> Iterator[Result]:
        arm = work.solution.arm
        if not arm.links:
            return
        facts = work.found[self.topic] = findings.geometry(work.solution)
        check, position = work.check("jacobian in numbers"), facts["tool_position"]
        if position.formula is None and position.numbers is None:
            message = "this arm is worked in numbers, so with symbols its solution has no results"
            work.warnings.append(
                Fault(message, "give every symbol a value in [parameters]", ("symbols",))
            )
        yield from results_of(arm, facts, check)
        if arm.mimics:
            yield Result(("mimics",), Data(_mimics(arm)), check)
        yield from by_joint(arm, "static_torques", facts["static_torques"], check)
        # An answer may leave out the rows that are zero.
        if _answer_length(arm, "tool_position") == 2 and 2 not in live_rows(arm, "base"):
            yield Result(
                ("tool_position",), position.rows(range(2)).value(arm), check, stored=False
            )
        for frame in ("base", "tool"):
            key = f"jacobian_{frame}"
            if count := _answer_length(arm, key):
                forms = [
                    facts[key].rows(rows).value(arm) for rows in _rows_meant(arm, frame, count)
                ]
                yield Result((key,), nearest(arm, key, forms), check, stored=False)


def _answer_length(arm: Manipulator, key: str) -> int:
    given = (answer for own, answer in arm.answers.values() if own == key)
    return next((len(answer) for answer in given if isinstance(answer, list)), 0)


def _rows_meant(arm: Manipulator, frame: str, count: int) -> list[tuple[int, ...]]:
    """What an answer may mean that gives only so many rows of a Jacobian."""
    live, asked = live_rows(arm, frame), arm.topics.get("task", Task()).rows or ()
    forms = [asked, tuple(row for row in live if row in LINEAR), LINEAR, live]
    return [form for form in dict.fromkeys(forms) if form and len(form) == count] or [ALL]


def _mimics(arm: Manipulator) -> dict[str, Any]:
    return {
        link.coordinate.name: {
            "leader": arm.links[own.leader].coordinate.name,
            "multiplier": evaluate(own.multiplier, {}),
            "offset": evaluate(own.offset, {}),
        }
        for link in arm.links
        if (own := link.mimic)
    }


class Tasks(ArmAnalysis):
    """Works out what the sections on the task's Jacobian show. It has no section of its own."""

    topic, tables = "task", ("task",)

    def read(self, reader: FileReader, data: dict[str, Any], arm: Manipulator) -> Task | None:
        if "task" in data:
            return read_task(reader, data["task"], arm)
        return Task() if arm.tool.force or arm.tool.moment else None

    def run(self, work: Work[ArmSolution]) -> Iterator[Result]:
        arm = work.solution.arm
        if not arm.links:
            return
        found = work.found[self.topic] = solve_task(work.solution, self.asked(work) or Task())
        if work.problem.asks("manipulability") and (arm.state is None or not found.ellipse):
            hint = "give the coordinates in [state], and a value to every symbol"
            raise Fault("the manipulability ellipse needs a configuration", hint, ("find",))
        work.require(found.checks)
        task, jacobian = found.task, work.check("jacobian in numbers")
        for name, own in found.facts.items():
            vouching = (c for c in found.checks if c.name == _CHECKS.get(name.partition("_")[0]))
            yield from results_of(arm, {name: own}, next(vouching, jacobian))
        rows = {"rows": [ROWS[row] for row in task.rows], "frame": task.frame}
        yield Result(("task",), Data(rows), jacobian)
        if task.factored_minors:
            # That there are none follows from the determinant.
            tried = any(check.name == "singularities" for check in found.checks)
            yield from _singularities(
                arm, found, work.check("singularities" if tried else "determinant")
            )
        if found.isotropy and found.isotropy.impossible:
            yield Result(("isotropic",), Data(None), jacobian)
        elif found.isotropy:
            yield from _isotropic(arm, found.isotropy, work.check("isotropy"))


# By the first word of a result's name.
_CHECKS = {
    "determinant": "determinant",
    "semi": "manipulability",
    "manipulability": "manipulability",
    "load": "load from torques",
    "cartesian": "Cartesian dynamics",
}


def _singularities(arm: Manipulator, found: TaskSolution, check: Check) -> Iterator[Result]:
    conditions = [texts(arm, own.conditions) for own in found.singularities]
    yield Result(("singularities",), Data(conditions), check)
    roots = [(own.variable, own.roots) for own in found.singularities if own.variable]
    yield from _roots(arm, "singular", roots, check)


def _isotropic(arm: Manipulator, found: Isotropy, check: Check) -> Iterator[Result]:
    known = {texts(arm, Sum.of(k)): texts(arm, Sum.of(v)) for k, v in found.solved.items()}
    both = {"solution": known, "conditions": texts(arm, found.left)}
    yield Result(("isotropic",), Data(both), check)
    for name, formula in found.solved.items():
        if name.is_Symbol:
            value = evaluated(arm.dimension_of(name), Sum.of(formula), arm).value(arm)
            yield Result(("isotropic", str(name)), value, check, stored=False)
    yield from _roots(arm, "isotropic", found.angles.items(), check)


def _roots(
    arm: Manipulator, stem: str, found: Iterable[tuple[Sum, tuple[Sum, ...]]], check: Check
) -> list[Result]:
    """As values of a coordinate, for each variable that holds only one."""
    listed: dict[Symbol, list[Value]] = {}
    for variable, roots in found:
        if len(names := variable.symbols & arm.coordinates.keys()) == 1:
            (q,) = names
            formulae = [(own - variable.at_zero([q])) / variable.diff(q) for own in roots]
            values = (evaluated(arm.coordinates[q], own, arm).value(arm) for own in formulae)
            listed.setdefault(q, []).extend(
                replace(own, up_to_turns=len(roots) > 1)
                for own in values
                if isinstance(own, Scalar)
            )
    return [Result((stem, q.name), own, check, stored=False) for q, own in listed.items()]

"""The topics that every arm has: its geometry, its task and its dynamics."""

from dataclasses import replace
from functools import partial
from typing import Any

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.steps import Equation
from mechsolve.algebra.sums import Sum
from mechsolve.derive.arms.task import ALL, LINEAR, live_rows
from mechsolve.model import dimensions as dim
from mechsolve.model.arm_questions import ROWS, Task
from mechsolve.model.faults import Fault
from mechsolve.model.manipulator import Manipulator
from mechsolve.model.products import Equations
from mechsolve.pipeline.arms.topic import Topic
from mechsolve.spec.arms.questions import read_claims, read_task
from mechsolve.spec.reader import FileReader
from mechsolve.verify.arms import findings
from mechsolve.verify.arms.answers import nearest
from mechsolve.verify.arms.facts import Fact, evaluated, reported, texts
from mechsolve.verify.arms.solution import ArmSolution
from mechsolve.verify.arms.task import TaskSolution, solve_task
from mechsolve.verify.arms.terms import Remark, remarks
from mechsolve.verify.checks import Check
from mechsolve.verify.truths import Right, Truth

_THREE_WAYS = ("velocities", "forces", "differentiation")


def _by_joint(arm: Manipulator, name: str, column: Fact) -> dict[str, Right]:
    each = {f"{name}.{q}": column[i].truth(arm) for i, q in enumerate(arm.freedoms)}
    for q in arm.coordinates.keys() - arm.freedoms.keys():
        each[f"{name}.{q}"] = Truth(dim.ENERGY / arm.coordinates[q], 0.0)  # it has no drive
    return {name: column.truth(arm), **each}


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


class Geometry(Topic):
    name, always = "geometry", True
    words = ("kinematics", *_THREE_WAYS, "axes", "jacobian")

    def solve(self, solution: ArmSolution, asked: None) -> tuple[dict[str, Fact], list[Check]]:
        return findings.geometry(solution), []

    def warnings(self, solved: dict[str, Fact]) -> list[Fault]:
        position = solved["tool_position"]
        message = "this arm is worked in numbers, so with symbols its solution has no results"
        fault = Fault(message, "give every symbol a value in [parameters]", ("symbols",))
        return [fault] * (position.formula is None and position.numbers is None)

    def results(self, solution: ArmSolution, solved: dict[str, Fact]) -> dict[str, Any]:
        arm = solution.arm
        return reported(arm, solved) | ({"mimics": _mimics(arm)} if arm.ties else {})

    def truths(self, solution: ArmSolution, solved: dict[str, Fact]) -> dict[str, Right]:
        arm, position = solution.arm, solved["tool_position"]
        flat = _answer_length(arm, "tool_position") == 2 and 2 not in live_rows(arm, "base")
        found = {"tool_position": position.rows(range(3 - flat)).truth(arm)}
        found["tool_rotation"] = solved["tool_rotation"].truth(arm)
        for frame in ("base", "tool"):
            key = f"jacobian_{frame}"
            forms = _rows_meant(arm, frame, _answer_length(arm, key))
            found[key] = nearest(arm, key, [solved[key].rows(rows).truth(arm) for rows in forms])
        return found | _by_joint(arm, "static_torques", solved["static_torques"])


class Tasks(Topic):
    name, tables, always = "task", ("task",), True
    words = ("singularities", "isotropy", "manipulability", "statics", "load")

    def read(self, reader: FileReader, data: dict[str, Any], arm: Manipulator) -> Task | None:
        if "task" in data:
            return read_task(reader, data["task"], arm)
        return Task() if arm.tool.force or arm.tool.moment else None

    def solve(self, solution: ArmSolution, asked: Task | None) -> tuple[TaskSolution, list[Check]]:
        found, find = solve_task(solution, asked or Task()), solution.arm.find or ()
        if "manipulability" in find and (solution.arm.state is None or not found.ellipse):
            hint = "give the coordinates in [state], and a value to every symbol"
            raise Fault("the manipulability ellipse needs a configuration", hint, ("find",))
        return found, found.checks

    def results(self, solution: ArmSolution, solved: TaskSolution) -> dict[str, Any]:
        arm, task = solution.arm, solved.task
        found = reported(arm, solved.facts)
        found["task"] = {"rows": [ROWS[row] for row in task.rows], "frame": task.frame}
        if task.factored_minors:
            found["singularities"] = [texts(arm, s.conditions) for s in solved.singularities]
        if isotropic := solved.isotropy:
            known = {
                texts(arm, Sum.of(k)): texts(arm, Sum.of(v)) for k, v in isotropic.solved.items()
            }
            both = {"solution": known, "conditions": texts(arm, isotropic.left)}
            found["isotropic"] = None if isotropic.impossible else both
        return found

    def truths(self, solution: ArmSolution, solved: TaskSolution) -> dict[str, Right]:
        arm = solution.arm
        found = {name: fact.truth(arm) for name, fact in solved.facts.items()}
        for singularity in solved.singularities:
            if singularity.variable:
                _add_roots(arm, found, "singular", singularity.variable, singularity.roots)
        if solved.isotropy and not solved.isotropy.impossible:
            for name, value in solved.isotropy.solved.items():
                if name.is_Symbol:
                    own = evaluated(arm.dimension_of(name), Sum.of(value), arm)
                    found[f"isotropic.{name}"] = own.truth(arm)
            for angle, roots in solved.isotropy.angles.items():
                _add_roots(arm, found, "isotropic", angle, roots)
        return found


def _add_roots(
    arm: Manipulator, found: dict[str, Right], stem: str, variable: Sum, roots: tuple[Sum, ...]
) -> None:
    """As values of the coordinate, if the variable holds only one."""
    if len(names := variable.symbols & arm.coordinates.keys()) == 1:
        (q,) = names
        values = [(root - variable.at_zero([q])) / variable.diff(q) for root in roots]
        truths = (evaluated(arm.coordinates[q], value, arm).truth(arm) for value in values)
        earlier = found.setdefault(f"{stem}.{q}", [])
        assert isinstance(earlier, list)
        earlier += [replace(t, up_to_turns=len(roots) > 1) for t in truths if isinstance(t, Truth)]


class Dynamics(Topic):
    name, always = "dynamics", True
    words = ("newton-euler", "lagrange", "equations")

    def solve(self, solution: ArmSolution, asked: None) -> tuple[dict[str, Fact], list[Check]]:
        arm = solution.arm
        if not arm.has_mass and {*self.words, "cartesian"} & set(arm.find or ()):
            hint = "give the links their `mass`, `com` and `inertia`"
            raise Fault("the dynamics are asked for, but no link has mass", hint, ("find",))
        return findings.dynamics(solution), []

    def results(self, solution: ArmSolution, solved: dict[str, Fact]) -> dict[str, Any]:
        arm, motors = solution.arm, findings.motor_inertias(solution, solved["mass_matrix"])
        geared = reported(arm, {arm.links[i].coordinate.name: own for i, own in motors.items()})
        held = findings.torque_ranges(solution)
        ranges = {arm.links[i].coordinate.name: own.numbers for i, own in held.items()}
        more = {"motor_inertias": geared, "torque_ranges": ranges}
        return reported(arm, solved) | {key: own for key, own in more.items() if own}

    def truths(self, solution: ArmSolution, solved: dict[str, Fact]) -> dict[str, Right]:
        arm = solution.arm
        found: dict[str, Right] = {}
        if solution.symbolic and solution.exact_dynamics and not solution.equations:
            # Too long to print, but an answer can still be compared with them.
            both = zip(solved.items(), solution.symbolic.equations, strict=False)
            asked = {key.partition(".")[0] for key, _ in arm.answers.values()} & solved.keys()
            solved = {n: replace(f, formula=e) for (n, f), e in both} if asked else solved
        for name, column in solved.items():
            found |= _by_joint(arm, name, column)
        for i, inertia in findings.motor_inertias(solution, solved["mass_matrix"]).items():
            found[f"motor_inertias.{arm.links[i].coordinate}"] = inertia.truth(arm)
        for i, ends in findings.torque_ranges(solution).items():
            found[f"torque_ranges.{arm.links[i].coordinate}"] = ends.truth(arm)
        return found

    def extras(self, solution: ArmSolution, solved: dict[str, Fact]) -> dict[str, Any]:
        usable = solution.arm.has_mass and solution.equations
        return {"equations": partial(_equations, solution)} if usable else {}


def _equations(solution: ArmSolution) -> Equations:
    arm = solution.arm
    assert solution.equations
    rows = zip(arm.coordinates, solution.equations.torques, arm.efforts, strict=True)
    named = {q.name: Equation(torque, Sum.of(effort)) for q, torque, effort in rows}
    return Equations(arm, named, list(arm.coordinates))


class CartesianForm(Topic):
    """Worked out with the task, and printed after the dynamics."""

    name, words = "cartesian", ("cartesian",)

    def solve(self, solution: ArmSolution, asked: None) -> tuple[None, list[Check]]:
        return None, []


class Claims(Topic):
    """Equations that may be wrong, and that the solution marks term by term."""

    name, tables, words = "claims", ("claims",), ("claims",)

    def read(self, reader: FileReader, data: dict[str, Any], arm: Manipulator) -> Any:
        return read_claims(reader, data["claims"], arm) or None if "claims" in data else None

    def solve(self, solution: ArmSolution, asked: Any) -> tuple[Any, list[Check]]:
        arm, equations = solution.arm, solution.equations
        if not asked:
            hint = 'add [claims], with a formula for a joint, as in theta_1 = "..."'
            raise Fault('"claims" is asked for, but the file has none', hint, ("find",))
        if not equations or not arm.has_mass:
            message = "claims are marked against equations of motion in closed form"
            raise Fault(message, "they need an arm of up to four [[links]] with mass", ("claims",))
        rights = {
            q: Truth(dim.ENERGY / dimension, None, torque)
            for (q, dimension), torque in zip(
                arm.coordinates.items(), equations.torques, strict=True
            )
        }
        return {q: (claim, list(remarks(arm, claim, rights[q]))) for q, claim in asked.items()}, []

    def results(self, solution: ArmSolution, solved: Any) -> dict[str, Any]:
        def entry(remark: Remark) -> dict[str, str]:
            given, wanted = texts(solution.arm, [remark.given, remark.wanted])
            return {"verdict": remark.kind, "claimed": given, "right": wanted}

        return {"claims": {q.name: list(map(entry, own)) for q, (_, own) in solved.items()}}

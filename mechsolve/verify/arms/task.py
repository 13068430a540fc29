"""Works out what is asked about a task's Jacobian, and checks each part."""

from dataclasses import dataclass, field

import numpy as np

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.sums import ONE, Sum, total
from mechsolve.derive.arms.cartesian import cartesian_at, closed_form
from mechsolve.derive.arms.isotropy import Isotropy, isotropy
from mechsolve.derive.arms.singularities import Singularity, singularities
from mechsolve.derive.arms.task import LINEAR, TaskJacobian, task_of
from mechsolve.model import dimensions as dim
from mechsolve.model.arm_questions import ROWS, Task
from mechsolve.model.faults import Fault
from mechsolve.numerics.trees.tree import Array
from mechsolve.verify.arms import questions
from mechsolve.verify.arms.facts import Fact, fact, table
from mechsolve.verify.arms.solution import ArmSolution
from mechsolve.verify.checks import Check

MOST_INVERTED = 3  # joints, for an inverse or an isotropic point in closed form
SINGULAR = 1e-10  # the least singular value, over the greatest


@dataclass
class Ellipse:
    """Of the rows that have one unit: the task's positions, or else its turns."""

    task: TaskJacobian
    directions: Array  # in columns
    sizes: Array


@dataclass
class TaskSolution:
    task: TaskJacobian
    asked: Task
    facts: dict[str, Fact] = field(default_factory=dict)
    checks: list[Check] = field(default_factory=list)
    singularities: list[Singularity] = field(default_factory=list)
    isotropy: Isotropy | None = None
    ellipse: Ellipse | None = None
    inverse: list[list[Sum]] | None = None  # of the transpose

    @property
    def rank_now(self) -> int:
        sizes = np.linalg.svd(self.facts["jacobian"].numbers, compute_uv=False)
        return int(np.count_nonzero(sizes > SINGULAR * sizes[0]))

    @property
    def singular_now(self) -> bool:
        return self.rank_now < min(len(self.task.rows), len(self.task.joints))


def solve_task(solution: ArmSolution, asked: Task) -> TaskSolution:
    arm, symbolic, find = solution.arm, solution.symbolic, solution.arm.find or ()
    task = task_of(arm, symbolic, asked)
    found = TaskSolution(task, asked, checks=[questions.statics(arm)])
    if not task.joints:
        raise Fault("no joint moves the tool", "put the tool on a link that moves", ("tool",))
    now = None if arm.instant is None else task.at(arm.instant)
    short = symbolic and sum(len(entry) for row in task.matrix for entry in row) <= 1500
    formula = symbolic.rows(task.matrix) if symbolic and short else None
    found.facts["jacobian"] = fact(table(task.row_dimensions, task.joint_dimensions), formula, now)
    if task.square:
        number = None if now is None else 0 if found.singular_now else np.linalg.det(now)
        found.facts["determinant"] = Fact(
            task.determinant_dimension, task.determinant, None if number is None else float(number)
        )
    if task.factored_minors:
        found.singularities = singularities(task)
        found.checks += [
            questions.determinants(task),
            *questions.rank_falls(task, found.singularities),
        ]
    if arm.instant is not None:
        _ellipse(found)
    if "isotropy" in find:
        _isotropy(found)
    if "load" in find or asked.torques:
        _load(found)
    if "cartesian" in find:
        _cartesian(solution, found)
    return found


def _ellipse(found: TaskSolution) -> None:
    task, values = found.task, found.task.arm.instant or {}
    rows = tuple(row for row in task.rows if row in LINEAR) or task.rows
    part = TaskJacobian(task.arm, task.symbolic, rows, task.frame)
    directions, sizes, motions = np.linalg.svd(part.at(values), full_matrices=False)
    # Each direction has two senses; this picks the same one on any machine.
    senses = np.sign([column[np.abs(column).round(9).argmax()] for column in directions.T])
    directions, motions = directions * senses, motions * senses[:, None]
    found.checks.append(questions.principal_axes(part, values, (directions, sizes, motions)))
    unit = part.row_dimensions[0] / min(part.joint_dimensions, key=lambda d: d.length)
    found.facts["semi_axes"] = axes = fact([unit] * len(sizes), None, sizes)
    found.facts["manipulability"] = Fact(None, None, float(np.prod(axes.numbers)))
    found.ellipse = Ellipse(part, directions, np.array(axes.numbers))


def _isotropy(found: TaskSolution) -> None:
    task = found.task
    if len(set(task.joint_dimensions)) > 1 or len(set(task.row_dimensions)) > 1:
        message = "isotropy has no meaning here, since the Jacobian's entries have different units"
        hint = "it needs joints of one kind, and [task] rows of positions alone or turns alone"
        raise Fault(message, hint, ("find",))
    if not task.symbolic or min(len(task.rows), len(task.joints)) < 2 or task.joints[4:]:
        message = "isotropic points are found for two to four joints that are given in [[links]]"
        raise Fault(message, 'ask for "manipulability" at a [state] instead', ("find",))
    found.isotropy = isotropy(task)
    if not found.isotropy.impossible:
        found.checks.append(questions.isotropic(task, found.isotropy))


def _invertible(task: TaskJacobian, purpose: str) -> None:
    rows = ", ".join(ROWS[row] for row in task.rows)
    hint = f"choose {len(task.joints)} rows that the joints move independently, in [task] rows"
    hint = hint if len(task.joints) <= len(ROWS) else "an arm of over six joints has none"
    path = ("task",) if task.arm.find is None or "task" in task.arm.topics else ("find",)
    if not task.square:
        message = f"{purpose} needs a square Jacobian, and this has the rows {rows}"
        raise Fault(message, hint, path)
    if not task.regular:
        message = f"{purpose} needs an inverse, and the rows {rows} are singular everywhere"
        raise Fault(message, hint, path)


def _load(found: TaskSolution) -> None:
    task, arm, given = found.task, found.task.arm, found.asked.torques
    _invertible(task, "the load from the torques")
    formula = numbers = None
    if task.determinant and len(task.joints) <= MOST_INVERTED:
        found.inverse = [[task.over_determinant(entry) for entry in row] for row in task.cofactors]
        found.checks.append(questions.inverse(task, found.inverse))
        efforts = given or [ONE * arm.efforts[j] for j in task.joints]
        formula = [total(a * b for a, b in zip(row, efforts, strict=True)) for row in found.inverse]
    if given and arm.instant is not None and not found.singular_now:
        torques = [evaluate(torque, arm.values) for torque in given]
        numbers = np.linalg.solve(task.at(arm.instant).T, torques)
    found.facts["load"] = fact([dim.ENERGY / row for row in task.row_dimensions], formula, numbers)


def _cartesian(solution: ArmSolution, found: TaskSolution) -> None:
    task, arm = found.task, solution.arm
    _invertible(task, "the Cartesian form")
    if len(task.joints) < len(arm.independent):
        message = "the Cartesian form needs every joint to move the tool"
        raise Fault(message, "put the tool on the last link of a single chain", ("find",))
    closed = closed_form(task) if solution.equations else None
    usable = arm.instant is not None and not found.singular_now
    now = cartesian_at(task, arm.instant or {}) if usable else None
    found.checks.append(questions.cartesian(task, closed))
    forces = [dim.ENERGY / row for row in task.row_dimensions]
    accelerations = [row * dim.RATE**2 for row in task.row_dimensions]
    dimensions = {
        "cartesian_drift": accelerations,
        "cartesian_mass": table(forces, accelerations),
        "cartesian_velocity": forces,
        "cartesian_gravity": forces,
    }
    for k, (name, own) in enumerate(dimensions.items()):
        found.facts[name] = fact(own, closed and closed[k], now and now[k])

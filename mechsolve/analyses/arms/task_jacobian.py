"""The rows and columns of the Jacobian that a task uses, as its first section introduces them."""

from dataclasses import dataclass

import numpy as np

from mechsolve.analyses.arms import notation
from mechsolve.analyses.arms.jacobians import JacobianInFrame, row_names
from mechsolve.analyses.arms.page import ArmPage
from mechsolve.derive.arms.task import TaskJacobian
from mechsolve.document.mathematics import Name
from mechsolve.document.pages import View
from mechsolve.document.steps import Step
from mechsolve.document.words import Reference
from mechsolve.numerics.trees.tree import Array
from mechsolve.verify.arms.direct import Direct
from mechsolve.verify.arms.task import TaskSolution
from mechsolve.verify.steps import TOLERANCE, Domain

_USERS = ("singularities", "isotropy", "load", "cartesian")


@dataclass(frozen=True)
class Introduction(View):
    template = "arms/task"

    frame: str
    is_whole: bool  # it is the Jacobian that an earlier section printed
    ref: Reference | None
    rows: list[Name]
    joints: list[int]  # if not all of them move the tool
    matrix: list[Step]


def of_task(task: TaskJacobian, arm: Direct) -> Array:
    return arm.jacobian(task.frame)[np.ix_(task.rows, task.columns)]


def task_name(page: ArmPage, task: TaskJacobian, sub: str = "") -> Name:
    return notation.bold("J", sub, "", page.truth(lambda arm: of_task(task, arm)))


def introduction(page: ArmPage, section: str) -> Introduction | None:
    if section != next(own for own in _USERS if own in page.sections):
        return None
    solved: TaskSolution = page.solved["task"]
    task, formula = solved.task, solved.facts["jacobian"].formula
    whole, every = JacobianInFrame(page, task.frame), task.joints == page.arm.independent
    is_whole, matrix = whole.rows == task.rows and every, []
    if page.prints(formula) and not is_whole:
        matrix = page.matrix(task_name(page, task), formula, Name("J"))
    joints = [] if every else [j + 1 for j in task.joints]
    return Introduction(task.frame, is_whole, whole.ref, row_names(task.rows), joints, matrix)


def through_inverse(page: ArmPage, task: TaskJacobian) -> Domain:
    """The file's state. Near a singularity, an inverse magnifies the rounding in the Jacobian."""
    assert page.arm.instant is not None
    condition = np.linalg.cond(task.at(page.arm.instant))
    return Domain.at(page.arm.instant, tolerance=min(max(TOLERANCE, 1e-14 * condition), 1e-2))

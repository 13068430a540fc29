"""The joints' efforts from the tool's load, and the load from the efforts."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from mechsolve.algebra.sums import Sum
from mechsolve.analyses import matrices
from mechsolve.analyses.arms import notation
from mechsolve.analyses.arms.jacobians import JacobianInFrame, jacobian_name, row_names
from mechsolve.analyses.arms.page import ArmPage
from mechsolve.analyses.arms.shared import (
    Answer,
    ArmView,
    Outline,
    both_answers,
    effort_names,
    heading,
    torque_values,
)
from mechsolve.analyses.arms.task_jacobian import (
    Introduction,
    introduction,
    of_task,
    through_inverse,
)
from mechsolve.derive.arms.poses import transposed
from mechsolve.derive.arms.task import ALL
from mechsolve.document import mathematics as m
from mechsolve.document.mathematics import Font, Name
from mechsolve.document.metrics import width
from mechsolve.document.steps import Step
from mechsolve.document.words import Phrase
from mechsolve.model import dimensions as dim
from mechsolve.verify.arms.task import TaskSolution
from mechsolve.verify.reading import Point, read

LOAD_LETTERS = ("f", "n")


@dataclass(frozen=True)
class StaticsView(ArmView):
    template = "arms/statics"

    frame: str
    components: list[Name]
    equation: list[Step]
    torques: list[Step]
    numbers: list[Step]
    unloaded: Phrase | None


def efforts_view(page: ArmPage) -> StaticsView:
    tool, facts, outline = page.arm.tool, page.solved["geometry"], Outline.of(page)
    shown, load = JacobianInFrame(page, tool.frame).rows, [*tool.force, *tool.moment]
    rows = [r for r in ALL if (load[r] or r in shown) and (tool.force, tool.moment)[r // 3]]
    if not rows:
        words = Phrase("arms.unloaded")
        return StaticsView(outline, [Answer(words)], tool.frame, [], [], [], [], words)
    held = page.truth(lambda arm: arm.static_efforts(*arm.tool_load))
    given, names = [load[row] for row in rows], row_names(rows, LOAD_LETTERS)
    F = Name("F", font=Font.BOLD_SCRIPT, frame=page.frame(tool.frame), means=given)
    efforts, known = effort_names(page, held), facts["static_torques"]
    jacobian = facts[f"jacobian_{tool.frame}"].rows(rows).formula
    torques, product = [], []
    if page.prints(known.formula):
        pairs = zip(efforts, known.formula, strict=True)
        torques = [page.step(effort, page.formula(value)) for effort, value in pairs]
        if page.is_short(jacobian):
            factors = m.matrix(page.cells(transposed(jacobian))), m.column(map(page.formula, given))
            product = matrices.fitting(m.times(*factors))
    rule = m.Transposed(jacobian_name(page, tool.frame, rows)) * F
    equation = [page.step(notation.bold("tau", means=held), rule, *product)]
    if not product:
        equation += page.column(F, given, names)
    numbers = torque_values(page, efforts, known.numbers) if page.at_state else []
    answers = both_answers(page, heading("statics", arm=outline), torques, numbers)
    return StaticsView(outline, answers, tool.frame, names, equation, torques, numbers, None)


@dataclass(frozen=True)
class LoadView(ArmView):
    template = "arms/load"

    task: Introduction | None
    frame: str
    components: list[Name]
    inverse: list[Step]
    given: list[Step]
    formulae: list[Step]
    numbers: list[Step]
    singular: Phrase | None
    varies: bool  # the determinant, with the configuration


def given_efforts(page: ArmPage, solved: TaskSolution) -> list[Step]:
    task, steps = solved.task, []
    rows = zip(task.joints, solved.asked.torques or (), task.joint_dimensions, strict=False)
    for joint, value, dimension in rows:
        name = page.name(page.arm.efforts[joint]).meaning(value)
        steps.append(page.step(name, page.stated(value, dim.ENERGY / dimension)))
    return steps


def load_view(page: ArmPage) -> LoadView:
    solved: TaskSolution = page.solved["task"]
    task, load, given = solved.task, solved.facts["load"], solved.asked.torques
    means = page.truth(lambda arm: np.linalg.inv(of_task(task, arm).T))
    inverse = Name("J", sup=("-", Name("T", font=Font.SANS)), font=Font.BOLD, means=means)
    tau = Name("tau", means=list(given or (Sum.of(page.arm.efforts[j]) for j in task.joints)))

    def exerted(point: Point) -> Any:
        return read(inverse * tau, point)

    whole = Name("F", means=exerted)
    names = [
        name.meaning(matrices.part_of(whole, k))
        for k, name in enumerate(row_names(task.rows, LOAD_LETTERS))
    ]
    in_symbols = not given or all(own.symbols or not own for own in given) or not page.at_state
    formulae, numbers, singular = [], [], None
    if load.formula and in_symbols:
        formulae = [page.step(n, page.formula(f)) for n, f in zip(names, load.formula, strict=True)]
    if page.at_state and solved.singular_now:
        singular = Phrase("arms.no_load", given=bool(page.arm.state))
    elif page.at_state:
        on = through_inverse(page, task)
        numbers = [s for k, name in enumerate(names) for s in page.valued(name, load[k], on=on)]
    answers = both_answers(page, heading("load"), formulae, numbers)
    return LoadView(
        Outline.of(page),
        [*answers, Answer(singular)] if singular else answers,
        task=introduction(page, "load"),
        frame=task.frame,
        components=names,
        inverse=_inverse(page, solved, inverse),
        given=given_efforts(page, solved),
        formulae=formulae,
        numbers=numbers,
        singular=singular,
        varies=task.determinant is None or task.determinant.has(page.arm.coordinates),
    )


def _inverse(page: ArmPage, solved: TaskSolution, name: Name) -> list[Step]:
    task = solved.task
    if not (solved.inverse and task.determinant):
        return []
    whole = 1 / page.inline(task.determinant) * m.matrix(page.cells(task.cofactors))
    if width(whole) <= matrices.WIDEST:
        return [page.step(name, whole)]
    return page.matrix(name, solved.inverse, Name("K"))

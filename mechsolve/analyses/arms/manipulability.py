"""The ellipse of the tool's velocities at the file's state."""

from dataclasses import dataclass

import numpy as np

from mechsolve.analyses import matrices
from mechsolve.analyses.arms import notation
from mechsolve.analyses.arms.jacobians import row_names
from mechsolve.analyses.arms.page import ArmPage
from mechsolve.analyses.arms.shared import ArmView, Outline, answer, heading
from mechsolve.analyses.arms.task_jacobian import of_task, task_name, through_inverse
from mechsolve.derive.arms.task import ANGULAR
from mechsolve.document import mathematics as m
from mechsolve.document.figures import Figure
from mechsolve.document.mathematics import Name
from mechsolve.document.steps import Step
from mechsolve.document.subscripts import subscript
from mechsolve.figures import arms as figures
from mechsolve.model import dimensions as dim
from mechsolve.verify.arms.facts import fact
from mechsolve.verify.arms.task import TaskSolution
from mechsolve.verify.reading import read


@dataclass(frozen=True)
class ManipulabilityView(ArmView):
    template = "arms/manipulability"

    mixed: bool  # turns and slides together, so that the unit ball of rates is one of SI numbers
    angular: bool
    frame: str
    rows: list[Name]
    J: Name
    matrix: list[Step]
    count: int
    axes: list[Step]
    is_round: bool
    ratio: Step | None  # of the longest axis to the shortest, unless that is zero
    figure: Figure | None


def view(page: ArmPage) -> ManipulabilityView:
    solved: TaskSolution = page.solved["task"]
    ellipse, instant, known = solved.ellipse, page.arm.instant, solved.facts["semi_axes"]
    assert ellipse and instant is not None
    part, sizes, count = ellipse.task, known.numbers, len(known.numbers)
    mixed = len(set(part.joint_dimensions)) > 1
    unit = dim.NUMBER if mixed else known.dimensions[0]
    J = task_name(page, part, "v" if part.rows != solved.task.rows else "")
    every = Name("sigma", means=page.truth(lambda arm: np.linalg.svd(of_task(part, arm))[1]))
    sigmas = [Name("sigma", subscript(k), means=matrices.part_of(every, k)) for k in range(count)]
    axes = []
    for k, sigma in enumerate(sigmas):
        direction = ellipse.directions[:, k]
        u = notation.bold("u", subscript(k), "", direction)
        page.step(J * m.Transposed(J) * u, sigma**2 * u, on=page.now)
        axes.append(page.step(sigma, page.value(sizes[k], unit), on=page.now))
        axes += page.valued(u, fact([dim.NUMBER] * len(part.rows), None, direction))
    volume = solved.facts["manipulability"].numbers
    measure = Name("w", means=volume), m.times(*sigmas), page.value(volume, unit**count)
    axes.append(page.step(*measure, on=page.now))
    ratio, digits = None, matrices.three_figures(sizes[0] / sizes[-1]) if sizes[-1] else None
    if digits:
        quotient = sigmas[0] / sigmas[-1]
        ratio = page.alone(digits, lambda p: read(quotient, p), through_inverse(page, part))
    dimensions = [[unit] * len(part.joints)] * len(part.rows)
    return ManipulabilityView(
        Outline.of(page),
        answer(heading("semi_axes", count=count), axes),
        mixed=mixed,
        angular=part.rows[0] in ANGULAR,
        frame=part.frame,
        rows=row_names(part.rows),
        J=J,
        matrix=page.valued(J, fact(dimensions, None, part.at(instant))),
        count=count,
        axes=axes,
        is_round=digits == m.of(1),
        ratio=ratio,
        figure=figures.ellipse_figure(page.drawing, ellipse),
    )

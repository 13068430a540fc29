"""The dynamics as the tool feels them."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from mechsolve.analyses.arms import notation
from mechsolve.analyses.arms.page import ArmPage
from mechsolve.analyses.arms.shared import Answer, ArmView, Outline, both_answers, heading
from mechsolve.analyses.arms.task_jacobian import (
    Introduction,
    introduction,
    task_name,
    through_inverse,
)
from mechsolve.derive.arms.task import TaskJacobian
from mechsolve.document import mathematics as m
from mechsolve.document.mathematics import Math, Name
from mechsolve.document.steps import Step
from mechsolve.document.words import Phrase
from mechsolve.verify.arms.direct import Direct
from mechsolve.verify.arms.task import TaskSolution
from mechsolve.verify.reading import read


@dataclass(frozen=True)
class CartesianView(ArmView):
    template = "arms/cartesian"

    task: Introduction | None
    frame: str
    drift: list[Step]
    formulae: list[Step]
    numbers: list[Step]
    singular: Phrase | None


def view(page: ArmPage) -> CartesianView:
    solved: TaskSolution = page.solved["task"]
    task, names = solved.task, _names(page, solved.task)
    drift, formulae, numbers, singular = [], [], [], None
    if page.at_state and solved.singular_now:
        singular = Phrase("arms.no_cartesian_form", given=bool(page.arm.state))
    for key, name in names.items():
        known, stem = solved.facts[f"cartesian_{key}"], Name(name.letter, name.sub)
        if key == "drift":
            drift = page.column(name, known.formula, stem) if known.formula else []
            continue
        if known.formula:
            formulae += (page.matrix if key == "mass" else page.column)(name, known.formula, stem)
        if page.at_state and not singular:
            numbers += page.valued(name, known, on=through_inverse(page, task))
    answers = both_answers(page, heading("cartesian"), formulae, numbers)
    return CartesianView(
        Outline.of(page),
        [*answers, Answer(singular)] if singular else answers,
        task=introduction(page, "cartesian"),
        frame=task.frame,
        drift=drift,
        formulae=formulae,
        numbers=numbers,
        singular=singular,
    )


def _names(page: ArmPage, task: TaskJacobian) -> dict[str, Name]:
    """Each stands for what the page's laws make of the second method's J, M, V and G."""

    def drift(arm: Direct) -> Any:
        coasting = arm.moving(arm.rates, 0.0)
        into = arm.rotation(None, "tool" if task.frame == "tool" else None)
        both = into @ coasting.origin("tool", 2), into @ coasting.angular("tool", 2)
        return np.concatenate(both)[list(task.rows)]

    def cartesian(letter: str, formula: Math) -> Name:
        return notation.bold(letter, "x", "", partial(read, formula))

    order, inverse = task.columns, task_name(page, task) ** -1
    a = notation.bold("a", "0", "", page.truth(drift))
    M = Name("M", means=page.truth(lambda arm: arm.mass_matrix[np.ix_(order, order)]))
    V = Name("V", means=page.truth(lambda arm: arm.velocity_terms[order]))
    G = Name("G", means=page.truth(lambda arm: arm.gravity_terms[order]))
    mass = cartesian("M", m.Transposed(inverse) * M * inverse)
    return {
        "drift": a,
        "mass": mass,
        "velocity": cartesian("V", m.Transposed(inverse) * V - mass * a),
        "gravity": cartesian("G", m.Transposed(inverse) * G),
    }

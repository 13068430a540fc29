"""The check by direct differentiation."""

from dataclasses import dataclass

import numpy as np

from mechsolve.analyses.trusses.gradients import derivative_unit, total_derivative
from mechsolve.analyses.trusses.page import Letters, TrussPage
from mechsolve.document import numbers
from mechsolve.document.mathematics import Bar
from mechsolve.document.pages import View
from mechsolve.document.steps import Step
from mechsolve.model.quantities import Unit
from mechsolve.simulate.trusses.sensitivity import cleaned
from mechsolve.verify.reading import Reading
from mechsolve.verify.trusses.gate import MOST_PAIRED, RANDOM_LINES


@dataclass(frozen=True)
class Compared:
    derivative: Step
    unit: Unit
    adjoint: Step
    direct: Step


@dataclass(frozen=True)
class DirectCheck(View):
    template = "trusses/cross-check"

    letters: Letters
    has_design: bool
    has_numbers: bool
    has_material: bool
    random_lines: int  # none, if the mixed derivatives were compared pair by pair
    agreement: Step
    rows: list[Compared]


def view(page: TrussPage) -> DirectCheck:
    truss, solution, count = page.truss, page.solution, len(page.truss.design)
    worst = max((max(found.errors) for found in solution.comparisons.values()), default=0.0)
    bound = page.step(numbers.number(worst), numbers.power_of_ten(max(worst, 1e-12)), relations="≤")
    measures = page.worked if count and truss.has_numbers else {}
    return DirectCheck(
        page.letters,
        bool(count),
        truss.has_numbers,
        not truss.lacks,
        RANDOM_LINES if count > MOST_PAIRED else 0,
        bound.member(1),
        [row for name in measures for row in _compared(page, name)],
    )


def _compared(page: TrussPage, name: str) -> list[Compared]:
    """Each column is checked against the other."""
    own, second = page.worked[name], page.solution.comparisons[name]
    (j,), rows = page.leading(own, 1), []
    pairs = {
        (j,): (own.gradient[j], second.gradient[j]),
        (j, j): (own.hessian[j, j], second.diagonal[j]),
    }
    for by, pair in pairs.items():
        size, unit = own.size / page.solved.scales[j] ** len(by), derivative_unit(page, name, *by)
        ours, theirs = cleaned(np.array(pair), 1e3 * size).tolist()
        left = page.alone(total_derivative(page, name, by, theirs, Bar.SLASH), ours, scale=size)
        adjoint = page.cell(ours, Reading(theirs, size), unit, 7)
        rows.append(Compared(left, unit, adjoint, page.cell(theirs, Reading(ours, size), unit, 7)))
    return rows

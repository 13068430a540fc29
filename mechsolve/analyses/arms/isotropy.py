"""The configurations in which the tool moves equally well in every direction."""

import random
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from mechsolve.algebra.sums import ONE, Sum
from mechsolve.algebra.trig import is_wave
from mechsolve.analyses import matrices
from mechsolve.analyses.arms import notation
from mechsolve.analyses.arms.page import ArmPage
from mechsolve.analyses.arms.shared import Answer, ArmView, Outline, answer
from mechsolve.analyses.arms.task_jacobian import Introduction, introduction, task_name
from mechsolve.derive.arms.isotropy import Isotropy
from mechsolve.document import mathematics as m
from mechsolve.document.mathematics import Math, Name
from mechsolve.document.steps import Step
from mechsolve.document.words import Phrase
from mechsolve.verify.arms.task import TaskSolution
from mechsolve.verify.reading import Point, Reading, meant, read
from mechsolve.verify.sampling import TRIES
from mechsolve.verify.steps import Domain


@dataclass(frozen=True)
class IsotropyView(ArmView):
    template = "arms/isotropy"

    task: Introduction | None
    tall: bool
    gram: list[Step]
    conditions: list[Step]
    verdict: Phrase | None  # if it is never or always so
    waves: list[Step]
    results: list[Step]
    left: list[Step]
    there: Step | None


def view(page: ArmPage) -> IsotropyView:
    solved: TaskSolution = page.solved["task"]
    task, found, J = solved.task, solved.isotropy, task_name(page, solved.task)
    assert found and found.gain is not None
    tall = len(task.rows) >= len(task.joints)
    gram = m.Transposed(J) * J if tall else J * m.Transposed(J)
    waves: list[Step] = []
    results: list[Step] = []
    verdict, left, there = None, [], None
    if found.impossible or not found.conditions:
        verdict = Phrase("arms.never_isotropic" if found.impossible else "arms.always_isotropic")
    else:
        for key, value in found.solved.items():
            residual = Sum.of(key) - Sum.of(value)
            step = page.equation(page.inline(key), Sum.of(value), residual, on=_widely(residual))
            (waves if is_wave(key) else results).append(step)
        results += [_angles(page, angle, *roots) for angle, roots in found.angles.items()]
        left = [page.equation(page.formula(own), m.of(0), own) for own in found.left]
        there = None if left else _there(page, gram, found.gain, len(found.gram))
    answers = answer("isotropic", results or left) + answer("provided", left if results else [])
    return IsotropyView(
        Outline.of(page),
        [Answer(verdict)] if verdict else answers,
        task=introduction(page, "isotropy"),
        tall=tall,
        gram=page.matrix(gram, found.gram, Name("A")),
        conditions=_conditions(page, gram, found),
        verdict=verdict,
        waves=waves,
        results=results,
        left=left,
        there=there,
    )


def _conditions(page: ArmPage, gram: Math, found: Isotropy) -> list[Step]:
    """Each restates an entry off the diagonal, or the difference of two on it."""

    def entry(i: int, j: int) -> Name:
        return Name("A", means=matrices.part_of(gram, i, j))

    rows, last = found.gram, len(found.gram) - 1
    wanted: list[Math] = [entry(i, j) for i, j in combinations(range(last + 1), 2) if rows[i][j]]
    unequal = (i for i in reversed(range(last)) if rows[i][i] != rows[last][last])
    wanted += [entry(i, i) - entry(last, last) for i in unequal]
    return [
        page.equation(page.formula(own), m.of(0), matrices.part_of(residual, 0))
        for own, residual in zip(found.conditions, wanted, strict=True)
    ]


def _angles(page: ArmPage, angle: Sum, first: Sum, second: Sum) -> Step:
    on = _widely(angle - first)
    if first == -second:
        size = second if first.negative else first
        both = m.Terms((m.Term("±", _closed(page.angle(size))),))
        return page.equation(page.inline(angle), both, angle - size, on=on)
    listed = m.Listed((page.angle(first), page.angle(second)))
    return page.equation(page.inline(angle), listed, [angle - first, angle - second], on=on)


def _closed(formula: Math) -> Math:
    return m.Fence(formula) if isinstance(formula, m.Terms) else formula


def _there(page: ArmPage, gram: Math, gain: Sum, count: int) -> Step:
    def residual(point: Point) -> Reading:
        whole, factor = read(gram, point), meant(gain, point)
        return Reading(whole.value - factor.value * np.eye(count), whole.size + factor.size)

    one: Math = notation.bold("1", means=np.eye(count))
    right = one if gain == ONE else m.times(page.math.factor(gain), one, join=m.Join.SPACE)
    return page.equation(gram, right, residual)


def _widely(value: Sum) -> Domain:
    """A solution may exist only for lengths that are far from the given ones."""
    chance, names = random.Random(0), sorted(value.symbols, key=str)
    return Domain({name: chance.lognormvariate(0, 1.5) for name in names} for _ in range(TRIES))

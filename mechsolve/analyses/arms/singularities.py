"""Where the task's Jacobian loses rank."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from mechsolve.algebra.numeric import UNDEFINED, evaluate
from mechsolve.algebra.sums import Sum
from mechsolve.analyses.arms import notation
from mechsolve.analyses.arms.page import ArmPage
from mechsolve.analyses.arms.shared import Answer, ArmView, Outline, answer
from mechsolve.analyses.arms.task_jacobian import Introduction, introduction, of_task, task_name
from mechsolve.derive.arms.singularities import Singularity
from mechsolve.derive.arms.task import ANGULAR, TaskJacobian, Viewpoint
from mechsolve.document import mathematics as m
from mechsolve.document.figures import Figure
from mechsolve.document.mathematics import Font, Name
from mechsolve.document.metrics import LINE, width
from mechsolve.document.steps import Step
from mechsolve.document.subscripts import subscript
from mechsolve.document.words import Phrase
from mechsolve.figures import arms as figures
from mechsolve.model import dimensions as dim
from mechsolve.numerics.trees.tree import Array
from mechsolve.verify.arms.direct import Direct
from mechsolve.verify.arms.task import SINGULAR, TaskSolution


@dataclass(frozen=True)
class Simplest:
    """A matrix with the same determinant."""

    axes: int
    origin: int | None
    matrix: list[Step]


@dataclass(frozen=True)
class SingularitiesView(ArmView):
    template = "arms/singularities"

    task: Introduction | None
    regular: bool
    square: bool
    tall: bool
    in_symbols: bool
    simplest: Simplest | None
    determinant: Step | None
    minors: list[Step]
    verdict: Phrase | None  # if there are no cases
    cases: list[Phrase]
    now: Phrase | None
    figure: Figure | None


def view(page: ArmPage) -> SingularitiesView:
    solved: TaskSolution = page.solved["task"]
    task, found = solved.task, solved.singularities
    det = m.Call("det", task_name(page, task))
    determinant = simplest = verdict = now = None
    minors, cases = [], []
    if task.regular:
        if task.determinant is not None:
            determinant, simplest = page.step(det, task.determinant), _simplest(page, task)
        else:
            minors = _minors(page, task)
        places = range(len(found)) if found[1:] else [None]
        cases = [_case(page, task, own, place) for own, place in zip(found, places, strict=False)]
        now = _now(page, solved, det) if page.at_state else None
    if not task.regular:
        verdict = Phrase("singularities.always")
    elif determinant and not cases:
        verdict = Phrase("singularities.never")
    answers = answer("determinant", [determinant] if determinant else []) + answer("minors", minors)
    return SingularitiesView(
        Outline.of(page),
        answers + [Answer(words) for words in (*cases, verdict, now) if words],
        task=introduction(page, "singularities"),
        regular=task.regular,
        square=task.square,
        tall=len(task.rows) > len(task.joints),
        in_symbols=page.symbolic is not None,
        simplest=simplest,
        determinant=determinant,
        minors=minors,
        verdict=verdict,
        cases=cases,
        now=now,
        figure=figures.singular_figure(page.drawing, found) if task.regular else None,
    )


def _simplest(page: ArmPage, task: TaskJacobian) -> Simplest | None:
    viewpoint, rows = task.simplest
    if not (viewpoint and page.symbolic and page.is_short(page.symbolic.rows(rows))):
        return None
    means = page.truth(partial(_seen_from, task, viewpoint))
    matrix = page.matrix(Name("J", sup="'", font=Font.BOLD, means=means), rows, Name("J", sup="'"))
    origin = None if viewpoint.origin is None else viewpoint.origin + 1
    return Simplest(viewpoint.axes + 1, origin, matrix)


def _seen_from(task: TaskJacobian, viewpoint: Viewpoint, arm: Direct) -> Array:
    linear, angular = np.split(arm.jacobian("base"), 2)
    if viewpoint.origin is not None:
        lever = arm.origin(viewpoint.origin) - arm.origin("tool")
        linear = linear + np.cross(angular.T, lever).T
    into = arm.rotation(viewpoint.axes).T
    return np.vstack([into @ linear, into @ angular])[np.ix_(task.rows, task.columns)]


def _minors(page: ArmPage, task: TaskJacobian) -> list[Step]:
    tall = len(task.rows) > len(task.joints)

    def minor(kept: tuple[int, ...], arm: Direct) -> float:
        matrix = of_task(task, arm)
        return float(np.linalg.det((matrix if tall else matrix.T)[list(kept)]))

    marks = [subscript(k) for k in (range(len(task.rows)) if tall else task.joints)]
    return [
        page.step(
            Name("Delta", "".join(marks[k] for k in kept), means=page.truth(partial(minor, kept))),
            formula,
        )
        for kept, formula in task.factored_minors.items()
    ]


def _case(page: ArmPage, task: TaskJacobian, found: Singularity, place: int | None) -> Phrase:
    """The gate has seen the rank fall at each condition and each root."""
    variable, lost, meaning = found.variable, found.lost, next(iter(found.meanings), None)
    trivial = variable is not None and found.conditions == (variable,)
    zero = m.of(0)
    conditions = [page.equation(page.formula(c), zero, c) for c in found.conditions if not trivial]
    # The determinant has just been shown, so its one long factor is not written again.
    if place is None and task.square and len(conditions) == 1 and width(conditions[0]) > LINE:
        conditions = [page.equation(m.Call("det", task_name(page, task)), zero, task.determinant)]
    roots = [_root(page, variable, root, bool(found.roots[1:])) for root in found.roots if variable]
    return Phrase(
        "singularities.case",
        place=place,
        conditions=tuple(conditions),
        roots=(*roots[:1], *(root.part(1) for root in roots[1:])),
        reached=bool(found.samples),
        kind=meaning and meaning.kind,
        joints=tuple(j + 1 for j in meaning.joints) if meaning else (),
        wrist=bool(meaning and meaning.wrist),
        turns_only=set(task.rows) <= set(ANGULAR),
        lost=lost and notation.unit_vector("XYZ"[lost.axis], page.frame(lost.link)),
        turning=bool(lost and lost.turning),
    )


def _root(page: ArmPage, variable: Sum, root: Sum, is_angle: bool) -> Step:
    formula = page.angle(root) if is_angle else page.inline(root)
    step = page.equation(page.inline(variable), formula, variable - root)
    if root.lone_symbol is not None or not root.symbols or not page.arm.has_numbers:
        return step
    try:
        value = evaluate(root, page.arm.values)
    except (*UNDEFINED, KeyError):
        return step
    number = page.quantity(value, dim.ANGLE if is_angle else dim.LENGTH)
    return step.continued(page.step(formula, number, on=page.given))


def _now(page: ArmPage, solved: TaskSolution, det: m.Math) -> Phrase:
    def rank(arm: Direct) -> int:
        matrix = of_task(solved.task, arm)
        # A matrix of nothing but rounding has no rank.
        least = max(SINGULAR * np.linalg.norm(matrix, 2), 1e-14)
        return int(np.linalg.matrix_rank(matrix, least))

    known, determinant = solved.facts.get("determinant"), None
    if known and not solved.singular_now:
        determinant = page.step(det, page.value(known.numbers, known.dimensions), on=page.now)
    return Phrase(
        "singularities.now",
        given=bool(page.arm.state),
        singular=solved.singular_now,
        rank=page.alone(m.of(solved.rank_now), lambda point: rank(page.direct(point)), page.now),
        determinant=determinant,
    )

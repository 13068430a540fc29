"""The sized truss, and what the second derivatives bought the optimiser."""

from dataclasses import dataclass

import numpy as np

from mechsolve.analyses.trusses.page import MOST_COLUMNS, TrussPage
from mechsolve.analyses.trusses.plots import sizing_plot
from mechsolve.analyses.trusses.task import MOST_NAMED, Task, task
from mechsolve.document.figures import Figure
from mechsolve.document.mathematics import Name
from mechsolve.document.pages import View
from mechsolve.document.plots import Plot
from mechsolve.document.steps import Step
from mechsolve.document.words import Reference
from mechsolve.figures import trusses as figures
from mechsolve.model.quantities import Unit
from mechsolve.model.structure import Measure
from mechsolve.numerics.trusses.sizing import ACTIVE, Run
from mechsolve.simulate.trusses.sizing import ALIKE, Bound, Sized
from mechsolve.verify.steps import Domain
from mechsolve.verify.trusses.second_method import SecondMethod

# An optimiser stops when it is this near a bound.
AT_OPTIMUM = Domain.at({}, tolerance=2 * ACTIVE)


@dataclass(frozen=True)
class Variable:
    name: Name
    unit: Unit
    given: Step
    sized: Step


@dataclass(frozen=True)
class DesignTable(View):
    template = "trusses/design"

    variables: list[Variable]
    across: bool  # whether each variable is a column


@dataclass(frozen=True)
class Optimiser:
    method: str
    exact: bool  # whether it has the adjoint Hessians
    iterations: int
    analyses: int
    objective: Step
    converged: bool


@dataclass(frozen=True)
class SizedTruss(View):
    template = "trusses/sizing"

    task: Task
    start: Step
    best: Step
    design: DesignTable
    figure: Figure
    active: list[Step]
    more_active: int
    others: list[Step]  # the objective at other optima
    hessian: Reference | None
    runs: list[Optimiser]
    elsewhere: bool  # whether some run ends at another optimum
    unit: Unit
    plot: Plot


def view(page: TrussPage) -> SizedTruss:
    sized, sizing, optimum = page.solution.sized, page.truss.sizing, page.solution.optimum
    assert sized and sizing and optimum
    goal, second = sizing.objective, SecondMethod(page.solved, sized.design)
    start = sized.programme.weights[0] @ page.solved.analysis.responses * sized.unit
    active = [sized.bounds[index] for index in optimum.active]
    return SizedTruss(
        task(page, sizing),
        page.alone(page.amount(start, goal.kind, 5), page.second.measure(goal)),
        least(page, sized, goal),
        design_table(page, sized),
        _figure(page, sized),
        [_reached(page, bound, second) for bound in active[:MOST_NAMED]],
        len(active[MOST_NAMED:]),
        [_end(page, sized, goal, run) for run in sized.worse[:3]],
        page.ref("hessian"),
        [_optimiser(run, _end(page, sized, goal, run)) for run in sized.runs],
        any(
            run.converged and abs(run.objective / sized.best.objective - 1) > 10 * ALIKE
            for run in sized.runs
        ),
        page.units[goal.kind],
        sizing_plot(sized),
    )


def _figure(page: TrussPage, sized: Sized) -> Figure:
    data, parts = sized.programme.analyse(sized.best.point).design.data, page.solved.layout.data
    positions = data[parts["position"]]
    reshaped = (positions != page.solved.given("position")).any()
    return figures.sized_figure(page.drawing, data[parts["area"]], positions if reshaped else None)


def least(page: TrussPage, sized: Sized, goal: Measure) -> Step:
    symbol = page.symbol_of(goal, SecondMethod(page.solved, sized.design))
    return page.step(symbol, page.amount(sized.objective, goal.kind, 6), on=AT_OPTIMUM)


def _reached(page: TrussPage, bound: Bound, second: SecondMethod) -> Step:
    measure, side = bound
    limit = (measure.most if side == "max" else measure.least) or 0.0
    sides = page.symbol_of(measure, second), page.amount(limit, measure.kind, 5, trim=True)
    return page.step(*sides, on=AT_OPTIMUM, scale=0 if limit else page.second.measure(measure).size)


def _end(page: TrussPage, sized: Sized, goal: Measure, run: Run) -> Step:
    """The objective where a run ends."""
    design = dict(zip(sized.variables, np.multiply(run.point, sized.scales).tolist(), strict=True))
    value = page.amount(run.objective * sized.unit, goal.kind, 6)
    return page.alone(value, SecondMethod(page.solved, design).measure(goal), AT_OPTIMUM)


def _optimiser(run: Run, end: Step) -> Optimiser:
    method, _, exact = run.method.partition("-")
    counts = int(run.iterations), int(run.analyses)
    return Optimiser(method, bool(exact), *counts, end.without_unit(), bool(run.converged))


def design_table(page: TrussPage, sized: Sized) -> DesignTable:
    """The gate has checked that the sized values are an optimum."""
    variables, design = [], sized.design
    for name, value in design.items():
        letter, unit = page.name(name), page.unit_of(name)
        given = page.cell(page.solved.values[name], letter.means, unit, 4, trim=True)
        variables.append(
            Variable(letter, unit, given, page.cell(value, design[name], unit, 4, trim=True))
        )
    return DesignTable(variables, len(variables) <= MOST_COLUMNS + 2)

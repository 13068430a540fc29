"""Carries out [sizing]: the best design found, and what each optimiser needed to get there."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from sympy import Symbol

from mechsolve.algebra.numeric import UNDEFINED
from mechsolve.derive.trusses.design import DesignMap, weights_of
from mechsolve.model.faults import Fault, raise_if_internal
from mechsolve.model.structure import Measure, Sizing
from mechsolve.numerics.trusses.adjoint import Analysis
from mechsolve.numerics.trusses.sizing import METHODS, Programme, Run, optimise
from mechsolve.simulate.trusses.sensitivity import Solved, constraint_forms

OTHER_STARTS = 12
ALIKE = 1e-5  # two optima whose objectives differ by a smaller share are one


class Bound(NamedTuple):
    measure: Measure
    side: str


@dataclass(frozen=True)
class Sized:
    programme: Programme
    bounds: list[Bound]  # one for each of the programme's constraints
    variables: list[Symbol]
    scales: np.ndarray
    unit: float  # of the programme's objective
    runs: list[Run]  # from the given design, one for each method
    best: Run
    worse: list[Run]  # one to each other local optimum that was met, ascending

    @property
    def optima(self) -> list[float]:
        return [run.objective * self.unit for run in (self.best, *self.worse)]

    @property
    def design(self) -> dict[Symbol, float]:
        point = np.clip(self.best.point, self.programme.lower, self.programme.upper)
        return dict(zip(self.variables, (point * self.scales).tolist(), strict=True))

    @property
    def objective(self) -> float:
        return self.best.objective * self.unit


def size_truss(solved: Solved, sizing: Sizing) -> Sized:
    structure, layout = solved.structure, solved.layout
    if not structure.has_numbers:
        raise Fault("sizing needs numbers", "give every symbol a value", ("sizing",))
    variables = list(sizing.ranges)
    places = [structure.design.index(name) for name in variables]
    scales, design_at = solved.scales[places], DesignMap(structure, variables, solved.values)
    lower, upper = np.array(list(sizing.ranges.values())).T / scales
    _refuse_vanishing(solved, design_at, lower * scales)

    def size_of(measure: Measure) -> float:
        return float(abs(solved.response(measure.kind)).max()) or 1.0

    forms = [
        (Bound(measure, side), *form)
        for measure in sizing.constraints
        for side, form in constraint_forms(measure, size_of(measure)).items()
    ]
    bounds, factors, limits = zip(*forms, strict=True)
    unit = size_of(sizing.objective)
    weights = weights_of(structure, layout, [sizing.objective, *(b.measure for b in bounds)])
    programme = Programme(
        lambda x: Analysis(layout, design_at(x * scales, scales)),
        weights * np.array([1 / unit, *factors])[:, None],
        np.array(limits),
        lower,
        upper,
    )
    # An interior-point method starts strictly inside.
    margin = 0.01 * np.minimum(upper - lower, 1)
    start = np.clip(solved.point[places] / scales, lower + margin, upper - margin)
    others = [_attempt(programme, point, "sqp") for point in _starts(programme, start)]
    runs = [_attempt(programme, start, method) for method in METHODS if "sqp" in method]
    if not any(run and run.converged for run in runs + others):
        hint = "check that some design meets every bound: widen `upper`, or relax a limit"
        raise Fault("the sizing found no optimum", hint, ("sizing",))
    runs += [_attempt(programme, start, method) for method in METHODS if "sqp" not in method]
    found = [run for run in runs + others if run and run.converged]
    optima: list[Run] = []
    for run in sorted(found, key=lambda run: run.objective):
        if not optima or run.objective - optima[-1].objective > ALIKE * abs(run.objective):
            optima.append(run)
    # SQP ends exactly on its active bounds, where an interior point only comes near.
    nearest = optima[0]
    polished = _attempt(programme, nearest.point, "sqp")
    best = polished if polished and polished.converged else nearest
    return Sized(
        programme, list(bounds), variables, scales, unit, list(filter(None, runs)), best, optima[1:]
    )


def _attempt(programme: Programme, start: np.ndarray, method: str) -> Run | None:
    """None if the optimiser strays to a design that is no truss."""
    try:
        with np.errstate(divide="raise", invalid="raise"):
            programme.analyse(start)
        return optimise(programme, start, method)
    except (*UNDEFINED, RuntimeError, FloatingPointError):
        return None


def _starts(programme: Programme, given: np.ndarray) -> np.ndarray:
    """The problem is not convex, so other starts may find a better optimum."""
    shares = np.random.default_rng(0).uniform(0.02, 1, (OTHER_STARTS, len(given)))
    top = np.minimum(programme.upper, given + 2)
    return programme.lower + shares * (top - programme.lower)


def _refuse_vanishing(solved: Solved, design_at: DesignMap, lower: np.ndarray) -> None:
    hint = "raise `lower`: a member that vanishes may leave a mechanism"
    fault = Fault("at the lower bounds a member has no stiffness", hint, ("sizing", "lower"))
    try:
        data = design_at(lower).data
    except UNDEFINED as error:
        raise_if_internal(error)
        raise fault from None
    if min(data[solved.layout.data[key]].min() for key in ("area", "modulus")) <= 0:
        raise fault

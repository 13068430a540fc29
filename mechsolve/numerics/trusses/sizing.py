"""The least of one measure under bounds on others, by SciPy's optimisers."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any, NamedTuple

import numpy as np
from scipy import optimize

from mechsolve.numerics.trusses.adjoint import Analysis, Gradient

MOST_ITERATIONS = 500
FEASIBLE = 1e-6  # the share by which a bound may be passed
ACTIVE = 1e-5
STATIONARY = 1e-5


@dataclass(frozen=True)
class Programme:
    """Least `weights[0] @ r`, with `weights[1:] @ r <= limits`; all scaled to be near 1."""

    analyse: Callable[[np.ndarray], Analysis]  # with derivatives by the scaled variables
    weights: np.ndarray
    limits: np.ndarray
    lower: np.ndarray
    upper: np.ndarray


class Run(NamedTuple):
    method: str
    point: np.ndarray
    objective: float
    history: list[float]  # the objective at the start and after each iteration
    analyses: int
    converged: bool

    @property
    def iterations(self) -> int:
        return len(self.history) - 1


class _Tracker:
    """Analyses each design once, and keeps the record of a run until it first is optimal."""

    def __init__(self, programme: Programme) -> None:
        self.programme = programme
        self.history: list[float] = []
        self.analyses, self.done = 0, False
        self._state = lru_cache(4)(self._analyse)

    def _analyse(self, point: bytes) -> tuple[Analysis, np.ndarray, Gradient]:
        self.analyses += not self.done
        analysis, weights = self.programme.analyse(np.frombuffer(point)), self.programme.weights
        return analysis, weights @ analysis.responses, analysis.gradient(weights)

    def values(self, x: np.ndarray) -> np.ndarray:
        return self._state(x.tobytes())[1]

    def slopes(self, x: np.ndarray) -> np.ndarray:
        return self._state(x.tobytes())[2].total

    def curvature(self, x: np.ndarray, shares: np.ndarray) -> np.ndarray:
        """Of a weighted sum of the objective and the constraints, which is one more measure."""
        analysis, _, gradient = self._state(x.tobytes())
        return analysis.hessian(shares @ self.programme.weights, shares @ gradient.adjoints).total

    def optimal(self, x: np.ndarray) -> bool:
        return optimality(self.programme, x, self.values(x), self.slopes(x)).holds

    def record(self, x: np.ndarray) -> bool:
        if not self.done:
            self.history.append(float(self.values(x)[0]))
            self.done = self.optimal(x)
        return self.done


def optimise(programme: Programme, start: np.ndarray, method: str) -> Run:
    """Every method's iterations are counted by one test, so that they can be compared."""
    tracker = _Tracker(programme)
    with warnings.catch_warnings():
        # SciPy remarks on linear functions, and on steps that it clips to the bounds.
        warnings.simplefilter("ignore")
        point = METHODS[method](tracker, start)
    objective, converged = float(tracker.values(point)[0]), tracker.optimal(point)
    return Run(method, point, objective, tracker.history, tracker.analyses, converged)


def _minimize(tracker: _Tracker, start: np.ndarray, curvature: Any, **settings: Any) -> np.ndarray:
    programme = tracker.programme
    constraint = optimize.NonlinearConstraint(
        lambda x: tracker.values(x)[1:],
        -np.inf,
        programme.limits,
        jac=lambda x: tracker.slopes(x)[1:],
        hess=curvature,
    )
    return optimize.minimize(
        lambda x: tracker.values(x)[0],
        start,
        jac=lambda x: tracker.slopes(x)[0],
        bounds=optimize.Bounds(programme.lower, programme.upper, keep_feasible=True),
        constraints=[constraint],
        **settings,
    ).x


def _interior_point(tracker: _Tracker, start: np.ndarray, exact: bool) -> np.ndarray:
    def of_objective(x: np.ndarray) -> np.ndarray:
        return tracker.curvature(x, np.r_[1, np.zeros(len(tracker.programme.limits))])

    # BFGS learns nothing from a linear objective, and would keep its first guess for it.
    known = exact or not of_objective(start).any()
    return _minimize(
        tracker,
        start,
        (lambda x, v: tracker.curvature(x, np.r_[0, v])) if exact else optimize.BFGS(),
        method="trust-constr",
        hess=of_objective if known else optimize.BFGS(),
        callback=lambda x, _: tracker.record(x),
        options={"gtol": 0, "xtol": 1e-12, "barrier_tol": 1e-10, "maxiter": MOST_ITERATIONS},
    )


def _sqp(tracker: _Tracker, start: np.ndarray) -> np.ndarray:
    tracker.record(start)
    options = {"ftol": 1e-13, "maxiter": MOST_ITERATIONS}
    return _minimize(
        tracker, start, optimize.BFGS(), method="SLSQP", callback=tracker.record, options=options
    )


def _newton_sqp(tracker: _Tracker, start: np.ndarray) -> np.ndarray:
    """Each step solves the quadratic model of the Lagrangian, within move limits."""
    programme, point = tracker.programme, start
    multipliers, reach, merits = np.zeros(len(programme.limits)), 1.0, []
    while not tracker.record(point) and len(tracker.history) <= MOST_ITERATIONS // 5:
        values = tracker.values(point)
        excess = values[1:] - programme.limits
        merits.append(values[0] + 10 * max(excess.max(), 0))
        # No gain over two steps means that they overshoot.
        reach /= 2 if merits[2:] and merits[-1] >= merits[-3] else 1
        room = reach * np.maximum(abs(point), 0.05)
        box = (
            np.maximum(programme.lower - point, -0.8 * room),
            np.minimum(programme.upper - point, room),
        )
        hessian = tracker.curvature(point, np.r_[1, multipliers])
        step, multipliers = _quadratic_step(hessian, tracker.slopes(point), excess, *box)
        point = point + step
    return point


def _quadratic_step(
    hessian: np.ndarray, slopes: np.ndarray, excess: np.ndarray, low: np.ndarray, high: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The step, and the constraints' multipliers there."""
    step = optimize.minimize(
        lambda d: slopes[0] @ d + d @ hessian @ d / 2,
        np.zeros(len(low)),
        jac=lambda d: slopes[0] + hessian @ d,
        bounds=optimize.Bounds(low, high),
        constraints=[optimize.LinearConstraint(slopes[1:], -np.inf, -excess)],
        method="SLSQP",
        options={"ftol": 1e-15, "maxiter": 200},
    ).x.clip(low, high)
    active, multipliers = excess + slopes[1:] @ step > -1e-7, np.zeros(len(excess))
    gradient = slopes[0] + hessian @ step
    multipliers[active], _ = _balance(
        gradient, slopes[1:][active], step - low < 1e-9, high - step < 1e-9
    )
    return step, multipliers


def _balance(
    gradient: np.ndarray, normals: np.ndarray, at_lower: np.ndarray, at_upper: np.ndarray
) -> tuple[np.ndarray, float]:
    """The multipliers that cancel most of the gradient, and the size of what is left."""
    units = np.eye(len(gradient))
    rows = np.concatenate([normals, -units[at_lower], units[at_upper], 0 * units[:1]])
    shares, left = optimize.nnls(rows.T, -gradient, maxiter=100 * len(rows))
    return shares[: len(normals)], float(left)


METHODS: dict[str, Callable[[_Tracker, np.ndarray], np.ndarray]] = {
    "sqp-hessian": _newton_sqp,
    "sqp": _sqp,
    "interior-hessian": partial(_interior_point, exact=True),
    "interior": partial(_interior_point, exact=False),
}


class Optimality(NamedTuple):
    """The Karush-Kuhn-Tucker conditions at a point."""

    violation: float
    residual: float  # of the objective's gradient, after the active bounds have taken their part
    active: np.ndarray

    @property
    def holds(self) -> bool:
        return self.violation <= FEASIBLE and self.residual <= STATIONARY


def optimality(
    programme: Programme, point: np.ndarray, values: np.ndarray, slopes: np.ndarray
) -> Optimality:
    excess = values[1:] - programme.limits
    active = np.flatnonzero(excess > -ACTIVE)
    above, below = point - programme.lower, programme.upper - point
    _, left = _balance(slopes[0], slopes[1:][active], above < ACTIVE, below < ACTIVE)
    size = max(float(np.linalg.norm(slopes[0])), abs(values[0]), 1e-300)
    return Optimality(float(max(excess.max(), -above.min(), -below.min())), left / size, active)

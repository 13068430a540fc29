"""How far an input can move on its assembly, before a loop comes to a dead centre."""

import math

import numpy as np
from sympy import Symbol

from mechsolve.algebra.rates import dot
from mechsolve.simulate.loops.instants import Solver
from mechsolve.simulate.loops.rows import Values

STEP = 0.1  # rad, or that share of the linkage's size
RESOLUTION = 1e-9
MOST_STEPS = 400
RUNAWAY = 100  # times the input's rate; a change point, unlike a dead centre, stays below it


def dead_centres(solver: Solver, start: Values, units: Values) -> tuple[Values, Values] | None:
    """The poses at the limits of a single input. None if it meets none one way, as a crank does."""
    linkage = solver.analysis.linkage
    if len(linkage.inputs_of_motion) != 1 or solver.redundancy:
        return None
    (q,) = linkage.inputs_of_motion
    if (low := _limit(solver, start, q, -1, units)) is None:
        return None
    return None if (high := _limit(solver, start, q, 1, units)) is None else (low, high)


def _limit(solver: Solver, start: Values, q: Symbol, way: int, units: Values) -> Values | None:
    """The determinant of the loop equations keeps its sign on an assembly, and ends at zero."""

    def hand(values: Values) -> float:
        return float(np.sign(np.linalg.det(solver.rates.at(values)[:, :-1])))

    here, step, own = start, STEP, hand(start)
    for _ in range(MOST_STEPS):
        moved, _ = solver.stepped(here, q, way * step * units[q]) or (None, 0)
        near = moved and all(abs(moved[p] - here[p]) < 0.5 * units[p] for p in units)
        if moved and near and hand(moved) == own:
            here = moved
        elif (step := step / 2) < RESOLUTION:
            ratios = solver.virtual(here, q)
            fastest = max(abs(ratios[dot(p)]) * units[q] / units[p] for p in units)
            return here if fastest > RUNAWAY else None
        if abs(here[q] - start[q]) > math.tau * units[q]:
            break
    return None

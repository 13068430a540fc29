"""The times at which an effort or a prescribed motion jumps or has a corner."""

from collections.abc import Iterable, Mapping

import numpy as np
from sympy import Symbol

from mechsolve.algebra.functions import Sign, Step
from mechsolve.algebra.numeric import compile_sums
from mechsolve.algebra.rates import TIME
from mechsolve.algebra.sums import Sum, inside
from mechsolve.simulate.trajectory import jumps

GRID = 4000  # a switch that is not linear in time is missed if it returns within one of these


def switch_times(laws: Iterable[Sum], values: Mapping[Symbol, float], end: float) -> list[float]:
    """A square wave, sign(sin(ωt)), has no formula for its times; its zeros are searched for."""
    from scipy.optimize import brentq

    laws = list(laws)
    times, grid = set(jumps(laws, values, end)), np.linspace(0, end, GRID + 1).tolist()
    for test in {inside(atom) for law in laws for atom in law.expr.atoms(Step, Sign)}:
        if test.symbols <= {TIME, *values} and test.diff(TIME).has([TIME]):
            function = compile_sums([test], [TIME], values, {})
            below = np.array([function(time)[0] < 0 for time in grid])
            times.update(
                brentq(lambda t, f=function: f(t)[0], grid[k], grid[k + 1], xtol=1e-16 * end)
                for k in np.flatnonzero(below[1:] != below[:-1])
            )
    return sorted(time for time in times if 0 < time < end)

"""A measure as one design variable changes: by new analyses, and as its derivatives predict."""

from typing import NamedTuple

import numpy as np

from mechsolve.simulate.trusses.sensitivity import Solved


class Prediction(NamedTuple):
    true: np.ndarray  # NaN where the changed truss is a mechanism
    first_order: np.ndarray
    second_order: np.ndarray


def varied(solved: Solved, measure: str) -> tuple[int, float]:
    """Which design variable to change, and the size by which to reckon its changes."""
    own = solved.sensitivities[measure]
    # Where the response is curved, the second derivatives have something to show.
    bends = np.round(abs(np.diag(own.hessian)) * solved.scales**2 / own.size, 9)
    slopes = np.round(abs(own.gradient) * solved.scales / own.size, 9)
    j = int((bends if bends.any() else slopes).argmax())
    # A variable of fair size keeps its sign, since the truss often degenerates at 0.
    scale, size = solved.scales[j], abs(solved.point[j])
    return j, size if scale / 10 < size < scale else scale


def predicted(solved: Solved, measure: str, variable: int, steps: np.ndarray) -> Prediction:
    own, row = solved.sensitivities[measure], list(solved.sensitivities).index(measure)
    along = np.arange(len(solved.point)) == variable
    true = np.array([solved.measures_at(solved.point + step * along)[row] for step in steps])
    first = own.value + own.gradient[variable] * steps
    return Prediction(true, first, first + own.hessian[variable, variable] * steps**2 / 2)

"""Several equations at once, which may have no value in places, by the Gauss-Newton method."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.floating]
Residuals = Callable[[Array], Array]  # not finite where they have no value

_MOST_STEPS = 20
_STEP = 1e-5  # of a difference quotient, as a share of the variable's size
_SHARES = (1.0, 0.999, 0.9, 0.5, 0.25, 0.1, 0.03, 0.01, 0.001)  # a root may lie on the edge


def sizes_at(x: Array, usual: Array) -> Array:
    return np.maximum(abs(x), 1e-3 * usual)


def slopes(residuals: Residuals, x: Array, sizes: Array) -> Array:
    """The change of each residual, as each variable grows by its size."""
    here, columns = residuals(x), []
    for step in np.diag(sizes * _STEP):
        with np.errstate(invalid="ignore"):
            change = residuals(x + step) - here
            if not np.isfinite(change).all():
                change = np.where(np.isfinite(change), change, here - residuals(x - step))
        columns.append(change / _STEP)
    return np.column_stack(columns)


def settled(residuals: Residuals, start: Array, usual: Array, longest: Array) -> Array:
    """Where the residuals are least, or the steps got no further. None exceeds `longest`."""
    x, slow = start, 0
    for _ in range(_MOST_STEPS):
        sizes, here = sizes_at(x, usual), residuals(x)
        matrix = slopes(residuals, x, sizes)
        if not np.isfinite(matrix).all():
            break
        norms = np.linalg.norm(matrix, axis=1)
        weights = np.divide(1, norms, out=np.zeros_like(norms), where=norms > 0)
        step = np.linalg.lstsq(matrix * weights[:, None], -here * weights, rcond=1e-6)[0]
        if abs(step).max() < 1e-10:
            break
        step *= sizes * min(1, 1e3 / abs(step).max())
        steps = [np.clip(step, -longest, longest)]
        steps += [step * share / max(1, (abs(step) / longest).max()) for share in _SHARES]
        error = np.linalg.norm(here * weights)
        trials = (x + own for own in steps)
        with np.errstate(invalid="ignore"):
            better = next(
                (t for t in trials if np.linalg.norm(residuals(t) * weights) < error), None
            )
        if better is None:
            break
        x = better
        slow = slow + 1 if np.linalg.norm(residuals(x) * weights) > 0.9 * error else 0
        if slow == 3:
            break
    return x

"""Linear equations in formulae, against differences of the full ones in high precision."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import mpmath
import numpy as np
from sympy import Symbol

from mechsolve.algebra.numeric import UNDEFINED, evaluate, term_values
from mechsolve.algebra.rates import TIME, ddot, dot
from mechsolve.algebra.sums import Sum
from mechsolve.algebra.switches import switches
from mechsolve.derive.linearization import kink_at_equilibrium
from mechsolve.simulate.equilibrium import Equilibrium
from mechsolve.verify.checks import Check, close

# So short a step tells a slope that starts from zero, as a Hertzian spring's does, from a kink.
DIGITS, STEP = 120, 1e-50


def check_linear(
    lagranges: Sequence[Sum], functions: Mapping[Symbol, Sum], about: Equilibrium
) -> Check:
    """`functions` are the laws of the inputs and of the prescribed motion."""
    found, model = about.vibration, about.model
    assert model
    rows, errors = list(map(model.nominal.steady, lagranges)), []
    with mpmath.workdps(DIGITS):
        point = {name: mpmath.mpf(value) for name, value in found.values.items()}
        point |= {s: evaluate(v, point, mpmath) for s, v in (model.held | model.point).items()}
        step = mpmath.mpf(STEP)
        # A rate of 1/s relates the three matrices well enough to tell rounding from an error.
        scale = max(abs(matrix).max() for matrix in (found.mass, found.damping, found.stiffness))
        orders = ((ddot, found.mass), (dot, found.damping), (lambda q: q, found.stiffness))
        require_slopes(rows, [order(q) for order, _ in orders for q in about.free], point, scale)
        for order, matrix in orders:
            for column, name in enumerate(map(order, about.free)):
                behind, ahead = (_moved(rows, point, name, h) for h in (-step, step))
                central = (ahead - behind) / (2 * step)
                errors += [*(central - matrix[:, column]) / scale, *(ahead + behind) / 2 / scale]
        errors += _forcing_errors(lagranges, model.forcing, functions, point, scale)
    worst = float(np.max([float(abs(error)) for error in errors]))
    return close("linearisation", worst, 1e-9, "the linear equations differ from Lagrange's")


def _forcing_errors(
    rows: Sequence[Sum],
    forcing: Sequence[Sum],
    functions: Mapping[Symbol, Sum],
    point: dict[Symbol, Any],
    scale: float,
) -> list[Any]:
    """The forcing is what the full equations lack while the system stays at its equilibrium."""
    errors = []
    for time in (0.137, 7.3) if any(forcing) else ():
        now = point | {TIME: mpmath.mpf(time)}
        try:
            now |= {name: evaluate(law, now, mpmath) for name, law in functions.items()}
            terms = [
                term_values(row, now, mpmath) + term_values(force, now, mpmath)
                for row, force in zip(rows, forcing, strict=True)
            ]
        except (*UNDEFINED, TypeError):
            continue
        errors += [sum(own) / (sum(map(abs, own)) + scale) for own in terms]
    return errors


def require_slopes(
    rows: Sequence[Sum], variables: Iterable[Symbol], values: Mapping[Symbol, Any], scale: float
) -> None:
    """Refuses an equilibrium that lies on a kink of a force. `scale` is that of the slopes."""
    with mpmath.workdps(DIGITS):
        point = {name: mpmath.mpf(value) for name, value in values.items()}

        def bend(name: Symbol, step: Any) -> float:
            # The point itself is left out: a drag has no direction at rest.
            behind, ahead, beyond = (_moved(rows, point, name, n * step) for n in (-1, 1, 2))
            return abs((ahead - behind) / 2 - (beyond - ahead)).max() / step / scale

        for name in variables:
            # The kink may also lie within the rounding of the equilibrium.
            rounding = abs(point[name]) * 1e-12
            if any(switches(row, [name]) for row in rows) and (
                bend(name, mpmath.mpf(STEP)) > 1e-9 or (rounding and bend(name, rounding) > 1e-3)
            ):
                raise kink_at_equilibrium(name)


def _moved(rows: Sequence[Sum], point: dict[Symbol, Any], name: Symbol, shift: Any) -> np.ndarray:
    moved = point | {name: point[name] + shift}
    return np.array([evaluate(row, moved, mpmath) for row in rows], object)

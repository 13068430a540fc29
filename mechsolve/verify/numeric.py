"""Numeric checks of the simulation and of the linear equations."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import mpmath
import numpy as np
from sympy import Symbol

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.rates import TIME, ddot, dot
from mechsolve.algebra.sums import Sum
from mechsolve.algebra.switches import switches
from mechsolve.derive.linearization import LinearModel, kink_at_equilibrium, without_time
from mechsolve.simulate.equilibrium import Equilibrium
from mechsolve.simulate.modes import Vibration
from mechsolve.simulate.response import Response
from mechsolve.simulate.trajectory import Trajectory
from mechsolve.verify.checks import Check, close

# So short a step tells a slope that starts from zero, as a Hertzian spring's does, from a kink.
DIGITS, STEP = 120, 1e-50


def check_energy(trajectory: Trajectory) -> Check:
    """Newton and Euler's motion must keep Lagrange's T + U − W.

    The integrator holds the error of each step to the tolerance, and the steps' errors add up.
    """
    scale = float(abs(trajectory.energies).max())
    allowed = 10 * trajectory.steps * trajectory.tolerance * max(scale, 1e-3)
    return close("energy balance", trajectory.drift, allowed, "T + U - W drifts")


def check_response(response: Response) -> Check:
    """Started in the steady motion that the phasors predict, the linear system must keep to it."""
    from scipy.linalg import expm, matrix_balance

    found, frequency, n = response.vibration, response.frequency, len(response.phasors())
    derivation, model = response.derivation, response.model
    laws = [force.subs(derivation.mechanism.time_functions) for force in model.forcing]

    def forcing(time: float) -> np.ndarray:
        return np.array([evaluate(law, found.values | {TIME: time}) for law in laws])

    # The forcing is sampled in time, not read from the phasors; cos ωt and sin ωt join the state.
    quarter = np.pi / 2 / frequency
    cosine, sine = ((forcing(t) - forcing(t + 2 * quarter)) / 2 for t in (0, quarter))
    system = np.zeros((2 * n + 2, 2 * n + 2))
    system[:n, n : 2 * n] = np.eye(n)
    modal, shapes = found.in_modes()
    loads = np.column_stack([-modal.stiffness, -modal.damping, cosine @ shapes, sine @ shapes])
    system[n : 2 * n] = np.linalg.solve(modal.mass, loads)
    system[-2:, -2:] = [[0, -frequency], [frequency, 0]]
    wave = Sum.of(response.excitation.wave)
    now, before = (evaluate(wave, found.values | {TIME: t}) for t in (0, -quarter))
    phasors = response.phasors() * complex(now, before)
    start = np.linalg.solve(shapes, phasors)
    state = np.concatenate([start.real, (1j * frequency * start).real, [1, 0]])
    system, (sizes, _) = matrix_balance(system, permute=False, separate=True)
    later = shapes @ (sizes * (expm(system * quarter) @ (state / sizes)))[:n]
    error = abs(later - (1j * phasors).real).max() / (abs(phasors).max() or 1)
    return close("harmonic response", error, 1e-7, "the motion leaves the steady response")


def check_linear(lagranges: Mapping[Symbol, Sum], cases: Sequence[Equilibrium]) -> Check:
    """M, C and K against central differences of Lagrange's equations, in high precision."""
    worst = max(_linear_error(lagranges, case.model, case.vibration) for case in cases)
    return close("linearisation", worst, 1e-9, "the linear equations differ from Lagrange's")


def _linear_error(lagranges: Mapping[Symbol, Sum], model: LinearModel, found: Vibration) -> float:
    coordinates, rows = list(lagranges), list(map(without_time, lagranges.values()))
    worst = 0.0
    with mpmath.workdps(DIGITS):
        point = {name: mpmath.mpf(value) for name, value in found.values.items()}
        point |= {s: evaluate(v, point, mpmath) for s, v in (model.held | model.point).items()}
        step = mpmath.mpf(STEP)
        # A rate of 1/s relates the three matrices well enough to tell rounding from an error.
        scale = max(abs(matrix).max() for matrix in (found.mass, found.damping, found.stiffness))
        orders = ((ddot, found.mass), (dot, found.damping), (lambda q: q, found.stiffness))

        require_slopes(rows, [order(q) for order, _ in orders for q in coordinates], point, scale)
        for order, matrix in orders:
            for column, name in enumerate(map(order, coordinates)):
                behind, ahead = (_moved(rows, point, name, h) for h in (-step, step))
                central = (ahead - behind) / (2 * step)
                errors = [*(central - matrix[:, column]), *(ahead + behind) / 2]
                worst = max(worst, float(max(map(abs, errors))) / scale)
    return worst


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

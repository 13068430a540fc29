"""Numeric checks of the simulation and of the linear equations."""

from collections.abc import Mapping, Sequence
from typing import Any

import mpmath
import numpy as np
from sympy import Symbol

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.rates import TIME, ddot, dot
from mechsolve.algebra.sums import Sum
from mechsolve.algebra.switches import switches
from mechsolve.derive.linearization import LinearModel, without_time
from mechsolve.model.faults import Fault
from mechsolve.simulate.equilibrium import Equilibrium
from mechsolve.simulate.modes import Vibration
from mechsolve.simulate.response import Response
from mechsolve.simulate.trajectory import Trajectory
from mechsolve.verify.checks import Check, close


def check_energy(trajectory: Trajectory) -> Check:
    """Newton and Euler's motion must keep Lagrange's T + U − W.

    The integrator holds the error of each step to the tolerance, and the steps' errors add up.
    """
    steps = sum(len(segment.solution.ts) for segment in trajectory.segments)
    scale = float(abs(trajectory.energies).max())
    allowed = 10 * steps * trajectory.tolerance * max(scale, 1e-3)
    return close("energy balance", trajectory.drift, allowed, "T + U - W drifts")


def check_response(response: Response) -> Check:
    """Started in the steady motion that the phasors predict, the linear system must keep to it."""
    from scipy.linalg import expm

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
    loads = np.column_stack([-found.stiffness, -found.damping, cosine, sine])
    system[n : 2 * n] = np.linalg.solve(found.mass, loads)
    system[-2:, -2:] = [[0, -frequency], [frequency, 0]]
    wave = Sum.of(response.excitation.wave)
    now, before = (evaluate(wave, found.values | {TIME: t}) for t in (0, -quarter))
    phasors = response.phasors() * complex(now, before)
    state = np.concatenate([phasors.real, (1j * frequency * phasors).real, [1, 0]])
    later = (expm(system * quarter) @ state)[:n]
    error = abs(later - (1j * phasors).real).max() / (abs(phasors).max() or 1)
    return close("harmonic response", error, 1e-7, "the motion leaves the steady response")


def check_linear(lagranges: Mapping[Symbol, Sum], cases: Sequence[Equilibrium]) -> Check:
    """M, C and K against central differences of Lagrange's equations, in high precision."""
    worst = max(_linear_error(lagranges, case.model, case.vibration) for case in cases)
    return close("linearisation", worst, 1e-9, "the linear equations differ from Lagrange's")


def _linear_error(lagranges: Mapping[Symbol, Sum], model: LinearModel, found: Vibration) -> float:
    coordinates, rows = list(lagranges), list(map(without_time, lagranges.values()))
    worst = 0.0
    with mpmath.workdps(120):
        point = {name: mpmath.mpf(value) for name, value in found.values.items()}
        point |= {s: evaluate(v, point, mpmath) for s, v in (model.held | model.point).items()}
        step = mpmath.mpf("1e-50")
        # A rate of 1/s relates the three matrices well enough to tell rounding from an error.
        scale = max(abs(matrix).max() for matrix in (found.mass, found.damping, found.stiffness))
        orders = ((ddot, found.mass), (dot, found.damping), (lambda q: q, found.stiffness))

        def rows_at(name: Symbol, shift: Any) -> np.ndarray:
            moved = point | {name: point[name] + shift}
            return np.array([evaluate(row, moved, mpmath) for row in rows], object)

        def bend(name: Symbol, h: Any) -> float:
            """The point itself is left out: a drag has no direction at rest."""
            behind, ahead, beyond = (rows_at(name, steps * h) for steps in (-1, 1, 2))
            return abs((ahead - behind) / 2 - (beyond - ahead)).max() / h / scale

        for order, matrix in orders:
            for column, name in enumerate(map(order, coordinates)):
                # A kink may also lie within the rounding of the equilibrium.
                rounding = abs(point[name]) * 1e-12
                if any(switches(row, [name]) for row in rows) and (
                    bend(name, step) > 1e-9 or (rounding and bend(name, rounding) > 1e-3)
                ):
                    raise Fault(
                        f"a force has a kink or a jump in {name} at the equilibrium, so there are "
                        "no linear equations",
                        "its slope differs on the two sides; remove [linearize], and simulate",
                        ("linearize",),
                    )
                behind, ahead = rows_at(name, -step), rows_at(name, step)
                central = (ahead - behind) / (2 * step)
                errors = [*(central - matrix[:, column]), *(ahead + behind) / 2]
                worst = max(worst, float(max(map(abs, errors))) / scale)
    return worst

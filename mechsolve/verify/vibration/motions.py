"""Checks of the modes, of the free motion, and of the growth under a periodic driving."""

from collections.abc import Mapping, Sequence

import numpy as np
from sympy import Symbol

from mechsolve.algebra.rates import dot
from mechsolve.derive.stability import Floquet
from mechsolve.numerics.eigen import Array
from mechsolve.simulate.equilibrium import Equilibrium
from mechsolve.simulate.modes import Damping, FreeMotion, Vibration
from mechsolve.simulate.parametric import Driving
from mechsolve.simulate.periodic import followed
from mechsolve.verify.checks import Check, close


def check_modes(cases: Sequence[Vibration]) -> Check:
    """Each root, frequency, shape and damping ratio must satisfy the equations that define it."""
    errors = [error for found in cases for error in _mode_errors(found)]
    return close("modes", float(np.max(errors)), 1e-6, "a mode does not fit the linear equations")


def _mode_errors(found: Vibration) -> list[float]:
    sizes = np.sqrt(found.mass.diagonal())
    M, C, K = (m / np.outer(sizes, sizes) for m in (found.mass, found.damping, found.stiffness))

    def size(s: complex) -> float:
        return float(sum(np.linalg.norm(m) * abs(s) ** k for k, m in enumerate((K, C, M)))) or 1.0

    def singular(s: complex, damping: Array) -> float:
        return np.linalg.svd(M * s**2 + damping * s + K, compute_uv=False)[-1] / size(s)

    errors = [singular(root, C) for root in found.roots]
    errors += [singular(1j * frequency, (C - C.T) / 2) for frequency in found.frequencies]
    for frequency, shape, zeta in zip(
        found.frequencies, found.shapes, found.damping_ratios, strict=False
    ):
        u = shape * sizes / np.linalg.norm(shape * sizes)
        errors.append(np.linalg.norm((K - frequency**2 * M) @ u) / size(frequency))
        errors.append(abs(u @ (C - 2 * zeta * frequency * M) @ u) / (np.linalg.norm(C) or 1))
    return errors


def history(about: Equilibrium, start: Mapping[Symbol, float], time: float) -> float:
    """The departure of one freedom from its equilibrium, by the exponential of its equation."""
    from scipy.linalg import expm

    (q,), found = about.free, about.vibration
    slopes = [
        -found.stiffness.item() / found.mass.item(),
        -found.damping.item() / found.mass.item(),
    ]
    state = [start[q] - about.position[q], start[dot(q)]]
    return float((expm(np.array([[0, 1], slopes]) * time) @ state)[0])


def check_free_motion(
    about: Equilibrium, motion: FreeMotion, start: Mapping[Symbol, float]
) -> Check:
    """It must start as the file says, and keep to the linear equation."""
    times = np.array([0, 0.3, 0.7, 1.3]) / abs(about.vibration.roots).max()
    angles = motion.rate * times
    waves = {
        Damping.UNDER: (np.cos(angles), np.sin(angles)),
        Damping.CRITICAL: (np.ones(len(times)), times),
        Damping.OVER: (np.cosh(angles), np.sinh(angles)),
    }[motion.kind]
    found = np.exp(motion.decay * times) * (np.array(motion.amplitudes) @ waves)
    right = np.array([history(about, start, time) for time in times])
    error = abs(found - right).max() / abs(right).max()
    return close("free vibration", error, 1e-8, "the solution leaves its equation or its start")


def check_floquet(driving: Driving, floquet: Floquet) -> Check:
    """Under the full equations, the motion that grows fastest must grow by the multiplier."""
    assert driving.monodromy is not None
    scales, still = driving.statics.scales, np.zeros(driving.count)
    size = np.append(scales, scales * driving.rate)
    multipliers, vectors = np.linalg.eig(driving.monodromy)
    fastest = vectors[:, abs(multipliers).argmax()]
    fastest = fastest / abs(fastest / size).max()

    def departures(time: float, shift: Array, rates: Array) -> tuple[Array, Array]:
        """Scaled down to stay small however they grow, and without the forcing."""
        share = 1e-5 / (abs(np.append(shift, rates) / size).max() or 1)
        ahead, behind = (driving.equations(time, h * shift, h * rates)[1] for h in (share, -share))
        return driving.equations(time, still, still)[0], (ahead - behind) / (2 * share)

    ends = np.array([0, floquet.period])
    later = sum(
        unit * followed(departures, part, ends, size, "RK45", 1e-5)[:, -1]
        for unit, part in ((1, fastest.real), (1j, fastest.imag))
        if part.any()
    )
    error = abs(abs(later / size).max() - floquet.multiplier) / max(floquet.multiplier, 1)
    # Three figures are printed; a jump in the coefficients is placed only to about this.
    return close("Floquet multiplier", error, 5e-3, "the full equations grow at another rate")

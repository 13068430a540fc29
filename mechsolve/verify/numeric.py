"""The check of a simulation by its energy."""

from mechsolve.simulate.trajectory import Trajectory
from mechsolve.verify.checks import Check, close


def check_energy(trajectory: Trajectory) -> Check:
    """Newton and Euler's motion must keep Lagrange's T + U − W.

    The integrator holds the error of each step to the tolerance, and the steps' errors add up.
    """
    scale = float(abs(trajectory.energies).max())
    allowed = 10 * trajectory.steps * trajectory.tolerance * max(scale, 1e-3)
    return close("energy balance", trajectory.drift, allowed, "T + U - W drifts")

"""The balance of energy along a simulation, on every route."""

import numpy as np

from mechsolve.simulate.formulation import USUAL_SIZE, Scale
from mechsolve.simulate.integrate import second_run
from mechsolve.simulate.trajectory import Trajectory
from mechsolve.verify.checks import Check, close

_ROUNDING = 1e-13
_STEPS_COMPARED = 200  # later, two runs of a chaotic motion may part


def energy_checks(run: Trajectory, least: float = USUAL_SIZE, idle: float = 0.0) -> list[Check]:
    """The integrator holds the error of each step to the tolerance, and the steps' errors add up.

    That is a share of the state, or of `least` if that is more. The same share of the energy
    `idle` may be lost even where nothing moves.
    """
    scale, exchanged = run.dynamics.scale, run.energy_exchanged
    blur = max(1.0, 10 * least * scale.state / run.excursion) if run.excursion else 1.0
    works = USUAL_SIZE * scale.energy if run.energies[2:].any() else 0.0
    size = max(exchanged, min(blur * exchanged, USUAL_SIZE), works, idle * scale.state)
    allowed = 10 * run.steps * run.tolerance * size + _rounding(run)
    checks = [close("energy balance", run.drift, allowed, "T + U - W drifts")]
    if scale != Scale() and run.energies[0].any():
        checks.append(_check_kinetic(run, blur))
    return checks


def _rounding(run: Trajectory) -> float:
    """Of the sum; of heights, whose terms in U may cancel; and of the lengths of springs."""
    springs = run.energy_exchanged / run.excursion if run.excursion else 0.0
    return _ROUNDING * (abs(run.energies).max() + run.dynamics.weight + min(springs, 1.0))


def _check_kinetic(run: Trajectory, blur: float) -> Check:
    """The rounding of U can hide a very small motion, so its T is found by a second run."""
    other = second_run(run)
    ends = [end for segment in run.segments for end in segment.ends][:_STEPS_COMPARED]
    times = np.linspace(0, min(ends[-1], run.duration, other.duration), 38)[1:-1]
    ours, theirs = (own.stored_energies(list(map(own.at, times)))[0] for own in (run, other))
    share = max(1e-3, 100 * len(ends) * run.tolerance * blur)
    if run.excursion:
        share += 100 * _ROUNDING / run.excursion
    what = "the kinetic energies of two integrations differ"
    return close("small motion", abs(ours - theirs).max(), share * run.energies[0].max(), what)

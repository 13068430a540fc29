"""Tolerances for a motion so small that the usual absolute ones would hide it."""

from collections.abc import Iterator

from mechsolve.simulate.formulation import USUAL_SIZE, Scale
from mechsolve.simulate.trajectory import Trajectory

_SMALL_STATE, _SMALL_ENERGY = 1e-4, 1e-6  # in SI units
_ROUNDING = 1e-13  # a state that changes by less does not move
_COARSER = 1000


def finer_scales(run: Trajectory) -> Iterator[Scale]:
    """The one that fits the motion; then coarser ones, as rounding may forbid it."""
    if run.dynamics.scale != Scale() or _is_rounding(run):
        return
    state = run.excursion / USUAL_SIZE if 0 < run.excursion < _SMALL_STATE else 1.0
    energy = 1.0
    if 0 < abs(run.segments[-1].values(run.duration)[-2:]).max() < _SMALL_ENERGY:
        energy = run.energy_exchanged / USUAL_SIZE if run.energy_exchanged < _SMALL_ENERGY else 1.0
    if state == 1 and energy < 1:
        yield Scale(state, energy)
    while state < 1:
        yield Scale(state, energy)
        state, energy = state * _COARSER, min(energy * _COARSER, 1.0)


def _is_rounding(run: Trajectory) -> bool:
    """Whether it stays at rest, or leaves an unstable rest with no input to move it."""
    if not 0 < run.excursion < _SMALL_STATE:
        return False
    first = run.segments[0]
    early = first.values(min(first.end, run.duration / 100)) - first.values(0.0)
    at_rest = abs(early).max() < _ROUNDING and not run.changes
    return run.excursion < _ROUNDING or (at_rest and not run.segments[-1].values(run.duration)[-2])

"""Whether an equilibrium is stable: by its linear equations, unless they cannot tell."""

import numpy as np

from mechsolve.algebra.numeric import UNDEFINED
from mechsolve.derive.stability import (
    Basis,
    Stability,
    Verdict,
    next_term_in_symbols,
    stability_in_symbols,
)
from mechsolve.model.faults import Fault
from mechsolve.numerics.eigen import Array
from mechsolve.simulate.equilibrium import Equilibrium, Statics, Trial

REACHES = 0.1 / 2 ** np.arange(8)  # at which the force is tried where there is no stiffness
HIGHEST_ORDER = 9


def stability(statics: Statics, trial: Trial, about: Equilibrium, nonlinear: bool) -> Stability:
    """With constant coefficients. `nonlinear` says that some damping is."""
    found = _linear(statics, about)
    if found.verdict is Verdict.NEUTRAL:
        found = _beyond_first_order(statics, trial, about)
    undamped = nonlinear and found.verdict is not Verdict.UNSTABLE
    if undamped and _feeds_an_undamped_mode(statics, about):
        verdict = Verdict.UNSTABLE if statics.system.has_numbers else Verdict.OPEN
        return Stability(verdict, Basis.NONLINEAR_DAMPING)
    return found


def _linear(statics: Statics, about: Equilibrium) -> Stability:
    if not statics.system.has_numbers:
        if (model := about.model) is None:
            return Stability(Verdict.OPEN)
        return stability_in_symbols(model.damping, model.stiffness, statics.system.signs)
    if not about.vibration.stable:
        return Stability(Verdict.UNSTABLE)
    return Stability(Verdict.STABLE if about.vibration.roots.all() else Verdict.NEUTRAL)


def _beyond_first_order(statics: Statics, trial: Trial, about: Equilibrium) -> Stability:
    found = _next_term(statics, trial, about)
    if statics.system.has_numbers or found.verdict is Verdict.NEUTRAL:
        return found
    if about.model and len(about.free) == 1:
        return next_term_in_symbols(about.model, about.free[0])
    return Stability(Verdict.OPEN, Basis.NEXT_TERM)


def _next_term(statics: Statics, trial: Trial, about: Equilibrium) -> Stability:
    """Move where there is no stiffness, let the rest settle, and see which way the force acts."""
    shapes = about.vibration.rigid_shapes / statics.scales[:, None]
    if not (count := shapes.shape[1]):
        return Stability(Verdict.NEUTRAL)
    basis = np.linalg.svd(shapes)[0]
    soft, firm = basis[:, :count], basis[:, count:]
    mixes = np.random.default_rng(0).normal(size=(count, 4 if count > 1 else 0))
    ways = [*shapes.T, *(soft @ mixes).T]
    terms = [
        _leading_term(statics, trial, sign * way / np.linalg.norm(way), firm)
        for way in ways
        for sign in (1, -1)
    ]
    known = [term for term in terms if term is not None]
    pushing = [-term for term in known if term < 0]
    if len(known) == len(terms) and not any(known):
        return Stability(Verdict.NEUTRAL)
    # Gyroscopic forces can hold a system on a hill, and a follower force has no potential.
    if about.vibration.circulatory or (about.vibration.gyroscopic and pushing):
        return Stability(Verdict.OPEN, Basis.NEXT_TERM)
    if pushing:
        return Stability(Verdict.UNSTABLE, Basis.NEXT_TERM, order=_whole(min(pushing)))
    if len(known) < len(terms):
        return Stability(Verdict.OPEN, Basis.NEXT_TERM)
    if not all(known):
        return Stability(Verdict.NEUTRAL)
    return Stability(Verdict.STABLE, Basis.NEXT_TERM, order=_whole(max(known)))


def _whole(order: float) -> int | None:
    return round(order) if abs(order - round(order)) < 0.1 else None


def _leading_term(statics: Statics, trial: Trial, way: Array, firm: Array) -> float | None:
    """Its order, negative if it pushes away; 0 if there is no force, and None if it is unknown."""
    forces, vanished = [], False
    for reach in REACHES:
        if (moved := _settled(statics, trial, reach * way, firm)) is None:
            continue
        force, noise = float(moved.force * statics.scales @ way), _noise(statics, moved)
        if vanished := abs(force) <= noise:
            break
        forces.append(force)
    if len(forces) < 2 or (vanished and abs(forces[-1]) > noise * 2**HIGHEST_ORDER):
        # A force that sets in at some distance, as across a clearance, is no term of a series.
        abrupt = not forces or abs(forces[-1]) > noise * 2**HIGHEST_ORDER
        return 0.0 if vanished and abrupt else None
    return float(np.sign(forces[-1]) * max(np.log2(abs(forces[-2] / forces[-1])), 1))


def _noise(statics: Statics, trial: Trial) -> float:
    return 10 * statics.precision * trial.size


def _settled(statics: Statics, trial: Trial, shift: Array, firm: Array) -> Trial | None:
    """Shifted, and in balance in the firm directions."""
    scales = statics.scales
    here = statics.at(trial.position + shift * scales, trial)
    for _ in range(20):
        if here is None:
            return None
        left = firm.T @ (here.force * scales)
        if abs(left).max(initial=0) <= _noise(statics, here) / 10:
            return here
        slopes = firm.T @ (here.stiffness * np.outer(scales, scales)) @ firm
        step = firm @ np.linalg.lstsq(slopes, left, rcond=None)[0]
        here = statics.at(here.position - step * scales, here)
    return None


def _feeds_an_undamped_mode(statics: Statics, about: Equilibrium) -> bool:
    """Whether the part of the forces that reverses with the rates does work on such a mode."""
    found, equations = about.vibration, statics.driven(about, 0, {})
    for shape, frequency, zeta in zip(
        found.shapes, found.frequencies, found.damping_ratios, strict=False
    ):
        if zeta:
            continue
        move = 0.01 * shape / abs(shape / statics.scales).max()
        try:
            ahead, back = (equations(0.0, move, way * frequency * move)[1] for way in (1, -1))
        except (*UNDEFINED, Fault):
            continue
        if (ahead - back) @ move < -1e3 * statics.precision * move @ found.stiffness @ move:
            return True
    return False

"""The small motions of a mechanism that is solved in numbers."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from mechsolve.algebra.rates import ddot, dot
from mechsolve.simulate.equilibrium import Equilibrium
from mechsolve.simulate.isolator import Isolator
from mechsolve.simulate.partitioned.differences import NUDGE, nudged
from mechsolve.simulate.partitioned.engine import Engine
from mechsolve.simulate.partitioned.statics import EngineStatics
from mechsolve.verify.checks import Check, close
from mechsolve.verify.partitioned.rolling_stock import require_single_contacts
from mechsolve.verify.partitioned.virtual_power import VirtualPowerCheck
from mechsolve.verify.vibration.solution import (
    Solved,
    has_nonlinear_damping,
    requested,
    small_motions,
)


def in_numbers(engine: Engine, needed: bool = False) -> Solved | None:
    mechanism = engine.mechanism
    if (request := requested(mechanism, needed)) is None:
        return None
    statics = EngineStatics(mechanism, request, mechanism.values)
    return small_motions(
        statics,
        partial(_check, statics),
        engine.start.values if mechanism.initial else None,
        has_nonlinear_damping(mechanism),
        "harmonic" in (mechanism.find or ()),
        Isolator(mechanism, statics.relations),
    )


def _check(statics: EngineStatics, about: Equilibrium, trial: Any) -> Check:
    """The linear equations must give the accelerations of nearby states, which the gate checks."""
    engine, linear, kept, sizes = statics.engine, about.vibration, about.free, statics.scales
    require_single_contacts([trial.snapshot])
    offsets, speeds = np.random.default_rng(0).uniform(-1, 1, (2, len(kept))) * sizes * NUDGE / 2
    names, changes = [*kept, *map(dot, kept)], np.append(offsets, speeds)
    states = [
        nudged(engine, trial.snapshot, dict(zip(names, (sign * changes).tolist(), strict=True)))
        for sign in (1, -1)
    ]
    # At rest, the rounding of a very stiff spring's stretch is as large as the loads.
    for check in VirtualPowerCheck(engine).checks(
        states if trial.is_stiff else [trial.snapshot, *states]
    ):
        if not check.passed:
            return replace(check, name="linearisation")
    ahead, behind = (np.array([state.values[ddot(q)] for q in kept]) for state in states)
    terms = [
        linear.mass @ (ahead - behind) / 2,
        linear.damping @ speeds,
        linear.stiffness @ offsets,
    ]
    # Where there is no stiffness, only rounding and the terms of third order are left.
    scale = max(abs(np.array(terms) * sizes).max(), 1e-9, 1e-3 * NUDGE * trial.size)
    error = abs(np.sum(terms, axis=0) * sizes).max() / scale
    return close("linearisation", error, 1e-5, "the linear equations differ from the full ones")

"""How long to follow a motion for an extreme, where the file gives no duration."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from sympy import Symbol

from mechsolve.algebra.rates import TIME, ddot, dot, rate, with_rates
from mechsolve.algebra.sums import Sum
from mechsolve.analyses.questions.basis import Basis
from mechsolve.model.faults import Fault
from mechsolve.model.fields import GROUND
from mechsolve.model.forces import AppliedForce, AppliedTorque, Damper, Force, Spring, TorsionSpring
from mechsolve.model.joints import Free, Slider
from mechsolve.model.mechanism import Mechanism, symbols_used
from mechsolve.model.questions import Question
from mechsolve.simulate.trajectory import Trajectory

MOST_STEPS = 2000


def run_past_extreme(basis: Basis, question: Question, sought: Sum) -> Trajectory:
    """One after which `sought` cannot be greater. Where nothing shows that, the file must say."""
    mechanism = basis.mechanism
    is_of_state = not (question.quantity.over_time or sought.has([TIME]))
    flies, swings = _is_projectile(mechanism), _is_left_alone(mechanism)
    if basis.has_numbers and is_of_state and (flies or swings):
        for run in basis.runs():
            if run.ending or run.stages[1:]:
                break
            if (flies or _has_rebounded(basis, run)) and _falls_for_good(basis, run, sought):
                return run
            if swings and _has_swung(basis, run, list(mechanism.independent)):
                return run
            if run.steps > MOST_STEPS:
                break
    raise _needs_duration()


def run_past_events(basis: Basis, question: Question, sought: Callable[[Basis], Sum]) -> Trajectory:
    """Until what the last event has set going has swung, or stopped."""
    last = basis.mechanism.events[-1].name
    for run in basis.runs() if basis.has_numbers and not question.quantity.over_time else ():
        if run.ending or run.steps > MOST_STEPS:
            break
        stage = run.stages[-1]
        if stage.event and stage.event.name == last and stage in run.parts:
            later = basis.whole.of_stage(stage)
            formula = sought(later)
            if formula.has([TIME]) or not _is_left_alone(replace(later.mechanism, events=())):
                break
            if _has_swung(later, run.parts[stage], _freedoms_of(later.mechanism, formula)):
                return run
    raise _needs_duration()


def _needs_duration() -> Fault:
    hint = "add [simulation] with a `duration`; or ask `when` its rate is 0"
    return Fault("this extreme needs a span of time", hint)


def _freedoms_of(mechanism: Mechanism, formula: Sum) -> list[Symbol]:
    """Those that bear on it. Of bodies that nothing joins, each goes its own way."""
    free = list(mechanism.independent)
    is_joined = mechanism.constraints or any(b.parent != GROUND for b in mechanism.bodies.values())
    is_sprung = all(
        isinstance(own, Spring | Damper) and any(end.body == GROUND for end in own.between)
        for own in mechanism.forces
    )
    if is_joined or not is_sprung or formula.symbols - {*with_rates(free), *mechanism.parameters}:
        return free
    moving = {mechanism.owners[q].name for q in free if formula.has(with_rates([q]))}
    return [q for q in free if mechanism.owners[q].name in moving]


def _is_projectile(mechanism: Mechanism) -> bool:
    """One body, under gravity alone. Without a mass, its fall is an implied motion."""
    body, *others = mechanism.bodies.values()
    if others or mechanism.forces or mechanism.constraints or mechanism.events:
        return False
    is_smooth = isinstance(body.joint, Free | Slider) and not getattr(body.joint, "friction", None)
    falling = {own.coordinate for own in mechanism.given if own.path == ("gravity",)}
    return is_smooth and falling.issuperset(mechanism.driven)


def _is_left_alone(mechanism: Mechanism) -> bool:
    """Whether nothing feeds it energy, but for forces that have a potential."""

    def is_passive(force: Force) -> bool:
        if isinstance(force, Damper):
            return force.law is None
        return isinstance(force, Spring | TorsionSpring) or _is_constant(mechanism, force)

    is_driven = mechanism.driven or mechanism.given or mechanism.time_functions or mechanism.events
    is_timed = TIME in symbols_used(mechanism.forces)
    return not (is_driven or is_timed) and all(map(is_passive, mechanism.forces))


def _is_constant(mechanism: Mechanism, force: Force) -> bool:
    if not isinstance(force, AppliedForce | AppliedTorque) or force.power is not None:
        return False
    return {*mechanism.coordinates, *mechanism.rates}.isdisjoint(symbols_used((force,)))


def _history(basis: Basis, run: Trajectory, formula: Sum) -> np.ndarray:
    return np.array(list(map(basis.signal(run, formula), run.instants)))


def _falls_for_good(basis: Basis, run: Trajectory, sought: Sum) -> bool:
    """Under a steady acceleration a position is a parabola in time, with one crest at most."""
    mechanism = basis.mechanism
    if not sought.symbols <= {*mechanism.coordinates, *mechanism.parameters}:
        return False
    if any(sought.diff(q).has(mechanism.coordinates) for q in mechanism.coordinates):
        return False
    growth = _history(basis, run, rate(sought, mechanism.coordinates))
    return bool(growth[-1] < min(growth[0], 0))


def _has_rebounded(basis: Basis, run: Trajectory) -> bool:
    """Whether a lone body has left its bumper, and coasts away."""
    mechanism = basis.mechanism
    if len(mechanism.bodies) != 1 or len(mechanism.forces) != 1 or not _is_left_alone(mechanism):
        return False
    (body,), (bumper,) = mechanism.bodies.values(), mechanism.forces
    if not isinstance(bumper, Spring) or bumper.clearance is None:
        return False
    if not isinstance(body.joint, Slider):
        return False
    gaps = _history(basis, run, bumper.extension(basis.system.kinematics))
    gains = _history(basis, run, Sum.of(ddot(body.joint.coordinate)))
    return bool(gaps[-1] > max(gaps[-2], 0) and abs(gains[-1]) <= 1e-12 * abs(gains).max())


def _has_swung(basis: Basis, run: Trajectory, free: list[Symbol]) -> bool:
    """With one freedom, each swing lies within the one before; and what has stuck stays so."""
    if len(free) != 1:
        return False
    speeds = _history(basis, run, Sum.of(dot(free[0])))
    moving = speeds[abs(speeds) > 1e-9 * abs(speeds).max()]
    has_stuck = moving.size and not speeds[-3:].any()
    return bool(has_stuck or np.count_nonzero(np.diff(np.sign(moving))) >= 3)

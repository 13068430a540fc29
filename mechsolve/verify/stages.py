"""The stages of a motion after its first. Each is derived and gated as the first was."""

import cmath
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.rates import ddot
from mechsolve.derive.derivation import Derivation, Methods, derive_both, finish
from mechsolve.model.faults import Fault
from mechsolve.model.mechanism import Mechanism
from mechsolve.model.questions import Question
from mechsolve.model.size import is_numeric
from mechsolve.simulate.dynamics import Dynamics
from mechsolve.simulate.endings import Ending, letting_go, released
from mechsolve.simulate.formulation import Formulation
from mechsolve.simulate.integrate import opening
from mechsolve.simulate.letting_go import ContactStage
from mechsolve.simulate.stages import Stage
from mechsolve.simulate.trajectory import Trajectory
from mechsolve.verify.checks import Check, close, worst
from mechsolve.verify.friction import check_joint_friction
from mechsolve.verify.gate import check_forms, compare_methods
from mechsolve.verify.moments import friction_instants

if TYPE_CHECKING:
    from mechsolve.simulate.partitioned.engine import Engine

_STATES = 12  # of a stage that the engine follows, at which the second route is taken
_SAMPLES = 200  # of a stage, at which its contacts are looked at
_VIBRATION = ("linearization", "modes", "harmonic")


@dataclass(frozen=True)
class LaterStage:
    stage: ContactStage
    before: ContactStage
    start: Any  # its first instant
    derivation: Derivation | None  # None on the numeric route; with loops, of the cut tree
    engine: "Engine | None"  # None for a tree


@dataclass
class Stages:
    """Those that the start, the simulation and the questions have reached."""

    later: list[LaterStage] = field(default_factory=list)
    simulation: Trajectory | None = None  # only if a contact lets go in it, or ends it

    @property
    def at_once(self) -> LaterStage | None:
        """The stage that holds at t = 0, if a contact lets go or an event comes right then."""
        return next((own for own in reversed(self.later) if not own.stage.time), None)

    def begin(self, dynamics: Any) -> list[Check]:
        """Where there is no simulation. Raises a Fault if no stage holds at t = 0."""
        if not (dynamics.mechanism.one_sided or dynamics.mechanism.events):
            return []
        if isinstance(found := opening(dynamics), Ending):
            raise found.fault
        return self.gate(found, {})

    def simulated(self, run: Trajectory) -> tuple[Trajectory | None, list[Check]]:
        """The part in which the file's own mechanism moves, and the checks of the rest."""
        if run.stages[1:] or run.ending:
            self.simulation = run
        checks = self.gate(run.stages, run.parts)
        return run.parts.get(run.stages[0]), [*checks, *check_contacts(run)]

    def reach(self, run: Trajectory, time: float) -> list[Check]:
        """For a question about this time."""
        return self.gate([own for own in run.stages if own.time <= time], run.parts)

    def gate(self, stages: Sequence[Stage], parts: dict[Stage, Trajectory]) -> list[Check]:
        """Those of a motion's first stages that have not been yet."""
        checks = []
        for number in range(len(self.later) + 1, len(stages)):
            before, stage = stages[number - 1 : number + 1]
            assert isinstance(before, ContactStage) and isinstance(stage, ContactStage)
            later, own = _gated(before, stage, parts.get(stage))
            self.later.append(later)
            checks += [replace(check, name=in_stage(check.name, number)) for check in own]
        return checks


def in_stage(name: str, index: int) -> str:
    """The name of a check of a later stage."""
    return f"{name} in stage {index + 1}"


def starts_as_given(mechanism: Mechanism) -> bool:
    """False of a file that is about small motions alone, and so means no state at t = 0."""
    find = mechanism.find or ()
    vibrates = mechanism.linearization or any(word in find for word in _VIBRATION)
    asks = any(isinstance(entry, Question) for entry in find)
    return bool(
        mechanism.initial or mechanism.simulation or mechanism.events or asks or not vibrates
    )


def holds_at_start(dynamics: Formulation) -> bool:
    found = opening(dynamics)
    return not isinstance(found, Ending) and len(found) == 1


def require_contact(dynamics: Any) -> None:
    """Raises a Fault if a contact lets go at t = 0."""
    found = opening(dynamics) if dynamics.mechanism.one_sided else []
    if isinstance(found, Ending):
        raise found.fault
    for contact in (own for stage in found[1:] for own in stage.freed):
        raise released(contact, 0.0).fault


def in_one_stage(run: Trajectory) -> Trajectory:
    """Raises a Fault if a contact lets go in it."""
    if run.ending:
        raise run.ending.fault
    for stage in run.stages[1:]:
        if stage.event:
            raise Fault(
                "a motion with events has no cycle", 'ask for "simulation"', stage.event.path
            )
        contact = next(iter(stage.freed))
        message = f"{letting_go(contact)} at t = {stage.time:.4g} s, so the motion has no cycle"
        raise Fault(message, 'ask for "simulation"; or give it two_sided = true', contact.path)
    return run


def _gated(
    before: ContactStage, stage: ContactStage, part: Trajectory | None
) -> tuple[LaterStage, list[Check]]:
    dynamics, engine, start = stage.dynamics, stage.engine, stage.first_instant()
    if stage.record:
        from mechsolve.verify.events import check_event

        checks = check_event(stage.record, stage.state(start))
    else:
        checks = [_check_transition(before, stage, start)]
    if isinstance(dynamics, Dynamics):
        derivation: Derivation | None = dynamics.derivation
        earlier = getattr(before.dynamics, "derivation", None)
        if not (earlier and earlier.lagrange is dynamics.derivation.lagrange):  # as in a bounce
            checks += _compared(dynamics.derivation)
        if dynamics.contacts:
            states = map(dynamics.values_at, [start, *(friction_instants(part) if part else ())])
            checks.append(check_joint_friction(dynamics.derivation, states))
    else:
        from mechsolve.verify.partitioned.virtual_power import VirtualPowerCheck

        snapshots = [start, *(part.instants[1 :: len(part.times) // _STATES] if part else ())]
        checks += VirtualPowerCheck(engine).checks(snapshots)
        derivation = None
        if not is_numeric(stage.releases.mechanism):
            derivation, own = _derived(engine, snapshots)
            checks += [replace(check, name=f"{check.name} by hand") for check in own]
    return LaterStage(stage, before, start, derivation, engine), checks


def _compared(derivation: Derivation) -> list[Check]:
    methods = Methods(derivation.names, derivation.newton_euler, derivation.lagrange)
    return [*compare_methods(methods), *check_forms(derivation)]


def _derived(engine: "Engine", snapshots: Sequence[Any]) -> tuple[Derivation | None, list[Check]]:
    """What is left of a linkage, by both methods. The engine's motion must obey them."""
    if engine.mechanism.has_loops:
        from mechsolve.verify.loops.stages import derived

        return derived(engine)
    try:
        derivation = finish(derive_both(engine.mechanism))
    except Fault:  # its cords and gears cannot be solved in symbols
        return None, []
    dynamics, errors = Dynamics(derivation), []
    for snapshot in snapshots if not dynamics.contacts else snapshots[:1]:
        state = [snapshot.values[name] for name in dynamics.states]
        own = dynamics.values_at(dynamics.instant(snapshot.time, np.array(state)))
        pairs = [(own[ddot(q)], snapshot.values[ddot(q)]) for q in engine.mechanism.coordinates]
        errors += [abs(a - b) / max(1, *(abs(a) for a, _ in pairs)) for a, b in pairs]
    agree = close("accelerations", worst(errors), 1e-7, "the engine's and the equations' differ")
    return derivation, [*_compared(derivation), agree]


def _motions(stage: ContactStage) -> Callable[[Any], Iterator[tuple[complex, complex]]]:
    """The place and the velocity of each centre of mass, and the like of each turn that counts."""
    bodies, dynamics = stage.mechanism.bodies.values(), stage.dynamics

    def read(instant: Any) -> Iterator[tuple[complex, complex]]:
        values = dynamics.values_at(instant) if isinstance(dynamics, Dynamics) else None
        for body in bodies:
            if values is None:
                yield instant.position(body.com), instant.velocity(body.com)
                angle, omega = instant.angle(body.name), instant.omega(body.name)
            else:
                own = dynamics.derivation.newton_euler.movement
                yield own.position(body.com).at(values), own.velocity(body.com).at(values)
                angle, omega = (evaluate(part, values) for part in own.turns[body.name][:2])
            if body.shape.inertia:
                yield cmath.rect(1, angle), omega

    return read


def _check_transition(before: ContactStage, stage: ContactStage, start: Any) -> Check:
    """Nothing jumps; and a contact that lets go alone had no force left to hold with."""
    assert stage.transition
    last, let_go = stage.transition.before, stage.transition.let_go
    pairs = list(zip(_motions(before)(last), _motions(stage)(start), strict=True))
    errors = [
        abs(old[k] - new[k]) / max(1, *(abs(own[k]) for own, _ in pairs))
        for old, new in pairs
        for k in (0, 1)
    ]
    if len(let_go) == 1 and not stage.transition.taken_up:
        errors.append(dict(zip(before.held, before.shares(last), strict=True))[let_go[0]][0])
    return close("transition", worst(errors), 1e-6, "a body jumps, or a force is dropped")


def check_contacts(run: Trajectory) -> list[Check]:
    """No surface pulls, no cord pushes, and nothing passes through either, at any sample."""
    excesses = [-math.inf]
    for stage, part in run.parts.items():
        if not isinstance(stage, ContactStage) or (stage.is_steady and not run.stages[1:]):
            return []
        # Its last instant may be read after the jump that ends it.
        for instant in part.instants[: -1 : 1 + len(part.times) // _SAMPLES]:
            excesses += [-share for own in stage.shares(instant) for share in own]
            excesses += [-gap.size for _, gap in stage.gaps(instant)]
    allowed = max(1e-6, 1e3 * run.tolerance)
    return [close("contacts", worst(excesses), allowed, "a one-sided contact is violated")]

"""Stages that end where a cord goes slack, or a body lifts off, lands or tips."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from sympy import Symbol

from mechsolve.algebra.numeric import UNDEFINED, evaluate
from mechsolve.algebra.rates import TIME, dot, rate
from mechsolve.algebra.sums import Sum
from mechsolve.derive.derivation import derive_both, finish
from mechsolve.derive.release import Releases
from mechsolve.derive.sidedness import base
from mechsolve.model.contacts import OneSided
from mechsolve.model.events import Event
from mechsolve.model.faults import Fault, raise_if_internal
from mechsolve.model.mechanism import Mechanism
from mechsolve.model.questions import Simulation
from mechsolve.numerics.steppers import Array
from mechsolve.simulate import contact_forces, endings
from mechsolve.simulate.dynamics import Dynamics
from mechsolve.simulate.endings import Cause, Ending
from mechsolve.simulate.formulation import Guard, Start
from mechsolve.simulate.stages import Stage, Transition
from mechsolve.simulate.trajectory import Trajectory

_SUDDEN = 1e-3  # of the greatest force
_IMPACT = 100  # times the speed that counts as none


class Gap(NamedTuple):
    size: float
    speed: float
    acceleration: float


class _Rounding(NamedTuple):
    """What counts as zero. A force that only touches zero must not let go."""

    share: float  # of the forces at hand
    length: float
    speed: float

    @staticmethod
    def of(state: Array, settings: Simulation) -> _Rounding:
        share = float(np.clip(100 * settings.tolerance, 1e-8, 1e-4))
        places, speeds = np.split(abs(state), 2)
        return _Rounding(share, share / 10 * places.max(initial=1), share * speeds.max(initial=1))


@dataclass(eq=False, kw_only=True)
class ContactStage(Stage):
    """A tree's later stages are trees, and the engine follows those of any other mechanism."""

    mechanism: Mechanism
    releases: Releases  # of the file's mechanism
    engine: Any = None  # which assembles a later stage that is no tree's
    second: bool = False  # whether it belongs to a second opinion
    earlier: ContactStage | None = None
    number: int = 0  # of the stages before it
    past: tuple[tuple[Event, float], ...] = ()  # the events so far, with their times
    is_exact: bool = False  # whether its start is known in the file's names

    @cached_property
    def held(self) -> dict[OneSided, OneSided]:
        """Each contact of the file that holds, as this stage's mechanism lists it."""
        kept = [own for own in self.releases.mechanism.one_sided if own not in self.freed]
        return dict(zip(kept, self.mechanism.one_sided, strict=True))

    @cached_property
    def forces(self) -> contact_forces.Forces:
        if not isinstance(self.dynamics, Dynamics):
            return contact_forces.of_snapshots(self.mechanism, list(self.held.values()))
        observers = list(map(self.dynamics.observer, self._formulae))
        return lambda instant: [observe(instant) for observe in observers]

    @cached_property
    def _formulae(self) -> list[list[Sum]]:
        derivation = self.dynamics.derivation
        return [contact_forces.formulae(derivation, own) for own in self.held.values()]

    @cached_property
    def is_steady(self) -> bool:
        """Whether no force that holds can change, and nothing is open."""
        if self.freed or not isinstance(self.dynamics, Dynamics):
            return False
        closed = self.dynamics.derivation.newton_euler.closed
        steady = self.mechanism.parameters.keys()
        return all(closed(force).symbols <= steady for own in self._formulae for force in own)

    @cached_property
    def _weight(self) -> float:
        """The least scale of the forces."""
        values, bodies = self.mechanism.values, self.mechanism.bodies.values()
        mass = sum(evaluate(body.shape.at_start().mass, values) for body in bodies)
        return (mass or 1) * (evaluate(self.mechanism.gravity, values) or 1)

    def shares(self, instant: Any) -> list[list[float]]:
        """Of the greatest force."""
        forces = self.forces(instant)
        scale = max([self._weight, *(abs(own[0]) for own in forces if math.isfinite(own[0]))])
        return [[min(force / scale, 2) for force in own] for own in forces]

    @cached_property
    def _gauges(self) -> list[tuple[OneSided, Callable[[Any], list[float]]]]:
        found, coordinates = [], self.mechanism.coordinates
        for contact in self.freed:
            for size in self.releases.clearances(contact, self.mechanism):
                speed = rate(size, coordinates)
                found.append(
                    (contact, self.dynamics.observer([size, speed, rate(speed, coordinates)]))
                )
        return found

    def gaps(self, instant: Any) -> list[tuple[OneSided, Gap]]:
        found = []
        for contact, gauge in self._gauges:
            try:
                found.append((contact, Gap(*gauge(instant))))
            except UNDEFINED as error:  # it has flown past the end of its curve
                raise_if_internal(error)
                found.append((contact, Gap(1e6, 0, 0)))
        return found

    # For the event loop. `following` acts at half of the band at which a guard does.

    def guards(self, start: Start, settings: Simulation) -> list[Guard]:
        if self.is_steady:
            return []
        none = _Rounding.of(start.state, settings)

        def margins(time: float, state: Array) -> list[float]:
            instant = self.dynamics.solve(time, state, start.mode)
            # The force, and the lesser of its shares at the ends of a base.
            pairs = ((own[0], min(own)) for own in self.shares(instant))
            found = [share + none.share for pair in pairs for share in pair]
            for _, gap in self.gaps(instant):
                found.append(max(gap.size / none.length - 1, gap.speed / none.speed + 1))
            return found

        # While the bodies are at rest, the steps do not follow the waves of a force on them.
        pace = self.dynamics.switches.pace(settings.duration)
        return [Guard(margins, phases=(lambda time, _: [pace * time]) if pace else None)]

    def following(self, time: float, start: Start, settings: Simulation) -> Stage | Ending | None:
        """One contact is changed at a time, always the first that is wrong (Murty's rule)."""
        none = _Rounding.of(start.state, settings)
        last = instant = self.dynamics.solve(time, start.state, start.mode)
        stage, tried = self, [set(self.freed)]
        while isinstance(wrong := stage._first_wrong(time, instant, none), OneSided):
            freed = set(stage.freed) ^ {wrong}
            if freed in tried:
                return self._undecided(wrong, time)
            tried.append(freed)
            try:
                stage = self._without(freed, time, last)
                instant = stage.first_instant()
                stage.datum = self.potential(last) - stage.potential(instant)
            except UNDEFINED as error:
                raise_if_internal(error)
                return endings.not_followed(wrong, time, error)
        if wrong and wrong.cause is Cause.IMPACT and wrong.contact and stage is self:
            return self._landed(wrong, wrong.contact, instant, none)
        return wrong or (None if stage is self else stage)

    def _landed(
        self, ending: Ending, contact: OneSided, instant: Any, none: _Rounding
    ) -> Stage | Ending:
        """Bounces die away in a finite time. One that is too low to measure is the last."""
        if (restitution := self.releases.mechanism.restitution(contact)) is None:
            return ending
        gap = min(gap for own, gap in self.gaps(instant) if own == contact)
        rebound = -gap.speed * evaluate(restitution, self.mechanism.values)
        rebounds = (
            rebound > _IMPACT * none.speed and rebound**2 > -10 * gap.acceleration * none.length
        )
        try:
            return _happening().after_landing(self, contact, instant, ending.time, rebounds)
        except Fault as fault:
            return endings.unfollowed_landing(ending, fault)

    @property
    def awaits_event(self) -> bool:
        return bool(self.mechanism.events)

    def at_once(self) -> Stage | None:
        for event in self.mechanism.events[:1]:
            if _times().is_due(self, event):
                return _happening().after_event(self, event, self.first_instant(), self.time)
        return None

    def interrupted(self, part: Trajectory) -> Stage | None:
        event = self.mechanism.events[0]
        if (time := _times().time_of(self, event, part)) is None:
            return None
        return _happening().after_event(self, event, part.arriving(time), time)

    def _first_wrong(self, time: float, instant: Any, none: _Rounding) -> OneSided | Ending | None:
        for contact, gap in self.gaps(instant):
            if gap.size > 2 * none.length or gap.speed > none.speed:
                continue
            closing, since = gap.speed < -none.speed / 2, self.freed[contact]
            gently = gap.speed > -_IMPACT * none.speed and self.releases.may_close(contact)
            if closing and not gently:
                return endings.closed(contact, since, time)
            may_hold = since == time or self.releases.may_close(contact)
            if closing or (may_hold and gap.acceleration < -1e3 * none.share):
                return contact
        shares = dict(zip(self.held, self.shares(instant), strict=True))
        for contact, (force, *_) in shares.items():
            if force < -none.share / 2:
                return contact
        for contact, own in shares.items():
            if min(own) < -none.share / 2:
                return endings.tipped(contact, time)
        return None

    def potential(self, instant: Any) -> float:
        return float(self.dynamics.stored_energies([instant])[1, 0]) + self.datum

    def _undecided(self, contact: OneSided, time: float) -> Ending:
        """It can neither hold nor leave."""
        whole = self.releases.mechanism
        if isinstance(contact.subject, str) and base(whole, whole.bodies[contact.subject]):
            return endings.tipped(contact, time)
        return endings.skids(contact, time)

    def force_of(self, contact: OneSided) -> Callable[[Any], float]:
        """Of one of the file's contacts. It is 0 where that has let go."""
        if contact in self.freed:
            return lambda _: 0.0
        place = list(self.held).index(contact)
        return lambda instant: self.forces(instant)[place][0]

    def values(self, instant: Any) -> dict[Symbol, float]:
        """Of all the symbols that its formulation knows."""
        is_tree = isinstance(self.dynamics, Dynamics)
        return self.dynamics.values_at(instant) if is_tree else instant.values

    def state(self, instant: Any) -> dict[Symbol, float]:
        """Every coordinate and its rate."""
        names = [name for q in self.mechanism.coordinates for name in (q, dot(q))]
        found = self.dynamics.observer(list(map(Sum.of, names)))(instant)
        return dict(zip(names, found, strict=True))

    def _without(self, freed: set[OneSided], time: float, last: Any) -> ContactStage:
        contacts = self.releases.mechanism.one_sided
        since = {own: self.freed.get(own, time) for own in contacts if own in freed}
        state = self.state(last) | {TIME: time}
        mechanism = self.releases.without(since, self.mechanism, state)
        transition = Transition(
            last,
            let_go=tuple(own for own in since if own not in self.freed),
            taken_up=tuple(own for own in self.freed if own not in since),
            is_sudden=any(own[0] < -_SUDDEN for own in self.shares(last)),
        )
        return self.followed_by(mechanism, time, transition, since, self.releases)

    def followed_by(
        self,
        mechanism: Mechanism,
        time: float,
        transition: Transition,
        since: dict[OneSided, float],
        releases: Releases,
        is_alike: bool = False,
    ) -> ContactStage:
        """One that `is_alike` has the same equations, and only starts from another state."""
        if is_alike and isinstance(self.dynamics, Dynamics):
            dynamics, engine = self.dynamics.restarted(mechanism), None
        else:
            dynamics, engine = self._formulation(mechanism)
        return ContactStage(
            dynamics,
            time,
            transition,
            since,
            mechanism=mechanism,
            releases=releases,
            earlier=self,
            number=self.number + 1,
            past=self.past,
            engine=engine,
            second=self.second,
        )

    def _formulation(self, mechanism: Mechanism) -> tuple[Any, Any]:
        if isinstance(self.dynamics, Dynamics) and not mechanism.has_loops:
            dynamics = Dynamics(finish(derive_both(mechanism)))
            return dynamics.by_lagrange if self.second else dynamics, None
        from mechsolve.simulate.partitioned.engine import Engine

        if any(getattr(own, "phase", None) for own in mechanism.constraints):
            hint = "let it hold from the start"
            raise Fault("in a linkage, a cord or a coupling cannot take hold part way", hint)
        engine = Engine(mechanism)
        return engine.dynamics, engine


def first_stage(dynamics: Any, mechanism: Mechanism, second: bool) -> Stage:
    if not (mechanism.one_sided or mechanism.events):
        return Stage(dynamics)
    releases = Releases(mechanism)
    return ContactStage(
        dynamics, mechanism=mechanism, releases=releases, second=second, is_exact=True
    )


def _times() -> Any:
    from mechsolve.simulate import event_times  # which reads stages of this kind

    return event_times


def _happening() -> Any:
    from mechsolve.simulate import happening  # which makes further stages of this kind

    return happening

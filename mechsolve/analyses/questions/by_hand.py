"""A tree's answer as a student reaches it: by work and energy, or by integrating in time."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from sympy import Symbol

from mechsolve.algebra.known_signs import Signs
from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.rates import TIME, dot
from mechsolve.algebra.sums import Sum, exact
from mechsolve.analyses.questions.assumed import on_the_way
from mechsolve.analyses.questions.solver import Found
from mechsolve.derive.conservation import EnergyRoute, energy_route
from mechsolve.derive.derivation import Derivation, FrictionContact
from mechsolve.derive.instants import Moment, exact_value, start_signs, start_state
from mechsolve.derive.uniform import UniformRoute, uniform_route
from mechsolve.model.assumptions import Assumption
from mechsolve.model.questions import Reaches
from mechsolve.numerics.coulomb import SLIGHT, Friction, Modes, Paradox
from mechsolve.simulate.dynamics import Dynamics, Instant
from mechsolve.simulate.trajectory import Trajectory


class Trial(NamedTuple):
    """The friction that a contact needs to stick at the start, and the most that it has."""

    contact: FrictionContact
    needed: float
    limit: float
    by_lagrange: dict[Symbol, float]  # every symbol, if it does stick


@dataclass(frozen=True, eq=False)
class Working:
    moment: Moment
    energy: EnergyRoute | None  # if work and energy give the speed at the moment
    uniform: UniformRoute | None  # or else, if the accelerations are known in time
    solved: dict[Symbol, Sum]  # the accelerations there
    short: dict[Symbol, Sum]  # those that are put into the formulae
    formulae: tuple[Sum, ...]
    assumptions: tuple[Assumption, ...] = ()  # on which formulae in mere symbols rest
    departures: tuple[bool, ...] = ()  # for each open choice, whether it is not the plainest

    @property
    def errors(self) -> list[float]:
        """Of the accelerations' formulae, as shares of the largest."""
        values = self.moment.values
        largest = max([1e-3, *(abs(values[name]) for name in self.solved)])
        return [abs(evaluate(f, values) - values[s]) / largest for s, f in self.solved.items()]


class ByHand:
    def __init__(self, derivation: Derivation, dynamics: Dynamics, first: Instant) -> None:
        self.derivation, self.mechanism = derivation, derivation.mechanism
        self.dynamics, self._first, self.signs = dynamics, first, start_signs(derivation)

    @property
    def start(self) -> Moment:
        return self._moment(self._first, start_state(self.derivation), self.signs)

    def working(self, found: Found) -> Working:
        when, run, energy, uniform = found.question.when, found.run, None, None
        assumptions: tuple[Assumption, ...] = ()
        departures: tuple[bool, ...] = ()
        moment = self._moment(found.instant, {}, self._signs_later(when)) if run else self.start
        if run and when:
            moment, energy, uniform = self._approach(moment, run, when, found.parts)
        if run and not self.mechanism.has_numbers:
            assumptions, departures = on_the_way(self.start, moment, when, energy, uniform)
            departures += (len(_histories(run, moment)) > 1,)
            facts = (c.excess for assumption in assumptions for c in assumption.conditions)
            moment = replace(moment, signs=moment.signs.assuming(facts))
        if uniform:
            solved, short = map(uniform.at_moment, (uniform.constants, uniform.short))
        else:
            solved = short = moment.solved() if energy or not run else {}
        formulae = tuple(moment.formula(part, short) for part in found.parts)
        return Working(moment, energy, uniform, solved, short, formulae, assumptions, departures)

    @cached_property
    def trials(self) -> tuple[Trial, ...]:
        """Each contact that starts at rest is supposed to stick, with the others as they are."""
        dynamics, other = self.dynamics, self.dynamics.by_lagrange
        if not dynamics.contacts or not self.mechanism.has_numbers:
            return ()
        time, state, _, mode, jumps = self._first
        rows, modes, found = dynamics.friction_rows(time, state, mode, jumps), mode.slips, []
        law = Friction(rows, dynamics.mu_kinetic, dynamics.mu_static)
        for k, speed in enumerate(dynamics.slip_speeds(time, state, mode)):
            with suppress(Paradox):  # prescribed motion may leave it no way to stick
                if abs(speed) < SLIGHT:
                    unknowns = law.solve(stuck := (*modes[:k], 0, *modes[k + 1 :]))
                    needed, limit = abs(unknowns[law.size + k]), law.limits(unknowns)[k]
                    # With several contacts, sticking here alone may prove nothing.
                    if (needed > limit) == bool(modes[k]):
                        theirs = replace(other.instant(time, state).mode, slips=stuck)
                        values = other.values_at(other.solve(time, state, theirs))
                        found.append(Trial(dynamics.contacts[k], needed, limit, values))
        return tuple(found)

    @cached_property
    def _start_marks(self) -> dict[Symbol, float]:
        marks, known = start_state(self.derivation, marks=True), start_state(self.derivation)
        state = zip(self.dynamics.states, self.dynamics.initial_state().tolist(), strict=True)
        return {marks[name].expr: value for name, value in state if name not in known}

    def _values(self, instant: Instant) -> dict[Symbol, float]:
        return self.dynamics.values_at(instant) | self._start_marks

    def _moment(self, instant: Instant, known: dict[Symbol, Sum], signs: Signs) -> Moment:
        values = self._values(instant)
        mode, jumps = instant.mode, zip(self.dynamics.switches.jumps, instant.jumps, strict=True)
        held = {jump.call: exact(value) for jump, value in jumps if jump.surface in mode.rough}
        return Moment(self.derivation, known, values, mode.slips, {}, signs.at(values), held)

    def _signs_later(self, when: Reaches | None) -> Signs:
        """The initial numbers now belong to their marks, and the moment's own may be given."""
        given = self.mechanism.values | self._start_marks
        if when and when.variable is not None and when.setting.value.symbols <= given.keys():
            given[when.variable] = evaluate(when.setting.value, given)
        lasting = (fact for fact in self.signs.positive if not fact.has(self.mechanism.variables))
        return replace(self.signs, given=given, positive=(*lasting, Sum.of(TIME)))

    def on_the_way(self, run: Trajectory, instant: Instant) -> dict[Symbol, Sum]:
        """The accelerations in any state before the instant, if no contact has changed by then."""
        moment = self._moment(instant, dict(self.mechanism.time_functions), self._signs_later(None))
        histories = _histories(run, moment)
        return replace(moment, modes=histories.pop()).solved() if len(histories) == 1 else {}

    def _approach(
        self, moment: Moment, run: Trajectory, when: Reaches, asked: tuple[Sum, ...]
    ) -> tuple[Moment, EnergyRoute | None, UniformRoute | None]:
        """Energy leads from a position to a speed; time needs constant accelerations."""
        mechanism, variable = self.mechanism, when.variable
        value = None if variable is None else exact_value(when.setting)
        known = {} if value is None else {variable: value}
        plain = replace(moment, known=known)
        histories = _histories(run, moment)
        if len(histories) != 1:
            return plain, None, None
        # Up to the moment, friction is a given force: it has kept its direction.
        modes = histories.pop()
        energy = self._energy(run, modes, moment.signs) if variable != TIME else None
        if energy and variable is not None and not self._suffices(energy, when, asked):
            energy = None
        if variable is not None and not (energy and variable in mechanism.coordinates):
            anywhere = replace(moment, known=dict(mechanism.time_functions), modes=modes, held={})
            if uniform := uniform_route(anywhere, when):
                state = known | uniform.state(when)
                return replace(moment, known=state, modes=modes), None, uniform
        if energy is None:
            return plain, None, None
        rate = dot(energy.coordinate)
        squares = {} if variable == rate else {rate: energy.speed_squared.subs(known)}
        known |= {name: own.subs(known) for name, own in energy.rates.items()}
        return replace(moment, known=known, squares=squares), energy, None

    def _suffices(self, energy: EnergyRoute, when: Reaches, asked: tuple[Sum, ...]) -> bool:
        """Energy tells neither the time nor how far a cyclic coordinate has gone."""
        others = set(self.mechanism.independent) - {energy.coordinate}
        wanted = map(self.derivation.newton_euler.closed, (*asked, Sum.of(when.variable)))
        reached = not any(value.has({TIME, *others}) for value in wanted)
        moves = when.setting.value.has(self.mechanism.variables)
        return reached and not moves and when.variable not in energy.rates

    def _energy(self, run: Trajectory, modes: Modes, signs: Signs) -> EnergyRoute | None:
        if 0 in modes:
            return None
        start, friction = self.dynamics.values_at(run.at(0.0)), {}
        for contact, mode in zip(self.derivation.friction_contacts, modes, strict=True):
            side = -1 if start[contact.normal_name] < 0 else 1
            friction[contact.force] = contact.mu_kinetic * contact.normal * mode * side
        marks = start_state(self.derivation, marks=True)
        return energy_route(self.derivation, marks, friction, signs)


def _histories(run: Trajectory, moment: Moment) -> set[Modes]:
    """How the contacts have behaved before the moment."""
    before = moment.values[TIME] * (1 - 1e-7)
    return {segment.mode.slips for segment in run.segments if segment.start < before}

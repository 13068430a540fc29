"""Works out each question of `find`, and confirms it by a second route."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from sympy import Symbol

from mechsolve.algebra.known_signs import Signs
from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.rates import TIME, ddot, dot
from mechsolve.algebra.signs import has_value
from mechsolve.algebra.sums import ZERO, Sum, exact, inside, is_root
from mechsolve.derive.conservation import EnergyRoute, energy_route
from mechsolve.derive.derivation import Derivation, FrictionContact
from mechsolve.derive.instants import Moment, exact_value, start_signs, start_state
from mechsolve.derive.measures import Measure, measure
from mechsolve.derive.uniform import UniformRoute, uniform_route
from mechsolve.model.assumptions import Assumption, conditions
from mechsolve.model.dimensions import Dimension
from mechsolve.model.faults import Fault, located
from mechsolve.model.quantities import Unit
from mechsolve.model.questions import LetsGo, Question, Reaches, Simulation
from mechsolve.numerics.coulomb import SLIGHT, Friction, Modes, Paradox
from mechsolve.simulate.dynamics import Dynamics, Instant
from mechsolve.simulate.endings import Cause, Ending, letting_go
from mechsolve.simulate.events import Signal, first_zero, greatest, signal_of
from mechsolve.simulate.integrate import follow, second_run
from mechsolve.simulate.trajectory import Trajectory
from mechsolve.verify.checks import Check, close, failed, worst
from mechsolve.verify.friction import check_joint_friction
from mechsolve.verify.moments import check_extreme, check_moment

# Without [simulation], how long to wait for a moment to come, in seconds.
HORIZONS = (0.1, 1.0, 4.0, 16.0, 64.0)
MOST_STEPS = 400  # with made-up values, a run of more has swung often enough to give up


class Trial(NamedTuple):
    """The friction that a contact needs to stick at the start, and the most that it has."""

    contact: FrictionContact
    needed: float
    limit: float


@dataclass(frozen=True, eq=False)
class Finding:
    question: Question
    measure: Measure
    unit: Unit | None  # the one that the question asks for
    moment: Moment
    route: EnergyRoute | None  # if work and energy give the speed at the moment
    uniform: UniformRoute | None  # or else, if the accelerations are constant
    solved: dict[Symbol, Sum]  # the accelerations there
    formulae: tuple[Sum, ...]
    numbers: tuple[float, ...]
    trigger: Measure | None  # the force that vanishes at the moment
    check: Check
    trials: tuple[Trial, ...]  # of the rough joints that start at rest
    assumptions: tuple[Assumption, ...] = ()  # on which formulae in mere symbols rest
    departures: tuple[bool, ...] = ()  # for each open choice, whether it is not the plainest


class Examiner:
    """Where parameters are mere symbols, `values` are made up to fit the case that is assumed."""

    def __init__(
        self, derivation: Derivation, values: Mapping[Symbol, float], trajectory: Trajectory | None
    ) -> None:
        mechanism = derivation.mechanism
        filled = {s: replace(p, value=values.get(s)) for s, p in mechanism.parameters.items()}
        self.derivation, self._signs = derivation, start_signs(derivation)
        self._numeric = replace(derivation, mechanism=replace(mechanism, parameters=filled))
        self._runs = {trajectory.duration: trajectory} if trajectory else {}
        self._second_runs: dict[Trajectory, Trajectory] = {}

    @cached_property
    def dynamics(self) -> Dynamics:
        return Dynamics(self._numeric)

    @property
    def start(self) -> Moment:
        instant = self.dynamics.instant(0.0, self.dynamics.initial_state())
        return self._moment(instant, start_state(self.derivation), self._signs)

    def assume(self, positive: Iterable[Sum]) -> None:
        self._signs = self._signs.assuming(positive)

    @cached_property
    def _trials(self) -> tuple[Trial, ...]:
        """Each contact that starts at rest is supposed to stick, with the others as they are."""
        dynamics = self.dynamics
        if not dynamics.contacts or not self.derivation.mechanism.has_numbers:
            return ()
        time, state, _, mode, jumps = dynamics.instant(0.0, dynamics.initial_state())
        rows, modes, found = dynamics.friction_rows(time, state, mode, jumps), mode.slips, []
        law = Friction(rows, dynamics.mu_kinetic, dynamics.mu_static)
        for k, speed in enumerate(dynamics.slip_speeds(time, state, mode)):
            with suppress(Paradox):  # prescribed motion may leave it no way to stick
                if abs(speed) < SLIGHT:
                    unknowns = law.solve((*modes[:k], 0, *modes[k + 1 :]))
                    needed, limit = abs(unknowns[law.size + k]), law.limits(unknowns)[k]
                    # With several contacts, sticking here alone may prove nothing.
                    if (needed > limit) == bool(modes[k]):
                        found.append(Trial(dynamics.contacts[k], needed, limit))
        return tuple(found)

    def _run(self, duration: float) -> Trajectory:
        if duration not in self._runs:
            self._runs[duration] = follow(self.dynamics, Simulation(duration, 1e-10))
        return self._runs[duration]

    def _second_run(self, run: Trajectory) -> Trajectory:
        if run not in self._second_runs:
            self._second_runs[run] = first_part(second_run(run))
        return self._second_runs[run]

    def answer(self, question: Question) -> Finding:
        with located(question.path):
            return self._answer(question)

    def _answer(self, question: Question) -> Finding:
        derivation, when = self.derivation, question.when
        asked = measure(derivation, question.quantity, question.subject, question.dimension)
        trigger = (
            measure(derivation, when.quantity, when.subject, None)
            if isinstance(when, LetsGo)
            else None
        )
        later, route, uniform = bool(when or question.extreme), None, None
        assumptions: tuple[Assumption, ...] = ()
        departures: tuple[bool, ...] = ()
        label = f"question {question.name or int(question.path[-1]) + 1}"
        if later:
            sought = self._sought(question, asked, trigger)
            run, time = self._locate(question, sought)
            rival = self._second_run(run)
            searches = [check_found(label, run, question, sought, time)]
            if (their_time := moment_of(rival, question, sought)) is None:
                searches.append(not_reached(label))
                rival, their_time = run, time
            theirs = rival.dynamics.values_at(_reached(rival, their_time, when))
            moment = self._moment(_reached(run, time, when), {}, self._signs_later(when))
            if when:
                moment, route, uniform = self._by_hand(moment, run, when, asked)
            if not derivation.mechanism.has_numbers:
                assumptions, departures = self._on_the_way(moment, when, route, uniform)
                departures += (len(_histories(run, moment)) > 1,)
                facts = (c.excess for assumption in assumptions for c in assumption.conditions)
                moment = replace(moment, signs=moment.signs.assuming(facts))
        else:
            moment, other, searches = self.start, self.dynamics.by_lagrange, []
            theirs = other.values_at(other.instant(0.0, other.initial_state()))
        if uniform:
            solved, short = map(uniform.at_moment, (uniform.constants, uniform.short))
        else:
            solved = short = moment.solved() if route or not later else {}
        parts = (asked.size,) if question.extreme else asked.components
        if not all(has_value(part, moment.values) for part in parts):
            hint = "it divides by a force or a speed that is zero there; ask at another moment"
            raise Fault("with these values, what is asked for is undefined", hint)
        formulae = tuple(moment.formula(part, short) for part in parts)
        # What is far below its terms, or below its size on the way, is rounding.
        closed = map(derivation.newton_euler.closed, parts)
        sizes = [abs(evaluate(term, moment.values)) for v in (*closed, *formulae) for term in v]
        sizes += [abs(run.history(list(parts))).max() / 100] if later else []
        scale = max([self._least_scale(asked.dimension), *sizes])
        numbers = tuple(
            0.0 if abs(number) < 1e-9 * scale else number
            for number in (evaluate(formula, moment.values) for formula in formulae)
        )
        second = replace(asked, components=asked.by_lagrange or asked.components)
        again = [
            evaluate(p, theirs) for p in ((second.size,) if question.extreme else second.components)
        ]
        # Two integrations agree less well than their tolerance, the more so as errors grow.
        allowed = scale * (1e-5 if later else 1e-9)
        # The accelerations are printed on the way, so their formulae must hold there too.
        steps = [(evaluate(v, moment.values), moment.values[name]) for name, v in solved.items()]
        reach = max([1e-3, *(abs(number) for _, number in steps)])
        errors = [*np.subtract(numbers, again), *((a - b) * scale / reach for a, b in steps)]
        if derivation.friction_contacts:
            searches.append(check_joint_friction(derivation, [moment.values]))
        check = first_failed(
            *searches, close(label, worst(map(abs, errors)), allowed, "the two routes differ")
        )
        unit = asked_unit(question, asked.dimension)
        working = moment, route, uniform, solved, formulae, numbers, trigger
        return Finding(
            question, asked, unit, *working, check, self._trials, assumptions, departures
        )

    def _least_scale(self, dimension: Dimension | None) -> float:
        mechanism = self._numeric.mechanism
        mass = sum(evaluate(b.shape.mass, mechanism.values) for b in mechanism.bodies.values())
        return 1e-3 * (min(1, mass or 1) if dimension and dimension.mass else 1)

    def _moment(self, instant: Instant, known: dict[Symbol, Sum], signs: Signs) -> Moment:
        values = self.dynamics.values_at(instant) | self._start_marks()
        mode, jumps = instant.mode, zip(self.dynamics.switches.jumps, instant.jumps, strict=True)
        held = {jump.call: exact(value) for jump, value in jumps if jump.surface in mode.rough}
        return Moment(self.derivation, known, values, mode.slips, {}, signs.at(values), held)

    def _signs_later(self, when: Reaches | LetsGo | None) -> Signs:
        """The initial numbers now belong to their marks, and the moment's own may be given."""
        mechanism = self.derivation.mechanism
        given = mechanism.values | self._start_marks()
        if isinstance(when, Reaches) and when.setting.value.symbols <= given.keys():
            given[when.variable] = evaluate(when.setting.value, given)
        lasting = (fact for fact in self._signs.positive if not fact.has(mechanism.variables))
        return replace(self._signs, given=given, positive=(*lasting, Sum.of(TIME)))

    def _on_the_way(
        self,
        moment: Moment,
        when: Reaches | LetsGo | None,
        route: EnergyRoute | None,
        uniform: UniformRoute | None,
    ) -> tuple[tuple[Assumption, ...], tuple[bool, ...]]:
        """What the formulae of a later moment take for granted, and how plain a case that is.

        In the plainest, each contact goes on as it began, and the motion keeps its direction.
        """
        start, signs, contacts = self.start, moment.signs, self.derivation.friction_contacts
        states = (zip(m.modes, m.pressed, strict=True) for m in (start, moment))
        changed = [before != now for before, now in zip(*states, strict=True)]
        found = [
            Assumption("slides later" if mode else "sticks later", (), contact.body, mode)
            for contact, mode, differs in zip(contacts, moment.modes, changed, strict=True)
            if differs
        ]
        needed: list[Sum] = []
        choices: list[tuple[Sum, int]] = []  # what has an open sign, and the plainest sign
        if route and when:
            choices = self._directions(start, moment, when, route)
            unknown = self.derivation.mechanism.variables - signs.given.keys()
            needed += [square for square in moment.squares.values() if not square.has(unknown)]
        if uniform:
            sense = next(filter(None, map(signs.of, uniform.deciding)), 1)
            choices = [(value, sense) for value in uniform.deciding]
            needed += [inside(root) for root in uniform.time.atoms if is_root(root)]
            if isinstance(when, Reaches) and when.variable == TIME:
                speeds = zip(contacts, moment.modes, strict=True)
                needed += [moment.put_in(contact.speed) * mode for contact, mode in speeds]
            elif not uniform.deciding:
                needed.append(uniform.time)
        got = [-1 if evaluate(value, moment.values) < 0 else 1 for value, _ in choices]
        chosen = [value * sign for (value, _), sign in zip(choices, got, strict=True)]
        if held := conditions(chosen, signs) + conditions(needed, signs, strict=False):
            found.append(Assumption("reaches", held))
        departures = [
            sign != (signs.of(value) or plain)
            for (value, plain), sign in zip(choices, got, strict=True)
        ]
        return tuple(found), (*changed, *departures)

    def _directions(
        self, start: Moment, moment: Moment, when: Reaches | LetsGo, route: EnergyRoute
    ) -> list[tuple[Sum, int]]:
        """Energy gives only the square of a rate. These settle its sign, and the place."""
        q, marks = route.coordinate, start_state(self.derivation, marks=True)
        if isinstance(when, Reaches) and when.variable == q:
            return [(when.setting.value - marks[q], 1)]
        launch = marks[dot(q)] or start.solved().get(ddot(q), ZERO).subs(marks)
        sense = moment.signs.of(launch) or 1
        if isinstance(when, Reaches) and when.variable == dot(q):
            choices = [launch, (when.setting.value**2 - marks[dot(q)] ** 2) * sense]
        else:
            choices = [launch, Sum.of(dot(q))]
        return [(value, sense) for value in choices if value]

    def _by_hand(
        self, moment: Moment, run: Trajectory, when: Reaches | LetsGo, asked: Measure
    ) -> tuple[Moment, EnergyRoute | None, UniformRoute | None]:
        """Energy leads from a position to a speed; time needs constant accelerations."""
        mechanism, variable = self.derivation.mechanism, getattr(when, "variable", None)
        exact = exact_value(when.setting) if isinstance(when, Reaches) else None
        known = {} if exact is None else {variable: exact}
        plain = replace(moment, known=known)
        histories = _histories(run, moment)
        if len(histories) != 1:
            return plain, None, None
        # Up to the moment, friction is a given force: it has kept its direction.
        modes = histories.pop()
        route = self._energy(run, modes, moment.signs) if variable != TIME else None
        if route and isinstance(when, Reaches) and not self._suffices(route, when, asked):
            route = None
        if isinstance(when, Reaches) and not (route and variable in mechanism.coordinates):
            anywhere = replace(moment, known=dict(mechanism.time_functions), modes=modes, held={})
            if uniform := uniform_route(anywhere, when):
                state = known | uniform.state(when)
                return replace(moment, known=state, modes=modes), None, uniform
        if route is None:
            return plain, None, None
        rate = dot(route.coordinate)
        squares = {} if variable == rate else {rate: route.speed_squared.subs(known)}
        known |= {name: value.subs(known) for name, value in route.rates.items()}
        return replace(moment, known=known, squares=squares), route, None

    def _suffices(self, route: EnergyRoute, when: Reaches, asked: Measure) -> bool:
        """Energy tells neither the time nor how far a cyclic coordinate has gone."""
        others = set(self.derivation.mechanism.independent) - {route.coordinate}
        wanted = (*asked.components, Sum.of(when.variable))
        reached = not any(
            self.derivation.newton_euler.closed(v).has({TIME, *others}) for v in wanted
        )
        moves = when.setting.value.has(self.derivation.mechanism.variables)
        return reached and not moves and when.variable not in route.rates

    def _locate(self, question: Question, sought: Sum) -> tuple[Trajectory, float]:
        given = self.derivation.mechanism.simulation
        if question.extreme and not given:
            raise Fault("an extreme needs a span of time", "add [simulation] with a `duration`")
        made_up = not self.derivation.mechanism.has_numbers
        timed = getattr(question.when, "variable", None) == TIME
        for duration in (given.duration,) if given else HORIZONS:
            run = first_part(self._run(duration))
            if (time := moment_of(run, question, sought)) is not None:
                return run, time
            if run.ending or (made_up and not timed and run.steps > MOST_STEPS):
                break
        if made_up:
            hint = "check the value and its sign: a symbol stands for a positive quantity"
            raise Fault("that moment does not come, for any values that were tried", hint)
        raise never_comes(run)

    def _sought(self, question: Question, asked: Measure, trigger: Measure | None) -> Sum:
        if isinstance(when := question.when, Reaches):
            return Sum.of(when.variable) - when.setting.value
        return trigger.size if trigger else asked.size * (1 if question.extreme == "max" else -1)

    def _energy(self, run: Trajectory, modes: Modes, signs: Signs) -> EnergyRoute | None:
        if 0 in modes:
            return None
        start = self.dynamics.values_at(run.at(0.0))
        friction = {
            contact.force: contact.mu_kinetic
            * contact.normal
            * mode
            * (-1 if start[contact.normal_name] < 0 else 1)
            for contact, mode in zip(self.derivation.friction_contacts, modes, strict=True)
        }
        marks = start_state(self.derivation, marks=True)
        return energy_route(self.derivation, marks, friction, signs)

    def _start_marks(self) -> dict[Symbol, float]:
        marks = start_state(self.derivation, marks=True)
        exact = start_state(self.derivation)
        state = zip(self.dynamics.states, self.dynamics.initial_state().tolist(), strict=True)
        return {marks[name].expr: value for name, value in state if name not in exact}


def _histories(run: Trajectory, moment: Moment) -> set[Modes]:
    """How the contacts have behaved before the moment."""
    before = moment.values[TIME] * (1 - 1e-7)
    return {segment.mode.slips for segment in run.segments if segment.start < before}


def _reached(run: Trajectory, time: float, when: Reaches | LetsGo | None) -> Instant:
    arrives = isinstance(when, Reaches) and when.variable != TIME
    return run.arriving(time) if arrives else run.at(time)


def first_part(run: Trajectory) -> Trajectory:
    """Up to where a contact lets go, which then counts as its ending."""
    if not run.stages[1:]:
        return run
    stage = run.stages[1]
    contact = next(iter(stage.freed))
    fault = Fault(f"{letting_go(contact)} at t = {stage.time:.4g} s", "ask about an earlier moment")
    if run.stages[0] not in run.parts:
        raise fault
    ending = Ending(stage.time, Cause.RELEASE, fault, contact)
    return replace(run.parts[run.stages[0]], ending=ending)


def moment_of(run: Trajectory, question: Question, sought: Sum | Signal) -> float | None:
    """When what is sought is zero; or greatest, if the question is for an extreme."""
    if question.extreme and run.ending:
        raise run.ending.fault
    if question.extreme:
        return greatest(run, sought)
    if isinstance(when := question.when, Reaches) and when.variable == TIME:
        target = -signal_of(run, sought)(run.at(0.0))
        return target if 0 <= target <= run.duration else None
    return first_zero(run, sought, falling=isinstance(when, LetsGo))


def check_found(
    label: str, run: Trajectory, question: Question, sought: Sum | Signal, time: float
) -> Check:
    if question.extreme:
        return check_extreme(label, run, signal_of(run, sought), time)
    return check_moment(label, run, signal_of(run, sought), time, isinstance(question.when, LetsGo))


def not_reached(label: str) -> Check:
    return failed(label, "the second integration never reaches that moment")


def never_comes(run: Trajectory) -> Fault:
    if run.ending:
        message = f"that moment does not come before the motion ends: {run.ending.fault.message}"
        return Fault(message, "check the value and its sign, or ask about an earlier moment")
    hint = "check the value and its sign, or give [simulation] a longer `duration`"
    return Fault(f"that moment does not come in the first {run.duration:g} s", hint)


def first_failed(*checks: Check) -> Check:
    return next((check for check in checks if not check.passed), checks[-1])


def asked_unit(question: Question, dimension: Dimension | None) -> Unit | None:
    if not question.units:
        return None
    if dimension is not None and dimension not in question.units:
        unit = next(iter(question.units.values())).text
        raise Fault(f"the answer is {dimension}, which is not measured in {unit}", "change `unit`")
    return question.units.get(dimension) or next(iter(question.units.values()))

"""Works out each question of `find`, and confirms it by a second route."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from sympy import Symbol

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.rates import TIME, dot
from mechsolve.algebra.sums import ZERO, Sum
from mechsolve.derive.conservation import EnergyRoute, energy_route
from mechsolve.derive.derivation import Derivation, Row
from mechsolve.derive.instants import Moment, exact_value, start_state
from mechsolve.derive.measures import Measure, measure
from mechsolve.model.dimensions import Dimension
from mechsolve.model.faults import Fault
from mechsolve.model.quantities import Unit
from mechsolve.model.questions import LetsGo, Question, Reaches, Simulation
from mechsolve.simulate.dynamics import Dynamics
from mechsolve.simulate.events import first_zero, greatest
from mechsolve.simulate.trajectory import Trajectory, integrate
from mechsolve.verify.checks import Check, close

# Without [simulation], how long to wait for a moment to come, in seconds.
HORIZONS = (0.1, 1.0, 4.0, 16.0, 64.0)


@dataclass(frozen=True, eq=False)
class Finding:
    question: Question
    measure: Measure
    unit: Unit | None  # the one that the question asks for
    moment: Moment
    route: EnergyRoute | None  # if work and energy give the speed at the moment
    solved: dict[Symbol, Sum]  # the accelerations there
    formulae: tuple[Sum, ...]
    numbers: tuple[float, ...]
    trigger: Measure | None  # the force that vanishes at the moment
    check: Check


class Examiner:
    """Where parameters are mere symbols, made-up values serve to choose signs and to check."""

    def __init__(self, derivation: Derivation, trajectory: Trajectory | None) -> None:
        mechanism = derivation.mechanism
        filled = {
            s: replace(p, value=mechanism.typical[s]) for s, p in mechanism.parameters.items()
        }
        self.derivation = derivation
        self._numeric = replace(derivation, mechanism=replace(mechanism, parameters=filled))
        self._runs: dict[tuple[bool, float], Trajectory] = {}
        if trajectory:
            self._runs[False, trajectory.duration] = trajectory

    @cached_property
    def dynamics(self) -> Dynamics:
        return Dynamics(self._numeric)

    @cached_property
    def rival(self) -> Dynamics:
        """The same system, moved by Lagrange's equations."""
        rows = {q: self.derivation.lagrange.rows[q].equation for q in self.derivation.rows}
        theirs = {q: Row(row.lhs, ZERO, row.rhs) for q, row in rows.items()}
        return Dynamics(replace(self._numeric, general_rows=theirs))

    def _run(self, rival: bool, duration: float) -> Trajectory:
        if (rival, duration) not in self._runs:
            given = self.derivation.mechanism.simulation
            settings = Simulation(duration, min(given.tolerance, 1e-10) if given else 1e-10)
            self._runs[rival, duration] = (
                integrate(
                    self.rival, replace(settings, tolerance=settings.tolerance / 100), ("LSODA",)
                )
                if rival
                else integrate(self.dynamics, settings)
            )
        return self._runs[rival, duration]

    def answer(self, question: Question) -> Finding:
        try:
            return self._answer(question)
        except Fault as fault:
            raise Fault(fault.message, fault.hint, fault.path or question.path) from None

    def _answer(self, question: Question) -> Finding:
        derivation = self.derivation
        asked = measure(derivation, question.quantity, question.subject, question.dimension)
        when, trigger, route = question.when, None, None
        if isinstance(when, LetsGo):
            trigger = measure(derivation, when.quantity, when.subject, None)
        if when is None and question.extreme is None:
            instant, other = (
                d.instant(0.0, d.initial_state()) for d in (self.dynamics, self.rival)
            )
            known, allowed = start_state(derivation), 1e-9
        else:
            run, time = self._locate(question, asked, trigger)
            rival = self._run(True, run.duration)
            instant = run.at(time)
            other = rival.at(self._time(rival, question, asked, trigger) or time)
            exact = exact_value(when.setting) if isinstance(when, Reaches) else None
            known = (
                {when.variable: exact} if isinstance(when, Reaches) and exact is not None else {}
            )
            route = self._energy(run, time) if when else None
            # Two integrations agree less well than their tolerance, the more so as errors grow.
            allowed = 1e-5
        values = self.dynamics.values_at(instant)
        modes = self.dynamics.modes_at(instant.time, instant.state)
        squares = {}
        if route:
            values |= self._start_marks()
            squares = self._squares(route, known)
        moment = Moment(derivation, known, values, modes, squares)
        solved = moment.solved() if route or not (when or question.extreme) else {}
        parts = (asked.size,) if question.extreme else asked.components
        formulae = tuple(moment.formula(part, solved) for part in parts)
        numbers = [evaluate(formula, values) for formula in formulae]

        theirs = self.rival.values_at(other)
        second = replace(asked, components=asked.by_lagrange or asked.components)
        again = [
            evaluate(p, theirs) for p in ((second.size,) if question.extreme else second.components)
        ]
        scale = max(1e-3, *(abs(evaluate(term, values)) for part in parts for term in part))
        numbers = [0.0 if abs(number) < 1e-9 * scale else number for number in numbers]
        error = float(abs(np.subtract(numbers, again)).max())
        label = f"question {question.name or int(question.path[-1]) + 1}"
        check = close(label, error, allowed * scale, "the two routes differ")
        unit = _asked_unit(question, asked.dimension)
        return Finding(
            question, asked, unit, moment, route, solved, formulae, tuple(numbers), trigger, check
        )

    def _locate(
        self, question: Question, asked: Measure, trigger: Measure | None
    ) -> tuple[Trajectory, float]:
        given = self.derivation.mechanism.simulation
        if question.extreme and not given:
            raise Fault("an extreme needs a span of time", "add [simulation] with a `duration`")
        for duration in (given.duration,) if given else HORIZONS:
            run = self._run(False, duration)
            if (time := self._time(run, question, asked, trigger)) is not None:
                return run, time
        hint = "check the value and its sign, or give [simulation] a longer `duration`"
        raise Fault(f"that moment does not come in the first {duration:g} s", hint)

    def _time(
        self, run: Trajectory, question: Question, asked: Measure, trigger: Measure | None
    ) -> float | None:
        if trigger:
            return first_zero(run, trigger.size, falling=True)
        if isinstance(when := question.when, Reaches):
            target = evaluate(when.setting.value, self._numeric.mechanism.values)
            if when.variable == TIME:
                return target if 0 <= target <= run.duration else None
            return first_zero(run, Sum.of(when.variable) - when.setting.value)
        return greatest(run, asked.size * (1 if question.extreme == "max" else -1))

    def _energy(self, run: Trajectory, time: float) -> EnergyRoute | None:
        """Sliding friction counts as a given force while it keeps its direction."""
        friction = {}
        if self.derivation.rubs:
            modes = {segment.modes for segment in run.segments if segment.start < time * (1 - 1e-9)}
            if len(modes) != 1 or 0 in (only := modes.pop()):
                return None
            start = self.dynamics.values_at(run.at(0.0))
            for rub, mode in zip(self.derivation.rubs, only, strict=True):
                friction[rub.force] = (
                    rub.coefficient * rub.normal * mode * (-1 if start[rub.normal_name] < 0 else 1)
                )
        return energy_route(self.derivation, start_state(self.derivation, marks=True), friction)

    def _start_marks(self) -> dict[Symbol, float]:
        marks = start_state(self.derivation, marks=True)
        exact = start_state(self.derivation)
        state = zip(self.dynamics.states, self.dynamics.initial_state().tolist(), strict=True)
        return {marks[name].expr: value for name, value in state if name not in exact}

    def _squares(self, route: EnergyRoute, known: dict[Symbol, Sum]) -> dict[Symbol, Sum]:
        rate = dot(route.coordinate)
        closed = {s: v for s, v in known.items() if s == route.coordinate}
        return {} if rate in known else {rate: route.speed_squared.subs(closed)}


def _asked_unit(question: Question, dimension: Dimension | None) -> Unit | None:
    if not question.units:
        return None
    if dimension is not None and dimension not in question.units:
        unit = next(iter(question.units.values())).text
        raise Fault(f"the answer is {dimension}, which is not measured in {unit}", "change `unit`")
    return question.units.get(dimension) or next(iter(question.units.values()))

"""A planar tree's equations of motion as numeric functions of the state, with Coulomb friction."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sympy import Expr, Symbol

from mechsolve.algebra.linear import elimination_steps
from mechsolve.algebra.numeric import compile_sums, evaluate
from mechsolve.algebra.rates import TIME, dot
from mechsolve.algebra.sums import ZERO, Sum, total
from mechsolve.derive.derivation import Derivation, Row
from mechsolve.model.faults import KeyPath
from mechsolve.model.forces import AppliedForce, AppliedTorque
from mechsolve.model.mechanism import Mechanism
from mechsolve.model.questions import Simulation
from mechsolve.model.rubbing import rubbing_in
from mechsolve.numerics.coulomb import Friction, Modes, Paradox
from mechsolve.numerics.sharing import SharedFriction
from mechsolve.numerics.steppers import Rates
from mechsolve.simulate.contact_forces import formulae
from mechsolve.simulate.endings import Cause, Ending, TooLong, jammed, raise_if_ours, singular
from mechsolve.simulate.formulation import Mode, Sampling, Start
from mechsolve.simulate.launch import first_rates
from mechsolve.simulate.piecewise import Piecewise
from mechsolve.simulate.stages import Stage
from mechsolve.simulate.switches import Switches, rate_rows
from mechsolve.simulate.trajectory import Trajectory

Array = NDArray[np.floating]
Compiled = Callable[..., list[float]]
MOST_UNROLLED = 12  # freedoms; for more, LAPACK is quicker than generated code
DISSIPATIVE = ("damper", "torsion-damper", "drag", "friction")


class Instant(NamedTuple):
    time: float
    state: Array  # the independent coordinates, then their rates
    unknowns: Array  # their accelerations, then the friction forces
    mode: Mode
    jumps: list[float]  # the values of the steps and signs of the state

    @property
    def arguments(self) -> list[float]:
        return [self.time, *self.state.tolist(), *self.jumps, *self.unknowns.tolist()]


class Singular(ArithmeticError):
    """The equations do not fix the accelerations at this state."""


def powers(derivation: Derivation) -> tuple[Sum, Sum]:
    """The power of the inputs, and that of dampers and friction, by Lagrange's virtual work."""
    method, mechanism = derivation.lagrange, derivation.mechanism
    supplied, lost = (
        total(
            effort.work.effort * effort.work.speed
            for effort in method.efforts
            if (effort.kind in DISSIPATIVE) == dissipative
        )
        for dissipative in (False, True)
    )
    for own, tension in zip(mechanism.constraint_equations, derivation.names.tensions, strict=True):
        lost += (getattr(own, "slip_speed", None) or ZERO) * tension
    # A spring whose stiffness or anchor is changed in time has work done on it.
    inputs = {name: given.definition for name, given in mechanism.inputs.items()}
    # A rocket's exhaust takes its share of both energies away.
    return supplied + (method.potential.subs(inputs) - method.kinetic).diff(TIME), lost


class Dynamics(Piecewise):
    """Every equation is linear in the unknowns, so each is kept as its row [coefficients, rest]."""

    sampling = Sampling(per_step=4, fewest=800, most=6000, ends_inside=False)

    def __init__(self, derivation: Derivation) -> None:
        self.derivation = derivation
        self.mechanism = mechanism = derivation.mechanism
        self.contacts = derivation.friction_contacts
        self.size = len(mechanism.independent)
        self.states = [*mechanism.independent, *map(dot, mechanism.independent)]
        self.unknowns = [*derivation.accelerations, *(c.force for c in self.contacts)]
        self._solvers: dict[Modes, Compiled | None] = {}
        self._rates: dict[Modes, Compiled | None] = {}
        self._observers: dict[tuple[Sum, ...], Compiled] = {}
        self._speeds = self._compiled([contact.speed for contact in self.contacts])
        self.mu_kinetic = np.array(
            [evaluate(c.mu_kinetic, mechanism.values) for c in self.contacts]
        )
        self.mu_static = np.array([evaluate(c.mu_static, mechanism.values) for c in self.contacts])

    @cached_property
    def switches(self) -> Switches:
        derivation, mechanism = self.derivation, self.derivation.mechanism
        laws = [row.equation.residual for row in derivation.rows.values()]
        laws += [*derivation.definitions.values(), *(c.normal for c in self.contacts)]
        laws += [effort.work.effort for effort in derivation.lagrange.efforts]
        typed = [f.value for f in mechanism.forces if isinstance(f, AppliedForce | AppliedTorque)]
        typed += [*mechanism.time_functions.values(), *mechanism.followed.values()]
        return Switches(laws, typed, derivation.definitions, mechanism.values, self.states)

    def _compiled(
        self,
        outputs: Sequence[Sum],
        given: Sequence[Expr] = (),
        more: dict[Symbol, Sum] | None = None,
    ) -> Compiled:
        """A function of time, the state and whatever else is given."""
        values, definitions = self.derivation.mechanism.values, self.derivation.definitions
        return compile_sums(
            outputs, [TIME, *self.states, *given], values, definitions | (more or {})
        )

    def _direct(self, outputs: Sequence[Sum], slips: Modes) -> Compiled | None:
        """Any expressions with no unknown given, and the linear solve written out in full.

        None where friction needs a search among cases, or the system is large.
        """
        if self.derivation.sliding_friction is None or 0 in slips or self.size > MOST_UNROLLED:
            return None
        friction = {
            contact.force: contact._replace(speed=Sum.of(slip)).sliding
            for contact, slip in zip(self.contacts, slips, strict=True)
        }
        return self._compiled(outputs, self.switches.calls, self._elimination | friction)

    @cached_property
    def _elimination(self) -> dict[Symbol, Sum]:
        derivation = self.derivation
        return elimination_steps(derivation.mass, derivation.load, derivation.accelerations)

    # One instant.

    def initial_state(self) -> Array:
        mechanism = self.derivation.mechanism
        given = [evaluate(mechanism.initial_value(s), mechanism.values) for s in self.states]
        return np.array(given) + np.append(np.zeros(self.size), self._first_rates)

    @cached_property
    def _first_rates(self) -> Array:
        return first_rates(self.derivation)

    @property
    def starts_unbounded(self) -> bool:
        """Whether a force of given power acts on what is at rest."""
        return bool(self._first_rates.any())

    def instant(self, time: float, state: Array, path: KeyPath = ("initial",)) -> Instant:
        """With each contact sticking or slipping as it must."""
        try:
            mode, state = self.settle(time, Start(Mode(), state))
            instant = self.solve(time, state, mode)
            self.values_at(instant)  # a prescribed motion may have no acceleration here
            return instant
        except (ArithmeticError, ValueError) as error:
            raise_if_ours(error)
            raise self._breakdown(error, time, state, path).fault from None

    def solve(self, time: float, state: Array, mode: Mode) -> Instant:
        return self._solved(time, state, mode, self.read_jumps(time, state, mode))

    def _solved(self, time: float, state: Array, mode: Mode, jumps: list[float]) -> Instant:
        if mode.slips not in self._solvers:
            self._solvers[mode.slips] = self._direct(list(map(Sum.of, self.unknowns)), mode.slips)
        if direct := self._solvers[mode.slips]:
            # After a division by zero, the general way below tells what the cause is.
            with suppress(ZeroDivisionError):
                unknowns = np.array(direct(time, *state.tolist(), *jumps))
                return Instant(time, state, unknowns, mode, jumps)
        rows = self.friction_rows(time, state, mode, jumps)
        if self.contacts:
            unknowns = self.coulomb(rows, time, state, jumps).solve(mode.slips)
        else:
            try:
                unknowns = np.linalg.solve(rows[:, :-1], -rows[:, -1])
            except np.linalg.LinAlgError:
                raise Singular from None
        return Instant(time, state, unknowns, mode, jumps)

    def observer(self, outputs: Sequence[Sum]) -> Callable[[Instant], list[float]]:
        if (key := tuple(outputs)) not in self._observers:
            self._observers[key] = self._compiled(outputs, [*self.switches.calls, *self.unknowns])
        function = self._observers[key]
        return lambda instant: function(*instant.arguments)

    def values_at(self, instant: Instant) -> dict[Symbol, float]:
        """Of every symbol that the equations hold."""
        names = [TIME, *self.states, *self.unknowns, *self.derivation.definitions]
        found = self.observer(list(map(Sum.of, names)))(instant)
        return self.derivation.mechanism.values | dict(zip(names, found, strict=True))

    @property
    def weight(self) -> float:
        mechanism = self.derivation.mechanism
        return abs(evaluate(mechanism.weight, mechanism.values))

    def stored_energies(self, instants: Sequence[Instant]) -> Array:
        method = self.derivation.lagrange
        return np.array(list(map(self.observer([method.kinetic, method.potential]), instants))).T

    # For the event loop.

    def start(self) -> Start:
        return Start(Mode(), self.initial_state())

    def first_stage(self, second: bool = False) -> Stage:
        from mechsolve.simulate.letting_go import first_stage  # which makes further dynamics

        # With its preloads found, but without the abbreviations of this stage's equations.
        solved, read = self.derivation.mechanism, self.derivation.names.mechanism
        parameters = {name: solved.parameters[name] for name in read.parameters}
        return first_stage(self, replace(solved, parameters=parameters, static=()), second)

    def restarted(self, later: Mechanism) -> "Dynamics":
        """From the state and the time at which that starts. It shares the compiled equations."""
        other = copy(self)
        other.mechanism = replace(
            self.mechanism, initial=later.initial, start_time=later.start_time
        )
        other.derivation = replace(self.derivation, mechanism=other.mechanism)
        vars(other).pop("by_lagrange", None)
        return other

    @cached_property
    def _powers(self) -> tuple[Sum, Sum]:
        return powers(self.derivation)

    def rates(self, mode: Mode, settings: Simulation) -> Rates:
        n, jumping = self.size, bool(self.switches.jumps)
        if mode.slips not in self._rates:
            gains = map(Sum.of, (*self.states[n:], *self.unknowns[:n]))
            self._rates[mode.slips] = self._direct([*gains, *self._powers], mode.slips)
        direct = self._rates[mode.slips]

        def rates(time: float, values: Array) -> list[float] | Array:
            jumps = self.held_jumps(time, values[:-2], mode) if jumping else []
            if direct:
                try:
                    return direct(time, *values.tolist()[:-2], *jumps)
                except ZeroDivisionError:
                    pass  # the general way tells what the cause is
            instant = self._solved(time, values[:-2], mode, jumps)
            works = self.observer(self._powers)(instant)
            return np.concatenate([values[n:-2], instant.unknowns[:n], works])

        return rates

    def ending(self, error: Exception, time: float, start: Start) -> Ending:
        return self._breakdown(error, time, start.state, ("simulation", "duration"))

    def _breakdown(self, error: Exception, time: float, state: Array, path: KeyPath) -> Ending:
        if isinstance(error, TooLong):
            return Ending(time, Cause.EFFORT, error.fault(time))
        if isinstance(error, Paradox):
            bodies = self.derivation.mechanism.bodies
            return jammed(error, time, [bodies[contact.body].path for contact in self.contacts])
        where = ", ".join(f"{s} = {x:.4g}" for s, x in zip(self.states, state, strict=True))
        when = f"at t = {time:.4g} s"
        if where:
            when += f", where {where}"
        else:
            path = ("motion",)
        unbounded = isinstance(error, OverflowError)
        return singular(time, when, path, unbounded, isinstance(error, Singular))

    @cached_property
    def by_lagrange(self) -> "Dynamics":
        """The same system, moved by Lagrange's equations and by another integrator."""
        equations = {q: self.derivation.lagrange.rows[q].equation for q in self.derivation.rows}
        rows = {q: Row(equation.lhs, ZERO, equation.rhs) for q, equation in equations.items()}
        other = Dynamics(replace(self.derivation, general_rows=rows))
        other.always_stiff = True
        return other

    def second_opinion(self, settings: Simulation) -> tuple["Dynamics", Simulation]:
        return self.by_lagrange, replace(settings, tolerance=min(settings.tolerance, 1e-10) / 100)

    # For friction and switches.

    def slip_speeds(self, time: float, state: Array, mode: Mode) -> list[float]:
        return self._speeds(time, *state.tolist())

    def friction_rows(self, time: float, state: Array, mode: Mode, jumps: list[float]) -> Array:
        entries = self._rows(time, *state.tolist(), *jumps)
        return np.array(entries).reshape(-1, len(self.unknowns) + 1)

    def coulomb(self, rows: Array, time: float, state: Array, jumps: list[float]) -> Friction:
        if not rubbing_in(self.mechanism):
            return super().coulomb(rows, time, state, jumps)
        holding = np.reshape(self._holding(time, *state.tolist(), *jumps), (-1, rows.shape[1]))
        return SharedFriction(rows, self.mu_kinetic, self.mu_static, holding)

    def other_sharings(self, instant: Instant) -> list[Instant]:
        """The same instant with the friction shared otherwise, where statics leaves that open."""
        time, state, unknowns, mode, jumps = instant
        law = self.coulomb(self.friction_rows(time, state, mode, jumps), time, state, jumps)
        others = law.extremes(mode.slips, unknowns) if isinstance(law, SharedFriction) else []
        return [instant._replace(unknowns=own) for own in others]

    @cached_property
    def _holding(self) -> Compiled:
        derivation, closed = self.derivation, self.derivation.newton_euler.closed
        forces = (force for own in self.mechanism.one_sided for force in formulae(derivation, own))
        return self._as_rows(list(map(closed, forces)))

    def watched(self, time: float, state: Array, mode: Mode) -> list[float]:
        return self._watched(time, *state.tolist())

    def surface_rates(self, time: float, state: Array, mode: Mode) -> Array:
        return np.reshape(self._surface_rates(time, *state.tolist()), (-1, self.size + 1))

    @cached_property
    def _rows(self) -> Compiled:
        linear = [row.equation.residual for row in self.derivation.rows.values()]
        linear += [c.normal for c in self.contacts] + [c.acceleration for c in self.contacts]
        return self._as_rows(linear)

    def _as_rows(self, linear: list[Sum]) -> Compiled:
        unknowns = self.unknowns
        rows = ((*map(row.diff, unknowns), row.at_zero(unknowns)) for row in linear)
        return self._compiled([entry for row in rows for entry in row], self.switches.calls)

    @cached_property
    def _watched(self) -> Compiled:
        return self._compiled(self.switches.watched)

    @cached_property
    def _surface_rates(self) -> Compiled:
        return self._compiled(rate_rows(self.switches.surfaces, self.states[: self.size]))


TreeTrajectory = Trajectory[Instant, Dynamics]

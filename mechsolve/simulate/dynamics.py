"""The equations of motion as a numeric function of the state, with Coulomb friction."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sympy import Symbol

from mechsolve.algebra.linear import elimination_steps
from mechsolve.algebra.numeric import UNDEFINED, compile_sums, evaluate
from mechsolve.algebra.rates import TIME, dot
from mechsolve.algebra.sums import Sum
from mechsolve.derive.derivation import Derivation
from mechsolve.model.faults import Fault, KeyPath, raise_if_internal
from mechsolve.numerics.coulomb import Friction, Modes, Paradox

Array = NDArray[np.floating]
MOST_UNROLLED = 12  # freedoms; for more, LAPACK is quicker than generated code


class Instant(NamedTuple):
    time: float
    state: Array  # the independent coordinates, then their rates
    unknowns: Array  # their accelerations, then the friction forces

    @property
    def arguments(self) -> list[float]:
        return [self.time, *self.state.tolist(), *self.unknowns.tolist()]


class Singular(ArithmeticError):
    """The equations do not fix the accelerations at this state."""


class Dynamics:
    """Every equation is linear in the unknowns, so each is kept as its row [coefficients, rest]."""

    def __init__(self, derivation: Derivation) -> None:
        self.derivation = derivation
        mechanism, self.rubs = derivation.mechanism, derivation.rubs
        self.size = len(mechanism.independent)
        self.states = [*mechanism.independent, *map(dot, mechanism.independent)]
        self.unknowns = [*derivation.accelerations, *(rub.force for rub in self.rubs)]
        self._direct: dict[Modes, Callable[..., list[float]] | None] = {}
        self._observers: dict[tuple[Sum, ...], Callable[..., list[float]]] = {}
        self.speeds = self._of_state([rub.speed for rub in self.rubs])
        self.grips = np.array([evaluate(rub.coefficient, mechanism.values) for rub in self.rubs])
        self.holds = np.array([evaluate(rub.holding, mechanism.values) for rub in self.rubs])

    @cached_property
    def _rows(self) -> Callable[..., list[float]]:
        linear = [row.equation.residual for row in self.derivation.rows.values()]
        linear += [rub.normal for rub in self.rubs] + [rub.acceleration for rub in self.rubs]
        unknowns = self.unknowns
        return self._of_state(
            [entry for row in linear for entry in (*map(row.diff, unknowns), row.at_zero(unknowns))]
        )

    def direct(self, outputs: Sequence[Sum], modes: Modes) -> Callable[..., list[float]] | None:
        """Any expressions from time and the state alone, with the linear solve written out in full.

        None where friction needs a search among cases, or the system is large.
        """
        derivation = self.derivation
        if derivation.sliding_friction is None or 0 in modes or self.size > MOST_UNROLLED:
            return None
        friction = {
            rub.force: rub._replace(speed=Sum.of(mode)).sliding
            for rub, mode in zip(self.rubs, modes, strict=True)
        }
        return self._of_state(outputs, self._elimination | friction)

    @cached_property
    def _elimination(self) -> dict[Symbol, Sum]:
        derivation = self.derivation
        return elimination_steps(derivation.mass, derivation.load, derivation.accelerations)

    def _of_state(
        self, outputs: Sequence[Sum], more: dict[Symbol, Sum] | None = None
    ) -> Callable[..., list[float]]:
        values, definitions = self.derivation.mechanism.values, self.derivation.definitions
        return compile_sums(outputs, [TIME, *self.states], values, definitions | (more or {}))

    def observer(self, outputs: Sequence[Sum]) -> Callable[[Instant], list[float]]:
        """The values of any expressions at an instant."""
        values, definitions = self.derivation.mechanism.values, self.derivation.definitions
        if (key := tuple(outputs)) not in self._observers:
            arguments = [TIME, *self.states, *self.unknowns]
            self._observers[key] = compile_sums(outputs, arguments, values, definitions)
        function = self._observers[key]
        return lambda instant: function(*instant.arguments)

    def values_at(self, instant: Instant) -> dict[Symbol, float]:
        """Of every symbol that the equations hold."""
        names = [TIME, *self.states, *self.unknowns, *self.derivation.definitions]
        found = self.observer(list(map(Sum.of, names)))(instant)
        return self.derivation.mechanism.values | dict(zip(names, found, strict=True))

    def initial_state(self) -> Array:
        mechanism = self.derivation.mechanism
        return np.array(
            [evaluate(mechanism.initial_value(s), mechanism.values) for s in self.states]
        )

    def instant(self, time: float, state: Array, path: KeyPath = ("initial",)) -> Instant:
        """With each slider sticking or slipping as it must."""
        try:
            return self.solve(time, state, self.modes_at(time, state))
        except (Singular, *UNDEFINED) as error:
            raise self.breakdown(error, time, state, path) from None

    def breakdown(self, error: Exception, time: float, state: Array, path: KeyPath) -> Fault:
        if isinstance(error, Fault):
            return error
        raise_if_internal(error)
        where = ", ".join(f"{s} = {x:.4g}" for s, x in zip(self.states, state, strict=False))
        cause = (
            "the mass matrix is singular" if isinstance(error, Singular) else "a force is undefined"
        )
        hint = "start from another state: a radius or the length of a spring may be zero here"
        return Fault(f"{cause} at t = {time:.4g} s, where {where}", hint, path)

    def rows(self, time: float, state: Array) -> Array:
        return np.array(self._rows(time, *state.tolist())).reshape(-1, len(self.unknowns) + 1)

    def solve(self, time: float, state: Array, modes: Modes) -> Instant:
        if modes not in self._direct:
            self._direct[modes] = self.direct(list(map(Sum.of, self.unknowns)), modes)
        if direct := self._direct[modes]:
            # After a division by zero, the general way below tells what the cause is.
            with suppress(ZeroDivisionError):
                return Instant(time, state, np.array(direct(time, *state.tolist())))
        rows = self.rows(time, state)
        if not self.rubs:
            try:
                return Instant(time, state, np.linalg.solve(rows[:, :-1], -rows[:, -1]))
            except np.linalg.LinAlgError:
                raise Singular from None
        with self._unique(time):
            return Instant(time, state, Friction(rows, self.grips, self.holds).solve(modes))

    def margins(self, instant: Instant) -> Array:
        friction = Friction(self.rows(instant.time, instant.state), self.grips, self.holds)
        return friction.margins(instant.unknowns)

    def modes_at(self, time: float, state: Array) -> Modes:
        if not self.rubs:
            return ()
        with self._unique(time):
            friction = Friction(self.rows(time, state), self.grips, self.holds)
            return friction.modes(self.speeds(time, *state.tolist()))

    @contextmanager
    def _unique(self, time: float) -> Iterator[None]:
        try:
            yield
        except Paradox as paradox:
            body = self.derivation.mechanism.bodies[self.rubs[0].body]
            raise Fault(
                f"at t = {time:.4g} s the friction has no unique solution: the equations have "
                f"{paradox} (Painlevé's paradox)",
                "with so large a coefficient a rigid contact jams; lower it, or change the state",
                (*body.path, "joint", "friction"),
            ) from None

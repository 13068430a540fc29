"""The equations of motion as a numeric function of the state, with Coulomb friction."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sympy import Symbol

from mechsolve.algebra.numeric import UNDEFINED, compile_sums, evaluate
from mechsolve.algebra.rates import TIME, dot
from mechsolve.algebra.sums import Sum
from mechsolve.derive.derivation import Derivation
from mechsolve.model.faults import Fault, KeyPath
from mechsolve.numerics.coulomb import Friction, Modes, Paradox

Array = NDArray[np.floating]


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
        linear = [row.equation.residual for row in derivation.rows.values()]
        linear += [rub.normal for rub in self.rubs] + [rub.acceleration for rub in self.rubs]
        entries = [
            entry
            for value in linear
            for entry in (*map(value.diff, self.unknowns), value.at_zero(self.unknowns))
        ]
        self._rows = self._of_state(entries)
        self.speeds = self._of_state([rub.speed for rub in self.rubs])
        self.grips = np.array([evaluate(rub.coefficient, mechanism.values) for rub in self.rubs])

    def _of_state(self, outputs: Sequence[Sum]) -> Callable[..., list[float]]:
        values, definitions = self.derivation.mechanism.values, self.derivation.definitions
        return compile_sums(outputs, [TIME, *self.states], values, definitions)

    def observer(self, outputs: Sequence[Sum]) -> Callable[[Instant], list[float]]:
        """The values of any expressions at an instant."""
        values, definitions = self.derivation.mechanism.values, self.derivation.definitions
        function = compile_sums(outputs, [TIME, *self.states, *self.unknowns], values, definitions)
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
        where = ", ".join(f"{s} = {x:.4g}" for s, x in zip(self.states, state, strict=False))
        cause = (
            "the mass matrix is singular" if isinstance(error, Singular) else "a force is undefined"
        )
        hint = "start from another state: a radius or the length of a spring may be zero here"
        return Fault(f"{cause} at t = {time:.4g} s, where {where}", hint, path)

    def rows(self, time: float, state: Array) -> Array:
        return np.array(self._rows(time, *state.tolist())).reshape(-1, len(self.unknowns) + 1)

    def solve(self, time: float, state: Array, modes: Modes) -> Instant:
        rows = self.rows(time, state)
        if not self.rubs:
            try:
                return Instant(time, state, np.linalg.solve(rows[:, :-1], -rows[:, -1]))
            except np.linalg.LinAlgError:
                raise Singular from None
        with self._unique(time):
            return Instant(time, state, Friction(rows, self.grips).solve(modes))

    def margins(self, instant: Instant) -> Array:
        friction = Friction(self.rows(instant.time, instant.state), self.grips)
        return friction.margins(instant.unknowns)

    def modes_at(self, time: float, state: Array) -> Modes:
        if not self.rubs:
            return ()
        with self._unique(time):
            friction = Friction(self.rows(time, state), self.grips)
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

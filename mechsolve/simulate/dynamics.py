"""The equations of motion as a numeric function of the state, with Coulomb friction."""

from collections.abc import Callable, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sympy import Symbol

from mechsolve.algebra.numeric import UNDEFINED, compile_sums, evaluate
from mechsolve.algebra.rates import TIME, dot
from mechsolve.algebra.sums import Sum
from mechsolve.derive.derivation import Derivation
from mechsolve.model.faults import Fault, KeyPath

Array = NDArray[np.floating]
Modes = tuple[int, ...]  # for each rough slider: 0 stuck, or the sign of its speed
# Speeds and margins below this share of their scale are rounding, not motion.
SLIGHT = 1e-11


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
        return Instant(time, state, self._only(self._solutions(rows, modes), time))

    def margins(self, instant: Instant) -> Array:
        """How much more friction each slider could supply, relative to the forces at play."""
        normals = self._normals(self.rows(instant.time, instant.state), instant.unknowns)
        limits, forces = self.grips * abs(normals), abs(instant.unknowns[self.size :])
        return (limits - forces) / np.maximum(limits + forces, 1e-300)

    def modes_at(self, time: float, state: Array) -> Modes:
        """A slider at rest sticks if it can; otherwise it must start the way that it slides."""
        if not self.rubs:
            return ()
        speeds = self.speeds(time, *state.tolist())
        resting = [abs(speed) < SLIGHT for speed in speeds]
        choices = [
            (0, 1, -1) if r else (int(np.sign(v)),) for r, v in zip(resting, speeds, strict=True)
        ]
        rows = self.rows(time, state)
        found = []
        for modes in sorted(product(*choices), key=lambda modes: -modes.count(0)):
            for unknowns in self._solutions(rows, modes):
                margins = self.margins(Instant(time, state, unknowns))
                gains = rows[-len(modes) :] @ np.append(unknowns, 1)
                slack = SLIGHT * (1 + abs(unknowns[: self.size]).max(initial=0))
                if all(
                    margins[k] >= -SLIGHT
                    if mode == 0
                    else not resting[k] or gains[k] * mode > -slack
                    for k, mode in enumerate(modes)
                ):
                    found.append((modes, unknowns))
        self._only([unknowns for _, unknowns in found], time)
        return found[0][0]

    def _normals(self, rows: Array, unknowns: Array) -> Array:
        return rows[self.size : self.size + len(self.rubs)] @ np.append(unknowns, 1)

    def _solutions(self, rows: Array, modes: Modes) -> list[Array]:
        """|N| makes the equations piecewise linear, so each sign of each N is tried."""
        n, count = self.size, len(modes)
        own = np.eye(n + count + 1)[n : n + count]
        found = []
        for signs in product(*((1, -1) if mode else (0,) for mode in modes)):
            laws = [
                own[k] - mode * signs[k] * self.grips[k] * rows[n + k]
                if mode
                else rows[n + count + k]
                for k, mode in enumerate(modes)
            ]
            unknowns = self._least_friction(np.vstack([rows[:n], *laws]), rows)
            if unknowns is not None:
                normals = self._normals(rows, unknowns)
                if all(normals * signs >= -SLIGHT * (1 + abs(normals).max())):
                    found.append(unknowns)
        return found

    def _least_friction(self, system: Array, rows: Array) -> Array | None:
        """Where stuck sliders hold one freedom together, they share the load as their limits do."""
        matrix, rest = system[:, :-1], -system[:, -1]
        unknowns, _, rank, _ = np.linalg.lstsq(matrix, rest, rcond=1e-13)
        if rank < len(rest):
            limits = self.grips * abs(self._normals(rows, unknowns))
            scale = np.append(np.ones(self.size), np.sqrt(limits / max(limits.max(), 1e-300)))
            unknowns = scale * np.linalg.lstsq(matrix * scale, rest, rcond=1e-13)[0]
        consistent = np.allclose(matrix @ unknowns, rest, atol=1e-8 * (1 + abs(rest).max()))
        return unknowns if consistent else None

    def _only(self, solutions: list[Array], time: float) -> Array:
        motions = [unknowns[: self.size] for unknowns in solutions]
        scale = 1e-6 * (1 + max((abs(motion).max(initial=0) for motion in motions), default=0))
        if motions and all(np.allclose(motion, motions[0], atol=scale) for motion in motions):
            return solutions[0]
        body = self.derivation.mechanism.bodies[self.rubs[0].body]
        raise Fault(
            f"at t = {time:.4g} s the friction has no unique solution: the equations have "
            f"{'several' if motions else 'none'} (Painlevé's paradox)",
            "with so large a coefficient a rigid contact jams; lower it, or change the state",
            (*body.path, "joint", "friction"),
        )

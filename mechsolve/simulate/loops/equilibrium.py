"""The equilibrium of a linkage nearest to a guess, and Lagrange's equations linearised there."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import zip_longest
from typing import NamedTuple

import numpy as np
from sympy import Symbol

from mechsolve.algebra.numeric import UNDEFINED, compile_sums, evaluate
from mechsolve.algebra.rates import ddot, dot
from mechsolve.algebra.sums import ZERO
from mechsolve.derive.linearization import without_time
from mechsolve.derive.loops.derivation import Analysis
from mechsolve.model.faults import Fault
from mechsolve.model.questions import Linearization
from mechsolve.simulate.loops.rows import Array, Values
from mechsolve.simulate.partitioned.engine import Engine

STEP = 0.04  # rad, or that share of the linkage's size
MOST_STEPS = 160
PRECISION = 1e-11  # of a stiffness, at an equilibrium that has settled to a tenth of this
PATH = ("linearize", "about")


class Reduced(NamedTuple):
    """At a closed pose, in the independent coordinates."""

    pose: Array  # of the free joints
    ratios: Array  # B, in δq = B δu
    multipliers: Array
    force: Array  # what it would take to hold the pose
    scale: float  # of the terms in that
    stiffness: Array


class Statics:
    def __init__(self, analysis: Analysis, engine: Engine, request: Linearization) -> None:
        self.analysis, linkage, tree = analysis, analysis.linkage, analysis.tree
        self.free = [*linkage.independent, *(q for q in linkage.dependent if q in linkage.owners)]
        self.count, self.length = len(linkage.independent), engine.system.length
        self.units = np.array(
            [self.length if linkage.coordinates[q].length else 1 for q in self.free]
        )
        self.held = self._held(engine, request)
        self.guess = self._assembled(engine, request)
        self.rows = [without_time(tree.lagrange.rows[q].equation.residual) for q in self.free]
        names = [*self.free, *tree.names.tensions]
        constants = {name: value for name, value in self.held.items() if name not in names}
        gaps = [entry for gap in analysis.violations for entry in (*map(gap.diff, self.free), gap)]
        self._gaps = compile_sums(gaps, self.free, constants, {})
        rows = [entry for row in self.rows for entry in (*map(row.diff, self.free), row)]
        self._rows = compile_sums(rows, names, constants, {})

    def _held(self, engine: Engine, request: Linearization) -> Values:
        linkage, start = self.analysis.linkage, engine.start.values
        values = {name: start[name] for name in linkage.parameters}
        values |= dict.fromkeys([*linkage.variables, *self.analysis.forces], 0.0)
        given = {
            name: evaluate(s.value, values) for name, s in (request.about | request.hold).items()
        }
        if any(value for name, value in given.items() if name in linkage.rates):
            hint = "remove the rates from [linearize]"
            raise Fault("a linkage is linearised only about rest", hint, ("linearize",))
        return values | {name: given[name] for name in request.hold}

    def _assembled(self, engine: Engine, request: Linearization) -> Array:
        mechanism = engine.mechanism
        guesses = {q: s for q, s in mechanism.initial.items() if q in mechanism.dependent}
        motion = {q: request.hold[q].value if q in request.hold else ZERO for q in mechanism.motion}
        still = replace(mechanism, motion=motion, initial=guesses | request.about)
        try:
            values = Engine(still, engine.model.values).start.values
        except Fault as fault:
            message = f"with the guesses of [linearize], {fault.message}"
            raise Fault(message, "give `about` a pose that the linkage can take", PATH) from None
        return np.array([values[q] for q in self.free])

    def closed(self, pose: Array) -> Array | None:
        """With the dependent coordinates corrected, if the loops close nearby."""
        found, n = pose.copy(), self.count
        for _ in range(12):
            table = np.reshape(self._gaps(*found), (-1, len(found) + 1))
            if abs(table[:, -1]).max() < 1e-14 * self.length * max(1, abs(pose / self.units).max()):
                return found if abs((found - pose) / self.units).max() < 5 * STEP else None
            found[n:] -= np.linalg.lstsq(table[:, n:-1], table[:, -1], rcond=1e-10)[0]
        return None

    def reduced(self, pose: Array) -> Reduced:
        n, size = self.count, len(pose)
        jacobian = np.reshape(self._gaps(*pose), (-1, size + 1))[:, :-1]
        ratios = np.vstack(
            [np.eye(n), -np.linalg.lstsq(jacobian[:, n:], jacobian[:, :n], 1e-10)[0]]
        )
        loads = np.reshape(self._rows(*pose, *np.zeros(len(jacobian))), (size, -1))
        multipliers = -np.linalg.lstsq(jacobian[:, n:].T, loads[n:, -1], rcond=1e-10)[0]
        slopes = np.reshape(self._rows(*pose, *multipliers), (size, -1))[:, :-1]
        scale = abs(loads * np.outer(self.units, [*self.units, 1])).max()
        force = ratios.T @ loads[:, -1]
        return Reduced(pose, ratios, multipliers, force, scale, ratios.T @ slopes @ ratios)

    def moved(self, here: Reduced, change: Array) -> Reduced | None:
        try:
            pose = self.closed(here.pose + here.ratios @ change)
            return None if pose is None else self.reduced(pose)
        except UNDEFINED:
            return None

    def nearest(self) -> Reduced:
        first = self.reduced(self.guess)
        for start in self._starts(first):
            if found := self._settled(start):
                return found
        hint = "give `about` a guess nearer to one; a steady load may leave none at all"
        raise Fault("no equilibrium was found on this assembly of the linkage", hint, PATH)

    def _is_settled(self, here: Reduced) -> bool:
        return bool(abs(here.force * self.units[: self.count]).max() <= 1e-12 * here.scale)

    def _starts(self, first: Reduced) -> Iterator[Reduced]:
        """With one freedom, walk both ways to where the force changes sign."""
        if self.count == 1 and not self._is_settled(first):
            for pair in zip_longest(self._walk(first, 1), self._walk(first, -1)):
                crossed = [step for step in pair if step and step.force[0] * first.force[0] <= 0]
                yield from crossed
        yield first

    def _walk(self, here: Reduced | None, way: int) -> Iterator[Reduced]:
        for _ in range(MOST_STEPS // 2):
            if here is None or (here := self.moved(here, way * STEP * self.units[:1])) is None:
                return
            yield here

    def _settled(self, here: Reduced | None) -> Reduced | None:
        """Newton's method in short steps. A coordinate on which no force depends stays put."""
        units = self.units[: self.count]
        for _ in range(MOST_STEPS):
            if here is None or self._is_settled(here):
                return here
            stiffness = here.stiffness * np.outer(units, units)
            step = -np.linalg.lstsq(stiffness, here.force * units, rcond=1e-10)[0]
            here = self.moved(here, units * step / max(1, abs(step).max() / STEP))
        return None

    def values_at(self, here: Reduced) -> Values:
        names = [*self.free, *self.analysis.tree.names.tensions]
        return self.held | dict(
            zip(names, [*here.pose.tolist(), *here.multipliers.tolist()], strict=True)
        )

    def matrices(self, here: Reduced) -> tuple[Array, Array, Array]:
        """M, C and K. The multipliers stiffen the linkage through the curvature of its loops."""
        values = self.values_at(here)

        def projected(names: list[Symbol]) -> Array:
            slopes = [[evaluate(row.diff(name), values) for name in names] for row in self.rows]
            return here.ratios.T @ np.array(slopes) @ here.ratios

        mass, damping = (projected(list(map(order, self.free))) for order in (ddot, dot))
        noise = PRECISION * here.scale / np.outer(*[self.units[: self.count]] * 2)
        return mass, damping, np.where(abs(here.stiffness) > noise, here.stiffness, 0.0)

"""A linkage's motion through time, with any quantity of the worked solution along it."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, cast

import numpy as np

from mechsolve.algebra.numeric import compile_sums
from mechsolve.algebra.sums import Sum
from mechsolve.simulate import events
from mechsolve.simulate.loops.instants import Instant, Solver
from mechsolve.simulate.loops.rows import Array
from mechsolve.simulate.partitioned.run import Run

if TYPE_CHECKING:
    from mechsolve.simulate.trajectory import Trajectory

# Nearer to a singular pose than this, the free bodies' equations give mostly rounding.
WELL_POSED = 1e-7


class Passage:
    """The poses and rates are the numeric engine's. The forces are the free bodies'."""

    segments = ()

    def __init__(self, run: Run, solver: Solver) -> None:
        self.run, self.solver = run, solver
        self.times, self.duration = run.times, run.duration
        linkage = solver.analysis.linkage
        self._solved_only = frozenset(solver.analysis.forces) | (
            linkage.variables - run.snapshots[0].values.keys()
        )

    @property
    def dynamics(self) -> "Passage":
        return self

    def at(self, time: float) -> Instant:
        return self.solver.instant(self.run.at(time).values)

    @cached_property
    def instants(self) -> list[Instant]:
        return [self.solver.instant(snapshot.values) for snapshot in self.run.snapshots]

    def _compiled(self, outputs: Sequence[Sum]) -> Callable[[dict], list[float]]:
        arguments = sorted(frozenset().union(*(output.symbols for output in outputs)), key=str)
        function = compile_sums(outputs, arguments, {}, {})
        return lambda values: function(*(values[name] for name in arguments))

    def observer(self, outputs: Sequence[Sum]) -> Callable[[Instant], list[float]]:
        function = self._compiled(outputs)
        return lambda instant: function(instant.values)

    def history(self, outputs: Sequence[Sum]) -> Array:
        """A row for each output."""
        function = self._compiled(outputs)
        solved = any(output.has(self._solved_only) for output in outputs)
        states = self.instants if solved else self.run.snapshots
        return np.array([function(state.values) for state in states]).T

    def first_zero(self, value: Sum, falling: bool = False) -> float | None:
        return events.first_zero(cast("Trajectory", self), value, falling)

    def greatest(self, value: Sum) -> float:
        """The time at which the value is greatest."""
        return events.greatest(cast("Trajectory", self), value)

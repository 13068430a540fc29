"""A linkage's motion: the engine's poses and rates, with the forces of the free bodies."""

from collections.abc import Callable, Sequence
from weakref import WeakKeyDictionary

from mechsolve.algebra.sums import Sum
from mechsolve.simulate.formulation import from_values
from mechsolve.simulate.loops.instants import Instant, Solver
from mechsolve.simulate.partitioned.engine import Engine
from mechsolve.simulate.partitioned.formulation import PartitionedDynamics
from mechsolve.simulate.partitioned.snapshot import Snapshot
from mechsolve.simulate.trajectory import Trajectory

# Nearer to a singular pose than this, the free bodies' equations give mostly rounding.
WELL_POSED = 1e-7


class LinkageDynamics(PartitionedDynamics):
    def __init__(self, engine: Engine, solver: Solver) -> None:
        super().__init__(engine.gauges, engine.start.kinematics, engine.start.pose)
        self.solver, analysis = solver, solver.analysis
        unread = analysis.linkage.variables - engine.start.values.keys()
        self._solved_only = frozenset(analysis.forces) | unread
        self._worked: WeakKeyDictionary[Snapshot, Instant] = WeakKeyDictionary()

    def worked(self, snapshot: Snapshot) -> Instant:
        """The printed equations, solved in the snapshot's state."""
        if snapshot not in self._worked:
            self._worked[snapshot] = self.solver.instant(snapshot.values)
        return self._worked[snapshot]

    def observer(self, outputs: Sequence[Sum]) -> Callable[[Snapshot], list[float]]:
        if not any(output.has(self._solved_only) for output in outputs):
            return super().observer(outputs)
        function = from_values(outputs)
        return lambda snapshot: function(self.worked(snapshot).values)


LinkageTrajectory = Trajectory[Snapshot, LinkageDynamics]

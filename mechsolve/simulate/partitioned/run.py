"""A simulated motion, which can be read at any time."""

from functools import cached_property

import numpy as np

from mechsolve.numerics.partitioning.history import History
from mechsolve.numerics.partitioning.system import Array
from mechsolve.simulate.partitioned.snapshot import Gauges, Snapshot

SAMPLES = (600, 3000)  # the fewest and most that are plotted
_DIP = 0.1  # a least pivot below this may hide a singular pose between two samples


class Run:
    def __init__(self, gauges: Gauges, history: History, duration: float, tolerance: float) -> None:
        self.gauges, self.history, self.mechanism = gauges, history, gauges.mechanism
        self.duration, self.tolerance = duration, tolerance
        self.repartitions = history.repartitions
        self.steps = sum(len(stage.steps) for stage in history.stages)

    def at(self, time: float) -> Snapshot:
        return Snapshot(self.gauges, self.history.stage(time).kinematics, self.history.at(time))

    @cached_property
    def times(self) -> Array:
        return np.linspace(0, self.duration, int(np.clip(self.steps // 3, *SAMPLES)) + 1)

    @cached_property
    def snapshots(self) -> list[Snapshot]:
        return [self.at(time) for time in self.times.tolist()]

    @cached_property
    def energies(self) -> Array:
        """T, U, the work of inputs and drives, and the work of dampers and friction."""
        works = [self.history.stage(time).values(time)[-2:] for time in self.times.tolist()]
        stored = [(snapshot.kinetic, snapshot.potential) for snapshot in self.snapshots]
        return np.hstack([stored, works]).T

    @cached_property
    def energy_errors(self) -> Array:
        """The change in T + U − W, which is none in exact arithmetic."""
        balance = np.array([1, 1, -1, -1]) @ self.energies
        return balance - balance[0]

    @property
    def drift(self) -> float:
        return float(abs(self.energy_errors).max())

    @cached_property
    def violations(self) -> Array:
        """Over `times`: the largest error in a constraint, and in its rate."""
        return np.array([snapshot.violation for snapshot in self.snapshots]).T

    @property
    def constraint_error(self) -> float:
        return float(self.violations[0].max())

    @cached_property
    def singular_times(self) -> list[float]:
        """When the Jacobian lost rank: at a change point, where two assemblies meet."""
        from scipy.optimize import minimize_scalar

        def weakness(time: float) -> float:
            stage = self.history.stage(time)
            jacobian = stage.kinematics.system.scaled_jacobian(time, stage.pose(time).q)
            return float(np.linalg.svd(jacobian, compute_uv=False)[stage.kinematics.rank - 1] ** 2)

        pivots = np.pad([s.pose.pivot for s in self.snapshots], 1, constant_values=np.inf)
        steep = np.maximum(pivots[:-2], pivots[2:]) > 1.5 * pivots[1:-1]
        dips = steep & (pivots[1:-1] <= pivots[:-2]) & (pivots[1:-1] < pivots[2:])
        found = []
        for index in np.flatnonzero(dips & (pivots[1:-1] < _DIP)).tolist():
            bounds = self.times[max(index - 1, 0)], self.times[min(index + 1, len(self.times) - 1)]
            options = {"xatol": 1e-10 * self.duration}
            least = minimize_scalar(weakness, bounds=bounds, method="bounded", options=options)
            if least.fun < 1e-12:
                found.append(float(least.x))
        return found

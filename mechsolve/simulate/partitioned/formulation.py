"""The partitioned engine as the event loop sees it. A mode's chart holds the partition."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.sums import Sum
from mechsolve.model.questions import Simulation
from mechsolve.numerics.partitioning import dynamics, integration
from mechsolve.numerics.partitioning.integration import Chart, Equations
from mechsolve.numerics.partitioning.kinematics import EXACT, Kinematics, Locked, Pose
from mechsolve.numerics.partitioning.pivoting import Partition
from mechsolve.numerics.partitioning.steppers import Adams
from mechsolve.numerics.partitioning.system import Array, OfState
from mechsolve.numerics.partitioning.unrolled import Unrolled
from mechsolve.numerics.steppers import Control, Rates, SciPyStepper, Stepper
from mechsolve.simulate.endings import Ending
from mechsolve.simulate.formulation import Attempt, Mode, Sampling, Start, from_values
from mechsolve.simulate.letting_go import first_stage
from mechsolve.simulate.partitioned import faults
from mechsolve.simulate.partitioned.snapshot import Gauges, Snapshot
from mechsolve.simulate.piecewise import Piecewise
from mechsolve.simulate.stages import Stage
from mechsolve.simulate.switches import Switches
from mechsolve.simulate.trajectory import Trajectory


class PartitionedDynamics(Piecewise):
    """The state lists the independent coordinates of the mode's partition, and their rates."""

    sampling = Sampling(per_step=1 / 3, fewest=600, most=3000)

    def __init__(self, gauges: Gauges, kinematics: Kinematics, pose: Pose) -> None:
        self.gauges, self.model, self.mechanism = gauges, gauges.model, gauges.mechanism
        self.system, self.size = kinematics.system, kinematics.freedoms
        self._first = kinematics, pose
        sliders = self.system.sliders
        self.mu_kinetic = sliders.mu_kinetic if sliders else np.zeros(0)
        self.mu_static = sliders.mu_static if sliders else np.zeros(0)
        self.least_lever = 1e-6 * self.system.length * self.system.weights.min()
        self._unrolled: dict[Partition, Unrolled] = {}

    @property
    def switches(self) -> Switches:
        return self.model.switches

    def start(self) -> Start:
        return Start(Mode(chart=Chart(*self._first)), self._first[1].state)

    def first_stage(self, second: bool = False) -> Stage:
        return first_stage(self, self.mechanism, second)

    def settle(self, time: float, start: Start) -> Start:
        chart = start.mode.chart.continued(start.mode.chart.pose(time, start.state))
        here = Start(replace(start.mode, chart=chart), chart.landmarks[0].state)
        return super().settle(time, here)

    def rates(self, mode: Mode, settings: Simulation) -> Rates:
        kinematics = mode.chart.kinematics
        if kinematics.partition not in self._unrolled and Unrolled.suits(kinematics):
            self._unrolled[kinematics.partition] = Unrolled(kinematics)
        precision = max(EXACT, min(settings.tolerance, 1e-7) / 100 * self.scale.state)
        quick = self._unrolled.get(kinematics.partition)
        smooth = Equations(mode.chart, mode.slips, quick, precision).rates

        def rates(time: float, values: Array) -> list[float]:
            with self.model.holding(self.held_jumps(time, values[:-2], mode)):
                return smooth(time, values)

        return rates if self.switches.jumps else smooth

    def stepper(
        self, rates: Rates, mode: Mode, span: tuple[float, float], values: Array, attempt: Attempt
    ) -> Stepper:
        system, duration, tolerance = (
            self.system,
            attempt.settings.duration,
            attempt.settings.tolerance,
        )
        relative, absolute, pace = integration.tolerances(system, duration, tolerance)
        energy = system.masses @ (absolute / system.weights) * pace**2 or tolerance
        own = absolute[mode.chart.kinematics.independent] * self.scale.state
        energy *= self.scale.energy
        errors = np.r_[own, own * pace, energy, energy]
        limits = Control(relative, errors, duration / 100, attempt.first_step)
        if attempt.stiff:
            return SciPyStepper("LSODA", rates, span[0], values, span[1], limits)
        return Adams(rates, span[0], values, span[1], limits)

    def is_outworn(self, mode: Mode, last: float, duration: float) -> bool:
        return mode.chart.review(last, 1 / duration)

    def ending(self, error: Exception, time: float, start: Start) -> Ending:
        chart = start.mode.chart
        pose = error.pose if isinstance(error, Locked) else chart.as_pose(chart.stepped)
        return faults.ending(self.model, self.system, error, pose, ("simulation", "duration"))

    def solve(self, time: float, state: Array, mode: Mode) -> Snapshot:
        kinematics, jumps = mode.chart.kinematics, self.read_jumps(time, state, mode)
        with self.model.holding(jumps):
            response = dynamics.respond(kinematics, mode.chart.pose(time, state), mode.slips)
        return Snapshot(self.gauges, kinematics, response, mode, jumps)

    def observer(self, outputs: Sequence[Sum]) -> Callable[[Snapshot], list[float]]:
        function = from_values(outputs)
        return lambda snapshot: function(snapshot.values)

    @property
    def weight(self) -> float:
        return abs(evaluate(self.mechanism.weight, self.model.values))

    def stored_energies(self, instants: Sequence[Snapshot]) -> Array:
        return np.array([(snapshot.kinetic, snapshot.potential) for snapshot in instants]).T

    def second_opinion(self, settings: Simulation) -> tuple["PartitionedDynamics", Simulation]:
        """The same equations at another tolerance: a cruder one, unless this is crude already."""
        own = settings.tolerance
        return self, replace(settings, tolerance=own * 10 if own <= 1e-6 else own / 100)

    # For friction and switches.

    def slip_speeds(self, time: float, state: Array, mode: Mode) -> list[float]:
        return dynamics.sliding_speeds(mode.chart.kinematics, mode.chart.pose(time, state)).tolist()

    def friction_rows(self, time: float, state: Array, mode: Mode, jumps: list[float]) -> Array:
        with self.model.holding(jumps):
            return dynamics.friction_rows(mode.chart.kinematics, mode.chart.pose(time, state))

    def watched(self, time: float, state: Array, mode: Mode) -> list[float]:
        pose = mode.chart.pose(time, state)
        return self._watched(time, pose.q.tolist(), pose.speeds.tolist())

    def surface_rates(self, time: float, state: Array, mode: Mode) -> Array:
        pose = mode.chart.pose(time, state)
        entries = self._surface_rates(time, pose.q.tolist(), pose.speeds.tolist())
        rows = np.reshape(entries, (len(self.switches.surfaces), -1))
        found = rows[:, :-1] @ np.delete(pose.tangent, self.size, axis=1)
        found[:, -1] += rows[:, -1]
        return found

    @cached_property
    def _watched(self) -> OfState:
        return self.model.of_state(list(map(self.model.frames.scalar, self.switches.watched)))

    @cached_property
    def _surface_rates(self) -> OfState:
        return self.model.rates_of(map(self.model.frames.scalar, self.switches.surfaces))


PartitionedTrajectory = Trajectory[Snapshot, PartitionedDynamics]

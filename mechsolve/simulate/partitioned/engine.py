"""Assembles a mechanism from its guesses, and sets it going."""

from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np
from sympy import Symbol

from mechsolve.algebra.numeric import UNDEFINED, evaluate
from mechsolve.algebra.rates import TIME, dot
from mechsolve.model.dimensions import ANGLE
from mechsolve.model.faults import Fault, raise_if_internal
from mechsolve.model.mechanism import Mechanism
from mechsolve.model.questions import Simulation
from mechsolve.numerics.partitioning.assembly import CLOSED, Equations, assemble, descend
from mechsolve.numerics.partitioning.kinematics import Kinematics, Pose
from mechsolve.numerics.partitioning.pivoting import eliminate
from mechsolve.numerics.partitioning.system import Array
from mechsolve.simulate.integrate import integrate
from mechsolve.simulate.partitioned import faults
from mechsolve.simulate.partitioned.formulation import PartitionedDynamics, PartitionedTrajectory
from mechsolve.simulate.partitioned.model import Model
from mechsolve.simulate.partitioned.snapshot import Gauges, Snapshot

_REGULAR = 1e-6  # the least pivot of a pose from which to start


class Engine:
    """Raises a Fault if the mechanism cannot start. `values` replaces those of its parameters."""

    def __init__(self, mechanism: Mechanism, values: Mapping[Symbol, float] | None = None) -> None:
        self.mechanism, self.joints = mechanism, list(mechanism.coordinates)
        self.model = Model(mechanism, mechanism.values if values is None else values)
        self.gauges = Gauges(self.model)
        self._angles = np.array([kind == ANGLE for kind in mechanism.coordinates.values()], bool)
        try:
            guess, _ = self.model.placed(
                [self._given({}, mechanism.start_time)[q] for q in self.joints]
            )
            self.system = self.model.multibody(guess)
        except UNDEFINED as error:
            raise_if_internal(error)
            hint = "look for a root, a logarithm or a division in [initial], [motion] or a curve"
            fault = Fault("the position at t = 0 is undefined", hint, ("initial",))
            raise error if isinstance(error, Fault) else fault from None
        self._sizes = np.array(list(map(self.size_of, self.joints)))
        self.start = self.assembled({}, mechanism.start_time)
        self.freedoms = self.start.kinematics.freedoms
        self.redundancy = len(self.model.rows) - self.start.kinematics.rank

    def assembled(self, state: Mapping[Symbol, float], time: float = 0.0) -> Snapshot:
        """The independent coordinates and their rates hold exactly; the others are guesses."""
        given = self._given(state, time)
        joints = self._closed(given, time)
        q, _ = self.model.placed(joints.tolist())
        kinematics = self._partitioned(joints, q, time)
        still = kinematics.solve(time, kinematics.state_of(q, 0 * q), q)
        if still is None or still.pivot < _REGULAR:
            raise faults.singular_start(self.model, self.system, time, q, kinematics.rank)
        self._require_inertia(still)
        pose = still
        try:
            moving = np.append(q[kinematics.independent], self._speeds(still, given))
            pose = kinematics.follow(still, time, moving)
            dynamics = PartitionedDynamics(self.gauges, kinematics, pose)
            mode, settled = dynamics.settle(time, dynamics.start())
            snapshot = dynamics.solve(time, settled, mode)
        except (ArithmeticError, ValueError) as error:
            raise faults.ending(self.model, self.system, error, pose, ("initial",)).fault from None
        self._require_normals(snapshot)
        return snapshot

    @cached_property
    def dynamics(self) -> PartitionedDynamics:
        return PartitionedDynamics(self.gauges, self.start.kinematics, self.start.pose)

    def run(self, duration: float, tolerance: float = 1e-10) -> PartitionedTrajectory:
        return integrate(self.dynamics, Simulation(duration, tolerance))

    def size_of(self, q: Symbol) -> float:
        """What makes a joint's coordinate a pure number."""
        return 1.0 if self.mechanism.coordinates[q] == ANGLE else self.system.length

    # Positions.

    def _given(self, state: Mapping[Symbol, float], time: float) -> dict[Symbol, float]:
        mechanism, values = self.mechanism, self.model.values | {TIME: time}
        names = [*self.joints, *map(dot, self.joints)]
        given = {name: evaluate(mechanism.initial_value(name), values) for name in names}
        laws = {q: evaluate(mechanism.time_functions[q], values) for q in mechanism.motion}
        return given | dict(state) | laws

    def _equations(self, joints: Array, moved: list[int], time: float, rows: slice) -> Equations:
        def equations(point: Array) -> tuple[Array, Array]:
            trial = joints.copy()
            trial[moved] = point * self._sizes[moved]
            try:
                q, slopes = self.model.placed(trial.tolist())
                table = self.system.table(time, q)[rows] / self.system.length
            except UNDEFINED:
                return np.full(len(self.model.rows), 1e30)[rows], np.zeros((0, 0))
            return table[:, -1], table[:, :-2] @ slopes[:, moved] * self._sizes[moved]

        return equations

    def _closed(self, given: dict[Symbol, float], time: float) -> Array:
        joints = np.array([given[q] for q in self.joints])
        if not self.mechanism.constraints:
            return joints
        moved = [self.joints.index(q) for q in self.mechanism.dependent]
        equations = self._equations(joints, moved, time, slice(None))
        fit = assemble(equations, (joints / self._sizes)[moved], self._angles[moved].tolist())
        if fit.error > CLOSED * (1 + abs(joints / self._sizes).max(initial=0)):
            held = {q: given[q] for q in self.joints if q not in self.mechanism.dependent}
            raise faults.unassembled(self.model, time, held, fit.residuals * self.system.length)
        joints[moved] = fit.point * self._sizes[moved]
        return joints

    def _partitioned(self, joints: Array, q: Array, time: float) -> Kinematics:
        elimination = eliminate(self.system.scaled_jacobian(time, q))
        rank = elimination.rank
        if rank < len(self.model.rows) and not self._is_redundant(joints, q, time, rank):
            raise faults.singular_start(self.model, self.system, time, q, rank + 1)
        partition = elimination.partition(rank)
        if (extra := len(self.mechanism.independent) - len(partition.independent)) > 0:
            left = len(partition.independent)
            raise Fault(
                f"`independent` names {left + extra}, but the constraints leave {left} free",
                f"name only {left}" if left else "remove `independent`: nothing is left free",
                ("independent",),
            )
        return Kinematics(self.system, partition, time, q)

    def _is_redundant(self, joints: Array, q: Array, time: float, rank: int) -> bool:
        """Redundant constraints lack rank in the poses nearby too, and a singular pose does not."""
        undriven = slice(len(self.model.rows) - len(self.mechanism.motion))
        equations = self._equations(joints, list(range(len(joints))), time, undriven)
        nudge = np.random.default_rng(0).normal(0, 0.05, len(joints))
        fit = descend(equations, joints / self._sizes + nudge)
        nearby, _ = self.model.placed((fit.point * self._sizes).tolist())
        there = eliminate(self.system.scaled_jacobian(time, nearby)).rank
        return fit.error < CLOSED and there == rank

    # Rates.

    def joint_tangent(self, pose: Pose) -> Array:
        """The rates of the joints' coordinates, in pure numbers, as a function of [v', 1]."""
        _, slopes = self.model.joint_motion(pose.q.tolist(), pose.speeds.tolist())
        count = len(self.joints)
        return slopes[count : 2 * count] @ pose.tangent[:, :-1] / self._sizes[:, None]

    def keepable(self, pose: Pose, wishes: Sequence[Symbol] = ()) -> list[Symbol]:
        """Coordinates of the joints that fix the pose here: the wished-for ones, if they can."""
        tangent = self.joint_tangent(pose)[:, :-1]
        tangent = np.linalg.qr(tangent)[0] if tangent.size else tangent
        kept = []
        for q in dict.fromkeys([*wishes, *self.joints]):
            row = tangent[self.joints.index(q)]
            if (size := np.linalg.norm(row)) > _REGULAR:
                kept.append(q)
                tangent = tangent - np.outer(tangent @ row, row) / size**2
        return kept

    def _speeds(self, pose: Pose, given: dict[Symbol, float]) -> Array:
        named = self.mechanism.independent
        kept = self.keepable(pose, [*named, *(q for q in self.joints if given[dot(q)])])
        tangent = self.joint_tangent(pose)
        wanted = np.array([given[dot(q)] for q in self.joints]) / self._sizes - tangent[:, -1]
        rows = [self.joints.index(q) for q in kept]
        speeds = np.linalg.solve(tangent[rows, :-1], wanted[rows])
        misfits = dict(zip(self.joints, abs(tangent[:, :-1] @ speeds - wanted), strict=True))
        for q in named:
            if misfits[q] > 1e-7 * abs(wanted).max():
                raise Fault(
                    f"the constraints fix the rate of {q} at the start, so it cannot be given",
                    "name another coordinate in `independent`, or start away from this dead centre",
                    ("independent",),
                )
        return speeds

    # What the equations need.

    def _require_inertia(self, pose: Pose) -> None:
        shapes = pose.tangent[:, :-2]
        if not shapes.size:
            return
        shapes = np.linalg.qr(shapes * self.system.weights[:, None])[0]
        heavy = self.system.masses > 0
        _, sizes, motions = np.linalg.svd(np.vstack([shapes[heavy], 0 * shapes]))
        if sizes[-1] > 1e-9:
            return
        _, slopes = self.model.joint_motion(pose.q.tolist(), pose.speeds.tolist())
        idle = shapes @ motions[-1] / self.system.weights
        rates = abs(slopes[len(self.joints) : 2 * len(self.joints)] @ idle / self._sizes)
        moved = [q for q, rate in zip(self.joints, rates, strict=True) if rate > 1e-6 * rates.max()]
        names = ", ".join(map(str, moved))
        what = f"a motion of {names} together" if moved[1:] else f"the coordinate {names}"
        raise Fault(
            f"{what} has no inertia, so its acceleration is not determined",
            "give a body that it moves a `mass` or an `inertia`, or prescribe it in [motion]",
            self.mechanism.owners[moved[-1]].path,
        )

    def _require_normals(self, snapshot: Snapshot) -> None:
        for name in self.model.rough:
            if snapshot.is_redundant(self.model.rows_of(name)[:1]):
                raise Fault(
                    f'the normal force on "{name}" is statically indeterminate, '
                    "and so is its friction",
                    "remove the redundant constraint, or the friction",
                    (*self.mechanism.bodies[name].path, "joint", "friction"),
                )

"""The dependent coordinates as functions of the independent ones, along one assembly branch."""

from typing import Any, NamedTuple

import numpy as np
from scipy.linalg.lapack import dgesv, dgetrs

from mechsolve.numerics.partitioning.pivoting import Partition
from mechsolve.numerics.partitioning.system import Array, Multibody

EXACT = 1e-13  # the Newton correction at which a pose is as good as rounding allows
# Φ_u stays regular over a move that is small beside its least pivot, so no branch is jumped.
STRIDE = 0.25
# Below this pivot, rounding spoils the accelerations, which are then interpolated.
SINGULAR = 2e-3
_BRIDGED_ROOM = 0.04
_NODES = (1, 2, 3, -1, -2, -3)
_NODE_WEIGHTS = (0.75, -0.3, 0.05) * 2  # of the polynomial through the nodes, at 0
_NODE_SPACINGS = (0.015, 0.04)


class Pose(NamedTuple):
    """With v independent, q' = B v' + b and q'' = B v'' + c."""

    time: float
    state: Array  # v, then v'
    q: Array
    speeds: Array
    tangent: Array  # [B | b | c]; the dependent rows of B are the influence coefficients
    factors: Any  # of Φ_u, with their row swaps
    pivot: float  # the least, beside the size of its column
    nodes: tuple["Pose", ...] = ()  # from which it is interpolated, near a singular pose

    @property
    def room(self) -> float:
        return _BRIDGED_ROOM if self.nodes else self.pivot


class Locked(ArithmeticError):
    """The branch ends: just past this pose the constraints have no solution."""

    def __init__(self, pose: Pose) -> None:
        super().__init__(f"locked at t = {pose.time}")
        self.pose = pose


class Kinematics:
    """For one partition. The table's columns are ordered [Φ_u | Φ_v | Φ_t | Φ]."""

    def __init__(self, system: Multibody, partition: Partition, time: float, q: Array) -> None:
        self.system, self.partition = system, partition
        self.rows, self.dependent, self.independent = (np.array(p, np.intp) for p in partition)
        self.rank, self.freedoms = len(self.rows), len(self.independent)
        self.redundant = self.rank < len(system.constant)
        columns = [*partition.dependent, *partition.independent, system.size, system.size + 1]
        self._table = np.asfortranarray(system.constant[:, columns])
        self._flat = self._table.reshape(-1, order="F")
        self._places = np.argsort(columns)[system.places[1]] * len(self._table) + system.places[0]
        self._left, self._right = self._table[:, : self.rank], self._table[:, self.rank :]
        self._blank = np.zeros((system.size, self.freedoms + 2))
        self._blank[self.independent, range(self.freedoms)] = 1
        self._weights = system.weights[self.dependent]
        # Φ is linear in the other coordinates, so one correction makes them exact.
        self._turning = system.turning[self.dependent]
        jacobian = system.table(time, q)[np.ix_(self.rows, self.dependent)]
        self.column_sizes = np.linalg.norm(jacobian, axis=0)
        self._along = np.zeros(self.freedoms + 2)

    def state_of(self, q: Array, speeds: Array) -> Array:
        return np.concatenate([q[self.independent], speeds[self.independent]])

    def influence(self, pose: Pose) -> Array:
        """∂u/∂v in pure numbers."""
        ratios = self._weights[:, None] / self.system.weights[self.independent]
        return pose.tangent[self.dependent, :-2] * ratios

    def follow(self, near: Pose, time: float, state: Array, precision: float = EXACT) -> Pose:
        """The pose that is reached from `near`, in as many strides as that takes."""
        share = 1.0
        for _ in range(100_000):
            if share == 1:
                pose = self._stride(near, time, state, precision)
            else:
                between = near.state + share * (state - near.state)
                pose = self._stride(near, near.time + share * (time - near.time), between, EXACT)
            if pose is None:
                share /= 2
                if share < 1e-9:
                    break
            elif share == 1:
                return pose
            else:
                near, share = pose, min(1.0, 2 * share)
        raise Locked(near)

    def _stride(self, near: Pose, time: float, state: Array, precision: float) -> Pose | None:
        guess = self._predict(near, time, state)
        move = abs((guess - near.q) * self.system.turning).max()
        if move > 4 * STRIDE * min(near.room, 1):
            return None
        pose = self.solve(time, state, guess, precision, 0.2 * move + 1e-5)
        if pose is None or pose.pivot < SINGULAR:
            pose = self._bridge(near, time, state, pose) or pose
        return pose if pose and move <= STRIDE * (near.room + pose.room) else None

    def _predict(self, near: Pose, time: float, state: Array) -> Array:
        along, lapse, k = self._along, time - near.time, self.freedoms
        np.subtract(state[:k], near.state[:k], out=along[:k])
        along[k], along[k + 1] = lapse, lapse * lapse / 2
        return near.q + near.tangent.dot(along)

    def solve(
        self, time: float, state: Array, q: Array, precision: float = EXACT, limit: float = 1e-3
    ) -> Pose | None:
        """Newton's method from q, which is overwritten. None unless it converges at once."""
        system, k = self.system, self.freedoms
        q[self.independent] = state[:k]
        tangent = self._blank.copy()
        if not self.rank:
            return Pose(time, state, q, state[k:], tangent, None, 1.0)
        for _ in range(12):
            self._flat[self._places] = system.entries(time, q.tolist())
            left, right = self._left, self._right
            if self.redundant:
                left, right = left[self.rows], right[self.rows]
            factors, swaps, solution, singular = dgesv(left, right)
            step = solution[:, -1]
            size = abs(step * self._turning).max()
            # Corrections that are tiny and no longer shrink are rounding.
            if singular or not (size < limit or size < 1e-8):
                return None
            q[self.dependent] -= step
            if size < precision or size >= limit:
                break
            limit = 0.4 * size
        else:
            return None
        tangent[self.dependent] = -solution
        along = self._along
        along[:k], along[k], along[k + 1] = state[k:], 1.0, 0.0
        speeds = tangent.dot(along)
        bias = np.array(system.bias(time, q.tolist(), speeds.tolist()))
        bias = dgetrs(factors, swaps, bias[self.rows] if self.redundant else bias)[0]
        tangent[self.dependent, -1] = -bias
        pivot = abs(factors.diagonal() / self.column_sizes).min()
        return Pose(time, state, q, speeds, tangent, (factors, swaps), float(pivot))

    def _bridge(self, near: Pose, time: float, state: Array, direct: Pose | None) -> Pose | None:
        """Where branches cross, each is smooth, so it can be interpolated from either side."""
        pace = abs(near.speeds * self.system.turning).max()
        if pace < 1e-9 or (direct is None and near.room > _BRIDGED_ROOM):
            return None
        for spacing in _NODE_SPACINGS:
            nodes = self._nodes(near, time, state, spacing / pace)
            if not nodes or min(node.pivot for node in nodes) < 2 * (direct.pivot if direct else 0):
                continue
            q, speeds, tangent = (
                interpolated([getattr(node, part) for node in nodes])
                for part in ("q", "speeds", "tangent")
            )
            # Branches that only come close leave a gap here, and must be followed round the bend.
            gap, _ = self.system.violation(time, q, speeds)
            if gap < 1e-10 * self.system.length:
                factors, pivot = (direct.factors, direct.pivot) if direct else (None, 0.0)
                return Pose(time, state, q, speeds, tangent, factors, pivot, nodes)
        return None

    def _nodes(self, near: Pose, time: float, state: Array, lapse: float) -> tuple[Pose, ...]:
        drift = np.concatenate([state[self.freedoms :], np.zeros(self.freedoms)])
        nodes = []
        for count in _NODES:
            there = time + count * lapse, state + count * lapse * drift
            guess = self._predict(near, *there)
            node = self.solve(*there, guess, limit=0.1 * abs(count) * _NODE_SPACINGS[0])
            if node is None:
                return ()
            nodes.append(node)
        return tuple(nodes)


def interpolated(at_nodes: list[Array]) -> Array:
    return np.tensordot(_NODE_WEIGHTS, at_nodes, 1)

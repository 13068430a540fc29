"""The method's quick path: for one partition, a whole evaluation as straight-line code.

It serves wherever the pose is far from singular and no slider rubs. It does what `Kinematics` and
`respond` do, and gives way to them as soon as a step needs care.
"""

from typing import NamedTuple

from mechsolve.numerics.partitioning.kinematics import SINGULAR, STRIDE, Kinematics
from mechsolve.numerics.partitioning.sparse import Factors, Sparse, dot
from mechsolve.numerics.tape import Node, Scalar, call

MOST_FREEDOMS = 40  # past these, dense LAPACK is the quicker
MOST_COORDINATES = 160


class Mark(NamedTuple):
    """An evaluation, with enough to predict the next pose from it."""

    time: float
    values: list[float]  # v, v' and the two works
    q: list[float]
    motion: list[float]  # q', then q''
    pivot: float
    influence: float  # the largest coefficient
    move: float  # from the mark before


class Unrolled:
    def __init__(self, kinematics: Kinematics) -> None:
        self._kinematics, self._system = kinematics, kinematics.system
        self._record = record = kinematics.system.recording
        self._size, self._count = kinematics.system.size, 2 * kinematics.freedoms + 2
        rows, dependent, _ = kinematics.partition
        self._sizes = dict(zip(dependent, kinematics.column_sizes.tolist(), strict=True))
        self._factors = Factors(
            {i: {j: e for j, e in record.table[i].items() if j in self._sizes} for i in rows},
            self._sizes,
        )
        self._values = [record.tape.variable() for _ in range(self._count)]
        self._compile_newton()
        self._evaluate = record.tape.compile(self._outputs(), record.time, record.q, self._values)

    @staticmethod
    def suits(kinematics: Kinematics) -> bool:
        small = kinematics.freedoms <= MOST_FREEDOMS and kinematics.system.size <= MOST_COORDINATES
        return small and not kinematics.system.sliders

    def rates(
        self, near: Mark, time: float, values: list[float], precision: float
    ) -> tuple[list[float], Mark] | None:
        *q, move = self._predict(time - near.time, values, near.q, near.motion)
        limit = 0.2 * move + 1e-5
        while True:
            *q, size = self._correct(time, q)
            if not size < limit:
                return None
            # Newton's method squares the error, and a small pivot magnifies it.
            if size * size < precision * near.pivot:
                break
            limit = 0.4 * size
        *found, pivot, influence = self._evaluate(time, q, values)
        if pivot < 4 * SINGULAR or move > STRIDE * (near.pivot + pivot):
            return None
        count = self._count
        return found[:count], Mark(time, values, q, found[count:], pivot, influence, move)

    def _against(self, column: int) -> Sparse:
        """The change in the dependent coordinates that cancels a column of the table."""
        table, rows = self._record.table, self._kinematics.partition.rows
        return self._factors.solve({i: -table[i][column] for i in rows if column in table[i]})

    def _turn(self, changes: Sparse) -> Scalar:
        turning = self._system.turning.tolist()
        return _largest([change * turning[j] for j, change in changes.items()])

    def _compile_newton(self) -> None:
        tape, q, n = self._record.tape, self._record.q, self._size
        lapse, motion = tape.variable(), [tape.variable() for _ in range(2 * n)]
        guess = [q[j] + lapse * (motion[j] + lapse / 2 * motion[n + j]) for j in range(n)]
        for j, value in zip(self._kinematics.partition.independent, self._values, strict=False):
            guess[j] = value
        move = self._turn({j: guess[j] - q[j] for j in range(n)})
        self._predict = tape.compile([*guess, move], lapse, self._values, q, motion)
        step = self._against(n + 1)
        better = [q[j] + step.get(j, 0.0) for j in range(n)]
        self._correct = tape.compile([*better, self._turn(step)], self._record.time, q)

    def _outputs(self) -> list[Scalar]:
        record, n, k = self._record, self._size, self._kinematics.freedoms
        rows, _, independent = self._kinematics.partition
        masses, weights = self._system.masses.tolist(), self._system.weights.tolist()
        shapes = [self._against(j) | {j: 1.0} for j in independent]  # the columns of B
        driven, rates = self._against(n), self._values[k : 2 * k]
        speeds = _moved(driven, shapes, list(rates), n)
        *forces, supplied, lost = record.tape.replay(
            [*record.bias, *record.forces], dict(zip(record.speeds, speeds, strict=True))
        )
        bias, forces = forces[: len(record.bias)], forces[len(record.bias) :]
        drift = self._factors.solve({i: -bias[i] for i in rows})
        unbalanced = {j: forces[j] - masses[j] * drift.get(j, 0.0) for j in range(n)}
        momenta = [{j: entry * masses[j] for j, entry in shape.items()} for shape in shapes]
        inertia = {
            a: {b: entry for b in range(k) if (entry := dot(shapes[min(a, b)], momenta[max(a, b)]))}
            for a in range(k)
        }
        solved = Factors(inertia, None).solve({a: dot(shapes[a], unbalanced) for a in range(k)})
        gains = [solved.get(a, 0.0) for a in range(k)]
        accelerations = _moved(drift, shapes, gains, n)
        supplied += dot(driven, {j: masses[j] * accelerations[j] - forces[j] for j in driven})
        pivots = [pivot / self._sizes[j] for j, pivot in self._factors.pivots.items()]
        influences = [
            entry * (weights[j] / weights[own])
            for own, shape in zip(independent, shapes, strict=True)
            for j, entry in shape.items()
        ]
        least = _extreme("min", [*pivots, 1.0])
        return [
            *rates,
            *gains,
            supplied,
            lost,
            *speeds,
            *accelerations,
            least,
            _largest(influences),
        ]


def _moved(start: Sparse, shapes: list[Sparse], amounts: list[Scalar], size: int) -> list[Scalar]:
    found = [start.get(j, 0.0) for j in range(size)]
    for shape, amount in zip(shapes, amounts, strict=True):
        for j, entry in shape.items():
            found[j] += entry * amount
    return found


def _largest(values: list[Scalar]) -> Scalar:
    return _extreme("max", [*values, 0.0])


def _extreme(which: str, values: list[Scalar]) -> Scalar:
    fixed = [abs(value) for value in values if not isinstance(value, Node)]
    varying = [call("abs", value) for value in dict.fromkeys(values) if isinstance(value, Node)]
    bound = call(which, fixed[0], *fixed)
    return call(which, bound, *varying) if varying else bound

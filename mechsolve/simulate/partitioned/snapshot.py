"""Everything about a mechanism at one moment. Vectors are x + iy, in the ground's frame."""

import cmath
from collections.abc import Callable
from functools import cached_property

import numpy as np
from sympy import Symbol

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.rates import TIME, ddot, dot
from mechsolve.algebra.sums import Sum
from mechsolve.model.fields import GROUND, Place
from mechsolve.numerics.partitioning.dynamics import (
    Response,
    free_frictions,
    multipliers,
    self_stresses,
)
from mechsolve.numerics.partitioning.kinematics import Kinematics
from mechsolve.numerics.partitioning.system import Array, Indices, OfState
from mechsolve.simulate.formulation import Mode
from mechsolve.simulate.partitioned.frames import constant
from mechsolve.simulate.partitioned.model import Model

_FREE_OF_STRESS = 1e-5  # of a unit self-stress, the share that is rounding


class Gauges:
    """What a snapshot reads beside the motion. Each is compiled when it is first needed."""

    def __init__(self, model: Model) -> None:
        self.model, self.mechanism = model, model.mechanism
        self.first_column = {name: 3 * index for index, name in enumerate(self.mechanism.bodies)}
        self._arms: dict[Place, complex] = {}

    def arm(self, place: Place) -> complex:
        if place not in self._arms:
            arm = self.model.frames.arm(place)
            self._arms[place] = complex(constant(arm.x), constant(arm.y))
        return self._arms[place]

    @cached_property
    def joint_rows(self) -> tuple[Indices, Indices, Array]:
        """The joints' equations; their bodies' first columns; and which body each belongs to."""
        rows = [row for name in self.first_column for row in self.model.rows_of(name)]
        columns = np.array(
            [self.first_column[str(self.model.rows[r].owner)] for r in rows], np.intp
        )
        shares = np.equal.outer(list(self.first_column.values()), columns).astype(float)
        return np.array(rows, np.intp), columns, shares

    @cached_property
    def names(self) -> list[Symbol]:
        coordinates = self.mechanism.coordinates
        return [TIME, *self.mechanism.inputs, *coordinates, *map(dot, coordinates)] + [
            ddot(q) for q in coordinates
        ]

    @cached_property
    def inputs(self) -> Callable[[float], list[float]]:
        frames = self.model.frames
        laws = [frames.scalar(Sum.of(name)) for name in self.mechanism.inputs]
        return self.model.tape.compile(laws, frames.time)

    @cached_property
    def potential(self) -> OfState:
        return self.model.of_state([self.model.loads.potential])

    @cached_property
    def efforts(self) -> OfState:
        return self.model.of_state([e for some in self.model.loads.efforts.values() for e in some])

    @cached_property
    def pushes(self) -> OfState:
        """The force of a unit drive on each prescribed coordinate; then of each unit friction."""
        couplings, owners = self.model.couplings, self.mechanism.owners
        ways = [couplings[owners[q].name].push for q in self.mechanism.motion]
        ways += [couplings[name].friction_direction for name in self.model.rough]
        return self.model.of_state([part for way in ways for part in (way.x, way.y)])


class Snapshot:
    """A force that a redundancy, stuck friction or a singular pose leaves undetermined is None."""

    def __init__(
        self,
        gauges: Gauges,
        kinematics: Kinematics,
        response: Response,
        mode: Mode,
        jumps: list[float],
    ) -> None:
        self.mode, self.jumps = mode, jumps
        self.gauges, self.kinematics, self.response = gauges, kinematics, response
        self.model, self.pose, self.time = gauges.model, response.pose, response.pose.time

    def _read(self, gauge: OfState) -> list[float]:
        return gauge(self.time, self.pose.q.tolist(), self.pose.speeds.tolist())

    # Motion.

    @cached_property
    def _accelerations(self) -> Array:
        return self.response.accelerations

    @cached_property
    def values(self) -> dict[Symbol, float]:
        """Of the parameters, time, the inputs, and every coordinate with its two rates."""
        found, slopes = self.model.joint_motion(self.pose.q.tolist(), self.pose.speeds.tolist())
        count = len(self.model.measures)
        found[2 * count :] += slopes[count : 2 * count] @ self._accelerations
        numbers = [self.time, *self.gauges.inputs(self.time), *found.tolist()]
        return self.model.values | dict(zip(self.gauges.names, numbers, strict=True))

    def _frame(self, body: str, order: Array) -> tuple[complex, float]:
        if body == GROUND:
            return 0j, 0.0
        start = self.gauges.first_column[body]
        x, y, angle = order[start : start + 3].tolist()
        return complex(x, y), angle

    def angle(self, body: str) -> float:
        return self._frame(body, self.pose.q)[1]

    def omega(self, body: str) -> float:
        return self._frame(body, self.pose.speeds)[1]

    def alpha(self, body: str) -> float:
        return self._frame(body, self._accelerations)[1]

    def _arm(self, place: Place) -> complex:
        return self.gauges.arm(place) * cmath.rect(1, self.angle(place.body))

    def position(self, place: Place) -> complex:
        return self._frame(place.body, self.pose.q)[0] + self._arm(place)

    def velocity(self, place: Place) -> complex:
        velocity, omega = self._frame(place.body, self.pose.speeds)
        return velocity + 1j * omega * self._arm(place)

    def acceleration(self, place: Place) -> complex:
        acceleration, alpha = self._frame(place.body, self._accelerations)
        return acceleration + (1j * alpha - self.omega(place.body) ** 2) * self._arm(place)

    @property
    def kinetic(self) -> float:
        return float(self.model.masses @ self.pose.speeds**2 / 2)

    @property
    def potential(self) -> float:
        return self._read(self.gauges.potential)[0]

    @property
    def violation(self) -> tuple[float, float]:
        """The largest error in a constraint, in m, and in its rate, in m/s."""
        return self.kinematics.system.violation(self.time, self.pose.q, self.pose.speeds)

    # Forces.

    @cached_property
    def _multipliers(self) -> Array:
        needed = self.model.masses * self._accelerations - self.response.forces
        return multipliers(self.kinematics, self.pose, needed)

    @cached_property
    def redundancies(self) -> Array:
        """The self-stresses of the constraints alone."""
        return self_stresses(self.kinematics, self.pose)

    @cached_property
    def _slack(self) -> tuple[Array, Array]:
        """In their columns, changes of the friction forces and of the multipliers that balance."""
        none = np.zeros((len(self.mode.slips), self.redundancies.shape[1]))
        if 0 not in self.mode.slips or self._is_setting_off():
            return none, self.redundancies
        frictions, stresses = free_frictions(self.kinematics, self.pose, self.mode.slips)
        return np.hstack([none, frictions]), np.hstack([self.redundancies, stresses])

    def _is_setting_off(self) -> bool:
        """Whether a drive only passes through rest, so that friction holds nothing for any time."""
        laws, now = self.model.mechanism.time_functions, self.time
        for q in self.model.mechanism.motion:
            at, after = (self.model.values | {TIME: t} for t in (now, now + 1e-4 * (1 + now)))
            if 1e3 * abs(evaluate(laws[dot(q)], at)) < abs(evaluate(laws[dot(q)], after)):
                return True
        return False

    def admissible(self) -> "Snapshot":
        """The same, but with one of the many sets of forces in place of each None."""
        chosen = Snapshot(self.gauges, self.kinematics, self.response, self.mode, self.jumps)
        chosen._slack = np.zeros((len(self.mode.slips), 0)), self.redundancies[:, :0]
        return chosen

    def is_redundant(self, rows: list[int]) -> bool:
        return bool(abs(self.redundancies[rows]).max(initial=0) >= _FREE_OF_STRESS)

    def _multiplier(self, row: int) -> float | None:
        loose = abs(self._slack[1][row]).max(initial=0) >= _FREE_OF_STRESS
        return None if loose else float(self._multipliers[row]) + 0.0

    @cached_property
    def constraint_forces(self) -> list[tuple[float | None, ...]]:
        """For each constraint, the force of each of its equations."""
        return [
            tuple(map(self._multiplier, self.model.rows_of(index)[: len(constraint.equations)]))
            for index, constraint in enumerate(self.model.mechanism.constraints)
        ]

    def couple(self, body: str) -> float | None:
        """Of a slider's guide on its body, beside the force at the point `at`."""
        effort = self._multiplier(self.model.rows_of(body)[-1])
        return effort and -effort * self.kinematics.system.length

    @cached_property
    def drives(self) -> dict[Symbol, float | None]:
        found = {}
        for q in self.model.mechanism.motion:
            (row,) = self.model.rows_of(q)
            size = self.kinematics.system.length if self.model.rows[row].is_angle else 1
            effort = self._multiplier(row)
            found[q] = effort and effort * size
        return found

    @cached_property
    def frictions(self) -> dict[str, float | None]:
        """Positive where it resists a positive slip."""
        loose = [(abs(row) >= _FREE_OF_STRESS).any() for row in self._slack[0]]
        forces = zip(self.model.rough, self.response.frictions.tolist(), loose, strict=True)
        return {name: None if is_loose else force for name, force, is_loose in forces}

    @cached_property
    def reactions(self) -> dict[str, complex | None]:
        """What each body gets through its own joint, with friction and without the drive."""
        jacobian = self.kinematics.system.table(self.time, self.pose.q)
        rows, columns, shares = self.gauges.joint_rows
        directions = shares * -(jacobian[rows, columns] + 1j * jacobian[rows, columns + 1])
        forces = (directions @ self._multipliers[rows] + 0).tolist()
        loose = abs(directions @ self._slack[1][rows]) >= _FREE_OF_STRESS
        found: dict[str, complex | None] = {
            name: None if loose[index].any() else forces[index]
            for index, name in enumerate(self.gauges.first_column)
        }
        owners = self.model.mechanism.owners
        efforts = [*((owners[q].name, d) for q, d in self.drives.items()), *self.frictions.items()]
        ways = np.reshape(self._read(self.gauges.pushes), (-1, 2)) @ [1, 1j]
        for (name, effort), way in zip(efforts, ways.tolist(), strict=True):
            if way and (before := found[name]) is not None:
                found[name] = None if effort is None else before - effort * way
        return found

    @cached_property
    def efforts(self) -> list[list[float]]:
        """For each force its tension or torque; or that of each span, or each wheel's load."""
        with self.model.holding(self.jumps):
            found = iter(self._read(self.gauges.efforts))
        return [[next(found) for _ in some] for some in self.model.loads.efforts.values()]

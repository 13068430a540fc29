"""An arm at one state, worked out with no recursion of velocities or forces.

Poses are differentiated in time, and a joint's load is the sum over all the links beyond it. The
names on an arm's page stand for these values, so each printed step meets a second method.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
from sympy import Symbol

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.spatial import NULL, Placement
from mechsolve.algebra.sums import Sum
from mechsolve.derive.arms import numbers
from mechsolve.model.arm_vectors import LinkVector
from mechsolve.model.manipulator import Manipulator
from mechsolve.numerics.trees.tree import Array

State = tuple[Array, Array, Array]  # every joint's coordinate, rate and acceleration
Frame = int | str | None  # a link's place, "tool", or None for the base


def _vector_of(skew: Array) -> Array:
    return skew[[2, 0, 1], [1, 2, 0]]


def _product(a: Array, b: Array) -> Array:
    """Of two transforms, each with its first and second derivatives."""
    rate = a[1] @ b[0] + a[0] @ b[1]
    return np.array([a[0] @ b[0], rate, a[2] @ b[0] + 2 * a[1] @ b[1] + a[0] @ b[2]])


def turned(turns: Iterable[tuple[int, float]]) -> Array:
    """The rotation by angles about axes, each axis being one of the frame as turned so far."""
    found = np.eye(3)
    for axis, angle in turns:
        K = np.cross(np.eye(3), np.eye(3)[axis])
        found = found @ (np.eye(3) + np.sin(angle) * K + (1 - np.cos(angle)) * K @ K)
    return found


def dh_transform(convention: str, row: Sequence[float]) -> Array:
    """From the entries α, a, d and θ of a Denavit-Hartenberg table."""
    alpha, a, d, theta = row
    about_x, about_z = np.eye(4), np.eye(4)
    about_x[:3, :3], about_x[0, 3] = turned([(0, alpha)]), a
    about_z[:3, :3], about_z[2, 3] = turned([(2, theta)]), d
    return about_x @ about_z if convention == "modified" else about_z @ about_x


class Direct:
    """Vectors are in the base's axes, unless a method says otherwise."""

    def __init__(
        self, arm: Manipulator, values: Mapping[Symbol, float], state: State | None = None
    ) -> None:
        self.arm, self.values = arm, values
        self.q, self.rates, self.accelerations = state or numbers.state_of(arm, values)

    def moving(self, rates: Array | float, accelerations: Array | float) -> "Direct":
        """In the same pose. The rates and the accelerations are those of every joint."""
        both = (np.broadcast_to(own, self.q.shape) for own in (rates, accelerations))
        return Direct(self.arm, self.values, (self.q, next(both), next(both)))

    @cached_property
    def scale(self) -> float:
        """The greatest of its lengths, motions and loads in SI, against which to judge rounding."""
        frames = np.abs(np.array(list(self._frames[0].values()))).max(axis=(0, 2, 3))
        _, forces, moments = self._inertial
        loads = max(np.abs(part).max(initial=0) for part in (forces, moments, *self.tool_load))
        return float(max(*frames, frames[0] * loads))

    def _transform(self, placement: Placement) -> Array:
        found = np.eye(4)
        found[:3, :3], found[:3, 3] = numbers.arrays(placement, self.values)
        return found

    def _numbers(self, vector: Iterable[Sum]) -> Array:
        return np.array([evaluate(part, self.values) for part in vector])

    # Poses.

    @cached_property
    def _frames(self) -> tuple[dict[Frame, Array], dict[int, Array]]:
        """Each frame's transform with its two derivatives; and that of each joint's near side."""
        arm, q, rates, gains = self.arm, self.q, self.rates, self.accelerations
        moving: dict[Frame, Array] = {None: np.array([np.eye(4), *np.zeros((2, 4, 4))])}
        joints = {}
        for i in arm.outward:
            link, K = arm.links[i], np.zeros((4, 4))  # the joint's transform is exp(q K)
            axis = self._numbers(link.axis)
            if link.revolute:
                K[:3, :3] = np.cross(np.eye(3), axis)
                T = np.eye(4) + np.sin(q[i]) * K + (1 - np.cos(q[i])) * K @ K
            else:
                K[:3, 3] = axis
                T = np.eye(4) + q[i] * K
            own = np.array([T, rates[i] * K @ T, (gains[i] * K + rates[i] ** 2 * K @ K) @ T])
            near = moving[link.parent] @ self._transform(link.before)
            moving[i], joints[i] = _product(near, own) @ self._transform(link.after), near[0]
        moving["tool"] = moving[arm.tool.link] @ self._transform(arm.tool.placement)
        return moving, joints

    def pose(self, frame: Frame, within: Frame = None) -> Array:
        """The homogeneous transform."""
        moving = self._frames[0]
        return np.linalg.solve(moving[within][0], moving[frame][0])

    def rotation(self, frame: Frame, within: Frame = None) -> Array:
        return self._frames[0][within][0, :3, :3].T @ self._frames[0][frame][0, :3, :3]

    def origin(self, frame: Frame, order: int = 0) -> Array:
        """Its position, velocity or acceleration."""
        return self._frames[0][frame][order, :3, 3]

    def centre(self, link: int, order: int = 0) -> Array:
        com = self._numbers(self.arm.links[link].com)
        return self._frames[0][link][order, :3] @ np.append(com, 1)

    def axis(self, link: int) -> Array:
        return self._frames[1][link][:3, :3] @ self._numbers(self.arm.links[link].axis)

    def joint(self, link: int) -> Array:
        """The point about which the joint's moment is taken."""
        own = self.arm.links[link]
        return self.origin(own.parent if self.arm.convention == "standard" else link)

    # Motion.

    def angular(self, frame: Frame, order: int = 1) -> Array:
        """The angular velocity or acceleration: the skew part of R'Rᵀ or of R''Rᵀ."""
        R = self._frames[0][frame][:, :3, :3]
        product = R[order] @ R[0].T
        return _vector_of(product - product.T) / 2

    @cached_property
    def gravity(self) -> Array:
        return self._numbers(self.arm.gravity)

    def mass(self, link: int) -> float:
        return evaluate(self.arm.links[link].mass, self.values)

    def inertia(self, link: int) -> Array:
        """About the centre of mass, in the link's axes."""
        return np.array([self._numbers(row) for row in self.arm.links[link].inertia])

    def kinetic(self, link: int) -> float:
        own, v = self.arm.links[link], self.centre(link, 1)
        omega = self.rotation(link).T @ self.angular(link)
        rate = self.rates[link]
        rotor = evaluate(own.rotor, self.values) * (evaluate(own.gear, self.values) * rate) ** 2
        return float(self.mass(link) * v @ v + omega @ self.inertia(link) @ omega + rotor) / 2

    def potential(self, link: int) -> float:
        return float(-self.mass(link) * self.gravity @ self.centre(link))

    # Forces.

    @cached_property
    def _inertial(self) -> tuple[Array, Array, Array]:
        """For each link: its centre, m(a − g), and the rate of its angular momentum R I Rᵀ ω."""
        rows = []
        for i in range(len(self.arm.links)):
            (R, rate, _), inertia = self._frames[0][i][:, :3, :3], self.inertia(i)
            change = rate @ inertia @ R.T + R @ inertia @ rate.T
            moment = change @ self.angular(i) + R @ inertia @ R.T @ self.angular(i, 2)
            rows.append((self.centre(i), self.mass(i) * (self.centre(i, 2) - self.gravity), moment))
        centres, forces, moments = np.array(rows).swapaxes(0, 1)
        return centres, forces, moments

    @cached_property
    def _beyond(self) -> Array:
        """Row i picks out the links that joint i carries."""
        count = len(self.arm.links)
        found = np.zeros((count, count), dtype=bool)
        for j in range(count):
            found[self.arm.chain(j), j] = True
        return found

    def joint_load(self, link: int) -> tuple[Array, Array]:
        centres, forces, moments = (part[self._beyond[link]] for part in self._inertial)
        about_joint = moments + np.cross(centres - self.joint(link), forces)
        return forces.sum(axis=0), about_joint.sum(axis=0)

    def static_load(self, link: int, force: Array, moment: Array) -> tuple[Array, Array]:
        """What holds the load that the tool exerts, with no weight and no motion."""
        if link not in self.arm.chain(self.arm.tool.link):
            return np.zeros(3), np.zeros(3)
        return force, moment + np.cross(self.origin("tool") - self.joint(link), force)

    @cached_property
    def tool_load(self) -> tuple[Array, Array]:
        """The force and the moment that the file has the tool exert."""
        tool = self.arm.tool
        into = self.rotation("tool" if tool.frame == "tool" else None)
        return into @ self._numbers(tool.force), into @ self._numbers(tool.moment)

    @cached_property
    def coupling(self) -> Array:
        """Every joint's rate, from those of the independent ones."""
        arm = self.arm
        found = np.zeros((len(arm.links), len(arm.independent)))
        for j, own in enumerate(map(arm.following, range(len(arm.links)))):
            found[j, arm.independent.index(own.leader)] = evaluate(own.multiplier, self.values)
        return found

    def _along_axes(self, loads: Iterable[tuple[Array, Array]]) -> Array:
        pairs = enumerate(zip(self.arm.links, loads, strict=True))
        return np.array(
            [self.axis(i) @ load[1 if link.revolute else 0] for i, (link, load) in pairs]
        )

    def static_efforts(self, force: Array, moment: Array) -> Array:
        loads = (self.static_load(i, force, moment) for i in range(len(self.arm.links)))
        return self._along_axes(loads) @ self.coupling

    @cached_property
    def efforts(self) -> Array:
        """At the independent joints, with the rotors and without friction."""
        rotors = self._numbers(link.rotor * link.gear**2 for link in self.arm.links)
        loads = map(self.joint_load, range(len(self.arm.links)))
        return (self._along_axes(loads) + rotors * self.accelerations) @ self.coupling

    # The efforts are M q'' + V + G.

    @cached_property
    def gravity_terms(self) -> Array:
        return self.moving(0.0, 0.0).efforts

    def _without_gravity(self, rates: Array | float, accelerations: Array | float) -> Array:
        weightless = replace(self.arm, gravity=NULL)
        return Direct(weightless, self.values, (self.q,) * 3).moving(rates, accelerations).efforts

    @cached_property
    def velocity_terms(self) -> Array:
        return self._without_gravity(self.rates, 0.0)

    @cached_property
    def inertial_terms(self) -> Array:
        return self._without_gravity(0.0, self.accelerations)

    @cached_property
    def mass_matrix(self) -> Array:
        return np.array([self._without_gravity(0.0, unit) for unit in self.coupling.T])

    @cached_property
    def kinetic_slopes(self) -> Array:
        """∂T/∂q. V is a quadratic form in the rates, whose Christoffel symbols give this."""
        changes = [
            self._without_gravity(self.rates + unit, 0.0)
            - self._without_gravity(self.rates - unit, 0.0)
            for unit in self.coupling.T
        ]
        return np.array(changes) @ self.rates[self.arm.independent] / 4

    def link_vector(self, what: LinkVector, frame: Frame) -> Array:
        """In the frame's own axes. Gravity counts as an upward acceleration of the base."""
        found: Array
        match what, frame:
            case LinkVector.ANGULAR_VELOCITY, _:
                found = self.angular(frame)
            case LinkVector.ANGULAR_ACCELERATION, _:
                found = self.angular(frame, 2)
            case LinkVector.VELOCITY, _:
                found = self.origin(frame, 1)
            case LinkVector.ACCELERATION, _:
                found = self.origin(frame, 2) - self.gravity
            case LinkVector.CENTRE_ACCELERATION, int(link):
                found = self.centre(link, 2) - self.gravity
            case LinkVector.INERTIAL_FORCE, int(link):
                found = self._inertial[1][link]
            case LinkVector.INERTIAL_MOMENT, int(link):
                found = self._inertial[2][link]
            case LinkVector.FORCE, int(link):
                found = self.joint_load(link)[0]
            case LinkVector.MOMENT, int(link):
                found = self.joint_load(link)[1]
            case _:
                raise ValueError(f"only a link has a {what}")
        return self.rotation(frame).T @ found

    # The whole arm, by the energy method.

    @cached_property
    def terms(self) -> numbers.Terms:
        return numbers.terms_at(self.arm, self.values)

    @cached_property
    def _jacobian(self) -> Array:
        return numbers.differentiated_jacobian(self.arm, self.values)

    def jacobian(self, frame: str) -> Array:
        """In the axes of the "base" or of the "tool"."""
        into = self.rotation(None, "tool" if frame == "tool" else None)
        return np.vstack([into @ self._jacobian[:3], into @ self._jacobian[3:]])

"""An arm's working in polynomials, and the same written with sums of angles."""

import random
from collections.abc import Mapping
from functools import cached_property
from typing import Any, NamedTuple

from sympy import Symbol

from mechsolve.algebra.angle_sums import AngleSums, Family
from mechsolve.algebra.polynomials import Poly, Ring
from mechsolve.algebra.rates import with_rates
from mechsolve.algebra.sums import ZERO, Sum
from mechsolve.algebra.trig import quarter_turns
from mechsolve.derive.arms.chain import chain_at, chain_of
from mechsolve.derive.arms.energies import Energies
from mechsolve.derive.arms.numbers import friction
from mechsolve.derive.arms.poses import joint_axes, turned
from mechsolve.model.manipulator import Link, Manipulator


class Equations(NamedTuple):
    """torques = mass q'' + velocity + gravity + friction."""

    mass: list[list[Sum]]
    velocity: list[Sum]
    gravity: list[Sum]
    friction: list[Sum]
    torques: list[Sum]
    kinetic: Sum
    potential: Sum


def joint_angle(link: Link) -> Sum:
    """The coordinate, with what its offset holds beyond right angles."""
    return quarter_turns((link.row.theta if link.row else ZERO).opened() + link.coordinate)[0]


def any_state(arm: Manipulator, seed: int, given: bool = True) -> dict[Symbol, float]:
    """A general state; unless `given`, with other values of the parameters too."""
    chance = random.Random(seed)
    values = dict(arm.typical)
    if not given:
        values = {name: (value or 1) * chance.uniform(0.7, 1.3) for name, value in values.items()}
    for name in with_rates(arm.coordinates):
        values[name] = chance.uniform(0.3, 1.3) * chance.choice((1, -1))
    return arm.tied(values)


def families(arm: Manipulator) -> list[Family]:
    """The revolute joints, grouped where the axis of each stays parallel to that before it."""
    states = [joint_axes(chain_at(arm, any_state(arm, seed, False))) for seed in range(2)]
    groups: list[tuple[list[Sum], list[tuple[int, int]]]] = []
    places: dict[int, tuple[int, int, int]] = {}  # a joint's group, heading and sense
    for i in (i for i in arm.outward if arm.links[i].revolute):
        last = next((j for j in arm.chain(i)[-2::-1] if arm.links[j].revolute), None)
        cosines = [0.0 if last is None else axes[i][1].dot(axes[last][1]) for axes in states]
        if last is not None and all(abs(cosine) > 1 - 1e-12 for cosine in cosines):
            group, before, sense = places[last]
            sense *= round(cosines[0])
        else:
            group, before, sense = len(groups), 0, 1
            groups.append(([ZERO], []))
        headings, joints = groups[group]
        headings.append(headings[before] + joint_angle(arm.links[i]) * sense)
        joints.append((before, len(headings) - 1))
        places[i] = group, len(headings) - 1, sense
    return [Family(tuple(headings), tuple(joints)) for headings, joints in groups]


class Symbolic:
    """For an arm that has Denavit-Hartenberg rows."""

    def __init__(self, arm: Manipulator) -> None:
        self.arm, self.ring = arm, Ring()
        self.chain, self.energies = chain_of(arm, self.ring.of), Energies(arm, self.ring)
        self.families = families(arm)
        self._angles = AngleSums(self.ring, self.families)
        self._written: dict[Poly, Sum] = {}

    def written(self, value: Poly) -> Sum:
        """In its shortest form, which is read back before anything may print it."""
        if value not in self._written:
            short = self._angles.written(value)
            if self.read(short) != value and self.read(short).sum != self.read(value.sum).sum:
                raise ArithmeticError(f"{short} is not {value}")
            self._written[value] = short
        return self._written[value]

    def read(self, value: Sum) -> Poly:
        return self._angles.read(value)

    def rows(self, matrix: Any) -> list[list[Sum]]:
        return [[self.written(entry) for entry in row] for row in matrix]

    @cached_property
    def jacobians(self) -> Mapping[str, list[list[Poly]]]:
        base = self.energies.jacobian
        return {"base": base, "tool": turned(self.energies.tool.rotation.T, base)}

    @cached_property
    def equations(self) -> Equations:
        energies, frictions = self.energies, [friction(link) for link in self.arm.links]
        velocity, gravity, efforts = self.rows(
            [energies.velocity, energies.gravity, energies.efforts]
        )
        torques = [effort + own for effort, own in zip(efforts, frictions, strict=True)]
        kinetic, potential = self.written(energies.kinetic), self.written(energies.potential)
        mass = self.rows(energies.mass)
        return Equations(mass, velocity, gravity, frictions, torques, kinetic, potential)

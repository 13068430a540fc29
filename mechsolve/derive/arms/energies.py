"""The Jacobian and the equations of motion from the poses, by differentiation alone.

It takes each transform from the closed form of its Denavit-Hartenberg row, where there is one.
"""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import combinations_with_replacement
from typing import NamedTuple

from sympy import Symbol

from mechsolve.algebra.polynomials import Poly, Ring
from mechsolve.algebra.rates import ddot, dot
from mechsolve.algebra.spatial import Matrix, Placement, Vector
from mechsolve.algebra.sums import ZERO, Sum
from mechsolve.algebra.trig import cos, sin
from mechsolve.derive.arms.chain import local_placement
from mechsolve.model.manipulator import Link, Manipulator


def row_transform(link: Link, convention: str | None) -> Placement:
    if link.row is None:
        return local_placement(link, convention, Sum.of)
    alpha, a, d, theta = link.row
    theta, d = (theta + link.coordinate, d) if link.revolute else (theta, d + link.coordinate)
    c, s, ca, sa = cos(theta), sin(theta), cos(alpha), sin(alpha)
    if convention == "modified":
        rows = Vector(c, -s, ZERO), Vector(s * ca, c * ca, -sa), Vector(s * sa, c * sa, ca)
        return Placement(Matrix(*rows), Vector(a, -sa * d, ca * d))
    rows = Vector(c, -s * ca, s * sa), Vector(s, c * ca, -c * sa), Vector(ZERO, sa, ca)
    return Placement(Matrix(*rows), Vector(a * c, a * s, d))


class Slope(NamedTuple):
    """A point's velocity and its body's spin at unit rate of one joint, in the body's frame."""

    velocity: Vector
    spin: Vector


def slope(rotation: Matrix, point: Vector, q: Symbol) -> Slope:
    """Rᵀ ∂p/∂q, and the vector of the skew matrix Rᵀ ∂R/∂q."""
    (x, y, z), (dx, dy, dz) = rotation.T, rotation.map(lambda entry: entry.diff(q)).T
    velocity = rotation.T(point.map(lambda entry: entry.diff(q)))
    return Slope(velocity, Vector(z.dot(dy), x.dot(dz), y.dot(dx)))


@dataclass(frozen=True)
class Energies:
    arm: Manipulator
    ring: Ring

    @cached_property
    def poses(self) -> dict[int | None, Placement]:
        found: dict[int | None, Placement] = {None: Placement().map(self.ring.of)}
        for i in self.arm.outward:
            link = self.arm.links[i]
            found[i] = found[link.parent] @ row_transform(link, self.arm.convention).map(
                self.ring.of
            )
        return found

    @cached_property
    def tool(self) -> Placement:
        return self.poses[self.arm.tool.link] @ self.arm.tool.placement.map(self.ring.of)

    @cached_property
    def jacobian(self) -> list[list[Poly]]:
        """In the base frame."""
        rotation, point = self.tool.rotation, self.tool.origin
        columns = [
            [*(entry.diff(q) for entry in point), *rotation(slope(rotation, point, q).spin)]
            for q in self.arm.coordinates
        ]
        return [list(row) for row in zip(*columns, strict=True)]

    @cached_property
    def centres(self) -> list[Vector]:
        return [self.poses[i](link.com.map(self.ring.of)) for i, link in enumerate(self.arm.links)]

    @cached_property
    def slopes(self) -> list[dict[int, Slope]]:
        """Of each link's centre of mass, by each joint that moves it."""
        links = self.arm.links
        return [
            {
                j: slope(self.poses[i].rotation, centre, links[j].coordinate)
                for j in self.arm.chain(i)
            }
            for i, centre in enumerate(self.centres)
        ]

    @cached_property
    def mass(self) -> list[list[Poly]]:
        """The second derivatives of the kinetic energy by the rates."""
        of, links = self.ring.of, self.arm.links
        mass = [[self.ring.zero] * len(links) for _ in links]
        for i, (link, slopes) in enumerate(zip(links, self.slopes, strict=True)):
            m, inertia = of(link.mass), link.inertia.map(of)
            mass[i][i] += of(link.rotor * link.gear**2)
            for (j, first), (k, second) in combinations_with_replacement(slopes.items(), 2):
                moving = m * first.velocity.dot(second.velocity) if m else m
                mass[j][k] = mass[k][j] = mass[j][k] + moving + first.spin.dot(inertia(second.spin))
        return mass

    @cached_property
    def heights(self) -> list[Poly]:
        """Each link's potential energy."""
        gravity = self.arm.gravity.map(self.ring.of)
        pairs = zip(self.arm.links, self.centres, strict=True)
        return [-self.ring.of(link.mass) * gravity.dot(centre) for link, centre in pairs]

    @cached_property
    def potential(self) -> Poly:
        return sum(self.heights, self.ring.zero)

    @cached_property
    def kinetic(self) -> Poly:
        rates = [self.ring.of(dot(q)) for q in self.arm.coordinates]
        momenta = (self._times(row, rates) for row in self.mass)
        return self._times(list(momenta), rates) * Fraction(1, 2)

    @cached_property
    def gravity(self) -> list[Poly]:
        return [self.potential.diff(q) for q in self.arm.coordinates]

    @cached_property
    def products(self) -> dict[tuple[int, int], list[Poly]]:
        """For j ≤ k, what multiplies the product of those two rates in each equation."""
        slopes = [[[m.diff(q) for q in self.arm.coordinates] for m in row] for row in self.mass]
        joints = range(len(slopes))
        return {
            (j, k): [
                slopes[i][j][k] + slopes[i][k][j] - slopes[j][k][i]
                if j < k
                else slopes[i][j][j] - _half(slopes[j][j][i])
                for i in joints
            ]
            for j, k in combinations_with_replacement(joints, 2)
        }

    @cached_property
    def velocity(self) -> list[Poly]:
        rates = [self.ring.of(dot(q)) for q in self.arm.coordinates]
        pairs = [rates[j] * rates[k] for j, k in self.products]
        return [self._times(list(row), pairs) for row in zip(*self.products.values(), strict=True)]

    @cached_property
    def efforts(self) -> list[Poly]:
        """M q'' + V + G."""
        accelerations = [self.ring.of(ddot(q)) for q in self.arm.coordinates]
        parts = zip(self.mass, self.velocity, self.gravity, strict=True)
        return [self._times(row, accelerations) + v + g for row, v, g in parts]

    def _times(self, row: list[Poly], column: list[Poly]) -> Poly:
        return sum((a * b for a, b in zip(row, column, strict=True)), self.ring.zero)


def _half(value: Poly) -> Poly:
    """Whole numbers stay so, since fractions are slow."""
    halves = {m: Fraction(c, 2) if c % 2 else c // 2 for m, c in value.terms.items()}
    return Poly(value.ring, halves)

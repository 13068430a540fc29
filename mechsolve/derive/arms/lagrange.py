"""The lines that Lagrange's method writes down on its way to the equations of motion."""

from fractions import Fraction
from typing import NamedTuple

from mechsolve.algebra.polynomials import Poly
from mechsolve.algebra.rates import ddot, dot
from mechsolve.algebra.spatial import NULL, Vector
from mechsolve.derive.arms.energies import Energies

HALF = Fraction(1, 2)


class LinkEnergy(NamedTuple):
    speed_squared: Poly  # of the centre of mass
    spin: Vector  # in the link's frame
    kinetic: Poly  # with the rotor's


class Derivatives(NamedTuple):
    """Of the Lagrangian, for one coordinate."""

    momentum: Poly
    momentum_rate: Poly
    slope: Poly


def link_energies(energies: Energies) -> list[LinkEnergy]:
    of, links, found = energies.ring.of, energies.arm.links, []
    rates = [of(dot(link.coordinate)) for link in links]
    for link, rate, slopes in zip(links, rates, energies.slopes, strict=True):
        velocity = sum((own.velocity * rates[j] for j, own in slopes.items()), NULL.map(of))
        spin = sum((own.spin * rates[j] for j, own in slopes.items()), NULL.map(of))
        square = velocity.dot(velocity)
        turning = spin.dot(link.inertia.map(of)(spin)) + of(link.rotor * link.gear**2) * rate * rate
        found.append(LinkEnergy(square, spin, (of(link.mass) * square + turning) * HALF))
    return found


def derivatives(energies: Energies, links: list[LinkEnergy]) -> list[Derivatives]:
    ring, coordinates, found = energies.ring, energies.arm.coordinates, []
    lagrangian = sum((link.kinetic for link in links), -energies.potential)
    for q in coordinates:
        momentum = lagrangian.diff(dot(q))
        changes = (
            momentum.diff(x) * ring.of(dot(x)) + momentum.diff(dot(x)) * ring.of(ddot(x))
            for x in coordinates
        )
        found.append(Derivatives(momentum, sum(changes, ring.zero), lagrangian.diff(q)))
    return found

"""Results on the way to an arm's equations of motion, which only its page shows."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from mechsolve.algebra.rates import ddot
from mechsolve.algebra.spatial import Vector
from mechsolve.algebra.sums import Sum
from mechsolve.derive.arms import propagation
from mechsolve.derive.arms.chain import Chain
from mechsolve.derive.arms.numbers import friction
from mechsolve.derive.arms.poses import poses
from mechsolve.model.arm_vectors import LinkVector
from mechsolve.model.manipulator import Manipulator


class EnergyAtState(NamedTuple):
    speed: float  # of the centre of mass
    kinetic: float  # with the rotor's
    potential: float


def efforts_from(arm: Manipulator, steps: Mapping[Any, Vector]) -> list[Sum]:
    """In the names of a recursion's steps, where closed forms would be too long."""
    found = []
    for i, link in enumerate(arm.links):
        load = steps[LinkVector.MOMENT if link.revolute else LinkVector.FORCE, i]
        drive = link.gear**2 * link.rotor * ddot(link.coordinate) + friction(link)
        found.append(link.after.rotation.T(link.axis).dot(load) + drive)
    return found


def energies_at(chain: Chain) -> list[EnergyAtState]:
    twists, at, found = propagation.velocities(chain), poses(chain), []
    for i, link in enumerate(chain.members):
        velocity, spin = twists[i]
        centre = velocity + spin.cross(link.com)
        square = centre.dot(centre)
        twice = link.mass * square + spin.dot(link.inertia(spin)) + link.rotor * link.rate**2
        potential = -link.mass * chain.gravity.dot(at[i](link.com))
        found.append(EnergyAtState(square**0.5, twice / 2, potential))
    return found

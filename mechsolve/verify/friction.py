"""Each route's friction forces beside what Coulomb's law needs, taken from the joints as read."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

from sympy import Symbol

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.rates import rate
from mechsolve.algebra.sums import Sum
from mechsolve.derive.derivation import Derivation
from mechsolve.derive.measures import ByFreeBodies, contact_force
from mechsolve.model.constraints import Band
from mechsolve.model.forces import PinFriction
from mechsolve.model.joints import Rough
from mechsolve.model.rubbing import rubbing_in
from mechsolve.simulate.trajectory import Trajectory
from mechsolve.verify.checks import Check
from mechsolve.verify.moments import RoughContact, check_coulomb, creep_in

if TYPE_CHECKING:
    from mechsolve.simulate.arms.dynamics import ArmDynamics, Instant


def check_joint_friction(
    tree: Derivation, states: Iterable[Mapping[Symbol, float]], run: Trajectory | None = None
) -> Check:
    """Of a tree or a linkage, from the values of all its symbols."""
    mechanism, contacts = tree.mechanism, []
    states = list(states)
    for name, force in tree.names.frictions.items():
        if name not in mechanism.bodies:
            contacts += [_rubbing(tree, name, values) for values in states]
            continue
        body, normal = mechanism.bodies[name], contact_force(tree, name, "N")
        assert isinstance(body.joint, Rough) and body.joint.friction is not None
        slip = body.joint.slip(body.shape)
        gain = rate(slip, mechanism.coordinates)
        for values in states:
            kinetic = evaluate(body.joint.friction, values)
            static = evaluate(body.joint.static_friction or body.joint.friction, values)
            pressure = 0.0 if normal is None else abs(values[normal])
            motion = evaluate(slip, values), evaluate(gain, values)
            contacts.append(
                RoughContact(values[force], kinetic * pressure, static * pressure, *motion)
            )
    return check_coulomb(contacts, creep_in(run))


def _rubbing(tree: Derivation, key: str, values: Mapping[Symbol, float]) -> RoughContact:
    """Each law as a textbook states it, and not in the one form that the solver takes."""
    element: Any = next(own for own in rubbing_in(tree.mechanism) if own.key == key)
    system, friction = tree.lagrange.configuration, values[tree.names.frictions[key]]
    slip, system_of = element.rubbing_speed(system), ByFreeBodies(tree)

    def limit(coefficient: Sum | None) -> float:
        if coefficient is None:
            given = element.torque if isinstance(element, PinFriction) else element.friction_force
            assert given is not None
            return evaluate(given, values)
        mu = evaluate(coefficient, values)
        if isinstance(element, PinFriction):
            assert element.radius is not None
            load = abs(system_of.joint_force(element.on).at(values))
            return load * evaluate(element.radius, values) * math.sin(math.atan(mu))
        index = tree.mechanism.constraints.index(element)
        force = evaluate(system_of.constraint_force(index)[0], values)
        if not isinstance(element, Band):
            return mu * abs(force)
        slack = min(abs(force), abs(force + friction))
        return slack * math.expm1(mu * evaluate(element.wrap, values))

    limits = limit(element.friction), limit(element.static_friction or element.friction)
    motion = evaluate(slip, values), evaluate(system.rate(slip), values)
    return RoughContact(friction, *limits, *motion)


def check_arm_friction(
    dynamics: ArmDynamics, instants: Iterable[Instant], run: Trajectory | None
) -> Check:
    contacts = (own for now in instants for own in _arm_contacts(dynamics, now))
    return check_coulomb(contacts, creep_in(run))


def _arm_contacts(dynamics: ArmDynamics, now: Instant) -> Iterator[RoughContact]:
    """At each free joint, with the friction of those that follow it."""
    arm, values = dynamics.arm, dynamics.values
    coupling = dynamics.rig.tree.coupling
    viscous = [evaluate(link.viscous, values) * now.rates[j] for j, link in enumerate(arm.links)]
    limits = [evaluate(link.coulomb, values) for link in arm.links] @ abs(coupling)
    for row, j in enumerate(arm.independent):
        if j in dynamics.free and limits[row]:
            dry = now.friction[j] - (viscous @ coupling)[row]
            yield RoughContact(dry, limits[row], limits[row], now.rates[j], now.accelerations[j])

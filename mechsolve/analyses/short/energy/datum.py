"""The datum of heights: a fixed pin about which every weight swings, or else where each starts."""

from mechsolve.algebra.tidy import compact
from mechsolve.figures.stated import Datum
from mechsolve.model.asked.energy import has_potential
from mechsolve.model.asked.interfaces import Mechanics
from mechsolve.model.fields import GROUND, Place
from mechsolve.model.joints import Pin, TrackRolling
from mechsolve.model.methods import Method


def rising(system: Mechanics) -> list[str]:
    """The bodies whose weights can do work."""
    mechanism, position = system.mechanism, system.kinematics.position
    return [
        name
        for name, body in mechanism.bodies.items()
        if mechanism.gravity and body.shape.mass
        if compact(position(body.com).y).has(mechanism.coordinates)
    ]


def pivot(system: Mechanics) -> Place | None:
    mechanism = system.mechanism
    roots = {list(mechanism.lineage(name))[-1] for name in rising(system)}
    joints = [mechanism.bodies[name].joint for name in roots]
    pins = {own.to for own in joints}
    swing = all(isinstance(own, Pin | TrackRolling) and own.to.body == GROUND for own in joints)
    return pins.pop() if swing and len(pins) == 1 else None


def drawn(system: Mechanics) -> Datum | None:
    """For the figure, where the file asks for this method and one level serves every weight."""
    mechanism, bodies = system.mechanism, rising(system)
    is_asked = any(own.method is Method.WORK_ENERGY for own in mechanism.questions)
    if not (is_asked and any(own.when for own in mechanism.posed)):
        return None
    storing = list(filter(has_potential, mechanism.forces))
    is_rough = any(getattr(own.joint, "friction", None) for own in mechanism.bodies.values())
    if (
        mechanism.events
        or not bodies
        or (not storing and (mechanism.forces or mechanism.motion or is_rough))
    ):
        return None  # the weights are then counted by their work
    if pivot(system):
        return Datum(list(mechanism.lineage(bodies[0]))[-1], at_pivot=True)
    return None if bodies[1:] else Datum(bodies[0], at_pivot=False)

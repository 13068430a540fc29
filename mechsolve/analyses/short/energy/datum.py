"""The datum of heights: a fixed pin about which every weight swings, or else where each starts."""

from mechsolve.algebra.tidy import compact
from mechsolve.model.asked.interfaces import Mechanics
from mechsolve.model.fields import GROUND, Place
from mechsolve.model.joints import Pin, TrackRolling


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

"""A bob on a cord is cut free with one tension."""

from mechsolve.algebra.tidy import tidy
from mechsolve.algebra.vectors import Vec
from mechsolve.derive.newton_euler.movement import RelativeKinematics
from mechsolve.model.contacts import Hold
from mechsolve.model.interfaces import Load, Reaction, Support
from mechsolve.model.joints import Pin
from mechsolve.model.mechanism import Body

CORD = "T"


def cord_support(movement: RelativeKinematics, body: Body, loads: list[Load]) -> Support | None:
    """One pull along the cord. None if a load has a moment about the bob."""
    joint = body.joint
    if not isinstance(joint, Pin) or joint.hold is not Hold.CORD or movement.mechanism.has_loops:
        return None
    bob = movement.position(body.com)
    if any(tidy(load.moment(bob)) for load in loads):
        return None
    outward = Vec.unit(movement.angle(body.name))
    return Support((outward, outward.left() * joint.sense), (Reaction(CORD, -outward),))

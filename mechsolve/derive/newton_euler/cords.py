"""A pendulum whose tension is asked for is cut free as a bob on a cord."""

from mechsolve.algebra.tidy import tidy
from mechsolve.algebra.vectors import Vec
from mechsolve.derive.newton_euler.movement import Movement
from mechsolve.model.faces import Load, Reaction, Support
from mechsolve.model.joints import Pin
from mechsolve.model.mechanism import Body, Mechanism
from mechsolve.model.questions import LetsGo, Question
from mechsolve.model.shapes import Pendulum

CORD = "T"


def cord_support(movement: Movement, body: Body, loads: list[Load]) -> Support | None:
    """One pull along the cord. None if a load or an inertia has a moment about the bob."""
    shape, joint, mechanism = body.shape, body.joint, movement.mechanism
    if not (isinstance(shape, Pendulum) and isinstance(joint, Pin) and _asked(mechanism, body)):
        return None
    plain = shape.mass and not shape.inertia and shape.point("com") == shape.point("end")
    if not plain or any(shape.point(joint.at)) or mechanism.has_loops:
        return None
    bob = movement.position(body.com)
    if any(tidy(load.moment(bob)) for load in loads):
        return None
    outward = Vec.unit(movement.angle(body.name))
    return Support((outward, outward.left() * joint.sense), (Reaction(CORD, -outward),))


def _asked(mechanism: Mechanism, body: Body) -> bool:
    questions = [q for q in mechanism.find or () if isinstance(q, Question)]
    return any(
        isinstance(part, Question | LetsGo)
        and part.quantity == "tension"
        and part.subject == body.name
        for question in questions
        for part in (question, question.when)
    )

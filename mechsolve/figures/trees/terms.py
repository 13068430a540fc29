"""What a figure and the text beside it must agree on: the arrows of a motion, and moment arms."""

from enum import StrEnum, auto

from mechsolve.algebra.vectors import Vec
from mechsolve.derive.newton_euler.free_bodies import FreeBody
from mechsolve.derive.newton_euler.movement import Term
from mechsolve.document.mathematics import Font, Name
from mechsolve.figures.trees.context import FigureContext
from mechsolve.model.fields import Place
from mechsolve.model.joints import Fixed, Pin

MOST_ARROWS = 5  # with more, what is carried from the parent is one arrow


class Order(StrEnum):
    POSITION = auto()
    VELOCITY = auto()
    ACCELERATION = auto()


def vector_name(drawing: FigureContext, place: Place, order: str) -> Name:
    """Of a point's position, velocity or acceleration."""
    letter = "r" if order == Order.POSITION else order[0]
    means = getattr(drawing.movement, order)(place)
    return Name(letter, drawing.letter(place) or "", font=Font.BOLD, means=means)


def carried_apart(
    drawing: FigureContext, place: Place, order: str
) -> tuple[list[Term], list[Term]]:
    """The terms that are drawn as the one vector of the joint's point, and the others."""
    body = drawing.mechanism.bodies[place.body]
    terms, carried = drawing.terms(place, order), drawing.terms(body.joint.to, order)
    many = len(drawing.terms(place, Order.ACCELERATION)) > MOST_ARROWS
    if (
        many
        and len(carried) > 1
        and terms[: len(carried)] == carried
        and drawing.letter(body.joint.to)
    ):
        return carried, terms[len(carried) :]
    return [], terms


def moment_arms(drawing: FigureContext, free: FreeBody) -> list[tuple[Place, Vec]]:
    """The pins whose forces have arms about the moment point, or G if moments are about a pin."""
    body, movement = free.body, drawing.movement
    if free.moment_point is None or not drawing.turns(body.name):
        return []
    places = [body.anchor] if isinstance(body.joint, Pin) else []
    if drawing.mechanism.gravity and body.shape.mass:
        places.append(body.com)
    children = drawing.mechanism.children(body.name)
    places += [child.joint.to for child in children if isinstance(child.joint, Pin | Fixed)]
    pivot = movement.position(free.moment_point)
    arms = ((place, (movement.position(place) - pivot).held()) for place in places)
    distinct = {repr(arm): (place, arm) for place, arm in arms if len(arm.parts) == 1}
    return list(distinct.values())[:2]

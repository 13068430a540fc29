"""Reads [turning], fits a level surface to its body, and refuses what these cannot tell."""

from collections.abc import Iterator, Mapping
from typing import Any

from mechsolve.algebra.rates import dot
from mechsolve.model.asked import Quantity
from mechsolve.model.faults import Fault
from mechsolve.model.fields import GROUND
from mechsolve.model.forces import Force, LevelSurface, TurningPlane
from mechsolve.model.joints import Pin, Slider
from mechsolve.model.mechanism import Body, Mechanism
from mechsolve.model.shapes import Block, Particle, Pendulum
from mechsolve.model.size import is_numeric
from mechsolve.spec.reader import FileReader

_PATH = ("turning",)
_OF_THE_POSE = {"value", "position", "distance", "angle", "extension", "length", "natural_length"}
_IN_THE_PLANE = {*_OF_THE_POSE, "tension", "friction", "normal", "reaction", "normal_position"}


def with_level_circles(
    reader: FileReader, data: dict[str, Any], bodies: Mapping[str, Body], forces: tuple[Force, ...]
) -> tuple[Force, ...]:
    found = list(forces)
    for index, force in enumerate(forces):
        if isinstance(force, LevelSurface) and not reader.faults:
            with reader.at("forces", index):
                found[index] = _under_its_body(force, data, bodies)
    if "turning" in data:
        reader.owner, reader.subscript = "", ""
        if plane := reader.element(TurningPlane, data["turning"], _PATH):
            masses = tuple((own.com, own.shape.mass) for own in bodies.values() if own.shape.mass)
            found.append(plane.model_copy(update={"masses": masses}))
    return tuple(found)


def _under_its_body(
    surface: LevelSurface, data: dict[str, Any], bodies: Mapping[str, Body]
) -> LevelSurface:
    if "gravity" in data:
        hint = "remove the top-level `gravity`, which pulls down the page"
        raise Fault("a mechanism on a level surface is seen from above", hint)
    body = bodies.get(surface.under)
    if body is None or not _is_a_particle(body):
        raise Fault("a level surface lies under a particle", "name a particle, block or pendulum")
    if surface.overtakes and not (isinstance(body.joint, Pin) and body.parent == GROUND):
        raise Fault("only a body that circles a fixed pin can be overtaken", "give the `rate`")
    return surface.model_copy(update={"mass": body.shape.mass})


def _is_a_particle(body: Body) -> bool:
    slides = isinstance(body.shape, Block) and isinstance(body.joint, Slider)
    return slides or (isinstance(body.shape, Particle | Pendulum) and not body.shape.inertia)


def refusals(mechanism: Mechanism) -> Iterator[Fault]:
    for index, force in enumerate(mechanism.forces):
        if isinstance(force, LevelSurface) and is_numeric(mechanism):
            message = "a level surface is not worked out for a large mechanism"
            yield Fault(message, "give its friction as a `drag`", ("forces", index))
    if (plane := mechanism.turning) is None:
        return
    for body in mechanism.bodies.values():
        if body.shape.mass and not _is_a_particle(body):
            hint = "use a particle, a pendulum or a sliding block, or give it mass = 0"
            yield Fault("in a turning plane, only particles can have mass", hint, body.path)
    if not plane.masses:
        yield Fault("nothing here has a mass", "give each body its `mass`", _PATH)
    elif plane.speed is not None and len(plane.masses) != 1:
        yield Fault("a `speed` is that of the one body with a mass", "give the `rate`", _PATH)
    if not mechanism.asks_only_questions or mechanism.events or is_numeric(mechanism):
        hint = "ask only questions in `find`, of a small mechanism with no events"
        yield Fault("a turning plane gets only a short solution", hint, _PATH)
    moves = bool(mechanism.motion or mechanism.followed or mechanism.simulation)
    moves |= any(mechanism.initial_value(dot(q)) for q in mechanism.coordinates)
    moves |= any(own.when or own.extreme for own in mechanism.posed)
    is_rough = any(getattr(own.joint, "friction", None) for own in mechanism.bodies.values())
    is_rough |= any(getattr(own, "friction", None) for own in mechanism.constraints)
    if moves and (is_rough or plane.speed is not None):
        message = "with friction or a `speed`, a turning plane is solved only at rest in that plane"
        yield Fault(message, "ask about steady circling, or the first instant", _PATH)
    for question in mechanism.posed:
        kind = _innermost(question.quantity).kind
        if kind not in _IN_THE_PLANE or (moves and kind in ("normal", "reaction")):
            hint = "ask for a coordinate or its rates; or make the `speed` or the `rate` unknown"
            message = f"the {kind.replace('_', ' ')} would lack its part across the turning plane"
            yield Fault(message, hint, question.path)
        elif question.when and _innermost(question.when.quantity).kind not in _IN_THE_PLANE:
            message = "this moment would be told by the motion within the turning plane alone"
            yield Fault(message, "mark it by a coordinate, its rate or t", question.path)


def _innermost(quantity: Quantity) -> Quantity:
    return (
        _innermost(own) if isinstance(own := getattr(quantity, "of", None), Quantity) else quantity
    )

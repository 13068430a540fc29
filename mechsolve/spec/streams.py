"""Lets a rocket's mass fall, and refuses streams where they are not worked out."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from mechsolve.algebra.sums import hold
from mechsolve.model.faults import Fault
from mechsolve.model.fields import GROUND
from mechsolve.model.forces import Force
from mechsolve.model.forces.streams import Rocket, Stream
from mechsolve.model.joints import Slider
from mechsolve.model.mechanism import Body, Mechanism
from mechsolve.model.shapes import Particle
from mechsolve.model.size import is_numeric
from mechsolve.spec.reader import FileReader


def with_falling_masses(
    reader: FileReader, bodies: dict[str, Body], forces: Iterable[Force]
) -> dict[str, Body]:
    found = dict(bodies)
    for index, force in enumerate(forces):
        if isinstance(force, Rocket) and force.at.body in found and not reader.faults:
            with reader.at("forces", index):
                found[force.at.body] = _burning(reader, found[force.at.body], force)
    return found


def _burning(reader: FileReader, body: Body, rocket: Rocket) -> Body:
    shape = body.shape
    slides = isinstance(body.joint, Slider) and body.parent == GROUND
    is_point = isinstance(shape, Particle) and not shape.inertia
    if not (slides or (is_point and shape.point(rocket.at.point) == shape.point("com"))):
        hint = "make it a particle, or put it on a `slider` to the ground"
        raise Fault("a body that loses mass must not turn", hint)
    if shape.full_mass:
        raise Fault("this body has a rocket already", "list both in one rocket's `exhausts`")
    left = shape.mass - rocket.propellant
    values = {name: own.value for name, own in reader.scope.parameters().items()}
    is_known = all(values.get(name) is not None for name in left.symbols)
    if not shape.mass or (is_known and reader.typical(left) <= 0):
        hint = "give the body's `mass` at the start, with its propellant"
        raise Fault("the propellant is not less than the body's mass", hint)
    masses = {"mass": hold(shape.mass - rocket.burnt), "full_mass": shape.mass}
    return replace(body, shape=shape.model_copy(update=masses))


def refusals(mechanism: Mechanism) -> Iterator[Fault]:
    later = (own for event in mechanism.events for own in event.start)
    for index, force in enumerate([*mechanism.forces, *later]):
        path = ("forces", min(index, max(len(mechanism.forces) - 1, 0)))
        if isinstance(force, Stream) and is_numeric(mechanism):
            message = f"a {force.kind} is not worked out for a large mechanism"
            yield Fault(message, "give it as a `force`", path)
        if not isinstance(force, Rocket):
            continue
        if mechanism.events or mechanism.has_loops:
            hint = "pose each stage as a problem of its own"
            yield Fault("a rocket is not followed through events, or in a closed loop", hint, path)
        elif not (mechanism.asks_only_questions and mechanism.has_numbers):
            hint = "give every symbol a value, and list only questions in `find`"
            yield Fault("a rocket gets only a short solution, in numbers", hint, path)

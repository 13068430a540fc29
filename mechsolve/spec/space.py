"""Reads particles in space.

Newton's law separates along fixed axes. So such a particle is its plan, which is a particle in
the plane, and its height, which is a second one on a straight guide. Both methods see only those.
"""

from collections.abc import Iterator, Mapping
from typing import Any

from mechsolve.algebra.sums import ZERO, Sum, hold
from mechsolve.algebra.trig import QUARTER
from mechsolve.model import dimensions as dim
from mechsolve.model.asked.in_space import AXES, Along, InSpace, Vector
from mechsolve.model.faults import Fault, KeyPath
from mechsolve.model.fields import GROUND, Place, Slot, choose
from mechsolve.model.forces import Force, ForceInSpace
from mechsolve.model.forces.cartesian import Cartesian, WeightInSpace
from mechsolve.model.joints import Free, Polar, Slider
from mechsolve.model.mechanism import Body, Mechanism, heights_of
from mechsolve.model.questions import Keyed
from mechsolve.model.shapes import Particle
from mechsolve.model.size import is_numeric
from mechsolve.spec.reader import FileReader

_VECTORS = {own.value: own for own in Vector}
_PARTS = {own.value: own for own in Along} | {"magnitude": Along.SIZE}
_MOTIONS = (Vector.POSITION, Vector.VELOCITY, Vector.ACCELERATION)
_PLANAR_TABLES = ("constraints", "contacts", "events", "supports", "turning")
KINDS = [*_VECTORS, "speed"]


def with_heights(
    reader: FileReader, data: dict[str, Any], bodies: dict[str, Body]
) -> dict[str, Body]:
    if not any(getattr(own.joint, "height", None) for own in bodies.values()):
        return bodies
    for key in (key for key in _PLANAR_TABLES if key in data):
        reader.faults.append(Fault(f"particles in space take no `{key}`", "remove it", (key,)))
    found = dict(bodies)
    for name, body in bodies.items():
        joint = body.joint
        is_plain = isinstance(joint, Free | Polar) and len(joint.coordinates) == 2
        is_plain = is_plain and getattr(joint, "sense", 1) == 1 and joint.to == Place(GROUND)
        if not (is_plain and isinstance(body.shape, Particle) and getattr(joint, "height", None)):
            hint = 'make it a particle on a `free` or `polar` joint to "ground", with a `height`'
            reader.faults.append(Fault("in space, every body is a free particle", hint, body.path))
            continue
        assert isinstance(joint, Free | Polar)
        guide = Slider.model_construct(to=joint.to, axis=QUARTER, coordinate=joint.height)
        found[f"{name}.z"] = Body(f"{name}.z", body.shape, guide, height_of=name)
        reader.in_space[name] = isinstance(joint, Polar)
    return found


def with_forces_in_space(
    reader: FileReader, bodies: Mapping[str, Body], forces: tuple[Force, ...], gravity: Sum
) -> tuple[Force, ...]:
    """Each knows its particle's height. The weights are among them, since they act along z."""
    heights, found = heights_of(bodies), list(forces)
    for index, force in enumerate(forces):
        if isinstance(force, Cartesian) and force.at.body in heights:
            found[index] = force.model_copy(update={"height": heights[force.at.body].com})
        elif heights:
            hint = 'put a "force-in-space" or a "potential" on a particle'
            reader.faults.append(Fault("this force cannot act in space", hint, ("forces", index)))
        elif isinstance(force, ForceInSpace):
            hint = 'give its joint a `height`, or use type = "force"'
            reader.faults.append(Fault("this body keeps to the plane", hint, ("forces", index)))
    for name, own in heights.items():
        if weight := hold(own.shape.mass) * hold(gravity):
            keys: dict[str, Any] = {"at": Place(name), "components": (ZERO, ZERO, -weight)}
            found.append(WeightInSpace.model_construct(height=own.com, **keys))
    return tuple(found)


def by_components(reader: FileReader, raw: dict[str, Any]) -> list[dict[str, Any]]:
    """A vector in space is asked for as its three components."""
    if not reader.in_space or "component" in raw or not raw.keys() & _VECTORS.keys():
        return [raw]
    return [
        raw | {"component": axis} | ({"name": f"{raw['name']}_{axis}"} if "name" in raw else {})
        for axis in AXES
    ]


def answers_by_components(
    reader: FileReader, answers: dict[KeyPath, Keyed]
) -> dict[KeyPath, Keyed]:
    found: dict[KeyPath, Keyed] = {}
    for path, (key, answer) in answers.items():
        if reader.in_space and len(path) == 1 and isinstance(answer, list) and len(answer) == 3:
            for axis, own in zip(AXES, answer, strict=True):
                found[(f"{path[0]}_{axis}",)] = Keyed(f"{key}_{axis}", own)
        else:
            found[path] = answers[path]
    return found


def read_in_space(reader: FileReader, kind: str, raw: object, fields: dict[str, Any]) -> InSpace:
    """It takes its own keys out of the `fields`."""
    if kind not in KINDS:
        message = f"the {kind.replace('_', ' ')} is not worked out in space"
        raise Fault(message, f"ask for a `value`, or for one of {', '.join(KINDS)}")
    vector = _VECTORS.get(kind, Vector.VELOCITY)
    if kind == "speed" and "component" in fields:
        raise Fault("a speed has no components", "ask for the `velocity`")
    part = fields.pop("component", "size")
    along, subject = choose(part, _PARTS), _particle(reader, raw)
    keys: dict[str, Any] = {"of_three": isinstance(part, Along)}
    if along in (Along.RADIAL, Along.TRANSVERSE) and not reader.in_space[subject.body]:
        raise Fault(f"a {along} component needs a `polar` joint", 'ask for "x", "y" or "z"')
    if along is Along.SIZE and kind != "speed" and (fields.get("mean") or "since" in fields):
        raise Fault("in space, a change or a mean is taken by components", "remove `component`")
    if "relative_to" in fields:
        if vector not in _MOTIONS:
            raise Fault("in space, only a motion can be relative", "remove `relative_to`")
        keys["other"] = _particle(reader, fields.pop("relative_to"))
    if vector is Vector.ANGULAR_MOMENTUM:
        keys["pole"] = _pole(reader, fields.pop("about", GROUND))
    return InSpace.model_construct(subject=subject, vector=vector, along=along, **keys)


def _particle(reader: FileReader, raw: object) -> Place:
    if (place := reader.place(raw)).body not in reader.in_space:
        raise Fault(f'"{raw}" is no particle in space', f"name one of {', '.join(reader.in_space)}")
    return Place(place.body)


def _pole(reader: FileReader, raw: object) -> tuple[Sum, ...]:
    if raw == GROUND:
        return ZERO, ZERO, ZERO
    if not isinstance(raw, list) or len(raw) != 3:
        raise Fault("this is no point in space", 'write about = "ground", or [x, y, z]')
    return tuple(reader.value(own, Slot(dim.LENGTH, "offset", "d")) for own in raw)


def refusals(mechanism: Mechanism) -> Iterator[Fault]:
    if mechanism.heights and not mechanism.asks_only_questions:
        yield Fault("particles in space get only a short solution", "ask questions in `find`")
    if any(isinstance(own, Cartesian) for own in mechanism.forces) and is_numeric(mechanism):
        message = "a potential is not worked out for a large mechanism"
        yield Fault(message, "give it as forces", ("forces",))
    for question in mechanism.posed if mechanism.heights else ():
        own = getattr(question.quantity, "of", question.quantity)
        needs_mass = isinstance(own, InSpace) and own.vector not in (*_MOTIONS, Vector.GRADIENT)
        if needs_mass and not mechanism.shape(own.subject.body).mass:
            yield Fault("this particle has no mass", "give it its `mass`", question.path)

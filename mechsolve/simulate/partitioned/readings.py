"""The quantities that a question may ask for, read from snapshots."""

import cmath
from collections.abc import Callable
from typing import NamedTuple

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.sums import Sum, symbol
from mechsolve.model import dimensions as dim
from mechsolve.model.dimensions import Dimension
from mechsolve.model.faces import Turn
from mechsolve.model.faults import Fault, suggestion
from mechsolve.model.fields import Place
from mechsolve.model.forces import Connector, Contact, Torsion, Track
from mechsolve.model.joints import Pin, Roller
from mechsolve.model.mechanism import Mechanism
from mechsolve.model.shapes import Link
from mechsolve.simulate.partitioned.frames import PARENT_ANGLE
from mechsolve.simulate.partitioned.snapshot import Snapshot


class Reading(NamedTuple):
    """A scalar, or a vector x + iy."""

    read: Callable[[Snapshot], float | complex]
    dimension: Dimension | None
    is_force: bool = False  # of a joint or a constraint

    def size(self, snapshot: Snapshot) -> float:
        value = self.read(snapshot)
        return abs(value) if isinstance(value, complex) else value


class Indeterminate(Fault):
    def __init__(self) -> None:
        hint = "rigid bodies can share this load in many ways; remove the redundant constraint"
        super().__init__("this force is statically indeterminate", hint)


def _known(value: complex | None) -> complex:
    if value is None:
        raise Indeterminate
    return value


def reading(
    mechanism: Mechanism, quantity: str, subject: Place | Sum | str, dimension: Dimension | None
) -> Reading:
    if isinstance(subject, Sum):
        return Reading(lambda s: evaluate(subject, s.values), dimension)
    if isinstance(subject, Place):
        return {
            "velocity": Reading(lambda s: s.velocity(subject), dim.SPEED),
            "speed": Reading(lambda s: abs(s.velocity(subject)), dim.SPEED),
            "acceleration": Reading(lambda s: s.acceleration(subject), dim.ACCELERATION),
        }[quantity]
    match quantity:
        case "angular_velocity":
            return Reading(lambda s: s.omega(subject), dim.RATE)
        case "angular_acceleration":
            return Reading(lambda s: s.alpha(subject), dim.RATE**2)
        case "reaction":
            return Reading(lambda s: _known(s.reactions[subject]), dim.FORCE, True)
        case "tension":
            return _tension(mechanism, subject)
        case "drive":
            return _drive(mechanism, subject)
        case "least_mu":
            if not isinstance(mechanism.bodies[subject].joint, Roller):
                hint = "`least_mu` is for a body on a rolling joint"
                raise Fault(f'"{subject}" does not roll', hint)
            f, n = (_contact(mechanism, subject, word) for word in ("friction", "normal"))
            return Reading(lambda s: abs(f.size(s) / n.size(s)), dim.NUMBER, True)
    return _contact(mechanism, subject, quantity)


def wheel_load(mechanism: Mechanism, wheel: str) -> Reading | None:
    """The normal force of the terrain."""
    places = [
        (index, force.wheels.index(wheel))
        for index, force in enumerate(mechanism.forces)
        if isinstance(force, Contact) and wheel in force.wheels
    ]
    return Reading(lambda s: sum(s.efforts[i][k] for i, k in places), dim.FORCE) if places else None


def _contact(mechanism: Mechanism, name: str, quantity: str) -> Reading:
    if quantity == "normal" and (load := wheel_load(mechanism, name)):
        return load
    body = mechanism.bodies[name]
    if quantity == "friction" and getattr(body.joint, "friction", None):
        return Reading(lambda s: _known(s.frictions.get(name, 0.0)).real, dim.FORCE, True)
    reactions = body.joint.support(Turn(Sum.of(PARENT_ANGLE)), body.shape).reactions
    stem = "N" if quantity == "normal" else "f"
    direction = next((reaction.direction for reaction in reactions if reaction.stem == stem), None)
    if direction is None:
        hint = f'ask for the whole force with reaction = "{name}"'
        raise Fault(f'the joint of "{name}" has no {quantity} force', hint)

    def component(snapshot: Snapshot) -> float:
        along = direction.at(snapshot.values | {PARENT_ANGLE: snapshot.angle(body.parent)})
        return (_known(snapshot.reactions[name]) / along).real

    return Reading(component, dim.FORCE, True)


def constraint_force(index: int) -> Reading:
    def force(snapshot: Snapshot) -> float | complex:
        first, *second = map(_known, snapshot.constraint_forces[index])
        return first + 1j * second[0] if second else first

    return Reading(force, dim.FORCE, True)


def _tension(mechanism: Mechanism, name: str) -> Reading:
    forces = {f.name: i for i, f in enumerate(mechanism.forces) if f.name}
    constraints = {c.name: i for i, c in enumerate(mechanism.constraints) if c.name}
    if name in constraints:
        return constraint_force(constraints[name])
    if name in forces and isinstance(force := mechanism.forces[forces[name]], Connector | Track):
        return Reading(lambda s: max(s.efforts[forces[name]]), dim.FORCE)
    if name in forces and isinstance(force, Torsion):
        return Reading(lambda s: s.efforts[forces[name]][0], dim.TORQUE)
    body = mechanism.bodies.get(name)
    pinned = body and isinstance(body.joint, Pin) and not any(body.shape.point(body.joint.at))
    if body and pinned and isinstance(body.shape, Link):
        return Reading(
            lambda s: (_known(s.reactions[name]) * cmath.rect(-1, -s.angle(name))).real,
            dim.FORCE,
            True,
        )
    hint = "give the cable or spring a `name`, or name a pendulum"
    raise Fault(
        f'nothing named "{name}" has a tension', suggestion(name, [*forces, *constraints], hint)
    )


def _drive(mechanism: Mechanism, name: str) -> Reading:
    if (q := symbol(name)) not in mechanism.motion:
        raise Fault(f'"{name}" is not a prescribed coordinate', "a drive is what [motion] takes")
    return Reading(lambda s: _known(s.drives[q]), dim.ENERGY / mechanism.coordinates[q])

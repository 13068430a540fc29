"""Kinetic, potential and mechanical energy: of a body, of several, or of all."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

from mechsolve.algebra.sums import HALF, ZERO, Sum, hold, total
from mechsolve.model import dimensions as dim
from mechsolve.model.asked.base import Letter, Quantity, Words
from mechsolve.model.asked.interfaces import Marks, Mechanics, Observed, Wording
from mechsolve.model.dimensions import Dimension
from mechsolve.model.faults import Fault, suggestion
from mechsolve.model.fields import GROUND, Place, Reader, Slot, read, worked_out
from mechsolve.model.forces import Force, NumericForce, Spring, TorsionSpring
from mechsolve.model.quantities import Unit

if TYPE_CHECKING:
    from mechsolve.model.mechanism import Body, Mechanism

ALL, GRAVITY, SPRINGS = "all", "gravity", "springs"


def _level(reader: Reader, raw: object) -> Place | Sum:
    if str(raw).partition(".")[0].strip().lower() == GROUND:
        return reader.place(raw)
    return reader.value(raw, Slot(dim.LENGTH, "height of the datum", "h"))


Level = Annotated[Place | Sum, read(_level)]  # a point of the ground, or a height


def has_potential(force: Force) -> bool:
    return type(force).potential is not Force.potential


class OfMembers(Quantity):
    """Its subject is names: of bodies, of forces, or for a group of either."""

    subject: tuple[str, ...] = worked_out(None)

    @classmethod
    def read_subject(cls, reader: Reader, raw: object) -> tuple[str, ...]:
        if raw == []:
            raise Fault("the list is empty", f'name a body, or write "{ALL}"')
        return tuple(map(reader.reference, raw if isinstance(raw, list) else [raw]))

    def choices(self, mechanism: Mechanism) -> dict[str, list[Body | Force]]:
        """What each name stands for."""
        bodies = mechanism.bodies
        return {ALL: [*bodies.values()], **{name: [body] for name, body in bodies.items()}}

    def members(self, mechanism: Mechanism) -> list[Body | Force]:
        choices = self.choices(mechanism)
        for name in self.subject:
            if name not in choices:
                what = self.kind.replace("_", " ")
                raise Fault(f'nothing named "{name}" has {what}', suggestion(name, choices))
        return list({id(own): own for name in self.subject for own in choices[name]}.values())

    def bodies(self, mechanism: Mechanism) -> list[Body]:
        return [own for own in self.members(mechanism) if not isinstance(own, Force)]

    def words(self, page: Wording, at_extreme: bool) -> Words:
        known = page.mechanism.bodies
        named = [own for own in self.subject if own not in known]
        groups = [own for own in named if own in (ALL, GRAVITY, SPRINGS)]
        facts = {
            "bodies": tuple(page.noun(own) for own in self.subject if own in known),
            "forces": tuple(own.replace("_", " ") for own in named if own not in groups),
            "groups": tuple(groups),
        }
        return Words(f"asked.{self.kind}", facts)


class Energy(OfMembers):
    def dimension(self, mechanism: Mechanism) -> Dimension:
        return dim.ENERGY

    def unit(self, mechanism: Mechanism) -> Unit:
        return mechanism.units.energy

    def mark(self, marks: Marks) -> str:
        first, *others = self.subject
        return "" if others or first == ALL else marks.of_body(first)


class KineticEnergy(Energy):
    kind = "kinetic_energy"
    is_kinematic = True

    def formula(self, system: Mechanics) -> Sum:
        return total(kinetic(system, body) for body in self.bodies(system.mechanism))

    def second_opinion(self, seen: Observed) -> float:
        return sum(_kinetic_seen(seen, body) for body in self.bodies(seen.mechanism))

    def letter(self, marks: Marks) -> Letter:
        return Letter("T", self.mark(marks))


class PotentialEnergy(Energy):
    """A body's is that of its weight, and a spring's is zero where it is unstretched."""

    kind = "potential_energy"
    is_kinematic = True
    datum: Level = ZERO

    def choices(self, mechanism: Mechanism) -> dict[str, list[Body | Force]]:
        storing = list(filter(has_potential, mechanism.forces))
        found: dict[str, list[Body | Force]] = {
            GRAVITY: [*mechanism.bodies.values()],
            SPRINGS: [own for own in storing if isinstance(own, Spring | TorsionSpring)],
        }
        found |= {own.name: [own] for own in storing if own.name}
        found |= super().choices(mechanism)
        return found if ALL in mechanism.bodies else found | {ALL: [*found[ALL], *storing]}

    def forces(self, mechanism: Mechanism) -> list[Force]:
        found = [own for own in self.members(mechanism) if isinstance(own, Force)]
        for own in found:
            if isinstance(own, NumericForce):
                hint = f'name what counts, as in ["{GRAVITY}", "{SPRINGS}"]'
                raise Fault(f"the energy that a {own.kind} stores cannot be asked for", hint)
        return found

    def height_of_datum(self, mechanism: Mechanism) -> Sum:
        datum = self.datum
        return mechanism.ground.point(datum.point)[1] if isinstance(datum, Place) else datum

    def formula(self, system: Mechanics) -> Sum:
        mechanism = system.mechanism
        datum = self.height_of_datum(mechanism)
        moments = (
            hold(body.shape.mass) * hold(system.position(body.com).y - datum)
            for body in self.bodies(mechanism)
        )
        stored = total(map(system.potential, self.forces(mechanism)))
        return total(moments) * hold(mechanism.gravity) + stored

    def second_opinion(self, seen: Observed) -> float:
        mechanism, datum = seen.mechanism, self.datum
        level = seen.position(datum).imag if isinstance(datum, Place) else seen.number(datum)
        found = sum(map(seen.potential, self.forces(mechanism)))
        for body in self.bodies(mechanism):
            weight = seen.number(body.shape.mass * mechanism.gravity)
            found += weight * (seen.position(body.com).imag - level)
        return found

    def letter(self, marks: Marks) -> Letter:
        members = self.members(marks.mechanism)
        if not any(isinstance(own, Force) for own in members):
            return Letter("V", "" if self.subject == (ALL,) else "g")
        elastic = all(isinstance(own, Spring | TorsionSpring) for own in members)
        return Letter("V", "e" if elastic else "")


class MechanicalEnergy(PotentialEnergy):
    kind = "mechanical_energy"

    def formula(self, system: Mechanics) -> Sum:
        moving = total(kinetic(system, body) for body in self.bodies(system.mechanism))
        return moving + super().formula(system)

    def second_opinion(self, seen: Observed) -> float:
        moving = sum(_kinetic_seen(seen, body) for body in self.bodies(seen.mechanism))
        return moving + super().second_opinion(seen)

    def letter(self, marks: Marks) -> Letter:
        return Letter("E")


def kinetic(system: Mechanics, body: Body) -> Sum:
    velocity, omega = system.velocity(body.com), system.omega(body.name)
    shape = body.shape
    return HALF * (hold(shape.mass) * velocity.dot(velocity) + hold(shape.inertia) * omega**2)


def _kinetic_seen(seen: Observed, body: Body) -> float:
    mass, inertia = seen.number(body.shape.mass), seen.number(body.shape.inertia)
    return (mass * abs(seen.velocity(body.com)) ** 2 + inertia * seen.omega(body.name) ** 2) / 2

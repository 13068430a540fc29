"""The mass, the centre of mass, the moment of inertia and the radius of gyration."""

from __future__ import annotations

import cmath
import math
from typing import TYPE_CHECKING, Annotated

from mechsolve.algebra.sums import Sum, hold, root, total
from mechsolve.algebra.vectors import Vec, vector_sum
from mechsolve.model import dimensions as dim
from mechsolve.model.asked.base import Letter, OfBody, Quantity, Words
from mechsolve.model.asked.interfaces import Marks, Mechanics, Observed, Wording
from mechsolve.model.composite import Composite
from mechsolve.model.composite.part import squared
from mechsolve.model.dimensions import Dimension
from mechsolve.model.faults import Fault
from mechsolve.model.fields import Place, Reader, read, worked_out

if TYPE_CHECKING:
    from mechsolve.model.mechanism import Mechanism

AXIS = "axis"


class MassProperty(Quantity):
    """Of one body, or of several together."""

    is_kinematic = True
    subject: tuple[str, ...] = worked_out(())

    @classmethod
    def read_subject(cls, reader: Reader, raw: object) -> tuple[str, ...]:
        listed = raw if isinstance(raw, list) and raw else [raw]
        return tuple(dict.fromkeys(OfBody.read_subject(reader, own) for own in listed))

    def masses(self, mechanism: Mechanism) -> list[Sum]:
        masses = [mechanism.shape(body).mass for body in self.subject]
        sized = any(
            isinstance(mechanism.shape(body), Composite) and not mass
            for body, mass in zip(self.subject, masses, strict=True)
        )
        if sized or not any(masses):
            raise Fault("this needs a mass, and none is given", "give a `mass` or a `density`")
        return masses

    def amounts(self, mechanism: Mechanism) -> list[Sum]:
        """One uniform body needs no mass: its size serves."""
        shape = mechanism.shape(self.subject[0])
        if isinstance(shape, Composite) and not self.subject[1:]:
            return [shape.amount]
        return self.masses(mechanism)

    def centre(self, system: Mechanics) -> Vec:
        places = [system.position(Place(body, "com")) for body in self.subject]
        if not places[1:]:
            return places[0]
        masses = self.masses(system.mechanism)
        moment = vector_sum(place.held() * mass for place, mass in zip(places, masses, strict=True))
        return moment.held() * total(masses) ** -1

    def weighed(self, seen: Observed) -> list[tuple[float, complex, float]]:
        """Each body's amount, centre and central inertia; by quadrature, where it has parts."""
        found = []
        for body in self.subject:
            shape = seen.mechanism.shape(body)
            mass, inertia = seen.number(shape.mass), seen.number(shape.inertia)
            centre = seen.position(Place(body, "com"))
            if isinstance(shape, Composite):
                cloud, turn = shape.cloud(seen.number), cmath.rect(1, seen.angle(body))
                mass = cloud.total
                if shape.given_com is None:
                    centre = seen.position(Place(body)) + turn * cloud.centre
                if not shape.states_inertia:
                    inertia = cloud.inertia(cloud.centre)
            found.append((mass, centre, inertia))
        return found

    def seen_centre(self, seen: Observed) -> complex:
        bodies = self.weighed(seen)
        if not bodies[1:]:
            return bodies[0][1]
        return sum(mass * centre for mass, centre, _ in bodies) / sum(own[0] for own in bodies)

    def words(self, page: Wording, at_extreme: bool) -> Words:
        return Words(f"masses.{self.kind}", {"bodies": list(map(page.noun, self.subject))})


class Mass(MassProperty):
    kind = "mass"

    def dimension(self, mechanism: Mechanism) -> Dimension:
        return dim.MASS

    def formula(self, system: Mechanics) -> Sum:
        return total(self.masses(system.mechanism))

    def second_opinion(self, seen: Observed) -> float:
        return sum(mass for mass, _, _ in self.weighed(seen))

    def letter(self, marks: Marks) -> Letter:
        return Letter("m", "tot")


class CentreOfMass(MassProperty):
    """From the ground's origin."""

    kind = "centre_of_mass"

    def dimension(self, mechanism: Mechanism) -> Dimension:
        return dim.LENGTH

    def formula(self, system: Mechanics) -> Vec:
        return self.centre(system)

    def second_opinion(self, seen: Observed) -> complex:
        return self.seen_centre(seen)

    def letter(self, marks: Marks) -> Letter:
        return Letter("r", "G")


def _pole(reader: Reader, raw: object) -> Place | str:
    return AXIS if str(raw).strip().lower() == AXIS else reader.place(raw)


class Inertia(MassProperty):
    """About the normal through a point, by default the centre of mass; or about its own axis."""

    kind = "inertia"
    about: Annotated[Place | str, read(_pole)] | None = None

    def dimension(self, mechanism: Mechanism) -> Dimension:
        return dim.INERTIA

    def formula(self, system: Mechanics) -> Sum:
        self.masses(system.mechanism)
        return self.second_moment(system)

    def solid(self, mechanism: Mechanism) -> Composite:
        shape = mechanism.shape(self.subject[0])
        if self.subject[1:] or not isinstance(shape, Composite) or shape.states_inertia:
            hint = "ask `about` a point, or make one body of solids of revolution"
            raise Fault("only a solid of revolution has an axis of its own", hint)
        return shape

    def second_moment(self, system: Mechanics) -> Sum:
        mechanism = system.mechanism
        if self.about == AXIS:
            solid = self.solid(mechanism)
            return total(map(solid.axial_moment, solid.parts))
        pole = system.position(self.about) if isinstance(self.about, Place) else self.centre(system)
        terms = []
        for body, amount in zip(self.subject, self.amounts(mechanism), strict=True):
            shape = mechanism.shape(body)
            central = shape.inertia if shape.mass else getattr(shape, "central", shape.inertia)
            arm = system.position(Place(body, "com")) - pole
            terms.append(central + hold(amount) * squared(arm))
        return total(terms)

    def second_opinion(self, seen: Observed) -> float:
        if self.about == AXIS:
            solid = self.solid(seen.mechanism)
            cloud, lead = solid.cloud(seen.number), solid.own_axis
            through = complex(*map(seen.number, lead.at))
            if lead.end_on:
                return cloud.inertia(through)
            return cloud.inertia_along(through, seen.number(lead.heading))
        about = self.about
        pole = seen.position(about) if isinstance(about, Place) else self.seen_centre(seen)
        return sum(own + mass * abs(centre - pole) ** 2 for mass, centre, own in self.weighed(seen))

    @property
    def places(self) -> tuple[Place, ...]:
        return (self.about,) if isinstance(self.about, Place) else ()

    def mark(self, marks: Marks) -> str:
        if isinstance(self.about, Place):
            return marks.of_point(self.about)
        return "a" if self.about else "G"

    def letter(self, marks: Marks) -> Letter:
        return Letter("I", self.mark(marks))

    def words(self, page: Wording, at_extreme: bool) -> Words:
        key, arguments = super().words(page, at_extreme)
        point = page.point(self.about) if isinstance(self.about, Place) else None
        return Words(key, arguments | {"point": point, "axial": self.about == AXIS})


class RadiusOfGyration(Inertia):
    kind = "radius_of_gyration"

    def dimension(self, mechanism: Mechanism) -> Dimension:
        return dim.LENGTH

    def formula(self, system: Mechanics) -> Sum:
        return root(hold(self.second_moment(system)) / total(self.amounts(system.mechanism)))

    def second_opinion(self, seen: Observed) -> float:
        mass = sum(mass for mass, _, _ in self.weighed(seen))
        return math.sqrt(super().second_opinion(seen) / mass)

    def letter(self, marks: Marks) -> Letter:
        return Letter("k", self.mark(marks))


MASS_PROPERTIES = (Mass, CentreOfMass, Inertia, RadiusOfGyration)

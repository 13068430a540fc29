"""The page of a mechanism that is solved in numbers."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property

from mechsolve.analyses.mechanism_page import MechanismPage
from mechsolve.analyses.partitioned.cartesian import Cartesian
from mechsolve.document.mathematics import Name
from mechsolve.document.numbers import RADIAN
from mechsolve.document.words import Phrase
from mechsolve.figures.partitioned.context import NumericContext
from mechsolve.model import dimensions as dim
from mechsolve.model.dimensions import Dimension
from mechsolve.model.fields import Place
from mechsolve.model.forces import AppliedForce, AppliedTorque, Contact
from mechsolve.model.naming import authors_letters, spot
from mechsolve.model.quantities import Unit
from mechsolve.verify.checks import Check
from mechsolve.verify.partitioned.solution import NumericSolution

_PLACES = (("x", "y"), ("X", "Y"), ("xi", "eta"), ("px", "py"))
_ANGLES = (("phi",), ("theta",), ("psi",), ("Theta",), ("Psi",), ("vartheta",))


def cartesian_stems(page: MechanismPage, numbers: Iterable[int]) -> dict[str, str]:
    """Letters for the bodies' x, y and angle. Each is taken, with every body's number."""
    endings = ["", *(f"_{number}" for number in numbers)]
    stems: list[str] = []
    for choices in (_PLACES, _ANGLES):
        names = {own: [stem + ending for stem in own for ending in endings] for own in choices}
        free = (own for own in choices if all(map(page.namer.is_free, names[own])))
        chosen = next(free, choices[-1])
        for name in names[chosen]:
            page.namer.fresh(name)
        stems += chosen
    return dict(zip(("x", "y", "angle"), stems, strict=True))


class NumericPage(MechanismPage):
    def __init__(
        self, solution: NumericSolution, checks: list[Check], number: int, sections: Sequence[str]
    ) -> None:
        super().__init__(solution.mechanism, checks, number, sections)
        self.solution, self.mechanism = solution, solution.mechanism
        self.start = solution.engine.start
        self._letters = authors_letters(self.mechanism)
        for letter in self._letters.values():
            self.namer.fresh(letter.name)
        self.numbers = {name: index for index, name in enumerate(self.mechanism.bodies, 1)}
        self.stems = cartesian_stems(self, self.numbers.values())

    @cached_property
    def drawing(self) -> NumericContext:
        return NumericContext(self.solution, self)

    @cached_property
    def cartesian(self) -> Cartesian:
        return Cartesian(self, self.start, self.numbers, self.stems)

    def letter(self, place: Place) -> Name | None:
        letter = self._letters.get(spot(self.mechanism, place))
        return None if letter is None else Name.of(letter.name)

    def turns(self, body: str) -> bool:
        joints = (self.mechanism.bodies[name].joint for name in self.mechanism.lineage(body))
        return any(joint.kind not in ("slider", "fixed", "path") for joint in joints)

    @cached_property
    def loads(self) -> dict[int, Name]:
        """A name for each applied force and torque, by its index."""
        forces, found = self.mechanism.forces, {}
        for index, force in enumerate(forces):
            if isinstance(force, AppliedForce | AppliedTorque):
                stem = "F" if isinstance(force, AppliedForce) else "tau"
                several = sum(other.kind == force.kind for other in forces) > 1
                if force.value.lone_symbol is not None:
                    found[index] = self.name(force.value.lone_symbol)
                else:
                    found[index] = self.fresh(f"{stem}_1" if several else stem, means=force.value)
        return found

    @cached_property
    def wheels(self) -> list[str]:
        """Those that meet a terrain."""
        contacts = (force for force in self.mechanism.forces if isinstance(force, Contact))
        return [wheel for contact in contacts for wheel in contact.wheels]

    def wheel_load(self, wheel: str) -> Name:
        """Marked by the number in the wheel's name, if those tell the wheels apart."""
        marks = [re.sub(r".*?(\d*)$", r"\1", name, count=1) for name in self.wheels]
        distinct = all(marks) and len(set(marks)) == len(marks)
        return Name("N", marks[self.wheels.index(wheel)] if distinct else str(self.numbers[wheel]))

    def point_name(self, place: Place) -> Phrase:
        """Without its body; empty for the body's origin."""
        words = re.sub("[_-]", " ", place.point)
        return Phrase("places.name", letter=self.letter(place), words=words)

    def point(self, place: Place) -> Phrase:
        """By its letter alone, if no other point has the same."""
        own = self._letters.get(spot(self.mechanism, place))
        if own is not None and list(self._letters.values()).count(own) == 1:
            return self.point_name(place)
        return Phrase("places.point", body=self.noun(place.body), name=self.point_name(place))

    def unit(self, dimension: Dimension | None) -> Unit:
        """A rate is never in the rpm of some other quantity, and an angle has its unit named."""
        if dimension and dimension.time and not dimension.mass:
            return self.mechanism.units.coherent(dimension)
        unit = super().unit(dimension)
        radians = dimension == dim.ANGLE and (not unit.text or self._prefers_radians)
        return RADIAN if radians else unit

    @cached_property
    def _prefers_radians(self) -> bool:
        given, coordinates = self.mechanism.initial, self.mechanism.coordinates
        angles = [given[q] for q, own in coordinates.items() if own == dim.ANGLE and q in given]
        return any(a.value and a.written and a.written.unit.text in ("", "rad") for a in angles)

    def data_unit(self, dimension: Dimension) -> Unit:
        """The one in which the author most often typed such a number."""
        typed = Counter(
            parameter.written.unit
            for parameter in self.mechanism.parameters.values()
            if parameter.made_up and parameter.dimension == dimension and parameter.written
        )
        units = (unit for unit, _ in typed.most_common() if unit.text)
        return next(units, self.mechanism.units.coherent(dimension))

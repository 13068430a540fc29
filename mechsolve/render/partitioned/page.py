"""The sheet of a mechanism that is solved in numbers."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from sympy import Symbol, exp

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.rates import ddot
from mechsolve.algebra.sums import Sum
from mechsolve.algebra.tidy import simplest
from mechsolve.analyses.partitioned.page import NumericPage as NewPage
from mechsolve.document.numbers import handy_unit
from mechsolve.model import dimensions as dim
from mechsolve.model.dimensions import Dimension
from mechsolve.model.fields import GROUND, Place
from mechsolve.model.forces import AppliedForce, AppliedTorque, Contact, Track
from mechsolve.model.naming import authors_letters, spot
from mechsolve.model.quantities import Unit
from mechsolve.render.partitioned.cartesian import Cartesian
from mechsolve.render.tex import numbers
from mechsolve.render.tex.notation import symbol_tex
from mechsolve.render.tex.printer import Printer, unmarked
from mechsolve.render.tex.text import escape
from mechsolve.render.words import MechanismSheet
from mechsolve.verify.checks import Check
from mechsolve.verify.partitioned.solution import NumericSolution


class NumericPage(MechanismSheet):
    def __init__(
        self, solution: NumericSolution, checks: list[Check], number: int, sections: Sequence[str]
    ) -> None:
        super().__init__(solution.mechanism, checks, number, sections)
        self.solution, self.mechanism = solution, solution.mechanism
        self.start = solution.engine.start
        self._letters = authors_letters(self.mechanism)
        for letter in self._letters.values():
            self.namer.fresh(letter.name)
        self.cartesian = Cartesian(self, self.start.model)
        self.printed: set[Symbol] = set()  # the statement must give each of them a value

    def new_page(self) -> object:
        return NewPage(self.solution, self.checks, self.number, self.sections)

    def letter(self, place: Place) -> str | None:
        letter = self._letters.get(spot(self.mechanism, place))
        return None if letter is None else symbol_tex(letter.name)

    def turns(self, body: str) -> bool:
        joints = (self.mechanism.bodies[name].joint for name in self.mechanism.lineage(body))
        return any(joint.kind not in ("slider", "fixed", "path") for joint in joints)

    @cached_property
    def tracks(self) -> list[Track]:
        return [force for force in self.mechanism.forces if isinstance(force, Track)]

    @cached_property
    def wheels(self) -> list[str]:
        """Those that meet a terrain."""
        return [
            w for force in self.mechanism.forces if isinstance(force, Contact) for w in force.wheels
        ]

    def wheel_load(self, wheel: str) -> str:
        """Marked by the number in the wheel's name, if those tell the wheels apart."""
        marks = [re.sub(r".*?(\d*)$", r"\1", name) for name in self.wheels]
        distinct = all(marks) and len(set(marks)) == len(marks)
        mark = marks[self.wheels.index(wheel)] if distinct else self.cartesian.numbers[wheel]
        return f"N_{{{mark}}}"

    def drive(self, q: Symbol) -> str:
        return f"Q_{{{symbol_tex(q.name)}}}"

    @property
    def accelerations(self) -> list[str]:
        return [self.tex(ddot(q)) for q in self.mechanism.coordinates]

    @cached_property
    def loads(self) -> dict[int, str]:
        """A symbol for each applied force and torque, by its index."""
        found = {}
        for index, force in enumerate(self.mechanism.forces):
            if isinstance(force, AppliedForce | AppliedTorque):
                stem = "F" if force.kind == "force" else "tau"
                named = force.value.lone_symbol is not None
                alike = sum(other.kind == force.kind for other in self.mechanism.forces)
                wish = f"{stem}_1" if alike > 1 else stem
                found[index] = self.formula(force.value) if named else self.fresh(wish)
        return found

    # Words.

    def point_name(self, place: Place) -> str:
        """Without its body; empty for the body's origin."""
        if letter := self.letter(place):
            return f"${letter}$"
        own = {"com": "centre of mass", "center": "centre"}
        return own.get(place.point) or escape(re.sub("[_-]", " ", place.point))

    def point(self, place: Place) -> str:
        name = self.point_name(place)
        if not name:
            return "the fixed origin" if place.body == GROUND else self.the(place.body)
        letters = [letter.name for letter in self._letters.values()]
        own = self._letters.get(spot(self.mechanism, place))
        if own is not None and letters.count(own.name) == 1:
            return name
        article = "" if re.search(r"[\d$]$", name) else "the "
        return f"{article}{name} of {self.the(place.body)}"

    # The file's values.

    def formula(self, value: Sum) -> str:
        self.printed |= value.symbols
        return self.tex(value)

    def law(self, value: Sum) -> str:
        """With each exponent factored again, since the reader has multiplied it out."""
        powers = {
            atom: rf"\exp\left({self.tex(simplest(Sum.of(atom.args[0]), {}))}\right)"
            for atom in value.atoms
            if isinstance(atom, exp) and len(Sum.of(atom.args[0])) > 1
        }
        self.printed |= value.symbols
        return unmarked(Printer(self.notation.renamed(powers), inline=True)(value))

    def is_number(self, value: Sum) -> bool:
        """Whether it was typed as one, and so has no symbol of the author's."""
        parameters = self.mechanism.parameters
        return all(name in parameters and parameters[name].made_up for name in value.symbols)

    def datum(self, value: Sum, dimension: Dimension) -> str:
        """A formula, or else a number in the unit of the data."""
        if not self.is_number(value):
            return self.formula(value)
        number = evaluate(value, self.start.values) / self.data_unit(dimension).in_si
        typed = value.lone_symbol is not None or (-value).lone_symbol is not None
        return numbers.number(number, 6 if typed else 4, trim=True)

    def data_unit(self, dimension: Dimension) -> Unit:
        """The one in which the author most often typed such a number."""
        typed = Counter(
            parameter.written.unit
            for parameter in self.mechanism.parameters.values()
            if parameter.made_up and parameter.dimension == dimension and parameter.written
        )
        units = (unit for unit, _ in typed.most_common() if unit.text)
        return next(units, self.mechanism.units.coherent(dimension))

    def handy(self, value: float, unit: Unit) -> Unit:
        """With a prefix where that saves zeros."""
        multiple = handy_unit(unit, value)
        return unit if multiple.text.startswith("10") else multiple

    def pair(self, point: tuple[Sum, Sum]) -> str:
        return "({},\\ {})".format(*(self.datum(part, dim.LENGTH) for part in point))

    def unit(self, dimension: Dimension | None) -> Unit:
        """A rate is never in the rpm of some other quantity, and an angle has its unit named."""
        if dimension and dimension.time and not dimension.mass:
            return self.mechanism.units.coherent(dimension)
        unit = super().unit(dimension)
        radians = dimension == dim.ANGLE and (not unit.text or self._prefers_radians)
        return Unit("rad", 1) if radians else unit

    @cached_property
    def _prefers_radians(self) -> bool:
        given = self.mechanism.initial
        angles = [
            given[q]
            for q, own in self.mechanism.coordinates.items()
            if own == dim.ANGLE and q in given
        ]
        return any(a.value and a.written and a.written.unit.text in ("", "rad") for a in angles)

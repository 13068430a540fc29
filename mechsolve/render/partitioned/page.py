"""The sheet of a mechanism that is solved in numbers."""

import re
from collections.abc import Sequence
from functools import cached_property

from sympy import Symbol

from mechsolve.algebra.rates import ddot
from mechsolve.analyses.partitioned.page import NumericPage as NewPage
from mechsolve.document.numbers import handy_unit
from mechsolve.model import dimensions as dim
from mechsolve.model.dimensions import Dimension
from mechsolve.model.fields import Place
from mechsolve.model.forces import Contact, Track
from mechsolve.model.naming import authors_letters, spot
from mechsolve.model.quantities import Unit
from mechsolve.render.partitioned.cartesian import Cartesian
from mechsolve.render.tex.notation import symbol_tex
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

    def handy(self, value: float, unit: Unit) -> Unit:
        """With a prefix where that saves zeros."""
        multiple = handy_unit(unit, value)
        return unit if multiple.text.startswith("10") else multiple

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

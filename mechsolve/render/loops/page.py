"""The sheet of a linkage."""

import cmath
import math
from collections.abc import Sequence
from functools import cached_property

from sympy import Symbol

from mechsolve.algebra.sums import Sum
from mechsolve.analyses.linkages.page import LinkagePage as NewPage
from mechsolve.derive.loops.pairs import Link
from mechsolve.derive.loops.stages import Condition
from mechsolve.model import dimensions as dim
from mechsolve.model.constraints import SlotConstraint
from mechsolve.model.dimensions import Dimension
from mechsolve.model.faces import Turn
from mechsolve.model.fields import GROUND, Place
from mechsolve.model.quantities import Unit
from mechsolve.render.page import Page
from mechsolve.render.sections.reactions import force_dimensions
from mechsolve.render.tex import numbers
from mechsolve.verify.checks import Check
from mechsolve.verify.loops.solution import LinkageSolution
from mechsolve.verify.solution import Solution

DEGREE = Unit("deg", math.pi / 180)
INCH = 0.0254


class LinkagePage(Page):
    def __init__(
        self, worked: LinkageSolution, checks: list[Check], number: int, sections: Sequence[str]
    ) -> None:
        tree = Solution(derivation=worked.analysis.tree)
        super().__init__(tree, checks, number, sections)
        self.worked, self.analysis, self.linkage = worked, worked.analysis, worked.analysis.linkage
        self.numeric, self.values = worked.stated, worked.start.values

    def new_page(self) -> object:
        return NewPage(self.worked, self.checks, self.number, self.sections)

    def fitted(self, room: complex) -> None:
        """The figure chooses its own scale."""

    @cached_property
    def loops(self) -> list[Condition]:
        return [c for stage in self.analysis.stages for c in stage.conditions if c.loop]

    @cached_property
    def named_points(self) -> list[Place]:
        """Lettered points of moving bodies at which no joint acts."""
        chain, letter = self.analysis.chain, self.drawing.letter
        joints = {letter(pair.place) for pair in chain.pairs if pair.place}
        joints |= {
            letter(end) for closure in self.linkage.closures.values() for end in closure.ends
        }
        places = {
            letter(place): place
            for name, body in self.linkage.bodies.items()
            for point in (*body.shape.own_points, *body.shape.points)
            if (place := Place(name, point))
            and letter(place) not in (None, *joints, letter(body.com))
        }
        return list(places.values())

    @cached_property
    def transmission_names(self) -> list[str]:
        count = len(self.analysis.transmissions)
        rough = bool(self.derivation.names.frictions)
        stems = [s for s in ("mu", "gamma")[rough:] if self.namer.is_free(s + "_1" * (count > 1))]
        wish = f"{(stems or ['mu'])[0]}_1" if count > 1 else (stems or ["mu_t"])[0]
        return [self.fresh(wish) for _ in range(count)]

    def turn(self, link: Link) -> Turn:
        if isinstance(link, str):
            return self.derivation.newton_euler.movement.turns[link]
        return self.linkage.closures[link].bridge(Turn()).frame

    # Words.

    def link(self, link: Link) -> str:
        if isinstance(link, str):
            return "the frame" if link == GROUND else self.the(link)
        start, end = (self.drawing.letter(place) for place in self.linkage.closures[link].ends)
        return f"link ${start}{end}$"

    def surface(self, source: object) -> str | None:
        return source.surface if isinstance(source, SlotConstraint) else None

    def loop(self, condition: Condition) -> str:
        if condition.loop is None:
            return (
                "the cord"
                if self.linkage.constraints[condition.index].kind == "cable"
                else "the mesh"
            )
        return f"loop {self.loops.index(condition) + 1}" if self.loops[1:] else "the loop"

    # Numbers.

    def dimension(self, name: Symbol) -> Dimension | None:
        return force_dimensions(self).get(name) or self.linkage.dimension_of(name)

    @cached_property
    def in_inches(self) -> bool:
        """Kinematics has no masses, so data in inches need not be turned into feet."""
        units = self.linkage.units
        speed = units.favourites.get(dim.SPEED, Unit("in/s", INCH))
        return units.preferred(dim.LENGTH).text == "in" and speed.text == "in/s"

    def kinematic_unit(self, dimension: Dimension) -> Unit:
        unit = self.linkage.units.coherent(dimension)
        if not self.in_inches or dimension.length != 1:
            return unit
        return Unit(unit.text.replace("ft", "in"), INCH)

    def unit(self, dimension: Dimension | None) -> Unit:
        """Angles are in degrees, and rates never in rpm."""
        if dimension == dim.ANGLE:
            return DEGREE
        rate = dimension and dimension.time and not dimension.mass
        return self.kinematic_unit(dimension) if dimension and rate else super().unit(dimension)

    def quantity(self, value: float, dimension: Dimension | None, trim: bool = False) -> str:
        """An angle keeps its tenths of a degree."""
        if dimension == dim.ANGLE and not trim and 99.9 < abs(math.degrees(value)) < 1e4:
            return self.degrees(value)
        return super().quantity(value, dimension, trim)

    def in_numbers(self, formula: Sum) -> str:
        """A formula of the kinematics, with the numbers at t = 0 in place of its symbols."""
        values = dict(self.rounded)
        for name in formula.symbols:
            if dimension := self.linkage.dimension_of(name):
                coherent = self.linkage.units.coherent(dimension)
                values[name] *= coherent.in_si / self.kinematic_unit(dimension).in_si
        return self.substituted(formula, values, {})

    def coherent(self, value: float, dimension: Dimension | None) -> str:
        """A number without its unit, fit to be put into a formula."""
        return numbers.given(
            value / (self.linkage.units.coherent(dimension).in_si if dimension else 1)
        )

    def cleaned(self, name: Symbol, values: dict[Symbol, float] | None = None) -> float:
        """Its value, without the rounding that stands for a zero."""
        values, linkage = values or self.values, self.linkage
        groups = (linkage.coordinates, linkage.rates, linkage.accelerations, self.analysis.forces)
        peers = next((group for group in groups if name in group), [name])
        scale = max(abs(values[peer]) for peer in peers)
        if name in linkage.accelerations or name in self.analysis.forces:
            # Each is solved for beside the others, and beside the centripetal terms.
            squares = (values[rate] ** 2 for rate in linkage.rates)
            others = (
                abs(values[x]) * 1e-3 for x in (*linkage.accelerations, *self.analysis.forces)
            )
            scale = max(scale, *others, *(square * 1e-3 for square in squares))
        return 0.0 if abs(values[name]) < 1e-9 * scale + 1e-13 else values[name]

    @cached_property
    def rounded(self) -> dict[Symbol, float]:
        """The values at t = 0, with true zeros."""
        variables = self.linkage.variables & self.values.keys()
        return self.values | {name: self.cleaned(name) for name in variables}

    def value(self, name: Symbol) -> str | None:
        """At t = 0; None where it is statically indeterminate."""
        if self.worked.start.value(Sum.of(name)) is None:
            return None
        return self.quantity(self.cleaned(name), self.dimension(name))

    def stated(self, name: Symbol, values: dict[Symbol, float] | None = None) -> str:
        number = self.quantity(self.cleaned(name, values), self.dimension(name))
        return f"{self.tex(name)}={number}"

    def degrees(self, angle: float) -> str:
        return numbers.with_unit(f"{round(math.degrees(angle), 1) + 0:.1f}", "deg")

    def turned(self, angle: float, turns: int = 1) -> str:
        """Within so many turns from 0."""
        return self.degrees((angle + 8e-4) % (turns * math.tau) - 8e-4)

    def bearing(self, vector: complex) -> str:
        return self.turned(cmath.phase(vector))

"""The page of a linkage: where its steps are claimed, its units, and what its parts are called."""

import math
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property

from sympy import Symbol

from mechsolve.algebra.numeric import UNDEFINED, evaluate, term_values
from mechsolve.algebra.sums import Sum
from mechsolve.analyses.page import Member
from mechsolve.analyses.trees.page import TreePage
from mechsolve.derive.loops.pairs import Link
from mechsolve.derive.loops.stages import Condition
from mechsolve.document import numbers
from mechsolve.document.mathematics import Meaning, Name, Number
from mechsolve.document.steps import Step
from mechsolve.document.words import Phrase
from mechsolve.figures.linkages.context import LinkageContext
from mechsolve.model import dimensions as dim
from mechsolve.model.constraints import SlotConstraint
from mechsolve.model.dimensions import Dimension
from mechsolve.model.fields import GROUND, Place
from mechsolve.model.quantities import Unit
from mechsolve.verify.checks import Check
from mechsolve.verify.loops.numeric import AGREEMENT
from mechsolve.verify.loops.solution import LinkageSolution
from mechsolve.verify.sampling import InFloats
from mechsolve.verify.solution import Solution
from mechsolve.verify.steps import Domain

INCH = 0.0254
NOISE = 1e-9  # of the usual size of a quantity: anything less is the rounding of a zero

State = Mapping[Symbol, float]


class LinkagePage(TreePage):
    def __init__(
        self, worked: LinkageSolution, checks: list[Check], number: int, sections: Sequence[str]
    ) -> None:
        tree = Solution(derivation=worked.analysis.tree)
        super().__init__(tree, checks, number, sections)
        self.worked, self.analysis, self.linkage = worked, worked.analysis, worked.analysis.linkage
        self.numeric, self.values = worked.stated, worked.start.values

    @cached_property
    def drawing(self) -> LinkageContext:
        return LinkageContext(self.worked, self)

    # Where a step may be claimed. `anywhere` leaves the loops open.

    @cached_property
    def closed(self) -> Domain:
        """Any state of this assembly in which the loops are closed. The forces are arbitrary."""
        return Domain(map(InFloats, self.worked.manifold()))

    @cached_property
    def at_start(self) -> Domain:
        return self.at(self.values)

    def at(self, *states: State) -> Domain:
        """States that the solver has worked out, each with all its rates and forces."""
        return Domain.at(*map(self.with_zeros, states), tolerance=AGREEMENT)

    def on_assembly(self, *members: Member, dimension: Dimension) -> Step:
        """A chain of lengths, angles or their rates, which holds wherever the loops are closed."""
        return self.step(*members, on=self.closed, scale=self.size**dimension.length)

    def stated(self, name: Symbol, state: State | None = None) -> Step:
        """name = value, at t = 0 or in another state."""
        on = self.at(state) if state else self.at_start
        value = self.quantity(next(iter(on))[name], self.dimension(name))
        return self.step(self.name(name), value, on=on)

    def is_known(self, name: Symbol) -> bool:
        """False of a force that is statically indeterminate."""
        return self.worked.start.value(Sum.of(name)) is not None

    def valued(self, value: float, dimension: Dimension, equals: Meaning) -> Step:
        """A value at t = 0 with its unit. `equals` must come by another way."""
        number = self.quantity(self.cleaned(value, dimension), dimension)
        return self.alone(number, equals, self.at_start, self.usual(dimension))

    # Sizes, against which rounding is judged.

    @property
    def size(self) -> float:
        return self.worked.manifold.length

    def usual(self, dimension: Dimension, state: State | None = None) -> float:
        """The size of a length, an angle, one of their rates, a force or a torque."""
        values, linkage = state or self.values, self.linkage

        def largest(names: Iterable[Symbol]) -> float:
            """In units of the linkage's size."""
            known = ((values.get(name, 0.0), self.dimension(name) or dim.NUMBER) for name in names)
            return max((abs(x) / self.size**own.length for x, own in known), default=0.0)

        if dimension.mass:
            whirling = self.mass * largest(linkage.rates) ** 2
            found = max(largest(self.derivation.force_dimensions), self._load / self.size, whirling)
        elif dimension.time == -2:
            # An acceleration is solved for beside the centripetal terms and the forces.
            forces = max(largest(self.derivation.force_dimensions), self._load / self.size) / (
                self.mass or 1.0
            )
            found = max(
                largest(linkage.accelerations), 1e-3 * max(largest(linkage.rates) ** 2, forces)
            )
        else:
            found = largest(linkage.rates) if dimension.time else 1.0
        return (found or 1.0) * self.size**dimension.length

    @cached_property
    def mass(self) -> float:
        """Of all the bodies, with each moment of inertia as a mass at the linkage's size."""
        shapes = [body.shape for body in self.linkage.bodies.values()]
        masses = sum(evaluate(shape.mass, self.values) for shape in shapes)
        return masses + sum(evaluate(shape.inertia, self.values) for shape in shapes) / self.size**2

    @cached_property
    def _load(self) -> float:
        """The largest term in Lagrange's equations, as a force. Loads may cancel in the joints.

        The links are moved aside, since at a special pose every term may be zero.
        """
        coordinates, sizes = self.linkage.coordinates, [0.0]
        aside = dict(self.values)
        for k, (q, dimension) in enumerate(coordinates.items(), 1):
            aside[q] += 0.03 * k * self.size**dimension.length
        for q, row in self.derivation.lagrange.rows.items():
            with suppress(*UNDEFINED):
                terms = term_values(row.equation.residual, aside)
                sizes += [abs(term) * self.size ** (coordinates[q].length - 1) for term in terms]
        return max(sizes)

    def noise(self, dimension: Dimension, state: State | None = None) -> float:
        return NOISE * self.usual(dimension, state)

    def cleaned(self, value: float, dimension: Dimension, state: State | None = None) -> float:
        """Without the rounding that stands for a zero."""
        return 0.0 if abs(value) < self.noise(dimension, state) else value

    def with_zeros(self, state: State) -> dict[Symbol, float]:
        linkage, found = self.linkage, dict(state)
        for name in (
            *linkage.coordinates,
            *linkage.rates,
            *linkage.accelerations,
            *self.derivation.force_dimensions,
        ):
            if name in state and (dimension := self.dimension(name)) is not None:
                found[name] = self.cleaned(state[name], dimension, state)
        return found

    # Units.

    def dimension(self, name: Symbol) -> Dimension | None:
        return self.derivation.force_dimensions.get(name) or self.linkage.dimension_of(name)

    def kinematic_unit(self, dimension: Dimension) -> Unit:
        """Kinematics has no masses, so data in inches need not be turned into feet."""
        units = self.linkage.units
        unit, speed = units.coherent(dimension), units.favourites.get(dim.SPEED)
        inches = units.preferred(dim.LENGTH).text == "in" and (not speed or speed.text == "in/s")
        if inches and dimension.length == 1 and not dimension.mass:
            return Unit(unit.text.replace("ft", "in"), INCH)
        return unit

    def unit(self, dimension: Dimension | None) -> Unit:
        """Rates are never in rpm."""
        if dimension and dimension.time and not dimension.mass:
            return self.kinematic_unit(dimension)
        return super().unit(dimension)

    def quantity(self, value: float, dimension: Dimension | None, trim: bool = False) -> Number:
        """An angle keeps its tenths of a degree."""
        large = dimension == dim.ANGLE and 99.9 < abs(math.degrees(value)) < 1e3
        figures = numbers.FIGURES + 1 if large else numbers.FIGURES
        return numbers.quantity(value, self.unit(dimension), figures, trim)

    # Names and words.

    @cached_property
    def loops(self) -> list[Condition]:
        return [c for stage in self.analysis.stages for c in stage.conditions if c.loop]

    @cached_property
    def named_points(self) -> list[Place]:
        """Lettered points of moving bodies at which no joint acts."""
        ends = (end for closure in self.linkage.closures.values() for end in closure.ends)
        pins = (pair.place for pair in self.analysis.chain.pairs if pair.place)
        joints = {self.letter(place) for place in (*pins, *ends)}
        places = {
            letter: Place(name, point)
            for name, body in self.linkage.bodies.items()
            for point in (*body.shape.own_points, *body.shape.points)
            if (letter := self.letter(Place(name, point)))
            and letter not in (*joints, self.letter(body.com))
        }
        return list(places.values())

    @cached_property
    def transmission_names(self) -> list[Name]:
        """μ, unless there is friction."""
        count = len(self.analysis.transmissions)
        stems = ("gamma",) if self.derivation.names.frictions else ("mu", "gamma")
        wishes = [f"{stem}_1" for stem in stems] if count > 1 else [*stems, "mu_t"]
        wish = next((wish for wish in wishes if self.namer.is_free(wish)), wishes[0])
        return [self.fresh(wish) for _ in range(count)]

    def link(self, link: Link) -> Phrase:
        if isinstance(link, int):
            ends = tuple(map(self.letter, self.linkage.closures[link].ends))
            return Phrase("linkages.light_link", ends=ends)
        if link == GROUND:
            return Phrase("linkages.frame")
        return Phrase("bodies.the", body=self.noun(link))

    def surface(self, source: object) -> str | None:
        """The author's word for a fixed slot that stands for a wall or a floor."""
        return source.surface if isinstance(source, SlotConstraint) else None

"""A composite's mass, centre and inertia: the table of parts, and the parallel-axis theorem."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace

from mechsolve.algebra.sums import ONE, ZERO, Sum, bracket, hold, root, total
from mechsolve.algebra.tidy import tidy
from mechsolve.algebra.trig import PI
from mechsolve.algebra.vectors import Vec
from mechsolve.algebra.zero import exactly_zero
from mechsolve.analyses.mechanism_page import Noun
from mechsolve.analyses.short.laws import Group, Law, Variable
from mechsolve.analyses.short.pen import Pen
from mechsolve.analyses.short.sheet import Worksheet
from mechsolve.document import mathematics as m
from mechsolve.document.mathematics import Math
from mechsolve.document.pages import View
from mechsolve.document.steps import Step
from mechsolve.document.subscripts import subscript
from mechsolve.document.words import Phrase, Prose
from mechsolve.model import dimensions as dim
from mechsolve.model.asked.base import Letter
from mechsolve.model.asked.mass_properties import AXIS, Inertia, RadiusOfGyration
from mechsolve.model.composite import Composite, Part
from mechsolve.model.composite.part import SIZE_LETTERS, squared
from mechsolve.model.composite.solids import Revolution
from mechsolve.model.dimensions import Dimension
from mechsolve.model.fields import Place
from mechsolve.model.mechanism import Body

CELL, LINE = 0.01, 0.2  # both cheaper than the parameter's own definition
MOST_TERMS = 3  # of a moment of inertia that is worked in one line


def offer(sheet: Worksheet) -> None:
    """It comes after the methods, whose moments of inertia it works out from the parts."""
    for body in sheet.start.basis.mechanism.bodies.values():
        if isinstance(body.shape, Composite):
            CompositeLaws(sheet, body, body.shape).offer()


@dataclass(frozen=True)
class PartRow:
    kind: str
    label: Prose | None
    count: int
    hole: bool
    cells: list[Step | None]


@dataclass(frozen=True)
class PartsView(View):
    template = "short/parts"

    body: Noun | None  # None if there is only one
    lead: Phrase
    rows: list[PartRow]


class Table(Group):
    """A row for each part."""

    def __init__(self, laws: "CompositeLaws", lead: Phrase, cost: float = CELL) -> None:
        self.laws, self.lead, self.cost = laws, lead, cost
        self.cells: dict[Law, tuple[int, int]] = {}  # the row and the column

    def takes(self, law: Law) -> bool:
        return law in self.cells

    def view(self, used: Sequence[Law], pen: Pen) -> View | None:
        steps = {self.cells[law]: _cell(law, pen) for law in used if law in self.cells}
        columns = sorted({column for _, column in steps})
        rows = [
            PartRow(
                part.kind,
                Prose(part.label) if part.label else None,
                part.count,
                part.hole,
                [steps.get((index, column)) for column in columns],
            )
            for index, part in enumerate(self.laws.shape.parts)
        ]
        page = self.laws.sheet.page
        noun = page.noun(self.laws.body) if len(page.mechanism.bodies) > 1 else None
        return PartsView(noun, self.lead, rows) if steps else None


class Masses(Table):
    """It is printed whole, before the first law that needs it."""

    def introduction(self, used: Sequence[Law], pen: Pen) -> View | None:
        return self.view(used, pen)


class Inertias(Table):
    """It is printed last, since its distances may run from the centre of mass."""

    def taken(self, laws: Sequence[Law], pen: Pen) -> View | None:
        return self.view(laws, pen)


def _cell(law: Law, pen: Pen) -> Step:
    value = [pen.value(law.left.expr)] if pen.sheet.has_numbers else []
    return pen.step(pen.name(law.left), pen.formula(law.right, inline=True), *value)


class CompositeLaws:
    def __init__(self, sheet: Worksheet, body: Body, shape: Composite) -> None:
        self.sheet, self.body, self.shape = sheet, body, shape
        self.mechanism = sheet.start.basis.mechanism
        self.dimension = dim.MASS if shape.mass else dim.LENGTH ** shape.parts[0].extent
        self.stem = "m" if shape.mass else SIZE_LETTERS[shape.parts[0].extent]
        sizes = self.mechanism.expanded(shape.central + shape.amount).symbols
        # With an unknown size, the laws are solved one by one.
        self.is_tabled = bool(shape.parts[1:]) and all(sheet.variables[s].stated for s in sizes)
        taken = {name.name[0] for name in self.mechanism.parameters if name.name[-1].isdigit()}
        far, near = sorted("drec", key=taken.__contains__)[:2]
        self.distances = near + far  # from a copy to their centre, and from that to the axis
        self._inertias: dict[Hashable, tuple[Sum, Phrase]] = {}

    def offer(self) -> None:
        shape, sheet = self.shape, self.sheet
        earlier = list(sheet.laws)
        self._centre()
        for answer, (_, target) in sheet.asked.items():
            quantity = answer.found.quantity
            if isinstance(quantity, Inertia) and quantity.subject == (self.body.name,):
                self._asked(quantity, target.parts[0].shown)
        poles = [Place(self.body.name, name) for name in (self.body.joint.at, *shape.points)]
        for law in earlier if shape.mass and not shape.states_inertia else ():
            if law.left.lone_symbol is not None and law.right.has(shape.central.symbols):
                pole = next((own for own in poles if self._is_about(law.right, own)), None)
                if pole and law.left != shape.central:
                    self._sum(law.left, pole)
                    self._in_one_line(law.left, pole)
        if shape.mass and self._definition(shape.central) is not None:
            self._sum(shape.central, self.body.com)
        # A second law for one letter says nothing new, though rounding may make it seem to.
        known = set(earlier)
        worked_out = {law.left for law in sheet.laws if law not in known}
        sheet.laws[:] = [
            law
            for law in sheet.laws
            if law.left not in worked_out
            or law.right != self._definition(law.left)
            or law not in known
        ]

    def _is_about(self, formula: Sum, pole: Place) -> bool:
        arm = Vec.in_frame(self.shape.point("com")) - Vec.in_frame(self.shape.point(pole.point))
        return exactly_zero(formula - self.shape.inertia - self.shape.mass * arm.dot(arm))

    def _asked(self, quantity: Inertia, letter: Sum) -> None:
        about, sheet = quantity.about or Place(self.body.name, "com"), self.sheet
        is_own = not isinstance(about, Place) or about.body == self.body.name
        if self.shape.states_inertia or not is_own:
            return
        if not isinstance(quantity, RadiusOfGyration):
            self._sum(letter, about)
            return
        value = sheet.value(letter**2 * self.shape.amount)
        mark = quantity.mark(sheet.marks(sheet.start))
        variable = Variable(value, self.dimension * dim.LENGTH**2, letter=Letter("I", mark))
        inertia = sheet.letter(("inertia", self.body.name, about), variable)
        if self.shape.mass and about == self.body.com:
            inertia = self.shape.central
        self._sum(inertia, about)
        sheet.offer(Law(letter, root(inertia / self.shape.amount), cost=LINE / 10))

    # Letters and cells.

    def _definition(self, letter: Sum) -> Sum | None:
        own = self.mechanism.parameters.get(letter.lone_symbol)
        return own.definition if own and own.made_up else None

    def _cell(
        self,
        table: Table,
        place: tuple[int, int],
        letter: Sum,
        formula: Sum,
        working: Callable[[Pen], Math] | None = None,
    ) -> None:
        reason = Phrase("masses.slices") if working else None
        law = Law(letter, formula, reason=reason, group=table, working=working, cost=table.cost)
        if self.is_tabled and not working:
            table.cells[law] = place
        self.sheet.offer(law)

    def _named(
        self, key: Hashable, formula: Sum, stem: str, index: int, dimension: Dimension
    ) -> Sum:
        """Outside a table, a letter needs no other."""
        if not formula or (formula.lone_symbol is not None and not self.is_tabled):
            return formula
        mark = subscript(index) if self.shape.parts[1:] else ""
        variable = Variable(self.sheet.value(formula), dimension, letter=Letter(stem, mark))
        return self.sheet.letter((self.body.name, key, index, formula), variable)

    # The mass and its centre.

    def _centre(self) -> None:
        shape, table = self.shape, Masses(self, Phrase("masses.parts", holes=self._has_holes))
        for index, part in enumerate(shape.parts):
            if (formula := self._definition(part.amount)) is not None:
                sizes = map(Sum.of, formula.symbols if part.density and shape.parts[1:] else ())
                for own in (own for own in sizes if own * part.density == formula):
                    self._cell(table, (index, -1), own, self._definition(own) or own)
                self._cell(table, (index, 0), part.amount, formula, _slices(part, 2))
        if self._definition(shape.amount) is not None and shape.amount != shape.parts[0].amount:
            whole = Phrase("masses.in_all")
            self.sheet.offer(
                Law(shape.amount, shape.sum_of_amounts, reason=whole, group=table, cost=LINE)
            )
        for column, (axis, centre) in enumerate(zip("xy", shape.centroid, strict=True), 1):
            if self._definition(centre) is None:
                continue
            moments = []
            for index, part in enumerate(shape.parts):
                formula = tidy(getattr(part.centre, axis))
                own = self._named(axis, formula, axis, index, dim.LENGTH)
                self._cell(table, (index, column), own, formula)
                moments.append(part.amount * own * part.copies)
            quoted = Phrase("masses.centre", axis=axis, stem=self.stem)
            right = hold(total(moments)) / self._whole
            self.sheet.offer(Law(centre, right, quoted=quoted, group=table, cost=LINE))

    @property
    def _whole(self) -> Sum:
        """As a sum, unless it is given, so that no law can cancel it unfound."""
        shape = self.shape
        return shape.sum_of_amounts if self._definition(shape.amount) else shape.amount

    @property
    def _has_holes(self) -> bool:
        return any(part.hole for part in self.shape.parts)

    # Moments of inertia.

    def _sum(self, letter: Sum, about: Place | str) -> None:
        key = self.shape.point(about.point) if isinstance(about, Place) else about
        if key not in self._inertias:
            self._inertias[key] = self._terms(about)
        right, reason = self._inertias[key]
        part, *others = self.shape.parts
        if not others and right.lone_symbol is not None:
            # The one part's own law serves for the body.
            found = (law for law in self.sheet.laws if law.left == right)
            if own := next(found, None):
                self.sheet.offer(replace(own, left=letter))
                return
        quoted = reason if others or part.count > 1 or len(right) > 1 else None
        self.sheet.offer(Law(letter, right, quoted=quoted, cost=LINE))

    def _in_one_line(self, letter: Sum, about: Place) -> None:
        """A few plain parts need no table, where their inertia is only a step on the way."""
        parts, pole = self.shape.parts, Vec.in_frame(self.shape.point(about.point))
        terms = (own.own_inertia + own.amount * squared(own.centre - pole) for own in parts)
        right = total(map(tidy, terms))
        if len(right) <= MOST_TERMS and all(own.copies == 1 for own in parts):
            self.sheet.offer(Law(letter, right, cost=LINE))

    def _terms(self, about: Place | str) -> tuple[Sum, Phrase]:
        """Σ n(Ī + m d²), in the letters of a table."""
        shape, page, terms = self.shape, self.sheet.page, []
        point = page.letter(about) if isinstance(about, Place) else None
        spaced = any(part.around for part in shape.parts)
        lead = Phrase("masses.inertias", stem=self.stem, spaced=spaced, letters=self.distances)
        # Tables share the parts' own inertias, which the first takes.
        table = Inertias(self, lead, CELL * (1 + len(self._inertias) / 10))
        second = self.dimension * dim.LENGTH**2
        lengthwise = about == AXIS and not shape.own_axis.end_on
        spot = shape.point(about.point) if isinstance(about, Place) else shape.own_axis.at
        pole = Vec.in_frame(spot)
        for index, part in enumerate(shape.parts):
            if lengthwise:
                formula = part.amount * (part.axial_gyration_squared or ZERO)
                arms = [shape.axial_offset(part) ** 2]
            else:
                formula = part.own_inertia
                arms = [squared(part.centroid - part.centre), squared(part.centre - pole)]
            working = None
            if isinstance(part, Revolution) and part.density is not None:
                formula, working = _by_slices(part, lengthwise or part.end_on) or (formula, None)
            own = self._named("own", formula, "I", index, second)
            self._cell(table, (index, 0), own, formula, working)
            distances = []
            for column, (arm, stem) in enumerate(
                zip(arms, self.distances[-len(arms) :], strict=True), 1
            ):
                length = self.sheet.at(self.sheet.start, _root(arm, self.sheet))
                distances.append(self._named(stem, length, stem, index, dim.LENGTH))
                self._cell(table, (index, column), distances[-1], length)
            term = own + total(part.amount * distance**2 for distance in distances)
            terms.append((hold(term) if shape.parts[1:] or part.count > 1 else term) * part.copies)
        return total(terms), Phrase("masses.parallel_axes", point=point)


def _root(square: Sum, sheet: Worksheet) -> Sum:
    """The sheet takes the root of a plain square."""
    return root(square) if square and sheet.value(square) > 1e-24 else ZERO


def _by_slices(part: Revolution, axial: bool) -> tuple[Sum, Callable[[Pen], Math] | None] | None:
    """Each thin disk has ½r² dm about the axis."""
    if not axial or part.density is None or part.inertia or part.radius_of_gyration:
        return None
    return part.density * part.integral(0, 4) / 2, _slices(part, 4, ONE / 2)


def _slices(part: Part, power: int, factor: Sum = ONE) -> Callable[[Pen], Math] | None:
    """ρπ∫rⁿ dx."""
    if not isinstance(part, Revolution) or part.density is None:
        return None
    law, coefficient = part.profile, part.density * factor * PI

    def working(pen: Pen) -> Math:
        limits = (pen.formula(own, inline=True) for own in (part.start, part.start + part.length))
        integrand = pen.formula(bracket(law.value) ** power)
        integral = m.Integral(integrand, pen.name(law.variable), *limits)
        return m.times(pen.formula(coefficient), integral)

    return working

"""The statement of a large mechanism: the figure, and tables and sentences with all its data."""

from collections import defaultdict
from dataclasses import dataclass, replace

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.sums import ZERO, Sum
from mechsolve.analyses.mechanism_page import Noun
from mechsolve.analyses.partitioned.page import NumericPage
from mechsolve.analyses.statement import parts
from mechsolve.analyses.statement.asked import Asked, questions
from mechsolve.analyses.statement.elements import Element, End, element, ends
from mechsolve.analyses.statement.givens import GivenValues
from mechsolve.analyses.statement.mechanism import given_values
from mechsolve.analyses.statement.parts import Parts
from mechsolve.analyses.statement.quoting import quoted
from mechsolve.document import mathematics as m
from mechsolve.document import numbers
from mechsolve.document.figures import AsDrawn, Figure
from mechsolve.document.mathematics import Math, Name
from mechsolve.document.pages import View, names_in
from mechsolve.document.printer import Printer
from mechsolve.document.steps import Step
from mechsolve.document.words import Phrase, Prose
from mechsolve.figures.partitioned import is_to_scale, schematic_figure
from mechsolve.model import dimensions as dim
from mechsolve.model.constraints import Constraint
from mechsolve.model.dimensions import Dimension
from mechsolve.model.fields import GROUND, Place
from mechsolve.model.forces import Force, NumericForce
from mechsolve.model.interfaces import Pose
from mechsolve.model.mechanism import Body
from mechsolve.model.quantities import Unit
from mechsolve.simulate.partitioned.frames import PARENT_ANGLE
from mechsolve.verify.steps import Domain

_JOINING = ("spring", "damper", "torsion-spring", "torsion-damper", "link", "cable", "cord")
_RESULTS = ("reactions", "simulation", "linearization")


@dataclass(frozen=True)
class BodyRow:
    number: int
    noun: Noun
    sizes: list[Step]
    mass: Step
    inertia: Step
    centre: Step | None
    joint: str
    own_point: Phrase | None  # if the joint is not at the body's origin
    parent_point: Phrase
    parent: int
    offset: Step | None
    angle: Step


@dataclass(frozen=True)
class BodyTable:
    rows: list[BodyRow]
    angle: Name
    has_masses: bool
    has_inertias: bool
    has_angles: bool
    # Each is given only if its column has plain numbers.
    mass_unit: Unit | None
    inertia_unit: Unit | None
    has_lengths: bool


@dataclass(frozen=True)
class Sentence:
    """Elements that differ only in their ends. Each first end has a clause."""

    element: Element
    clauses: list[tuple[End, list[End]]]


@dataclass(frozen=True)
class Data(View):
    template = "partitioned/data"

    bodies: BodyTable
    length_unit: str
    points: list[tuple[Noun, list[tuple[Phrase, Step]]]]
    sentences: list[Sentence]
    friction: list[tuple[Noun, Step, Step | None]]  # sliding, and at rest
    has_constraints: bool


@dataclass(frozen=True)
class NumericStatement(View):
    template = "partitioned/statement"

    words: Prose  # the author's
    parts: Parts
    count: int  # of the bodies
    has_gravity: bool
    results: list[str]
    questions: list[Asked]
    figure: Figure
    to_scale: AsDrawn[bool]
    on_terrain: bool
    data: Data
    givens: GivenValues
    has_freedoms: bool
    dependent: list[Name]


def view(page: NumericPage) -> NumericStatement:
    mechanism, drawing, data = page.mechanism, page.drawing, _data(page)
    printed = names_in(data)
    used = {name for name in mechanism.parameters if page.name(name) in printed}
    used |= {name for value in drawing.labelled for name in value.symbols}
    return NumericStatement(
        words=quoted(page, mechanism.statement),
        parts=parts.view(page),
        count=len(mechanism.bodies),
        has_gravity=bool(mechanism.gravity),
        results=[section for section in _RESULTS if section in page.sections],
        questions=questions(page),
        figure=schematic_figure(drawing, page.numbers, page.loads),
        to_scale=is_to_scale(drawing),
        on_terrain=drawing.on_terrain,
        data=data,
        givens=given_values(page, used, with_zeros=False),
        has_freedoms=bool(mechanism.independent),
        dependent=list(map(page.name, mechanism.dependent)),
    )


def _data(page: NumericPage) -> Data:
    mechanism = page.mechanism
    points = [
        (
            page.noun(body),
            [(page.point_name(Place(body, name)), _pair(page, at)) for name, at in named.items()],
        )
        for body in (GROUND, *mechanism.bodies)
        if (named := mechanism.shape(body).points)
    ]
    friction = [
        (
            page.noun(body),
            page.mention(joint.friction or ZERO),
            page.mention(joint.static_friction) if joint.static_friction else None,
        )
        for body, joint in page.start.model.rough.items()
    ]
    unit = page.data_unit(dim.LENGTH).text
    return Data(_table(page), unit, points, _sentences(page), friction, bool(mechanism.constraints))


def _table(page: NumericPage) -> BodyTable:
    bodies = list(page.mechanism.bodies.values())
    masses, inertias = [b.shape.mass for b in bodies], [b.shape.inertia for b in bodies]
    lengths = [size for b in bodies for size in (*_sizes(b), *(b.shape.given_com or ()))]

    def has_numbers(values: list[Sum]) -> bool:
        return any(value and _is_number(page, value) for value in values)

    return BodyTable(
        rows=[_row(page, body) for body in bodies],
        angle=Name.of(f"{page.stems['angle']}_i"),
        has_masses=any(masses),
        has_inertias=any(inertias),
        has_angles=any(_pose(page, body).angle for body in bodies),
        mass_unit=page.data_unit(dim.MASS) if has_numbers(masses) else None,
        inertia_unit=page.data_unit(dim.INERTIA) if has_numbers(inertias) else None,
        has_lengths=has_numbers(lengths),
    )


def _row(page: NumericPage, body: Body) -> BodyRow:
    shape, (offset, angle) = body.shape, _pose(page, body)
    printer = page.inline
    if body.parent != GROUND:
        parent = Name.of(f"{page.stems['angle']}_{page.numbers[body.parent]}")
        printer = Printer(page.notation.renamed({PARENT_ANGLE: parent}), inline=True)
    parts = (offset.x, offset.y)
    pair = m.Fence(m.Listed(tuple(map(printer, parts))))
    return BodyRow(
        number=page.numbers[body.name],
        noun=page.noun(body),
        sizes=[_datum(page, size, dim.LENGTH) for size in _sizes(body)],
        mass=_datum(page, shape.mass, dim.MASS),
        inertia=_datum(page, shape.inertia, dim.INERTIA),
        centre=_pair(page, shape.given_com) if shape.given_com else None,
        joint=body.joint.kind,
        own_point=page.point_name(body.anchor) if any(shape.point(body.joint.at)) else None,
        parent_point=page.point_name(body.joint.to),
        parent=page.numbers.get(body.parent, 0),
        offset=page.alone(pair, (offset.x, offset.y)) if any(parts) else None,
        angle=page.alone(printer(angle), angle),
    )


def _sizes(body: Body) -> list[Sum]:
    sizes = (getattr(body.shape, key, None) for key in ("length", "radius", "width", "height"))
    return [size for size in sizes if size]


def _pose(page: NumericPage, body: Body) -> Pose:
    """By the joint's own coordinates, and the parent's angle if that turns."""
    if body.parent == GROUND:
        parent = ZERO
    elif page.turns(body.parent):
        parent = Sum.of(PARENT_ANGLE)
    else:
        parent = _pose(page, page.mechanism.bodies[body.parent]).angle
    return body.joint.pose(parent, body.shape)


def _is_number(page: NumericPage, value: Sum) -> bool:
    """Whether it was typed as one, and so has no symbol of the author's."""
    parameters = page.mechanism.parameters
    return all(name in parameters and parameters[name].made_up for name in value.symbols)


def _entry(page: NumericPage, value: Sum, dimension: Dimension) -> Math:
    """A formula; or else a number, whose unit the table or the text gives."""
    if not _is_number(page, value):
        return page.inline(value)
    typed = value.lone_symbol is not None or (-value).lone_symbol is not None
    figures = numbers.TYPED if typed else numbers.GIVEN
    size = evaluate(value, page.start.values)
    return replace(numbers.quantity(size, page.data_unit(dimension), figures, trim=True), unit="")


def _datum(page: NumericPage, value: Sum, dimension: Dimension) -> Step:
    return page.alone(_entry(page, value, dimension), value, Domain.at(page.start.values))


def _pair(page: NumericPage, point: tuple[Sum, Sum]) -> Step:
    entries = tuple(_entry(page, part, dim.LENGTH) for part in point)
    return page.alone(m.Fence(m.Listed(entries)), point, Domain.at(page.start.values))


def _sentences(page: NumericPage) -> list[Sentence]:
    mechanism = page.mechanism
    named: list[tuple[Force | Constraint, Name | None]] = [(c, None) for c in mechanism.constraints]
    named += [(own, page.loads.get(index)) for index, own in enumerate(mechanism.forces)]
    found: dict[tuple[Element, object], dict[End, list[End]]] = defaultdict(dict)
    for own, name in named:
        first, *others = ends(page, own)
        # Only elements that join two bodies can share a sentence without sharing their first end.
        apart: object = None if own.kind in _JOINING else first
        if isinstance(own, NumericForce):
            apart = own.wheels
        found[element(page, own, name), apart].setdefault(first, []).extend(others)
    return [Sentence(own, list(clauses.items())) for (own, _), clauses in found.items()]

"""The figure of a linkage's velocities or accelerations, and the tables that go with it."""

import cmath
import math
from dataclasses import dataclass

from mechsolve.algebra.sums import Sum
from mechsolve.analyses.linkages.meanings import angle_near, between, motion_of, size_of
from mechsolve.analyses.linkages.page import LinkagePage
from mechsolve.analyses.mechanism_page import Noun
from mechsolve.document import mathematics as m
from mechsolve.document.figures import Figure
from mechsolve.document.mathematics import Font, Math, Meaning, Name
from mechsolve.document.pages import View
from mechsolve.document.steps import Step
from mechsolve.document.words import Reference
from mechsolve.figures.linkages import polygon_figure
from mechsolve.figures.linkages.polygon_layout import LaidSide, noise_of, polygons
from mechsolve.figures.linkages.sides import Side
from mechsolve.figures.trees.terms import Order
from mechsolve.model import dimensions as dim
from mechsolve.model.quantities import Unit
from mechsolve.verify.reading import Point, read

_DIMENSIONS = {Order.VELOCITY: dim.SPEED, Order.ACCELERATION: dim.ACCELERATION}
NEARLY_A_TURN = 8e-4  # rad; an angle so little short of 360° would be printed as that


@dataclass(frozen=True)
class SideRow:
    name: Name
    kind: str
    joint: str | None  # of the body on which it ends
    line: list[Name]  # the letters of its stretch, if both ends have one
    formula: Step | None
    size: Step
    angle: Step


@dataclass(frozen=True)
class PointRow:
    name: Name
    x: Step
    y: Step
    size: Step


@dataclass(frozen=True)
class Polygons(View):
    template = "linkages/polygons"

    order: Order
    figure: Figure
    figure_ref: Reference
    table_ref: Reference
    scales: list[Step]
    shaded: list[Noun]
    zeros: list[Name]
    unit: Unit
    sides: list[SideRow]
    points: list[PointRow]


def view(page: LinkagePage, order: Order, sides: list[LaidSide]) -> Polygons | None:
    """None if every side is zero."""
    noise = max(noise_of(sides), page.noise(_DIMENSIONS[order]))
    shown = [laid for laid in sides if abs(laid.head - laid.tail) > noise]
    if not shown:
        return None
    unit = page.unit(_DIMENSIONS[order])
    drawn = polygons(page.drawing, order, page.named_points, unit)
    zeros = [laid.side.name for laid in sides if not any(laid is own for own in shown)]
    for name in zeros:
        _number(page, 0.0, order, size_of(name.means))
    return Polygons(
        order=order,
        figure=polygon_figure(page.drawing, order, drawn),
        figure_ref=Reference(page.label("figure", order.value)),
        table_ref=Reference(page.label("table", order.value)),
        scales=[polygon.scale for polygon in drawn],
        shaded=list(dict.fromkeys(page.noun(link) for own in drawn for link in own.shaded)),
        zeros=zeros,
        unit=unit,
        sides=[_side(page, laid, order) for laid in shown],
        points=_points(page, order),
    )


def _number(page: LinkagePage, value: float, order: Order, equals: Meaning) -> Step:
    return page.valued(value, _DIMENSIONS[order], equals).without_unit()


def _side(page: LinkagePage, laid: LaidSide, order: Order) -> SideRow:
    side, vector = laid.side, laid.head - laid.tail
    letters = [page.letter(place) for place in (side.stretch.start, side.stretch.end)]
    line = [letter for letter in letters if letter] if all(letters) else []
    holder = page.linkage.bodies.get(side.stretch.end.body)
    angle = (cmath.phase(vector) + NEARLY_A_TURN) % math.tau - NEARLY_A_TURN
    printed = angle if abs(angle) > NEARLY_A_TURN else 0.0
    # Within a twentieth of a degree of the axis, the angle is printed as 0.
    true = angle_near(printed, side.vector)
    scale = 1.0 if printed else NEARLY_A_TURN / page.at_start.tolerance
    return SideRow(
        name=side.name,
        kind=side.kind,
        joint=holder.joint.kind if holder else None,
        line=line,
        formula=_formula(page, side, line, order),
        size=_number(page, abs(vector), order, size_of(side.name.means)),
        angle=page.alone(page.quantity(printed, dim.ANGLE), true, page.at_start, scale),
    )


def _formula(page: LinkagePage, side: Side, line: list[Name], order: Order) -> Step | None:
    """The side's size in any state, up to its sign."""
    formula: Math
    if side.size is not None:
        formula = page.inline(side.size)
    elif side.kind in ("centripetal", "tangential") and line:
        frame, stretch = side.stretch.leg.frame, side.stretch
        turning: Sum = frame.omega if order == Order.VELOCITY else frame.alpha
        if side.kind == "centripetal":
            turning = frame.omega**2
        length = m.Segment((line[0], line[1]), size_of(between(page, stretch.start, stretch.end)))
        spin = page.inline.factor(-turning if turning.negative else turning)
        formula = m.times(length, spin, join=m.Join.SPACE)
    else:
        return None

    def size(point: Point) -> float:
        return math.copysign(abs(side.vector.at(point)), read(formula, point).value)

    return page.alone(formula, size, page.closed, page.size)


def _points(page: LinkagePage, order: Order) -> list[PointRow]:
    """The motion of the points that close loops, of named points and of centres of mass."""
    linkage, movement = page.linkage, page.derivation.newton_euler.movement
    places = [closure.ends[1] for closure in linkage.closures.values()] + page.named_points
    places += [body.com for body in linkage.bodies.values() if body.shape.mass]
    moving = {own: p for p in places if (own := page.letter(p)) and movement.velocity(p)}
    rows = []
    for letter, place in moving.items():
        vector, true = (
            getattr(movement, order)(place).at(page.values),
            motion_of(page, place, order),
        )
        rows.append(
            PointRow(
                name=Name(order[0], letter, font=Font.BOLD),
                x=_number(page, vector.real, order, true.x),
                y=_number(page, vector.imag, order, true.y),
                size=_number(page, abs(vector), order, size_of(true)),
            )
        )
    return rows

"""The vector loops, and their solution on one assembly."""

from dataclasses import dataclass

from sympy import Symbol

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.sums import Sum
from mechsolve.algebra.tidy import tidy
from mechsolve.algebra.vectors import Vec
from mechsolve.analyses.linkages.assembly import Iterates, Roots, iterates, roots
from mechsolve.analyses.linkages.components import Components, components
from mechsolve.analyses.linkages.meanings import between
from mechsolve.analyses.linkages.page import LinkagePage
from mechsolve.analyses.mechanism_page import Noun
from mechsolve.derive.loops.pairs import Transmission
from mechsolve.derive.loops.stages import Condition, Stage
from mechsolve.document import mathematics as m
from mechsolve.document.figures import Figure
from mechsolve.document.mathematics import Name, Term
from mechsolve.document.pages import View
from mechsolve.document.steps import Step
from mechsolve.document.words import Reference
from mechsolve.figures.linkages import loop_figure
from mechsolve.figures.linkages.sides import position_name
from mechsolve.figures.trees.terms import Order
from mechsolve.model import dimensions as dim
from mechsolve.model.fields import Place
from mechsolve.model.mechanism import Body
from mechsolve.simulate.loops.transmission import transmission_angle
from mechsolve.verify.loops.geometry import cartesian_transmission

SECTION = Order.POSITION.value


@dataclass(frozen=True)
class Offsets:
    """The points that lie off a body's own axes, which the figure leaves without dimensions."""

    body: Noun
    origin: Name | None
    points: list[tuple[Name, Step]]


@dataclass(frozen=True)
class Elimination:
    kept: Name
    removed: Name
    squared: bool  # by squaring and adding; otherwise by resolving across a guide
    equation: Step
    roots: Roots | None


@dataclass(frozen=True)
class ClosedForm:
    formula: Step
    assembly: Step  # the inequality that picks the sign of its root


@dataclass(frozen=True)
class Solving:
    """The constraints that are solved together."""

    constraints: list[Components]
    unknowns: list[Name]
    spare: int  # equations more than the unknowns need
    explicit: list[Step]
    elimination: Elimination | None
    iterates: Iterates | None
    results: list[Step]
    closed_form: ClosedForm | None


@dataclass(frozen=True)
class TransmissionAngle:
    coupler: list[Name | None]
    arm: list[Name | None]  # empty where the output slides
    angle: Step


@dataclass(frozen=True)
class Limits:
    low: Step
    high: Step


@dataclass(frozen=True)
class PositionView(View):
    template = "linkages/position"

    numeric: bool
    loops: int
    length_unit: str
    figure: Figure
    figure_ref: Reference
    offsets: list[Offsets]
    inputs: list[Step]
    stages: list[Solving]
    followers: list[Step]  # without numbers: the angles that the chosen assembly settles
    transmissions: list[TransmissionAngle]
    limits: Limits | None


@dataclass(frozen=True)
class PositionKey(View):
    template = "linkages/position-key"

    values: list[Step]
    assembly: list[Step]
    formulae: list[Step]
    limits: Limits | None


def view(page: LinkagePage) -> PositionView:
    linkage, numeric = page.linkage, page.numeric
    angles = zip(page.analysis.transmissions, page.transmission_names, strict=True)
    return PositionView(
        numeric=numeric,
        loops=len(page.loops),
        length_unit=page.kinematic_unit(dim.LENGTH).text,
        figure=loop_figure(page.drawing),
        figure_ref=Reference(page.label("figure", "loops")),
        offsets=[own for body in linkage.bodies.values() if (own := _offsets(page, body)).points],
        inputs=list(map(page.stated, linkage.inputs_of_motion)) if numeric else [],
        stages=[_solving(page, stage) for stage in page.analysis.stages],
        followers=[] if numeric else _followers(page),
        transmissions=[_transmission(page, *pair) for pair in angles] if numeric else [],
        limits=_limits(page),
    )


def key(page: LinkagePage, section: PositionView) -> PositionKey:
    if page.numeric:
        joints = (q for q in page.linkage.owners if q in page.linkage.dependent)
        return PositionKey(list(map(page.stated, joints)), [], [], section.limits)
    forms = [stage.closed_form for stage in section.stages if stage.closed_form]
    explicit = [step for stage in section.stages for step in stage.explicit]
    assembly = [*section.followers, *(form.assembly for form in forms)]
    return PositionKey([], assembly, explicit + [form.formula for form in forms], section.limits)


def _offsets(page: LinkagePage, body: Body) -> Offsets:
    shape, points = body.shape, {}
    angle = page.derivation.lagrange.configuration.angle(body.name)
    for point in (*shape.points, "com") if shape.mass else shape.points:
        place = Place(body.name, point)
        if all(shape.point(point)) and (letter := page.letter(place)):
            arm = between(page, Place(body.name), place)
            true = [arm.dot(axis) for axis in (Vec.unit(angle), Vec.unit(angle).left())]
            listed = m.Fence(m.Listed(tuple(map(page.inline, shape.point(point)))))
            points[letter] = page.alone(listed, true)
    return Offsets(page.noun(body), page.letter(Place(body.name)), list(points.items()))


def _loop(page: LinkagePage, condition: Condition) -> Components:
    ways = [
        [position_name(page.drawing, s).meaning(between(page, s.start, s.end)) for s in way]
        for way in (condition.loop.ways if condition.loop else ())
    ]
    return components(page, condition, SECTION, ways)


def _solving(page: LinkagePage, stage: Stage) -> Solving:
    constraints = [_loop(page, condition) for condition in stage.conditions]
    elimination = None
    if own := stage.eliminant:
        equation = page.line(own.equation, page.label(SECTION, own.kept))
        found = roots(page, own) if page.numeric else None
        names = page.name(own.kept), page.name(own.removed)
        elimination = Elimination(*names, own.squared, equation, found)
    by_hand = stage.explicit or (elimination and elimination.roots) or len(stage.unknowns) < 2
    return Solving(
        constraints=constraints,
        unknowns=list(map(page.name, stage.unknowns)),
        spare=stage.spare,
        explicit=[_explicit(page, *pair) for pair in stage.explicit.items()],
        elimination=elimination,
        iterates=iterates(page, stage) if page.numeric and not by_hand else None,
        results=list(map(page.stated, stage.unknowns)) if page.numeric else [],
        closed_form=_closed_form(page, stage),
    )


def _explicit(page: LinkagePage, q: Symbol, formula: Sum) -> Step:
    dimension = page.linkage.coordinates[q]
    general = page.on_assembly(page.name(q), formula, dimension=dimension)
    if not page.numeric:
        return general
    value = page.stated(q).members[-1]
    return page.step(*general.members, value, on=page.at_start, scale=page.usual(dimension))


def _closed_form(page: LinkagePage, stage: Stage) -> ClosedForm | None:
    """With the sign of this assembly; but not where the root is a whole expression in disguise."""
    reduced = page.worked.reduction
    if not stage.radical or (reduced and reduced.followers.keys() & set(stage.unknowns)):
        return None
    q, middle, square = stage.radical
    if len(tidy(square.opened())) == 1:
        return None
    below = page.values[q] < evaluate(middle, page.values)
    root = Term("-" if below else "+", m.Root(page.math.whole(square)))
    formula = m.signed([*page.math.terms(middle), root])
    side = ["<" if below else ">"]
    return ClosedForm(
        page.on_assembly(page.name(q), formula, dimension=dim.LENGTH),
        page.step(page.name(q), page.inline.whole(middle), relations=side, on=page.closed),
    )


def _followers(page: LinkagePage) -> list[Step]:
    """Later formulae rest on these, which another assembly need not share."""
    explicit = {q for stage in page.analysis.stages for q in stage.explicit}
    return [
        page.on_assembly(page.name(q), page.inline.whole(angle), dimension=dim.ANGLE)
        for q, angle in page.worked.followers.items()
        if q not in explicit
    ]


def _transmission(page: LinkagePage, own: Transmission, name: Name) -> TransmissionAngle:
    value = evaluate(transmission_angle(page.analysis, own), page.values)
    true = cartesian_transmission(page.worked.engine.start, own)
    number = page.quantity(page.cleaned(value, dim.ANGLE), dim.ANGLE)
    pivot = own.output.place if own.output.kind == "pin" else None
    return TransmissionAngle(
        coupler=[page.letter(own.vertex), page.letter(own.tail)],
        arm=[page.letter(own.vertex), page.letter(pivot)] if pivot else [],
        angle=page.step(name.meaning(true), number, on=page.at_start, scale=1.0),
    )


def _limits(page: LinkagePage) -> Limits | None:
    if (limits := page.worked.limits) is None:
        return None
    (q,) = page.linkage.inputs_of_motion
    dimension, noise = page.linkage.coordinates[q], 1e-7 * (limits[1] - limits[0])
    low, high = (page.quantity(x if abs(x) > noise else 0.0, dimension) for x in limits)
    scale = 10 * (limits[1] - limits[0])
    steps = (
        page.step(page.name(q).meaning(true), end, on=page.at_start, scale=scale)
        for true, end in zip(limits, (low, high), strict=True)
    )
    return Limits(*steps)

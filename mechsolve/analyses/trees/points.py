"""A point's position, velocity and acceleration, term by term.

The terms are Newton and Euler's. Each vector means what Lagrange's method finds by differentiating.
"""

from dataclasses import dataclass

from mechsolve.algebra.sums import ZERO
from mechsolve.algebra.trig import quarter_turns
from mechsolve.algebra.vectors import Vec, vector_sum
from mechsolve.analyses.mechanism_page import Noun
from mechsolve.analyses.trees.frames import Frame, FrameDefinition, Frames, on_circle
from mechsolve.analyses.trees.page import TreePage
from mechsolve.derive.newton_euler.movement import Term
from mechsolve.document import mathematics as m
from mechsolve.document.figures import Figure
from mechsolve.document.mathematics import Name
from mechsolve.document.pages import View
from mechsolve.document.plain import plain
from mechsolve.document.steps import Step
from mechsolve.document.words import Phrase
from mechsolve.figures.trees import point_figure
from mechsolve.figures.trees.terms import Order, carried_apart, vector_name
from mechsolve.model.fields import GROUND, Place
from mechsolve.model.mechanism import Body


@dataclass(frozen=True)
class PointMotion(View):
    template = "blocks/point-motion"

    body: Noun
    point: Phrase
    frames: list[FrameDefinition]
    carrier: Phrase | None  # the point whose motion is added as one vector
    equations: list[Step]  # the position, the velocity and the acceleration
    figure: Figure


def vector(page: TreePage, order: str, place: Place) -> Name:
    """r, v or a, with the point's letter."""
    means = getattr(page.derivation.lagrange.configuration, order)(place)
    return vector_name(page.drawing, place, order).meaning(means)


def point_motion(frames: Frames, place: Place, defined: set[Frame], section: str) -> PointMotion:
    """Its equations are labelled with the section, the order and the place."""
    page = frames.page
    movement, body = page.derivation.newton_euler.movement, page.mechanism.bodies[place.body]
    terms = movement.position_terms(place) + movement.acceleration_terms(place)
    units = [name for own in frames.frames.values() if own.body == body.name for name in own.names]
    carried, _ = carried_apart(page.drawing, place, Order.ACCELERATION)
    return PointMotion(
        body=page.noun(body),
        point=page.point(place),
        frames=frames.define(terms, defined),
        carrier=page.point(body.joint.to) if carried else None,
        equations=[
            _equation(frames, place, order).numbered(page.label(section, order, place))
            for order in Order
        ],
        figure=point_figure(page.drawing, place, units),
    )


def _equation(frames: Frames, place: Place, order: str) -> Step:
    """The name, the terms, and the same in i and j if that differs."""
    page = frames.page
    movement, body = page.derivation.newton_euler.movement, page.mechanism.bodies[place.body]
    carried, own = carried_apart(page.drawing, place, order)
    name, carrier = vector(page, order, place), vector(page, order, body.joint.to)
    if order == Order.POSITION:
        (carried, shift), (own, own_shift) = _varying(page, carried), _varying(page, own)
        name = name.meaning(name.means - shift - own_shift)
        carrier = carrier.meaning(carrier.means - shift)
        whole = vector_sum(term.vector for term in (*carried, *own))
    else:
        whole = getattr(movement, order)(place)
    terms = [frames.term(term.magnitude, term.angle) for term in own]
    notes = [_note(page, body, term) for term in own]
    if carried:
        terms, notes = [m.Term("+", carrier), *terms], [Phrase("frames.carried"), *notes]
    components = frames.cartesian(whole)
    resolved = not carried and _in_components(own)
    repeats = resolved or plain(components) == plain(m.signed(terms))
    if order == Order.ACCELERATION and terms[1:]:
        terms = [
            term._replace(size=m.Noted(term.size, note)) if note else term
            for term, note in zip(terms, notes, strict=True)
        ]
    members = [m.signed(terms)] if repeats else [m.signed(terms), components]
    return page.step(name, *members, on=page.unconstrained)


def _varying(page: TreePage, terms: list[Term]) -> tuple[list[Term], Vec]:
    """Without the constant terms, which only move the origin; and how far they move it."""
    variables = page.mechanism.variables
    kept = [term for term in terms if (term.magnitude + term.angle).has(variables)] or terms
    constant = (term.vector for term in terms if term not in kept)
    return kept, vector_sum(constant).subs(dict.fromkeys(variables, ZERO))


def _in_components(terms: list[Term]) -> bool:
    """With at most one term along i, one along j, and no other."""
    angles = [quarter_turns(term.angle) for term in terms]
    axes = {quarters % 2 for rest, quarters in angles if not rest}
    return len(axes) == len(terms)


def _note(page: TreePage, body: Body, term: Term) -> Phrase | None:
    if term.body != body.name:
        return Phrase("frames.carried", body=page.noun(term.body))
    kind = term.kind
    if kind == "relative" and body.parent == GROUND:
        if on_circle(body):
            kind = (
                "tangential" if term.magnitude.has(page.mechanism.accelerations) else "centripetal"
            )
        elif body.joint.kind != "polar":
            return None
    return Phrase("frames.term", kind=kind)

"""The coordinates, the constraints between them, and each body's velocity and acceleration."""

from dataclasses import dataclass

from sympy import Symbol

from mechsolve.algebra.rates import ddot, dot, with_rates
from mechsolve.algebra.sums import Sum, hold, total
from mechsolve.algebra.vectors import Vec
from mechsolve.analyses.mechanism_page import Noun
from mechsolve.analyses.statement.coordinates import described
from mechsolve.analyses.trees.frames import Frame, FrameDefinition, Frames
from mechsolve.analyses.trees.page import TreePage
from mechsolve.analyses.trees.points import PointMotion, point_motion, vector
from mechsolve.document import mathematics as m
from mechsolve.document.figures import Figure
from mechsolve.document.pages import View
from mechsolve.document.steps import Step
from mechsolve.document.words import Phrase
from mechsolve.figures.trees import system_figure
from mechsolve.model.joints import Roller, Rolling, Rough
from mechsolve.model.mechanism import Body

SECTION = "kinematics"


@dataclass(frozen=True)
class Constraints:
    dependent: Phrase
    count: int
    others: int  # the coordinates from which the dependent ones follow
    kinds: list[str]
    equations: list[Step]  # none, if they are the relations already
    relations: list[Step]
    rates: list[Step]  # none, if they are related as the coordinates are


@dataclass(frozen=True)
class Straight:
    """A body whose centre moves in a straight line."""

    body: Noun
    turns: bool
    frames: list[FrameDefinition]
    velocity: Step
    acceleration: Step


@dataclass(frozen=True)
class KinematicsView(View):
    template = "sections/kinematics"

    bodies: list[Noun]
    freedoms: int
    independent: Phrase | None
    prescribed: Phrase | None
    motion: list[list[Step]]  # each prescribed coordinate, with its two rates
    rolling: list[Phrase]
    constraints: Constraints | None
    straight: list[Straight]
    overview: Figure | None
    points: list[PointMotion]


def view(page: TreePage) -> KinematicsView:
    mechanism, movement = page.mechanism, page.derivation.newton_euler.movement
    bodies, frames = list(mechanism.bodies.values()), Frames(page)
    moving = [body for body in bodies if body.shape.mass and movement.velocity(body.com)]
    curved = [body for body in moving if len(movement.acceleration_terms(body.com)) > 1]
    drawn = [b.name for b in bodies if b in moving or (b.shape.inertia and page.turns(b.name))]
    defined: set[Frame] = set()
    return KinematicsView(
        bodies=list(map(page.noun, bodies)),
        freedoms=len(mechanism.independent),
        independent=described(page, mechanism.independent) if mechanism.independent else None,
        prescribed=described(page, mechanism.motion) if mechanism.motion else None,
        motion=[_motion(page, q) for q in mechanism.motion],
        rolling=[_rolling(page, body) for body in bodies if isinstance(body.joint, Roller)],
        constraints=_constraints(page) if mechanism.constraints else None,
        straight=[_straight(frames, body, defined) for body in moving if body not in curved],
        overview=system_figure(page.drawing, drawn) if drawn and not curved else None,
        points=[point_motion(frames, body.com, defined, SECTION) for body in curved],
    )


def _motion(page: TreePage, q: Symbol) -> list[Step]:
    laws = page.mechanism.time_functions
    on = page.states(laws)
    return [page.step(page.name(s), page.math(laws[s]), on=on) for s in with_rates([q])]


def _constraints(page: TreePage) -> Constraints:
    mechanism, method = page.mechanism, page.derivation.newton_euler
    dependent, relations = mechanism.dependent, method.relations
    on = page.states(relations, method.movement.assumed_positive)

    def related(name: Symbol, label: str | None = None) -> Step:
        return page.step(page.name(name), page.math(relations[name]), on=on, label=label)

    solved = all(
        {Sum.of(q) - relations[q], relations[q] - q} & set(method.slips) for q in dependent
    )
    linear = not any(relations[ddot(q)].has(mechanism.rates) for q in dependent)
    return Constraints(
        dependent=described(page, dependent),
        count=len(mechanism.constraints),
        others=len(mechanism.coordinates) - len(dependent),
        kinds=[constraint.kind for constraint in mechanism.constraints],
        equations=[] if solved else [_balanced(page, *pair) for pair in enumerate(method.slips)],
        relations=[related(q, page.label(SECTION, q)) for q in dependent],
        rates=[] if linear else [related(s) for q in dependent for s in (dot(q), ddot(q))],
    )


def _balanced(page: TreePage, index: int, slip: Sum) -> Step:
    """With the terms of each sign on a side of their own."""
    sign = -1 if slip.negative else 1
    left = total(term for term in slip * sign if not term.negative)
    return page.equation(
        page.math(left),
        page.math(left - slip * sign),
        slip,
        factor=sign,
        on=page.unconstrained,
        label=page.label(SECTION, "constraint", index),
    )


def _rolling(page: TreePage, body: Body) -> Phrase:
    joint, noun = body.joint, page.noun(body)
    movement = page.derivation.newton_euler.movement
    configuration = page.derivation.lagrange.configuration
    if isinstance(joint, Rough):
        return Phrase("rolling.may_slip", body=noun, speed=page.mention(joint.slip(body.shape)))
    if isinstance(joint, Rolling) and joint.by_spin:
        axis = Vec.unit(configuration.angle(body.parent) + joint.axis)
        moved = configuration.position(body.anchor) - configuration.position(joint.to)
        travel = page.inline(joint.rolling_radius(body.shape) * joint.coordinate)
        checked = page.alone(travel, moved.dot(axis), page.unconstrained)
        return Phrase("rolling.travels", body=noun, travel=checked)
    omega = hold(movement.omega(body.name))
    clockwise, turning = omega.negative, configuration.rate(configuration.angle(body.name))
    size = page.inline.whole(-omega if omega.negative else omega)
    return Phrase(
        "rolling.turns",
        body=noun,
        on_track=joint.kind == "track",
        guide=page.drawing.guide(body.name),
        clockwise=clockwise,
        rate=page.alone(size, -turning if clockwise else turning, page.unconstrained),
    )


def _straight(frames: Frames, body: Body, defined: set[Frame]) -> Straight:
    page = frames.page
    movement = page.derivation.newton_euler.movement

    def step(order: str) -> Step:
        terms = getattr(movement, f"{order}_terms")(body.com)
        value = m.signed(frames.term(term.magnitude, term.angle) for term in terms)
        return page.step(vector(page, order, body.com), value, on=page.unconstrained)

    new = frames.define(movement.acceleration_terms(body.com), defined)
    return Straight(
        page.noun(body), page.turns(body.name), new, step("velocity"), step("acceleration")
    )

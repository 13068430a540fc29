"""The facts from which a statement is written, where the author has given none."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum, auto
from functools import partial

from mechsolve.algebra.rates import dot
from mechsolve.algebra.sums import ZERO
from mechsolve.algebra.trig import quarter_turns
from mechsolve.analyses.mechanism_page import Noun
from mechsolve.analyses.statement import conditions, events, givens
from mechsolve.analyses.statement.asked import Asked, questions
from mechsolve.analyses.statement.elements import Element, End, element, ends
from mechsolve.analyses.trees.page import TreePage
from mechsolve.document.pages import View
from mechsolve.document.steps import Step
from mechsolve.document.words import Phrase
from mechsolve.model.composite import Part
from mechsolve.model.contacts import Hold, hold_of
from mechsolve.model.fields import GROUND
from mechsolve.model.forces import Spring, TorsionSpring
from mechsolve.model.mechanism import Body
from mechsolve.model.questions import Setting
from mechsolve.model.shapes import Rod, Round

Constants = tuple[tuple[str, Step], ...]  # by their keys
_PART_SIZES = ("radius", "inner_radius", "length", "width", "height", "thickness", "opening")
_CONSTANTS = ("stiffness", "length", "damping")


class Goal(StrEnum):
    """What is to be found, beside the questions and the small motions."""

    EQUATIONS = auto()
    LINK_MOTION = auto()
    DRIVES = auto()
    JOINT_FORCES = auto()


@dataclass(frozen=True)
class PartFacts:
    kind: str
    count: int
    hole: bool
    sizes: list[tuple[str, Step]]
    place: list[Step]  # in the body's frame, if not at its origin


@dataclass(frozen=True)
class BodyFacts:
    noun: Noun
    light: bool
    uniform: bool
    sizes: list[tuple[str, Step]]  # its mass or weight, length and radius
    parts: list[PartFacts]
    is_loose: bool
    is_support: bool
    joint: str
    parent: Noun | None  # or else the ground
    own_point: Phrase  # at which the joint holds it
    parent_point: Phrase
    rough: bool
    on_slope: bool
    hold: Hold
    in_guide: bool  # whether the file says that it is held both ways
    arrival: Phrase | None  # how it moves, if it has no joint


@dataclass(frozen=True)
class Connectors:
    """A set of elements, and every pair of bodies that such a set joins."""

    elements: list[tuple[str, Constants, int]]  # each kind, and how many there are
    pairs: list[tuple[Noun, Noun]]


@dataclass(frozen=True)
class Fitted:
    """A spring that is stated by its stretch, or its tension, in a pose."""

    spring: Phrase
    is_linear: bool
    stretch: Step | None
    force: Step | None
    pose: list[Step]  # empty for the start


@dataclass(frozen=True)
class Description(View):
    template = "sections/description"

    bodies: list[BodyFacts]
    connectors: list[Connectors]
    fitted: list[Fitted]
    loads: list[tuple[Element, End]]
    constraints: list[tuple[Element, tuple[End, ...]]]
    turns: bool  # its plane, about a vertical axis
    driven: list[Noun]
    released: list[Step]  # where it starts, if that is from rest
    events: list[events.StatedEvent]
    conditions: list[View]
    freedoms: int
    goal: Goal | None
    vibration: list[str]  # the sections on small motions
    questions: list[Asked]


def view(page: TreePage) -> Description:
    mechanism, asked = page.mechanism, questions(page)
    held = mechanism.instant.held if mechanism.instant else ()
    owners = dict.fromkeys(mechanism.owners[q] for q in mechanism.motion if q not in held)
    is_circling = mechanism.turning and not any(own.when for own in mechanism.posed)
    return Description(
        bodies=[_body(page, body) for body in mechanism.bodies.values() if not body.height_of],
        connectors=_connectors(page),
        fitted=list(_fitted(page)),
        loads=[
            (element(page, force), ends(page, force)[0])
            for force in mechanism.forces
            if hasattr(force, "at") or hasattr(force, "on")
        ],
        turns=mechanism.turning is not None,
        constraints=[(element(page, own), ends(page, own)) for own in mechanism.constraints],
        driven=[
            page.noun(body) for body in owners if body.table == "bodies" and not body.height_of
        ],
        released=_released(page) if (asked or mechanism.simulation) and not is_circling else [],
        events=events.stated(page),
        conditions=[conditions.view(page, own) for own in mechanism.conditions],
        freedoms=len(mechanism.independent),
        goal=_goal(page) if not asked or "forms" in page.sections else None,
        vibration=[s for s in ("linearization", "modes", "harmonic") if s in page.sections],
        questions=[] if mechanism.parts else asked,
    )


def _body(page: TreePage, body: Body) -> BodyFacts:
    shape, gravity = body.shape.at_start(), page.mechanism.gravity
    values = {key: getattr(shape, key, ZERO) for key in ("mass", "length", "radius")}
    sizes = [(key, page.mention(value)) for key, value in values.items() if value]
    if shape.mass.has(gravity.symbols):
        product = page.inline.factor(shape.mass) * page.inline.factor(gravity)
        sizes[0] = "weight", page.step(product, page.inline(shape.mass * gravity)).member(1)
    parts = [_part(page, part, bool(shape.mass)) for part in getattr(shape, "parts", ())]
    if parts and page.mechanism.expanded(shape.mass, made_up_only=True) != shape.mass:
        sizes = []  # they are worked out
    massless = not parts and not shape.mass and not shape.inertia and body.table == "bodies"
    plain = isinstance(shape, Rod | Round) and not (shape.given_com or shape.states_inertia)
    return BodyFacts(
        noun=page.noun(body),
        # Where every motion is prescribed, a missing mass is only one that does not matter.
        light=massless and bool(page.mechanism.independent),
        uniform=plain and not massless,
        sizes=sizes,
        parts=parts,
        is_loose=getattr(body.joint, "loose", False),
        is_support=body.table == "supports",
        joint="space" if body.name in page.mechanism.heights else body.joint.kind,
        parent=None if body.parent == GROUND else page.noun(body.parent),
        own_point=page.point(body.anchor),
        parent_point=page.point(body.joint.to),
        rough=body.name in page.derivation.names.frictions,
        on_slope=bool(quarter_turns(getattr(body.joint, "axis", ZERO))[0]),
        hold=hold_of(body.joint),
        in_guide=bool(getattr(body.joint, "two_sided", None)),
        arrival=events.arrival_of(page, body.name),
    )


def _part(page: TreePage, part: Part, has_mass: bool) -> PartFacts:
    """With its density if that is given, and else its mass."""
    expanded = partial(page.mechanism.expanded, made_up_only=True)
    values = {key: getattr(part, key, None) for key in _PART_SIZES}
    for key, value in (("mass", part.amount), ("density", part.density)) if has_mass else ():
        values[key] = value if value and value.symbols and expanded(value) == value else None
    sizes = [(key.replace("_", " "), page.mention(own)) for key, own in values.items() if own]
    place = list(map(page.mention, part.at)) if any(part.at) else []
    return PartFacts(part.kind, part.count, part.hole, sizes, place)


def _connectors(page: TreePage) -> list[Connectors]:
    groups: dict[frozenset[str], list[tuple[str, Constants]]] = defaultdict(list)
    pairs: dict[frozenset[str], tuple[Noun, Noun]] = {}
    for force in page.mechanism.forces:
        if between := getattr(force, "between", None):
            first, second = (getattr(end, "body", end) for end in between)
            if first == GROUND:
                first, second = second, first
            facts, bodies = element(page, force), frozenset((first, second))
            constants = tuple(own for own in facts.data if own[0] in _CONSTANTS and not facts.law)
            is_bumper = isinstance(force, Spring) and force.clearance is not None
            groups[bodies].append(("bumper" if is_bumper else force.kind, constants))
            pairs.setdefault(bodies, (page.noun(first), page.noun(second)))
    alike = defaultdict(list)
    for bodies, group in groups.items():
        counted = tuple((*own, count) for own, count in Counter(group).items())
        alike[counted].append(pairs[bodies])
    return [Connectors(list(counted), joined) for counted, joined in alike.items()]


def _fitted(page: TreePage) -> Iterator[Fitted]:
    for spring in page.mechanism.forces:
        if isinstance(spring, Spring | TorsionSpring) and spring.pose is not None:
            force, stretch = getattr(spring, "force", None), spring.stated_extension
            yield Fitted(
                page.element(spring),
                isinstance(spring, Spring),
                page.mention(stretch) if stretch and not force else None,
                page.mention(force) if force else None,
                [givens.setting(page, q, own) for q, own in spring.pose],
            )


def _released(page: TreePage) -> list[Step]:
    mechanism = page.mechanism
    if (
        mechanism.instant
        or mechanism.motion
        or any(mechanism.initial_value(dot(q)) for q in mechanism.independent)
    ):
        return []
    start = mechanism.initial
    return [givens.setting(page, q, start.get(q, Setting(ZERO))) for q in mechanism.independent]


def _goal(page: TreePage) -> Goal:
    if page.mechanism.independent:
        return Goal.EQUATIONS
    if page.mechanism.has_loops and "newton-euler" not in page.sections:
        return Goal.LINK_MOTION
    return Goal.DRIVES if page.mechanism.motion else Goal.JOINT_FORCES

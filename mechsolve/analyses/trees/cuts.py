"""The forces that appear where the bodies of a tree or a linkage are cut apart."""

from dataclasses import dataclass, replace

from sympy import Expr, Symbol

from mechsolve.algebra.sums import Sum, inside
from mechsolve.analyses.mechanism_page import Noun
from mechsolve.analyses.trees.frames import Frames
from mechsolve.analyses.trees.page import TreePage
from mechsolve.derive.newton_euler.free_bodies import FreeBody
from mechsolve.document import mathematics as m
from mechsolve.document.figures import AsDrawn
from mechsolve.document.mathematics import Font, Name
from mechsolve.document.pages import View
from mechsolve.document.steps import Step
from mechsolve.document.words import Phrase
from mechsolve.figures.trees.context import Guide
from mechsolve.model.constraints import Closure, Constraint, SlotConstraint
from mechsolve.model.fields import GROUND, Place
from mechsolve.model.mechanism import Body
from mechsolve.verify.reading import read

SECTION = "newton-euler"


@dataclass(frozen=True)
class JointForces:
    kind: str
    body: Noun
    parent: Noun
    parent_is_cut: bool  # so that it has a diagram, with the opposite forces
    anchor: Phrase
    centre: Phrase
    guide: AsDrawn[Guide]
    on_cord: bool
    forces: dict[str, Name]  # by their usual letters: H, V, N, f, T and C
    friction: Name | None  # that follows Coulomb's law


@dataclass(frozen=True)
class ConstraintForces:
    kind: str
    bodies: list[Noun]
    points: list[Phrase]  # of one that closes a loop
    surface: str | None  # that a fixed slot stands for
    forces: list[Name]
    friction: Name | None


@dataclass(frozen=True)
class Drive:
    coordinate: Name
    effort: Name
    is_force: bool


@dataclass(frozen=True)
class Span:
    """The line of a slanting spring or damper."""

    element: Phrase
    ends: list[Phrase]
    length: Step
    equations: list[Step]


@dataclass(frozen=True)
class Cuts(View):
    template = "blocks/cuts"

    joints: list[JointForces]
    constraints: list[ConstraintForces]
    drives: list[Drive]
    spans: list[Span]


def cuts(page: TreePage) -> Cuts:
    mechanism, names = page.mechanism, page.derivation.names
    tensions = iter(names.tensions)
    return Cuts(
        joints=[joint_forces(page, free) for free in cut_bodies(page) if free.reactions],
        constraints=[
            constraint_forces(page, constraint, [next(tensions) for _ in constraint.equations])
            for constraint in mechanism.constraints
        ],
        drives=[
            Drive(page.name(q), page.name(effort), bool(mechanism.coordinates[q].length))
            for q, effort in names.drives.items()
            if mechanism.owners[q] not in unasked_supports(page)
        ],
        spans=[_span(page, atom) for atom in page.lengths],
    )


def unasked_supports(page: TreePage) -> list[Body]:
    """The moving supports, if nothing is said of the forces that move them."""
    if {"reactions", "lagrange"} & set(page.sections) or page.mechanism.has_loops:
        return []
    questions = page.mechanism.questions
    return [
        body
        for body in page.mechanism.children(GROUND)
        if body.table == "supports"
        and not any(q.kind == "drive" or q.subject == body.name for q in questions)
    ]


def cut_bodies(page: TreePage) -> list[FreeBody]:
    left_out = unasked_supports(page)
    free_bodies = page.derivation.newton_euler.free_bodies.values()
    return [free for free in free_bodies if free.body not in left_out]


def joint_forces(page: TreePage, free: FreeBody) -> JointForces:
    body = free.body
    friction = page.derivation.names.frictions.get(body.name)
    return JointForces(
        kind=body.joint.kind,
        body=page.noun(body),
        parent=page.noun(body.parent),
        parent_is_cut=any(other.body.name == body.parent for other in cut_bodies(page)),
        anchor=page.point(body.anchor),
        centre=page.point(body.com),
        guide=page.drawing.guide(body.name),
        on_cord=free.on_cord,
        forces={reaction.stem: page.name(name) for name, reaction in free.reactions.items()},
        friction=None if friction is None else page.name(friction),
    )


def constraint_forces(
    page: TreePage, constraint: Constraint, forces: list[Symbol]
) -> ConstraintForces:
    ends = getattr(constraint, "between", ())  # points, rims, or the names of gears
    friction = page.derivation.names.frictions.get(getattr(constraint, "key", ""))
    return ConstraintForces(
        friction=None if friction is None else page.name(friction),
        kind=constraint.kind,
        bodies=[page.noun(end if isinstance(end, str) else end.body) for end in ends],
        points=list(map(page.point, ends)) if isinstance(constraint, Closure) else [],
        surface=constraint.surface if isinstance(constraint, SlotConstraint) else None,
        forces=list(map(page.name, forces)),
    )


def _span(page: TreePage, atom: Expr) -> Span:
    force, name = page.lengths[atom][1], page.name(atom)
    movement, on = page.derivation.newton_euler.movement, page.unconstrained
    gap = force.gap(movement)
    vector = replace(name, font=Font.BOLD, means=force.gap(page.derivation.lagrange.configuration))
    length = movement.distance(gap)
    equations = [
        page.step(name**2, page.math(inside(atom)), on=on, label=page.label(SECTION, atom))
    ]
    if length == Sum.of(atom):
        equations.insert(0, page.step(vector, Frames(page).cartesian(gap), on=on))
    return Span(
        element=page.element(force),
        ends=[page.point(Place(*end)) for end in force.between],
        length=page.alone(page.inline(length), lambda point: read(m.Absolute(vector), point), on),
        equations=equations,
    )

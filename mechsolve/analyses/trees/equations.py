"""The boxed equations of motion, with the preloads, names and friction laws that they use."""

from dataclasses import dataclass

from sympy import Symbol

from mechsolve.algebra.functions import Magnitude, Sign
from mechsolve.algebra.rates import rate
from mechsolve.algebra.sums import Sum, inside
from mechsolve.analyses.mechanism_page import Noun
from mechsolve.analyses.trees import forms
from mechsolve.analyses.trees.by_lagrange import ByLagrange
from mechsolve.analyses.trees.forms import SECTION, Forms
from mechsolve.analyses.trees.page import TreePage
from mechsolve.derive.abbreviations import Abbreviation
from mechsolve.derive.derivation import FrictionContact
from mechsolve.derive.statics import forces_at_rest
from mechsolve.document import mathematics as m
from mechsolve.document.mathematics import Math, Name
from mechsolve.document.pages import View, names_in
from mechsolve.document.steps import Step
from mechsolve.document.words import Reference
from mechsolve.model import dimensions as dim
from mechsolve.model.joints import Rough


@dataclass(frozen=True)
class Statics:
    balances: list[Step]
    preloads: list[Step]
    compressed: bool


@dataclass(frozen=True)
class NamedInertia:
    definition: Step
    about_pin: Noun | None
    is_mass: bool
    coordinate: Name


@dataclass(frozen=True)
class Friction:
    body: Noun
    force: Name
    rolls: bool  # where another body would stick
    law: Step
    normal: Step
    stopped: Step
    held: Step
    limit: Step


@dataclass(frozen=True)
class EquationsView(View):
    template = "sections/equations"

    statics: Statics | None
    inertias: list[NamedInertia]
    steady: list[Step]
    weights_cancel: bool
    sources: list[Reference]
    driven: bool
    equations: list[Step]
    frictions: list[Friction]
    forms: Forms | None


@dataclass(frozen=True)
class EquationsKey(View):
    template = "keys/equations"

    equations: list[Step]
    definitions: list[Step]
    frictions: list[tuple[Name, Noun]]


def view(page: TreePage) -> EquationsView:
    derivation, mechanism = page.derivation, page.mechanism
    rows, gravity = derivation.newton_euler.rows, mechanism.gravity.symbols
    lagrange, laws = ByLagrange(derivation), page.states(mechanism.time_functions)
    return EquationsView(
        statics=_statics(page) if derivation.preloads else None,
        inertias=[_named_inertia(page, own) for own in derivation.abbreviations],
        steady=[
            page.step(page.name(name), page.inline(value), on=laws)
            for name, value in derivation.steady.items()
        ],
        weights_cancel=any(
            rows[q].lhs.has(gravity) and not row.internal.has(gravity)
            for q, row in derivation.rows.items()
        ),
        sources=[ref for q in derivation.rows if (ref := page.ref("newton-euler", rows[q]))],
        driven=any(row.applied for row in derivation.rows.values()),
        equations=[
            step.numbered(page.label(SECTION, q)) for q, step in _boxed(page, lagrange).items()
        ],
        frictions=[friction(page, contact) for contact in derivation.friction_contacts],
        forms=forms.view(page, lagrange) if derivation.rows and "forms" in page.sections else None,
    )


def key(page: TreePage) -> EquationsKey | None:
    derivation = page.derivation
    equations = list(_boxed(page, ByLagrange(derivation)).values())
    if not equations:
        return None
    inertias = [(page.name(own.name), own.definition) for own in derivation.abbreviations]
    squares = [
        (page.name(atom) ** 2, inside(atom).subs(derivation.newton_euler.relations))
        for atom in page.lengths
        if page.name(atom) in names_in(equations)
    ]
    return EquationsKey(
        equations,
        [page.step(name, page.inline(value)) for name, value in (*inertias, *squares)],
        [(page.name(own.force), page.noun(own.body)) for own in derivation.friction_contacts],
    )


def cited(page: TreePage) -> list[Reference]:
    """The boxed equations; none, if they are not printed."""
    return [ref for q in page.mechanism.independent if (ref := page.ref(SECTION, q))]


def _boxed(page: TreePage, lagrange: ByLagrange) -> dict[Symbol, Step]:
    return {
        q: page.equation(row.equation.lhs, row.equation.rhs, residual)
        for (q, row), residual in zip(page.derivation.rows.items(), lagrange.residuals, strict=True)
    }


def _parameter(page: TreePage, name: Symbol, formula: Math, trim: bool = False) -> Step:
    """name = formula, and its value if it has one."""
    general, own = page.step(page.name(name), formula), page.mechanism.parameters[name]
    if own.value is None or formula == m.of(0):
        return general
    value = page.quantity(own.value, own.dimension, trim)
    return general.continued(page.step(formula, value, on=page.given))


def _named_inertia(page: TreePage, own: Abbreviation) -> NamedInertia:
    return NamedInertia(
        definition=_parameter(page, own.name, page.inline.whole(own.definition), trim=True),
        about_pin=page.noun(own.about_pin) if own.about_pin else None,
        is_mass=page.mechanism.coordinates[own.coordinate] == dim.LENGTH,
        coordinate=page.name(own.coordinate),
    )


def _statics(page: TreePage) -> Statics:
    """The page's states give each preload its solved value, so the balances must hold there."""
    derivation, preloads = page.derivation, page.derivation.preloads
    forces = (derivation.newton_euler.rows[q].lhs for q in derivation.rows)
    at_rest = (forces_at_rest(own, page.mechanism, derivation.names) for own in forces)
    return Statics(
        balances=[page.step(page.math(own), m.of(0)) for own in at_rest if own],
        preloads=[_parameter(page, name, page.math(value)) for name, value in preloads.items()],
        compressed=any(value.negative for value in preloads.values()),
    )


def friction(page: TreePage, contact: FrictionContact) -> Friction:
    """Each statement is compared with the joint's own coefficients and slip."""
    body = page.mechanism.bodies[contact.body]
    if contact.element:
        slip = contact.element.rubbing_speed(page.derivation.lagrange.configuration)
        slip, (kinetic, static) = page.derivation.in_motion(slip), contact.element.coefficients
        gain = page.derivation.in_motion(rate(slip, page.mechanism.coordinates))
    else:
        assert isinstance(body.joint, Rough) and body.joint.friction is not None
        slip, kinetic, static = body.joint.slip(body.shape), body.joint.friction, body.joint.holding
        gain = rate(slip, page.mechanism.coordinates)
    force, normal = page.name(contact.force), page.name(contact.normal_name)
    pressure = Sum.of(Magnitude(contact.normal_name))
    speed = page.math.whole(contact.speed)
    sign = m.Call("sign", speed if contact.speed.lone_symbol is not None else m.Fence(speed))
    sliding = _times_pressure(page.math.factor(contact.mu_kinetic), normal) * sign
    return Friction(
        body=page.noun(body),
        force=force,
        rolls=body.joint.kind == "skidding",
        law=page.equation(
            force,
            sliding,
            Sum.of(contact.force) - kinetic * pressure * Sign(slip.expr),
            label=page.label(SECTION, contact.force),
        ),
        normal=page.step(
            normal,
            page.math(page.derivation.finished(contact.normal)),
            on=page.balanced,
            label=page.label(SECTION, contact.normal_name),
        ),
        stopped=page.equation(page.inline(contact.speed), m.of(0), slip),
        held=page.equation(page.inline(contact.acceleration), m.of(0), gain),
        limit=page.equation(
            m.Absolute(force),
            _times_pressure(page.inline.factor(contact.mu_static), normal),
            Sum.of(Magnitude(contact.force)) - static * pressure,
            relation="≤",
        ),
    )


def _times_pressure(coefficient: Math, normal: Name) -> Math:
    return m.times(coefficient, m.Absolute(normal), join=m.Join.SPACE)

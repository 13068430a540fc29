"""Energies, generalised forces, the partial derivatives and Lagrange's equations."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sympy import Symbol

from mechsolve.algebra.rates import TIME, dot
from mechsolve.algebra.sums import ONE, Sum, hold, symbol, total
from mechsolve.algebra.tidy import tidy
from mechsolve.analyses.trees.energies import energy
from mechsolve.analyses.trees.page import TreePage
from mechsolve.derive.abbreviations import abbreviated
from mechsolve.derive.lagrange.equations import Effort, Row
from mechsolve.document import mathematics as m
from mechsolve.document.grouping import grouped
from mechsolve.document.mathematics import Name, Term
from mechsolve.document.metrics import width
from mechsolve.document.pages import View
from mechsolve.document.steps import Step
from mechsolve.document.words import Phrase, Reference
from mechsolve.model.mechanism import Body

SECTION = "lagrange"
LONGEST_CANCELLED = 150.0  # points


@dataclass(frozen=True)
class Partials:
    """For one coordinate."""

    coordinate: Name
    derivatives: list[Step]  # ∂L/∂q', its rate, and ∂L/∂q
    cancelled: Step | None  # the terms that the last two share


@dataclass(frozen=True)
class LagrangeView(View):
    template = "sections/lagrange"

    U: Name
    L: Name
    Q: Name
    has_reactions: bool
    speeds: list[Reference]
    kinetic: Step | None
    potential: Step | None
    has_weights: bool
    relations: list[Reference | None]  # None where the equation is not printed
    abbreviations: list[Name]
    lagrangian: Step
    efforts: list[Phrase]
    work: Step | None
    forces: list[Step]
    law: Reference
    partials: list[Partials]
    simplified: bool  # as the Newton-Euler result was
    equations: list[Step]


def view(page: TreePage) -> LagrangeView:
    derivation, mechanism = page.derivation, page.mechanism
    method, movement = derivation.lagrange, derivation.newton_euler.movement
    T, U = page.energy_name("T", method.kinetic), page.energy_name("U", method.potential)
    L, Q = page.energy_name("L", method.kinetic - method.potential), page.energy_name("Q")
    kinetic = abbreviated(method.kinetic, derivation.abbreviations)
    terms = [
        term
        for part in (kinetic, -method.potential)
        for term in page.math.terms(grouped(part, page.notation), lead_positive=False)
    ]
    lagrangian = [L, T - U, m.signed(terms)] if method.potential else [L, m.signed(terms)]
    carried = [
        body.com
        for body in mechanism.bodies.values()
        if body.shape.mass and len(movement.acceleration_terms(body.com)) > 1
    ]
    sides = {q: _sides(page, q, row) for q, row in method.rows.items()}
    changed = any(
        sides[q][0] != abbreviated(row.equation.lhs, derivation.abbreviations)
        for q, row in method.rows.items()
    )
    return LagrangeView(
        U=U,
        L=L,
        Q=Q,
        has_reactions=bool(derivation.newton_euler.solved or mechanism.constraints),
        speeds=[ref for place in carried if (ref := page.ref("kinematics", "velocity", place))],
        kinetic=energy(page, T, method.kinetic_terms, page.label(SECTION, "T")),
        potential=energy(page, U, method.potential_terms, page.label(SECTION, "U")),
        has_weights=any(term.kind == "weight" for term in method.potential_terms),
        relations=[page.ref("kinematics", q) for q in mechanism.dependent],
        abbreviations=[
            page.name(a.name)
            for a in derivation.abbreviations
            if (kinetic - method.potential).has([a.name])
        ],
        lagrangian=page.step(*lagrangian, label=page.label(SECTION, "L")),
        efforts=[effort_named(page, effort) for effort in method.efforts],
        work=virtual_work(page) if method.efforts else None,
        forces=[
            page.step(replace(Q, sub=page.name(q), means=row.force), page.math(row.force))
            for q, row in method.rows.items()
        ],
        law=Reference(page.label(SECTION, "law")),
        partials=[_partials(page, L, q, row) for q, row in method.rows.items()],
        simplified="equations" in page.sections and (changed or bool(derivation.steady)),
        equations=[
            page.equation(*sides[q], row.equation.residual, label=page.label(SECTION, q))
            for q, row in method.rows.items()
        ],
    )


def _sides(page: TreePage, q: Symbol, row: Row) -> tuple[Sum, Sum]:
    """Dampers move to the left, as in the boxed Newton-Euler equations."""
    derivation = page.derivation
    applied = derivation.newton_euler.applied[q]
    damping = tidy(applied - row.force)
    return derivation.finished(row.equation.lhs + damping), applied.subs(derivation.steady)


def _partials(page: TreePage, L: Name, q: Symbol, row: Row) -> Partials:
    momentum = m.Derivative(L, (page.name(dot(q)),), row.momentum)
    rate = m.Derivative(momentum, (page.name(TIME),), row.momentum_rate, False, outside=True)
    gradient = m.Derivative(L, (page.name(q),), row.gradient)
    short = [abbreviated(part, page.derivation.abbreviations) for part in row[:3]]
    shared = total(term for term in short[2] if term.terms.items() <= short[1].terms.items())
    size = page.inline(-shared if shared.negative else shared)
    cancelled = None
    if shared and width(size) < LONGEST_CANCELLED:
        # They are the terms of ∂L/∂q that Lagrange's equation no longer has.
        left = short[1] - short[2]
        gone = total(term for term in short[2] if term.terms.keys().isdisjoint(left.terms))
        cancelled = page.alone(size, gone * (-1 if gone.negative else 1))
    derivatives = zip((momentum, rate, gradient), short, strict=True)
    return Partials(
        page.name(q), [page.step(name, page.math(value)) for name, value in derivatives], cancelled
    )


def effort_named(page: TreePage, effort: Effort) -> Phrase:
    if isinstance(effort.source, Body):
        (name,) = effort.work.effort.symbols
        return Phrase("energies.effort", what=effort.kind, letter=page.name(name))
    given = getattr(effort.source, "value", None)
    letter = page.name(given.expr) if given and given.lone_symbol is not None else None
    return Phrase("energies.effort", what=page.element(effort.source), letter=letter)


def _variation(page: TreePage, q: Symbol) -> Name:
    return replace(page.name(q), prefix="delta", means=symbol(f"delta {q}"))


def virtual_work(page: TreePage, without: Sequence[Symbol] = ()) -> Step:
    """Of all the loads, but the forces that it is to be `without`."""
    method = page.derivation.lagrange
    forces = {q: row.force.at_zero(without) for q, row in method.rows.items()}
    work = total(force * _variation(page, q).means for q, force in forces.items())
    name = replace(page.energy_name("W", work), prefix="delta")
    terms = (_work_of(page, effort) for effort in method.efforts)
    return page.step(name, m.signed(terms), label=page.label(SECTION, "W"))


def _work_of(page: TreePage, effort: Effort) -> Term:
    method = page.derivation.lagrange
    speed = tidy(effort.work.speed.subs(method.relations).opened(page.mechanism.rates))
    force = hold(effort.work.effort.subs(method.relations))
    slopes = {q: hold(slope) for q in method.rows if (slope := speed.diff(dot(q)))}
    if all(slope.negative for slope in slopes.values()):
        force, slopes = -force, {q: -slope for q, slope in slopes.items()}
    terms = [_term(page, slope, _variation(page, q)) for q, slope in slopes.items()]
    moved = m.signed(sorted(terms, key=lambda term: term.sign == "-"))
    return _term(page, force, moved if isinstance(moved, Name) else m.Fence(moved))


def _term(page: TreePage, factor: Sum, rest: m.Math) -> Term:
    size = -factor if factor.negative else factor
    product = rest if size == ONE else m.times(page.math.factor(size), rest, join=m.Join.SPACE)
    return Term("-" if factor.negative else "+", product)

"""The statement of a planar mechanism: its words, its schematic and its given values."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from sympy import Symbol

from mechsolve.algebra.rates import dot
from mechsolve.algebra.sums import ZERO, Sum
from mechsolve.analyses.mechanism_page import MechanismPage
from mechsolve.analyses.statement import description, givens, parts
from mechsolve.analyses.statement.definitions import given_parameters
from mechsolve.analyses.statement.givens import Given, GivenValues
from mechsolve.analyses.statement.meanings import Kind, in_mechanism, named
from mechsolve.analyses.statement.parts import Parts
from mechsolve.analyses.statement.quoting import as_given, at_instant, evident, quoted, quoted_names
from mechsolve.analyses.trees.page import TreePage
from mechsolve.document.figures import Figure
from mechsolve.document.pages import View
from mechsolve.document.steps import Step
from mechsolve.document.words import Phrase, Prose
from mechsolve.model import dimensions as dim
from mechsolve.model.composite import Composite
from mechsolve.model.mechanism import parameters_in
from mechsolve.model.questions import Setting


@dataclass(frozen=True)
class StatementView(View):
    template = "sections/statement"

    words: Prose | View  # the author's, or else a description
    parts: Parts
    figure: Figure
    givens: GivenValues


@dataclass(frozen=True)
class ShortStatement(StatementView):
    """Beside its figure, and with only those values in a table that its words do not quote."""

    template = "sections/short-statement"
    is_short = True

    gravity: Step | None


def view(page: TreePage, figure: Figure) -> StatementView:
    """For a tree or a linkage."""
    own, used = page.mechanism.statement, _used_symbols(page)
    words = quoted(page, own) if own else description.view(page)
    if not page.mechanism.asks_only_questions:
        return StatementView(words, parts.view(page), figure, given_values(page, used))
    told = quoted_names(page.mechanism) | (evident(page.mechanism) if own else set())
    gravity, name = None, page.mechanism.gravity.lone_symbol
    if name is not None and name not in told and (step := as_given(page, name)):
        gravity, told = step, told | {name}
    values = given_values(page, used, with_zeros=False, without=told)
    return ShortStatement(words, parts.view(page), figure, values, gravity)


def given_values(
    page: MechanismPage,
    used: Collection[Symbol],
    with_zeros: bool = True,
    without: Collection[Symbol] = (),
) -> GivenValues:
    """A number that was typed in place is given only if the page uses the letter made for it."""
    mechanism = page.mechanism
    instant = mechanism.instant
    unplaced = mechanism.unplaced if mechanism.asks_only_questions else ()
    held = instant.held if instant else ()
    constants = [
        givens.parameter(page, name, own, in_mechanism(page, name, own))
        for name, own in given_parameters(mechanism).items()
        if name not in (*mechanism.static, *without, *unplaced)
        and (own.value is not None or own.definition is not None)
        and (not own.made_up or name in used)
    ]
    motion = [
        givens.law(page, q, law, named(Kind.MOTION))
        for q, law in mechanism.motion.items()
        if q not in (*without, *held, *(own.coordinate for own in mechanism.given))
    ]
    stated = (own for own in mechanism.given if not own.implied and own.name not in without)
    motion += [givens.motion(page, own) for own in stated]
    pairs = zip(mechanism.inputs, givens.inputs(page), strict=True)
    inputs = [row for name, row in pairs if name not in without]
    start = (
        _initial_state(page, with_zeros, without)
        if mechanism.simulation or mechanism.initial
        else ()
    )
    if instant:
        start = _at_instant(page, with_zeros, without)
    return GivenValues.of(constants, [*inputs, *motion, *start])


def _at_instant(
    page: MechanismPage, with_zeros: bool, without: Collection[Symbol]
) -> Iterator[Given]:
    """An author's own words are taken to say what is level, at rest or steady."""
    for name, setting in at_instant(page.mechanism).items():
        if name not in without and (setting.value or with_zeros or not page.mechanism.statement):
            yield Given.of(Phrase("quantities.at_instant"), givens.setting(page, name, setting))


def _initial_state(
    page: MechanismPage, with_zeros: bool, without: Collection[Symbol]
) -> Iterator[Given]:
    """Each coordinate, and those rates that the file gives."""
    mechanism = page.mechanism
    integrated = (own.coordinate for own in mechanism.given if own.order)
    for q in dict.fromkeys((*mechanism.independent, *integrated)):
        for name in (own for own in (q, dot(q)) if own not in without):
            setting = mechanism.initial.get(name, Setting(ZERO))
            if setting.implied:
                continue
            if setting.value or (with_zeros and (name == q or name in mechanism.initial)):
                is_angle = mechanism.coordinates[q] == dim.ANGLE
                meaning = Phrase("quantities.initial", is_angle=is_angle, is_rate=name != q)
                yield Given.of(meaning, givens.setting(page, name, setting, "0"))


def _used_symbols(page: TreePage) -> set[Symbol]:
    """Those of the bodies' sizes and of the equations, but for what the solution itself names."""
    mechanism, derivation = page.mechanism, page.derivation
    free_bodies = derivation.newton_euler.free_bodies.values()
    values: list[Sum] = [own.equation.residual for free in free_bodies for own in free.balances]
    values += [
        equation.violation(derivation.lagrange.configuration)
        for equation in mechanism.constraint_equations
    ]
    for contact in derivation.friction_contacts:
        values += [contact.mu_kinetic, contact.mu_static]
    for body in mechanism.bodies.values():
        values += [getattr(body.shape, key, None) or ZERO for key in ("length", "radius", "mass")]
        if isinstance(body.shape, Composite):
            values += [body.shape.central, *body.shape.centroid]
            values += [own for point in body.shape.points.values() for own in point]
    values += [mechanism.expanded(value, made_up_only=True) for value in values]
    values += [own.law for own in mechanism.given]
    for body in mechanism.bodies.values() if mechanism.instant else ():
        values += [part for point in body.shape.points.values() for part in point]
    values += [own.value for own in mechanism.initial.values() if own.implied]
    derived = {name for name, own in mechanism.parameters.items() if own.definition is not None}
    return {
        *parameters_in(mechanism.events, mechanism),
        *(name for own in values for name in own.symbols),
    } - derived

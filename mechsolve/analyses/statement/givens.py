"""The given values of any problem, as the author typed them and as the working uses them."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Self

from sympy import Symbol

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.rates import TIME
from mechsolve.algebra.sums import Sum
from mechsolve.analyses.page import Page
from mechsolve.analyses.statement.meanings import Kind, kind_of, named
from mechsolve.document import numbers
from mechsolve.document.laws import LawPrinter
from mechsolve.document.mathematics import Math, Number, of
from mechsolve.document.metrics import width
from mechsolve.document.steps import Step
from mechsolve.document.words import Phrase
from mechsolve.model import dimensions as dim
from mechsolve.model.dimensions import Dimension
from mechsolve.model.motion import ALONG, GivenMotion
from mechsolve.model.quantities import Parameter, Unit, Units, Written
from mechsolve.model.questions import Setting

WIDEST_ENTRY = 183.0  # points; a longer formula is displayed under the table


@dataclass(frozen=True)
class Given:
    """One row of a table: `symbol`, `value` and `unit` are its cells."""

    meaning: Phrase
    step: Step  # all of it, as in ω = 2Ω = 300 rpm = 31.42 rad/s
    symbol: Step  # with the formula, if a number follows
    value: Step  # without its last unit
    unit: Unit | None
    in_si: bool = False  # a law with bare numbers in it, whose step lacks the unit

    @classmethod
    def of(cls, meaning: Phrase, step: Step) -> Self:
        last = step.members[-1]
        cut = 1 if not step.members[2:] or _is_typed(step.members[1]) else 2
        unit = Unit(last.unit, last.scale) if isinstance(last, Number) and last.unit else None
        return cls(meaning, step, step.part(0, cut), step.part(cut).without_unit(), unit)


@dataclass(frozen=True)
class GivenValues:
    constants: list[Given]
    conditions: list[Given]  # inputs, prescribed motions and the initial state
    long: list[Given]  # too wide for the table

    @classmethod
    def of(cls, constants: Iterable[Given], conditions: Iterable[Given] = ()) -> Self:
        groups = list(constants), list(conditions)
        short = ([row for row in rows if _fits(row)] for rows in groups)
        return cls(next(short), next(short), [r for rows in groups for r in rows if not _fits(r)])


def parameter(
    page: Page,
    name: Symbol,
    own: Parameter,
    meaning: Phrase | None = None,
    unit: Unit | None = None,
) -> Given:
    """One of `given_parameters` that has a value or a formula. `unit` is for a value with none."""
    members: list[Math] = [page.name(name)]
    if own.definition is not None:
        members.append(page.inline(own.definition))
    if own.value is not None:
        members += _numbers(own.value, own.written, unit or _unit(page, own))
    on = page.unconstrained if own.value is None else page.given
    return Given.of(meaning or named(kind_of(own)), page.step(*members, on=on))


def law(page: Page, name: Symbol, formula: Sum, meaning: Phrase | None = None) -> Given:
    """An input or a prescribed motion. With bare numbers in it, it holds only in SI units."""
    dimension = page.system.dimension_of(name)
    in_si = dimension is not None and any(term.symbols <= {TIME} for term in formula.opened())
    what = meaning or named(kind_of(Parameter(dimension), Kind.INPUT))
    words = Phrase("quantities.law", what=what, in_seconds=in_si and bool(formula.symbols))
    left = replace(page.name(name), argument="t", means=formula)
    printer = LawPrinter(page.notation, inline=True) if in_si else page.inline
    step = page.step(left, printer(formula), on=page.unconstrained)
    unit = _or_radians(Units().coherent(dimension)) if dimension and in_si else None
    return Given(words, step, step.member(0), step.member(1), unit, in_si)


def motion(page: Page, given: GivenMotion) -> Given:
    """As the file states it, and never its integral."""
    variables = page.system.variables | set(ALONG)
    if not (given.order or given.typed or given.law.has(page.system.coordinates)):
        return law(page, given.coordinate, given.law, named(Kind.MOTION))
    formula, unit = given.typed or (given.law, None)
    dimension = dim.LENGTH * dim.RATE**given.order
    if given.body is None:
        dimension = page.system.dimension_of(given.name) or dimension
    if not unit and any(term.symbols <= variables for term in formula.opened()):
        unit = _or_radians(Units().coherent(dimension))
    in_seconds = bool(unit and formula.has([TIME]))
    words = Phrase("quantities.law", what=named(Kind.MOTION), in_seconds=in_seconds)
    step = page.step(
        page.name(given.name).meaning(formula),
        LawPrinter(page.notation, inline=True)(formula),
        on=page.unconstrained,
    )
    return Given(words, step, step.member(0), step.member(1), unit, bool(unit))


def inputs(page: Page) -> list[Given]:
    return [law(page, name, own.definition) for name, own in page.system.inputs.items()]


def setting(page: Page, name: Symbol, given: Setting, argument: str = "") -> Step:
    """The value that the file gives a variable: θ = 30°, or with an argument, θ(0) = 30°."""
    left = page.name(name).meaning(given.value)
    left = replace(left, argument=argument or left.argument)
    if given.value.symbols:
        return page.step(left, page.inline(given.value), on=page.unconstrained)
    if not given.value:
        return page.step(left, of(0), on=page.given)
    unit = _coherent(page, page.system.dimension_of(name))
    typed = _numbers(
        evaluate(given.value, {}),
        given.written,
        _or_radians(unit) if name in page.system.coordinates else unit,
    )
    return page.step(left, *typed, on=page.given)


def _numbers(value: float, written: Written | None, unit: Unit) -> list[Number]:
    if written and (written.unit.text or not unit.text):
        return numbers.stated(written)
    if written and unit.in_si == written.unit.in_si:
        return [numbers.quantity(value, unit, numbers.TYPED, trim=True)]
    return [numbers.quantity(value, unit, numbers.GIVEN, trim=True)]


def _unit(page: Page, own: Parameter) -> Unit:
    units = page.system.units
    if own.unit:
        return units.telling(own)
    if own.dimension == dim.ANGLE and (own.meaning or ("", ""))[1] == Kind.ANGLE:
        return numbers.RADIAN
    # Only a derived value takes the author's favourite unit, such as mm.
    if own.dimension and own.dimension != dim.NUMBER and own.written is None:
        return units.preferred(own.dimension)
    return _coherent(page, own.dimension)


def _coherent(page: Page, dimension: Dimension | None) -> Unit:
    return page.system.units.coherent(dimension or dim.NUMBER)


def _or_radians(unit: Unit) -> Unit:
    return unit if unit.text else numbers.RADIAN


def _is_typed(member: Math) -> bool:
    return isinstance(member, Number) and bool(member.unit)


def _fits(row: Given) -> bool:
    return width(row.step) <= WIDEST_ENTRY or isinstance(row.step.members[1], Number)

"""A question's moment as a page tells it: the condition, the time and the state there."""

from dataclasses import dataclass
from enum import StrEnum, auto

from sympy import Symbol

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.rates import TIME, ddot, dot
from mechsolve.algebra.sums import Sum
from mechsolve.analyses.questions.context import Context
from mechsolve.analyses.statement.asked import condition
from mechsolve.document.steps import Step
from mechsolve.document.words import Phrase
from mechsolve.model import dimensions as dim
from mechsolve.model.questions import Extreme


class Kind(StrEnum):
    START = auto()
    TIME = auto()  # at a given one
    REACHES = auto()
    FALLS = auto()  # to zero, as a force does where it lets go
    MAX = auto()
    MIN = auto()


@dataclass(frozen=True)
class When:
    kind: Kind
    condition: Step | Phrase | None
    time: Step | None  # None where it is given, is the answer, or has no number
    state: list[Step]
    is_asked: bool  # whether the question is for the time


def when_of(context: Context, needed: frozenset[Symbol]) -> When:
    page, question, when = context.page, context.question, context.question.when
    kind = Kind.START
    if question.extreme:
        kind = Kind.MIN if question.extreme is Extreme.MIN else Kind.MAX
    if when:
        kind = Kind.FALLS if when.falling else Kind.TIME if when.variable == TIME else Kind.REACHES
    is_asked, time = context.found.parts == (Sum.of(TIME),), None
    if context.has_numbers and kind not in (Kind.START, Kind.TIME) and not is_asked:
        time = page.step(page.name(TIME), context.seconds(), on=context.there)
    names = [
        name
        for name in _state_names(context, needed)
        if Sum.of(name) != question.subject and not (when and name == when.variable)
    ]
    state = [step for name in names if (step := _stated(context, name))]
    return When(
        kind,
        condition(context.whole, when) if when else None,
        time,
        state + _lengths(context),
        is_asked,
    )


def _state_names(context: Context, needed: frozenset[Symbol]) -> list[Symbol]:
    mechanism, working = context.mechanism, context.working
    free = [s for q in mechanism.independent for s in (q, dot(q))]
    if not context.forces and not working:
        return []
    if not working:
        inputs = [*free, *mechanism.motion] if context.found.search else []
        order = [*mechanism.coordinates, *map(dot, mechanism.coordinates)]
        order += [*map(ddot, mechanism.coordinates), *context.forces]
        return list(dict.fromkeys([*inputs, *(name for name in order if name in needed)]))
    if working.energy:
        return [working.energy.coordinate, dot(working.energy.coordinate)]
    names = [*free, *(s for q in mechanism.motion for s in (q, dot(q)))]
    names += [*map(ddot, mechanism.motion), *mechanism.inputs]
    if working.uniform:
        names = [
            s for s in names if s in mechanism.time_functions and s not in working.moment.known
        ]
    wanted = needed | frozenset(mechanism.independent if context.question.when else ())
    if needed & mechanism.accelerations:
        rows = context.tree.derivation.rows.values()
        wanted = wanted.union(*(row.equation.residual.symbols for row in rows))
    return [name for name in names if name in wanted]


def _stated(context: Context, name: Symbol) -> Step | None:
    page, working = context.page, context.working
    value = working.moment.known.get(name) if working else None
    if value is not None and (value.symbols or not context.has_numbers):
        on, scale = context.there, context.scale(name)
        return page.step(page.name(name), page.inline(value), on=on, scale=scale)
    if context.has_numbers:
        return context.stated(name, trim=bool(working and not context.question.when))
    # In symbols, a number at the start is the file's own only if it was typed as one.
    given = context.mechanism.initial.get(name)
    is_typed = working and not context.found.search and given and not given.value.symbols
    return context.stated(name, trim=True) if is_typed else None


def _lengths(context: Context) -> list[Step]:
    """Those of slanting springs, which the formula calls by a letter."""
    if not (context.working and context.has_numbers):
        return []
    page, formulae = context.tree, context.working.formulae
    return [
        context.chain(
            page.name(atom), page.quantity(evaluate(Sum.of(atom), context.values), dim.LENGTH)
        )
        for atom in page.lengths
        if any(formula.expr.has(atom) for formula in formulae)
    ]

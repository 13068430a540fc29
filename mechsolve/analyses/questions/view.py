"""A question on any route: its formula, its moment, the state there and the boxed result."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum, auto

from sympy import Symbol

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.rates import TIME, ddot, dot
from mechsolve.algebra.sums import Sum
from mechsolve.algebra.tidy import size
from mechsolve.analyses.mechanism_page import MechanismPage
from mechsolve.analyses.questions import approach, formulae
from mechsolve.analyses.questions.approach import Contact, Energy, Uniform
from mechsolve.analyses.questions.boxes import Box, Boxes
from mechsolve.analyses.questions.by_hand import Working
from mechsolve.analyses.questions.context import Cited, Context
from mechsolve.analyses.questions.solver import Answer
from mechsolve.analyses.stages.holders import holder
from mechsolve.analyses.statement import assumptions
from mechsolve.analyses.statement.asked import Asked, asked, condition, phrase
from mechsolve.analyses.trees.points import PointMotion
from mechsolve.document.pages import View
from mechsolve.document.steps import Step
from mechsolve.document.words import Phrase, Reference
from mechsolve.model import dimensions as dim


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


@dataclass(frozen=True)
class ByHand:
    """The working of a tree."""

    equations: list[Reference]  # of motion, if they are shown
    freedoms: int
    trials: list[Contact]
    friction: list[Contact]
    motion: PointMotion | None
    uniform: Uniform | None
    energy: Energy | None
    position: Step | None
    accelerations: Cited | None
    solves: bool  # whether the box puts the equations of motion in by itself
    again: bool  # whether the moment is the last question's, and reached in the same way


@dataclass(frozen=True)
class QuestionView(View):
    template = "sections/question"

    asked: Asked
    assumed: list[Phrase]
    source: Phrase
    general: Step | None
    in_box: bool  # whether the box begins with that formula, so that it need not stand above
    vanishing: Step | None  # the force that lets go
    when: When
    by_hand: ByHand | None
    has_numbers: bool
    box: Box
    remark: Phrase | None


@dataclass(frozen=True)
class QuestionKey(View):
    template = "sections/question-key"

    asked: Asked
    box: Box
    assumed: list[Phrase]


def view(page: MechanismPage, answers: Sequence[Answer]) -> QuestionView:
    """Of the last of these answers."""
    context = Context(page, answers)
    question, working, boxes = context.question, context.working, Boxes(context)
    general = formulae.general(context)
    needed = frozenset().union(*(part.symbols for part in general))
    frame, by_hand = None, None
    if working:
        motion = formulae.point_motion_of(context)
        frame = formulae.own_frame(context, motion)
        by_hand = _by_hand(context, working, general, needed, motion)
    box = boxes.box(frame, after_accelerations=bool(by_hand and by_hand.accelerations))
    first = formulae.general_step(context, general, frame)
    in_box = bool(
        first
        and by_hand
        and len(box.steps) == 1
        and box.steps[0].members[1 : len(first.members)] == first.members[1:]
        and not (context.found.search or by_hand.accelerations or by_hand.friction)
    )
    return QuestionView(
        asked=asked(page, question),
        assumed=_assumed(context),
        source=phrase(question.quantity.source(page.mechanism, context.found.formula)),
        general=first,
        in_box=in_box,
        vanishing=None if by_hand and by_hand.again else formulae.vanishing(context),
        when=_when(context, needed if first or working else frozenset()),
        by_hand=by_hand,
        has_numbers=context.has_numbers,
        box=_citable(context, box),
        remark=_remark(context),
    )


def key(page: MechanismPage, answers: Sequence[Answer]) -> QuestionKey | None:
    context = Context(page, answers)
    box = Boxes(context, brief=True).box()
    if not box.steps and not context.working:
        general = formulae.general_step(context, formulae.general(context), None)
        box = Box([general] if general else [])
    return QuestionKey(asked(page, context.question), box, _assumed(context)) if box.steps else None


def _assumed(context: Context) -> list[Phrase]:
    if not context.working:
        return []
    stated = [
        own for other in context.earlier if other.working for own in other.working.assumptions
    ]
    return assumptions.assumed(context.tree, context.working.assumptions, stated)


def _by_hand(
    context: Context,
    working: Working,
    general: Sequence[Sum],
    needed: frozenset[Symbol],
    motion: PointMotion | None,
) -> ByHand:
    page, mechanism = context.tree, context.mechanism
    unknowns = mechanism.accelerations | set(page.derivation.names.frictions.values())
    # A result that is a bare acceleration is worked once, in its box.
    is_bare = all(len(part) < 2 and size(part) <= 2 for part in general) and len(needed) == 1
    lines = [] if is_bare or working.uniform else approach.accelerations(context, working, needed)
    again = bool(context.earlier) and _is_reached_alike(context.earlier[-1], context.answer)
    trials = approach.trials(context, working)
    return ByHand(
        equations=[ref for q in mechanism.independent if (ref := page.ref("equations", q))],
        freedoms=len(mechanism.independent),
        trials=trials,
        friction=approach.friction(context, working, trials),
        motion=motion,
        uniform=approach.uniform(context, working),
        energy=approach.energy(context, working),
        position=None if again else approach.position(context, working),
        accelerations=context.once(lines) if lines else None,
        solves=bool(needed & unknowns) and not lines,
        again=again,
    )


def _is_reached_alike(first: Answer, second: Answer) -> bool:
    ways = [
        (own.question.when, not own.working.energy, not own.working.uniform)
        for own in (first, second)
        if own.working
    ]
    return bool(second.question.when) and ways[0] == ways[1]


def _when(context: Context, needed: frozenset[Symbol]) -> When:
    page, question, when = context.page, context.question, context.question.when
    kind = Kind(question.extreme.value) if question.extreme else Kind.START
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


def _citable(context: Context, box: Box) -> Box:
    """An acceleration gets a number, since later questions put it in."""
    lone = context.found.parts[0].lone_symbol
    is_last = context.question is context.mechanism.questions[-1]
    if not context.working or is_last or lone not in context.mechanism.accelerations:
        return box
    return replace(box, steps=context.once(box.steps).steps or box.steps)


def _remark(context: Context) -> Phrase | None:
    if contact := context.found.basis.released(context.question.quantity):
        return Phrase("contacts.no_force", holder=holder(context.whole, contact))
    first, *others = context.answer.numbers
    if others or not first or not context.has_numbers:
        return None
    drawn = bool(context.forces) and "newton-euler" in context.page.sections
    words = context.question.quantity.meaning_of_sign(
        context.mechanism, 1 if first > 0 else -1, drawn
    )
    return phrase(words) if words else None

"""A question on any route: its formula, its moment, the state there and the boxed result."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sympy import Symbol

from mechsolve.algebra.sums import Sum
from mechsolve.algebra.tidy import size
from mechsolve.analyses.mechanism_page import MechanismPage
from mechsolve.analyses.questions import approach, formulae
from mechsolve.analyses.questions.approach import Contact, Energy, Uniform
from mechsolve.analyses.questions.boxes import Box, Boxes
from mechsolve.analyses.questions.by_hand import Working
from mechsolve.analyses.questions.context import Cited, Context
from mechsolve.analyses.questions.solver import Answer
from mechsolve.analyses.questions.when import When, when_of
from mechsolve.analyses.stages.holders import holder
from mechsolve.analyses.statement import assumptions
from mechsolve.analyses.statement.asked import Asked, asked, phrase
from mechsolve.analyses.trees.points import PointMotion
from mechsolve.document.pages import View
from mechsolve.document.steps import Step
from mechsolve.document.words import Phrase, Reference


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
        when=when_of(context, needed if first or working else frozenset()),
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
    return bool(second.question.when) and ways[:1] == ways[1:]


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

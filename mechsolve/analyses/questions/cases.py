"""Answers questions in symbols, for the case that the file implies.

Which case is wanted follows from the formulae alone. Values are then made up to fit that case, so
that it can be checked in numbers. Another case is taken only if no values fit the wanted one.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, islice

import sympy

from mechsolve.algebra.known_signs import Signs
from mechsolve.algebra.rates import dot
from mechsolve.algebra.sums import ZERO, Sum
from mechsolve.algebra.trig import QUARTER
from mechsolve.analyses.questions.basis import NoFormula
from mechsolve.analyses.questions.on_trees import TreeBasis
from mechsolve.analyses.questions.solver import Answer, QuestionSolver
from mechsolve.derive.derivation import Derivation, FrictionContact
from mechsolve.derive.instants import Moment, start_signs, start_state
from mechsolve.model.asked import Friction, Value
from mechsolve.model.asked.vibration import OfVibration
from mechsolve.model.assumptions import Assumption, Condition, conditions
from mechsolve.model.contacts import Hold
from mechsolve.model.faults import Fault
from mechsolve.model.questions import Question
from mechsolve.model.trials import trial_values
from mechsolve.model.unknowns import Equals
from mechsolve.simulate.contact_forces import formulae
from mechsolve.verify.stages import require_contact

# Of the trials that fit one case at the start: how many are followed in time, and how many of
# those that reach the moment are compared.
MOST_RUNS, MOST_COMPARED = 60, 12


def in_symbols(derivation: Derivation, questions: Sequence[Question]) -> list[Answer]:
    faults: list[Fault] = []
    most = 2 if derivation.mechanism.events else MOST_COMPARED  # each is derived again
    for group in _by_case(derivation, questions, faults):
        tried: list[list[Answer]] = []
        for basis in islice(group, MOST_RUNS):
            try:
                tried.append(_answers(basis, questions))
            except NoFormula:
                raise
            except Fault as fault:
                faults.append(fault)
                continue
            if len(tried) == most or not any(map(any, _departures(tried[-1]))):
                break
        if tried:
            return min(tried, key=_departures)
    hint = "give the sizes values, or check the differences between them"
    raise faults[0] if faults else Fault("no values of the symbols make every size positive", hint)


def first_case(derivation: Derivation) -> TreeBasis:
    """For a file with no question."""
    faults: list[Fault] = []
    for basis in chain.from_iterable(_by_case(derivation, (), faults)):
        return basis
    raise faults[0] if faults else Fault("no values of the symbols make every size positive", "")


def _departures(answers: Sequence[Answer]) -> list[tuple[bool, ...]]:
    return [answer.working.departures for answer in answers if answer.working]


def _by_case(
    derivation: Derivation, questions: Sequence[Question], faults: list[Fault]
) -> Iterator[Iterator[TreeBasis]]:
    """Trial values, grouped by how the contacts behave at the start; the wanted case first."""
    signs = start_signs(derivation)
    smooth = Moment(derivation, start_state(derivation), {}, (), {}, signs)
    solved = smooth.solved([Sum.of(contact.force) for contact in derivation.friction_contacts])
    wishes = [_wish(contact, smooth, solved, questions) for contact in derivation.friction_contacts]
    others: dict[tuple[int, ...], list[TreeBasis]] = {}

    def wanted() -> Iterator[TreeBasis]:
        for values in _trials(derivation, questions):
            basis = TreeBasis(derivation, values, None)
            try:
                start = basis.by_hand.start
                require_contact(basis.dynamics)
                if derivation.mechanism.events and basis.opening[1:]:
                    basis.at_once = basis.opening[-1]
            except Fault as fault:
                faults.append(fault)
                continue
            ranks = [modes.index(own) for (modes, _), own in zip(wishes, start.modes, strict=True)]
            lifted = [side != own for (_, side), own in zip(wishes, start.pressed, strict=True)]
            # Before an event, a body that waits for it rightly sticks.
            if (any(ranks) and not derivation.mechanism.events) or any(lifted):
                others.setdefault((*ranks, *lifted), []).append(basis)
            else:
                yield basis

    yield wanted()
    for rank in sorted(others):
        yield iter(others[rank])


def _trials(derivation: Derivation, questions: Sequence[Question]) -> Iterable[Mapping]:
    """Small motions make up their own values, for which the equilibrium can vibrate."""
    if not any(isinstance(own.quantity, OfVibration) for own in questions):
        return trial_values(derivation.mechanism)
    small, _ = TreeBasis(derivation, {}, None).small_motions
    return [small.about.vibration.values]


def _wish(
    contact: FrictionContact,
    smooth: Moment,
    solved: dict[sympy.Symbol, Sum],
    questions: Sequence[Question],
) -> tuple[tuple[int, ...], int]:
    """A contact's modes, the most wanted first; and the wanted sign of its normal force."""
    mechanism, signs = smooth.derivation.mechanism, smooth.signs
    speed, gain, normal = (
        smooth.put_in(value).subs(solved).opened()
        for value in (contact.speed, contact.acceleration, contact.normal)
    )
    weight = normal.part_with(mechanism.gravity_symbols)
    side = signs.of(normal) or signs.of(weight) or 1
    goals = (
        contact.speed.diff(dot(when.variable)) * (when.setting.value - start)
        for when in (question.when for question in questions)
        if when and when.variable in mechanism.independent
        for start in [mechanism.initial_value(when.variable)]
    )
    # Where a pull works against a weight, it is the pull that moves the body.
    pull = gain - gain.part_with(mechanism.gravity_symbols)
    stated = (
        contact.acceleration.diff(own.question.subject.expr) * own.target[0].value
        for own in mechanism.conditions
        if isinstance(own, Equals) and own.target and isinstance(own.question.quantity, Value)
        if own.question.subject.lone_symbol in mechanism.accelerations
    )
    hints = [speed] if speed else [*stated, gain, *goals, pull]
    sense = next(filter(None, map(signs.of, hints)), 1)
    # Sliding friction is no question. Asked for with nothing of the motion, it holds the body.
    moves = any(
        q.quantity.is_kinematic or isinstance(q.quantity, Value) or q.when or q.extreme
        for q in questions
    )
    holds = not moves and any(
        isinstance(q.quantity, Friction) and q.subject == contact.body for q in questions
    )
    return ((0, sense, -sense) if holds and not speed else (sense, -sense, 0)), side


def _answers(basis: TreeBasis, questions: Sequence[Question]) -> list[Answer]:
    start = basis.by_hand.start
    shared = [_contact(start, index) for index in range(len(start.modes))]
    solved = start.solved()
    shared += _in_contact(start)
    # A body that starts from rest gains speed the way that it slides.
    gains = [
        start.formula(contact.acceleration, solved) * mode
        for contact, mode in zip(start.derivation.friction_contacts, start.modes, strict=True)
        if mode and not start.put_in(contact.speed)
    ]
    basis.assume([*gains, *(c.excess for own in shared for c in own.conditions)])
    answers = list(map(QuestionSolver(basis).answer, questions))
    common = (*_symbols_taken(basis.derivation, start.signs), *shared)

    def assuming(answer: Answer) -> Answer:
        if isinstance(answer.question.quantity, OfVibration):
            return answer
        if not answer.working:
            hint = "give every symbol a value"
            raise Fault("in symbols, this has no formula", hint, answer.question.path)
        assumptions = (*common, *answer.working.assumptions)
        return replace(answer, working=replace(answer.working, assumptions=assumptions))

    return list(map(assuming, answers))


def _in_contact(start: Moment) -> Iterator[Assumption]:
    """That no one-sided contact lets go at the start. A rough one says so with its friction."""
    derivation, solved = start.derivation, start.solved()
    for contact in derivation.mechanism.one_sided:
        forces = formulae(derivation, contact)
        if contact.subject in derivation.names.frictions:
            forces = forces[1:]
        at_start = (start.formula(force, solved) for force in forces)
        if found := conditions(at_start, start.signs, strict=False):
            kind = "taut" if contact.hold is Hold.CORD else "in contact"
            yield Assumption(
                kind, found, contact.subject if isinstance(contact.subject, str) else None
            )


def _contact(start: Moment, index: int) -> Assumption:
    contact, mode, side = (
        start.derivation.friction_contacts[index],
        start.modes[index],
        start.pressed[index],
    )
    solved, signs = start.solved(), start.signs
    normal = start.formula(contact.normal, solved)
    pressing = conditions([normal * side], signs, strict=False)
    shown = (normal, side) if pressing else None
    if not mode:
        limit, needed = (
            contact.mu_static * normal * side,
            start.formula(Sum.of(contact.force), solved),
        )
        size = signs.magnitude(needed)
        holding = conditions([limit - size], signs, strict=False)
        return Assumption("sticks", holding + pressing, contact.body, 0, shown, contact.force)
    moving = start.put_in(contact.speed) * mode
    if not moving:
        moving = start.formula(contact.acceleration, solved) * mode
        stuck = replace(start, modes=(*start.modes[:index], 0, *start.modes[index + 1 :]))
        if contact.mu_static != contact.mu_kinetic and (held := stuck.solved()):
            moving = stuck.formula(
                Sum.of(contact.force) * mode - contact.mu_static * contact.normal * side, held
            )
    return Assumption(
        "slides", conditions([moving], signs) + pressing, contact.body, mode, shown, contact.force
    )


def _symbols_taken(derivation: Derivation, signs: Signs) -> list[Assumption]:
    """The signs that were relied on, apart from those of masses, lengths and the like."""
    found = []
    for name in sorted(signs.symbols, key=str):
        positive = Condition(Sum.of(name), ZERO, True)
        if sympy.sin(name) in signs.relied_on:
            found.append(Assumption("acute", (positive, Condition(QUARTER, Sum.of(name), True))))
        elif name in signs.relied_on and not derivation.mechanism.is_a_size(name):
            found.append(Assumption("positive", (positive,)))
    return found

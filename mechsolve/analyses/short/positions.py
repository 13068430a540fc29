"""The positions that the questions speak of, and what the statement says of each."""

import math
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace

from sympy import Symbol

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.rates import TIME, ddot, dot, rate, with_rates
from mechsolve.algebra.sums import ZERO, Sum
from mechsolve.analyses.questions.basis import Basis
from mechsolve.analyses.questions.solver import Answer, Found, QuestionSolver
from mechsolve.analyses.short.asked import scalar
from mechsolve.analyses.short.laws import Law, Position
from mechsolve.analyses.short.marks import shared_tensions
from mechsolve.analyses.short.sheet import Worksheet, sentence, signed_letter
from mechsolve.analyses.statement.asked import asked
from mechsolve.document.words import Phrase
from mechsolve.model.asked import Value
from mechsolve.model.asked.base import size
from mechsolve.model.mechanism import Mechanism, symbols_used
from mechsolve.model.questions import Question, Reaches, Setting, Side
from mechsolve.model.rubbing import rubbing_in

# What the conditions say of each moment, by its key.
Stated = Mapping[Hashable, Mapping[Symbol, Setting]]


def laid_out(
    sheet: Worksheet, answers: Sequence[Answer], stated: Stated, bare: bool = False
) -> dict[Answer, Position]:
    """Each answer's position on the sheet."""
    moments: dict[Hashable, Position] = {}
    if sheet.start.basis.whole.mechanism.events and not bare:
        from mechsolve.analyses.short.events import lay_out_events

        lay_out_events(sheet, stated)
    places = {}
    for answer in answers:
        found = answer.found
        if bare:
            places[answer] = Position(found.basis, found.instant, found.time, found.run, {})
            continue
        if found.search is None:
            places[answer] = _at_event(sheet, found)
            continue
        if (key := moment_key(found)) not in moments:
            moments[key] = _later(sheet, found, stated.get(key, {}))
        places[answer] = moments[key]
    return places


def at_moment(sheet: Worksheet, question: Question, when: Reaches) -> Position:
    """The position of another moment than the question's own. It is added if it is new."""
    timed = Question(Value(subject=Sum.of(TIME)), question.path, when=when)
    found = QuestionSolver(sheet.start.basis.whole).answer(timed).found
    same = (own for own in sheet.positions if math.isclose(own.time, found.time, rel_tol=1e-7))
    return next(same, None) or _later(sheet, found, {})


def _at_event(sheet: Worksheet, found: Found) -> Position:
    """Or at the start, which is after any event that comes then."""
    for own in sheet.events if (side := found.question.side) else ():
        if side and own.record.event.name == side.event:
            return own.after if side.is_after else own.before
    opening = [sheet.start, *(own.after for own in sheet.events if not own.after.time)][-1]
    if opening is sheet.start or opening.basis is found.basis:
        return opening
    return sheet.add(replace(opening, basis=found.basis, instant=found.instant))


def start_of(whole: Basis, given: Mapping[Symbol, Setting], words: Phrase) -> Position:
    is_kept = not whole.at_once or (whole.mechanism.events and whole.opening[1].record)
    basis = whole if is_kept or not whole.at_once else whole.of_stage(whole.at_once)
    mechanism, settings = basis.mechanism, {TIME: Setting(ZERO)}
    for name in (own for q in mechanism.independent for own in (q, dot(q))):
        source = whole.mechanism if name in whole.mechanism.variables else mechanism
        settings[name] = source.initial.get(name, Setting(ZERO))
    for name, law in mechanism.time_functions.items():
        if _is_plain(law.at_zero([TIME])):
            settings[name] = Setting(law.at_zero([TIME]))
    for motion in mechanism.given:
        constants = with_rates([motion.coordinate])[: motion.order]
        settings |= {name: mechanism.initial.get(name, Setting(ZERO)) for name in constants}
    arriving = (mechanism.bodies[name] for event in mechanism.events for name in event.arrivals)
    placed = with_rates(q for body in arriving for q, _ in body.joint.freedoms())
    settings = {
        name: own
        for name, own in settings.items()
        if _is_plain(own.value) or not own.implied or name in placed
        if not _is_worked(mechanism, name, own.value)
    }
    if instant := mechanism.instant:
        # What follows from the instant is for the working to find.
        found = with_rates((*instant.held, *mechanism.independent))
        settings = {name: own for name, own in settings.items() if name not in found}
        idle = [q for q in (*instant.at_datum, *instant.supposed) if q in mechanism.coordinates]
        settings |= dict.fromkeys(idle, Setting(ZERO)) | dict(instant.stated)
    elif not basis.has_numbers and mechanism.has_loops:
        # Its formulae hold in any state, so its inputs are given as mere letters.
        inputs = [*(s for q in mechanism.independent for s in (q, dot(q))), *mechanism.motion]
        inputs += [*mechanism.time_functions, TIME]
        settings = {name: Setting(Sum.of(name)) for name in inputs} | steady(mechanism)
    settings = {**given, **settings}
    return with_implied(Position(basis, basis.start, 0.0, None, *split(settings), words))


def with_implied(position: Position) -> Position:
    """With what goes without working: the zeros that constraints pass on, and shared tensions."""
    mechanism, derivation = position.basis.mechanism, position.derivation
    if derivation is None:
        return position
    zeros = {name: own for name, own in position.stated.items() if not own}
    relations = derivation.newton_euler.relations.items()
    implied = {name: ZERO for name, own in relations if not own.subs(zeros)}
    if rubbing_in(mechanism):  # a propped body keeps the angle that it is given
        given = {q: own.value for q, own in mechanism.initial.items()}
        implied |= {q: own for q, own in relations if own == given.get(q)}
    if mechanism.has_loops:
        inputs, values = (
            (*mechanism.motion, *mechanism.independent),
            position.basis.values(position.instant),
        )
        for order in (dot, ddot):
            if not all(order(q) in zeros for q in inputs):
                break
            implied |= {order(q): ZERO for q in mechanism.dependent if abs(values[order(q)]) < 1e-9}
    return replace(position, stated={**implied, **shared_tensions(derivation), **position.stated})


def steady(mechanism: Mechanism) -> dict[Symbol, Setting]:
    """What is prescribed, and is the same at every moment."""
    laws = [own for own in mechanism.time_functions.items() if not _is_worked(mechanism, *own)]
    return {name: Setting(law) for name, law in laws if TIME not in law.symbols and _is_plain(law)}


def _is_worked(mechanism: Mechanism, name: Symbol, value: Sum) -> bool:
    """Whether it is a number that a student finds from a law of motion."""
    laws = (own.law for own in mechanism.given if name in with_rates([own.coordinate])[own.order :])
    varies = any(law.has(mechanism.variables) for law in laws)
    return varies and bool(value) and not value.symbols and not mechanism.has_loops


def _is_plain(value: Sum) -> bool:
    return not value.symbols or signed_letter(value) is not None


def split(settings: Mapping[Symbol, Setting]) -> tuple[dict, dict]:
    written = {name: own.written for name, own in settings.items() if own.written}
    return {name: own.value for name, own in settings.items()}, written


def moment_key(found: Found) -> Hashable:
    """None for the start."""
    when, stage = found.question.when, getattr(found.basis, "stage", None)
    if found.search is None:
        if stage and stage.event and stage.time == found.time:
            return Side(stage.event.name, is_after=True)
        return found.question.side if found.time else None
    if found.question.extreme:
        return found.question
    return found.basis, found.time, found.search.sought if when else None


def _later(sheet: Worksheet, found: Found, given: Mapping[Symbol, Setting]) -> Position:
    basis, question, when = found.basis, found.question, found.question.when
    settings, slope = {}, _slope(found)
    if slope is not None and (name := signed_letter(slope)) is not None:
        settings[name] = Setting(ZERO)
    if not when and found.run and found.time == found.run.duration:
        settings[TIME] = Setting(Sum.of(round(found.time * 10**9)) / 10**9)
    said = asked(sheet.page, question)
    words = sentence("moment", asked=said, is_extreme=bool(question.extreme))
    bare = Position(basis, found.instant, found.time, found.run, {}, words=words)
    position = reaching(sheet, bare, when, {**given, **settings})
    if slope is not None:
        reason = sentence("stationary")
        sheet.offer(Law(sheet.at(position, slope), ZERO, reason=reason))
    return position


def own_clock(basis: Basis, time: float) -> dict[Symbol, float]:
    """Time counts from the last event, in a problem that never speaks of the time."""
    whole, past = basis.whole.mechanism, getattr(getattr(basis, "stage", None), "past", ())
    if not (past and past[-1][1]) or whole.time_functions or TIME in symbols_used(whole.forces):
        return {}
    moments = [own.when for own in whole.posed if own.when]
    moments += [own.when for own in whole.events if own.when]
    quantities = [own.quantity for own in whole.posed] + [own.quantity for own in moments]
    spoken = [*(own.subject for own in quantities), *(own.setting.value for own in moments)]
    if any(own.delay or own.motion or own.start for own in whole.events) or any(
        isinstance(own, Sum) and own.has([TIME]) for own in spoken
    ):
        return {}
    return {} if any(own.over_time for own in quantities) else {TIME: time - past[-1][1]}


def reaching(
    sheet: Worksheet, bare: Position, when: Reaches | None, more: Mapping[Symbol, Setting]
) -> Position:
    """Adds a position, with what `when` and these settings say of it."""
    mechanism = bare.basis.mechanism
    settings, condition = steady(mechanism), None
    if when and not when.quantity.over_time:
        formula = size(bare.basis.formula(when.quantity))
        name = signed_letter(formula)
        if name is not None and not when.setting.value.has(mechanism.variables):
            turned = Setting(-when.setting.value)
            settings[name] = turned if formula.negative else when.setting
        else:
            condition = when
    stated, written = split({**settings, **more})
    position = sheet.add(
        with_implied(
            replace(
                bare,
                stated=stated,
                written=written,
                values={**bare.values, **own_clock(bare.basis, bare.time)},
            )
        )
    )
    if condition:
        _offer_condition(sheet, position, condition)
    return position


def _slope(found: Found) -> Sum | None:
    """The rate of what is at its extreme, if that is zero there and the state gives it."""
    mechanism, (formula, *_) = found.basis.mechanism, found.parts
    state = {TIME, *mechanism.coordinates, *mechanism.rates, *mechanism.parameters}
    if not (found.question.extreme and found.run and formula.symbols <= state):
        return None
    slope = rate(formula, mechanism.coordinates)
    if not slope or abs(evaluate(slope, found.values)) > 1e-5 * found.peak(slope):
        return None  # it is at an end of the motion, or at a corner
    # A speed's rate is an acceleration times a sign, and only the acceleration vanishes.
    gains = [Sum.of(own) for own in slope.symbols & mechanism.accelerations]
    if len(gains) == 1 and not slope.subs({gains[0].expr: ZERO}):
        is_zero = abs(evaluate(gains[0], found.values)) <= 1e-5 * found.peak(gains[0])
        return gains[0] if is_zero else slope
    return slope


def _offer_condition(sheet: Worksheet, position: Position, when: Reaches) -> None:
    letter, value = scalar(sheet, position, when.quantity), sheet.at(position, when.setting.value)
    if value and not value.symbols and signed_letter(letter) is not None:
        written = None if letter.negative else when.setting.written
        sheet.change(letter, stated=True, written=written)
    else:
        sheet.offer(Law(letter, value, reason=sentence("condition"), cost=0.3))

"""Answers a question on any route, and confirms the answer by a second opinion."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, cast

from mechsolve.algebra.numeric import UNDEFINED, evaluate
from mechsolve.algebra.signs import has_value
from mechsolve.algebra.sums import Sum, exact
from mechsolve.algebra.vectors import Vec
from mechsolve.analyses.questions.at_events import AtEvent, reached, reached_again
from mechsolve.analyses.questions.basis import Basis, Values
from mechsolve.analyses.questions.moments import Search, compared
from mechsolve.model.asked.base import Quantity, components
from mechsolve.model.asked.vibration import OfVibration
from mechsolve.model.dimensions import Dimension
from mechsolve.model.faults import Fault, located
from mechsolve.model.quantities import Unit
from mechsolve.model.questions import Extreme, Question
from mechsolve.simulate.trajectory import Trajectory
from mechsolve.verify.checks import Check, close, failed, worst
from mechsolve.verify.given_motion import check_laws

if TYPE_CHECKING:
    from mechsolve.analyses.questions.by_hand import Working

_SAMPLES = 40  # of the way to a moment, for the size that a quantity has there


@dataclass(frozen=True, eq=False)
class Found:
    """A question's quantity, and its moment."""

    basis: Basis
    question: Question
    quantity: Quantity  # the question's, fitted to the moment
    formula: Sum | Vec  # in any state; of a vector at its extreme, the length; of a total, a number
    dimension: Dimension | None
    search: Search | None  # None at the start
    run: Trajectory | None  # of its stage
    time: float
    instant: Any
    values: Values
    whole: Trajectory | None  # the motion that was searched, with the stages before
    event: AtEvent | None = None  # if it is asked just before or after one

    @property
    def parts(self) -> tuple[Sum, ...]:
        return components(self.formula)

    @property
    def has_total(self) -> bool:
        """Whether what is asked for, or its moment, rests on a span of time."""
        return bool(self.quantity.over_time or (self.search and self.search.over_time))

    def peak(self, formula: Sum) -> float:
        """Its greatest size on the way to the moment; for an extreme, over the whole motion."""
        if self.run is None:
            return 0.0
        signal, sizes = self.basis.signal(self.run, formula), [0.0]
        count = None if self.question.extreme else self.run.times.searchsorted(self.time) + 1
        way = self.run.instants[:count]
        for instant in way[:: 1 + len(way) // _SAMPLES]:
            with suppress(*UNDEFINED):
                sizes.append(abs(signal(instant)))
        return max(sizes)


@dataclass(frozen=True, eq=False)
class Answer:
    found: Found
    numbers: tuple[float, ...]  # the scalar, or x and y
    scale: float  # against which their rounding is judged
    unit: Unit | None  # the one that the question asks for
    working: "Working | None"
    check: Check

    @property
    def question(self) -> Question:
        return self.found.question


class QuestionSolver:
    def __init__(self, basis: Basis) -> None:
        self.basis = basis

    def number(self, question: Question) -> float | complex:
        """Quickly, as a search for an unknown needs it: with no working and no check."""
        with located(question.path):
            found = self._found(question)
            numbers = _numbers(found.parts, found.values)
        return complex(*numbers) if numbers[1:] else numbers[0]

    def working(self, question: Question) -> "Working | None":
        """With no check, for a caller whose own answer rests on it and is checked."""
        return _working(self._found(question))

    def answer(self, question: Question) -> Answer:
        with located(question.path):
            found = self._found(question)
            if isinstance(question.quantity, OfVibration):
                from mechsolve.analyses.questions import on_vibrations

                assert isinstance(found, on_vibrations.Vibrating)
                return on_vibrations.answer(found)
            _numbers(found.parts, found.values)
            working = _working(found)
            formulae = working.formulae if working else found.parts
            values = working.moment.values if working else found.values
            sizes = [found.basis.size(part, found.dimension, found.instant) for part in found.parts]
            sizes += [abs(evaluate(term, values)) for formula in formulae for term in formula]
            peak = max(map(found.peak, found.parts))
            scale = max(self._least_scale(found), peak / 100, *sizes)
            noise = 1e-9 * max(scale, peak)
            numbers = tuple(0.0 if abs(x) < noise else x for x in _numbers(formulae, values))
            check = self._check(found, numbers, scale, working)
            return Answer(found, numbers, scale, asked_unit(found), working, check)

    def _found(self, question: Question) -> Found:
        """With the basis of the stage in which its moment comes."""
        if isinstance(question.quantity, OfVibration):
            from mechsolve.analyses.questions.on_vibrations import vibrating

            return vibrating(question, self._found)
        basis, searches = self.basis, bool(question.when or question.extreme)
        dimension = question.quantity.dimension(basis.mechanism)
        whole, run, time, stage, event = None, None, 0.0, basis.at_once, None
        if searches:
            search: Search | None = Search(basis, question)
            assert search
            whole, time = search.locate()
            instant = search.instant(whole, time)
            stage = whole.stage_of(instant)
            run = whole.parts[stage]
        elif side := question.side:
            event = reached(basis, side.event)
            whole, time, stage, instant = (
                event.whole,
                event.time,
                event.stage(side),
                event.instant(side),
            )
            run = whole.parts.get(stage) if whole and not side.is_after else None
        basis = basis.of_stage(stage) if stage else basis
        formula, search, formulae = _formulae(basis, question)
        if refusal := basis.refusal(question, formulae):
            raise refusal
        if not (searches or event):
            instant = basis.start
        values = basis.values(instant, *formulae)
        quantity = question.quantity
        found = Found(
            basis, question, quantity, formula, dimension, search, run, time, instant, values, whole
        )
        return _fitted(replace(found, event=event))

    def _least_scale(self, found: Found) -> float:
        bodies = self.basis.mechanism.bodies.values()
        mass = sum(evaluate(body.shape.mass, found.values) for body in bodies)
        usual = found.run.dynamics.scale.state if found.run else 1.0
        return 1e-3 * usual * (min(1, mass or 1) if found.dimension and found.dimension.mass else 1)

    def _check(
        self, found: Found, numbers: tuple[float, ...], scale: float, working: "Working | None"
    ) -> Check:
        basis, question, search = found.basis, found.question, found.search
        label = label_of(question)
        checks, theirs, total = basis.checks(found), None, None
        if search and found.whole:
            for check in search.checks(label, found.whole, found.time):
                if not check.passed:
                    return check
            second = self.basis.second_run(found.whole)
            if (time := search.time_in(second)) is None:
                return failed(label, "the second integration never reaches that moment")
            theirs = search.instant(second, time)
            basis = self.basis.of_stage(second.stage_of(theirs))
            if over_time := found.quantity.over_time:
                total = search.totals(over_time, second, time).second_opinion()
        elif found.event and (side := question.side):
            if (other := reached_again(self.basis, side.event, found.event)) is None:
                return failed(label, "the second method never reaches that event")
            basis, theirs = self.basis.of_stage(other.stage(side)), other.instant(side)
        seen = basis.observed(theirs)
        if total is not None:
            seen.total = total
        checks += check_laws(
            replace(basis.whole.mechanism, given=basis.mechanism.given), seen, basis.agreement[1]
        )
        again = basis.second_opinion(found.quantity, seen)
        if question.extreme is Extreme.SIZE or (question.extreme and isinstance(again, complex)):
            again = abs(again)
        errors = [abs(complex(*numbers) - again)]
        if working:
            # The accelerations are printed on the way, so their formulae must hold there too.
            errors += [error * scale for error in working.errors]
        allowed = scale * basis.agreement[found.whole is not None]
        checks.append(close(label, worst(errors), allowed, "the two routes differ"))
        return next((check for check in checks if not check.passed), checks[-1])


def _working(found: Found) -> "Working | None":
    side = found.question.side
    if found.event and found.time and side and not side.is_after:
        if found.basis.has_numbers:
            return None
        from mechsolve.analyses.questions.events_in_symbols import InSymbols

        *_, earlier, following = cast("list[Any]", found.event.stages)
        return InSymbols.of(found.basis.whole, earlier).working_before(found.question, following)
    return None if found.has_total else found.basis.working(found)


def _fitted(found: Found) -> Found:
    """With the formula that holds at its moment, and the number of any total put in."""
    basis, question, formula = found.basis, found.question, found.formula

    def vanishes(part: Sum) -> bool:
        value = evaluate(part, basis.values(found.instant, part))
        return abs(value) <= 1e-7 * max(found.peak(part), basis.size(part, None, found.instant))

    quantity = question.quantity.fitted(basis.system, vanishes)
    if quantity is not question.quantity:
        formula, _, formulae = _formulae(basis, replace(question, quantity=quantity))
        found = replace(found, values=basis.values(found.instant, *formulae))
    if found.has_total and not basis.has_numbers:
        raise Fault("what accrues over time is found only in numbers", "give every symbol a value")
    if quantity.over_time and found.search and found.whole:
        totals = found.search.totals(quantity.over_time, found.whole, found.time).at(found.time)
        formula = formula.subs({name: exact(value) for name, value in totals.items()})
    return replace(found, quantity=quantity, formula=formula)


def _formulae(basis: Basis, question: Question) -> tuple[Sum | Vec, Search | None, list[Sum]]:
    """What is asked for; the search for its moment; and all that either reads."""
    formula = basis.formula(question.quantity)
    formula = compared(formula, question.extreme) if question.extreme else formula
    if not (question.when or question.extreme):
        return formula, None, list(components(formula))
    search = Search(basis, question)
    return formula, search, [*components(formula), search.sought]


def _numbers(formulae: tuple[Sum, ...], values: Values) -> list[float]:
    if not all(has_value(formula, values) for formula in formulae):
        hint = "it divides by a force or a speed that is zero there; ask at another moment"
        raise Fault("with these values, what is asked for is undefined", hint)
    return [evaluate(formula, values) for formula in formulae]


def label_of(question: Question) -> str:
    place = next((own for own in reversed(question.path) if isinstance(own, int)), 0)
    return f"question {question.name or place + 1}"


def asked_unit(found: Found) -> Unit | None:
    units, dimension = found.question.units, found.dimension
    if not units:
        return None
    if dimension is not None and dimension not in units:
        unit = next(iter(units.values())).text
        raise Fault(f"the answer is {dimension}, which is not measured in {unit}", "change `unit`")
    return units.get(dimension) or next(iter(units.values()))

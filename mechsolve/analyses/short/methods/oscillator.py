"""The oscillator: the equation of small motion, and its solution in closed form."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from sympy import Symbol

from mechsolve.algebra.rates import TIME, with_rates
from mechsolve.algebra.sums import Sum, hold
from mechsolve.analyses.oscillator.response import Oscillator
from mechsolve.analyses.oscillator.terms import say
from mechsolve.analyses.questions.solver import Answer
from mechsolve.analyses.short.drawing import TALLEST
from mechsolve.analyses.short.laws import Group, Law, Position, Trial, Variable
from mechsolve.analyses.short.methods.force_acceleration import Diagram
from mechsolve.analyses.short.pen import Pen
from mechsolve.analyses.short.sheet import Worksheet
from mechsolve.analyses.trees.page import TreePage
from mechsolve.derive.newton_euler.free_bodies import FreeBody
from mechsolve.document.figures import Figure, Panel
from mechsolve.document.metrics import LINE, width
from mechsolve.document.pages import View
from mechsolve.document.steps import Step
from mechsolve.document.words import Phrase
from mechsolve.model.faults import Fault
from mechsolve.model.mechanism import FigureKind
from mechsolve.model.methods import Method

METHOD = Method.OSCILLATOR
MOST_DRAWN = 3
SOLVED_FOR_TIME = 4.0  # the cost of a law, so that energy is used where no time is wanted


def offer(sheet: Worksheet) -> None:
    """Where the equation of motion is itself linear, its solution gives each later state."""
    for start in (sheet.start, *(own.after for own in sheet.events)):
        later = [
            own for own in sheet.positions if own.basis is start.basis and own.time > start.time
        ]
        if later and _is_linear(start):
            with suppress(Fault):  # as at resonance, or under a forcing that is no sine
                _offer_motion(sheet, start, later)
    if any(own.run for own in sheet.positions):  # one instant needs no solution in time
        sheet.decline(METHOD, "the motion is not that of a linear oscillator with one freedom")


def _is_linear(start: Position) -> bool:
    mechanism, derivation = start.basis.mechanism, start.derivation
    if not derivation or mechanism.has_loops or mechanism.followed or derivation.friction_contacts:
        return False
    if len(mechanism.independent) != 1:
        return False
    (q,) = mechanism.independent
    slopes = [derivation.general_rows[q].equation.residual.diff(s) for s in with_rates([q])]
    return bool(slopes[0]) and not any(own.has([TIME, *mechanism.variables]) for own in slopes)


def _offer_motion(sheet: Worksheet, start: Position, later: Sequence[Position]) -> None:
    own = Oscillator(start.basis, sheet.values_at(start), None)
    if not all(check.passed for check in start.basis.small_motions[1]):
        return
    group = _group(sheet, start, own)
    for order, name in enumerate(with_rates([own.q])[:2]):
        motion = own.whole(order) if order else own.rest + own.whole()
        motion = group.in_letters(own, motion)
        for position in later:
            elapsed = sheet.at(position, Sum.of(TIME)) - sheet.at(start, Sum.of(TIME))
            left, right = sheet.at(position, Sum.of(name)), motion.subs({TIME: hold(elapsed)})
            cost = 1.0 if TIME in position.stated else SOLVED_FOR_TIME
            sheet.offer(Law(left, right, METHOD, reason=say("in_time"), group=group, cost=cost))


def answering(sheet: Worksheet, position: Position, answer: Answer) -> Sum:
    """The letter of a measure of a vibration. The laws that lead to it are offered."""
    from mechsolve.analyses.questions.on_vibrations import Vibrating

    found = answer.found
    assert isinstance(found, Vibrating)
    return _group(sheet, position, found.oscillator).in_letters(found.oscillator, found.term)


@dataclass(frozen=True)
class EquationView(View):
    template = "short/oscillator"

    diagrams: list[Diagram]
    preloads: list[Step]
    equations: list[Step]  # of motion, in any position
    linear: Step | None  # None where those are linear already
    is_shifted: bool  # whether the equilibrium is away from 0


class SmallMotionLaws(Group):
    def __init__(self, sheet: Worksheet, start: Position, oscillator: Oscillator) -> None:
        self.page, self.start, self.oscillator = sheet.page_at(start), start, oscillator
        self.sheet, self.offered = sheet, set[Symbol]()
        if oscillator.is_single and (mass := oscillator.m).lone_symbol in sheet.variables:
            sheet.offer(Law(mass, oscillator.by_parts(mass), METHOD, group=self, cost=0.2))

    def in_letters(self, own: Oscillator, formula: Sum) -> Sum:
        sheet, letters = self.sheet, dict[Symbol, Sum]()

        def at_start(value: Sum) -> Sum:
            value = value.subs(letters)
            names = sorted(value.symbols - sheet.variables.keys() - {TIME}, key=str)
            return value.subs({name: sheet.at(self.start, Sum.of(name)) for name in names})

        for name in own.behind(formula):
            term = own.terms[name]
            right = at_start(term.formula) if isinstance(term.formula, Sum) else None
            variable = Variable(
                own.values[name], term.dimension, term.is_given, None, term.unit, term.letter
            )
            key = term.letter, term.formula if right is None else right
            letters[name] = letter = sheet.letter(key, variable)
            if right is not None and letter.expr not in self.offered:
                self.offered.add(letter.expr)
                reason = term.reason and _with_letters(term.reason, letters)
                trial = None
                if term.rounds_up:
                    trial = Trial(
                        (letters[term.rounds_up.expr].expr,), lambda _: say("whole_number")
                    )
                law = Law(letter, right, METHOD, reason=reason, group=self, cost=0.2, trial=trial)
                sheet.offer(law)
        return at_start(formula)

    def introduction(self, used: Sequence[Law], pen: Pen) -> View | None:
        from mechsolve.analyses.vibration.linearization import linear_equation
        from mechsolve.analyses.vibration.sections import context_of

        page, own = self.page, self.oscillator
        if not (isinstance(page, TreePage) and own.model and pen.is_new(METHOD)):
            return None
        mechanism, derivation = page.mechanism, page.derivation
        bodies = [
            b for b in derivation.newton_euler.free_bodies.values() if b.body.table == "bodies"
        ]
        diagrams = [
            Diagram(page.noun(free.body) if bodies[1:] else None, _figure(page, free))
            for free in (bodies if len(bodies) <= MOST_DRAWN else ())
        ]
        full = [] if mechanism.has_loops else [derivation.rows[q].equation for q in own.about.free]
        equations = [step for step in map(page.line, full) if width(step) < 2 * LINE]
        given = derivation.preloads.items()
        preloads = [page.step(page.name(name), page.inline(own)) for name, own in given if own]
        is_shifted = any(own.model.point[q] for q in own.about.free)
        is_plain = own.small.exact and equations and not is_shifted
        linear = None if is_plain else linear_equation(context_of(page, own.small), own.model, None)
        return EquationView(diagrams, preloads, equations, linear, is_shifted)


def _figure(page: TreePage, free: FreeBody) -> Figure:
    def panels() -> list[Panel]:
        from mechsolve.figures.trees import free_body

        own = free_body.panels(page.drawing.of_body(free.body.name), free)
        return [replace(panel, title=None, tallest=TALLEST) for panel in own]

    return page.drawing.figure(FigureKind.FREE_BODY, panels, equated=True)


def _with_letters(phrase: Phrase, letters: dict[Symbol, Sum]) -> Phrase:
    own = {key: v.subs(letters) if isinstance(v, Sum) else v for key, v in phrase.arguments}
    return Phrase(phrase.key, **own)


def _group(sheet: Worksheet, start: Position, oscillator: Oscillator) -> SmallMotionLaws:
    """One for each start."""
    groups = (law.group for law in sheet.laws if isinstance(law.group, SmallMotionLaws))
    known = next((own for own in groups if own.start is start), None)
    return known or SmallMotionLaws(sheet, start, oscillator)

"""Carries formulae across an event that comes later than the start.

The state at the event is asked for as any question is. The stage after it is then a problem of
its own, which starts from those formulae.
"""

from dataclasses import dataclass, replace
from functools import cached_property

from sympy import Symbol

from mechsolve.algebra.rates import TIME, dot
from mechsolve.algebra.sums import ZERO, Sum
from mechsolve.algebra.trig import QUARTER
from mechsolve.analyses.questions.basis import Basis, NoFormula
from mechsolve.analyses.questions.by_hand import Working
from mechsolve.analyses.questions.on_trees import TreeBasis
from mechsolve.analyses.questions.solver import QuestionSolver
from mechsolve.derive.derivation import Derivation
from mechsolve.derive.events.state import start_formulae
from mechsolve.model.asked import Value
from mechsolve.model.assumptions import Assumption
from mechsolve.model.mechanism import symbols_used
from mechsolve.model.questions import Question, Reaches, Setting
from mechsolve.simulate.event_times import state_of
from mechsolve.simulate.happening import after_event
from mechsolve.simulate.letting_go import ContactStage


@dataclass(eq=False)
class InSymbols:
    """A stage whose start is known in the file's names."""

    whole: Basis
    stage: ContactStage
    assumptions: tuple[Assumption, ...] = ()  # on which that rests

    @staticmethod
    def of(whole: Basis, stage: ContactStage) -> "InSymbols":
        if stage.number not in whole.in_symbols_by_stage:
            whole.in_symbols_by_stage[stage.number] = InSymbols._made(whole, stage)
        return whole.in_symbols_by_stage[stage.number]

    @staticmethod
    def _made(whole: Basis, stage: ContactStage) -> "InSymbols":
        if stage.is_exact:
            return InSymbols(whole, stage)
        if not (stage.earlier and stage.event and stage.transition) or stage.transition.landed:
            raise NoFormula
        earlier = InSymbols.of(whole, stage.earlier)
        state = state_of(earlier.stage, stage.transition.before, stage.time)
        formulae, assumptions = earlier._state_before(stage)
        settings = {name: Setting(own) for name, own in formulae.items()}
        state.formulae = start_formulae(replace(state.mechanism, initial=settings, start_time=0))
        after = after_event(earlier.stage, stage.event, stage.transition.before, stage.time, state)
        if not after.is_exact:
            raise NoFormula
        return InSymbols(whole, after, assumptions)

    @cached_property
    def derivation(self) -> Derivation:
        """Without the values that were made up."""
        derivation = self.stage.dynamics.derivation
        given = derivation.mechanism.parameters.items()
        blank = {name: replace(own, value=None) for name, own in given}
        parameters = blank | dict(self.whole.mechanism.parameters)
        return replace(derivation, mechanism=replace(derivation.mechanism, parameters=parameters))

    @cached_property
    def _solver(self) -> QuestionSolver:
        """Its time counts from its own start, and no event interrupts it."""
        mechanism = replace(self.derivation.mechanism, start_time=0.0, events=(), simulation=None)
        if self.stage.time and (mechanism.time_functions or TIME in symbols_used(mechanism.forces)):
            raise NoFormula
        values = self.stage.dynamics.mechanism.values
        return QuestionSolver(
            TreeBasis(replace(self.derivation, mechanism=mechanism), values, None)
        )

    def working(self, question: Question) -> Working:
        moments = (question.subject, question.when.quantity.subject if question.when else None)
        if self.stage.time and any(isinstance(own, Sum) and own.has([TIME]) for own in moments):
            raise NoFormula
        if (found := self._solver.working(replace(question, side=None))) is None:
            raise NoFormula
        return replace(
            found, assumptions=tuple(dict.fromkeys(self.assumptions + found.assumptions))
        )

    def working_before(self, question: Question, following: ContactStage) -> Working:
        """Just before the event that begins the next stage."""
        return self.working(replace(question, when=self._moment(following)))

    def _moment(self, following: ContactStage) -> Reaches | None:
        """The event's own; or where the one coordinate that moves is at 0 or at a right angle."""
        assert following.record
        if following.time == self.stage.time or following.record.event.when:
            return following.record.event.when if following.time > self.stage.time else None
        state = following.record.old
        moving = [q for q in state.mechanism.independent if abs(state.values[dot(q)]) > 1e-9]
        for value in (QUARTER * turns for turns in (0, 1, -1, 2, -2)) if len(moving) == 1 else ():
            if abs(state.number(value - moving[0])) < 1e-7:
                return Reaches(Value(subject=Sum.of(moving[0])), Setting(value))
        raise NoFormula

    def _state_before(
        self, following: ContactStage
    ) -> tuple[dict[Symbol, Sum], tuple[Assumption, ...]]:
        assert following.record
        mechanism, there = self.derivation.mechanism, following.record.old.values
        start = self.stage.state(self.stage.first_instant())
        found, assumptions = dict[Symbol, Sum](), self.assumptions
        for q in mechanism.independent:
            if not (start[dot(q)] or there[dot(q)]) and start[q] == there[q]:
                found |= {q: mechanism.initial_value(q), dot(q): ZERO}
                continue
            for name in (q, dot(q)):
                question = Question(Value(subject=Sum.of(name)), ("find", 0))
                working = self.working_before(question, following)
                found[name], assumptions = working.formulae[0], assumptions + working.assumptions
                if not found[name].symbols <= mechanism.parameters.keys():
                    raise NoFormula
        return found, tuple(dict.fromkeys(assumptions))

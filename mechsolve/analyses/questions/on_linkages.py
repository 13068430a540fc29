"""The basis of a linkage's questions: the printed equations, solved in the engine's states."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.rates import TIME, with_rates
from mechsolve.algebra.sums import Sum, exact
from mechsolve.analyses.questions.basis import Values
from mechsolve.analyses.questions.in_numbers import EngineBasis
from mechsolve.analyses.questions.solver import Answer, Found
from mechsolve.derive.measures import ByFreeBodies
from mechsolve.model.faults import Fault
from mechsolve.model.questions import Question
from mechsolve.simulate.loops.formulation import LinkageDynamics
from mechsolve.simulate.loops.instants import Instant
from mechsolve.simulate.partitioned.readings import Indeterminate
from mechsolve.simulate.partitioned.snapshot import Snapshot
from mechsolve.verify.checks import Check, close
from mechsolve.verify.loops.answers import ClosedStates
from mechsolve.verify.loops.numeric import AGREEMENT, disagreement
from mechsolve.verify.loops.solution import LinkageSolution
from mechsolve.verify.results import Scalar

if TYPE_CHECKING:
    from mechsolve.verify.vibration.solution import Solved


class LinkageBasis(EngineBasis):
    def __init__(self, solution: LinkageSolution) -> None:
        motion = solution.simulation or solution.stages.simulation or solution.cycle
        super().__init__(solution.engine, motion)
        self.solution, self.analysis = solution, solution.analysis
        self.mechanism, self.system = self.analysis.linkage, ByFreeBodies(self.analysis.tree)
        self.has_numbers = solution.stated

    @cached_property
    def dynamics(self) -> LinkageDynamics:
        if self.motion:
            return self.motion.dynamics
        return LinkageDynamics(self.engine, self.solution.solver)

    def _worked(self, instant: Snapshot) -> Instant:
        return self.solution.start if instant is self.start else self.dynamics.worked(instant)

    def values(self, instant: Snapshot, *formulae: Sum) -> Values:
        return self._worked(instant).values

    def _linearized(self) -> "Solved | None":
        from mechsolve.verify.vibration.linkages import of_linkage

        if not self.has_numbers:
            hint = 'give every symbol a value, or list "linearization" in `find`'
            raise Fault("a question on a linkage's vibration needs numbers", hint)
        own = self.solution
        return of_linkage(own.engine, own.solver, own.reduction, None, needed=True)

    def has_force(self, formula: Sum) -> bool:
        return formula.has(self.analysis.forces)

    def refusal(self, question: Question, formulae: Sequence[Sum]) -> Fault | None:
        forces = list(filter(self.has_force, formulae))
        if None in map(self.solution.start.value, forces):
            return Indeterminate()
        if forces and not self.analysis.linkage.is_loaded:
            hint = "give the links a `mass`, or add a load in [[forces]]"
            return Fault("this linkage has no mass and no load, so every force in it is zero", hint)
        if (question.when or question.extreme) and not self.has_numbers:
            hint = "give every symbol a value, and the state in [initial]"
            return Fault(
                "a linkage's motion is found only numerically, so this needs numbers", hint
            )
        return super().refusal(question, formulae)

    def checks(self, found: Found) -> list[Check]:
        error = disagreement(self.analysis, self._worked(found.instant), found.instant)
        what = "the free bodies and the Cartesian equations differ"
        return [close("the instant of a question", error, 10 * AGREEMENT, what)]

    @cached_property
    def _closed_states(self) -> ClosedStates:
        return ClosedStates(self.solution)

    def with_formula(self, answer: Answer, index: int, number: Scalar) -> Scalar:
        linkage, formula = self.mechanism, answer.found.parts[index]
        if not self.has_numbers:
            return replace(self._closed_states.general(formula, number.dimension), reported=formula)
        # A joint's force has no formula of its own, but only the page's letter.
        named = {TIME, *linkage.parameters, *linkage.inputs, *with_rates(linkage.owners)}
        is_named = formula.symbols <= named
        return replace(number, reported=formula if is_named else exact(answer.numbers[index]))

    def needs_signed_lengths(self, answers: Sequence[Answer]) -> bool:
        lengths = self.analysis.tree.newton_euler.movement.assumed_positive
        return any(evaluate(s, answer.found.values) < 0 for s in lengths for answer in answers)

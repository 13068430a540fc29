"""The basis of a tree's questions. It has formulae, and Lagrange's equations move it again."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from sympy import Symbol

from mechsolve.algebra.rates import TIME
from mechsolve.algebra.sums import Sum, exact
from mechsolve.analyses.questions.basis import Basis, Values
from mechsolve.analyses.questions.by_hand import ByHand, Working
from mechsolve.analyses.questions.solver import Answer, Found
from mechsolve.derive.derivation import Derivation
from mechsolve.derive.measures import ByFreeBodies, ByMultipliers
from mechsolve.model.dimensions import Dimension
from mechsolve.model.faults import Fault
from mechsolve.model.questions import Question
from mechsolve.simulate.dynamics import Dynamics, Instant
from mechsolve.simulate.launch import unbounded
from mechsolve.simulate.trajectory import Trajectory
from mechsolve.verify.checks import Check
from mechsolve.verify.friction import check_joint_friction
from mechsolve.verify.observed import Observation
from mechsolve.verify.partitioned.stations import Stations
from mechsolve.verify.results import Scalar

if TYPE_CHECKING:
    from mechsolve.verify.vibration.solution import Solved


class TreeBasis(Basis):
    """Where parameters are mere symbols, `values` are made up to fit the case that is assumed."""

    # Two integrations agree less well than their tolerance, the more so as errors grow.
    agreement = (1e-7, 1e-5)

    def __init__(self, derivation: Derivation, values: Values, motion: Trajectory | None) -> None:
        self.derivation, self.mechanism, self.motion = derivation, derivation.mechanism, motion
        self.system, self.has_numbers = ByFreeBodies(derivation), self.mechanism.has_numbers
        given = self.mechanism.parameters.items()
        filled = {name: replace(own, value=values.get(name)) for name, own in given}
        self._in_numbers = replace(derivation, mechanism=replace(self.mechanism, parameters=filled))

    @cached_property
    def dynamics(self) -> Dynamics:
        return self.motion.dynamics if self.motion else Dynamics(self._in_numbers)

    @cached_property
    def start(self) -> Instant:
        return self.dynamics.instant(0.0, self.dynamics.initial_state())

    def values(self, instant: Instant, *formulae: Sum) -> dict[Symbol, float]:
        return self.dynamics.values_at(instant)

    def _linearized(self) -> "Solved | None":
        from mechsolve.verify.vibration.trees import of_tree

        return of_tree(self.derivation, None, needed=True)

    def refusal(self, question: Question, formulae: Sequence[Sum]) -> Fault | None:
        when = question.when
        if when and (when.variable != TIME or when.setting.value):
            return None
        is_bounded = question.extreme and not any(
            self.derivation.newton_euler.closed(own).has(self.mechanism.accelerations)
            for own in formulae
        )
        return unbounded() if self.dynamics.starts_unbounded and not is_bounded else None

    def size(self, formula: Sum, dimension: Dimension | None, instant: Instant) -> float:
        return super().size(self.derivation.newton_euler.closed(formula), dimension, instant)

    @cached_property
    def _second_method(self) -> tuple[Stations, ByMultipliers]:
        mechanism = self._in_numbers.mechanism
        return Stations(mechanism, mechanism.values), ByMultipliers(self.derivation)

    def observed(self, instant: Instant | None = None) -> Observation:
        other, (poses, forces) = self.dynamics.by_lagrange, self._second_method
        now = instant or other.instant(0.0, other.initial_state())
        return Observation(
            poses, other.values_at(now), forces, lambda value: other.observer([value])(now)[0]
        )

    def checks(self, found: Found) -> list[Check]:
        if not self.derivation.friction_contacts:
            return []
        self._require_determinate(found)
        return [check_joint_friction(self.derivation, [found.values], found.run)]

    def _require_determinate(self, found: Found) -> None:
        observe, now = self.dynamics.observer(found.parts), found.instant
        for other in self.dynamics.other_sharings(now):
            spread = max(abs(a - b) for a, b in zip(observe(now), observe(other), strict=True))
            if spread > 1e-5 * abs(now.unknowns).max():
                raise Fault(
                    "this is statically indeterminate: a rough contact at rest shares its load",
                    "make a contact smooth, or ask about the state in which slip is impending",
                    found.question.path,
                )

    @cached_property
    def by_hand(self) -> ByHand:
        return ByHand(self.derivation, self.dynamics, self.start)

    def assume(self, positive: Iterable[Sum]) -> None:
        self.by_hand.signs = self.by_hand.signs.assuming(positive)

    def working(self, found: Found) -> Working:
        return self.by_hand.working(found)

    def with_formula(self, answer: Answer, index: int, number: Scalar) -> Scalar:
        mechanism, working, when = self.mechanism, answer.working, answer.question.when
        if not (working or self.has_numbers):  # a measure of a vibration
            formula = answer.found.parts[index]
            return replace(number, formula=formula, state={}, reported=formula)
        if not working:
            return replace(number, noise=1e-9 * answer.scale, reported=exact(answer.numbers[index]))
        moment, formula = working.moment, working.formulae[index]
        state = {s: exact(x) for s, x in moment.values.items() if s not in mechanism.parameters}
        state |= moment.known | working.solved
        # Numbers that a simulation or a numeric solve gave hold only for the given parameters.
        fixed = set(mechanism.parameters) | set(moment.known)
        if not answer.found.search:
            fixed |= set(mechanism.initial) | {TIME}
        elif when and (working.energy or working.uniform):
            fixed |= set(moment.values) - mechanism.variables - set(self.derivation.definitions)
            fixed |= {when.variable or TIME}
            if working.energy:
                fixed -= {TIME}
        return replace(
            number,
            formula=formula if formula.symbols <= fixed else None,
            state=state,
            values=moment.values,
            simulated=frozenset(state) - fixed,
            assumed=[c for own in working.assumptions for c in own.conditions],
            reported=formula,
        )

    def needs_signed_lengths(self, answers: Sequence[Answer]) -> bool:
        mechanism, movement = self.mechanism, self.derivation.newton_euler.movement
        lengths = [own for own in movement.assumed_positive if own.has(mechanism.coordinates)]
        if not (lengths and self.has_numbers):
            return False
        lengths = list(dict.fromkeys(lengths))
        ways = ((answer.found.run, answer.found.time) for answer in answers)
        return any(
            (run.history(lengths)[:, run.times <= time] < 0).any()
            or min(self.dynamics.observer(lengths)(run.at(time))) < 0
            for run, time in ways
            if run
        )

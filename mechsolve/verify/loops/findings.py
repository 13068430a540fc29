"""Works out each question of `find` for a linkage, and confirms it by a second route."""

from dataclasses import dataclass, replace

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.rates import TIME
from mechsolve.algebra.sums import Sum
from mechsolve.derive.measures import Measure, measure
from mechsolve.model.faults import Fault, located
from mechsolve.model.quantities import Unit
from mechsolve.model.questions import LetsGo, Question, Reaches
from mechsolve.simulate.loops.instants import Instant, Solver
from mechsolve.simulate.loops.passage import Passage
from mechsolve.simulate.partitioned.engine import Engine
from mechsolve.verify.checks import Check, close
from mechsolve.verify.findings import HORIZONS, asked_unit
from mechsolve.verify.loops.numeric import AGREEMENT, disagreement

RETREATS = 10  # how often to halve a span of time in which the linkage locks


@dataclass(frozen=True, eq=False)
class Finding:
    question: Question
    measure: Measure
    unit: Unit | None  # the one that the question asks for
    instant: Instant
    parts: tuple[Sum, ...]
    numbers: tuple[float, ...]
    trigger: Sum | None  # the force that vanishes at the instant
    check: Check


@dataclass
class Examiner:
    engine: Engine
    solver: Solver
    start: Instant
    passage: Passage | None
    stated: bool

    def answer(self, question: Question) -> Finding:
        with located(question.path):
            return self._answer(question)

    def _answer(self, question: Question) -> Finding:
        analysis, when = self.solver.analysis, question.when
        asked = measure(analysis.tree, question.quantity, question.subject, question.dimension)
        parts = (asked.size,) if question.extreme else asked.components
        trigger = None
        if isinstance(when, LetsGo):
            trigger = measure(analysis.tree, when.quantity, when.subject, None).size
        if any(self.start.value(part) is None for part in (*parts, *filter(None, [trigger]))):
            hint = "rigid bodies can share this load in many ways; remove the redundant constraint"
            raise Fault("this force is statically indeterminate", hint)
        if not analysis.linkage.is_loaded and any(part.has(analysis.forces) for part in parts):
            hint = "give the links a `mass`, or add a load in [[forces]]"
            raise Fault("this linkage has no mass and no load, so every force in it is zero", hint)
        instant, snapshot = self.start, self.engine.start
        if when or question.extreme:
            passage, time = self._locate(question, asked, trigger)
            instant, snapshot = passage.at(time), passage.run.at(time)
        numbers = [evaluate(part, instant.values) for part in parts]
        # Positions are differentiated, and the motion is the Cartesian engine's.
        second = replace(asked, components=asked.by_lagrange or asked.components)
        theirs = instant.values | snapshot.values
        again = [
            evaluate(p, theirs) for p in ((second.size,) if question.extreme else second.components)
        ]
        scale = max(1e-3, *(abs(evaluate(term, instant.values)) for part in parts for term in part))
        errors = [abs(mine - other) / scale for mine, other in zip(numbers, again, strict=True)]
        error = max(disagreement(analysis, instant, snapshot), *errors)
        label = f"question {question.name or int(question.path[-1]) + 1}"
        return Finding(
            question,
            asked,
            asked_unit(question, asked.dimension),
            instant,
            parts,
            tuple(0.0 if abs(number) < 1e-9 * scale else number for number in numbers),
            trigger,
            close(label, error, 10 * AGREEMENT, "the two routes differ"),
        )

    def _locate(
        self, question: Question, asked: Measure, trigger: Sum | None
    ) -> tuple[Passage, float]:
        if not self.stated:
            hint = "give every symbol a value, and the state in [initial]"
            raise Fault("a linkage's motion is found only numerically, so this needs numbers", hint)
        if question.extreme:
            return self._extreme(asked.size * (1 if question.extreme == "max" else -1))
        reached = 0.0
        if passage := self.passage:
            if (time := self._time(passage, question, trigger)) is not None:
                return passage, time
            reached = passage.duration
        for duration in () if self.solver.analysis.linkage.simulation else HORIZONS:
            if duration > reached:
                passage = self._as_far_as(reached, duration)
                if (time := self._time(passage, question, trigger)) is not None:
                    return passage, time
                if (reached := passage.duration) < duration:
                    hint = "ask about a pose that it does reach"
                    raise Fault(
                        f"the linkage locks after {reached:.3g} s, before that moment", hint
                    )
        hint = "check the value and its sign, or give [simulation] a longer `duration`"
        raise Fault(f"that moment does not come in the first {reached:g} s", hint)

    def _extreme(self, value: Sum) -> tuple[Passage, float]:
        if self.passage is None:
            raise Fault("an extreme needs a span of time", "add [simulation] with a `duration`")
        if value.has(self.solver.analysis.forces) and (times := self.passage.run.singular_times):
            raise Fault(
                f"the linkage passes a singular pose at t = {times[0]:.3g} s, where rigid links "
                "leave the forces unbounded or undetermined",
                "end the simulation before then",
            )
        return self.passage, self.passage.greatest(value)

    def _as_far_as(self, reached: float, duration: float) -> Passage:
        """The motion for that long, or until shortly before the linkage locks."""
        run, low, high, trial = None, reached, duration, duration
        for _ in range(RETREATS):
            try:
                run, low = self.engine.run(trial), trial
            except Fault:
                high = trial
            if low == duration:
                break
            trial = (low + high) / 2
        return Passage(run or self.engine.run(reached or trial), self.solver)

    def _time(self, passage: Passage, question: Question, trigger: Sum | None) -> float | None:
        if trigger is not None:
            return passage.first_zero(trigger, falling=True)
        when = question.when
        assert isinstance(when, Reaches)
        if when.variable == TIME:
            target = evaluate(when.setting.value, self.start.values)
            return target if 0 <= target <= passage.duration else None
        return passage.first_zero(Sum.of(when.variable) - when.setting.value)

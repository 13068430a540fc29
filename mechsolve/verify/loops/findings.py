"""Works out each question of `find` for a linkage, and confirms it by a second route."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.sums import Sum
from mechsolve.derive.measures import Measure, measure
from mechsolve.model.faults import Fault, located
from mechsolve.model.quantities import Unit
from mechsolve.model.questions import LetsGo, Question, Reaches, Simulation
from mechsolve.simulate.endings import Cause
from mechsolve.simulate.integrate import follow
from mechsolve.simulate.loops.formulation import LinkageDynamics, LinkageTrajectory
from mechsolve.simulate.loops.instants import Instant, Solver
from mechsolve.simulate.partitioned.engine import Engine
from mechsolve.simulate.partitioned.history import singular_times
from mechsolve.verify.checks import Check, close, worst
from mechsolve.verify.findings import (
    HORIZONS,
    asked_unit,
    check_found,
    first_failed,
    first_part,
    moment_of,
    never_comes,
)
from mechsolve.verify.loops.numeric import AGREEMENT, disagreement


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
    passage: LinkageTrajectory | None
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
        instant, snapshot, searches = self.start, self.engine.start, []
        label = f"question {question.name or int(question.path[-1]) + 1}"
        if when or question.extreme:
            sought = asked.size * (1 if question.extreme == "max" else -1)
            if isinstance(when, Reaches):
                sought = Sum.of(when.variable) - when.setting.value
            elif trigger is not None:
                sought = trigger
            run, time = self._locate(question, sought)
            snapshot = run.at(time)
            instant = run.dynamics.worked(snapshot)
            searches.append(check_found(label, run, question, sought, time))
        numbers = [evaluate(part, instant.values) for part in parts]
        # Positions are differentiated, and the motion is the Cartesian engine's.
        second = replace(asked, components=asked.by_lagrange or asked.components)
        theirs = instant.values | snapshot.values
        again = [
            evaluate(p, theirs) for p in ((second.size,) if question.extreme else second.components)
        ]
        scale = max(1e-3, *(abs(evaluate(term, instant.values)) for part in parts for term in part))
        errors = [abs(mine - other) / scale for mine, other in zip(numbers, again, strict=True)]
        error = worst([disagreement(analysis, instant, snapshot), *errors])
        return Finding(
            question,
            asked,
            asked_unit(question, asked.dimension),
            instant,
            parts,
            tuple(0.0 if abs(number) < 1e-9 * scale else number for number in numbers),
            trigger,
            first_failed(*searches, close(label, error, 10 * AGREEMENT, "the two routes differ")),
        )

    def _locate(self, question: Question, sought: Sum) -> tuple[LinkageTrajectory, float]:
        if not self.stated:
            hint = "give every symbol a value, and the state in [initial]"
            raise Fault("a linkage's motion is found only numerically, so this needs numbers", hint)
        if question.extreme:
            self._require_extreme(sought)
        for run in map(first_part, self._runs()):
            if (time := moment_of(run, question, sought)) is not None:
                return run, time
            if run.ending and run.ending.cause is Cause.LOCK:
                message = f"the linkage locks after {run.ending.time:.3g} s, before that moment"
                raise Fault(message, "ask about a pose that it does reach")
            if run.ending:
                break
        raise never_comes(run)

    def _runs(self) -> Iterator[LinkageTrajectory]:
        if self.passage:
            yield self.passage
        for duration in () if self.solver.analysis.linkage.simulation else HORIZONS:
            if not self.passage or duration > self.passage.duration:
                yield follow(LinkageDynamics(self.engine, self.solver), Simulation(duration, 1e-10))

    def _require_extreme(self, value: Sum) -> None:
        if self.passage is None:
            raise Fault("an extreme needs a span of time", "add [simulation] with a `duration`")
        if value.has(self.solver.analysis.forces) and (times := singular_times(self.passage)):
            raise Fault(
                f"the linkage passes a singular pose at t = {times[0]:.3g} s, where rigid links "
                "leave the forces unbounded or undetermined",
                "end the simulation before then",
            )

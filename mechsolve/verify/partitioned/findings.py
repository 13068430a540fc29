"""Answers each question of `find` from the engine's motion, and confirms it by a second run."""

from dataclasses import dataclass

from mechsolve.algebra.sums import Sum
from mechsolve.model.faults import Fault, located
from mechsolve.model.quantities import Unit
from mechsolve.model.questions import LetsGo, Question, Reaches, Simulation
from mechsolve.simulate.events import Signal
from mechsolve.simulate.integrate import follow, second_run
from mechsolve.simulate.partitioned.engine import Engine
from mechsolve.simulate.partitioned.formulation import PartitionedTrajectory
from mechsolve.simulate.partitioned.history import singular_times
from mechsolve.simulate.partitioned.readings import Reading, reading
from mechsolve.simulate.partitioned.snapshot import Snapshot
from mechsolve.verify.checks import Check, close
from mechsolve.verify.findings import (
    HORIZONS,
    asked_unit,
    check_found,
    first_failed,
    first_part,
    moment_of,
    never_comes,
    not_reached,
)

# An answer is printed to three figures. The cruder of two runs must give those already.
CONVERGED = 5e-4


@dataclass(frozen=True, eq=False)
class Finding:
    question: Question
    reading: Reading
    unit: Unit | None  # the one that the question asks for
    snapshot: Snapshot
    value: float | complex
    check: Check | None  # at t = 0 the gate has checked all that there is


class Examiner:
    def __init__(self, engine: Engine, run: PartitionedTrajectory | None) -> None:
        self.engine, self.mechanism, self.run = engine, engine.mechanism, run
        self._runs: dict[float, PartitionedTrajectory] = {}
        self._second_runs: dict[PartitionedTrajectory, PartitionedTrajectory] = {}

    def answer(self, question: Question) -> Finding:
        with located(question.path):
            return self._answer(question)

    def _answer(self, question: Question) -> Finding:
        asked = reading(self.mechanism, question.quantity, question.subject, question.dimension)
        read = asked.size if question.extreme else asked.read
        snapshot, check, scale = self.engine.start, None, 0.0
        if question.when or question.extreme:
            sought = self._sought(question, asked)
            run, time = self._locate(question, sought)
            snapshot = run.at(time)
            rival = self.rival(run)
            # An extreme is flat in time, so the same moment serves.
            again = time if question.extreme else moment_of(rival, question, sought)
            scale = max(abs(read(s)) for s in (snapshot, *run.instants[::20]) if not s.pose.nodes)
            label = f"question {question.name or int(question.path[-1]) + 1}"
            allowed = CONVERGED * max(abs(read(snapshot)), scale / 100, 1e-9)
            if again is None or again > rival.duration:
                check = not_reached(label)
            else:
                error = abs(read(snapshot) - read(rival.at(again)))
                check = close(label, error, allowed, "two integrations differ")
            check = first_failed(check_found(label, run, question, sought, time), check)
        value = read(snapshot)
        value = value if abs(value) > 1e-9 * scale + 1e-12 else 0 * value
        return Finding(
            question, asked, asked_unit(question, asked.dimension), snapshot, value, check
        )

    def rival(self, run: PartitionedTrajectory) -> PartitionedTrajectory:
        if run not in self._second_runs:
            self._second_runs[run] = first_part(second_run(run))
        return self._second_runs[run]

    def _run(self, duration: float) -> PartitionedTrajectory:
        if duration not in self._runs:
            self._runs[duration] = follow(self.engine.dynamics, Simulation(duration, 1e-10))
        return self._runs[duration]

    def _sought(self, question: Question, asked: Reading) -> Sum | Signal:
        when = question.when
        if isinstance(when, LetsGo):
            return reading(self.mechanism, when.quantity, when.subject, None).size
        if isinstance(when, Reaches):
            return Sum.of(when.variable) - when.setting.value
        if not self.run:
            raise Fault("an extreme needs a span of time", "add [simulation] with a `duration`")
        if asked.is_force and (times := singular_times(self.run)):
            raise Fault(
                f"the mechanism passes a singular pose at t = {times[0]:.3g} s, "
                "where rigid links leave the forces unbounded or undetermined",
                "end the simulation before then",
            )
        sign = 1 if question.extreme == "max" else -1
        return lambda snapshot: sign * asked.size(snapshot)

    def _locate(
        self, question: Question, sought: Sum | Signal
    ) -> tuple[PartitionedTrajectory, float]:
        for run in map(first_part, [self.run] if self.run else map(self._run, HORIZONS)):
            if (time := moment_of(run, question, sought)) is not None:
                return run, time
            if run.ending:
                break
        raise never_comes(run)

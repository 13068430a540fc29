"""Answers each question of `find` from the engine's motion, and confirms it by a second run."""

from dataclasses import dataclass

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.rates import TIME
from mechsolve.model.faults import Fault, located
from mechsolve.model.quantities import Unit
from mechsolve.model.questions import LetsGo, Question, Reaches
from mechsolve.simulate.partitioned.engine import Engine
from mechsolve.simulate.partitioned.readings import Reading, Search, reading
from mechsolve.simulate.partitioned.run import Run
from mechsolve.simulate.partitioned.snapshot import Snapshot
from mechsolve.verify.checks import Check, close
from mechsolve.verify.findings import HORIZONS, asked_unit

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
    def __init__(self, engine: Engine, run: Run | None) -> None:
        self.engine, self.mechanism, self.run = engine, engine.mechanism, run
        self._runs = {(run.duration, run.tolerance): run} if run else {}

    def answer(self, question: Question) -> Finding:
        with located(question.path):
            return self._answer(question)

    def _answer(self, question: Question) -> Finding:
        asked = reading(self.mechanism, question.quantity, question.subject, question.dimension)
        read = asked.size if question.extreme else asked.read
        snapshot, check, scale = self.engine.start, None, 0.0
        if question.when or question.extreme:
            run, time = self._locate(question, asked)
            snapshot = run.at(time)
            rival = self.rival(run)
            # An extreme is flat in time, so the same moment serves.
            again = None if question.extreme else self._time(rival, question, asked)
            error = abs(read(snapshot) - read(rival.at(time if again is None else again)))
            scale = max(abs(read(s)) for s in (snapshot, *run.snapshots[::20]) if not s.pose.nodes)
            label = f"question {question.name or int(question.path[-1]) + 1}"
            allowed = CONVERGED * max(abs(read(snapshot)), scale / 100, 1e-9)
            check = close(label, error, allowed, "two integrations differ")
        value = read(snapshot)
        value = value if abs(value) > 1e-9 * scale + 1e-12 else 0 * value
        return Finding(
            question, asked, asked_unit(question, asked.dimension), snapshot, value, check
        )

    def rival(self, run: Run) -> Run:
        """The same motion at another tolerance: a cruder one, unless this is crude already."""
        tolerance = run.tolerance * 10 if run.tolerance <= 1e-6 else run.tolerance / 100
        return self._run(run.duration, tolerance)

    def _run(self, duration: float, tolerance: float) -> Run:
        if (duration, tolerance) not in self._runs:
            self._runs[duration, tolerance] = self.engine.run(duration, tolerance)
        return self._runs[duration, tolerance]

    def _locate(self, question: Question, asked: Reading) -> tuple[Run, float]:
        if question.extreme and not self.run:
            raise Fault("an extreme needs a span of time", "add [simulation] with a `duration`")
        for run in [self.run] if self.run else (self._run(span, 1e-10) for span in HORIZONS):
            if (time := self._time(run, question, asked)) is not None:
                return run, time
        hint = "check the value and its sign, or give [simulation] a longer `duration`"
        raise Fault(f"that moment does not come in the first {run.duration:g} s", hint)

    def _time(self, run: Run, question: Question, asked: Reading) -> float | None:
        when = question.when
        if isinstance(when, LetsGo):
            return Search(run).lets_go(reading(self.mechanism, when.quantity, when.subject, None))
        if isinstance(when, Reaches):
            target, name = evaluate(when.setting.value, self.engine.start.values), when.variable
            if name == TIME:
                return target if 0 <= target <= run.duration else None
            return Search(run).first_zero(lambda snapshot: snapshot.values[name] - target)
        if asked.is_force and run.singular_times:
            raise Fault(
                f"the mechanism passes a singular pose at t = {run.singular_times[0]:.3g} s, "
                "where rigid links leave the forces unbounded or undetermined",
                "end the simulation before then",
            )
        sign = 1 if question.extreme == "max" else -1
        return Search(run).greatest(lambda snapshot: sign * asked.size(snapshot))

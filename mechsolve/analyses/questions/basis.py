"""What the question solver needs of a route's solution."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from sympy import Symbol

from mechsolve.algebra.numeric import term_values
from mechsolve.algebra.sums import Sum
from mechsolve.model.asked.interfaces import Mechanics, Observed
from mechsolve.model.dimensions import Dimension
from mechsolve.model.faults import Fault
from mechsolve.model.mechanism import Mechanism
from mechsolve.model.questions import Question, Simulation
from mechsolve.simulate.endings import Cause, Ending, letting_go
from mechsolve.simulate.events import Signal, signal_of
from mechsolve.simulate.formulation import Formulation
from mechsolve.simulate.integrate import follow, second_run
from mechsolve.simulate.trajectory import Trajectory
from mechsolve.verify.checks import Check
from mechsolve.verify.results import Scalar

if TYPE_CHECKING:
    from mechsolve.analyses.questions.by_hand import Working
    from mechsolve.analyses.questions.solver import Answer, Found

# Without [simulation], how long to wait for a moment to come, in seconds.
HORIZONS = (0.1, 1.0, 4.0, 16.0, 64.0)

Values = Mapping[Symbol, float]


def first_part(run: Trajectory) -> Trajectory:
    """Up to where a contact lets go, which then counts as its ending."""
    if not run.stages[1:]:
        return run
    stage = run.stages[1]
    contact = next(iter(stage.freed))
    fault = Fault(f"{letting_go(contact)} at t = {stage.time:.4g} s", "ask about an earlier moment")
    if run.stages[0] not in run.parts:
        raise fault
    ending = Ending(stage.time, Cause.RELEASE, fault, contact)
    return replace(run.parts[run.stages[0]], ending=ending)


class Basis(ABC):
    """An instant is whatever the route's `Formulation` makes of one."""

    mechanism: Mechanism
    system: Mechanics
    motion: Trajectory | None  # over which an extreme is sought
    has_numbers = True  # otherwise they are made up, and only formulae are given
    # By what share the second opinion may differ, at the start and later.
    agreement: tuple[float, float]

    # The motion.

    @property
    @abstractmethod
    def dynamics(self) -> Formulation: ...

    @property
    @abstractmethod
    def start(self) -> Any: ...

    def runs(self) -> Iterator[Trajectory]:
        """The motion, and then longer ones if the file sets no duration."""
        given, covered = self.mechanism.simulation, 0.0
        if self.motion:
            covered = self.motion.settings.duration
            yield self._first_part(self.motion)
        for duration in (given.duration,) if given else HORIZONS:
            if duration > covered:
                if duration not in self._runs:
                    self._runs[duration] = follow(self.dynamics, Simulation(duration, 1e-10))
                yield self._first_part(self._runs[duration])

    @cached_property
    def _runs(self) -> dict[float, Trajectory]:
        return {}

    def _first_part(self, run: Trajectory) -> Trajectory:
        if run not in self._first_parts:
            self._first_parts[run] = first_part(run)
        return self._first_parts[run]

    @cached_property
    def _first_parts(self) -> dict[Trajectory, Trajectory]:
        return {}

    @abstractmethod
    def values(self, instant: Any, *formulae: Sum) -> Values:
        """Of the state, and of whatever else these formulae of `system` hold."""

    def signal(self, run: Trajectory, formula: Sum) -> Signal:
        return signal_of(run, formula)

    def refusal(self, question: Question, formulae: Sequence[Sum]) -> Fault | None:
        """Why the route cannot answer."""
        return None

    def size(self, formula: Sum, dimension: Dimension | None, instant: Any) -> float:
        """Of what goes into its value. What is far below that is rounding."""
        return max(map(abs, term_values(formula, self.values(instant, formula))), default=0.0)

    # The second opinion.

    @abstractmethod
    def observed(self, instant: Any = None) -> Observed:
        """At an instant of a second run, or else at the start."""

    def second_run(self, run: Trajectory) -> Trajectory:
        if run not in self.second_runs:
            self.second_runs[run] = second_run(run)
        return self._first_part(self.second_runs[run])

    @cached_property
    def second_runs(self) -> dict[Trajectory, Trajectory]:
        return {}

    @abstractmethod
    def checks(self, found: "Found") -> list[Check]:
        """That the accelerations and the forces at its instant are right."""

    # Formulae, where the route has them.

    def general(self, formula: Sum) -> Sum | None:
        """As a page writes it for any state."""
        return None

    def working(self, found: "Found") -> "Working | None":
        """The way to the answer by hand."""
        return None

    @abstractmethod
    def with_formula(self, answer: "Answer", index: int, number: Scalar) -> Scalar:
        """One of an answer's numbers, with what results.json and the marking need besides."""

    def needs_signed_lengths(self, answers: Sequence["Answer"]) -> bool:
        """Whether a spring's ends have passed each other, which the formulae do not allow for."""
        return False

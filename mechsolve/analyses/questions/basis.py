"""What the question solver needs of a route's solution."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from functools import cache, cached_property, partial
from typing import TYPE_CHECKING, Any

import numpy as np
from sympy import Symbol

from mechsolve.algebra.numeric import term_values
from mechsolve.algebra.rates import TIME, with_rates
from mechsolve.algebra.sums import Sum
from mechsolve.algebra.vectors import Vec
from mechsolve.model.asked.base import Quantity
from mechsolve.model.asked.in_pose import InPose
from mechsolve.model.asked.interfaces import Mechanics, Observed
from mechsolve.model.contacts import OneSided
from mechsolve.model.dimensions import Dimension
from mechsolve.model.faults import Fault
from mechsolve.model.mechanism import Mechanism, symbols_used
from mechsolve.model.poses import GivenPose
from mechsolve.model.questions import Question, Simulation
from mechsolve.simulate.endings import Ending
from mechsolve.simulate.events import Signal, signal_of
from mechsolve.simulate.formulation import Formulation
from mechsolve.simulate.integrate import follow, opening, second_run
from mechsolve.simulate.letting_go import ContactStage
from mechsolve.simulate.poses import coordinates_at
from mechsolve.simulate.stages import Stage
from mechsolve.simulate.trajectory import Trajectory
from mechsolve.verify.checks import Check
from mechsolve.verify.results import Scalar

if TYPE_CHECKING:
    from mechsolve.analyses.questions.by_hand import Working
    from mechsolve.analyses.questions.solver import Answer, Found
    from mechsolve.verify.vibration.solution import Solved

# Without [simulation], how long to wait for a moment to come, in seconds.
HORIZONS = (0.1, 1.0, 4.0, 16.0, 64.0)
# A slow motion, such as a train's or a planet's, is followed further while that is cheap.
LONG_HORIZONS = tuple(64.0 * 8**power for power in range(1, 8))
FEW_STEPS = 150

Values = Mapping[Symbol, float]


class Absent(Fault):
    """What is asked for belongs to another stage, on the far side of an event."""


class NoFormula(Fault):
    """For any values of the symbols."""

    def __init__(self) -> None:
        message = "in symbols, this has no formula on the far side of an event"
        super().__init__(message, "give every symbol a value")


class Basis(ABC):
    """An instant is whatever the route's `Formulation` makes of one."""

    mechanism: Mechanism
    system: Mechanics
    motion: Trajectory | None  # over which an extreme is sought
    at_once: Stage | None = None  # the one that holds at t = 0, if a contact lets go right then
    has_numbers = True  # otherwise they are made up, and only formulae are given
    # By what share the second opinion may differ, at the start and later.
    agreement: tuple[float, float]
    _expected: tuple[float, float] | None = None  # the first and the longest run of a trial

    # The motion.

    @property
    @abstractmethod
    def dynamics(self) -> Formulation: ...

    @property
    @abstractmethod
    def start(self) -> Any: ...

    def runs(self, until: float | None = None) -> Iterator[Trajectory]:
        """The motion, and then longer ones if the file sets no duration: past `until`, if known."""
        given, covered = self.mechanism.simulation, 0.0
        if self.motion:
            covered = self.motion.settings.duration
            yield self.motion
        if self._expected and not given:
            first, longest = (1.25 * until, 2 * until) if until else self._expected
            yield from self._hurried_runs(first, longest)
            return
        longer = LONG_HORIZONS if self.has_numbers else ()
        for duration in (given.duration,) if given else HORIZONS + longer:
            last = self._runs.get(covered)
            if duration in longer and not given and (not last or last.steps > FEW_STEPS):
                break
            if until and not given and duration > HORIZONS[-1]:
                duration = min(duration, 1.25 * until)
            if duration > covered:
                if duration not in self._runs:
                    self._runs[duration] = follow(self.dynamics, Simulation(duration, 1e-10))
                covered = duration
                yield self._runs[duration]

    def hurry(self, times: Sequence[float]) -> None:
        """For one of many trials, whose like have had their moments at these times."""
        self.dynamics.sampling = self.dynamics.sampling._replace(fewest=FEW_STEPS)
        self._expected = (2 * times[-1], 100 * max(times)) if times else (1.0, LONG_HORIZONS[-1])

    def _hurried_runs(self, duration: float, longest: float) -> Iterator[Trajectory]:
        is_driven = self.mechanism.time_functions or TIME in symbols_used(self.mechanism.forces)
        while duration <= longest:
            if duration not in self._runs:
                self._runs[duration] = follow(self.dynamics, Simulation(duration, 1e-10))
            yield (run := self._runs[duration])
            last = run.segments[-1]
            rests = np.allclose(last.values(last.start), last.values(last.end), 1e-9, 1e-12)
            waits = (is_driven or not run.excursion) and duration < HORIZONS[-1]
            if run.steps > 2 * FEW_STEPS or (rests and not waits):
                return
            duration *= 8

    @cached_property
    def _runs(self) -> dict[float, Trajectory]:
        return {}

    # Its stages.

    @cached_property
    def whole(self) -> "Basis":
        """Of the file's own mechanism."""
        return self

    def of_stage(self, stage: Stage) -> "Basis":
        if not isinstance(stage, ContactStage) or stage.transition is None:
            return self
        key = stage.second, stage.number, round(stage.time, 7)  # each run makes its own stages
        if key not in self._later:
            from mechsolve.analyses.questions.in_stages import later_basis  # its subclasses

            self._later[key] = later_basis(self, stage)
        return self._later[key]

    @cached_property
    def opening(self) -> list[Stage]:
        """The stages at t = 0, of which the last goes on."""
        if isinstance(found := opening(self.dynamics), Ending):
            raise found.fault
        return found

    @cached_property
    def in_symbols_by_stage(self) -> dict[int, Any]:
        return {}

    @cached_property
    def _later(self) -> dict[Hashable, "Basis"]:
        return {}

    def released(self, quantity: Quantity) -> OneSided | None:
        """The contact whose force this is, if that has let go."""
        return None

    def require(self, formula: Sum) -> None:
        """Raises a Fault if it holds a coordinate that this stage has lost, or has not yet."""
        for q in self.whole.mechanism.later_coordinates:
            if q not in self.mechanism.coordinates and formula.has(with_rates([q])):
                raise Absent(f"{q} has no value at that moment", "say `after` which event it is")

    @cached_property
    def small_motions(self) -> "Solved":
        if (solved := self._linearized()) is None:
            raise Fault("this stage of the motion has no small motions", "ask about another")
        return solved

    def _linearized(self) -> "Solved | None":
        return None

    # A quantity.

    def formula(self, quantity: Quantity) -> Sum | Vec:
        if isinstance(quantity.subject, Sum):
            self.require(quantity.subject)
        return self._placed(quantity).formula(self.system)

    def _placed(self, quantity: Quantity) -> Quantity:
        return quantity.placed(self.coordinates_at) if isinstance(quantity, InPose) else quantity

    @cached_property
    def coordinates_at(self) -> Callable[[GivenPose], dict[Symbol, Sum]]:
        return cache(partial(coordinates_at, self.whole.mechanism))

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
        """Through as many stages."""
        if run not in self.second_runs:
            self.second_runs[run] = second_run(run)
        return self.second_runs[run].up_to(len(run.stages))

    def second_opinion(self, quantity: Quantity, seen: Observed) -> float | complex:
        return self._placed(quantity).second_opinion(seen)

    @cached_property
    def second_runs(self) -> dict[Trajectory, Trajectory]:
        return {}

    @abstractmethod
    def checks(self, found: "Found") -> list[Check]:
        """That the accelerations and the forces at its instant are right."""

    # Formulae, where the route has them.

    def working(self, found: "Found") -> "Working | None":
        """The way to the answer by hand."""
        return None

    @abstractmethod
    def with_formula(self, answer: "Answer", index: int, number: Scalar) -> Scalar:
        """One of an answer's numbers, with what results.json and the marking need besides."""

    def needs_signed_lengths(self, answers: Sequence["Answer"]) -> bool:
        """Whether a spring's ends have passed each other, which the formulae do not allow for."""
        return False

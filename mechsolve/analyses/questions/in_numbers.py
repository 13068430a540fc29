"""The basis of questions on the numeric route. A second run has another tolerance."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from mechsolve.algebra.rates import ddot, dot
from mechsolve.algebra.sums import Sum, exact
from mechsolve.analyses.questions.basis import Basis, Values
from mechsolve.analyses.questions.solver import Answer, Found
from mechsolve.model.dimensions import Dimension
from mechsolve.model.faults import Fault
from mechsolve.model.questions import Question
from mechsolve.simulate.events import Signal
from mechsolve.simulate.formulation import Formulation
from mechsolve.simulate.partitioned.engine import Engine
from mechsolve.simulate.partitioned.history import singular_times
from mechsolve.simulate.partitioned.readings import Readings
from mechsolve.simulate.partitioned.snapshot import Snapshot
from mechsolve.simulate.trajectory import Trajectory
from mechsolve.verify.checks import Check
from mechsolve.verify.observed import Observation
from mechsolve.verify.partitioned.stations import Stations
from mechsolve.verify.partitioned.virtual_power import VirtualPowerCheck
from mechsolve.verify.results import Scalar

if TYPE_CHECKING:
    from mechsolve.verify.vibration.solution import Solved


class EngineBasis(Basis):
    """What is alike wherever the partitioned engine moves the mechanism."""

    # An answer is printed to three figures. The cruder of two runs must give those already.
    agreement = (1e-6, 5e-4)

    def __init__(self, engine: Engine, motion: Trajectory | None) -> None:
        self.engine, self.motion, self.readings = engine, motion, Readings(engine.mechanism)

    @property
    def start(self) -> Snapshot:
        return self.engine.start

    def size(self, formula: Sum, dimension: Dimension | None, instant: Snapshot) -> float:
        """All is solved for at once, so the rounding is that of the largest of its kind."""
        engine, values, usual = self.engine, instant.values, 0.0
        if dimension and self.has_force(formula):
            forces = instant.admissible().reactions.values()
            usual = max(abs(force or 0) for force in forces) * dimension.mass
            usual *= engine.system.length ** (dimension.length - 1)
        elif dimension and not dimension.mass and dimension.time in (-1, -2):
            rates = (abs(values[dot(q)]) / engine.size_of(q) for q in engine.joints)
            gains = (abs(values[ddot(q)]) / engine.size_of(q) for q in engine.joints)
            usual = max(rates) if dimension.time == -1 else max(max(rates) ** 2, *gains)
            usual *= engine.system.length**dimension.length
        return max(super().size(formula, dimension, instant), 1e-3 * usual)

    def _linearized(self) -> "Solved | None":
        from mechsolve.verify.vibration.partitioned import in_numbers

        return in_numbers(self.engine, needed=True)

    def has_force(self, formula: Sum) -> bool:
        """Of a joint or a constraint."""
        return formula.has(self.readings.forces)

    def refusal(self, question: Question, formulae: Sequence[Sum]) -> Fault | None:
        peaks = question.extreme and any(map(self.has_force, formulae))
        if not (peaks and self.motion and (times := singular_times(self.motion))):
            return None
        return Fault(
            f"the mechanism passes a singular pose at t = {times[0]:.3g} s, "
            "where rigid links leave the forces unbounded or undetermined",
            "end the simulation before then",
        )

    @cached_property
    def _poses(self) -> Stations:
        return Stations(self.engine.mechanism, self.engine.model.values)

    def observed(self, instant: Snapshot | None = None) -> Observation:
        now, readings = (instant or self.start).admissible(), self.readings
        return Observation(self._poses, now.values, readings, lambda f: readings.signal(f)(now))


class NumericBasis(EngineBasis):
    def __init__(self, engine: Engine, motion: Trajectory | None) -> None:
        super().__init__(engine, motion)
        self.mechanism, self.system = engine.mechanism, self.readings

    @property
    def dynamics(self) -> Formulation:
        return self.engine.dynamics

    def values(self, instant: Snapshot, *formulae: Sum) -> Values:
        return self.readings.values(instant, *formulae)

    def signal(self, run: Trajectory, formula: Sum) -> Signal:
        return self.readings.signal(formula)

    @cached_property
    def _virtual_power(self) -> VirtualPowerCheck:
        return VirtualPowerCheck(self.engine)

    def checks(self, found: Found) -> list[Check]:
        """The gate has seen the start, which also stands in for a singular pose."""
        return self._virtual_power.checks([self.start, found.instant]) if found.run else []

    def with_formula(self, answer: Answer, index: int, number: Scalar) -> Scalar:
        """Only what is made of the file's own names has a formula; the rest are numbers."""
        formula = answer.found.parts[index]
        is_named = formula.symbols <= self.start.values.keys()
        return replace(
            number,
            noise=1e-6 * abs(complex(*answer.numbers)) + 1e-9,
            reported=formula if is_named else exact(answer.numbers[index]),
        )

"""Finds the stages either side of an event that a question names."""

from typing import Any, NamedTuple

from mechsolve.analyses.questions.basis import Basis
from mechsolve.model.faults import Fault
from mechsolve.model.questions import Side, Simulation
from mechsolve.simulate.endings import Ending
from mechsolve.simulate.integrate import opening
from mechsolve.simulate.stages import Stage
from mechsolve.simulate.trajectory import Trajectory


class AtEvent(NamedTuple):
    stages: list[Stage]  # up to the one that it begins
    whole: Trajectory | None  # None for an event at the start

    @property
    def time(self) -> float:
        return self.stages[-1].time

    def stage(self, side: Side) -> Stage:
        return self.stages[-1 if side.is_after else -2]

    def instant(self, side: Side) -> Any:
        last = self.stages[-1]
        assert last.transition
        return last.first_instant() if side.is_after else last.transition.before


def index_of(stages: list[Stage], event: str) -> int | None:
    """Of the stage that an event begins."""
    return next((k for k, own in enumerate(stages) if own.event and own.event.name == event), None)


def reached(basis: Basis, event: str) -> AtEvent:
    if (index := index_of(basis.opening, event)) is not None:
        return AtEvent(basis.opening[: index + 1], None)
    for run in basis.runs():
        if (index := index_of(run.stages, event)) is not None:
            return AtEvent(run.stages[: index + 1], run)
        if run.ending:
            break
    first = next(own for own in basis.mechanism.events if index_of(run.stages, own.name) is None)
    hint = "check its `when`; with none, its bodies must meet, or already touch"
    if run.ending:
        message = f"this event does not come before the motion ends: {run.ending.fault.message}"
        raise Fault(message, hint, first.path)
    raise Fault(f"this event does not come in the first {run.duration:g} s", hint, first.path)


def reached_again(basis: Basis, event: str, first: AtEvent) -> AtEvent | None:
    """By the second method."""
    if first.whole is None:
        found = opening(basis.dynamics.second_opinion(Simulation(1.0, 1e-10))[0], second=True)
        stages = [] if isinstance(found, Ending) else found
    else:
        stages = basis.second_run(first.whole).stages
    index = index_of(stages, event)
    return None if index is None else AtEvent(stages[: index + 1], None)

"""The state at the end of a simulation, and what the run says of itself."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

from sympy import Symbol

from mechsolve.algebra.rates import dot
from mechsolve.analyses.analysis import Work
from mechsolve.analyses.results import state_results
from mechsolve.model.system import System
from mechsolve.simulate.partitioned.history import constraint_error, repartitions, singular_times
from mechsolve.verify.results import (
    Data,
    Result,
)

if TYPE_CHECKING:
    from mechsolve.simulate.partitioned.formulation import PartitionedTrajectory
    from mechsolve.verify.loops.solution import LinkageSolution
    from mechsolve.verify.partitioned.solution import NumericSolution
    from mechsolve.verify.solution import Solution


def _final(
    system: System, coordinates: Iterable[Symbol], end: Mapping[Symbol, float], work: Work[Any]
) -> list[Result]:
    names = [name for q in coordinates for name in (q, dot(q))]
    return state_results("final", system, names, end, work.check("energy balance"))


def of_tree(work: Work[Solution]) -> Iterator[Result]:
    if run := work.solution.trajectory:
        mechanism, end = work.solution.mechanism, run.dynamics.values_at(run.at(run.duration))
        yield from _final(mechanism, mechanism.coordinates, end, work)


def of_linkage(work: Work[LinkageSolution]) -> Iterator[Result]:
    if run := work.solution.simulation:
        linkage, end = work.solution.analysis.linkage, run.at(run.duration).values
        yield from _final(linkage, linkage.owners, end, work)
        yield partitioning(run, work)


def in_numbers(work: Work[NumericSolution]) -> Iterator[Result]:
    if run := work.solution.run:
        mechanism = work.solution.mechanism
        yield from _final(mechanism, mechanism.coordinates, run.instants[-1].values, work)
        yield partitioning(run, work)


def partitioning(run: PartitionedTrajectory, work: Work[Any]) -> Result:
    course = {
        "repartitions": [change.time for change in repartitions(run)],
        "singular_poses": singular_times(run),
        "steps": run.steps,
        "constraint_error": constraint_error(run),
        "energy_drift": run.drift,
    }
    return Result(("partitioning",), Data(course), work.check("constraint error"))

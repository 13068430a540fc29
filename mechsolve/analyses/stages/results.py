"""When each contact lets go, the start where one does so at once, and the end of the motion."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from mechsolve.algebra.rates import dot
from mechsolve.analyses.analysis import Work
from mechsolve.analyses.results import state_results
from mechsolve.analyses.simulation.results import partitioning
from mechsolve.model.contacts import OneSided
from mechsolve.model.faults import Fault
from mechsolve.model.problem import RouteName
from mechsolve.simulate.letting_go import ContactStage
from mechsolve.verify.results import Data, Result
from mechsolve.verify.stages import LaterStage, Stages, in_stage


def reach_events(work: Work[Any]) -> None:
    """Every event must come, and is gated, whatever is asked."""
    from mechsolve.analyses.questions.at_events import reached
    from mechsolve.analyses.questions.routes import basis_for

    basis = basis_for(work)
    found = reached(basis, basis.mechanism.events[-1].name)
    work.require(work.solution.stages.gate(found.stages, found.whole.parts if found.whole else {}))


def of_stages(work: Work[Any]) -> Iterator[Result]:
    stages: Stages = work.solution.stages
    if not work.problem.system.has_numbers:
        return
    if stages.at_once:
        yield from _at_start(work, stages.at_once)
    if stages.later:
        check = work.check(in_stage("transition", len(stages.later)))
        yield Result(("stages",), Data(list(map(_entry, stages.later))), check)
    if (run := stages.simulation) is None:
        return
    check, last = work.check("energy balance"), run.stage_at(run.duration)
    if work.problem.route is not RouteName.TREE:
        yield partitioning(run, work)
    if ending := run.ending:
        assert ending.contact
        record = {"time": ending.time, "cause": str(ending.cause), "of": _key(ending.contact)}
        yield Result(("ending",), Data(record), check)
        message = f"the simulation ends early: {ending.fault.message}"
        work.warnings.append(Fault(message, ending.fault.hint, ending.fault.path))
    else:
        assert isinstance(last, ContactStage)
        mechanism = last.mechanism
        names = [name for q in mechanism.coordinates for name in (q, dot(q))]
        end = mechanism.values | last.state(run.at(run.duration))
        yield from state_results("final", mechanism, names, end, check)


def _key(contact: OneSided) -> str:
    return contact.name or f"constraints.{contact.subject}"


def _entry(later: LaterStage) -> dict[str, Any]:
    stage = later.stage
    state = {name.name: value for name, value in stage.state(later.start).items()}
    entry = {"time": stage.time, "free": list(map(_key, stage.freed)), "initial": state}
    if stage.event and stage.event.name and stage.transition:
        entry |= {"event": stage.event.name, "energy_lost": -stage.transition.energy}
    return entry


def _at_start(work: Work[Any], later: LaterStage) -> Iterator[Result]:
    """What the route would give for a file that began with this stage."""
    suffix = in_stage("", work.solution.stages.later.index(later) + 1)
    checks = [
        replace(check, name=check.name.removesuffix(suffix))
        for check in work.checks
        if check.name.endswith(suffix)
    ]
    if later.engine is None:
        from mechsolve.analyses.trees import results
        from mechsolve.verify.solution import Solution

        assert later.derivation
        solution = Solution(later.derivation, later.stage.dynamics.values_at(later.start))
        own = Work(work.problem, solution, checks)
        yield from (*results.accelerations(own), *results.reactions(own))
        return
    from mechsolve.analyses.partitioned.results import in_state

    for result in in_state(Work(work.problem, None, checks), later.engine.mechanism, [later.start]):
        if result.path == ("constraint_forces",):
            forces = list(map(list, later.start.constraint_forces))
            for contact in later.stage.freed:
                if isinstance(contact.subject, int):
                    forces.insert(contact.subject, [0.0])
            result = replace(result, value=Data(forces))
        yield result

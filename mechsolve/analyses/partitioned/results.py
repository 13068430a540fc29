"""The state and the forces at the start, of a mechanism that is solved in numbers."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from mechsolve.algebra.rates import ddot, with_rates
from mechsolve.algebra.sums import Sum
from mechsolve.analyses.analysis import Work
from mechsolve.analyses.results import mobility_results, state_results
from mechsolve.model.asked import Drive, JointForce, Quantity
from mechsolve.model.asked import Value as Expression
from mechsolve.model.faults import Fault
from mechsolve.model.joints import Rough
from mechsolve.model.mechanism import Mechanism
from mechsolve.model.problem import Problem, RouteName
from mechsolve.model.size import is_numeric
from mechsolve.simulate.partitioned import readings
from mechsolve.simulate.partitioned.snapshot import Snapshot
from mechsolve.verify.partitioned.solution import NumericSolution
from mechsolve.verify.results import Data, Indeterminate, Result, Scalar, Value, Vector

_STATES = 12  # along the simulation, at which a formula for any state is tried


def sampled(asked: Quantity, states: Sequence[Snapshot]) -> Value:
    """A number holds in the first state, and a formula must hold in all."""
    mechanism = states[0].model.mechanism
    values, system = [], readings.Readings(mechanism)
    for state in states:
        try:
            values.append(system.read(asked, state))
        except readings.Indeterminate:
            if not values:
                return Indeterminate()
            break

    def part(of: Callable[[complex], float]) -> Scalar:
        pairs = zip(states, values, strict=False)
        return Scalar(
            asked.dimension(mechanism),
            of(values[0]),
            values=states[0].values,
            samples=[(state.values, of(value)) for state, value in pairs],
            noise=1e-6 * max(map(abs, values)) + 1e-9,
        )

    if not isinstance(values[0], complex):
        return part(lambda value: value.real)
    components = [part(lambda value: value.real), part(lambda value: value.imag)]
    return Vector(components, partial(part, abs))


def at_start(work: Work[NumericSolution]) -> Iterator[Result]:
    mechanism, start, run = work.solution.mechanism, work.solution.engine.start, work.solution.run
    later = run.instants[1 :: len(run.times) // _STATES] if run and mechanism.answers else []
    states = [start, *(snapshot for snapshot in later if not snapshot.pose.nodes)]
    return in_state(work, mechanism, states)


def in_state(work: Work[Any], mechanism: Mechanism, states: list[Snapshot]) -> Iterator[Result]:
    """Of the first of the states. The others test an author's formulae."""
    start = states[0]
    check, names = work.check("equations of motion"), with_rates(mechanism.coordinates)
    yield from state_results("initial", mechanism, names, start.values, check)
    for name in map(ddot, mechanism.coordinates):
        value = Expression(subject=Sum.of(name))
        yield Result((name.name,), sampled(value, states), check, stored=False)
    check = work.check("reactions")
    for body in start.reactions:
        force = sampled(JointForce(subject=body), states)
        yield Result(("reactions", body), force, check)
    yield Result(("drives",), Data({}), check)
    for q in mechanism.motion:
        drive = sampled(Drive(subject=q.name), states)
        yield Result(("drives", q.name), drive, check)
    yield Result(("constraint_forces",), Data(list(map(list, start.constraint_forces))), check)


def mobility(work: Work[NumericSolution]) -> Iterator[Result]:
    yield from mobility_results(work.solution.engine, work.check("kinematics"))
    yield from _of_the_linkage(work)


def _of_the_linkage(work: Work[NumericSolution]) -> Iterator[Result]:
    """If only friction keeps a linkage from the algebra, it has a smooth one's geometry."""
    mechanism = work.problem.system
    assert isinstance(mechanism, Mechanism)
    smooth = {"friction": None, "static_friction": None}
    bodies = {
        name: replace(body, joint=body.joint.model_copy(update=smooth))
        if isinstance(body.joint, Rough)
        else body
        for name, body in mechanism.bodies.items()
    }
    bare = replace(mechanism, bodies=bodies, find=(), simulation=None, linearization=None)
    if not bare.has_loops or is_numeric(bare):
        return
    # Imported here, so that a large mechanism never pays for the algebra of loops.
    from mechsolve.analyses.linkages import results
    from mechsolve.analyses.linkages.route import ROUTE

    problem = Problem(RouteName.LINKAGE, bare)
    try:
        solution, checks = ROUTE.solve(problem)
    except Fault:
        return  # the vector loops cannot start from this pose
    work.require(replace(own, name=f"{own.name} without friction") for own in checks)
    assert solution
    as_linkage = Work(problem, solution, checks)
    yield from results.geometry(as_linkage)
    yield from results.instant_centres(as_linkage)

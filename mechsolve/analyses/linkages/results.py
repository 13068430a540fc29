"""A linkage's mobility, motion and forces at the start."""

from collections.abc import Iterator
from functools import partial

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.rates import with_rates
from mechsolve.algebra.sums import Sum, root
from mechsolve.analyses.analysis import Work
from mechsolve.analyses.results import mobility_results, state_results
from mechsolve.derive.measures import joint_force
from mechsolve.model import dimensions as dim
from mechsolve.simulate.loops.transmission import grashof, transmission_angle
from mechsolve.verify.loops.answers import ClosedStates
from mechsolve.verify.loops.solution import LinkageSolution
from mechsolve.verify.results import (
    Data,
    Indeterminate,
    Result,
    Scalar,
    Value,
    Vector,
)


def closed_states(work: Work[LinkageSolution]) -> ClosedStates:
    return work.found.setdefault("closed states", ClosedStates(work.solution))


def mobility(work: Work[LinkageSolution]) -> list[Result]:
    return mobility_results(work.solution.engine, work.check("loop equations"))


def geometry(work: Work[LinkageSolution]) -> Iterator[Result]:
    """What the pose alone decides."""
    solution, check = work.solution, work.check("loop equations")
    analysis, values = solution.analysis, solution.start.values
    if not solution.stated:
        return
    kinds = [grashof(analysis, own, values).kind for own in analysis.circuits if own.is_four_bar]
    yield Result(("grashof",), Data(kinds), check)
    angles: list[Value] = [
        Scalar(dim.ANGLE, evaluate(transmission_angle(analysis, own), values), values=values)
        for own in analysis.transmissions
    ]
    if angles:
        check = work.check("transmission angles")
        yield Result(("transmission_angle",), angles[-1], check, stored=False)
    yield Result(("transmission_angles",), angles, check)
    if solution.limits:
        yield Result(("input_limits",), Data(list(solution.limits)), work.check("dead centres"))


def instant_centres(work: Work[LinkageSolution]) -> Iterator[Result]:
    if not work.solution.stated or not (centres := work.solution.centres):
        return
    check = work.check("instant centres")
    links = [own if isinstance(own, str) else f"constraints.{own}" for own in centres.numbers]
    places = {
        f"{first},{second}": [centre.place.real, centre.place.imag] if centre.is_finite else None
        for (first, second), centre in sorted(centres.found.items())
    }
    yield Result(("links",), Data(links), check)
    yield Result(("instant_centres",), Data(places), check)


def motion(work: Work[LinkageSolution]) -> Iterator[Result]:
    solution, states, check = work.solution, closed_states(work), work.check("worked instant")
    linkage = solution.analysis.linkage
    solved = solution.reduction.accelerations if solution.reduction else None
    for q, formula in (solved or {}).items():
        value, path = Scalar(None, formula=formula), ("accelerations", q.name)
        yield Result(path, value, work.check("equations without multipliers"), path, name="")
    for q in linkage.owners:
        for name in with_rates([q]):
            turns = name == q and not linkage.coordinates[q].length
            value = states.general(Sum.of(name), linkage.dimension_of(name), turns)
            yield Result((name.name,), value, check, stored=False)
    if solution.stated:
        names = with_rates(linkage.owners)
        yield from state_results("initial", linkage, names, solution.start.values, check)


def forces(work: Work[LinkageSolution]) -> Iterator[Result]:
    solution, states, check = work.solution, closed_states(work), work.check("reactions")
    analysis, start, stated = solution.analysis, solution.start, solution.stated

    def length(x: Sum, y: Sum) -> Scalar:
        return states.general(root(x**2 + y**2), dim.FORCE)

    for name in analysis.linkage.bodies:
        force = joint_force(analysis.tree, name)
        value: Value = Indeterminate()
        if None not in (start.value(force.x), start.value(force.y)):
            parts = [states.general(part, dim.FORCE) for part in (force.x, force.y)]
            value = Vector(parts, partial(length, force.x, force.y))
        yield Result(("reactions", name), value, check, stored=stated)
    yield Result(("drives",), Data({}), check, stored=stated)
    for q, drive in analysis.tree.names.drives.items():
        value = Indeterminate()
        if start.value(Sum.of(drive)) is not None:
            value = states.general(Sum.of(drive), dim.ENERGY / analysis.linkage.coordinates[q])
        yield Result(("drives", q.name), value, check, stored=stated)
    at_cuts = [
        [start.value(Sum.of(own)) for own in analysis.forces_of(index)]
        for index in range(len(analysis.linkage.constraints))
    ]
    yield Result(("constraint_forces",), Data(at_cuts), check, stored=stated)

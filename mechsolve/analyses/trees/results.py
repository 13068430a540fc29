"""A tree's accelerations, forces and conserved quantities."""

from collections.abc import Iterator
from dataclasses import replace

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.rates import ddot, with_rates
from mechsolve.algebra.sums import Sum
from mechsolve.analyses.analysis import Work
from mechsolve.analyses.results import state_results
from mechsolve.derive.measures import joint_force
from mechsolve.model import dimensions as dim
from mechsolve.model.dimensions import Dimension
from mechsolve.verify import answers
from mechsolve.verify.results import Data, Result, Scalar, Value, Vector
from mechsolve.verify.solution import Solution


def _general(solution: Solution, value: Sum, dimension: Dimension) -> Scalar:
    """A formula holds in every state, and a number at t = 0."""
    start = solution.start
    return Scalar(dimension, evaluate(value, start) if start else None, value, None, start or {})


def accelerations(work: Work[Solution]) -> Iterator[Result]:
    solution, check = work.solution, work.check("equations of motion")
    mechanism, solved = solution.mechanism, solution.derivation.solved_accelerations
    if solved is not None:
        yield Result(("accelerations",), Data({}), check)
    for q, dimension in mechanism.coordinates.items():
        value, path = _general(solution, Sum.of(ddot(q)), dimension * dim.RATE**2), None
        if solved is not None and q in mechanism.independent:
            value, path = replace(value, reported=solved[ddot(q)]), ("accelerations", q.name)
        yield Result((ddot(q).name,), value, check, path, stored=False)
    if start := solution.start:
        yield from state_results(
            "initial", mechanism, with_rates(mechanism.coordinates), start, check
        )


def reactions(work: Work[Solution]) -> Iterator[Result]:
    solution, check = work.solution, work.check("reactions")
    derivation, mechanism = solution.derivation, solution.mechanism
    for name in mechanism.bodies:
        force = joint_force(derivation, name)
        parts = [_general(solution, part, dim.FORCE) for part in (force.x, force.y)]
        yield Result(("reactions", name), Vector(parts), check)
    if solution.start:
        yield Result(("drives",), Data({}), check)
    for q, drive in derivation.names.drives.items():
        value = _general(solution, Sum.of(drive), dim.ENERGY / mechanism.coordinates[q])
        yield Result(("drives", q.name), value, check)


def conserved(work: Work[Solution]) -> Iterator[Result]:
    """An author's quantity is right if its rate vanishes, whether or not it is one of ours."""
    solution, path = work.solution, ("conserved",)
    if solution.conserved:
        found: Value = [Scalar(None, formula=own.value) for own in solution.conserved]
        yield Result(path, found, work.check("conserved quantities"), path, stored=False)
    any_form = answers.conserved(solution.derivation)
    yield Result(path, any_form, work.check("equations of motion"), stored=False)

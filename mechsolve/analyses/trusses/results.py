"""A truss's state, its measures with their derivatives, and its best design."""

from collections.abc import Iterator

import numpy as np
from sympy import Symbol

from mechsolve.analyses.analysis import Work
from mechsolve.analyses.trusses.solution import TrussSolution
from mechsolve.model import dimensions as dim
from mechsolve.model.dimensions import Dimension
from mechsolve.model.faults import KeyPath
from mechsolve.model.structure import AXES, STRESS
from mechsolve.simulate.trusses.sensitivity import NOISE, Sensitivity, Solved
from mechsolve.simulate.trusses.sizing import Bound
from mechsolve.verify.results import Data, Result, Scalar, Value
from mechsolve.verify.trusses.gate import AGREEMENT


def _scalar(solved: Solved, number: float, dimension: Dimension | None, size: float) -> Scalar:
    """With mere symbols, the numbers are for trial values, and can only test a formula."""
    return Scalar(
        dimension,
        float(number) if solved.structure.has_numbers else None,
        values=solved.values,
        samples=[(solved.values, float(number))],
        accuracy=AGREEMENT,
        noise=NOISE * size,
    )


def state(work: Work[TrussSolution]) -> Iterator[Result]:
    solved, structure = work.solution.solved, work.solution.structure
    balance, fit = work.check("joint equilibrium"), work.check("compatibility")

    def at_nodes(vectors: np.ndarray, dimension: Dimension) -> Iterator[tuple[str, Value]]:
        size = abs(vectors).max()
        for node, vector in zip(structure.nodes, vectors, strict=True):
            yield node, [_scalar(solved, part, dimension, size) for part in vector]

    if structure.gives("displacement"):
        moved = solved.response("displacement").reshape(solved.layout.held.shape)
        for node, value in at_nodes(moved, dim.LENGTH):
            yield Result(("displacements", node), value, fit)
    for key, kind, dimension in (("forces", "force", dim.FORCE), ("stresses", "stress", STRESS)):
        numbers = solved.response(kind)
        size = abs(numbers).max()
        if structure.gives(kind):
            for name, number in zip(structure.members, numbers, strict=True):
                yield Result((key, name), _scalar(solved, number, dimension, size), balance)
    for node, value in at_nodes(solved.reactions, dim.FORCE):
        yield Result(("reactions", node), value, balance, stored=node in structure.supports)


def measures(work: Work[TrussSolution]) -> Iterator[Result]:
    solution, structure = work.solution, work.solution.structure
    check = work.check("joint equilibrium")
    yield Result(("design",), Data([name.name for name in structure.design]), check)
    yield Result(("measures",), Data({name: {} for name in structure.measures}), check)
    if formulae := solution.closed.formulae:
        for name, form in solution.closed.measures.items():
            written = structure.expanded(formulae.written_out(form))
            if not any(structure.parameters[s].made_up for s in written.symbols):
                value, path = Scalar(None, formula=written), ("measures", name, "formula")
                yield Result(path, value, work.check("formulae"), path, name="")
    for name, own in solution.solved.sensitivities.items():
        yield from _measure(work, ("measures", name), own)


def _measure(work: Work[TrussSolution], path: KeyPath, own: Sensitivity) -> Iterator[Result]:
    solved, structure = work.solution.solved, work.solution.structure
    dimension, stated = structure.measure_dimension(own.measure.kind), structure.has_numbers
    of_value, of_gradient, of_hessian = (
        work.check(name if structure.design else "measures")
        for name in ("measures", "gradients", "hessians")
    )

    def per(dimension: Dimension | None, name: Symbol) -> Dimension | None:
        own = structure.dimension_of(name)
        return dimension / own if dimension and own else None

    def by_design(row: np.ndarray, dimension: Dimension | None, size: float) -> list[Value]:
        entries = zip(row, structure.design, solved.scales, strict=True)
        return [_scalar(solved, x, per(dimension, b), size / scale) for x, b, scale in entries]

    value = _scalar(solved, own.value, dimension, own.size)
    yield Result(path, value, of_value, stored=False)
    yield Result((*path, "value"), value, of_value)
    slopes = by_design(own.gradient, dimension, own.size)
    yield Result((*path, "gradient"), slopes, of_gradient, stored=stated)
    for variable, slope in zip(structure.design, slopes, strict=True):
        yield Result((*path, "gradient", variable.name), slope, of_gradient, stored=False)
    rows = zip(own.hessian, structure.design, solved.scales, strict=True)
    hessian: Value = [by_design(row, per(dimension, b), own.size / scale) for row, b, scale in rows]
    yield Result((*path, "hessian"), hessian, of_hessian, stored=stated)
    for side, (factor, offset) in own.constraints().items() if stated else ():
        bound = {
            "value": factor * own.value - offset,
            "gradient": (factor * own.gradient).tolist(),
            "hessian": (factor * own.hessian).tolist(),
        }
        yield Result((*path, "bounds", side), Data(bound), of_hessian)


def sizing(work: Work[TrussSolution]) -> Iterator[Result]:
    solution, structure, sized = work.solution, work.solution.structure, work.solution.sized
    if sized is None or structure.sizing is None:
        return
    check, values = work.check("sized truss is stationary"), solution.solved.values
    dimension = structure.measure_dimension(structure.sizing.objective.kind)
    yield Result(("sizing", "objective"), Scalar(dimension, sized.objective, values=values), check)
    for name, number in sized.design.items():
        value = Scalar(structure.dimension_of(name), number, values=values, noise=0)
        yield Result(("sizing", "design", name.name), value, check)
    active = solution.optimum.active if solution.optimum else ()
    runs = {
        run.method: {
            "iterations": run.iterations,
            "analyses": run.analyses,
            "objective": run.objective * sized.unit,
            "converged": bool(run.converged),
        }
        for run in sized.runs
    }
    yield Result(("sizing", "active"), Data([_named(sized.bounds[k]) for k in active]), check)
    yield Result(("sizing", "local_optima"), Data(sized.optima), check)
    yield Result(("sizing", "runs"), Data(runs), check)


def _named(bound: Bound) -> str:
    measure, axis = bound.measure, ""
    if measure.kind == "displacement":
        axis = ("-" if measure.sign < 0 else "") + AXES[measure.axis]
    return ".".join(filter(None, (measure.kind, measure.subject, axis, bound.side)))

"""The right answer to each key of a truss's [answers]."""

import numpy as np
from sympy import Symbol

from mechsolve.model import dimensions as dim
from mechsolve.model.dimensions import Dimension
from mechsolve.model.structure import STRESS
from mechsolve.simulate.trusses.sensitivity import NOISE, Solved
from mechsolve.simulate.trusses.sizing import Sized
from mechsolve.verify.trusses.gate import AGREEMENT
from mechsolve.verify.truths import Right, Truth


def truths(solved: Solved, sized: Sized | None) -> dict[str, Right]:
    structure, shape = solved.structure, solved.layout.held.shape

    def truth(number: float, dimension: Dimension | None, size: float) -> Truth:
        """With mere symbols, the numbers are for trial values, and can only test a formula."""
        return Truth(
            dimension,
            float(number) if structure.has_numbers else None,
            values=solved.values,
            samples=[(solved.values, float(number))],
            accuracy=AGREEMENT,
            noise=NOISE * size,
        )

    def per(dimension: Dimension | None, name: Symbol) -> Dimension | None:
        own = structure.dimension_of(name)
        return dimension / own if dimension and own else None

    def by_design(row: np.ndarray, dimension: Dimension | None, size: float) -> list[Right]:
        entries = zip(row, structure.design, solved.scales, strict=True)
        return [truth(x, per(dimension, b), size / scale) for x, b, scale in entries]

    found: dict[str, Right] = {}
    for name, own in solved.sensitivities.items():
        key, dimension = f"measures.{name}", structure.measure_dimension(own.measure.kind)
        found[key] = found[f"{key}.value"] = truth(own.value, dimension, own.size)
        found[f"{key}.gradient"] = slopes = by_design(own.gradient, dimension, own.size)
        found[f"{key}.hessian"] = [
            by_design(row, per(dimension, b), own.size / scale)
            for row, b, scale in zip(own.hessian, structure.design, solved.scales, strict=True)
        ]
        found |= {f"{key}.gradient.{b}": s for b, s in zip(structure.design, slopes, strict=True)}
    for key, kind, dimension in (("forces", "force", dim.FORCE), ("stresses", "stress", STRESS)):
        values = solved.response(kind)
        size = abs(values).max()
        if structure.gives(kind):
            members = zip(structure.members, values, strict=True)
            found |= {f"{key}.{name}": truth(value, dimension, size) for name, value in members}
    at_nodes = [("reactions", solved.reactions, dim.FORCE)]
    if structure.gives("displacement"):
        at_nodes += [("displacements", solved.response("displacement").reshape(shape), dim.LENGTH)]
    for key, vectors, dimension in at_nodes:
        size = abs(vectors).max()
        for node, vector in zip(structure.nodes, vectors, strict=True):
            found[f"{key}.{node}"] = [truth(part, dimension, size) for part in vector]
    return found | _of_sizing(solved, sized)


def _of_sizing(solved: Solved, sized: Sized | None) -> dict[str, Right]:
    structure, values = solved.structure, solved.values
    if sized is None or structure.sizing is None:
        return {}
    dimension = structure.measure_dimension(structure.sizing.objective.kind)
    found: dict[str, Right] = {"sizing.objective": Truth(dimension, sized.objective, values=values)}
    return found | {
        f"sizing.design.{name}": Truth(structure.dimension_of(name), value, values=values, noise=0)
        for name, value in sized.design.items()
    }

"""A truss solved at its given design, with the derivatives of its measures."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum, auto
from functools import cached_property

import numpy as np
from sympy import Symbol

from mechsolve.algebra.numeric import UNDEFINED
from mechsolve.derive.trusses.design import DesignMap, layout_of, weights_of
from mechsolve.model.faults import Fault, raise_if_internal
from mechsolve.model.structure import AXES, Measure, Structure
from mechsolve.numerics.trusses.adjoint import Analysis, Design
from mechsolve.numerics.trusses.layout import Layout, loose_motion

# Below this share of its like, a number is what rounding left of a zero.
NOISE = 1e-12
FLAT = 1e-9  # of a measure's size; a smaller curvature has no sign
NODES_NAMED = 12


class Definiteness(StrEnum):
    POSITIVE = auto()  # no eigenvalue is negative
    NEGATIVE = auto()  # none is positive
    INDEFINITE = auto()


@dataclass(frozen=True)
class Sensitivity:
    measure: Measure
    value: float
    adjoint_load: np.ndarray
    adjoint: np.ndarray
    explicit: np.ndarray
    implicit: np.ndarray
    gradient: np.ndarray
    couplings: np.ndarray  # unknowns x variables
    explicit_hessian: np.ndarray
    hessian: np.ndarray
    size: float  # of responses of this kind, and of their changes over the variables' scales

    def constraints(self) -> dict[str, tuple[float, float]]:
        """For each bound, g = factor ψ − offset, which is at most 0 where the bound holds."""
        return constraint_forms(self.measure, self.size)


def constraint_forms(measure: Measure, size: float) -> dict[str, tuple[float, float]]:
    """Each is scaled by its bound; a bound of 0, by `size`."""
    sides = (("min", -1, measure.least), ("max", 1, measure.most))
    return {
        side: (sign / (abs(bound) or size), sign * float(np.sign(bound)))
        for side, sign, bound in sides
        if bound is not None
    }


class Solved:
    """`values` replace the parameters' own, to try the truss elsewhere."""

    def __init__(self, structure: Structure, values: Mapping[Symbol, float] | None = None) -> None:
        self.structure, self.layout = structure, layout_of(structure)
        self.values = dict(values or structure.typical)
        self.point = np.array([self.values[name] for name in structure.design])
        self.design_at = DesignMap(structure, structure.design, self.values)
        try:
            design = self.design_at(self.point)
        except UNDEFINED as error:
            raise_if_internal(error)
            hint = "a root, or the like, is at its edge there; move the design a little"
            raise Fault("the truss has no derivative at this design", hint, ("design",)) from None
        _refuse_unsound(structure, self.layout, design)
        self.analysis = Analysis(self.layout, design)
        self.weights = weights_of(structure, self.layout, list(structure.measures.values()))

    def given(self, key: str) -> np.ndarray:
        return self.analysis.design.data[self.layout.data[key]]

    def response(self, kind: str) -> np.ndarray:
        return cleaned(self.analysis.responses[self.layout.responses[kind]])

    @property
    def reactions(self) -> np.ndarray:
        return cleaned(self.analysis.reactions, abs(self.response("force")).max())

    def force_of(self, name: str | tuple[str, int]) -> float:
        """In a member, or at a support along an axis."""
        if isinstance(name, str):
            return float(self.response("force")[list(self.structure.members).index(name)])
        return float(self.reactions[list(self.structure.nodes).index(name[0]), name[1]])

    @cached_property
    def scales(self) -> np.ndarray:
        """The change in each variable that would alter some datum by about its own size."""
        layout, design = self.layout, self.analysis.design
        sizes = abs(design.data)
        sizes[layout.data["load"]] = sizes[layout.data["load"]].max()
        sizes[sizes == 0] = np.inf
        shortest = np.full(len(layout.held), np.inf)
        np.minimum.at(shortest, layout.ends, self.analysis.lengths[:, None])
        sizes[layout.data["position"]] = np.repeat(shortest, layout.axes)
        rates = np.zeros(len(self.point))
        first = design.first.tocoo()
        np.maximum.at(rates, first.col, abs(first.data) / sizes[first.row])
        if (second := design.second) is not None:
            bends = np.sqrt(abs(second.data) / sizes[second.row] / 2)
            own = second.col // len(rates) == second.col % len(rates)
            np.maximum.at(rates, second.col[own] % len(rates), bends[own])
        fallback = np.where(self.point == 0, 1.0, abs(self.point))
        return np.divide(1, rates, out=fallback, where=rates > 0)

    @cached_property
    def sensitivities(self) -> dict[str, Sensitivity]:
        measures = self.structure.measures.items()
        return {
            name: self._of(m, row) for (name, m), row in zip(measures, self.weights, strict=True)
        }

    def _of(self, measure: Measure, weights: np.ndarray) -> Sensitivity:
        analysis, scales = self.analysis, self.scales
        first = analysis.gradient(weights[None])
        load, adjoint, explicit, implicit = (part[0] for part in first)
        if len(scales):
            own, couplings, hessian = analysis.hessian(weights, adjoint)
            couplings = couplings.toarray()
        else:
            own, hessian, couplings = np.zeros((0, 0)), np.zeros((0, 0)), np.zeros((len(load), 0))
        squares = np.outer(scales, scales)
        parts = (
            self.response(measure.kind),
            explicit * scales,
            implicit * scales,
            hessian * squares,
        )
        size = max(float(abs(part).max(initial=0)) for part in parts) or 1.0
        explicit, implicit, gradient = (
            cleaned(part, size / scales) for part in (explicit, implicit, explicit + implicit)
        )
        return Sensitivity(
            measure,
            float(cleaned(weights @ analysis.responses, size)),
            cleaned(load),
            cleaned(adjoint),
            explicit,
            implicit,
            gradient,
            cleaned(couplings, abs(load).max() / scales),
            cleaned(own, size / squares),
            cleaned(hessian, size / squares),
            size,
        )

    def hessian_terms(self, name: str, i: int, j: int) -> np.ndarray:
        """The three whose sum is one entry."""
        own, second = self.sensitivities[name], self.analysis.second_adjoints
        through = (own.couplings[:, a] @ second[:, b] for a, b in ((i, j), (j, i)))
        return cleaned(np.array([own.explicit_hessian[i, j], *through]))

    def definiteness(self, name: str) -> Definiteness:
        own = self.sensitivities[name]
        eigenvalues = np.linalg.eigvalsh(own.hessian * np.outer(self.scales, self.scales))
        if eigenvalues[-1] <= FLAT * own.size:
            return Definiteness.NEGATIVE
        falls = eigenvalues[0] < -FLAT * own.size
        return Definiteness.INDEFINITE if falls else Definiteness.POSITIVE

    def measures_at(self, point: np.ndarray) -> np.ndarray:
        """By a new analysis; not a number where that design is no truss."""
        try:
            design = self.design_at(point)
            _refuse_unsound(self.structure, self.layout, design)
        except UNDEFINED:
            return np.full(len(self.weights), np.nan)
        return self.weights @ Analysis(self.layout, design).responses


def cleaned(values: np.ndarray, size: np.ndarray | float | None = None) -> np.ndarray:
    size = abs(values).max(initial=0) if size is None else size
    return np.where(abs(values) <= NOISE * size, 0.0, values)


def _refuse_unsound(structure: Structure, layout: Layout, design: Design) -> None:
    positions = design.data[layout.data["position"]]
    lengths = np.linalg.norm(layout.spans(positions), axis=1)
    names = list(structure.members)
    if lengths.min() <= 1e-9 * lengths.max():
        name = names[lengths.argmin()]
        hint = "its nodes, {} and {}, are at one place".format(*structure.members[name].between)
        raise Fault(f'the member "{name}" has no length', hint, ("members", name))
    for key in ("area", "modulus"):
        if (values := design.data[layout.data[key]]).min() <= 0:
            name = names[values.argmin()]
            message = f'the {key} of the member "{name}" is not positive'
            raise Fault(message, "check its formula", ("members", name))
    if not len(layout.free):
        raise Fault("the supports hold every node", "free at least one direction", ("supports",))
    if (motion := loose_motion(layout, positions)) is not None:
        raise _mechanism(structure, layout, motion)


def _mechanism(structure: Structure, layout: Layout, motion: np.ndarray) -> Fault:
    moves = abs(motion) > 1e-6 * abs(motion).max()
    loose = {node: row for node, row in zip(structure.nodes, moves, strict=True) if row.any()}
    named = [
        f'"{node}" ({", ".join(AXES[axis] for axis in np.flatnonzero(row))})'
        for node, row in list(loose.items())[:NODES_NAMED]
    ]
    more = f" and {len(loose) - NODES_NAMED} more" if len(loose) > NODES_NAMED else ""
    subject = f"the nodes {', '.join(named)}{more} are" if named[1:] else f"the node {named[0]} is"
    short = len(layout.free) - layout.members
    hint = "the members are enough in number but badly placed: look for a straight or flat joint"
    if layout.held.sum() < 3 * (layout.axes - 1):
        hint = f"the supports must hold at least {3 * (layout.axes - 1)} directions"
    elif short > 0:
        hint = f"add at least {short} more of members and held directions, such as a diagonal"
    message = f"the truss is a mechanism: {subject} free to move without stretching any member"
    return Fault(message, hint, ("nodes", next(iter(loose))))

"""The statics that a truss's pages print, found again by equilibrium and compatibility.

Each value comes with the size against which its rounding is judged.
"""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from sympy import Symbol

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.sums import Sum
from mechsolve.derive.trusses.design import data_of
from mechsolve.model.structure import Measure, Structure
from mechsolve.numerics import jets
from mechsolve.numerics.jets import Jet
from mechsolve.numerics.trusses import direct
from mechsolve.simulate.trusses.sensitivity import Solved
from mechsolve.verify.reading import Reading

LINES_AT_ONCE = 200
NO_LINES = np.zeros((1, 0))


def directly(
    solved: Solved, values: Mapping[Symbol, float], variables: Sequence[Symbol], lines: np.ndarray
) -> Jet:
    """Every response, differentiated along each row of `lines`."""
    parts = [
        direct.responses(solved.layout, data_in_jets(solved.structure, values, variables, some))
        for some in np.array_split(lines, len(lines) // LINES_AT_ONCE + 1)
    ]
    first, second = (np.vstack([getattr(p, key) for p in parts]) for key in ("first", "second"))
    return Jet(parts[0].value, first, second)


def data_in_jets(
    structure: Structure,
    values: Mapping[Symbol, float],
    variables: Sequence[Symbol],
    lines: np.ndarray,
) -> Jet:
    known: dict[Symbol, Any] = dict(values)
    known |= {s: Jet(values[s], u) for s, u in zip(variables, lines.T, strict=True)}
    data = data_of(structure)
    places = {entry: index for index, entry in enumerate(dict.fromkeys(data))}
    found, blank = [_in_jets(structure, entry, known) for entry in places], np.zeros(len(lines))
    distinct = Jet(
        np.array([entry.value for entry in found], float),
        np.column_stack([entry.first + blank for entry in found]),
        np.column_stack([entry.second + blank for entry in found]),
    )
    order = [places[entry] for entry in data]
    return distinct.mapped(lambda part: part[..., order])


def _in_jets(structure: Structure, value: Sum, known: Mapping[Symbol, Any]) -> Jet:
    inner = {name: structure.parameters[name].definition for name in value.symbols}
    own = {s: known[s] if d is None else _in_jets(structure, d, known) for s, d in inner.items()}
    return jets.lift(evaluate(value, own, jets))


def largest(*parts: Any) -> float:
    return max(float(np.max(np.abs(part), initial=0)) for part in parts)


class SecondMethod:
    """At the given design, or with `changes` to it."""

    def __init__(self, solved: Solved, changes: Mapping[Symbol, float] | None = None) -> None:
        self.solved, self.layout, self.structure = solved, solved.layout, solved.structure
        self.values = solved.values | dict(changes or {})
        data = data_in_jets(self.structure, self.values, (), NO_LINES)
        self.equations = direct.Equations(self.layout, data)
        self.responses = direct.responses(self.layout, data).value
        self.members = {name: index for index, name in enumerate(self.structure.members)}
        self.nodes = {name: index for index, name in enumerate(self.structure.nodes)}

    def response(self, kind: str) -> np.ndarray:
        return self.responses[self.layout.responses[kind]]

    def measure(self, measure: Measure) -> Reading:
        values = self.response(measure.kind)
        return Reading(float(self.picked(measure, values)), largest(values))

    def picked(self, measure: Measure, values: np.ndarray) -> Any:
        """From the responses of its kind, which run along the last axis."""
        if measure.kind == "displacement":
            by_node = values.reshape(*values.shape[:-1], *self.layout.held.shape)
            return measure.sign * by_node[..., self.nodes[measure.subject], measure.axis]
        return measure.sign * values[..., self.members[measure.subject] if measure.subject else 0]

    def member(self, name: str, quantity: str) -> Reading:
        """Its length, area, stiffness, extension, force or stress."""
        values, size = self._columns[quantity]
        return Reading(float(values[self.members[name]]), size)

    @cached_property
    def _columns(self) -> dict[str, tuple[np.ndarray, float]]:
        equations, moved = self.equations, self.response("displacement")
        return {
            "length": (equations.length.value, 0.0),
            "area": (equations.given["area"].value, 0.0),
            "stiffness": (1 / equations.flexibility.value, 0.0),
            "extension": (equations.compatibility @ moved, largest(moved)),
            **{k: (self.response(k), largest(self.response(k))) for k in ("force", "stress")},
        }

    def cosine(self, name: str, axis: int) -> Reading:
        return Reading(float(self.equations.cosines[axis].value[self.members[name]]), 1.0)

    @cached_property
    def force_size(self) -> float:
        return largest(self.response("force"), self.equations.given["load"].value)

    def load(self, node: str, axis: int) -> float:
        loads = self.equations.given["load"].value.reshape(self.layout.held.shape)
        return float(loads[self.nodes[node], axis])

    def reaction(self, node: str, axis: int) -> Reading:
        needed = self._needed[self.nodes[node], axis]
        return Reading(float(needed) - self.load(node, axis), self.force_size)

    @cached_property
    def _needed(self) -> np.ndarray:
        """At each joint, to hold the members' forces."""
        needed = self.equations.compatibility.T @ self.response("force")
        return needed.reshape(self.layout.held.shape)

    def stiffness(self) -> Reading:
        """Of a truss with few unknowns."""
        joints = self.equations.compatibility[:, self.layout.free].toarray()
        return matrix(joints.T @ (joints / self.equations.flexibility.value[:, None]))

    # Forces that do not balance, at which a wrong coefficient in a sum cannot hide behind a zero.

    @cached_property
    def _trials(self) -> tuple[np.ndarray, np.ndarray]:
        random, size = np.random.default_rng(0), self.force_size or 1.0
        forces = random.uniform(size, 2 * size, self.layout.members)
        return forces, random.uniform(size, 2 * size, self.layout.held.shape) * self.layout.held

    def trial(self, unknown: str | tuple[str, int]) -> float:
        """Of a member's force, or of a reaction."""
        forces, reactions = self._trials
        if isinstance(unknown, str):
            return float(forces[self.members[unknown]])
        return float(reactions[self.nodes[unknown[0]], unknown[1]])

    @cached_property
    def _left_over(self) -> np.ndarray:
        forces, reactions = self._trials
        left = self.equations.given["load"].value - self.equations.compatibility.T @ forces
        return left.reshape(reactions.shape) + reactions

    def trial_force(self, node: str | None, axis: int) -> Reading:
        """The sum on a joint, or with None on the whole truss."""
        left = self._left_over[:, axis]
        total = left.sum() if node is None else left[self.nodes[node]]
        return Reading(float(total), self.force_size)

    def trial_moment(self, pivot: str) -> Reading:
        """The sum on the whole of a plane truss, anticlockwise."""
        places = self.equations.given["position"].value.reshape(-1, 2)
        (x, y), (along, up) = (places - places[self.nodes[pivot]]).T, self._left_over.T
        return Reading(float(x @ up - y @ along), self.force_size * largest(x, y))

    def loads(self) -> Reading:
        return column(self.equations.given["load"].value[self.layout.free], self.force_size)

    def displacements(self) -> Reading:
        return column(self.response("displacement")[self.layout.free])


def column(values: np.ndarray, size: float = 0.0) -> Reading:
    return matrix(values.reshape(-1, 1), size)


def matrix(values: np.ndarray, size: float = 0.0) -> Reading:
    return Reading(values if values.size > 1 else values.item(), largest(values, size))

"""Whatever a truss's pages print, found again by equilibrium and compatibility.

Each value comes with the size against which its rounding is judged. Derivatives are found only
for the design variables that are asked for, so a large truss costs little.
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
from mechsolve.simulate.trusses.sensitivity import FLAT, Definiteness, Solved
from mechsolve.verify.reading import Reading

LINES_AT_ONCE = 200
NEARLY_LOOSE = 1e5  # times as far as the given truss moves
NO_LINES = np.zeros((1, 0))


def directly(
    solved: Solved, values: Mapping[Symbol, float], variables: Sequence[Symbol], lines: np.ndarray
) -> Jet:
    """Every response, differentiated along each row of `lines`."""
    parts = [
        direct.responses(solved.layout, _data(solved.structure, values, variables, some))
        for some in np.array_split(lines, len(lines) // LINES_AT_ONCE + 1)
    ]
    first, second = (np.vstack([getattr(p, key) for p in parts]) for key in ("first", "second"))
    return Jet(parts[0].value, first, second)


def _data(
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


def _largest(*parts: Any) -> float:
    return max(float(np.max(np.abs(part), initial=0)) for part in parts)


class SecondMethod:
    """At the given design, or with `changes` to it."""

    def __init__(self, solved: Solved, changes: Mapping[Symbol, float] | None = None) -> None:
        self.solved, self.layout, self.structure = solved, solved.layout, solved.structure
        self.values = solved.values | dict(changes or {})
        data = _data(self.structure, self.values, (), NO_LINES)
        self.equations = direct.Equations(self.layout, data)
        self.responses = direct.responses(self.layout, data).value
        self.members = {name: index for index, name in enumerate(self.structure.members)}
        self.nodes = {name: index for index, name in enumerate(self.structure.nodes)}

    # Statics.

    def response(self, kind: str) -> np.ndarray:
        return self.responses[self.layout.responses[kind]]

    def measure(self, measure: Measure) -> Reading:
        values = self.response(measure.kind)
        return Reading(float(self._of(measure, values)), _largest(values))

    def _of(self, measure: Measure, values: np.ndarray) -> Any:
        """From the responses of its kind, which run along the last axis."""
        if measure.kind == "displacement":
            by_node = values.reshape(*values.shape[:-1], *self.layout.held.shape)
            return measure.sign * by_node[..., self.nodes[measure.subject], measure.axis]
        return measure.sign * values[..., self.members[measure.subject] if measure.subject else 0]

    def member(self, name: str, quantity: str) -> Reading:
        """Its length, area, stiffness, extension, force or stress."""
        column, size = self._columns[quantity]
        return Reading(float(column[self.members[name]]), size)

    @cached_property
    def _columns(self) -> dict[str, tuple[np.ndarray, float]]:
        equations, moved = self.equations, self.response("displacement")
        return {
            "length": (equations.length.value, 0.0),
            "area": (equations.given["area"].value, 0.0),
            "stiffness": (1 / equations.flexibility.value, 0.0),
            "extension": (equations.compatibility @ moved, _largest(moved)),
            **{k: (self.response(k), _largest(self.response(k))) for k in ("force", "stress")},
        }

    def cosine(self, name: str, axis: int) -> Reading:
        return Reading(float(self.equations.cosines[axis].value[self.members[name]]), 1.0)

    @cached_property
    def force_size(self) -> float:
        return _largest(self.response("force"), self.equations.given["load"].value)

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
        return _matrix(joints.T @ (joints / self.equations.flexibility.value[:, None]))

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
        return Reading(float(x @ up - y @ along), self.force_size * _largest(x, y))

    def loads(self) -> Reading:
        return _column(self.equations.given["load"].value[self.layout.free], self.force_size)

    def displacements(self) -> Reading:
        return _column(self.response("displacement")[self.layout.free])

    # Derivatives. A design variable is given by its place.

    def along(self, variables: Sequence[int], lines: np.ndarray) -> Jet:
        return directly(self.solved, self.values, self._named(variables), lines)

    def _named(self, variables: Sequence[int]) -> list[Symbol]:
        return [self.structure.design[j] for j in variables]

    def _displaced(
        self, variables: Sequence[int], lines: np.ndarray, shifts: np.ndarray | None = None
    ) -> tuple[Jet, Jet]:
        """Along each line the design changes, and the free joints move by that row of `shifts`."""
        moves = np.zeros((len(lines), self.layout.held.size))
        if shifts is not None:
            moves[:, self.layout.free] = shifts
        data = _data(self.structure, self.values, self._named(variables), lines)
        moved = Jet(self.response("displacement"), moves, np.zeros_like(moves))
        return direct.displaced(self.layout, data, moved)

    def _measured(self, measure: Measure, responses: Jet) -> Jet:
        own = self.layout.responses[measure.kind]
        return responses.mapped(lambda part: self._of(measure, part[..., own]))

    def _size(self, name: str, *variables: int) -> float:
        """Of a measure's derivative by these variables."""
        scales = self.solved.scales[list(variables)]
        return self.solved.sensitivities[name].size / float(np.prod(scales))

    def pseudo_loads(self, variables: Sequence[int]) -> list[Reading]:
        _, unbalanced = self._displaced(variables, np.eye(len(variables)))
        sizes = self.force_size / self.solved.scales[list(variables)]
        return list(map(_column, unbalanced.first, sizes))

    def load_rate(self, j: int) -> Reading:
        rates = _data(self.structure, self.values, self._named([j]), np.eye(1)).first[0]
        loads = rates[self.layout.data["load"]][self.layout.free]
        return _column(loads, self.force_size / self.solved.scales[j])

    def stiffness_rate(self, j: int) -> Reading:
        """Of a truss with few unknowns: how the pseudo-load changes with each displacement."""
        scale, shifts = self.solved.scales[j], self._reach * np.eye(len(self.layout.free))
        lines = np.full((len(shifts), 1), scale)
        ahead, back = (self._displaced([j], lines, own)[1].second for own in (shifts, -shifts))
        return _matrix((back - ahead) / (4 * scale * self._reach), self.stiffness().size / scale)

    @cached_property
    def _reach(self) -> float:
        """A displacement of fair size."""
        return _largest(self.response("displacement")) or float(self.equations.length.value.min())

    def second_adjoints(self, variables: Sequence[int]) -> list[Reading]:
        """They are the derivatives of the displacements."""
        rates = self.along(variables, np.eye(len(variables))).first
        moves = rates[:, self.layout.responses["displacement"]][:, self.layout.free]
        sizes = _largest(self.response("displacement")) / self.solved.scales[list(variables)]
        return list(map(_column, moves, sizes))

    def adjoint_load(self, name: str) -> Reading:
        measure, equations = self.structure.measures[name], self.equations
        whole = np.zeros(self.layout.held.size)
        if measure.kind == "displacement":
            whole.reshape(self.layout.held.shape)[self.nodes[measure.subject], measure.axis] = 1
        elif measure.kind == "compliance":
            whole = equations.given["load"].value
        elif measure.subject:
            row = self.members[measure.subject]
            whole = equations.compatibility[[row]].toarray()[0] / equations.flexibility.value[row]
            if measure.kind == "stress":
                whole = whole / equations.given["area"].value[row]
        return _column(measure.sign * whole[self.layout.free], _largest(whole))

    def adjoint(self, name: str) -> Reading:
        """The displacements under the adjoint load."""
        load, size = self.adjoint_load(name)
        _, moves = self.equations.solve(np.zeros(self.layout.members), np.ravel(load))
        return _column(moves, size * self.equations.flexibility.value.min())

    def explicit(self, name: str, variables: Sequence[int]) -> list[Reading]:
        """The measure's derivatives with the joints held where they are."""
        responses, _ = self._displaced(variables, np.eye(len(variables)))
        slopes = self._measured(self.structure.measures[name], responses).first.tolist()
        return [Reading(x, self._size(name, j)) for x, j in zip(slopes, variables, strict=True)]

    def gradient(self, name: str, variables: Sequence[int]) -> list[Reading]:
        responses = self.along(variables, np.eye(len(variables)))
        slopes = self._measured(self.structure.measures[name], responses).first.tolist()
        return [Reading(x, self._size(name, j)) for x, j in zip(slopes, variables, strict=True)]

    def hessian(self, name: str, variables: Sequence[int]) -> list[list[Reading]]:
        """Each entry from the curvatures along two variables alone and together."""
        scales, (rows, columns) = (
            self.solved.scales[list(variables)],
            np.triu_indices(len(variables)),
        )
        lines = np.diag(scales)[rows] + np.diag(scales)[columns]
        responses, bends = self.along(variables, lines), np.zeros((len(scales), len(scales)))
        bends[rows, columns] = self._measured(self.structure.measures[name], responses).second
        bends[columns, rows] = bends[rows, columns]
        alone = np.diag(bends) / 4
        entries = (bends - alone - alone[:, None]) / 2 / np.outer(scales, scales)
        return [
            [Reading(x, self._size(name, i, j)) for x, j in zip(row, variables, strict=True)]
            for row, i in zip(entries.tolist(), variables, strict=True)
        ]

    def _mixed(
        self, name: str, variables: Sequence[int], first: np.ndarray, second: np.ndarray
    ) -> np.ndarray:
        """The Lagrangian's mixed derivative along each pair of rows.

        A row holds the changes of these variables, and then those of the unknown displacements.
        """
        lines, shifts = np.hsplit(np.vstack([first + second, first - second]), [len(variables)])
        responses, unbalanced = self._displaced(variables, lines, shifts)
        bends = self._measured(self.structure.measures[name], responses).second
        together, opposed = np.split(
            bends + unbalanced.second @ np.ravel(self.adjoint(name).value), 2
        )
        return (together - opposed) / 4

    def coupling(self, name: str, j: int) -> Reading:
        """The column s_j, of a truss with few unknowns."""
        reach = self._reach
        steps = np.diag([self.solved.scales[j], *[reach] * len(self.layout.free)])
        mixed = self._mixed(name, [j], steps[:1], steps[1:]) / self.solved.scales[j] / reach
        return _column(mixed, self._size(name, j) / reach)

    def hessian_terms(self, name: str, i: int, j: int) -> list[Reading]:
        """The term at fixed displacements, and those through the displacements by j and by i."""
        variables, (a, b) = sorted({i, j}), self.solved.scales[[i, j]]
        moves = [
            np.ravel(column.value)
            for column in self.second_adjoints([i]) + self.second_adjoints([j])
        ]
        by_i, by_j = (np.r_[np.equal(variables, k), 0 * moves[0]] for k in (i, j))
        moved_i, moved_j = (np.r_[np.zeros(len(variables)), move] for move in moves)
        first = np.array([by_i, by_i, moved_i]) * a
        terms = self._mixed(name, variables, first, np.array([by_j, moved_j, by_j]) * b) / (a * b)
        size = max(self._size(name, i, j), _largest(terms))
        return [Reading(term, size) for term in terms.tolist()]


def has_definiteness(solved: Solved, name: str, claimed: Definiteness) -> bool:
    """By Cholesky factors, with no eigenvalue. A curvature near the limit may go either way."""
    own = solved.sensitivities[name]
    scaled = own.hessian * np.outer(solved.scales, solved.scales) / own.size

    def is_above(matrix: np.ndarray, limit: float) -> bool:
        try:
            np.linalg.cholesky(matrix - limit * np.eye(len(matrix)))
        except np.linalg.LinAlgError:
            return False
        return True

    if claimed == Definiteness.INDEFINITE:
        return not is_above(scaled, -FLAT / 2) and not is_above(-scaled, -FLAT / 2)
    return is_above(scaled if claimed == Definiteness.POSITIVE else -scaled, -2 * FLAT)


def _column(values: np.ndarray, size: float = 0.0) -> Reading:
    return _matrix(values.reshape(-1, 1), size)


def _matrix(values: np.ndarray, size: float = 0.0) -> Reading:
    return Reading(values if values.size > 1 else values.item(), _largest(values, size))


def predicted_directly(
    given: SecondMethod, name: str, j: int, change: float, slope: float, curvature: float
) -> list[Reading] | None:
    """A measure after a change in one variable: by a new solution, and to first and second order.

    None if the changed truss is all but a mechanism, where rounding swamps either method.
    """
    measure, variable = given.structure.measures[name], given.structure.design[j]
    changed = SecondMethod(given.solved, {variable: given.values[variable] + change})
    before, after = (_largest(own.response("displacement")) for own in (given, changed))
    if after > NEARLY_LOOSE * before > 0:
        return None
    true, size = changed.measure(measure)
    orders = np.cumsum([given.measure(measure).value, slope * change, curvature * change**2 / 2])
    size = max(size, given.solved.sensitivities[name].size)
    return [Reading(value, size) for value in (true, *orders[1:].tolist())]

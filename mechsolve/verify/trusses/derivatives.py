"""The derivatives that a truss's pages print, found again by direct differentiation.

They are found only for the design variables that are asked for, so a large truss costs little.
"""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from sympy import Symbol

from mechsolve.model.structure import Measure
from mechsolve.numerics.jets import Jet
from mechsolve.numerics.trusses import direct
from mechsolve.simulate.trusses.sensitivity import FLAT, Definiteness, Solved
from mechsolve.verify.reading import Reading
from mechsolve.verify.trusses.second_method import (
    SecondMethod,
    column,
    data_in_jets,
    directly,
    largest,
    matrix,
)

NEARLY_LOOSE = 1e5  # times as far as the given truss moves


class DirectDerivatives(SecondMethod):
    """A design variable is given by its place."""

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
        data = data_in_jets(self.structure, self.values, self._named(variables), lines)
        moved = Jet(self.response("displacement"), moves, np.zeros_like(moves))
        return direct.displaced(self.layout, data, moved)

    def _measured(self, measure: Measure, responses: Jet) -> Jet:
        own = self.layout.responses[measure.kind]
        return responses.mapped(lambda part: self.picked(measure, part[..., own]))

    def _size(self, name: str, *variables: int) -> float:
        """Of a measure's derivative by these variables."""
        scales = self.solved.scales[list(variables)]
        return self.solved.sensitivities[name].size / float(np.prod(scales))

    def pseudo_loads(self, variables: Sequence[int]) -> list[Reading]:
        _, unbalanced = self._displaced(variables, np.eye(len(variables)))
        sizes = self.force_size / self.solved.scales[list(variables)]
        return list(map(column, unbalanced.first, sizes))

    def load_rate(self, j: int) -> Reading:
        rates = data_in_jets(self.structure, self.values, self._named([j]), np.eye(1)).first[0]
        loads = rates[self.layout.data["load"]][self.layout.free]
        return column(loads, self.force_size / self.solved.scales[j])

    def stiffness_rate(self, j: int) -> Reading:
        """Of a truss with few unknowns: how the pseudo-load changes with each displacement."""
        scale, shifts = self.solved.scales[j], self._reach * np.eye(len(self.layout.free))
        lines = np.full((len(shifts), 1), scale)
        ahead, back = (self._displaced([j], lines, own)[1].second for own in (shifts, -shifts))
        return matrix((back - ahead) / (4 * scale * self._reach), self.stiffness().size / scale)

    @cached_property
    def _reach(self) -> float:
        """A displacement of fair size."""
        return largest(self.response("displacement")) or float(self.equations.length.value.min())

    def second_adjoints(self, variables: Sequence[int]) -> list[Reading]:
        """They are the derivatives of the displacements."""
        rates = self.along(variables, np.eye(len(variables))).first
        moves = rates[:, self.layout.responses["displacement"]][:, self.layout.free]
        sizes = largest(self.response("displacement")) / self.solved.scales[list(variables)]
        return list(map(column, moves, sizes))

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
        return column(measure.sign * whole[self.layout.free], largest(whole))

    def adjoint(self, name: str) -> Reading:
        """The displacements under the adjoint load."""
        load, size = self.adjoint_load(name)
        _, moves = self.equations.solve(np.zeros(self.layout.members), np.ravel(load))
        return column(moves, size * self.equations.flexibility.value.min())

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
        return column(mixed, self._size(name, j) / reach)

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
        size = max(self._size(name, i, j), largest(terms))
        return [Reading(term, size) for term in terms.tolist()]


def has_definiteness(solved: Solved, name: str, claimed: Definiteness) -> bool:
    """By Cholesky factors, with no eigenvalue. A curvature near the limit may go either way."""
    own = solved.sensitivities[name]
    scaled = own.hessian * np.outer(solved.scales, solved.scales) / own.size

    def is_above(form: np.ndarray, limit: float) -> bool:
        try:
            np.linalg.cholesky(form - limit * np.eye(len(form)))
        except np.linalg.LinAlgError:
            return False
        return True

    if claimed == Definiteness.INDEFINITE:
        return not is_above(scaled, -FLAT / 2) and not is_above(-scaled, -FLAT / 2)
    return is_above(scaled if claimed == Definiteness.POSITIVE else -scaled, -2 * FLAT)


def predicted_directly(
    given: SecondMethod, name: str, j: int, change: float, slope: float, curvature: float
) -> list[Reading] | None:
    """A measure after a change in one variable: by a new solution, and to first and second order.

    None if the changed truss is all but a mechanism, where rounding swamps either method.
    """
    measure, variable = given.structure.measures[name], given.structure.design[j]
    changed = SecondMethod(given.solved, {variable: given.values[variable] + change})
    before, after = (largest(own.response("displacement")) for own in (given, changed))
    if after > NEARLY_LOOSE * before > 0:
        return None
    true, size = changed.measure(measure)
    orders = np.cumsum([given.measure(measure).value, slope * change, curvature * change**2 / 2])
    size = max(size, given.solved.sensitivities[name].size)
    return [Reading(value, size) for value in (true, *orders[1:].tolist())]

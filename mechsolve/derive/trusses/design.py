"""A truss's data as functions of its design variables, with two derivatives."""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy import sparse
from sympy import Symbol

from mechsolve.algebra.numeric import compile_sums
from mechsolve.algebra.sums import ZERO, Sum
from mechsolve.model.structure import Measure, Structure
from mechsolve.numerics.trusses.adjoint import Design
from mechsolve.numerics.trusses.layout import Layout


def layout_of(structure: Structure) -> Layout:
    place = {node: index for index, node in enumerate(structure.nodes)}
    ends = [[place[node] for node in member.between] for member in structure.members.values()]
    held = np.zeros((len(place), structure.axes), bool)
    for node, axes in structure.supports.items():
        held[place[node], list(axes)] = True
    return Layout(np.array(ends), held)


def data_of(structure: Structure) -> list[Sum]:
    """In the order of `Layout.data`."""
    unloaded = (ZERO,) * structure.axes
    data = [part for position in structure.nodes.values() for part in position]
    data += [part for node in structure.nodes for part in structure.loads.get(node, unloaded)]
    for key in ("area", "modulus", "density"):
        data += [getattr(member, key) for member in structure.members.values()]
    return data


def weights_of(structure: Structure, layout: Layout, measures: Sequence[Measure]) -> np.ndarray:
    """Each measure as a row that multiplies the responses."""
    nodes = {node: index * layout.axes for index, node in enumerate(structure.nodes)}
    members = {member: index for index, member in enumerate(structure.members)}
    weights = np.zeros((len(measures), layout.response_size))
    for row, measure in zip(weights, measures, strict=True):
        places = nodes if measure.kind == "displacement" else members
        offset = places[measure.subject] + measure.axis if measure.subject else 0
        row[layout.responses[measure.kind].start + offset] = measure.sign
    return weights


class DesignMap:
    """From the values of the variables to a `Design`. The other parameters keep `values`."""

    def __init__(
        self, structure: Structure, variables: Sequence[Symbol], values: Mapping[Symbol, float]
    ) -> None:
        place = {name: index for index, name in enumerate(variables)}
        data = [structure.expanded(entry) for entry in data_of(structure)]

        def slopes(value: Sum) -> list[tuple[int, Sum]]:
            found = {place[name]: value.diff(name) for name in value.symbols & place.keys()}
            return [(index, found[index]) for index in sorted(found) if found[index]]

        first = [(row, j, slope) for row, entry in enumerate(data) for j, slope in slopes(entry)]
        second = [(row, j * len(place) + i, s) for row, j, f in first for i, s in slopes(f)]
        self._sizes = len(data), len(place)
        self._first, self._second = (
            np.array([entry[:2] for entry in entries], int).reshape(-1, 2).T
            for entries in (first, second)
        )
        outputs = [*data, *(entry[2] for entry in first + second)]
        distinct = {value: index for index, value in enumerate(dict.fromkeys(outputs))}
        self._places = np.array([distinct[value] for value in outputs])
        self._function = compile_sums(list(distinct), variables, values, {})

    def __call__(self, point: np.ndarray, scales: np.ndarray | None = None) -> Design:
        """With `scales`, the derivatives are by the variables divided by them."""
        rows, count = self._sizes
        numbers = np.array(self._function(*point.tolist()), float)[self._places]
        data, first, second = np.split(numbers, [rows, rows + self._first.shape[1]])
        if scales is not None:
            first = first * scales[self._first[1]]
            second = second * scales[self._second[1] // count] * scales[self._second[1] % count]
        curved = (
            sparse.coo_array((second, tuple(self._second)), (rows, count**2))
            if second.size
            else None
        )
        return Design(data, sparse.csr_array((first, tuple(self._first)), (rows, count)), curved)

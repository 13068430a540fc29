"""Each member's stress, force and weight, with derivatives by its own few variables.

A member's variables are its span D (second node less first), the like difference u of the
displacements, and its area, modulus and density.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy import sparse

from mechsolve.numerics.trusses.layout import Layout

SECTION = ("area", "modulus", "density")


@dataclass(frozen=True)
class Local:
    """One value for each member, its gradient, and its Hessian if that is wanted."""

    value: np.ndarray
    gradient: np.ndarray
    hessian: np.ndarray | None

    def __add__(self, other: Local) -> Local:
        both = None
        if self.hessian is not None and other.hessian is not None:
            both = self.hessian + other.hessian
        return Local(self.value + other.value, self.gradient + other.gradient, both)

    def __mul__(self, other: Local) -> Local:
        mine, theirs, both = self.value[:, None], other.value[:, None], None
        if self.hessian is not None and other.hessian is not None:
            cross = self.gradient[:, :, None] * other.gradient[:, None, :]
            both = self.hessian * theirs[:, None] + other.hessian * mine[:, None]
            both += cross + cross.transpose(0, 2, 1)
        return Local(self.value * other.value, self.gradient * theirs + other.gradient * mine, both)

    def __pow__(self, power: float) -> Local:
        slope, hessian = power * self.value ** (power - 1), None
        if self.hessian is not None:
            square = self.gradient[:, :, None] * self.gradient[:, None, :]
            bend = ((power - 1) / self.value)[:, None, None]
            hessian = slope[:, None, None] * (self.hessian + bend * square)
        return Local(self.value**power, slope[:, None] * self.gradient, hessian)


class Members(NamedTuple):
    stress: Local
    force: Local
    weight: Local
    volume: Local
    pulls: list[Local]  # by axis: the force that must act on the second end


def members(variables: np.ndarray, axes: int, second_order: bool) -> Members:
    """`variables` has a row for each member: D, u, area, modulus, density."""
    count, width = variables.shape
    flat = np.zeros((1, width, width)) if second_order else None
    own = [
        Local(column, np.broadcast_to(unit, (count, width)), flat)
        for column, unit in zip(variables.T, np.eye(width), strict=True)
    ]
    span, shift, (area, modulus, density) = own[:axes], own[axes:-3], own[-3:]
    square = _dot(span, span)
    stress = modulus * _dot(span, shift) * square**-1
    force, volume = area * stress, area * square**0.5
    per_length = force * square**-0.5
    return Members(stress, force, density * volume, volume, [per_length * part for part in span])


def _dot(first: list[Local], second: list[Local]) -> Local:
    head, *tail = (a * b for a, b in zip(first, second, strict=True))
    return sum(tail, head)


@lru_cache(8)
def gathers(layout: Layout) -> tuple[sparse.csr_array, sparse.csr_array]:
    """The members' variables, end to end, as linear maps of the data and of the unknowns."""
    axes, count = layout.axes, layout.members
    width = 2 * axes + len(SECTION)
    starts = np.arange(count) * width

    def differences(offset: int, size: int) -> sparse.csr_array:
        rows = np.tile(starts[:, None] + offset + np.arange(axes), 2)
        columns = layout.ends[:, :, None] * axes + np.arange(axes)
        signs = np.tile(np.repeat([-1.0, 1.0], axes), count)
        return sparse.csr_array((signs, (rows.ravel(), columns.ravel())), (count * width, size))

    of_data = differences(0, layout.data_size)
    for index, key in enumerate(SECTION):
        places = starts + 2 * axes + index, layout.data[key].start + np.arange(count)
        of_data += sparse.csr_array((np.ones(count), places), of_data.shape)
    return of_data, differences(axes, layout.held.size)[:, layout.free]


def block_diagonal(blocks: np.ndarray) -> sparse.csr_array:
    count, height, width = blocks.shape
    parts = np.ascontiguousarray(blocks), np.arange(count), np.arange(count + 1)
    matrix = sparse.bsr_array(parts, shape=(count * height, count * width)).tocsr()
    matrix.eliminate_zeros()
    return matrix

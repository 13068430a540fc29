"""A linear pin-jointed truss, with its design variables and the measures that are asked for."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from sympy import Symbol

from mechsolve.algebra.sums import Sum
from mechsolve.model import dimensions as dim
from mechsolve.model.dimensions import Dimension
from mechsolve.model.faults import KeyPath
from mechsolve.model.questions import Keyed
from mechsolve.model.system import System

AXES = "xyz"
AREA = dim.LENGTH**2
VOLUME = dim.LENGTH**3
STRESS = dim.FORCE / AREA
DENSITIES = (dim.MASS / VOLUME, dim.FORCE / VOLUME)
# With no more unknown displacements than this, K is written in symbols.
SMALL = 4
# What each kind of response needs of the members.
NEEDS = {
    "force": (),
    **dict.fromkeys(("stress", "weight", "volume"), ("area",)),
    **dict.fromkeys(("displacement", "compliance"), ("area", "modulus")),
}


class Member(NamedTuple):
    between: tuple[str, str]
    area: Sum  # these two are 1 where the truss lacks them, which its forces do not notice
    modulus: Sum
    density: Sum  # zero where none is given


class Measure(NamedTuple):
    """`kind` is displacement, stress, force, compliance, weight or volume."""

    kind: str
    subject: str = ""  # its node or member
    axis: int = 0
    sign: int = 1
    least: float | None = None
    most: float | None = None


class Sizing(NamedTuple):
    objective: Measure
    ranges: Mapping[Symbol, tuple[float, float]]  # the variables that may change
    constraints: tuple[Measure, ...]


@dataclass(frozen=True, eq=False)
class Structure(System):
    nodes: Mapping[str, tuple[Sum, ...]]
    supports: Mapping[str, frozenset[int]]
    loads: Mapping[str, tuple[Sum, ...]]
    members: Mapping[str, Member]
    measures: Mapping[str, Measure]
    design: tuple[Symbol, ...]
    density_dimension: Dimension
    sizing: Sizing | None
    answers: Mapping[KeyPath, Keyed]
    lacks: tuple[str, ...]  # "area" and "modulus", if no member has one

    def gives(self, kind: str) -> bool:
        """Whether this kind of response can be found."""
        return not set(NEEDS[kind]) & set(self.lacks)

    @property
    def axes(self) -> int:
        return len(next(iter(self.nodes.values())))

    @property
    def unknowns(self) -> list[tuple[str, int]]:
        """The node and the axis of each displacement that no support holds."""
        return [
            (node, axis)
            for node in self.nodes
            for axis in range(self.axes)
            if axis not in self.supports.get(node, ())
        ]

    def span(self, member: Member) -> list[Sum]:
        first, second = (self.nodes[node] for node in member.between)
        return [end - start for start, end in zip(first, second, strict=True)]

    def measure_dimension(self, kind: str) -> Dimension:
        return response_dimension(kind, self.density_dimension)


def response_dimension(kind: str, density: Dimension) -> Dimension:
    return {
        "displacement": dim.LENGTH,
        "stress": STRESS,
        "force": dim.FORCE,
        "compliance": dim.ENERGY,
        "weight": density * VOLUME,
        "volume": VOLUME,
    }[kind]

"""What every kind of problem has: its words, its named quantities and its coordinates."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from sympy import Symbol

from mechsolve.algebra.known_signs import Signs
from mechsolve.algebra.rates import TIME, ddot, define_with_rates, dot, with_rates
from mechsolve.algebra.sums import Sum
from mechsolve.model import dimensions as dim
from mechsolve.model.dimensions import Dimension
from mechsolve.model.quantities import Namer, Parameter, Units, known_values, typical_values

# Nobody need be told that these are positive.
_SIZES = (dim.MASS, dim.INERTIA, dim.STIFFNESS)
_SIZE_WORDS = ("length", "radius", "width", "height", "friction", "stiffness", "damping")


def signs_of(parameters: Mapping[Symbol, Parameter], sizes: Iterable[Sum] = ()) -> Signs:
    values = known_values(parameters)
    unvalued = {name: p for name, p in parameters.items() if name not in values}
    definitions = {n: p.definition for n, p in unvalued.items() if p.definition is not None}
    symbols = frozenset(unvalued.keys() - definitions.keys())
    angles = frozenset(name for name in symbols if unvalued[name].dimension == dim.ANGLE)
    constant = (size for size in sizes if size.symbols <= parameters.keys())
    return Signs(
        values, symbols, angles, definitions, tuple(size for size in constant if size.has(unvalued))
    )


class Input(NamedTuple):
    definition: Sum
    dimension: Dimension | None


@dataclass(frozen=True, eq=False)
class System:
    title: str
    statement: str | None
    parameters: Mapping[Symbol, Parameter]
    inputs: Mapping[Symbol, Input]
    units: Units
    namer: Namer

    @cached_property
    def coordinates(self) -> dict[Symbol, Dimension]:
        return {}

    def functions_of_time(self, motion: Mapping[Symbol, Sum]) -> dict[Symbol, Sum]:
        """The inputs, and the prescribed coordinates with their rates."""
        functions = {name: given.definition for name, given in self.inputs.items()}
        for q, law in motion.items():
            functions |= define_with_rates(q, law.subs(functions))
        return functions

    @property
    def print_order(self) -> list[Symbol]:
        """The coordinates, in the order in which their terms are written."""
        return list(self.coordinates)

    @property
    def gravity_symbols(self) -> frozenset[Symbol]:
        return frozenset()

    @cached_property
    def rates(self) -> frozenset[Symbol]:
        return frozenset(map(dot, self.coordinates))

    @cached_property
    def accelerations(self) -> frozenset[Symbol]:
        return frozenset(map(ddot, self.coordinates))

    @cached_property
    def variables(self) -> frozenset[Symbol]:
        """Everything that changes with time."""
        return frozenset((TIME, *self.inputs, *with_rates(self.coordinates)))

    @cached_property
    def values(self) -> dict[Symbol, float]:
        return known_values(self.parameters)

    @property
    def has_numbers(self) -> bool:
        return all(name in self.values for name in self.parameters)

    @cached_property
    def typical(self) -> dict[Symbol, float]:
        """A value for every parameter, made up where it has none. For drawings and checks only."""
        return typical_values(self.parameters)

    @property
    def by_use(self) -> Mapping[Symbol, Parameter]:
        """The parameters, in the order in which values are made up for them."""
        return self.parameters

    @property
    def sizes(self) -> list[Sum]:
        """What cannot be negative in a real system, beyond the symbols themselves."""
        return []

    @cached_property
    def signs(self) -> Signs:
        return Signs(self.values) if self.has_numbers else signs_of(self.parameters, self.sizes)

    def is_a_size(self, name: Symbol) -> bool:
        """Whether a parameter is positive by its meaning."""
        parameter = self.parameters[name]
        _, meaning = parameter.meaning or ("", "")
        sized = parameter.dimension in _SIZES or meaning.endswith(_SIZE_WORDS)
        return sized or name in self.gravity_symbols

    @cached_property
    def reference(self) -> dict[Symbol, float]:
        """A state near which formulae are sampled."""
        return self.typical | dict.fromkeys(self.variables, 0.0)

    def expanded(self, value: Sum, made_up_only: bool = False) -> Sum:
        """With derived parameters written out; or only those that the author did not name."""
        while True:
            definitions = {
                name: parameter.definition
                for name in value.symbols
                if (parameter := self.parameters.get(name))
                and parameter.definition is not None
                and (parameter.made_up or not made_up_only)
            }
            if not definitions:
                return value
            value = value.subs(definitions)

    def dimension_of(self, name: Symbol) -> Dimension | None:
        if name in self.parameters:
            return self.parameters[name].dimension
        if name in self.inputs:
            return self.inputs[name].dimension
        for q, dimension in self.coordinates.items():
            if name in (orders := with_rates([q])):
                return dimension * dim.RATE ** orders.index(name)
        return dim.DURATION if name == TIME else None

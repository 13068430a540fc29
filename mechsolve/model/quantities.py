"""Named quantities, units, and names that avoid the author's."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import astuple, dataclass, field, replace
from itertools import chain, count

import numpy as np
from sympy import Symbol

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.sums import Sum, symbol
from mechsolve.model import dimensions as dim
from mechsolve.model.dimensions import Dimension

FOOT, POUND_FORCE = 0.3048, 4.4482216152605


@dataclass(frozen=True)
class Unit:
    text: str
    in_si: float
    cycles: int = 0  # the power of the cycles or revolutions that it counts: 1 for Hz and rpm
    cycle: float = math.tau  # what one of them is in `in_si`: 2π radians, or 1 as in Hz = 1/s
    angles: int = 0  # the power of the radians or degrees that it names: -1 for N*m/rad

    @property
    def in_radians(self) -> float:
        """Its size as an angle or an angular rate: 2π for Hz, π/30 for rpm, 1 for rad/s."""
        return self.in_si * (math.tau / self.cycle) ** self.cycles

    @property
    def in_cycles(self) -> float:
        """Its size where cycles are counted: 1 for Hz, 1/60 for rpm."""
        return self.in_si / self.cycle**self.cycles

    def with_cycle(self, cycle: float) -> "Unit":
        """For a value in which one cycle is 2π, as in an angular rate, or 1, as in a frequency."""
        return replace(self, in_si=self.in_si * (cycle / self.cycle) ** self.cycles, cycle=cycle)


@dataclass(frozen=True)
class Written:
    """A number and its unit as the author typed them."""

    number: str
    unit: Unit


@dataclass(frozen=True)
class Parameter:
    """A constant. With neither `value` nor `definition` it is only a symbol."""

    dimension: Dimension | None
    value: float | None = None
    definition: Sum | None = None
    written: Written | None = None
    meaning: tuple[str, str] | None = None  # whose, and what: ("cart", "mass")
    made_up: bool = False  # stands for a number typed straight into a body or force
    needed: bool = True  # to state the problem, and not only to name a result or a step
    unit: Unit | None = None  # where its use says more than its dimension: Hz, rad, N*m/rad


def known_values(parameters: Mapping[Symbol, Parameter]) -> dict[Symbol, float]:
    return {name: p.value for name, p in parameters.items() if p.value is not None}


def usual_size(parameters: Iterable[Parameter], dimension: Dimension | None) -> float:
    """From the mass, the length and the time that best fit the parameters."""
    known = [(p.dimension, p.value) for p in parameters if p.dimension and p.value]
    if not known or dimension is None:
        return 1.0
    powers = np.array([astuple(own) for own, _ in known], dtype=float)
    logarithms = np.linalg.lstsq(powers, np.log([abs(value) for _, value in known]), rcond=None)[0]
    return math.exp(np.array(astuple(dimension), dtype=float) @ logarithms)


_TYPICAL = {
    "length": 1.0,
    "track radius": 1.0,
    "width": 1.0,
    "radius": 0.16,
    "hub radius": 0.08,
    "height": 0.3,
    "coefficient of friction": 0.1,  # so small that the body slides
    "static friction": 0.15,
}


def typical_values(parameters: Mapping[Symbol, Parameter]) -> dict[Symbol, float]:
    """The known values, and for mere symbols unequal ones that make a sensible drawing."""
    values = known_values(parameters)
    symbols = [
        name for name, p in parameters.items() if name not in values and p.definition is None
    ]
    for index, name in enumerate(symbols):
        _, meaning = parameters[name].meaning or ("", "")
        values[name] = _TYPICAL.get(meaning, 0.55) * (1 - 0.2 * (0.618 * index % 1))
    while pending := [name for name in parameters if name not in values]:
        for name in pending:
            definition = parameters[name].definition
            if definition is not None and definition.symbols <= values.keys():
                values[name] = evaluate(definition, values)
    return values


_NAMED_UNITS = {
    dim.FORCE: "{force}",
    dim.TORQUE: "{force}*{length}",
    dim.STIFFNESS: "{force}/{length}",
    dim.DAMPING: "{force}*s/{length}",
    dim.RATE: "rad/s",
    dim.RATE**2: "rad/s^2",
}


@dataclass(frozen=True)
class Units:
    """The author's system: SI, or feet, slugs and pounds, with their favourite units."""

    customary: bool = False
    favourites: Mapping[Dimension, Unit] = field(default_factory=dict)

    def coherent(self, dimension: Dimension) -> Unit:
        """The unit in which numbers can be put into a formula with no conversion."""
        mass, length, force = ("slug", "ft", "lb") if self.customary else ("kg", "m", "N")
        text = _NAMED_UNITS.get(dimension, "").format(force=force, length=length)
        if dimension == dim.POWER:
            text = "ft*lb/s" if self.customary else "W"
        in_si = (POUND_FORCE / FOOT) ** dimension.mass * FOOT**dimension.length
        return Unit(text or dimension.in_base_units(mass, length), in_si if self.customary else 1)

    def telling(self, parameter: Parameter) -> Unit:
        """The coherent unit of a parameter, with the angles or cycles that its use shows."""
        plain, own = self.coherent(parameter.dimension or dim.NUMBER), parameter.unit
        if own and own.angles < 0:
            text = own.text.replace("N*m", self.coherent(dim.TORQUE).text)
            return replace(own, text=text, in_si=plain.in_si)
        return own or plain

    def preferred(self, dimension: Dimension) -> Unit:
        return self.favourites.get(dimension) or self.coherent(dimension)

    @property
    def energy(self) -> Unit:
        return Unit("ft*lb", FOOT * POUND_FORCE) if self.customary else Unit("J", 1)

    @property
    def power(self) -> Unit:
        return Unit("hp", 550 * FOOT * POUND_FORCE) if self.customary else Unit("W", 1)


class Namer:
    """Hands out symbols that look like none that is taken."""

    def __init__(self, taken: Iterable[str]) -> None:
        self._taken = {self._look(name) for name in taken}

    @staticmethod
    def _look(name: str) -> str:
        return name.replace("_", "")

    def is_free(self, name: str) -> bool:
        return self._look(name) not in self._taken

    def fresh(self, *wishes: str) -> Symbol:
        """The first wish that is free, or else the first one numbered."""
        stem = wishes[0].partition("_")[0]
        names = chain(wishes, (f"{stem}_{index}" for index in count(1)))
        name = next(name for name in names if self.is_free(name))
        self._taken.add(self._look(name))
        return symbol(name)

    def copy(self) -> "Namer":
        return Namer(self._taken)

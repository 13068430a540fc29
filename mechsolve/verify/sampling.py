"""Seeded points, in high precision, at which formulae are compared."""

import random
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import mpmath
from sympy import Symbol

from mechsolve.algebra.numeric import UNDEFINED, evaluate
from mechsolve.algebra.rates import TIME
from mechsolve.algebra.sums import Sum
from mechsolve.model import dimensions as dim
from mechsolve.model.system import System
from mechsolve.model.trials import trial_values

TRIES = 300


class SamplePoint(dict[Symbol, Any]):
    """Gives any symbol a value on demand. Parameters vary too, unless they are kept `as_given`."""

    def __init__(
        self, system: System, definitions: Mapping[Symbol, Sum], seed: int, as_given: bool
    ) -> None:
        super().__init__()
        self.system, self.definitions = system, definitions
        self.seed, self.as_given = seed, as_given

    def __missing__(self, name: Symbol) -> Any:
        self[name] = self._choose(name)
        return self[name]

    def _choose(self, name: Symbol) -> Any:
        parameter = self.system.parameters.get(name)
        definition = parameter.definition if parameter else self.definitions.get(name)
        if definition is not None:
            return evaluate(definition, self, mpmath)
        chance = random.Random(f"{self.seed} {name}").uniform(-1, 1)
        usual = self.system.reference.get(name, 0.0)
        if parameter and parameter.value is not None and (parameter.made_up or self.as_given):
            return mpmath.mpf(f"{usual:.15g}")
        if parameter:
            return _rounded((usual or 1) * (1 + chance / 4))
        # Later tries stay nearer to the reference state, where everything is defined.
        reach = (3 if self.system.dimension_of(name) == dim.ANGLE else 1.5) * 0.98**self.seed
        value = usual + chance * reach * max(1, abs(usual))
        return _rounded(abs(value) if name == TIME else value)


def sample_points(
    system: System,
    definitions: Mapping[Symbol, Sum],
    positive: Sequence[Sum],
    as_given: bool = False,
) -> Iterator[SamplePoint]:
    """Points at which the given lengths are positive, as the derivation took them to be."""
    for seed in range(TRIES):
        point = SamplePoint(system, definitions, seed, as_given)
        if _fits(point, positive):
            yield point


def assumed_points(
    system: System,
    definitions: Mapping[Symbol, Sum],
    positive: Sequence[Sum],
    as_given: bool = False,
) -> Iterator[SamplePoint]:
    """Likewise, but with mere symbols ranging widely, so that every sign they allow is met."""
    for seed, values in enumerate(trial_values(system)):
        point = SamplePoint(system, definitions, seed, as_given)
        point.update({name: _rounded(values[name]) for name in system.signs.symbols})
        if _fits(point, positive):
            yield point


class InFloats(dict[Symbol, float]):
    """A sample point for work that needs no high precision."""

    def __init__(self, point: Mapping[Symbol, Any]) -> None:
        super().__init__()
        self.point = point

    def __missing__(self, name: Symbol) -> float:
        value = self.point[name]
        if isinstance(value, mpmath.mpc):
            raise ValueError(f"{name} is not real here")
        self[name] = float(value)
        return self[name]


def _fits(point: SamplePoint, positive: Sequence[Sum]) -> bool:
    try:
        return all(evaluate(value, point, mpmath) > 0 for value in positive)
    except (*UNDEFINED, TypeError):
        return False


def _rounded(value: float) -> Any:
    """To three digits, so that a reader can repeat a comparison that failed."""
    return mpmath.mpf(f"{value:.3g}")

"""Equations of motion, with as much of their system as small motions need to know."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from sympy import Symbol

from mechsolve.algebra.sums import Sum
from mechsolve.derive.derivation import Derivation
from mechsolve.model.quantities import Namer
from mechsolve.model.system import System


@dataclass(frozen=True, eq=False)
class Governing:
    system: System
    residuals: Mapping[Symbol, Sum]  # of each free coordinate, for any prescribed motion
    time_functions: Mapping[Symbol, Sum]  # inputs, and prescribed coordinates with their rates
    steady: Mapping[Symbol, Sum]  # those rates that are constant
    namer: Namer
    frictions: Collection[Symbol] = ()  # dry friction, which has no slope and is left out
    positive: Collection[Sum] = ()  # lengths that a real position keeps above zero

    @property
    def free(self) -> list[Symbol]:
        return list(self.residuals)


def governing(derivation: Derivation) -> Governing:
    method, mechanism = derivation.newton_euler, derivation.mechanism
    return Governing(
        mechanism,
        {q: row.equation.residual for q, row in derivation.general_rows.items()},
        mechanism.time_functions,
        derivation.steady,
        derivation.namer,
        list(derivation.names.frictions.values()),
        [length.subs(method.relations) for length in method.movement.assumed_positive],
    )

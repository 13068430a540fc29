"""Equations that record how they follow from earlier ones, so that each can be checked."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from sympy import Symbol

from mechsolve.algebra.sums import Sum, total


@dataclass(frozen=True, eq=False)
class Equation:
    """lhs = rhs. If it has `sources`, it is their weighted sum with `substituted` put in."""

    lhs: Sum
    rhs: Sum
    sources: tuple[tuple[Sum, Equation], ...] = ()
    substituted: Mapping[Symbol, Sum] = field(default_factory=dict)

    @property
    def residual(self) -> Sum:
        return self.lhs - self.rhs

    def defect(self) -> Sum:
        """Zero if the equation does follow from its sources."""
        claimed = total(weight * source.residual for weight, source in self.sources)
        return self.residual - claimed.subs(self.substituted)

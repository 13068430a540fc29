"""A constrained system: M q'' + Φ_qᵀ λ = Q with Φ(q, t) = 0, and M constant and diagonal."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mechsolve.numerics.tape import Node, Scalar, Tape

Array = NDArray[np.floating]
Indices = NDArray[np.intp]
OfState = Callable[[float, list[float], list[float]], list[float]]  # of t, q and q'


@dataclass(frozen=True)
class Sliders:
    """The contacts with Coulomb friction."""

    mu_kinetic: Array
    mu_static: Array
    normals: Indices  # the constraints whose multipliers are their normal forces
    # For each: the gradient of its slip in the speeds, and the rate of that slip where q'' = 0.
    travel: OfState


@dataclass(frozen=True)
class Recording:
    """The system's functions as they were recorded, from which others can be compiled."""

    tape: Tape
    time: Node
    q: list[Node]
    speeds: list[Node]
    table: list[dict[int, Scalar]]  # each row's entries that are not 0
    bias: list[Scalar]
    forces: list[Scalar]


@dataclass(frozen=True)
class Multibody:
    """Every constraint is a length; one on angles has been multiplied by `length`."""

    masses: Array
    length: float  # a typical one
    weights: Array  # that make each coordinate a pure number: 1 for an angle, else 1/length
    turning: Array  # the weights, but 0 for a coordinate on which Φ_q does not depend
    # The table [Φ_q | Φ_t | Φ]: its constant entries, and the places and values of the others.
    constant: Array
    places: tuple[Indices, Indices]
    entries: Callable[[float, list[float]], list[float]]
    bias: OfState  # Φ'' where q'' = 0
    forces: OfState  # Q, then the power of the inputs, and that of the dampers
    recording: Recording
    sliders: Sliders | None = None

    @property
    def size(self) -> int:
        return len(self.masses)

    def table(self, time: float, q: Array) -> Array:
        table = self.constant.copy()
        table[self.places] = self.entries(time, q.tolist())
        return table

    def scaled_jacobian(self, time: float, q: Array) -> Array:
        """Φ_q in pure numbers, so that no choice depends on the unit of length."""
        return self.table(time, q)[:, :-2] / (self.weights * self.length)

    def violation(self, time: float, q: Array, speeds: Array) -> tuple[float, float]:
        """The largest of Φ, and of its rate."""
        table = self.table(time, q)
        rates = table[:, :-2] @ speeds + table[:, -2]
        return float(abs(table[:, -1]).max(initial=0)), float(abs(rates).max(initial=0))

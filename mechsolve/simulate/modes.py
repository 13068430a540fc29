"""Natural frequencies, mode shapes, damping ratios and stability of the linear equations."""

from dataclasses import dataclass
from enum import StrEnum, auto
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sympy import Symbol

from mechsolve.algebra.numeric import UNDEFINED
from mechsolve.derive.linearization import LinearModel
from mechsolve.model.faults import Fault, raise_if_internal
from mechsolve.numerics.eigen import Array, Probe, characteristic_roots, entrywise, normal_modes
from mechsolve.simulate.precise import ROUNDING, PreciseMatrix

Complexes = NDArray[Any]


@dataclass(frozen=True)
class Vibration:
    values: dict[Symbol, float]  # the parameters, and the symbols of the equilibrium
    mass: Array
    damping: Array
    stiffness: Array
    precision: float = ROUNDING  # of the entries, relative
    probe: Probe | None = None  # gives a soft spring's force where the entries have lost it

    @cached_property
    def _modes(self) -> tuple[Complexes, Complexes]:
        """Each ω², ascending, and its shape, without the terms in the rates."""
        if self.circulatory:
            roots = characteristic_roots(self._first_order(0 * self.damping), self.precision)
            squares, vectors = np.linalg.eig(np.linalg.solve(self.mass, self.stiffness))
            squares[np.argsort(abs(squares))[: (roots == 0).sum() // 2]] = 0
            order = np.argsort(squares)
            return squares[order], vectors[:, order]
        probe = self.probe or entrywise(self.stiffness, self.precision)
        return normal_modes(self.mass, self.damping, self.stiffness, probe, self.precision)

    @property
    def squares(self) -> Complexes:
        """The roots of det(K − ω²M), ascending."""
        return self._modes[0]

    @cached_property
    def roots(self) -> Complexes:
        """Of the characteristic equation, by size."""
        return characteristic_roots(self._first_order(self.damping), self.precision)

    def in_modes(self) -> tuple["Vibration", Array]:
        """The same equations in modal coordinates, and the shapes that lead back from them."""
        if self.circulatory:
            return self, np.eye(len(self.mass))
        squares, shapes = self._modes
        damping = self._modal(self.damping, shapes)
        return Vibration(self.values, np.eye(len(squares)), damping, np.diag(squares)), shapes

    def _first_order(self, damping: Array) -> Array:
        """In modal coordinates if there are any: there a slow mode keeps its own scale."""
        n = len(self.mass)
        if self.circulatory:
            lower = -np.linalg.solve(self.mass, np.hstack([self.stiffness, damping]))
            return np.vstack([np.eye(n, 2 * n, n), lower])
        rates, modal = np.diag(np.sqrt(abs(self.squares))), self._modal(damping, self._modes[1])
        return np.block([[0 * rates, rates], [-np.sign(self.squares) * rates, -modal]])

    def _modal(self, matrix: Array, shapes: Array) -> Array:
        found = shapes.T @ matrix @ shapes
        doubt = self.precision * abs(shapes.T) @ abs(matrix) @ abs(shapes)
        return np.where(abs(found) > doubt, found, 0.0)

    @cached_property
    def circulatory(self) -> bool:
        """Whether a force that follows the motion makes K unsymmetric."""
        size = np.sqrt(self.mass.diagonal())
        scaled = self.stiffness / np.outer(size, size)
        return bool(abs(scaled - scaled.T).max() > 10 * self.precision * abs(scaled).max())

    @property
    def stable(self) -> bool:
        return bool((self.roots.real <= 0).all())

    @property
    def rigid_shapes(self) -> Array:
        """In columns, the motions that meet no stiffness."""
        squares, shapes = self._modes
        return shapes[:, squares == 0].real

    @property
    def gyroscopic(self) -> bool:
        return not np.allclose(self.damping, self.damping.T, atol=1e-12 * abs(self.damping).max())

    @cached_property
    def frequencies(self) -> list[float]:
        """Undamped, of the modes that oscillate. Gyroscopic terms damp nothing, so they stay."""
        if not (self.gyroscopic or self.circulatory):
            return np.sqrt(self.squares[self.squares > 0]).tolist()
        system = self._first_order((self.damping - self.damping.T) / 2)
        roots = characteristic_roots(system, self.precision)
        return [float(root.imag) for root in roots if root.imag > 0 and root.real == 0]

    @cached_property
    def shapes(self) -> list[Array]:
        """For each frequency, scaled to make the first coordinate that moves 1."""
        if self.gyroscopic:
            return []
        squares, vectors = self._modes
        unused, shapes = list(range(len(squares))), []
        for frequency in self.frequencies:
            index = min(unused, key=lambda i: abs(squares[i] - frequency**2))
            unused.remove(index)
            vector = vectors[:, index].real
            shares = abs(vector) * np.sqrt(self.mass.diagonal())
            vector = np.where(shares > max(1e-10, self.precision) * shares.max(), vector, 0.0)
            shapes.append(vector / vector[np.flatnonzero(vector)[0]] + 0.0)
        return shapes

    @cached_property
    def damping_ratios(self) -> list[float]:
        """ζ = c/(2 m ω) in each mode's own coordinate; exact if the damping is classical."""
        return [
            self._modal(self.damping, u[:, None]).item() / float(2 * frequency * u @ self.mass @ u)
            for u, frequency in zip(self.shapes, self.frequencies, strict=False)
        ]

    @property
    def classical(self) -> bool:
        """Whether the undamped modes also uncouple the damping (Caughey and O'Kelly)."""
        product = self.damping @ np.linalg.solve(self.mass, self.stiffness)
        return bool(np.allclose(product, product.T, atol=1e-10 * abs(product).max()))


def vibration(model: LinearModel, values: dict[Symbol, float]) -> Vibration:
    """What changes by its own size with the last digits of the parameters is truly zero."""
    try:
        mass, damping, stiffness = (
            PreciseMatrix.of(matrix, values)
            for matrix in (model.mass, model.damping, model.stiffness)
        )
        np.linalg.cholesky(mass.numbers)
    except (*UNDEFINED, TypeError, np.linalg.LinAlgError) as error:
        raise_if_internal(error)
        hint = "a radius or a length may be zero there; give `about` another guess"
        message = "the equations are singular at this equilibrium"
        raise Fault(message, hint, ("linearize", "about")) from None
    return Vibration(
        values, mass.numbers, damping.numbers, stiffness.numbers, probe=stiffness.probe
    )


class Damping(StrEnum):
    UNDER = auto()
    CRITICAL = auto()
    OVER = auto()


def damping_regime(zeta: float) -> Damping:
    if abs(zeta**2 - 1) < 1e-9:
        return Damping.CRITICAL
    return Damping.UNDER if zeta < 1 else Damping.OVER


class FreeMotion(NamedTuple):
    """e^(decay t) times A cos + B sin of (rate t); or A + B t; or A cosh + B sinh."""

    kind: Damping
    decay: float
    rate: float
    amplitudes: tuple[float, float]


def free_motion(found: Vibration, shift: float, speed: float) -> FreeMotion:
    """Of one freedom with a positive stiffness."""
    decay = -found.damping.item() / (2 * found.mass.item())
    natural = found.stiffness.item() / found.mass.item()
    excess, slope = decay**2 - natural, speed - decay * shift
    if (kind := damping_regime(-decay / natural**0.5)) is Damping.CRITICAL:
        return FreeMotion(kind, decay, 0.0, (shift, slope))
    rate = abs(excess) ** 0.5
    return FreeMotion(kind, decay, rate, (shift, slope / rate))

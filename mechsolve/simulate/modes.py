"""Natural frequencies, mode shapes, damping ratios and stability of the linear equations."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sympy import Symbol

from mechsolve.algebra.numeric import UNDEFINED, evaluate
from mechsolve.derive.linearization import LinearModel, Matrix
from mechsolve.model.faults import Fault
from mechsolve.simulate.dynamics import Array

Complexes = NDArray[Any]
# A double root at zero comes out near the square root of the rounding error.
NEGLIGIBLE = 1e-6


@dataclass(frozen=True)
class Vibration:
    values: dict[Symbol, float]  # the parameters, and the symbols of the equilibrium
    mass: Array
    damping: Array
    stiffness: Array

    @cached_property
    def roots(self) -> Complexes:
        """Of the characteristic equation, by size."""
        return _roots(self.mass, self.damping, self.stiffness)

    @property
    def stable(self) -> bool:
        return bool((self.roots.real <= 0).all())

    @property
    def gyroscopic(self) -> bool:
        return not np.allclose(self.damping, self.damping.T, atol=1e-12 * abs(self.damping).max())

    @cached_property
    def frequencies(self) -> list[float]:
        """Undamped, of the modes that oscillate. Gyroscopic terms damp nothing, so they stay."""
        roots = _roots(self.mass, (self.damping - self.damping.T) / 2, self.stiffness)
        return [float(root.imag) for root in roots if root.imag > 0 and root.real == 0]

    @cached_property
    def shapes(self) -> list[Array]:
        """For each frequency, scaled to make the first coordinate that moves 1."""
        if self.gyroscopic:
            return []
        squares, vectors = np.linalg.eig(np.linalg.solve(self.mass, self.stiffness))
        unused, shapes = list(range(len(squares))), []
        for frequency in self.frequencies:
            index = min(unused, key=lambda i: abs(squares[i] - frequency**2))
            unused.remove(index)
            vector = vectors[:, index].real
            vector = np.where(abs(vector) > 1e-9 * abs(vector).max(), vector, 0.0)
            shapes.append(vector / vector[np.flatnonzero(vector)[0]])
        return shapes

    @cached_property
    def damping_ratios(self) -> list[float]:
        """ζ = c/(2 m ω) in each mode's own coordinate; exact if the damping is classical."""
        return [
            float(shape @ self.damping @ shape / (2 * frequency * shape @ self.mass @ shape))
            for shape, frequency in zip(self.shapes, self.frequencies, strict=False)
        ]

    @property
    def classical(self) -> bool:
        """Whether the undamped modes also uncouple the damping (Caughey and O'Kelly)."""
        product = self.damping @ np.linalg.solve(self.mass, self.stiffness)
        return bool(np.allclose(product, product.T, atol=1e-10 * abs(product).max()))


def vibration(model: LinearModel, values: dict[Symbol, float]) -> Vibration:
    def numbers(matrix: Matrix) -> Array:
        return np.array([[evaluate(entry, values) for entry in row] for row in matrix], dtype=float)

    try:
        found = Vibration(values, *map(numbers, (model.mass, model.damping, model.stiffness)))
        np.linalg.cholesky(found.mass)
    except (*UNDEFINED, np.linalg.LinAlgError):
        hint = "a radius or a length may be zero there; give `about` another guess"
        message = "the equations are singular at this equilibrium"
        raise Fault(message, hint, ("linearize", "about")) from None
    return found


def _roots(mass: Array, damping: Array, stiffness: Array) -> Complexes:
    n = len(mass)
    lower = -np.linalg.solve(mass, np.hstack([stiffness, damping]))
    roots = np.linalg.eigvals(np.vstack([np.eye(n, 2 * n, n), lower]))
    noise = NEGLIGIBLE * abs(roots).max()
    real, imaginary = (np.where(abs(part) > noise, part, 0.0) for part in (roots.real, roots.imag))
    cleaned = real + 1j * imaginary
    return cleaned[np.lexsort((-imaginary, -real, abs(cleaned).round(9)))]


class FreeMotion(NamedTuple):
    """e^(decay t) times A cos + B sin of (rate t); or A + B t; or A cosh + B sinh."""

    kind: str  # oscillating, critical or creeping
    decay: float
    rate: float
    amplitudes: tuple[float, float]


def free_motion(found: Vibration, shift: float, speed: float) -> FreeMotion:
    """Of one freedom with a positive stiffness."""
    decay = -found.damping.item() / (2 * found.mass.item())
    natural = found.stiffness.item() / found.mass.item()
    excess, slope = decay**2 - natural, speed - decay * shift
    if abs(excess) < 1e-9 * natural:
        return FreeMotion("critical", decay, 0.0, (shift, slope))
    rate = abs(excess) ** 0.5
    return FreeMotion(
        "creeping" if excess > 0 else "oscillating", decay, rate, (shift, slope / rate)
    )

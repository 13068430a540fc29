"""The formulae of free and forced vibration, each held against the numeric solution."""

from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

import mpmath
import numpy as np

from mechsolve.algebra.numeric import UNDEFINED, evaluate
from mechsolve.algebra.sums import ONE, Sum
from mechsolve.algebra.tidy import compact
from mechsolve.algebra.zero import DIGITS
from mechsolve.derive.closed_forms import (
    in_fixed_order,
    mode_shape,
    squared_frequencies,
    undamped_amplitudes,
)
from mechsolve.derive.harmonic import SWEEP, Excitation
from mechsolve.model.system import System
from mechsolve.simulate.equilibrium import Equilibrium
from mechsolve.simulate.response import Regime, Response
from mechsolve.verify.checks import Check, close


class Amplitudes(NamedTuple):
    numerators: list[Sum]
    determinant: Sum


@dataclass(frozen=True)
class VibrationFormulae:
    squares: list[Sum] | None = None  # every root ω², also those that are not positive
    shapes: list[list[Sum]] | None = None  # of the modes that oscillate
    amplitudes: Amplitudes | None = None


def vibration_formulae(
    system: System, about: Equilibrium, response: Response | None
) -> tuple[VibrationFormulae, list[Check]]:
    model, found = about.model, about.vibration
    if model is None:
        return VibrationFormulae(), []
    squares = None if found.gyroscopic else squared_frequencies(model, found.values)
    shapes, amplitudes, errors = None, None, []

    def numbers_of(formulae: list[Sum]) -> np.ndarray:
        # The formula of a slow mode is a small difference of large terms.
        with mpmath.workdps(DIGITS):
            point = {name: mpmath.mpf(value) for name, value in found.values.items()}
            return np.array([complex(evaluate(formula, point, mpmath)) for formula in formulae])

    def compare(own: np.ndarray, numbers: np.ndarray) -> None:
        errors.append(abs(own - numbers).max() / (abs(numbers).max() or 1))

    if squares:
        own = numbers_of(squares)
        # A stiffness that is zero but for rounding has no scale of its own.
        if found.squares.any():
            compare(own, found.squares)
            errors += [abs(a / b - 1) for a, b in zip(own, found.squares, strict=True) if b]
        distinct = (abs(np.diff(found.squares)) > 1e-6 * abs(found.squares[1:])).all()
        oscillating = squares[len(squares) - len(found.frequencies) :] if distinct else []
        formulae = [mode_shape(model, square, found.values) for square in oscillating]
        # Where a coupling is zero, a shape's formula divides by it.
        with suppress(*UNDEFINED):
            if formulae and all(formulae):
                pairs = list(
                    zip(map(numbers_of, filter(None, formulae)), found.shapes, strict=True)
                )
                if all(b[np.flatnonzero(a)[0]] for a, b in pairs):
                    shapes = [shape for shape in formulae if shape]
                    for pair in pairs:
                        compare(*pair)
    linear = response and response.regime is Regime.LINEAR and not response.resonant
    if response and linear and isinstance(response.forcing, Excitation):
        phasors = response.forcing.forcing
        forcing = [compact(real.subs({SWEEP: ONE})) for real, imaginary in phasors if not imaginary]
        if len(forcing) == len(phasors) and (
            parts := undamped_amplitudes(model, response.wave.frequency, forcing)
        ):
            amplitudes = Amplitudes(*parts)
            ratios = [top / amplitudes.determinant for top in parts[0]]
            compare(numbers_of(ratios), response.phasors())
    what = "the formulae differ from the numeric solution"
    checks = [close("vibration formulae", np.max(errors), 1e-7, what)] if errors else []
    if squares and not system.has_numbers:
        # They were checked in the order that the made-up values gave them.
        by_square = dict(zip(squares[::-1], (shapes or [])[::-1], strict=False))
        squares = in_fixed_order(model, squares)
        shapes = [by_square[square] for square in squares if square in by_square] or None
    return VibrationFormulae(squares, shapes, amplitudes), checks

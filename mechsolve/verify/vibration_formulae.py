"""The formulae of free and forced vibration, each held against the numeric solution."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.sums import ONE, Sum
from mechsolve.algebra.tidy import compact
from mechsolve.derive.closed_forms import mode_shape, squared_frequencies, undamped_amplitudes
from mechsolve.derive.harmonic import SWEEP
from mechsolve.simulate.equilibrium import Equilibrium
from mechsolve.simulate.response import Response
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
    about: Equilibrium, response: Response | None
) -> tuple[VibrationFormulae, list[Check]]:
    model, found = about.model, about.vibration
    squares = None if found.gyroscopic else squared_frequencies(model, found.values)
    shapes, amplitudes, errors = None, None, []

    def compare(formulae: list[Sum], numbers: np.ndarray) -> None:
        own = np.array([evaluate(formula, found.values) for formula in formulae])
        errors.append(abs(own - numbers).max() / (abs(numbers).max() or 1))

    if squares:
        compare(
            squares, np.sort(np.linalg.eigvals(np.linalg.solve(found.mass, found.stiffness)).real)
        )
        oscillating = squares[len(squares) - len(found.frequencies) :]
        own = [mode_shape(model, square, found.values) for square in oscillating]
        if own and all(own) and len(set(squares)) == len(squares):
            shapes = [shape for shape in own if shape]
            for shape, numbers in zip(shapes, found.shapes, strict=True):
                compare(shape, numbers)
    if response and not response.resonant:
        phasors = response.excitation.forcing
        forcing = [compact(real.subs({SWEEP: ONE})) for real, imaginary in phasors if not imaginary]
        if len(forcing) == len(phasors) and (
            parts := undamped_amplitudes(model, response.excitation.frequency, forcing)
        ):
            amplitudes = Amplitudes(*parts)
            compare([top / amplitudes.determinant for top in parts[0]], response.phasors())
    what = "the formulae differ from the numeric solution"
    checks = [close("vibration formulae", max(errors), 1e-7, what)] if errors else []
    return VibrationFormulae(squares, shapes, amplitudes), checks

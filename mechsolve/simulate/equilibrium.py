"""Finds the equilibria around a guess."""

from dataclasses import dataclass

import numpy as np
from sympy import Symbol

from mechsolve.algebra.numeric import UNDEFINED, compile_sums, evaluate, term_values
from mechsolve.derive.governing import Governing
from mechsolve.derive.linearization import LinearModel, linear_model, static_residuals
from mechsolve.model import dimensions as dim
from mechsolve.model.faults import Fault
from mechsolve.model.questions import Linearization
from mechsolve.simulate.dynamics import Array
from mechsolve.simulate.modes import Vibration, vibration

STARTS = 24
LONGEST_TURN = 0.3  # of a Newton step, in radians, so that it does not leap past a nearer root


@dataclass(frozen=True)
class Equilibrium:
    position: dict[Symbol, float]  # of every coordinate that is not prescribed
    model: LinearModel
    vibration: Vibration  # with made-up values where parameters are mere symbols


def linearized(
    equations: Governing, request: Linearization, position: dict[Symbol, float]
) -> Equilibrium:
    model = linear_model(equations, request, position)
    named = {model.point[q].expr: position[q] for q in position if model.point[q].symbols}
    return Equilibrium(position, model, vibration(model, equations.system.typical | named))


def equilibria(equations: Governing, request: Linearization) -> list[dict[Symbol, float]]:
    """Nearest first, by Newton's method from the guess and from seeded points around it.

    Its steps are the shortest that fit, so a coordinate on which no force depends stays put.
    """
    system = equations.system
    coordinates, values = equations.free, system.typical
    residuals = static_residuals(equations, request)
    slopes = [residual.diff(q) for residual in residuals for q in coordinates]
    function = compile_sums([*residuals, *slopes], coordinates, values, {})
    n = len(coordinates)
    turns = np.array([system.coordinates[q] == dim.ANGLE for q in coordinates])
    lengths = [v for s, v in values.items() if system.dimension_of(s) == dim.LENGTH and v]
    guess = np.array(
        [evaluate(request.about[q].value, values) if q in request.about else 0 for q in coordinates]
    )
    scale = np.where(turns, 1.0, max(map(abs, [*lengths, *guess[~turns]]), default=0) or 1.0)

    def newton(x: Array) -> Array | None:
        for _ in range(200):
            found = np.array(function(*x.tolist()))
            jacobian = found[n:].reshape(n, n) * scale
            step = np.linalg.lstsq(jacobian, -found[:n], rcond=1e-13)[0]
            x = x + step * scale / max(1, abs(step[turns]).max(initial=0) / LONGEST_TURN)
            if abs(step).max() < 1e-14:
                break
        point = values | dict(zip(coordinates, x.tolist(), strict=True))
        noise = 1e-12 * abs(jacobian).max()
        balanced = all(
            abs(sum(terms := term_values(r, point))) <= 1e-10 * sum(map(abs, terms)) + noise
            for r in residuals
        )
        state = dict.fromkeys(system.variables, 0.0) | point
        moving = (length for length in equations.positive if length.has(coordinates))
        possible = all(evaluate(length, state) > 0 for length in moving)
        return x if balanced and possible and abs(x / scale).max() < 1e6 else None

    felt = np.array([any(residual.has([q]) for residual in residuals) for q in coordinates])
    offsets = np.random.default_rng(0).uniform(-1, 1, (STARTS, n)) * scale * felt
    roots = []
    for start in (guess, *(guess + offsets * np.linspace(0.2, 3, STARTS)[:, None])):
        try:
            root = newton(start)
        except (*UNDEFINED, np.linalg.LinAlgError):
            continue
        if root is not None:
            roots.append(root)
    if not roots:
        raise Fault(
            "there is no equilibrium near the guess in `about`",
            "inputs are held at 0 unless `hold` gives them a value; check that something "
            "balances every weight and steady force",
            ("linearize", "about"),
        )
    roots.sort(key=lambda root: round(float(np.linalg.norm((root - guess) / scale)), 7))
    distinct: list[Array] = []
    for root in roots:
        gaps = [(root - other) / scale for other in distinct]
        apart = [np.where(turns, np.sin(gap / 2), gap) for gap in gaps]
        if all(abs(gap).max() > 1e-4 for gap in apart):
            # The others are named by their principal angles, where a whole turn changes nothing.
            principal = np.where(turns, np.pi - (np.pi - root + 1e-9) % (2 * np.pi) + 1e-9, root)
            again = newton(principal) if distinct else None
            distinct.append(again if again is not None and np.allclose(again, principal) else root)
    return [
        {q: 0.0 if abs(x) < 1e-12 else x for q, x in zip(coordinates, root.tolist(), strict=True)}
        for root in distinct
    ]

"""Finds the equilibria around a guess."""

from dataclasses import dataclass

import numpy as np
from sympy import Symbol

from mechsolve.algebra.numeric import UNDEFINED, compile_sums, evaluate, term_values
from mechsolve.algebra.sums import ZERO
from mechsolve.algebra.zero import exactly_zero
from mechsolve.derive.governing import Governing
from mechsolve.derive.linearization import LinearModel, linear_model, static_residuals
from mechsolve.derive.stability import stability_in_symbols
from mechsolve.model import dimensions as dim
from mechsolve.model.faults import Fault
from mechsolve.model.questions import Linearization
from mechsolve.model.trials import trial_values
from mechsolve.simulate.dynamics import Array
from mechsolve.simulate.modes import Vibration, vibration

STARTS, FEW_STARTS = 24, 6
NEAR = 0.5  # radians between a guess and an equilibrium that it can be taken to mean
MOST_TRIALS = 60
LONGEST_TURN = 0.3  # of a Newton step, in radians, so that it does not leap past a nearer root


@dataclass(frozen=True)
class Equilibrium:
    position: dict[Symbol, float]  # of every coordinate that is not prescribed
    model: LinearModel
    vibration: Vibration  # with made-up values where parameters are mere symbols


def linearized(
    equations: Governing,
    request: Linearization,
    position: dict[Symbol, float],
    values: dict[Symbol, float] | None = None,
) -> Equilibrium:
    model = linear_model(equations, request, position)
    named = {model.point[q].expr: position[q] for q in position if model.point[q].symbols}
    given = equations.system.values if values is None else values
    return Equilibrium(position, model, vibration(model, given | named))


def equilibrium_in_symbols(equations: Governing, request: Linearization) -> Equilibrium:
    """The one that the guess means, with values made up for which it exists and can vibrate.

    A guess that is an equilibrium for all values means itself. Any other means the most general
    one near it: a bead on a spinning hoop rides up, though it does so only if the spin is fast.
    """
    system, free = equations.system, equations.free
    guess = {q: request.about[q].value if q in request.about else ZERO for q in free}
    angles = [q for q in free if q in request.about and system.coordinates[q] == dim.ANGLE]
    statics = static_residuals(equations, request)
    alone = all(exactly_zero(system.expanded(row.subs(guess))) for row in statics) or not any(
        row.diff(q).has(free) for row in statics for q in free
    )
    tried: list[tuple[tuple[int, ...], Equilibrium]] = []
    faults = []
    for values in trial_values(system, MOST_TRIALS):
        try:
            position = equilibria(equations, request, values, 0 if alone else FEW_STARTS)[0]
            found = linearized(equations, request, position, values)
        except Fault as fault:
            faults.append(fault)
            continue
        model, small = found.model, found.vibration
        far = any(abs(position[q] - evaluate(guess[q], values)) > NEAR for q in angles)
        plain = sum(not value.symbols for value in model.point.values())
        rank = (far and not alone, 0 if alone else plain, not small.stable)
        tried.append(((*rank, -len(small.frequencies)), found))
        settled = stability_in_symbols(model.damping, model.stiffness, system.signs).stable
        if not any(rank[:2]) and (small.stable or (settled is False and len(free) == 1)):
            break
    if not tried:
        raise faults[0]
    return min(tried, key=lambda pair: pair[0])[1]


def equilibria(
    equations: Governing,
    request: Linearization,
    values: dict[Symbol, float],
    starts: int = STARTS,
) -> list[dict[Symbol, float]]:
    """Nearest first, by Newton's method from the guess and from seeded points around it.

    Its steps are the shortest that fit, so a coordinate on which no force depends stays put.
    """
    system = equations.system
    coordinates = equations.free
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
    offsets = np.random.default_rng(0).uniform(-1, 1, (starts, n)) * scale * felt
    roots = []
    for start in (guess, *(guess + offsets * np.linspace(0.2, 3, starts)[:, None])):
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

"""Small oscillations of a linkage: from Lagrange's equations, and again from the free bodies."""

import math
from dataclasses import dataclass

import numpy as np
from sympy import Symbol

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.rates import ddot, dot
from mechsolve.algebra.sums import ZERO, Sum
from mechsolve.algebra.tidy import compact
from mechsolve.algebra.trig import QUARTER
from mechsolve.algebra.zero import exactly_zero
from mechsolve.derive.linearization import without_time
from mechsolve.derive.loops.reduction import Reduction
from mechsolve.model.faults import Fault
from mechsolve.model.linkage import Linkage
from mechsolve.model.questions import Linearization
from mechsolve.simulate.loops.equilibrium import PATH, PRECISION, Reduced, Statics
from mechsolve.simulate.loops.instants import Solver
from mechsolve.simulate.loops.rows import Array, Rows, Values, least_squares
from mechsolve.simulate.modes import Vibration
from mechsolve.simulate.partitioned.engine import Engine
from mechsolve.verify.checks import Check, close
from mechsolve.verify.numeric import require_slopes

NUDGE, ALLOWED = 1e-5, 1e-6
Matrix = list[list[Sum]]


@dataclass(frozen=True)
class Oscillation:
    position: Values  # of every joint that is not prescribed
    ratios: Array  # δq of each of those, for each independent coordinate
    vibration: Vibration
    exact: dict[Symbol, Sum]  # the independent coordinates, if they are the same for any data
    formulae: list[Matrix]  # M, C and K, if the equations of motion have a closed form


def small_oscillations(
    engine: Engine, solver: Solver, reduction: Reduction | None
) -> tuple[Oscillation, Check]:
    linkage = solver.analysis.linkage
    if not linkage.independent:
        hint = "remove [linearize], or a coordinate from [motion]"
        raise Fault("every coordinate is prescribed, so nothing can vibrate", hint, ("linearize",))
    request = linkage.linearization or Linearization({}, {})
    statics = Statics(solver.analysis, engine, request)
    here = statics.nearest()
    values = solver.posed(statics.values_at(here))
    vibration = Vibration(values, *statics.matrices(here), PRECISION)
    units = statics.units[: statics.count]
    inertias = np.linalg.eigvalsh(vibration.mass * np.outer(units, units))
    if inertias[0] <= 1e-14 * inertias[-1]:
        hint = "keep another coordinate in `independent`, or give the links a mass"
        raise Fault("a small motion about this equilibrium has no inertia", hint, PATH)
    held = {name: ZERO for name in linkage.variables if name not in linkage.coordinates}
    held |= dict.fromkeys([*linkage.motion, *solver.analysis.forces], ZERO)
    held |= {name: setting.value for name, setting in request.hold.items()}
    exact, formulae = _formulae(linkage, reduction, held, values) if reduction else ({}, [])
    position = {q: 0.0 if abs(values[q]) < 1e-12 else values[q] for q in statics.free}
    found = Oscillation(position, here.ratios, vibration, exact, formulae)
    variables = [*statics.free, *map(dot, statics.free)]
    require_slopes(statics.rows, variables, values | position, here.scale or 1)
    error = _error(found, statics, here, solver, NUDGE)
    if error > ALLOWED:  # a contact's whole depth may be a few steps
        error = min(error, _error(found, statics, here, solver, NUDGE / 300))
    return found, close(
        "linearisation", error, ALLOWED, "it differs from the free bodies' equations"
    )


def _formulae(
    linkage: Linkage, reduction: Reduction, held: dict[Symbol, Sum], values: Values
) -> tuple[dict[Symbol, Sum], list[Matrix]]:
    kept = linkage.independent
    rows = [without_time(reduction.equations[q].residual) for q in kept]
    if linkage.motion or any(row.has(linkage.dependent) for row in rows):
        return {}, []
    exact = {
        q: QUARTER * round(values[q] / (math.pi / 2)) * (not linkage.coordinates[q].length)
        for q in kept
    }
    there = all(abs(evaluate(exact[q], {}) - values[q]) < 1e-9 for q in kept)
    if not there or not all(exactly_zero(linkage.expanded(r.subs(held | exact))) for r in rows):
        exact = {}
    return exact, [
        [[compact(row.diff(order(q)).subs(held | exact)) for q in kept] for row in rows]
        for order in (ddot, dot, lambda q: q)
    ]


def _error(
    found: Oscillation, statics: Statics, here: Reduced, solver: Solver, nudge: float
) -> float:
    """Against central differences of the accelerations that the free bodies give."""
    analysis, vibration, kept = (
        solver.analysis,
        found.vibration,
        solver.analysis.linkage.independent,
    )
    frictions = list(analysis.tree.names.frictions.values())
    unknowns = [name for name in solver.unknowns if name not in frictions]
    residuals = [*analysis.balances, *analysis.residuals("acceleration")]
    rows = Rows(list(map(without_time, residuals)), unknowns)
    units = statics.units[: len(kept)]

    def accelerations(shift: Array, rates: Array) -> Array:
        values = solver.posed(statics.values_at(statics.moved(here, shift) or here))
        values |= dict(zip(map(dot, kept), rates.tolist(), strict=True))
        solved = least_squares(rows.at(values | solver.rates.solved(values)), solver.redundancy)
        return solved.unknowns[[unknowns.index(ddot(q)) for q in kept]] / units

    # A square-law drag spoils a central difference in proportion to the step, so rates step less.
    steps, slow = np.diag(nudge * units), 1e-3
    by_shift = [(accelerations(s, 0 * s) - accelerations(-s, 0 * s)) / 2 / nudge for s in steps]
    by_rate = [
        (accelerations(0 * s, s) - accelerations(0 * s, -s)) / 2 / nudge / slow
        for s in steps * slow
    ]
    differences = np.transpose([*by_shift, *by_rate])
    linear = -np.linalg.solve(vibration.mass, np.hstack([vibration.stiffness, vibration.damping]))
    linear *= np.outer(1 / units, [*units, *units])
    scale = max(abs(linear).max(), here.scale / abs(vibration.mass * np.outer(units, units)).max())
    errors = [abs(differences - linear).max(), abs(accelerations(0 * units, 0 * units)).max()]
    matrices = (vibration.mass, vibration.damping, vibration.stiffness)
    for formulae, matrix in zip(found.formulae, matrices, strict=False):
        numbers = np.array([[evaluate(entry, vibration.values) for entry in r] for r in formulae])
        errors.append(abs(np.linalg.solve(vibration.mass, numbers - matrix)).max())
    return float(max(errors) / (scale or 1))

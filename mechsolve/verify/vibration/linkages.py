"""Small oscillations of a linkage: from Lagrange's equations, and again from the free bodies."""

from collections.abc import Mapping
from functools import partial

import numpy as np
from sympy import Symbol

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.rates import ddot, dot
from mechsolve.derive.loops.reduction import Reduction
from mechsolve.derive.nominal import constant_part
from mechsolve.simulate.equilibrium import Equilibrium
from mechsolve.simulate.isolator import Isolator
from mechsolve.simulate.loops.instants import Solver
from mechsolve.simulate.loops.rows import Array, Rows, least_squares
from mechsolve.simulate.loops.statics import LinkageStatics, Reduced
from mechsolve.simulate.partitioned.engine import Engine
from mechsolve.verify.checks import Check, close
from mechsolve.verify.vibration.slopes import check_linear, require_slopes
from mechsolve.verify.vibration.solution import (
    Solved,
    has_nonlinear_damping,
    requested,
    small_motions,
)

NUDGE, ALLOWED = 1e-5, 1e-6


def of_linkage(
    engine: Engine,
    solver: Solver,
    reduction: Reduction | None,
    start: Mapping[Symbol, float] | None,
    needed: bool = False,
) -> Solved | None:
    linkage = solver.analysis.linkage
    if (request := requested(linkage, needed)) is None:
        return None
    statics = LinkageStatics(solver, engine, reduction, request)
    given = any(name in linkage.initial for q in statics.free for name in (q, dot(q)))
    return small_motions(
        statics,
        partial(_check, statics),
        start if given else None,
        has_nonlinear_damping(linkage),
        "harmonic" in (linkage.find or ()),
        Isolator(engine.mechanism, statics.relations),
    )


def _check(statics: LinkageStatics, about: Equilibrium, here: Reduced) -> Check:
    variables = [*statics.joints, *map(dot, statics.joints)]
    require_slopes(statics.rows, variables, about.vibration.values | about.position, here.size or 1)
    if equations := statics.equations:  # the formulae, with their forcing
        check = check_linear(list(equations.residuals.values()), equations.time_functions, about)
        if not check.passed:
            return check
    error = _error(about, statics, here, NUDGE)
    if error > ALLOWED:  # a contact's whole depth may be a few steps
        error = min(error, _error(about, statics, here, NUDGE / 300))
    return close("linearisation", error, ALLOWED, "it differs from the free bodies' equations")


def _error(about: Equilibrium, statics: LinkageStatics, here: Reduced, nudge: float) -> float:
    """Against central differences of the accelerations that the free bodies give."""
    solver, vibration, kept = statics.solver, about.vibration, about.free
    analysis = solver.analysis
    frictions = list(analysis.tree.names.frictions.values())
    unknowns = [name for name in solver.unknowns if name not in frictions]
    residuals = [*analysis.balances, *analysis.residuals("acceleration")]
    rows = Rows(list(map(constant_part, residuals)), unknowns)
    units = statics.scales

    def accelerations(shift: Array, rates: Array) -> Array:
        values = statics.values_at(statics.at(here.position + shift, here) or here)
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
    scale = max(abs(linear).max(), here.size / abs(vibration.mass * np.outer(units, units)).max())
    errors = [abs(differences - linear).max(), abs(accelerations(0 * units, 0 * units)).max()]
    matrices = (vibration.mass, vibration.damping, vibration.stiffness)
    model = about.model
    closed = (model.mass, model.damping, model.stiffness) if model else ()
    for formulae, matrix in zip(closed, matrices, strict=False):
        numbers = np.array([[evaluate(entry, vibration.values) for entry in r] for r in formulae])
        errors.append(abs(np.linalg.solve(vibration.mass, numbers - matrix)).max())
    return float(np.max(errors) / (scale or 1))

"""An arm's equilibria and its small motions about them, with the checks on those."""

import math
from contextlib import suppress
from typing import NamedTuple

import numpy as np
from sympy import Symbol

from mechsolve.algebra.functions import Sign, Step
from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.rates import TIME, ddot, dot, with_rates
from mechsolve.algebra.sums import inside
from mechsolve.derive.arms import numbers
from mechsolve.derive.arms.driven import Driven
from mechsolve.derive.arms.steady import Tilt, tilt_of
from mechsolve.model.faults import Fault
from mechsolve.model.questions import Linearization
from mechsolve.numerics.trees.tree import Array
from mechsolve.simulate.arms.dynamics import ArmDynamics
from mechsolve.simulate.arms.small import Statics, numeric_equilibrium
from mechsolve.simulate.equilibrium import (
    Equilibrium,
    equilibria,
    equilibrium_in_symbols,
    linearized,
)
from mechsolve.verify.checks import Check, close
from mechsolve.verify.numeric import check_linear, require_slopes

MOST_EQUILIBRIA = 4  # more than this are a continuum, or too many to list


class SmallMotions(NamedTuple):
    equilibria: tuple[Equilibrium, ...]  # the one asked for comes first
    tilt: Tilt | None  # the first in closed form
    checks: list[Check]


def small_motions(
    dynamics: ArmDynamics, driven: Driven | None, request: Linearization
) -> SmallMotions:
    return _in_formulae(dynamics, driven, request) if driven else _in_numbers(dynamics, request)


def _in_numbers(dynamics: ArmDynamics, request: Linearization) -> SmallMotions:
    statics = Statics(dynamics, request)
    about = numeric_equilibrium(statics)
    _refuse_jumps(dynamics, about)
    values = statics.values(np.array(list(about.position.values())))
    scale = max(abs(matrix).max() for matrix in (about.vibration.mass, about.vibration.stiffness))
    require_slopes(statics.efforts, with_rates(statics.free), values, scale)
    return SmallMotions((about,), None, [_check_numeric(statics, about)])


def _in_formulae(dynamics: ArmDynamics, driven: Driven, request: Linearization) -> SmallMotions:
    arm = driven.arm
    angles = [
        link.coordinate for link in arm.links if link.revolute and link.coordinate in driven.rows
    ]
    equations = driven.governing
    others: list[dict[Symbol, float]] = []
    if arm.has_numbers:
        first, *others = equilibria(equations, request, arm.values)
        dynamics.require_inertia_at(first, request)
        found = [linearized(equations, request, first)]
    else:
        found = [equilibrium_in_symbols(equations, request)]
        first = found[0].position
    # A spring or a controller can balance a joint many turns away, which nobody means.
    others = [own for own in others if all(abs(own[q] - first[q]) < math.tau for q in angles)]
    _refuse_jumps(dynamics, found[0])
    if len(others) < MOST_EQUILIBRIA and len(first) <= 2:
        with suppress(Fault):
            found += [linearized(equations, request, position) for position in others]
    checks = [check_linear(equations.residuals, found)]
    if tilt := tilt_of(found[0].model, found[0].vibration.values):
        checks.append(_check_tilt(tilt, found[0]))
    return SmallMotions(tuple(found), tilt, checks)


def _refuse_jumps(dynamics: ArmDynamics, about: Equilibrium) -> None:
    """An effort that jumps at the equilibrium has no linear form."""
    known = about.vibration.values
    held = {name: evaluate(value, known) for name, value in about.model.held.items()}
    values = {TIME: 0.0} | known | held | about.position
    for q, effort in dynamics.drive.efforts.items():
        for test in map(inside, effort.subs(dynamics.arm.ties).expr.atoms(Sign, Step)):
            if test.has(with_rates(about.position)) and abs(evaluate(test, values)) < 1e-9:
                hint = "give dry friction as the link's `coulomb`, or remove [linearize]"
                message = "this effort jumps at the equilibrium, so it cannot be linearised"
                raise Fault(message, hint, ("efforts", q.name))


def _check_tilt(tilt: Tilt, about: Equilibrium) -> Check:
    """Against the angle that Newton's method found, and the roots of the numeric matrices."""
    found = about.vibration
    wave = getattr(np, tilt.function)(found.values[tilt.angle])
    errors = [abs(evaluate(tilt.value, found.values) - wave)]
    if tilt.square is not None:
        # The roots are ±iω and zeros; one damped coordinate has roots whose product is ω².
        roots = found.roots
        square = (np.prod(roots) if len(roots) == 2 else -np.sum(roots**2) / 2).real
        errors.append(abs(evaluate(tilt.square, found.values) - square) / (abs(square) + 1e-3))
    return close("closed forms", max(errors), 1e-7, "the formulae differ from the numbers")


def _check_numeric(statics: Statics, about: Equilibrium) -> Check:
    """The recursion's M, C and K against central differences of Lagrange's equations."""
    arm, found, step = statics.dynamics.arm, about.vibration, 1e-5
    values = statics.values(np.array(list(about.position.values())))

    rows = [arm.independent.index(joint) for joint in statics.dynamics.free]
    dry = numbers.terms_at(arm, values).dry  # it keeps this value, having no slope

    def residual(at: dict) -> Array:
        terms = numbers.terms_at(arm, at)
        return (terms.torques - terms.dry + dry)[rows] - [evaluate(e, at) for e in statics.efforts]

    errors = [abs(residual(values)).max()]
    directions = np.random.default_rng(0).uniform(-1, 1, (2, len(statics.free)))
    for order, matrix in ((ddot, found.mass), (dot, found.damping), (lambda q: q, found.stiffness)):
        for direction in directions:
            moves = dict(zip(map(order, statics.free), direction * step, strict=True))
            ahead, behind = (
                residual(values | {s: values[s] + sign * move for s, move in moves.items()})
                for sign in (1, -1)
            )
            errors.append(abs((ahead - behind) / (2 * step) - matrix @ direction).max())
    scale = max(abs(matrix).max() for matrix in (found.mass, found.damping, found.stiffness))
    # Differences with this step are good to about its square, and to rounding over it.
    return close(
        "linearisation", max(errors) / scale, 1e-7, "the linear equations differ from Lagrange's"
    )

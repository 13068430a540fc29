"""An arm's equilibria and its small motions about them, with the checks on those."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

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
from mechsolve.numerics.trees.tree import Array
from mechsolve.simulate.arms.dynamics import ArmDynamics
from mechsolve.simulate.arms.statics import ArmStatics
from mechsolve.simulate.equilibrium import Equilibrium
from mechsolve.simulate.statics import FormulaStatics
from mechsolve.verify.checks import Check, close
from mechsolve.verify.vibration.slopes import check_linear, require_slopes
from mechsolve.verify.vibration.solution import Solved, nonlinear_in_rates, small_motions


class _ArmFormulae(FormulaStatics):
    """It names the joint that has no inertia, where the equations are singular."""

    dynamics: ArmDynamics | None = None

    def linearized(self, trial: Any) -> Equilibrium:
        if self.dynamics and self.system.has_numbers:
            held = {name: evaluate(value, self.values) for name, value in self.nominal.held.items()}
            self.dynamics.require_inertia_at(held | trial.point)
        return super().linearized(trial)


def of_arm(dynamics: ArmDynamics, driven: Driven | None) -> Solved | None:
    arm, drive = dynamics.arm, dynamics.drive
    if (request := drive.linearization) is None or not (driven or arm.has_numbers):
        return None
    statics: ArmStatics | _ArmFormulae
    if driven:
        statics = _ArmFormulae(driven.governing, request)
        statics.dynamics = dynamics
    else:
        statics = ArmStatics(dynamics, request)

    def check(about: Equilibrium, _: object) -> Check:
        _refuse_jumps(dynamics, about)
        if isinstance(statics, ArmStatics):
            return _check_numeric(statics, about)
        equations = statics.governing
        return check_linear(list(equations.residuals.values()), equations.time_functions, about)

    nonlinear = nonlinear_in_rates(drive.efforts.values(), arm)
    harmonic = "harmonic" in (arm.find or ())
    small, checks = small_motions(statics, check, _start(dynamics), nonlinear, harmonic)
    about = small.about
    if about.model and (tilt := tilt_of(about.model, about.vibration.values)):
        return replace(small, tilt=tilt), [*checks, _check_tilt(tilt, about)]
    return small, checks


def _start(dynamics: ArmDynamics) -> Mapping[Symbol, float] | None:
    arm, initial = dynamics.arm, dynamics.drive.initial
    if not (initial and arm.has_numbers):
        return None
    given = {name: evaluate(setting.value, arm.values) for name, setting in initial.items()}
    return dict.fromkeys(with_rates(arm.coordinates), 0.0) | given


def _refuse_jumps(dynamics: ArmDynamics, about: Equilibrium) -> None:
    """An effort that jumps at the equilibrium has no linear form."""
    known = about.vibration.values
    held = {name: evaluate(value, known) for name, value in about.nominal.held.items()}
    values = {TIME: 0.0} | known | held | about.position
    for q, effort in dynamics.drive.efforts.items():
        for test in map(inside, effort.subs(dynamics.arm.mimics).expr.atoms(Sign, Step)):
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


def _check_numeric(statics: ArmStatics, about: Equilibrium) -> Check:
    """The recursion's M, C and K against central differences of Lagrange's equations."""
    arm, found, step = statics.dynamics.arm, about.vibration, 1e-5
    values = statics.values(np.array(list(about.position.values())))

    firmest = max(abs(matrix).max() for matrix in (found.mass, found.stiffness))
    require_slopes(statics.efforts, with_rates(statics.free), values, firmest)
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

"""Compares the author's formulae with an arm's motion, in random states."""

import random
from collections.abc import Iterator
from dataclasses import replace

from sympy import Symbol

from mechsolve.algebra.numeric import UNDEFINED, term_values
from mechsolve.algebra.rates import TIME, dot
from mechsolve.algebra.sums import Sum
from mechsolve.derive.arms.symbolic import any_state
from mechsolve.model.quantities import typical_values
from mechsolve.simulate.arms.dynamics import ArmDynamics
from mechsolve.verify.arms.motion import ArmMotion

STATES = 8
Values = dict[Symbol, float]


def _states(motion: ArmMotion) -> Iterator[Values]:
    """Solved by the recursion. Half have other values of the parameters that the author named."""
    arm = motion.arm
    duration = motion.drive.simulation.duration if motion.drive.simulation else 1.0
    for seed in range(STATES):
        chance, parameters = random.Random(seed), dict(arm.parameters)
        for name, own in parameters.items():
            if seed >= STATES // 2 and own.definition is None and not own.made_up:
                value = (arm.typical[name] or 0.5) * chance.uniform(0.8, 1.2)
                parameters[name] = replace(own, value=value)
            elif own.definition is not None:
                parameters[name] = replace(own, value=None)
        try:
            dynamics = ArmDynamics(arm, motion.drive, typical_values(parameters))
            at = dynamics.loading(chance.uniform(0, duration), dynamics.state(any_state(arm, seed)))
            yield dynamics.with_efforts(dynamics.worked(at, dynamics.modes(at))[0])
        except (*UNDEFINED, FloatingPointError):
            continue


def refute(motion: ArmMotion, name: Symbol, claim: Sum) -> str | None:
    """A formula must hold in every state, at every time."""
    compared = False
    for values in _states(motion):
        try:
            terms = term_values(claim, values)
        except UNDEFINED:
            continue
        compared, right = True, values[name]
        if not abs(sum(terms) - right) <= 1e-8 * max(map(abs, [right, *terms])) + 1e-12:
            arm, free = motion.arm, motion.drive.free(motion.arm)
            changed = [
                s
                for s, own in arm.parameters.items()
                if own.definition is None and values[s] != own.value
            ]
            shown = ", ".join(
                f"{s} = {values[s]:.6g}" for s in (*changed, TIME, *free, *map(dot, free))
            )
            return f"at {shown} it is {right:.6g}, and yours is {sum(terms):.6g} (SI units)"
    return None if compared else "yours has no value in any state that was tried"

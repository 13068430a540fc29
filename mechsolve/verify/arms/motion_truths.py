"""The right answers about an arm's motion."""

import random
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from sympy import Symbol

from mechsolve.algebra.numeric import UNDEFINED, evaluate, term_values
from mechsolve.algebra.rates import TIME, ddot, dot
from mechsolve.algebra.sums import Sum
from mechsolve.derive.arms.driven import Driven
from mechsolve.derive.arms.symbolic import any_state
from mechsolve.model import dimensions as dim
from mechsolve.model.quantities import typical_values
from mechsolve.simulate.arms.dynamics import ArmDynamics
from mechsolve.simulate.arms.extremes import peak_effort
from mechsolve.verify.arms.motion import ArmMotion
from mechsolve.verify.truths import Right, Truth, linear_truths

STATES = 8
Values = dict[Symbol, float]


def motion_truths(motion: ArmMotion) -> dict[str, Right]:
    arm, run = motion.arm, motion.run
    instant = motion.dynamics.with_efforts(motion.worked.now) if motion.worked else None
    found: dict[str, Right] = {}

    def general(name: Symbol, dimension: dim.Dimension) -> Truth:
        number = instant[name] if instant else None
        return Truth(dimension, number, refute=partial(_refute, motion, name))

    for j, (q, unit) in enumerate(arm.coordinates.items()):
        found[ddot(q).name] = general(ddot(q), unit * dim.RATE**2)
        driven = q in motion.drive.motion or q in arm.ties
        if driven:
            found[f"drives.{q}"] = general(arm.efforts[j], dim.ENERGY / unit)
        if run:
            end = run.at(run.settings.duration)
            for name, value, order in ((q, end.q[j], 0), (dot(q), end.rates[j], 1)):
                found[f"final.{name}"] = Truth(unit * dim.RATE**order, value, values=arm.values)
        if run and (driven or q in motion.drive.efforts):
            peak = abs(peak_effort(run, j).value)
            found[f"peak_efforts.{q}"] = Truth(dim.ENERGY / unit, peak, values=arm.values)
    for j, ends in motion.drive_ranges.items():
        found[f"drive_ranges.{arm.links[j].coordinate}"] = ends.truth(arm)
    for name, (unit, values) in motion.at_times.items():
        found[f"at_times.{name}"] = [Truth(unit, value, values=arm.values) for value in values]
    if motion.driven and not motion.driven.rows:
        found |= _prescribed(motion.driven, instant)
    if motion.equilibria:
        linear = linear_truths(arm, motion.equilibria[0], {})
        if motion.driven is None:
            linear = {key: _without_formula(right) for key, right in linear.items()}
        linear["linear_mass_matrix"] = linear.pop("mass_matrix")
        found |= linear
    return found


def _prescribed(driven: Driven, start: Values | None) -> dict[str, Right]:
    """Functions of time alone, so a wrong answer can be told term by term."""
    functions = driven.drive.time_functions(driven.arm)

    def truth(value: Sum, dimension: dim.Dimension) -> Truth:
        number = evaluate(value, start) if start else None
        return Truth(dimension, number, driven.in_time(value), functions)

    found: dict[str, Right] = {}
    units = (dim.RATE, dim.RATE**2, dim.ACCELERATION)
    joints = zip(driven.efforts.items(), driven.arm.efforts, driven.link_motions, strict=True)
    for (q, effort), drive, own in joints:
        # The formula leaves out the dry friction of a joint that starts from rest.
        moving = truth(effort, dim.ENERGY / driven.arm.coordinates[q])
        found[f"drives.{q}"] = replace(moving, number=start[drive] if start else None)
        for name, vector, unit in zip(own._fields, own, units, strict=True):
            found[f"{name}.{q}"] = [truth(part, unit) for part in vector]
    return found


def _without_formula(right: Right) -> Right:
    """Matrices that were found in numbers hold only for the given values."""
    if isinstance(right, list):
        return [_without_formula(part) for part in right]
    return replace(right, formula=None) if isinstance(right, Truth) else right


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


def _refute(motion: ArmMotion, name: Symbol, claim: Sum) -> str | None:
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

"""Starts a motion from rest under a force of given power, which is unbounded at that instant.

The speed then grows as √t. The motion is begun a moment later, at a speed too small to matter.
"""

import numpy as np

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.rates import TIME, dot
from mechsolve.derive.derivation import Derivation
from mechsolve.model.faults import Fault
from mechsolve.model.forces import Applied
from mechsolve.numerics.steppers import Array

FIRST_SPEED = 1e-5  # m/s or rad/s; the energy that it adds goes with its square


def first_rates(derivation: Derivation) -> Array:
    """What to add to the rates that the file gives: nothing, unless such a force is at rest."""
    mechanism, method = derivation.mechanism, derivation.lagrange
    free = mechanism.independent
    added = np.zeros(len(free))
    start = {name: mechanism.initial_value(name) for q in free for name in (q, dot(q))}
    values = mechanism.values | {TIME: mechanism.start_time}
    for index, force in enumerate(mechanism.forces):
        if not isinstance(force, Applied) or force.power is None:
            continue
        for name, own in (start | mechanism.time_functions).items():
            values[name] = evaluate(own, values)
        speed = force.speed(method.configuration).subs(method.relations)
        if (now := evaluate(speed, values)) < 0:
            hint = "turn its direction round, or change the sign of the rate in [initial]"
            message = f"this {force.kind} of given power starts by moving backward"
            raise Fault(message, hint, ("forces", index))
        slopes = np.array([evaluate(speed.diff(dot(q)), values) for q in free])
        if now == 0 and slopes.any():
            mass = [[evaluate(entry, values) for entry in row] for row in derivation.mass]
            way = np.linalg.solve(mass, slopes)
            added += FIRST_SPEED * way / (slopes @ way)
    return added


def unbounded() -> Fault:
    hint = "ask about a later moment, with `when`; or give it a speed in [initial]"
    return Fault("a force of given power is unbounded as the motion starts from rest", hint)

"""The jump of the generalised momenta ∂T/∂q′, with a multiplier for each impulse, in numbers.

Every joint has its play, whose multipliers are the joint's impulse.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sympy import Symbol

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.rates import dot
from mechsolve.algebra.sums import Sum
from mechsolve.derive.lagrange.configuration import Configuration, Released
from mechsolve.model.blows import Blow
from mechsolve.model.joints import Rough
from mechsolve.model.mechanism import Mechanism
from mechsolve.numerics.redundant import balanced_solution

Array = NDArray[np.floating]
Values = Mapping[Symbol, float]


class Jumped(NamedTuple):
    rates: dict[Symbol, float]
    blows: list[float]
    constraints: list[float]  # by equation
    joints: dict[str, complex]  # with friction, and with the drive
    energy_lost: float


class _Inertia:
    """T = ½ Σ inertia × speed², over each body's two velocities and its turning."""

    def __init__(self, system: Configuration, values: Values) -> None:
        self.values = dict.fromkeys(getattr(system, "closing", ()), 0.0) | dict(values)
        self.rates = [dot(q) for q in system.coordinates]
        speeds, inertias = [], []
        for name, body in sorted(system.mechanism.bodies.items()):
            velocity = system.velocity(body.com)
            speeds += [velocity.x, velocity.y, system.rate(system.angle(name))]
            inertias += [body.shape.mass, body.shape.mass, body.shape.inertia]
        self.inertias = np.array([evaluate(own, values) for own in inertias])
        self.jacobian = self.slopes(speeds)
        self.state = np.array([self.values[name] for name in self.rates])

    def slopes(self, speeds: Sequence[Sum]) -> Array:
        rows = [[evaluate(own.diff(name), self.values) for name in self.rates] for own in speeds]
        return np.array(rows).reshape(len(speeds), len(self.rates))

    def energy(self, rates: Array) -> float:
        return float(self.inertias @ (self.jacobian @ rates) ** 2 / 2)


def jumped(
    stages: tuple[Mechanism, Mechanism],
    values: tuple[Values, Values],
    blows: Sequence[Blow],
    frictions: Mapping[str, float],
    shifts_mass: bool,
) -> Jumped:
    """From the stage before and the stage after. `frictions` has the rough joints' impulses."""
    after, earlier, system = stages[1], Configuration(stages[0]), Released(stages[1])
    old, new = _Inertia(earlier, values[0]), _Inertia(system, values[1])
    mass = new.jacobian.T @ (new.inertias[:, None] * new.jacobian)
    momenta = old.inertias * (old.jacobian @ old.state)
    before = new.jacobian.T @ momenta
    free = [new.rates.index(dot(q)) for q in after.coordinates if q not in after.motion]
    if shifts_mass:  # the momentum of each coordinate is that of the old shape
        own = dict(zip(old.rates, old.jacobian.T @ momenta, strict=True))
        before[free] = [own[new.rates[index]] for index in free]
    for name, size in frictions.items():
        body = after.bodies[name]
        assert isinstance(body.joint, Rough)
        before -= size * new.slopes([body.joint.slip(body.shape)])[0]

    held = [-system.rate(own.violation(system)) for own in after.constraint_equations]
    works = new.slopes([*(blow.separation(system) for blow in blows), *held])
    laws = new.slopes([*(blow.measured.separation(system) for blow in blows), *held])
    given = new.state.copy()  # the prescribed rates
    given[free] = 0
    count = len(free)
    matrix = np.block(
        [
            [mass[np.ix_(free, free)], -works[:, free].T],
            [laws[:, free], np.zeros((len(works), len(works)))],
        ]
    )
    load = np.append((before - mass @ given)[free], -laws @ given)
    for row, blow in enumerate(blows, count):
        if blow.size is not None:
            matrix[row], load[row] = np.eye(len(load))[row], evaluate(blow.size, values[1])
        elif blow.restitution is not None:
            load[row] -= evaluate(blow.restitution * blow.separation(earlier), values[0])
        elif blow.speed is not None:
            load[row] += evaluate(blow.speed, {**values[1], **values[0]})
    solution = balanced_solution(matrix, load)[0]

    rates, multipliers = given, solution[count:]
    rates[free] = solution[:count]
    forces = dict(zip(new.rates, mass @ rates - before - works.T @ multipliers, strict=True))
    return Jumped(
        {new.rates[index]: float(rates[index]) for index in free},
        multipliers[: len(blows)].tolist(),
        multipliers[len(blows) :].tolist(),
        {name: complex(forces[dot(u)], forces[dot(v)]) for name, (u, v) in system.play.items()},
        old.energy(old.state) - new.energy(rates),
    )

"""Equilibrium and linear equations in numbers, for an arm that has no formulae."""

from dataclasses import replace

import numpy as np
from sympy import Symbol

from mechsolve.algebra.numeric import UNDEFINED, evaluate
from mechsolve.algebra.rates import TIME, dot
from mechsolve.algebra.sums import ZERO, Sum, exact
from mechsolve.derive.arms.numbers import state_of
from mechsolve.derive.linearization import LinearModel, without_time
from mechsolve.model.faults import Fault
from mechsolve.model.questions import Linearization
from mechsolve.numerics.trees.lagrange import STEP
from mechsolve.numerics.trees.recursion import recurse
from mechsolve.numerics.trees.tree import Array
from mechsolve.simulate.arms.dynamics import ArmDynamics
from mechsolve.simulate.equilibrium import LONGEST_TURN, Equilibrium
from mechsolve.simulate.modes import vibration

STARTS, ITERATIONS = 6, 60
PRECISION = 1e-12  # of the entries of M, C and K
_WHERE = ("linearize", "about")


class Statics:
    """The efforts that the free joints lack, by inverse dynamics, near a state of steady motion."""

    def __init__(self, dynamics: ArmDynamics, request: Linearization) -> None:
        self.dynamics, arm = dynamics, dynamics.arm
        self.free, self.request = dynamics.drive.free(arm), request
        given = {name: setting.value for name, setting in (request.about | request.hold).items()}
        self.held = {
            s: given.get(s, ZERO) for s in sorted(arm.variables - {TIME, *self.free}, key=str)
        }
        self.guess = np.array([evaluate(given.get(q, ZERO), dynamics.values) for q in self.free])
        self.efforts = [without_time(dynamics.drive.net_effort(arm, q)) for q in self.free]

    def values(self, position: Array) -> dict[Symbol, float]:
        known = self.dynamics.values
        held = {name: evaluate(value, known) for name, value in self.held.items()}
        return {**known, **held, **dict(zip(self.free, position.tolist(), strict=True))}

    def needed(self, state: Array) -> Array:
        rig = self.dynamics.rig
        q, rates, accelerations = map(rig.tree.tied, state, range(3))
        efforts = recurse(rig.tree, q, rates, accelerations, range(len(q))).efforts
        rubbing = rig.viscous * rates + rig.coulomb * np.sign(rates.real)
        return (efforts + rubbing)[self.dynamics.free]

    def residual(self, values: dict[Symbol, float]) -> Array:
        applied = [evaluate(effort, values) for effort in self.efforts]
        return self.needed(np.array(state_of(self.dynamics.arm, values))) - applied

    def slopes(self, values: dict[Symbol, float], order: int) -> Array:
        """Against the coordinates, their rates or their accelerations: K, C or M."""
        columns = []
        for joint, q in zip(self.dynamics.free, self.free, strict=True):
            state = np.array(state_of(self.dynamics.arm, values), dtype=complex)
            state[order, joint] += 1j * STEP
            slopes = [e.diff(dot(q) if order else q) if order < 2 else ZERO for e in self.efforts]
            columns.append(self.needed(state).imag / STEP - [evaluate(s, values) for s in slopes])
        return np.array(columns).T


def numeric_equilibrium(statics: Statics) -> Equilibrium:
    position = _nearest_root(statics)
    position = np.where(abs(position) > 1e-12, position, 0.0)
    values = statics.values(position)
    _require_steady(statics, values)
    found = dict(zip(statics.free, position.tolist(), strict=True))
    statics.dynamics.require_inertia_at(found, statics.request)
    stiffness, damping, mass = (statics.slopes(values, order) for order in range(3))
    # Rounding alone would make a neutral joint stable or unstable. The efforts in a general state,
    # and a rate of 1/s, give a scale to a matrix that is nothing but rounding.
    weights = abs(statics.needed(np.array(state_of(statics.dynamics.arm, values)) + 0.37)).max()
    for matrix, floor in ((stiffness, weights), (damping, abs(mass).max()), (mass, 0)):
        matrix[abs(matrix) <= PRECISION * max(abs(matrix).max(), floor)] = 0
    M, C, K = (
        [list(map(exact, row)) for row in matrix.tolist()] for matrix in (mass, damping, stiffness)
    )
    point: dict[Symbol, Sum] = {q: exact(value) for q, value in found.items()}
    model = LinearModel(statics.held, [], point, {}, M, C, K, [ZERO] * len(point))
    linear = vibration(model, dict(statics.dynamics.values))
    return Equilibrium(found, model, replace(linear, precision=PRECISION, probe=None))


def _nearest_root(statics: Statics) -> Array:
    """From the guess; failing that, from seeded points around it."""
    felt = abs(statics.slopes(statics.values(statics.guess + 0.37), 0)).max(axis=0)
    offsets = np.random.default_rng(0).uniform(-1, 1, (STARTS, len(felt)))
    for start in (statics.guess, *(statics.guess + offsets * (felt > 1e-12 * felt.max()))):
        try:
            if (root := _newton(statics, start)) is not None:
                return root
        except (*UNDEFINED, np.linalg.LinAlgError):
            continue
    hint = "give a closer guess, and check that an effort or a prescribed motion holds each weight"
    raise Fault("there is no equilibrium near the guess in `about`", hint, _WHERE)


def _newton(statics: Statics, position: Array) -> Array | None:
    """Its steps are the shortest that fit, so a coordinate that no force depends on stays put."""
    for _ in range(ITERATIONS):
        values = statics.values(position)
        residual, slopes = statics.residual(values), statics.slopes(values, 0)
        step = np.linalg.lstsq(slopes, -residual, rcond=1e-10)[0]
        position = position + step / max(1, abs(step).max() / LONGEST_TURN)
        if abs(step).max() < 1e-12:
            return position if abs(residual).max() <= 1e-10 * abs(slopes).max() + 1e-14 else None
    return None


def _require_steady(statics: Statics, values: dict[Symbol, float]) -> None:
    scale = abs(statics.slopes(values, 0)).max() + 1e-5
    for q in statics.dynamics.arm.coordinates:
        if (
            values[dot(q)]
            and abs(statics.residual(values | {q: values[q] + 1})).max() > 1e-9 * scale
        ):
            message = f"the efforts change with {q}, so it cannot keep a constant rate in balance"
            raise Fault(message, f"linearise with {dot(q)} = 0", ("linearize",))

"""The forces on the independent coordinates near a state, and their slopes by differences."""

from collections.abc import Callable, Mapping
from itertools import pairwise

import numpy as np
from sympy import Symbol

from mechsolve.algebra.rates import ddot, dot
from mechsolve.algebra.switches import switches
from mechsolve.derive.linearization import kink_at_equilibrium
from mechsolve.model.fields import Law
from mechsolve.model.mechanism import Mechanism
from mechsolve.numerics.eigen import entrywise
from mechsolve.numerics.partitioning.system import Array
from mechsolve.simulate.partitioned.engine import Engine
from mechsolve.simulate.partitioned.snapshot import Snapshot

NUDGE = 2e-5  # of a coordinate, in pure numbers, for a derivative
PRECISION = 1e-8  # of such a derivative


def nudged(
    engine: Engine, here: Snapshot, changes: Mapping[Symbol, float], time: float = 0.0
) -> Snapshot:
    free = [q for q in engine.joints if q not in engine.mechanism.motion]
    state = {name: here.values[name] for q in free for name in (q, dot(q))}
    return engine.assembled(state | {name: state[name] + h for name, h in changes.items()}, time)


def differ(engine: Engine, first: Snapshot, second: Snapshot) -> bool:
    """Whether the inertia or the forces are not the same in the two states."""
    sizes = np.array([engine.size_of(q) for q in engine.mechanism.independent])
    masses = [reduced_mass(engine, here) * np.outer(sizes, sizes) for here in (first, second)]
    forces = [unbalanced(engine, here) * sizes for here in (first, second)]
    loads = largest_load(engine, first) + abs(forces[0]).max()
    return bool(
        abs(masses[0] - masses[1]).max() > PRECISION * abs(masses[0]).max()
        or abs(forces[0] - forces[1]).max() > PRECISION * loads + 1e-12 * abs(masses[0]).max()
    )


def reduced_mass(engine: Engine, here: Snapshot) -> Array:
    kept = engine.mechanism.independent
    rows = [engine.joints.index(q) for q in kept]
    rates = engine.joint_tangent(here.pose)[rows, :-1] * [[engine.size_of(q)] for q in kept]
    shapes = here.pose.tangent[:, :-2] @ np.linalg.inv(rates)
    return (shapes.T * engine.system.masses) @ shapes


def unbalanced(engine: Engine, here: Snapshot) -> Array:
    return reduced_mass(engine, here) @ [here.values[ddot(q)] for q in engine.mechanism.independent]


def largest_load(engine: Engine, here: Snapshot) -> float:
    """The largest load, as the work that it does over the size of the mechanism."""
    return float(abs(here.response.forces / engine.system.weights).max())


def has_switches(mechanism: Mechanism) -> bool:
    laws = (getattr(force, "law", None) for force in mechanism.forces)
    return any(isinstance(law, Law) and switches(law.value, [law.variable]) for law in laws)


def probed(
    engine: Engine, here: Snapshot, stiffness: Array, sizes: Array, shapes: Array
) -> tuple[Array, Array]:
    """A slow mode hardly strains the stiff springs, so differences along it keep the soft ones."""
    columns = [_restoring(engine, here, shape, sizes) for shape in shapes.T]
    forces, errors = np.transpose(columns, (1, 2, 0))
    doubts = 10 * abs((shapes * errors).sum(axis=0)) + entrywise(stiffness, 1e-15)(shapes)[1]
    reach = abs(shapes.T / sizes).max(axis=1)
    return forces, doubts + PRECISION * largest_load(engine, here) * reach**2


def extrapolated(engine: Engine, here: Snapshot, central: Array, sizes: Array) -> Array:
    """K without the terms of third order, which central differences take for a stiffness."""
    columns = [_restoring(engine, here, move, sizes) for move in np.eye(len(sizes))]
    fine, errors = np.transpose(columns, (1, 2, 0))
    return np.where(abs(fine) > abs(errors) + 1e-3 * abs(central - fine), fine, 0.0)


def _restoring(engine: Engine, here: Snapshot, shape: Array, sizes: Array) -> tuple[Array, Array]:
    """K u by Richardson's extrapolation, and an estimate of its error."""
    kept, slopes = engine.mechanism.independent, []
    for step in NUDGE / abs(shape / sizes).max() * np.array([1, 2, 4]):
        moves = (dict(zip(kept, (shape * h).tolist(), strict=True)) for h in (step, -step))
        ahead, behind = (unbalanced(engine, nudged(engine, here, move)) for move in moves)
        slopes.append((behind - ahead) / (2 * step))
    fine, coarse = ((4 * near - far) / 3 for near, far in pairwise(slopes))
    return fine, fine - coarse


def central_slopes(
    engine: Engine,
    here: Snapshot,
    order: Callable[[Symbol], Symbol],
    sizes: Array,
    settled: bool = False,
) -> Array:
    """At a `settled` equilibrium, the step shrinks until it holds no kink of a force law."""
    wary, columns = settled and has_switches(engine.mechanism), []
    for q, size in zip(engine.mechanism.independent, sizes.tolist(), strict=True):
        for step in (NUDGE * size / 10**k for k in range(6)):
            ahead, behind = (
                unbalanced(engine, nudged(engine, here, {order(q): h})) for h in (step, -step)
            )
            bend = ahead + behind - 2 * unbalanced(engine, here) if wary else 0 * ahead
            rounding = 1e-13 * largest_load(engine, here)
            if abs(bend * sizes).max() <= 1e-3 * abs((ahead - behind) * sizes).max() + rounding:
                break
        else:
            raise kink_at_equilibrium(order(q))
        columns.append((ahead - behind) / (2 * step))
    return np.column_stack(columns)

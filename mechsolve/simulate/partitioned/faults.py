"""Says in the author's terms why a mechanism cannot be assembled, or cannot move on."""

import math
from collections.abc import Mapping

import numpy as np
from sympy import Symbol

from mechsolve.model.dimensions import ANGLE
from mechsolve.model.faults import Fault, KeyPath
from mechsolve.model.fields import GROUND, Place, Rim
from mechsolve.model.mechanism import Mechanism
from mechsolve.numerics.coulomb import Paradox
from mechsolve.numerics.partitioning.dynamics import Singular
from mechsolve.numerics.partitioning.kinematics import Locked, Pose
from mechsolve.numerics.partitioning.system import Array, Multibody
from mechsolve.simulate.endings import Cause, Ending, TooLong, jammed, raise_if_ours, singular
from mechsolve.simulate.partitioned.model import Model

_MOST_SHOWN = 8
_LOCKING = 0.01  # a least pivot


def loop_words(mechanism: Mechanism, index: int) -> str:
    """The bodies round a loop, and the constraint that closes it."""
    constraint = mechanism.constraints[index]
    ends = [Place(e) if isinstance(e, str) else e for e in getattr(constraint, "between", ())]
    names = [e.body if isinstance(e, Rim) else ".".join(filter(None, e)) for e in ends]
    first, second = ([*mechanism.lineage(end.body), GROUND] for end in ends)
    root = next(body for body in first if body in second)
    bodies = [*reversed(first[: first.index(root) + 1]), *second[: second.index(root)]]
    called = f' "{constraint.name}"' if constraint.name else ""
    return (
        f"the loop {'-'.join(bodies)} (the {constraint.kind}{called} "
        f"between {names[0]} and {names[1]})"
    )


def pose_words(mechanism: Mechanism, pose: Mapping[Symbol, float]) -> str:
    shown = [
        q for q in (*mechanism.motion, *mechanism.independent, *mechanism.dependent) if q in pose
    ]
    words = [
        f"{q} = {round(math.degrees(pose[q]), 6) + 0:.4g} deg"
        if mechanism.coordinates[q] == ANGLE
        else f"{q} = {round(pose[q], 12) + 0:.4g} m"
        for q in shown[:_MOST_SHOWN]
    ]
    return ", ".join(words) + (", ..." if len(shown) > _MOST_SHOWN else "")


def _when(model: Model, time: float, q: Array) -> str:
    values, _ = model.joint_motion(q.tolist(), (0 * q).tolist())
    pose = dict(zip(model.measures, values.tolist(), strict=False))
    return f"at t = {time:.4g} s, where {pose_words(model.mechanism, pose)}"


def _worst_loop(model: Model, sizes: Array) -> int | None:
    loops = range(len(model.mechanism.constraints))
    shares = [np.linalg.norm(sizes[model.rows_of(index)]) for index in loops]
    return int(np.argmax(shares)) if shares and max(shares) > 1e-6 * abs(sizes).max() else None


def _weakest(model: Model, system: Multibody, time: float, q: Array, rank: int) -> int | None:
    """The loop whose equations are nearest to depending on the others."""
    left = np.linalg.svd(system.scaled_jacobian(time, q))[0]
    return _worst_loop(model, np.linalg.norm(left[:, rank - 1 :], axis=1))


def unassembled(model: Model, time: float, held: Mapping[Symbol, float], gaps: Array) -> Fault:
    index = _worst_loop(model, gaps) or 0
    where = f", where {pose_words(model.mechanism, held)}" if held else ""
    return Fault(
        f"{loop_words(model.mechanism, index)} cannot be assembled at t = {time:.4g} s{where}: "
        f"at best it stays open by {np.linalg.norm(gaps[model.rows_of(index)]):.3g} m",
        "check the lengths and the fixed points, and that the initial values of the independent "
        "and prescribed coordinates are within the linkage's reach",
        ("constraints", index),
    )


def singular_start(model: Model, system: Multibody, time: float, q: Array, rank: int) -> Fault:
    index = _weakest(model, system, time, q, rank)
    subject = "the mechanism" if index is None else loop_words(model.mechanism, index)
    return Fault(
        f"{subject} is at a singular pose {_when(model, time, q)}, so its motion is not determined",
        "start a little away from this dead centre or change point, with guesses in [initial] "
        "that pick the assembly",
        ("initial",) if index is None else ("constraints", index),
    )


def ending(model: Model, system: Multibody, error: Exception, pose: Pose, path: KeyPath) -> Ending:
    raise_if_ours(error)
    if isinstance(error, Fault):
        return Ending(pose.time, Cause.SINGULARITY, error)
    if isinstance(error, TooLong):
        return Ending(pose.time, Cause.EFFORT, error.fault(pose.time))
    if isinstance(error, Paradox):
        rough = [model.mechanism.bodies[name].path for name in model.rough]
        return jammed(error, pose.time, rough)
    when = _when(model, pose.time, pose.q)
    # As a driven loop nears its limit the forces grow so fast that the integrator stops first.
    if isinstance(error, Locked) or (isinstance(error, OverflowError) and pose.pivot < _LOCKING):
        rank = system.size - len(pose.state) // 2
        if (index := _weakest(model, system, pose.time, pose.q, rank)) is not None:
            fault = Fault(
                f"{loop_words(model.mechanism, index)} locks {when}: "
                "it cannot be assembled beyond that pose",
                "end the simulation before then, keep the prescribed motion within the "
                "linkage's reach, or change the lengths",
                ("constraints", index),
            )
            return Ending(pose.time, Cause.LOCK, fault)
    unbounded = isinstance(error, Locked | OverflowError)
    return singular(pose.time, when, path, unbounded, isinstance(error, Singular))

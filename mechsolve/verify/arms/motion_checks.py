"""Checks of the recursion, of what is solved from the equations of motion, and of a simulation."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.rates import TIME, ddot, define_with_rates, rate
from mechsolve.algebra.sums import Sum, total
from mechsolve.algebra.zero import exactly_zero
from mechsolve.derive.arms import numbers
from mechsolve.derive.arms.driven import Driven
from mechsolve.derive.arms.pieces import Piece
from mechsolve.numerics.trees import lagrange
from mechsolve.numerics.trees.recursion import Passes
from mechsolve.numerics.trees.tree import BASE, Array, Tree
from mechsolve.simulate.arms.balance import Balance
from mechsolve.simulate.arms.dynamics import ArmDynamics, Instant
from mechsolve.simulate.arms.formulation import ArmTrajectory
from mechsolve.simulate.arms.history import (
    effort_size,
    joint_ranges,
    limits_passed,
    peak_time,
    room,
)
from mechsolve.simulate.formulation import USUAL_SIZE
from mechsolve.verify.arms.gate import AGREEMENT, agree
from mechsolve.verify.checks import Check, Level, close, holds, worst
from mechsolve.verify.energy import energy_checks
from mechsolve.verify.moments import check_extreme, check_moment, check_never_negative

Sample = tuple[ArmDynamics, Instant, Passes]


class Direct(NamedTuple):
    """M q'' = τ − V − G − F, solved as it stands. A free base adds six rows at the end.

    There is a row for each independent joint.
    """

    mass: Array
    load: Array
    accelerations: Array
    error: float  # of the recursion's accelerations and drives, relative to the largest
    conditioning: float
    effort_size: float  # against which the rounding of an effort is judged
    acceleration_size: float


def direct(dynamics: ArmDynamics, now: Instant, friction_known: bool = False) -> Direct:
    """With `friction_known` that is taken as it is, as where it is just about to jump."""
    tree, q, rates = dynamics.fixed_form(now)
    S, joints = tree.coupling, tree.independent
    mass = S.T @ lagrange.mass_matrix(tree, q) @ S
    friction, stuck = _friction(dynamics, now)
    if friction_known:
        friction, stuck = now.friction @ dynamics.rig.tree.coupling, []
    parts = [
        np.pad(now.efforts @ dynamics.rig.tree.coupling - friction, (0, len(q) - len(now.q))),
        -lagrange.velocity_terms(tree, q, rates) @ S,
        -lagrange.gravity_terms(tree, q) @ S,
    ]
    load, found = np.sum(parts, axis=0), np.append(now.accelerations, now.base_rates[-6:])
    if now.base:
        # Gimbals that turn carry each other's axes round.
        a, b, c = rates[-3:]
        found[-3:] -= [b * c, -a * c, a * b]
    held = [row for row, j in enumerate(joints) if j in dynamics.driven or j in stuck]
    loose = [row for row in range(len(joints)) if row not in held]
    solved, block = found[joints], mass[np.ix_(loose, loose)]
    solved[loose] = np.linalg.solve(block, (load - mass[:, held] @ solved[held])[loose])
    size = max(abs(np.array([*parts, mass @ solved])).max(), _rounded_from(tree, q, rates), 1e-300)
    gains = abs(solved).max() + size / (abs(mass).max() + 1e-300)
    errors = [abs(S @ solved - found).max() / gains, *abs(mass @ solved - load)[held] / size]
    conditioning = float(np.linalg.cond(block)) if loose else 1.0
    return Direct(mass, load, solved, float(np.max(errors)), conditioning, size, gains)


def _friction(dynamics: ArmDynamics, now: Instant) -> tuple[Array, list[int]]:
    """At each independent joint, by Coulomb's law; and the joints at which that is only a bound.

    Those stand still, or are prescribed and pause, when one instant does not show their sense.
    """
    arm, values = dynamics.arm, dynamics.values
    viscous, coulomb = np.array(
        [[evaluate(link.viscous, values), evaluate(link.coulomb, values)] for link in arm.links]
    ).T
    S, stuck = dynamics.rig.tree.coupling, []
    friction, limits = (viscous * now.rates) @ S, coulomb @ abs(S)
    for row, j in enumerate(arm.independent):
        rate, gain, limit = now.rates[j], now.accelerations[j], limits[row]
        if numbers.sense(rate):
            friction[row] += limit * np.sign(rate)
        elif gain and (j in dynamics.free or (not now.time and numbers.sense(gain))):
            friction[row] += limit * np.sign(gain)
        elif limit:
            friction[row] = np.clip(now.friction[j], -1.001 * limit, 1.001 * limit)
            stuck.append(j)
    return friction, stuck


def _rounded_from(tree: Tree, q: Array, rates: Array) -> float:
    """A thousandth of the weights and centrifugal forces, which may cancel to mere rounding."""
    reach = abs(lagrange.poses(tree, q).centres).max()
    masses = sum(link.body.mass for link in tree.links)
    inertia = masses * reach**2 + sum(np.trace(link.body.inertia) for link in tree.links)
    lever = max(reach, *(link.prismatic for link in tree.links))
    return 1e-3 * (masses * abs(tree.gravity).max() * lever + inertia * (rates @ rates))


def check_recursion(cases: Iterable[Direct]) -> Check:
    """Both sides lose digits in proportion to the mass matrix's condition number."""
    error = worst(case.error / max(1, 1e-5 * case.conditioning) for case in cases)
    return close(
        "recursive dynamics", error, AGREEMENT, "the recursion differs from M⁻¹(τ − V − G)"
    )


def check_peaks(run: ArmTrajectory, joints: Iterable[int]) -> Check:
    """No sample exceeds a joint's greatest effort, and Lagrange's equations give it as well."""
    name, times = "peak efforts", {joint: peak_time(run, joint) for joint in joints}
    for joint, time in times.items():
        if not (check := check_extreme(name, run, effort_size(joint), time)).passed:
            return check
    cases = (direct(run.dynamics, run.at(t), friction_known=True) for t in set(times.values()))
    return replace(check_recursion(cases), name=name)


def check_limits(run: ArmTrajectory) -> list[Check]:
    """One check for all the joints that have limits: the first that fails, if any does."""
    passed, checks = limits_passed(run), []
    for joint, limits in joint_ranges(run).items():
        signal = room(joint, *limits)
        if joint in passed:
            checks.append(check_moment("joint limits", run, signal, passed[joint].time, True))
        else:
            checks.append(check_never_negative("joint limits", run, signal))
    return sorted(checks, key=lambda check: check.passed)[:1]


def check_formulae(driven: Driven, samples: list[Sample]) -> Check:
    """The solved accelerations, the drives and each link's motion, against the recursion."""
    pairs: list[tuple[ArrayLike, ArrayLike]] = []
    for dynamics, now, passes in samples:
        values = dynamics.values_at(now)
        # The samples' rates are near 1, which so is the scale of an acceleration that is 0.
        solved = [evaluate(ratio.value, values) for ratio in driven.accelerations.values()]
        pairs.append(([*solved, 1], [*(values[ddot(q)] for q in driven.accelerations), 1]))
        in_time = [evaluate(driven.in_time(effort), values) for effort in driven.efforts.values()]
        scale = abs(np.array([[p.pivot, p.surplus] for p in passes.reduced[:BASE]])).max()
        pairs.append(([*in_time, scale], [*now.efforts, scale]))
        for j, own in enumerate(() if driven.rows else driven.link_motions):
            turn = passes.motions[j].rotation @ numbers.arrays(driven.arm.links[j].after, values)[0]
            vectors = [passes.motions[j].Y[3:], passes.Y_dots[j][3:], passes.Y_dots[j][:3]]
            found = [[evaluate(driven.in_time(x), values) for x in vector] for vector in own]
            pairs.append((found, np.array(vectors) @ turn))
    return agree("solved equations", pairs, "the formulae and the recursion")


def check_conserved(driven: Driven) -> Check:
    """Each is found from T and U, and its rate must be a sum of the equations of motion."""

    def defect(value: Sum, weights: dict) -> Sum:
        rows = total(weight * driven.rows[q].residual for q, weight in weights.items())
        return rate(value, driven.arm.coordinates).subs(driven.steady) - rows

    complaints = (
        None if exactly_zero(defect(c.value, c.weights)) else f"the rate of the {c.kind} is not 0"
        for c in driven.conserved
    )
    return holds("conserved quantities", Level.EXACT, complaints)


def check_balance(run: ArmTrajectory, balance: Balance) -> list[Check]:
    """Each step's error is held to the tolerance, and the steps' errors add up."""
    share = 10 * run.steps * run.tolerance
    energy = max(float(abs(balance.energies).max()), USUAL_SIZE * run.dynamics.scale.energy)
    checks = energy_checks(run)
    if balance.momenta is not None:
        # No body's momentum can exceed sqrt(2 m T), which sets the scale where the total is 0.
        tree, q, _ = run.dynamics.fixed_form(run.at(0.0))
        inertias = lagrange.mass_matrix(tree, q).diagonal()[-6:].reshape(2, 3).max(axis=1)
        errors = balance.momentum_drifts / np.sqrt(2 * inertias * energy)
        checks.append(close("momentum balance", errors.max(), share, "the momentum drifts"))
    return checks


def check_pieces(pieces: list[Piece], dynamics: ArmDynamics) -> Check:
    """Each piece's position, rate and acceleration against the motion as it was given."""
    functions = dynamics.drive.time_functions(dynamics.arm)
    pairs: list[tuple[ArrayLike, ArrayLike]] = []
    for piece in pieces:
        values = {**dynamics.values, TIME: piece.middle}
        own = {s: f for q, law in piece.laws.items() for s, f in define_with_rates(q, law).items()}
        part, whole = ([evaluate(laws[s], values) for s in own] for laws in (own, functions))
        pairs.append((part, whole))
    return agree("pieces of the motion", pairs, "the pieces and the whole")

"""Everything that is worked out about an arm's motion, with the checks on it."""

import math
import random
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from sympy import Symbol

from mechsolve.algebra.numeric import UNDEFINED
from mechsolve.algebra.rates import with_rates
from mechsolve.algebra.sums import ZERO
from mechsolve.derive.arms.driven import Driven
from mechsolve.derive.arms.pieces import Piece, joins_known, pieces_of
from mechsolve.derive.arms.symbolic import any_state
from mechsolve.model import dimensions as dim
from mechsolve.model.dimensions import Dimension
from mechsolve.model.drive import Drive
from mechsolve.model.faults import Fault, KeyPath, raise_if_internal
from mechsolve.model.manipulator import Manipulator
from mechsolve.numerics.trees.recursion import Passes
from mechsolve.simulate.arms.balance import Balance, balance
from mechsolve.simulate.arms.dynamics import Instant, Loading, Modes
from mechsolve.simulate.arms.formulation import ArmFormulation, ArmTrajectory
from mechsolve.simulate.integrate import integrate
from mechsolve.verify.arms import motion_checks as checking
from mechsolve.verify.arms.facts import Fact
from mechsolve.verify.arms.findings import effort_range
from mechsolve.verify.arms.solution import ArmSolution
from mechsolve.verify.checks import Check
from mechsolve.verify.friction import check_arm_friction
from mechsolve.verify.moments import friction_instants

SAMPLES = 3
_UNDEFINED = (*UNDEFINED, FloatingPointError)


class Worked(NamedTuple):
    """The recursion at one instant, beside the direct solution."""

    now: Instant
    modes: Modes
    passes: Passes
    direct: checking.Direct
    source: str  # of the state and efforts: "initial", "state", or "torques" of the inverse problem


@dataclass(frozen=True, eq=False)
class ArmMotion:
    drive: Drive
    dynamics: ArmFormulation  # with made-up values where parameters are mere symbols
    driven: Driven | None  # None on a free base, and where the arm is worked in numbers
    start: Worked | None = None  # at t = 0
    worked: Worked | None = None  # the instant for the worked numbers
    run: ArmTrajectory | None = None
    balance: Balance | None = None

    @property
    def arm(self) -> Manipulator:
        return self.dynamics.arm

    @cached_property
    def powered(self) -> list[int]:
        """The joints that are driven, or have a given effort."""
        given = (j for j, q in enumerate(self.arm.coordinates) if self.drive.efforts.get(q))
        return sorted(self.dynamics.driven.union(given))

    @cached_property
    def at_times(self) -> dict[Symbol, tuple[Dimension, list[float]]]:
        """Each coordinate, its rates and its effort, at the times that the file asks about."""
        if not (self.run and self.drive.times):
            return {}
        rows = [self.dynamics.with_efforts(self.run.at(time)) for time in self.drive.times]
        units: dict[Symbol, Dimension] = {}
        for (q, unit), effort in zip(self.arm.coordinates.items(), self.arm.efforts, strict=True):
            units |= {s: unit * dim.RATE**order for order, s in enumerate(with_rates([q]))}
            units[effort] = dim.ENERGY / unit
        return {name: (unit, [row[name] for row in rows]) for name, unit in units.items()}

    @cached_property
    def drive_ranges(self) -> dict[int, Fact]:
        """At t = 0, for each prescribed joint that stands still in dry friction."""
        if self.start is None:
            return {}
        now = self.start.now
        limits, joints = self.dynamics.rig.coulomb, self.dynamics.dwelling(now)
        return {j: effort_range(self.arm, j, now.efforts[j], limits[j]) for j in joints}

    @cached_property
    def pieces(self) -> list[Piece]:
        """Of the prescribed motion. Without numbers, several joins would have no known order."""
        functions, simulation = self.drive.time_functions(self.arm), self.drive.simulation
        laws = {q: functions[q] for q in self.drive.motion}
        found = pieces_of(laws, self.arm.typical, simulation.duration if simulation else math.inf)
        settled = self.arm.has_numbers or (len(found) <= 2 and joins_known(laws, self.arm.signs))
        return found if settled else [Piece(ZERO, None, laws, 0.0)]


def solve_motion(solution: ArmSolution, drive: Drive) -> tuple[ArmMotion, list[Check]]:
    arm, driven = solution.arm, None
    if solution.symbolic and solution.equations and not drive.free_base:
        driven = Driven(solution.symbolic, solution.equations, drive)
    motion = ArmMotion(drive, ArmFormulation(arm, drive, arm.typical), driven)
    samples = list(_samples(motion))
    if arm.has_numbers:
        motion = _with_numbers(solution, motion)
    cases = [checking.direct(dynamics, now) for dynamics, now, _ in samples]
    cases += [worked.direct for worked in (motion.start, motion.worked) if worked]
    if run := motion.run:
        ends = (*drive.times, run.duration)
        cases += [checking.direct(run.dynamics, run.at(time)) for time in ends]
    checks = [checking.check_recursion(cases)]
    if driven:
        checks.append(checking.check_formulae(driven, samples))
    if driven and driven.conserved:
        checks.append(checking.check_conserved(driven))
    if motion.run and motion.balance:
        checks += checking.check_balance(motion.run, motion.balance)
    if run and motion.powered:
        checks.append(checking.check_peaks(run, motion.powered))
    if run:
        checks += checking.check_limits(run)
    if motion.dynamics.dry and motion.worked:
        instants = [motion.worked.now, *(friction_instants(run) if run else ())]
        checks.append(check_arm_friction(motion.dynamics, instants, run))
    if len(motion.pieces) > 1:
        checks.append(checking.check_pieces(motion.pieces, motion.dynamics))
    return motion, checks


def _samples(motion: ArmMotion) -> Iterator[checking.Sample]:
    """General states, where no term hides behind a zero. Formulae get other parameters too."""
    arm, found = motion.arm, 0
    duration = motion.drive.simulation.duration if motion.drive.simulation else 1.0
    wanted = SAMPLES if len(arm.links) < 30 else 1
    for seed in range(20 * SAMPLES):
        values, chance = any_state(arm, seed), random.Random(seed)
        if found and motion.driven:
            values |= {s: values[s] * chance.uniform(0.8, 1.2) for s in arm.parameters}
        try:
            dynamics = ArmFormulation(arm, motion.drive, {s: values[s] for s in arm.parameters})
            state = dynamics.state(values)
            state[2 * len(dynamics.free) :] = [
                chance.uniform(-1, 1) for _ in state[2 * len(dynamics.free) :]
            ]
            at = dynamics.loading(chance.uniform(0, duration), state)
        except _UNDEFINED:
            continue
        dynamics.require_inertia(at, ("motion",))
        yield dynamics, *dynamics.worked(at, dynamics.modes(at))
        if (found := found + 1) == wanted:
            return
    if not found:
        hint = "look for a division by zero, or a root or logarithm of a negative number"
        path = ("efforts",) if motion.drive.efforts else ("motion",)
        raise Fault(
            "the efforts or the motion have no value in any state that was tried", hint, path
        )


def _with_numbers(solution: ArmSolution, motion: ArmMotion) -> ArmMotion:
    arm, drive, dynamics = motion.arm, motion.drive, motion.dynamics
    timed = drive.initial is not None or bool(drive.motion or drive.simulation)
    instant = {"recursion", "accelerations"}.intersection(arm.find or ())
    at_state = arm.state is not None and drive.initial is None and not drive.motion
    start = None
    if timed or not at_state:
        try:
            start = _worked(dynamics, dynamics.initial_state(), "initial")
        except Fault:
            # With no state given, nothing was asked about the one in which every coordinate is 0.
            if drive.initial is not None or drive.simulation or "recursion" in instant:
                raise
    worked = start
    if at_state and (instant or drive.efforts or drive.free_base):
        assert arm.instant is not None
        inverse = not (drive.efforts or drive.free_base) and arm.accelerations & {
            *(arm.state or ())
        }
        needed = dict(zip(arm.independent, solution.terms.torques.tolist(), strict=True))
        torques = [needed.get(j, 0.0) for j in range(len(arm.links))] if inverse else None
        worked = _worked(dynamics, dynamics.state(arm.instant), "state", torques)
    motion = replace(motion, start=start, worked=worked)
    if drive.simulation is None:
        return motion
    run = integrate(dynamics, drive.simulation)
    return replace(motion, run=run, balance=balance(run))


def _worked(
    dynamics: ArmFormulation, state: list[float], table: str, torques: list[float] | None = None
) -> Worked:
    at = _loading(dynamics, state, (table,))
    at = at._replace(efforts=torques or at.efforts)
    dynamics.require_inertia(at, (table,))
    modes = dynamics.modes(at)
    now, passes = dynamics.worked(at, modes)
    return Worked(
        now, modes, passes, checking.direct(dynamics, now), "torques" if torques else table
    )


def _loading(dynamics: ArmFormulation, state: list[float], path: KeyPath) -> Loading:
    try:
        return dynamics.settled_loading(0.0, state)
    except _UNDEFINED as error:
        raise_if_internal(error)
        hint = "look for a division by zero, or a root or logarithm of a negative number"
        raise Fault("an effort or a prescribed motion has no value at t = 0", hint, path) from None

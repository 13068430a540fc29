"""An arm's simulation: its greatest efforts, its limits, its sticking and its free base."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from sympy import Symbol

from mechsolve.analyses.arms.motion import states
from mechsolve.analyses.arms.page import ArmPage
from mechsolve.analyses.arms.plots import MOST_PLOTTED, base_spin, base_turn, history_plot, spins
from mechsolve.analyses.arms.stick_plots import strobe_plot
from mechsolve.analyses.matrices import NO_UNIT
from mechsolve.analyses.simulation import arm_efforts, readings
from mechsolve.analyses.simulation.plots import EnergyNames
from mechsolve.analyses.simulation.readings import cleaned, moment, within
from mechsolve.analyses.simulation.view import (
    Illustration,
    Integration,
    Simulation,
    SimulationKey,
    heading,
)
from mechsolve.document.mathematics import Math, Name
from mechsolve.document.pages import View
from mechsolve.document.steps import Step
from mechsolve.document.words import Phrase
from mechsolve.model import dimensions as dim
from mechsolve.numerics.trees.forward import base_state
from mechsolve.simulate.arms.formulation import ArmTrajectory
from mechsolve.simulate.arms.history import joint_history, limits_passed
from mechsolve.verify.arms.motion import ArmMotion

MOST_TOLD = 3  # joints whose range or limit the text gives
MOST_FINAL = 24


def view(page: ArmPage, motion: ArmMotion) -> Simulation:
    run, dynamics, arm = motion.run, motion.dynamics, page.arm
    assert run is not None
    rig, powered, free = dynamics.rig, motion.powered, motion.drive.free(arm)
    rubs = any(rig.viscous) or any(rig.coulomb)
    names = EnergyNames.of(page, bool(rig.tree.gravity.any()), bool(powered), rubs)
    noun, duration = states.effort_noun(page, powered), readings.duration(page, run)
    start, base = states.state(page, motion, run.at(0.0)), _base(page, motion, run)
    moving, several = bool(free or base), len(powered) > 1

    def rounded(q: Symbol, value: float) -> Math:
        return page.quantity(value, arm.coordinates[q])

    final = readings.final_state(page, run, free if len(free) <= MOST_FINAL else (), rounded)
    ranges = [readings.range_of(page, run, q, rounded) for q in free if len(free) <= MOST_TOLD]
    peaks, times = arm_efforts.peaks(page, motion, run), arm_efforts.at_times(page, motion)
    remarks: list[Phrase | View | None] = [
        *_sticking(page, run),
        Phrase("arm_motion.base", base=base, gravity=bool(names.potential)) if base else None,
        _unloaded(page),
        _limits(page, run),
        peaks,
        _dwelling(run),
        arm_efforts.AtTimes(times, introduced=True) if times else None,
    ]
    answers: list[Phrase | View | None] = [
        arm_efforts.AtTimes(times, introduced=False) if times else None,
        Phrase("arm_motion.base_answer", base=base) if base else None,
        Phrase("arm_motion.greatest", noun=noun, peaks=peaks.peaks) if peaks else None,
    ]
    caption = Phrase(
        "arm_motion.history",
        first=MOST_PLOTTED if len(arm.links) > MOST_PLOTTED else None,
        base=base,
        efforts=noun if powered else None,
    )
    words = Phrase("arm_motion.givers", noun=noun, several=several), Phrase("simulation.friction")
    opening = Phrase("arm_motion.start", state=start) if free else None
    return Simulation(
        heading(start.still and not powered and not base)
        if moving
        else Phrase("arm_motion.heading", noun=noun),
        duration,
        Integration(readings.tolerance(page, run), start=opening) if moving else None,
        _method(page, motion)
        if moving
        else Phrase("arm_motion.followed", noun=noun, several=several),
        ranges=ranges,
        final=[] if ranges else final,
        remarks=list(filter(None, remarks)),
        energy=readings.energy_balance(page, run, names, words),
        history=Illustration(history_plot(page, run, run.energies, names, powered), caption),
        strobe=strobe_plot(page, run),
        answers=SimulationKey(duration, final, list(filter(None, answers))),
    )


def _method(page: ArmPage, motion: ArmMotion) -> Phrase | None:
    if "recursion" in page.sections:
        return Phrase("arm_motion.by_recursion")
    if motion.driven and "accelerations" in page.sections:
        cited = states.cited_equations(page, motion.drive.free(page.arm), "accelerations")
        return Phrase("arm_motion.by_equations", cited=cited)
    return None


def _unloaded(page: ArmPage) -> Phrase | None:
    unsaid = states.is_loaded(page) and "accelerations" not in page.sections
    return Phrase("arm_motion.unloaded") if unsaid else None


@dataclass(frozen=True)
class Base:
    """What a free base has done by the end."""

    turn: Step | None  # None if it is told by its spin
    spins: tuple[Step, Step]  # at the start and at the end
    shift: Step | None  # of its centre of mass
    drift: Step  # of the momenta


def _base(page: ArmPage, motion: ArmMotion, run: ArmTrajectory) -> Base | None:
    if not motion.drive.free_base:
        return None
    assert motion.balance and motion.balance.momenta is not None
    first, last = (base_state(np.array(run.at(time).base)) for time in (0.0, run.duration))

    def told(name: Name, value: float, dimension: dim.Dimension, truth: float) -> Step:
        return within(page, name, page.quantity(cleaned(value, 1e-9), dimension), truth, 1e-7)

    rotation = last.rotation @ first.rotation.T
    sine = np.linalg.norm(rotation - rotation.T) / np.sqrt(8)
    angle = np.arctan2(sine, (np.trace(rotation) - 1) / 2)
    path = joint_history(run, "base")[:, :3]
    shift, moved = np.linalg.norm(path[-1] - path[0]), np.hypot.reduce(last[0] - first[0])
    before, after = (
        told(Name("omega", "0"), spin, dim.RATE, np.hypot.reduce(own.spin)).member(1)
        for spin, own in zip(base_spin(run)[[0, -1]], (first, last), strict=True)
    )
    momenta = motion.balance.momenta
    return Base(
        None if spins(run) else told(Name("varphi", "0"), base_turn(run)[-1], dim.ANGLE, angle),
        (before, after),
        told(Name("s"), float(shift), dim.LENGTH, moved).member(1) if shift > 1e-9 else None,
        readings.bound(page, momenta - momenta[:, :1], NO_UNIT),
    )


@dataclass(frozen=True)
class PassedLimit:
    name: Name
    limit: Step
    time: Step | None  # None if it starts beyond


def _limits(page: ArmPage, run: ArmTrajectory) -> Phrase | None:
    found = []
    passed = sorted(limits_passed(run).items(), key=lambda pair: pair[1])
    for joint, (time, limit) in passed[:MOST_TOLD]:
        q, history = page.arm.links[joint].coordinate, joint_history(run, "q")[:, joint]
        reached = run.at(time).q[joint] if time else limit
        number = page.quantity(limit, page.arm.coordinates[q], trim=True)
        step = within(page, page.name(q), number, reached, 1e-5 * abs(history).max() + 1e-8)
        found.append(
            PassedLimit(page.name(q), step.member(1), moment(page, time) if time else None)
        )
    return Phrase("arm_motion.limits", limits=found) if found else None


def _dwelling(run: ArmTrajectory) -> Phrase | None:
    """The prescribed joints that stand still in dry friction for some of the time."""
    middles = (run.at((segment.start + segment.end) / 2) for segment in run.segments)
    joints = sorted({j + 1 for now in middles for j in run.dynamics.dwelling(now)})
    return Phrase("arm_motion.dwelling", joints=joints) if joints else None


def _sticking(page: ArmPage, run: ArmTrajectory) -> Iterator[Phrase]:
    """The joints that never move, and when each of the others last comes to rest."""
    still, stops = [], []
    modes = [run.dynamics.joint_modes(segment.mode) for segment in run.segments]
    for joint in (j for j, mode in modes[-1].items() if not mode):
        if sliding := [k for k, own in enumerate(modes) if own[joint]]:
            old, new = run.segments[sliding[-1] : sliding[-1] + 2]
            stops.append((joint + 1, moment(page, new.start, old.end, 1e-9 * run.duration)))
        else:
            still.append(joint + 1)
    if still:
        yield Phrase("arm_motion.held", joints=still)
    if stops:
        yield Phrase("arm_motion.stops", stops=stops)

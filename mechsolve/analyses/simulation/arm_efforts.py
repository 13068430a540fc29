"""An arm's efforts along its motion: their peaks, and the state at the times that are asked for."""

from dataclasses import dataclass

import numpy as np

from mechsolve.analyses.arms.motion import states
from mechsolve.analyses.arms.motion.instant import NOISE, least_load
from mechsolve.analyses.arms.page import ArmPage
from mechsolve.analyses.simulation.readings import cleaned, moment, values_at, within
from mechsolve.document import mathematics as m
from mechsolve.document import numbers
from mechsolve.document.mathematics import Name
from mechsolve.document.pages import View
from mechsolve.document.steps import Step
from mechsolve.document.words import Phrase
from mechsolve.model.quantities import Unit
from mechsolve.simulate.arms.formulation import ArmTrajectory
from mechsolve.simulate.arms.history import joint_history, peak_effort, peak_time
from mechsolve.verify.arms.motion import ArmMotion
from mechsolve.verify.steps import TOLERANCE


@dataclass(frozen=True)
class Peak:
    name: Name
    value: Step
    size: Step  # |τ| = ...
    time: Step | None  # t = ...; None if the effort jumps to its peak just after the start
    rms: Step


@dataclass(frozen=True)
class Peaks(View):
    template = "arms/motion/peaks"

    noun: Phrase
    peaks: list[Peak]


def peaks(page: ArmPage, motion: ArmMotion, run: ArmTrajectory) -> Peaks | None:
    noise = NOISE * _effort_size(motion, run)
    found = [_peak(page, run, joint, noise) for joint in motion.powered]
    return Peaks(states.effort_noun(page, motion.powered), found) if found else None


def _effort_size(motion: ArmMotion, run: ArmTrajectory) -> float:
    assert motion.start
    return abs(joint_history(run, "efforts")).max() + least_load(motion.start)


def _peak(page: ArmPage, run: ArmTrajectory, joint: int, noise: float) -> Peak:
    """The gate has compared the effort at `peak_time` with every sample, and with Lagrange's."""
    effort, unit = page.arm.efforts[joint], states.effort_unit(page, joint)
    efforts = joint_history(run, "efforts")
    slack = 1e-10 * (np.max(abs(efforts)) + 1e-3)
    time, value = peak_effort(run, joint)
    just_after = not time and not np.isclose(value, run.at(0.0).efforts[joint], 1e-4, noise)
    value, checked_time = cleaned(value, noise), peak_time(run, joint)
    name = page.name(effort).meaning(values_at(run, [effort], checked_time)[0])
    size = m.Absolute(name), numbers.quantity(abs(value), unit)
    rms = cleaned(np.sqrt(run.mean(efforts[:, joint] ** 2)), noise)
    weights = np.convolve(np.diff(run.times), [0.5, 0.5])
    by_weights = np.linalg.norm(efforts[:, joint] * np.sqrt(weights / weights.sum()))
    when = moment(page, time, checked_time, 1e-6 * run.duration) if value else moment(page, 0.0)
    return Peak(
        name,
        within(page, name, numbers.quantity(value, unit), name.means, slack).member(1),
        page.step(*size, on=page.given, scale=slack / TOLERANCE),
        None if just_after else when,
        within(page, name, numbers.quantity(rms, unit), by_weights, slack).member(1),
    )


@dataclass(frozen=True)
class Row:
    name: Name
    unit: Unit
    values: list[Step]


@dataclass(frozen=True)
class AtTimes(View):
    template = "arms/motion/at-times"

    rows: list[Row]  # the first is the time
    introduced: bool


def at_times(page: ArmPage, motion: ArmMotion) -> list[Row] | None:
    """A row for each quantity, and a column for each time that is asked about."""
    run, times = motion.run, motion.drive.times
    if not (run and times):
        return None
    idle = {effort for j, effort in enumerate(page.arm.efforts) if j not in motion.powered}
    names = [name for name in motion.at_times if name not in idle]
    loads = min(1.0, _effort_size(motion, run))
    columns = [values_at(run, names, time) for time in times]
    rows = [Row(Name("t"), Unit("s", 1), [moment(page, t).member(1).without_unit() for t in times])]
    for name, values in zip(names, zip(*columns, strict=True), strict=True):
        dimension, checked = motion.at_times[name]
        noise = 1e-9 * (loads if name in page.arm.efforts else run.dynamics.scale.state)
        cells = [
            within(page, page.name(name), page.quantity(cleaned(x, noise), dimension), truth, 1e-9)
            for x, truth in zip(values, checked, strict=True)
        ]
        bare = [cell.member(1).without_unit() for cell in cells]
        rows.append(Row(page.name(name), page.unit(dimension), bare))
    return rows

"""Numbers that are read from a simulated motion.

Each is printed from one reading, and compared with another: the state at a time with the samples
that are plotted, and a work with the change in the energy.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import TypeAlias

import numpy as np
from sympy import Symbol

from mechsolve.algebra.sums import Sum
from mechsolve.analyses.page import Page
from mechsolve.analyses.simulation.plots import EnergyNames
from mechsolve.document import mathematics as m
from mechsolve.document import numbers
from mechsolve.document.mathematics import Math, Meaning, Name
from mechsolve.document.plots import SECOND, Array
from mechsolve.document.steps import Step
from mechsolve.document.words import Phrase
from mechsolve.model.quantities import Unit
from mechsolve.simulate.trajectory import Trajectory
from mechsolve.verify.steps import TOLERANCE

Rounding: TypeAlias = Callable[[Symbol, float], Math]  # a symbol's value in SI, as it is printed


def cleaned(value: float, noise: float) -> float:
    """Without what rounding has left of a zero."""
    return float(value) if abs(value) > noise else 0.0


def within(page: Page, name: Name, number: Math, truth: Meaning, noise: float) -> Step:
    """name = number, where the two readings may differ by the `noise`."""
    return page.step(name.meaning(truth), number, on=page.given, scale=2 * noise / TOLERANCE)


def moment(page: Page, time: float, truth: float | None = None, noise: float = 0.0) -> Step:
    """t = so many seconds. `truth` is another reading of the time, where there is one."""
    number = numbers.quantity(time, SECOND, trim=True)
    return within(page, Name("t"), number, time if truth is None else truth, noise)


def duration(page: Page, run: Trajectory) -> Step:
    return moment(page, run.duration, run.times[-1]).member(1)


def tolerance(page: Page, run: Trajectory) -> Step:
    number = numbers.number(run.tolerance, trim=True)
    if number.digits == "1" and number.exponent:
        return page.alone(m.of(10) ** number.exponent, run.settings.tolerance, page.given)
    return page.alone(number, run.settings.tolerance, page.given)


def bound(page: Page, errors: Array, unit: Unit) -> Step:
    """A power of ten that none of the errors exceeds in size."""
    power = numbers.power_of_ten(float(abs(errors).max()) / unit.in_si)
    printed = m.InUnits(power, 0, unit.text, unit.in_si)
    error = Name("e", means=max(np.max(errors), -np.min(errors)))
    return page.step(error, printed, on=page.given, relations=["≤"]).member(1)


def values_at(run: Trajectory, names: Sequence[Symbol], time: float) -> list[float]:
    return run.dynamics.observer(list(map(Sum.of, names)))(run.at(time))


def _slack(run: Trajectory, history: Array) -> float:
    """Apart from the noise that is cleaned away, so that a fault in that cannot hide itself."""
    return 1e-6 * float(np.max(abs(history))) + 1e-11 * run.dynamics.scale.state


def final_state(
    page: Page, run: Trajectory, names: Sequence[Symbol], rounded: Rounding
) -> list[Step]:
    if not names:
        return []
    histories, found = run.history(list(map(Sum.of, names))), []
    ends = values_at(run, names, run.duration)
    for name, history, end in zip(names, histories, ends, strict=True):
        noise = 1e-9 * abs(history).max() + 1e-12 * run.dynamics.scale.state
        number = rounded(name, cleaned(end, noise))
        found.append(within(page, page.name(name), number, history[-1], _slack(run, history)))
    return found


class Trend(Enum):
    STAYS = "stays"
    RISES = "rises"
    FALLS = "falls"
    RANGES = "ranges"


@dataclass(frozen=True)
class Range:
    name: Name
    trend: Trend
    ends: tuple[Step, Step]  # the first and last values; or if it turns back, the extremes


def range_of(page: Page, run: Trajectory, q: Symbol, rounded: Rounding) -> Range:
    (history,) = run.history([Sum.of(q)])
    noise = 1e-7 * abs(history).max() + 1e-13 * run.dynamics.scale.state
    rises = (np.maximum.accumulate(history) - history).max() <= noise / 2
    falls = (history - np.minimum.accumulate(history)).max() <= noise / 2
    if rises or falls:
        trend = Trend.STAYS if rises and falls else Trend.RISES if rises else Trend.FALLS
        times = [0.0, run.duration]
    else:
        trend, times = Trend.RANGES, run.times[[history.argmin(), history.argmax()]].tolist()
    (low, high), slack = np.sort(history)[[0, -1]], _slack(run, history)
    truths = {Trend.FALLS: (high, low), Trend.STAYS: (high, low)}.get(trend, (low, high))
    first, last = (
        within(page, page.name(q), rounded(q, cleaned(value, noise)), truth, slack).member(1)
        for (value,), truth in zip((values_at(run, [q], t) for t in times), truths, strict=True)
    )
    return Range(page.name(q), trend, (first, last))


@dataclass(frozen=True)
class EnergyBalance:
    givers: Phrase  # what supplies work
    takers: Phrase  # and what takes it
    supplied: Step | None  # by the end
    lost: Step | None
    work: Step | None  # W = the sum of those two, if there are both
    balance: Step  # T + U − W
    initial: Step
    drift: Step


def energy_balance(
    page: Page, run: Trajectory, names: EnergyNames, words: tuple[Phrase, Phrase]
) -> EnergyBalance:
    """`words` are the givers and the takers of work."""
    unit, size = page.system.units.energy, float(abs(run.energies).max())
    (first_kinetic, first_potential, _, _), (kinetic, potential, supplied, lost) = (
        run.energies[:, index].tolist() for index in (0, -1)
    )
    rounding = 1e-9 * run.energy_exchanged + 1e-12 * (size + run.dynamics.scale.energy)
    noise = min(100 * run.drift, 1e-4 * size) + rounding
    # A term that is too small to be named may be missing from a sum.
    slack = 101 * run.drift + 4e-7 * size + 3e-12 * run.dynamics.scale.energy
    gained = kinetic + potential - first_kinetic - first_potential

    def joules(value: float, least: float) -> Math:
        return with_prefix(cleaned(value, least), unit)

    def work(name: Name | None, value: float, other: float) -> Step | None:
        return within(page, name, joules(value, noise), gained - other, slack) if name else None

    balance: Math = names.kinetic.meaning(kinetic)
    if names.potential:
        balance += names.potential.meaning(potential)
    total = None
    if names.work:
        balance -= names.work.meaning(supplied + lost)
    if names.work and names.supplied and names.lost:
        parts = names.supplied.meaning(supplied) + names.lost.meaning(lost)
        total = within(page, names.work, parts, gained, slack)
    initial = joules(first_kinetic + first_potential, rounding)
    kept = page.step(balance, initial, on=page.given, scale=2 * slack / TOLERANCE)
    return EnergyBalance(
        *words,
        supplied=work(names.supplied, supplied, lost),
        lost=work(names.lost, lost, supplied),
        work=total,
        balance=kept.member(0),
        initial=kept.member(1),
        drift=bound(page, run.energy_errors, unit),
    )


def prefixed(unit: Unit, value: float) -> Unit:
    """With a prefix, where that saves zeros."""
    multiple = numbers.handy_unit(unit, value)
    return unit if multiple.text.startswith("10") else multiple


def with_prefix(value: float, unit: Unit) -> m.Number:
    return numbers.quantity(value, prefixed(unit, value))

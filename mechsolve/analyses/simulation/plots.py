"""The panels of any route's plot against time: its quantities, and the balance of energy."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Protocol

import numpy as np

from mechsolve.document.mathematics import Font, Name
from mechsolve.document.plots import SECOND, Array, Axis, Curve, Panel, Style, Text
from mechsolve.document.words import Phrase
from mechsolve.model.quantities import Unit
from mechsolve.simulate.trajectory import Trajectory

_MARKS = Name("in", font=Font.UPRIGHT), Name("d", font=Font.UPRIGHT)


class History(NamedTuple):
    name: Text
    unit: Unit
    values: Array


class NamesEnergies(Protocol):
    def energy_name(self, letter: str) -> Name: ...


@dataclass(frozen=True)
class EnergyNames:
    """None for what the problem does not have."""

    kinetic: Name
    potential: Name | None
    supplied: Name | None
    lost: Name | None
    work: Name | None  # the last two together

    @staticmethod
    def of(page: NamesEnergies, stored: bool, supplied: bool, lost: bool) -> "EnergyNames":
        work = page.energy_name("W")
        both = supplied and lost
        put_in, taken = (replace(work, sub=mark) if both else work for mark in _MARKS)
        return EnergyNames(
            page.energy_name("T"),
            page.energy_name("U") if stored else None,
            put_in if supplied else None,
            taken if lost else None,
            work if supplied or lost else None,
        )

    @staticmethod
    def in_motion(page: NamesEnergies, run: Trajectory) -> "EnergyNames":
        """Of those that are not zero throughout."""
        sizes, least = abs(run.energies).max(axis=1), 1e-12 * run.dynamics.scale.energy
        _, stored, supplied, lost = (sizes > 1e-7 * sizes.max() + least).tolist()
        return EnergyNames.of(page, stored, supplied, lost)


def time_axis(times: Array) -> Axis:
    return Axis(Name("t"), SECOND, Phrase("plots.time"), limits=(times[0], times[-1]))


def history_panel(times: Array, histories: Sequence[History], words: Phrase | None = None) -> Panel:
    """They have one unit. The `words` stand on the axis, if there are several."""
    (name, unit, values), *others = histories
    if not others:
        return Panel(time_axis(times), Axis(name, unit), [Curve(times, values)])
    curves = [Curve(times, own.values, name=own.name, rank=k) for k, own in enumerate(histories)]
    return Panel(time_axis(times), Axis(None, unit, words), curves)


def energy_panel(times: Array, energies: Array, names: EnergyNames, unit: Unit) -> Panel:
    """`energies` are T, U, the work supplied and the work lost, in joules."""
    (kinetic, potential, supplied, lost), stored = energies, names.potential
    # A datum far from the motion would flatten every curve, so U then counts from its start.
    if stored and abs(potential).min() > 3 * np.ptp(energies, axis=1).max() > 0:
        potential, stored = potential - potential[0], replace(stored, prefix="Delta")
    balance = Phrase("plots.balance", kinetic=names.kinetic, potential=stored, work=names.work)
    curves = [Curve(times, kinetic + potential - supplied - lost, Style.BALANCE, balance)]
    parts = [
        (kinetic, Style.KINETIC, names.kinetic),
        (potential, Style.POTENTIAL, stored),
        (supplied, Style.SUPPLIED, names.supplied),
        (lost, Style.LOST, names.lost),
    ]
    if stored or names.work:  # or else the balance is T itself
        curves += [Curve(times, values, style, name) for values, style, name in parts if name]
    return Panel(time_axis(times), Axis(None, unit, Phrase("plots.energy")), curves, height=0.95)

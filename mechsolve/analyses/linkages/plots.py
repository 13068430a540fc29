"""A linkage's quantities over one turn of its crank, and against time."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from mechsolve.analyses.linkages.page import LinkagePage
from mechsolve.analyses.simulation.plots import EnergyNames, History, energy_panel, history_panel
from mechsolve.document.numbers import DEGREE
from mechsolve.document.plots import Array, Axis, Curve, Panel, Plot, Rule, Stack, Style, Text
from mechsolve.document.words import Phrase
from mechsolve.model.quantities import Unit
from mechsolve.simulate.partitioned.formulation import PartitionedTrajectory


class Cyclic(NamedTuple):
    name: Text
    unit: Unit
    values: Array
    mean: float | None = None  # to be drawn as a dashed line


def cycle_plot(crank: Text, angles: Array, quantities: Sequence[Cyclic]) -> Plot:
    return Plot("cycle", lambda: _cycle(crank, angles, quantities))


def _cycle(crank: Text, angles: Array, quantities: Sequence[Cyclic]) -> Stack:
    """What repeats each cycle is shown from 0°."""
    whole = math.tau * round(np.ptp(angles) / math.tau)
    histories = [quantity.values for quantity in quantities]
    low, high = sorted(angles[[0, -1]])
    if all(abs(own[-1] - own[0]) <= 1e-6 * np.nanmax(abs(own)) for own in histories):
        order = np.argsort(angles[:-1] % whole)
        order = np.concatenate([order[-1:], order, order[:1]])
        angles, histories = angles[order] % whole, [own[order] for own in histories]
        angles[[0, -1]] += -whole, whole
        low, high = 0.0, whole
    step = whole / 8
    first, last = math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9)
    ticks = [step * k for k in range(first, last + 1)]
    x = Axis(crank, DEGREE, Phrase("plots.crank_angle"), limits=(low, high), ticks=ticks)
    panels = []
    for (name, unit, _, mean), history in zip(quantities, histories, strict=True):
        rules = [] if mean is None else [Rule(mean, Style.MEAN, name=Phrase("plots.mean"))]
        panels.append(Panel(x, Axis(name, unit), [Curve(angles, history)], rules, height=0.66))
    return Stack(panels)


def history_plot(
    page: LinkagePage,
    run: PartitionedTrajectory,
    histories: Callable[[], Sequence[History]],
    names: EnergyNames,
) -> Plot:
    """Each history has its panel. A linkage that is wholly driven has no balance of energy."""

    def gather() -> Stack:
        panels = [history_panel(run.times, [history]) for history in histories()]
        if page.linkage.independent:
            panels.append(energy_panel(run.times, run.energies, names, page.linkage.units.energy))
        return Stack(panels)

    return Plot("history", gather)

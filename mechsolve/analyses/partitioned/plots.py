"""The coordinates and the forces of a numeric solution against time, and its errors."""

import math
import re

import numpy as np
from sympy import Symbol

from mechsolve.analyses.page import Page
from mechsolve.analyses.partitioned.page import NumericPage
from mechsolve.analyses.simulation.plots import (
    EnergyNames,
    History,
    energy_panel,
    history_panel,
    time_axis,
)
from mechsolve.document.mathematics import Name
from mechsolve.document.plots import Array, Axis, Curve, Panel, Plot, Rule, Stack, Style
from mechsolve.document.words import Phrase
from mechsolve.model import dimensions as dim
from mechsolve.model.forces import Contact, Track
from mechsolve.model.quantities import Unit
from mechsolve.model.shapes import Round
from mechsolve.simulate.partitioned.formulation import PartitionedTrajectory
from mechsolve.simulate.partitioned.history import (
    constraint_error,
    repartitions,
    singular_times,
    violations,
)

MOST_PANELS, MOST_CURVES = 5, 4
STILL = 1e-7  # in metres or radians
_ROUNDING = 1e-18  # stands for an error of exactly 0, which has no logarithm
_BINS = 150


def history_plot(page: NumericPage, run: PartitionedTrajectory, names: EnergyNames) -> Plot:
    """It has a caption. The balance of energy goes with the forces, if any are plotted."""

    def gather() -> Stack:
        panels, alone = _coordinates(page, run), not has_forces(page, run)
        every = sum(len(panel.curves) for panel in panels) == len(page.mechanism.coordinates)
        if alone:
            panels.append(energy_panel(run.times, run.energies, names, page.mechanism.units.energy))
        return Stack(panels, Phrase("plots.coordinates_caption", every=every, energy=alone))

    return Plot("history", gather)


def forces_plot(page: NumericPage, run: PartitionedTrajectory, names: EnergyNames) -> Plot | None:
    """It has a caption."""

    def gather() -> Stack:
        forces, tracks = _forces(page, run), len(_tracks(page))
        panels = [history_panel(run.times, own, Phrase(f"plots.{kind}")) for kind, own in forces]
        panels.append(energy_panel(run.times, run.energies, names, page.mechanism.units.energy))
        kinds = list(dict.fromkeys(kind for kind, _ in forces))
        return Stack(panels, Phrase("plots.forces_caption", kinds=kinds, tracks=tracks))

    return Plot("forces", gather) if has_forces(page, run) else None


def has_forces(page: NumericPage, run: PartitionedTrajectory) -> bool:
    rolling = any(isinstance(force, Contact | Track) for force in page.mechanism.forces)
    return rolling or bool(_drives(page, run))


def _coordinates(page: NumericPage, run: PartitionedTrajectory) -> list[Panel]:
    """Coordinates with one stem share a panel. Wheels that only go round come last."""
    mechanism = page.mechanism
    histories = {q: np.array([s.values[q] for s in run.instants]) for q in mechanism.coordinates}

    def dullness(q: Symbol) -> tuple[bool, bool]:
        steps = np.diff(histories[q])
        wheel = isinstance(mechanism.owners[q].shape, Round) and (steps * steps[-1] > 0).all()
        return bool(wheel or np.ptp(histories[q]) < STILL), q not in mechanism.independent

    def history(q: Symbol) -> History:
        values = histories[q] if abs(histories[q]).max() > STILL else np.zeros(len(run.times))
        return History(page.name(q), page.unit(mechanism.coordinates[q]), values)

    families: dict[object, list[Symbol]] = {}
    for q in sorted(histories, key=dullness):
        stem = re.sub(r"_.*|\d+$", "", q.name)
        families.setdefault((stem, mechanism.coordinates[q], dullness(q)[0]), []).append(q)
    groups = []
    for family in families.values():
        if len(family) > 2 * MOST_CURVES:  # a few that are spread over it stand for it
            family = [family[round(k)] for k in np.linspace(0, len(family) - 1, MOST_CURVES)]
        groups += _in_fours(list(map(history, family)))
    return [history_panel(run.times, group) for group in groups[:MOST_PANELS]]


def _in_fours(histories: list[History]) -> list[list[History]]:
    return [histories[k : k + MOST_CURVES] for k in range(0, len(histories), MOST_CURVES)]


def _tracks(page: NumericPage) -> list[int]:
    return [k for k, force in enumerate(page.mechanism.forces) if isinstance(force, Track)]


def _forces(page: NumericPage, run: PartitionedTrajectory) -> list[tuple[str, list[History]]]:
    """Each panel's kind and curves: the wheels' loads, the tracks' tensions and the drives."""
    found, tensions, unit, tracks = [], [], page.unit(dim.FORCE), _tracks(page)

    def efforts(index: int) -> Array:
        return np.array([snapshot.efforts[index] for snapshot in run.instants]).T

    for index, force in enumerate(page.mechanism.forces):
        if isinstance(force, Contact):
            pairs = zip(force.wheels, efforts(index), strict=True)
            loads = [History(page.wheel_load(wheel), unit, values) for wheel, values in pairs]
            found += [("load", group) for group in _in_fours(loads)]
    for number, index in enumerate(tracks, 1):
        mark, spans = f"{number}," if len(tracks) > 1 else "", efforts(index)
        tensions.append(History(Name("S", f"{mark}max"), unit, spans.max(axis=0)))
        tensions.append(History(Name("S", f"{mark}min"), unit, spans.min(axis=0)))
    if tensions:
        found.append(("tension", tensions[:MOST_CURVES]))
    found += [("drive", [drive]) for drive in _drives(page, run)]
    return found[:MOST_PANELS]


def _drives(page: NumericPage, run: PartitionedTrajectory) -> list[History]:
    """Those that are determined throughout."""
    found = []
    for q in () if singular_times(run) else page.mechanism.motion:
        efforts = [snapshot.drives[q] for snapshot in run.instants]
        if None not in efforts:
            unit = page.unit(dim.ENERGY / page.mechanism.coordinates[q])
            found.append(History(Name("Q", page.name(q)), unit, np.array(efforts, float)))
    return found


def error_plot(page: Page, run: PartitionedTrajectory) -> Plot:
    """The largest influence coefficient, and the errors. It has a caption."""
    return Plot("errors", lambda: _errors(page, run))


def has_influences(run: PartitionedTrajectory) -> bool:
    """Whether any dependent coordinate moves with the independent ones."""
    influences = (s.kinematics.influence(s.pose) for s in run.instants[::50])
    return any(abs(own).max(initial=0) > 1e-9 for own in influences)


def _errors(page: Page, run: PartitionedTrajectory) -> Stack:
    units, panels = page.system.units, []
    partitioned = has_influences(run)
    constrained = bool(constraint_error(run) > 0)
    if partitioned:
        panels.append(_influence(run))
    if constrained:
        panels.append(_error(run, violations(run)[0], "constraints", units.coherent(dim.LENGTH)))
    panels.append(_error(run, abs(run.energy_errors), "energy", units.energy))
    caption = Phrase(
        "plots.errors_caption",
        influence=partitioned,
        repartitions=len([change.time for change in repartitions(run)]),
        constraints=constrained,
    )
    return Stack(panels, caption)


def _influence(run: PartitionedTrajectory) -> Panel:
    largest = np.array([abs(s.kinematics.influence(s.pose)).max() for s in run.instants])
    y = Axis(words=Phrase("plots.influence"), limits=(0, 1.15 * max(*largest, 1e-3)))
    rules = [Rule(time, Style.EVENT, upright=True) for time, *_ in repartitions(run)]
    return Panel(time_axis(run.times), y, [Curve(run.times, largest)], rules, height=0.62)


def _error(run: PartitionedTrajectory, errors: Array, kind: str, unit: Unit) -> Panel:
    """The greatest in each of many short spans, since rounding would only blacken the plot."""
    groups = np.array_split(np.arange(len(run.times)), min(_BINS, len(run.times)))
    greatest = np.array([max(errors[group].max(), _ROUNDING) for group in groups])
    powers = np.log10(greatest / unit.in_si)
    top = math.ceil(powers.max() + 0.05)
    step = min(3, max(1, math.ceil((top - np.percentile(powers, 10)) / 2)))
    ticks = [10.0**power * unit.in_si for power in (top - 2 * step, top - step, top)]
    y = Axis(None, unit, Phrase("plots.error"), True, (ticks[0], ticks[-1]), ticks)
    times = np.array([run.times[group].mean() for group in groups])
    curve = Curve(times, greatest, Style.ERROR, Phrase(f"plots.{kind}"))
    return Panel(time_axis(run.times), y, [curve], height=0.62)

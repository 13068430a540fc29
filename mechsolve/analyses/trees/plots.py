"""A tree's coordinates and its balance of energy against time, and its strobe."""

from mechsolve.algebra.sums import Sum
from mechsolve.analyses.simulation.plots import EnergyNames, History, energy_panel, history_panel
from mechsolve.analyses.trees.page import TreePage
from mechsolve.document.plots import Plot, Stack, Strobe
from mechsolve.model import dimensions as dim
from mechsolve.simulate.trajectory import Trajectory

MOST_PANELS = 3  # with more coordinates, those of one unit share a panel


def history_plot(page: TreePage, run: Trajectory, names: EnergyNames) -> Plot:
    return Plot("history", lambda: _history(page, run, names))


def strobe_plot(page: TreePage, run: Trajectory) -> Plot:
    """It has a caption."""

    def gather() -> Strobe:
        from mechsolve.analyses.trees.strobe import strobe  # only a drawing pays for shapely

        return strobe(page, run)

    return Plot("strobe", gather)


def _history(page: TreePage, run: Trajectory, names: EnergyNames) -> Stack:
    mechanism = page.mechanism
    shown = {q: mechanism.coordinates[q] for q in mechanism.independent or mechanism.coordinates}
    if not mechanism.independent:
        drives = page.derivation.names.drives.items()
        shown |= {drive: dim.ENERGY / mechanism.coordinates[q] for q, drive in drives}
    histories = run.history(list(map(Sum.of, shown)))
    groups: dict[object, list[History]] = {}
    for (q, dimension), values in zip(shown.items(), histories, strict=True):
        group = groups.setdefault(q if len(shown) <= MOST_PANELS else dimension, [])
        group.append(History(page.name(q), page.unit(dimension), values))
    panels = [history_panel(run.times, group) for group in groups.values()]
    if run.energies.any():
        panels.append(energy_panel(run.times, run.energies, names, mechanism.units.energy))
    return Stack(panels)

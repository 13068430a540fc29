"""An arm's coordinates, efforts and balance of energy against time."""

from collections.abc import Sequence

import numpy as np

from mechsolve.algebra.rates import dot
from mechsolve.analyses.arms.page import ArmPage
from mechsolve.analyses.simulation.plots import EnergyNames, History, energy_panel, history_panel
from mechsolve.document.mathematics import Name
from mechsolve.document.plots import Array, Panel, Plot, Stack
from mechsolve.document.words import Phrase
from mechsolve.model import dimensions as dim
from mechsolve.simulate.arms.formulation import ArmTrajectory
from mechsolve.simulate.arms.history import joint_history

MOST_CURVES = 6  # in one panel
MOST_PANELS = 4  # up to which each effort has its own
MOST_PLOTTED = 12  # joints


def history_plot(
    page: ArmPage, run: ArmTrajectory, energies: Array, names: EnergyNames, powered: Sequence[int]
) -> Plot:
    """With the efforts of the joints that are `powered`."""

    def gather() -> Stack:
        balance = energy_panel(run.times, energies, names, page.arm.units.energy)
        return Stack([*_panels(page, run, powered), balance])

    return Plot("history", gather)


def _panels(page: ArmPage, run: ArmTrajectory, powered: Sequence[int]) -> list[Panel]:
    arm, free = page.arm, run.dynamics.free
    q, rates, efforts = (joint_history(run, field).T for field in ("q", "rates", "efforts"))
    coordinates, speeds, loads = [], [], []
    for j, link in enumerate(arm.links[:MOST_PLOTTED]):
        name, travel = link.coordinate, arm.coordinates[link.coordinate]
        kinds = ("angle", "rate", "torque") if link.revolute else ("travel", "speed", "force")
        # A steady drive beside free joints would only be a straight line.
        if j in free or not free or np.ptp(rates[j]) > 1e-12:
            coordinates.append((kinds[0], History(page.name(name), page.unit(travel), q[j])))
            unit = page.unit(travel * dim.RATE)
            speeds.append((kinds[1], History(page.name(dot(name)), unit, rates[j])))
        if j in powered:
            unit = page.unit(dim.TORQUE if link.revolute else dim.FORCE)
            loads.append((kinds[2], History(page.name(arm.efforts[j]), unit, efforts[j])))
    panels = _grouped(run, coordinates, bool(free) and len(coordinates) <= 3)
    if not free and len(arm.links) <= MOST_CURVES:
        panels += _grouped(run, speeds, False)
    if run.dynamics.drive.free_base:
        spin = History(Name("omega", "0"), page.unit(dim.RATE), base_spin(run))
        turn = History(Name("varphi", "0"), page.unit(dim.ANGLE), base_turn(run))
        panels.append(history_panel(run.times, [spin if spins(run) else turn]))
    return panels + _grouped(run, loads, len(panels) + len(loads) <= MOST_PANELS)


def _grouped(
    run: ArmTrajectory, histories: Sequence[tuple[str, History]], alone: bool
) -> list[Panel]:
    """Each comes with its kind. Those of one kind share panels, unless each is to be `alone`."""
    if alone:
        return [history_panel(run.times, [history]) for _, history in histories]
    kinds: dict[str, list[History]] = {}
    for kind, history in histories:
        kinds.setdefault(kind, []).append(history)
    return [
        history_panel(run.times, own[k : k + MOST_CURVES], Phrase(f"plots.{kind}"))
        for kind, own in kinds.items()
        for k in range(0, len(own), MOST_CURVES)
    ]


def spins(run: ArmTrajectory) -> bool:
    """A base that starts with a spin, or nearly turns over, is told by its rate, not its angle."""
    return bool(base_spin(run)[0] or base_turn(run).max() > 3)


def base_turn(run: ArmTrajectory) -> Array:
    """The angle of the one rotation that takes the base from its first attitude to its present."""
    quaternions = joint_history(run, "base")[:, 3:7]
    return 2 * np.arctan2(np.linalg.norm(quaternions[:, 1:], axis=1), abs(quaternions[:, 0]))


def base_spin(run: ArmTrajectory) -> Array:
    return np.linalg.norm(joint_history(run, "base")[:, 10:], axis=1)

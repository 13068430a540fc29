"""An arm's motion in time: the plots, the greatest efforts and the balance of energy."""

from typing import Any

import numpy as np

from mechsolve.analyses.arms.plots import MOST_PLOTTED, base_spin, base_turn, history_plot, spins
from mechsolve.analyses.arms.stick_plots import strobe_plot
from mechsolve.analyses.simulation.plots import EnergyNames
from mechsolve.model import dimensions as dim
from mechsolve.render.arms.motion import wording
from mechsolve.render.arms.page import ArmPage
from mechsolve.render.arms.values import unit_cell
from mechsolve.render.tables import table
from mechsolve.render.tex import numbers
from mechsolve.simulate.arms.formulation import ArmTrajectory
from mechsolve.simulate.arms.history import joint_history, limits_passed, peak_effort
from mechsolve.verify.arms.motion import ArmMotion

MOST_TOLD = 3  # joints whose range, sticking or limit the text gives


def view(page: ArmPage, motion: ArmMotion) -> dict[str, Any]:
    run, balance, dynamics = motion.run, motion.balance, motion.dynamics
    assert run is not None and balance is not None
    arm, start, end = page.arm, run.at(0.0), run.at(run.duration)
    powered = sorted(dynamics.driven.union(wording.powered(motion)))
    names = _energy_names(page, motion, bool(powered))
    letters = EnergyNames.of(page.new, *(bool(names[key]) for key in ("U", "supplied", "lost")))
    history = history_plot(page.new, run, balance.energies, letters, powered)
    kinetic, potential, supplied, lost = balance.energies
    joules = wording.cleaned(
        [kinetic[0] + potential[0], supplied[-1], lost[-1]], 100 * abs(balance.energies).max()
    )
    unit = arm.units.energy
    return {
        "names": names,
        "work": page.energy_names["W"],
        "cited": wording.cited_equations(page, motion.drive.free(arm), "accelerations"),
        "free": len(dynamics.free),
        "plotted": min(len(arm.links), MOST_PLOTTED),
        "state": wording.state(page, motion, start),
        "duration": page.seconds(run.duration),
        "tolerance": numbers.number(run.tolerance, trim=True).removeprefix(r"1\times"),
        "ranges": [_range(page, run, j) for j in dynamics.free]
        if len(dynamics.free) <= MOST_TOLD
        else [],
        "final": [
            f"{page.tex(q)}={page.quantity(value, arm.coordinates[q])}"
            for j, (q, value) in enumerate(zip(arm.coordinates, np.round(end.q, 9), strict=True))
            if j in dynamics.free
        ],
        "noun": wording.effort_noun(page, powered),
        "peaks": [_peak(page, run, j) for j in powered],
        "times": _times_table(page, motion, powered),
        "dwelling": wording.joints_named(_dwelling(run)),
        "sticking": _sticking(page, run),
        "limits": [
            (
                page.tex(arm.links[j].coordinate),
                page.quantity(limit, arm.coordinates[arm.links[j].coordinate], trim=True),
                page.seconds(time),
            )
            for j, (time, limit) in sorted(limits_passed(run).items(), key=lambda pair: pair[1])
        ][:MOST_TOLD],
        "base": _base(page, motion) if start.base else None,
        "joules": [numbers.quantity(value, unit) for value in joules],
        "drift": numbers.with_unit(numbers.power_of_ten(balance.drift / unit.in_si), unit.text),
        "loaded": wording.is_loaded(page),
        "history": page.write.converted(history),
        "strobe": page.write.converted(strobe_plot(page.new, run)),
    }


def _times_table(page: ArmPage, motion: ArmMotion, powered: list[int]) -> str:
    """A row for each quantity, and a column for each time that is asked about."""
    idle = {effort for j, effort in enumerate(page.arm.efforts) if j not in powered}
    rows = []
    for name, (dimension, values) in motion.at_times.items():
        if name not in idle:
            unit = page.unit(dimension)
            cells = (numbers.number(x / unit.in_si) for x in np.round(values, 9))
            rows.append([f"${page.tex(name)}$ ({unit_cell(unit)})", *(f"${x}$" for x in cells)])
    head = ["$t$ (s)", *(f"${numbers.number(t, trim=True)}$" for t in motion.drive.times)]
    return table([head], rows, "") if rows else ""


def _energy_names(page: ArmPage, motion: ArmMotion, powered: bool) -> dict[str, str]:
    rig, letters = motion.dynamics.rig, page.energy_names
    rubs, work = any(rig.viscous) or any(rig.coulomb), letters["W"]
    stored = [letters["T"], *[letters["U"]] * bool(rig.tree.gravity.any())]
    return {
        "T": stored[0],
        "U": "".join(stored[1:]),
        "supplied": (work + r"_{\mathrm{in}}" * rubs) * powered,
        "lost": (work + r"_{\mathrm{d}}" * powered) * rubs,
        "balance": "+".join(stored) + f"-{work}" * (powered or rubs),
    }


def _base(page: ArmPage, motion: ArmMotion) -> dict[str, Any]:
    run, balance = motion.run, motion.balance
    assert run is not None and balance is not None
    path = joint_history(run, "base")[:, :3]
    return {
        "turn": not spins(run) and page.quantity(round(base_turn(run)[-1], 9), dim.ANGLE),
        "shift": page.quantity(round(float(np.linalg.norm(path[-1] - path[0])), 9), dim.LENGTH),
        "spins": [page.quantity(spin, dim.RATE) for spin in base_spin(run)[[0, -1]].round(9)],
        "drift": numbers.power_of_ten(balance.momentum_drifts.max()),
    }


def _range(page: ArmPage, run: ArmTrajectory, joint: int) -> dict[str, Any]:
    q, history = page.arm.links[joint].coordinate, joint_history(run, "q")[:, joint]
    slack, steps = 1e-9 * abs(history).max() + 1e-13, np.diff(history)
    trends = {(True, True): "stays", (True, False): "rises", (False, True): "falls"}
    trend = trends.get((bool(steps.min() >= -slack), bool(steps.max() <= slack)))
    ends = history[[0, -1]] if trend else np.array([history.min(), history.max()])
    texts = [page.quantity(x * (abs(x) > 100 * slack), page.arm.coordinates[q]) for x in ends]
    return {"symbol": page.tex(q), "trend": trend or "ranges", "ends": texts}


def _peak(page: ArmPage, run: ArmTrajectory, joint: int) -> dict[str, str]:
    unit, (time, value) = wording.effort_unit(page, joint), peak_effort(run, joint)
    # An effort may jump at the start.
    just_after = not time and not np.isclose(value, run.at(0.0).efforts[joint], 1e-4)
    mean = np.sqrt(run.mean(joint_history(run, "efforts")[:, joint] ** 2))
    value, mean = wording.cleaned([value, mean], abs(joint_history(run, "efforts")).max() + 1e-3)
    return {
        "symbol": page.tex(page.arm.efforts[joint]),
        "value": numbers.quantity(value, unit),
        "size": numbers.quantity(abs(value), unit),
        "time": "0^+" if just_after else page.seconds(time if value else 0),
        "rms": numbers.quantity(mean, unit),
    }


def _dwelling(run: ArmTrajectory) -> list[int]:
    """The prescribed joints that stand still in dry friction for some of the time."""
    middles = (run.at((segment.start + segment.end) / 2) for segment in run.segments)
    return sorted({j for now in middles for j in run.dynamics.dwelling(now)})


def _sticking(page: ArmPage, run: ArmTrajectory) -> dict[str, Any]:
    """The joints that never move, and when each of the others last comes to rest."""
    still, stops = [], []
    modes = [run.dynamics.joint_modes(segment.mode) for segment in run.segments]
    for joint in (j for j, mode in modes[-1].items() if not mode):
        sliding = [k for k, own in enumerate(modes) if own[joint]]
        if sliding:
            stops.append((joint + 1, page.seconds(run.segments[sliding[-1] + 1].start)))
        else:
            still.append(joint)
    return {"still": wording.joints_named(still), "stops": stops}

"""A linkage's simulation: its change points, its transmission angles and its paths."""

from collections.abc import Sequence

import numpy as np
from sympy import Symbol

from mechsolve.algebra.rates import TIME, ddot, dot
from mechsolve.algebra.sums import Sum
from mechsolve.analyses.linkages import in_motion
from mechsolve.analyses.linkages.page import LinkagePage
from mechsolve.analyses.linkages.plots import history_plot
from mechsolve.analyses.simulation import readings
from mechsolve.analyses.simulation.plots import EnergyNames, History
from mechsolve.analyses.simulation.view import (
    Illustration,
    Integration,
    Simulation,
    SimulationKey,
    heading,
)
from mechsolve.document.mathematics import Math
from mechsolve.document.words import Phrase
from mechsolve.model import dimensions as dim
from mechsolve.simulate.loops.formulation import LinkageTrajectory
from mechsolve.simulate.partitioned.history import singular_times, violations


def view(page: LinkagePage) -> Simulation:
    run, linkage = page.worked.simulation, page.linkage
    assert run is not None
    free, timed = bool(linkage.independent), [TIME, *linkage.inputs]
    plotted = "cycle" not in page.sections or any(row.has(timed) for row in page.analysis.balances)
    shown = list(dict.fromkeys([*linkage.independent[:3], in_motion.output_of(page)]))
    names, duration = EnergyNames.in_motion(page, run), readings.duration(page, run)
    with_angles, singular = plotted and bool(linkage.motion), singular_times(run)

    def rounded(name: Symbol, value: float) -> Math:
        return page.quantity(value, page.dimension(name))

    def histories() -> list[History]:
        angles = in_motion.transmission_histories(page, run) if with_angles else []
        return [*_histories(page, run, shown), *angles]

    ends = [name for q in shown if q in run.instants[-1].values for name in (q, dot(q))]
    final = readings.final_state(page, run, ends, rounded)
    gap = readings.bound(page, violations(run)[0], linkage.units.coherent(dim.LENGTH))
    remarks = [
        _change_points(page, singular) if singular else None,
        Phrase("simulation.gap", bound=gap),
        in_motion.transmission_ranges(page, run) if with_angles else None,
    ]
    words = Phrase("simulation.loads", driven=bool(linkage.motion)), Phrase("simulation.any_losses")
    caption = Phrase("simulation.linkage_history", duration=duration, energy=free)
    return Simulation(
        heading(released=False),
        duration,
        Integration(readings.tolerance(page, run), loops=len(page.loops)) if free else None,
        None if free else Phrase("simulation.one_assembly"),
        final=final,
        remarks=list(filter(None, remarks)),
        energy=readings.energy_balance(page, run, names, words) if free else None,
        history=Illustration(history_plot(page, run, histories, names), caption)
        if plotted
        else None,
        others=in_motion.paths(page, run, Phrase("simulation.in_that_time")) if plotted else [],
        answers=None if "cycle" in page.sections else SimulationKey(duration, final),
    )


def _change_points(page: LinkagePage, times: Sequence[float]) -> Phrase:
    first = readings.moment(page, times[0], min(times))
    return Phrase("simulation.change_points", count=len(times), first=first)


def _histories(page: LinkagePage, run: LinkageTrajectory, shown: list[Symbol]) -> list[History]:
    linkage, (first, *others) = page.linkage, shown
    names = [first]
    if len(linkage.independent) < 2:
        names.append(dot(first))
    if not linkage.independent:
        names.append(ddot(first))
    names += others
    found = dict(zip(names, run.history(list(map(Sum.of, names))), strict=True))
    for q, drive in page.derivation.names.drives.items():
        values = in_motion.drive_history(page, run, q)
        if values is not None and not np.isnan(values).any():
            found[drive] = values
    return [History(page.name(s), page.unit(page.dimension(s)), own) for s, own in found.items()]

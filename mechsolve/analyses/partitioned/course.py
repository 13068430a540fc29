"""How the integration went: its steps, its repartitions and its errors."""

from dataclasses import dataclass

import numpy as np

from mechsolve.analyses.partitioned.cartesian import Cartesian, Method
from mechsolve.analyses.partitioned.plots import error_plot, has_influences
from mechsolve.analyses.simulation import readings
from mechsolve.document import numbers
from mechsolve.document.mathematics import Name
from mechsolve.document.pages import View
from mechsolve.document.plots import SECOND, Plot
from mechsolve.document.steps import Step
from mechsolve.model import dimensions as dim
from mechsolve.numerics.partitioning.integration import GROWTH
from mechsolve.simulate.partitioned.formulation import PartitionedTrajectory
from mechsolve.simulate.partitioned.history import repartitions, singular_times, violations

MOST_LISTED = 8  # repartitions


@dataclass(frozen=True)
class Repartition:
    time: Step
    gone: list[Name]
    come: list[Name]


@dataclass(frozen=True)
class Course(View):
    template = "partitioned/course"

    method: Method
    free: bool
    duration: Step
    steps: int
    stiff_from: Step | None
    partitioned: bool
    growth: Step
    count: int  # of repartitions
    changes: list[Repartition]  # the first of them
    singular: list[Step]
    gap: Step | None  # None if nothing is constrained
    drift: Step
    exchanged: Step | None
    errors: Plot


def view(cartesian: Cartesian, run: PartitionedTrajectory) -> Course:
    page, names, kinematics = cartesian.page, cartesian.columns, cartesian.start.kinematics
    units, changes = page.mechanism.units, repartitions(run)

    def repartition(time: float, gone: list[int], come: list[int]) -> Repartition:
        printed = page.alone(numbers.quantity(time, SECOND), run.segment_at(time).start, page.given)
        return Repartition(printed.without_unit(), *([names[k] for k in ks] for ks in (gone, come)))

    gap = readings.bound(page, violations(run)[0], units.coherent(dim.LENGTH))
    return Course(
        cartesian.method,
        free=bool(kinematics.freedoms),
        duration=readings.duration(page, run),
        steps=run.steps,
        stiff_from=None if run.stiff_from is None else readings.moment(page, run.stiff_from),
        partitioned=has_influences(run),
        growth=page.measured(GROWTH, None, trim=True),
        count=len(changes),
        changes=[repartition(*change) for change in changes[:MOST_LISTED]],
        singular=[readings.moment(page, time) for time in singular_times(run)],
        gap=gap if kinematics.rank else None,
        drift=readings.bound(page, run.energy_errors, units.energy),
        exchanged=_exchanged(cartesian, run),
        errors=error_plot(page, run),
    )


def _exchanged(cartesian: Cartesian, run: PartitionedTrajectory) -> Step | None:
    """The widest swing of any energy or work, if the errors are small beside it."""
    page, widest = cartesian.page, float(np.ptp(run.energies, axis=1).max())
    if widest <= max(1e3 * run.drift, 1e-9):
        return None
    swings = (max(own) - min(own) for own in run.energies.tolist())
    number = readings.with_prefix(widest, page.mechanism.units.energy)
    return page.alone(number, max(swings), page.given)

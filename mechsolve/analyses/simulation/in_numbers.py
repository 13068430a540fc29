"""The simulation of a mechanism that is solved in numbers, and the state at its end."""

import math
from dataclasses import dataclass

import numpy as np
from sympy import Symbol

from mechsolve.algebra.rates import dot
from mechsolve.analyses.mechanism_page import Noun
from mechsolve.analyses.partitioned.page import NumericPage
from mechsolve.analyses.partitioned.plots import forces_plot, history_plot
from mechsolve.analyses.partitioned.strobe import strobe_plot
from mechsolve.analyses.simulation import readings
from mechsolve.analyses.simulation.plots import EnergyNames
from mechsolve.analyses.simulation.view import (
    Illustration,
    Integration,
    Simulation,
    SimulationKey,
    heading,
)
from mechsolve.document import numbers
from mechsolve.document.pages import View
from mechsolve.document.steps import Step
from mechsolve.document.words import Phrase
from mechsolve.model import dimensions as dim
from mechsolve.model.dimensions import Dimension
from mechsolve.model.forces import Contact
from mechsolve.simulate.partitioned.formulation import PartitionedTrajectory
from mechsolve.verify.partitioned.solution import peaks

MOST_FIGURES = 7
SETTLED = 1e-3  # with more doubt than this, the final state is not worth giving


@dataclass(frozen=True)
class FinalState(View):
    template = "partitioned/final-state"

    time: Step
    rows: list[tuple[Step, Step]]  # each coordinate and its rate; none if they are in doubt


def view(page: NumericPage) -> Simulation:
    run = page.solution.run
    assert run
    names, duration = EnergyNames.in_motion(page, run), readings.duration(page, run)
    givers = Phrase("simulation.loads", driven=bool(page.mechanism.motion))
    rows = _final(page, run) if page.solution.doubt < SETTLED else []
    forces, flights = forces_plot(page, run, names), _flights(page, run)
    return Simulation(
        heading(released=False),
        duration,
        Integration(readings.tolerance(page, run)) if page.start.kinematics.freedoms else None,
        remarks=[] if flights is None else [Phrase("simulation.flights", wheels=flights)],
        energy=readings.energy_balance(page, run, names, (givers, Phrase("simulation.any_losses"))),
        history=Illustration(history_plot(page, run, names)),
        strobe=strobe_plot(page, run),
        others=[Illustration(forces)] if forces else [],
        ending=FinalState(readings.moment(page, run.duration, run.times[-1]), rows),
        answers=SimulationKey(duration, [value for value, _ in rows]) if rows else None,
    )


def _flights(page: NumericPage, run: PartitionedTrajectory) -> list[Noun] | None:
    """The wheels that leave the ground after they have touched it; None without a terrain."""
    contacts = [(i, f) for i, f in enumerate(page.mechanism.forces) if isinstance(f, Contact)]
    found = []
    for index, contact in contacts:
        touching = np.array([snapshot.efforts[index] for snapshot in run.instants]).T > 0
        leaves = touching[:, :-1] & ~touching[:, 1:]
        found += [wheel for wheel, own in zip(contact.wheels, leaves, strict=True) if own.any()]
    return list(map(page.noun, found)) if contacts else None


def _final(page: NumericPage, run: PartitionedTrajectory) -> list[tuple[Step, Step]]:
    """With only those figures on which two integrations agree."""
    end, sizes = run.at(run.duration).values, peaks(page.solution.engine, run)
    share = max(page.solution.doubt, 10.0**-MOST_FIGURES / 2)

    def value(name: Symbol, dimension: Dimension) -> Step:
        unit = page.unit(dimension)
        place = math.ceil(math.log10(share * sizes[name] / unit.in_si))
        number = numbers.number(0)
        if rounded := round(end[name] / unit.in_si, -place):
            figures = min(math.floor(math.log10(abs(rounded))) - place + 1, MOST_FIGURES)
            number = numbers.quantity(end[name], unit, figures)
        # Apart from the place, so that a fault in that cannot excuse a false 0.
        slack = 3 * max(page.solution.doubt, 10.0**-MOST_FIGURES) * sizes[name]
        return readings.within(page, page.name(name), number, run.instants[-1].values[name], slack)

    coordinates = page.mechanism.coordinates.items()
    return [(value(q, own), value(dot(q), own * dim.RATE)) for q, own in coordinates]

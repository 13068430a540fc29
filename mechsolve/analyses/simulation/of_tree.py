"""A tree's simulation, and when its rough contacts stick and slide."""

from dataclasses import dataclass
from enum import Enum
from itertools import pairwise

from sympy import Symbol

from mechsolve.algebra.rates import dot
from mechsolve.analyses.simulation import readings
from mechsolve.analyses.simulation.plots import EnergyNames
from mechsolve.analyses.simulation.view import (
    Illustration,
    Integration,
    Simulation,
    heading,
)
from mechsolve.analyses.trees.page import TreePage
from mechsolve.analyses.trees.plots import history_plot, strobe_plot
from mechsolve.document.mathematics import Math
from mechsolve.document.steps import Step
from mechsolve.document.words import Phrase
from mechsolve.simulate.dynamics import DISSIPATIVE, powers
from mechsolve.simulate.trajectory import Trajectory

MOST_RANGES = 4
MOST_CHANGES = 5  # between sticking and sliding, that the text lists


def view(page: TreePage) -> Simulation:
    run, start, mechanism = page.solution.trajectory, page.solution.start, page.mechanism
    assert run is not None and start is not None
    method, free = page.derivation.lagrange, mechanism.independent
    supplied, lost = map(bool, powers(page.derivation))
    names = EnergyNames.of(page, bool(method.potential), supplied, lost)
    losses = [effort.kind for effort in method.efforts if effort.kind in DISSIPATIVE]
    words = Phrase("simulation.inputs"), Phrase("simulation.losses", kinds=losses)
    at_rest = not any(start[dot(q)] for q in mechanism.coordinates)
    equations = [ref for q in free if (ref := page.ref("equations", q))]
    duration, has_energy = readings.duration(page, run), bool(run.energies.any())

    caption = Phrase("simulation.history", duration=duration, energy=has_energy)

    def rounded(q: Symbol, value: float) -> Math:
        return page.quantity(value, mechanism.coordinates[q])

    return Simulation(
        heading(released=at_rest and not mechanism.motion),
        duration,
        Integration(readings.tolerance(page, run), equations) if free else None,
        ranges=[readings.range_of(page, run, q, rounded) for q in free[:MOST_RANGES]],
        remarks=[
            _sliding(page, run, index, contact.body)
            for index, contact in enumerate(page.derivation.friction_contacts)
        ],
        energy=readings.energy_balance(page, run, names, words) if has_energy else None,
        history=Illustration(
            history_plot(page, run, names),
            caption,
        ),
        strobe=strobe_plot(page, run),
    )


class Happening(Enum):
    STICKS = "sticks"
    REVERSES = "reverses"
    BREAKS_AWAY = "breaks away"


@dataclass(frozen=True)
class Change:
    what: Happening
    times: list[Step]  # several, for reversals in a row


def _sliding(page: TreePage, run: Trajectory, contact: int, body: str) -> Phrase:
    pairs = [
        (old, new)
        for old, new in pairwise(run.segments)
        if old.mode.slips[contact] != new.mode.slips[contact]
    ]
    told = pairs if len(pairs) <= MOST_CHANGES else pairs[-1:]
    changes: list[Change] = []
    for old, new in told:
        if not new.mode.slips[contact]:
            what = Happening.STICKS
        else:
            what = Happening.REVERSES if old.mode.slips[contact] else Happening.BREAKS_AWAY
        time = readings.moment(page, new.start, old.end, 1e-9 * run.duration)
        if changes and changes[-1].what == what:
            changes[-1].times.append(time.member(1))
        else:
            changes.append(Change(what, [time]))
    return Phrase(
        "simulation.sliding",
        body=page.noun(body),
        slides=bool(run.segments[0].mode.slips[contact]),
        skipped=len(pairs) - len(told),
        changes=changes,
    )

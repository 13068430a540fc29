"""What a cycle and a simulation both tell: the output, the transmission angles and the paths."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
from sympy import Symbol

from mechsolve.analyses.linkages.page import LinkagePage
from mechsolve.analyses.simulation.plots import History
from mechsolve.analyses.simulation.view import Illustration
from mechsolve.document import numbers
from mechsolve.document.mathematics import Name
from mechsolve.document.plots import Array
from mechsolve.document.steps import Step
from mechsolve.document.words import Phrase
from mechsolve.figures.linkages import path_figure
from mechsolve.model import dimensions as dim
from mechsolve.model.dimensions import Dimension
from mechsolve.model.fields import GROUND, Place
from mechsolve.simulate import events
from mechsolve.simulate.loops.formulation import LinkageTrajectory
from mechsolve.simulate.loops.transmission import transmission_angle
from mechsolve.verify.loops.geometry import cartesian_transmission
from mechsolve.verify.steps import Domain

POOREST = math.radians(40)  # designers keep the transmission angle within 50° of square
CLOSELY = 1e-6  # of a quantity's largest value in the motion


def output_of(page: LinkagePage) -> Symbol:
    """The coordinate of the last link that a loop moves."""
    analysis, linkage = page.analysis, page.linkage
    outputs = list(filter(None, map(analysis.output_of, analysis.circuits)))
    dependent = [q for q in linkage.dependent if q in linkage.owners]
    return (outputs or dependent or [*linkage.owners])[-1]


def drive_history(page: LinkagePage, run: LinkageTrajectory, q: Symbol) -> Array | None:
    """With gaps at singular poses. None if there is nothing to drive, or no telling how much."""
    values = np.array([snapshot.drives[q] for snapshot in run.instants], dtype=float)
    known = page.is_known(page.derivation.names.drives[q]) and not np.isnan(values).all()
    return values if known and np.nanmax(abs(values)) >= 1e-12 else None


class Extreme(NamedTuple):
    time: float
    step: Step


def extremes(
    page: LinkagePage,
    run: LinkageTrajectory,
    signal: events.Signal,
    again: events.Signal,
    dimension: Dimension,
) -> tuple[Extreme, Extreme]:
    """The least and the greatest. Read `again`, each must be the same, with no sample beyond it."""
    history = np.array(list(map(again, run.instants)))
    size, on = float(abs(history).max()), Domain.at(page.values, tolerance=CLOSELY)

    def extreme(sign: int, relation: str, sampled: float) -> Extreme:
        time = events.greatest(run, lambda snapshot: sign * signal(snapshot))
        value = signal(run.at(time))
        number = page.quantity(value if abs(value) > CLOSELY * size else 0.0, dimension)
        bound = Name("x", means=sampled)
        page.step(number, bound, relations=[relation], on=on, scale=2 * size)
        return Extreme(time, page.alone(number, again(run.at(time)), on, 2 * size))

    return extreme(-1, "≤", history.min()), extreme(1, "≥", history.max())


@dataclass(frozen=True)
class TransmissionRange:
    name: Name
    least: Step
    greatest: Step
    good: bool  # within the usual limits


def transmission_histories(page: LinkagePage, run: LinkageTrajectory) -> list[History]:
    pairs = zip(page.transmission_names, page.analysis.transmissions, strict=True)
    return [
        History(name, numbers.DEGREE, run.history([transmission_angle(page.analysis, own)])[0])
        for name, own in pairs
    ]


def transmission_ranges(page: LinkagePage, run: LinkageTrajectory) -> Phrase | None:
    return in_words(each_transmission(page, run))


def in_words(ranges: list[TransmissionRange]) -> Phrase | None:
    return Phrase("simulation.transmissions", angles=ranges) if ranges else None


def each_transmission(page: LinkagePage, run: LinkageTrajectory) -> list[TransmissionRange]:
    found = []
    for name, own in zip(page.transmission_names, page.analysis.transmissions, strict=True):
        signal = events.signal_of(run, transmission_angle(page.analysis, own))
        again = partial(cartesian_transmission, transmission=own)
        low, high = extremes(page, run, signal, again, dim.ANGLE)
        good = all(POOREST <= again(run.at(end.time)) <= math.pi - POOREST for end in (low, high))
        found.append(TransmissionRange(name, low.step, high.step, good))
    return found


def paths(page: LinkagePage, run: LinkageTrajectory, span: Phrase) -> list[Illustration]:
    """None, if no point has a path worth drawing. `span` says over what time."""
    if not (places := _traced(page)):
        return []
    caption = Phrase("simulation.paths", points=list(map(page.point, places)), span=span)
    return [Illustration(path_figure(page.drawing, run, places), caption)]


def _traced(page: LinkagePage) -> Sequence[Place]:
    """The named points; or else a pin between links that float, or the centre of one."""
    pairs = page.analysis.chain.pairs
    held = {
        link for own in pairs if GROUND in own.links and own.freedoms == 1 for link in own.links
    }
    floating = [
        body.com
        for name, body in page.linkage.bodies.items()
        if name not in held and page.turns(name)
        if (letter := page.letter(body.com)) and letter.letter == "G"
    ]
    pins = [
        own.place for own in pairs if own.place and own.kind == "pin" and held.isdisjoint(own.links)
    ]
    return page.named_points[:3] or pins[:1] or floating[:1]

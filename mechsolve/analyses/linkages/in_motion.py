"""What a cycle and a simulation both tell: the output, the transmission angles and the paths."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from sympy import Symbol

from mechsolve.algebra.numeric import evaluate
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
from mechsolve.model.fields import GROUND, Place
from mechsolve.simulate import events
from mechsolve.simulate.loops.formulation import LinkageTrajectory
from mechsolve.simulate.loops.transmission import transmission_angle
from mechsolve.verify.steps import Domain

POOREST = math.radians(40)  # designers keep the transmission angle within 50° of square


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


@dataclass(frozen=True)
class TransmissionRange:
    name: Name
    least: Step
    greatest: Step
    good: bool


def transmission_histories(page: LinkagePage, run: LinkageTrajectory) -> list[History]:
    pairs = zip(page.transmission_names, page.analysis.transmissions, strict=True)
    return [
        History(name, numbers.DEGREE, run.history([transmission_angle(page.analysis, own)])[0])
        for name, own in pairs
    ]


def transmission_ranges(page: LinkagePage, run: LinkageTrajectory) -> Phrase | None:
    found = []
    for name, transmission in zip(
        page.transmission_names, page.analysis.transmissions, strict=True
    ):
        angle = transmission_angle(page.analysis, transmission)
        least, greatest = (
            evaluate(angle, run.at(events.greatest(run, angle * sign)).values) for sign in (-1, 1)
        )
        found.append(_range(page, name, (least, greatest), run.history([angle])[0]))
    return Phrase("simulation.transmissions", angles=found) if found else None


def _range(
    page: LinkagePage, name: Name, extremes: tuple[float, float], history: Array
) -> TransmissionRange:
    """The extremes enclose the samples, and exceed them by less than one sample's change."""
    least, greatest = (page.quantity(round(x, 5), dim.ANGLE) for x in extremes)
    low, high = name.meaning(history.min()), name.meaning(history.max())
    near = Domain.at({}, tolerance=1e-4)
    page.step(least, low, high, greatest, on=near, relations=["≤"] * 3, scale=1.0)
    reach = 1 + abs(np.diff(history)).max() / near.tolerance
    return TransmissionRange(
        name,
        page.alone(least, low.means, near, reach),
        page.alone(greatest, high.means, near, reach),
        good=extremes[0] >= POOREST and extremes[1] <= math.pi - POOREST,
    )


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

"""The motion over a cycle of the crank, or over a simulation."""

import math
from typing import Any

import numpy as np
from sympy import Symbol

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.rates import dot, with_rates
from mechsolve.algebra.sums import Sum
from mechsolve.analyses.linkages.plots import Cyclic, cycle_plot
from mechsolve.document.words import RawTeX
from mechsolve.model import dimensions as dim
from mechsolve.model.fields import GROUND, Place
from mechsolve.render.loops.page import DEGREE, LinkagePage
from mechsolve.render.loops.plots import path_figure
from mechsolve.render.tex import numbers
from mechsolve.simulate import events
from mechsolve.simulate.loops.formulation import WELL_POSED, LinkageTrajectory
from mechsolve.simulate.loops.rows import Array, Values
from mechsolve.simulate.loops.transmission import transmission_angle
from mechsolve.simulate.partitioned.history import singular_times

POOREST = math.radians(40)  # designers keep the transmission angle within 50° of square


def output_of(page: LinkagePage) -> Symbol:
    """The coordinate of the last link that a loop moves."""
    analysis, linkage = page.analysis, page.linkage
    outputs = list(filter(None, map(analysis.output_of, analysis.circuits)))
    dependent = [q for q in linkage.dependent if q in linkage.owners]
    return (outputs or dependent or [*linkage.owners])[-1]


def _drive_history(page: LinkagePage, passage: LinkageTrajectory, q: Symbol) -> Array | None:
    """With gaps at singular poses. None if there is nothing to drive, or no telling how much."""
    drive = page.derivation.names.drives[q]
    values = np.array([snapshot.drives[q] for snapshot in passage.instants], dtype=float)
    if page.value(drive) is None or np.isnan(values).all() or np.nanmax(abs(values)) < 1e-12:
        return None
    return values


def _extremes(passage: LinkageTrajectory, value: Sum) -> tuple[dict, dict]:
    """The states at which the value is least, and greatest."""
    least, greatest = (
        passage.dynamics.worked(passage.at(events.greatest(passage, value * sign))).values
        for sign in (-1, 1)
    )
    return least, greatest


def _transmissions(page: LinkagePage, passage: LinkageTrajectory) -> list[dict[str, Any]]:
    found = []
    for transmission, name in zip(
        page.analysis.transmissions, page.transmission_names, strict=True
    ):
        angle = transmission_angle(page.analysis, transmission)
        (history,) = passage.history([angle])
        least, greatest = (
            evaluate(angle, passage.at(events.greatest(passage, angle * sign)).values)
            for sign in (-1, 1)
        )
        found.append(
            {
                "name": name,
                "history": history,
                "least": page.degrees(least),
                "greatest": page.degrees(greatest),
                "good": least >= POOREST and greatest <= math.pi - POOREST,
            }
        )
    return found


def _traced(page: LinkagePage) -> list[Place]:
    """The named points; or else a pin between links that float, or the centre of one."""
    linkage, movement = page.linkage, page.derivation.newton_euler.movement
    held = {
        link
        for pair in page.analysis.chain.pairs
        if GROUND in pair.links and pair.freedoms == 1
        for link in pair.links
    }
    floating = [
        body.com
        for name, body in linkage.bodies.items()
        if name not in held
        and movement.omega(name)
        and (page.drawing.letter(body.com) or "").startswith("G")
    ]
    pins = [
        pair.place
        for pair in page.analysis.chain.pairs
        if pair.place and pair.kind == "pin" and held.isdisjoint(pair.links)
    ]
    return page.named_points[:3] or pins[:1] or floating[:1]


def _paths(page: LinkagePage, passage: LinkageTrajectory) -> dict[str, Any] | None:
    if not (places := _traced(page)) or page.brief:
        return None
    figure = path_figure(page.drawing, page.values, passage, places)
    return {"figure": figure.tikz, "points": [page.point(place) for place in places]}


def cycle_view(page: LinkagePage) -> dict[str, Any]:
    passage, linkage = page.worked.cycle, page.linkage
    assert passage is not None
    (crank,), output = linkage.motion, output_of(page)
    angles, *motion = passage.history([Sum.of(name) for name in (crank, *with_rates([output]))])
    if not linkage.coordinates[output].length:
        motion[0] = np.unwrap(motion[0])
    for order, history in enumerate(motion[1:], 1):
        history[abs(history) < 1e-10 * abs(motion[0]).max() / passage.duration**order] = 0
    curves = [
        Cyclic(RawTeX(f"${page.tex(name)}$"), page.unit(page.dimension(name)), values)
        for name, values in zip(with_rates([output]), motion, strict=True)
    ]
    drive = None
    if (torques := _drive_history(page, passage, crank)) is not None:
        drive = _drive(page, passage, crank, torques)
        curves.append(
            Cyclic(RawTeX(f"${drive['name']}$"), page.unit(dim.TORQUE), torques, drive["level"])
        )
    transmissions = _transmissions(page, passage)
    curves += [Cyclic(RawTeX(f"${t['name']}$"), DEGREE, t["history"]) for t in transmissions]
    if not page.brief:
        page.write.converted(cycle_plot(page.new.name(crank), angles, curves)).file()
    return {
        "crank": page.tex(crank),
        "body": linkage.owners[crank],
        "turns": _turns(page),
        "period": page.seconds(passage.duration),
        "output": _output(page, passage, output, motion[0]),
        "drive": drive,
        "transmissions": transmissions,
        "singular": [_crank_angle(page, passage.at(t).values) for t in singular_times(passage)],
        "paths": _paths(page, passage),
    }


def _turns(page: LinkagePage) -> int:
    (crank,), passage = page.linkage.motion, page.worked.cycle
    assert passage is not None
    return round(abs(page.values[dot(crank)]) * passage.duration / math.tau)


def _crank_angle(page: LinkagePage, state: Values) -> str:
    (crank,) = page.linkage.motion
    return page.turned(state[crank], _turns(page))


def _output(
    page: LinkagePage, passage: LinkageTrajectory, q: Symbol, history: Array
) -> dict[str, Any]:
    dimension, (crank,) = page.linkage.coordinates[q], page.linkage.motion
    facts: dict[str, Any] = {"symbol": page.tex(q), "is_angle": not dimension.length, "swing": None}
    span, whole = float(np.ptp(history)), math.tau * _turns(page)
    facts["turns"] = not dimension.length and abs(history[-1] - history[0]) > math.tau - 1e-6
    if span < 1e-9 or abs(history[-1] - history[0]) > 1e-6 * span:
        return facts
    least, greatest = _extremes(passage, Sum.of(q))
    share = abs(greatest[crank] - least[crank]) / whole
    steps = np.sign(np.diff(history))
    once = int((steps != np.roll(steps, 1)).sum()) == 2
    ratio = max(share, 1 - share) / min(share, 1 - share)
    return facts | {
        "least": page.quantity(least[q] * (abs(least[q]) > 1e-9 * span), dimension),
        "greatest": page.quantity(greatest[q] * (abs(greatest[q]) > 1e-9 * span), dimension),
        "at": [_crank_angle(page, state) for state in (least, greatest)],
        "swing": page.quantity(greatest[q] - least[q], dimension),
        "arcs": [page.degrees(whole * part) for part in sorted((share, 1 - share), reverse=True)],
        "ratio": numbers.number(ratio) if once and ratio > 1.005 else None,
    }


def _drive(
    page: LinkagePage, passage: LinkageTrajectory, q: Symbol, history: Array
) -> dict[str, Any]:
    drive, size = page.derivation.names.drives[q], float(np.nanmax(abs(history)))
    mean = float(np.nanmean(history[:-1]))
    facts = {"name": page.tex(drive), "level": mean}
    near_singular = (
        min(passage.dynamics.worked(s).conditioning for s in passage.instants[::5]) < WELL_POSED
    )
    if singular_times(passage) or near_singular:
        least, greatest, at = float(np.nanmin(history)), float(np.nanmax(history)), None
    else:
        states = _extremes(passage, Sum.of(drive))
        least, greatest = (state[drive] for state in states)
        at = [_crank_angle(page, state) for state in states]
    least_, greatest_, mean_ = (
        page.quantity(x * (abs(x) > 1e-6 * size), dim.TORQUE) for x in (least, greatest, mean)
    )
    return facts | {"least": least_, "greatest": greatest_, "mean": mean_, "at": at}

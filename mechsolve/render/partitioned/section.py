"""The method at work: the constraints, their Jacobian, the partition, and the errors of a run."""

from collections import Counter
from collections.abc import Mapping
from itertools import groupby
from typing import Any

import numpy as np

from mechsolve.analyses.partitioned.plots import error_plot, has_influences
from mechsolve.document.numbers import handy_unit
from mechsolve.model import dimensions as dim
from mechsolve.model.quantities import Unit
from mechsolve.numerics.partitioning.integration import GROWTH
from mechsolve.numerics.partitioning.pivoting import eliminate
from mechsolve.numerics.partitioning.system import Array
from mechsolve.render.document import template
from mechsolve.render.partitioned.cartesian import Cartesian
from mechsolve.render.partitioned.matrices import as_pattern, cleaned, in_numbers
from mechsolve.render.tables import table
from mechsolve.render.tex import numbers
from mechsolve.render.words import MechanismSheet
from mechsolve.simulate.partitioned.formulation import PartitionedTrajectory
from mechsolve.simulate.partitioned.history import constraint_error, repartitions, singular_times
from mechsolve.simulate.partitioned.snapshot import Snapshot

MOST_LISTED = 8  # repartitions
_MOST_NAMED = 30  # coordinates in a sentence


def method_in_paragraphs(
    page: MechanismSheet,
    start: Snapshot,
    run: PartitionedTrajectory | None,
    links: Mapping[str, int] | None,
) -> list[str]:
    """For a solution that has worked the algebra too."""
    cartesian = Cartesian(page, start.model, links)
    parts = {"constraints": constraints_view(cartesian, start), **views(cartesian, start, run)}
    shared = {"page": page, "c": cartesian, "table": table, "inner": True}
    return [template(f"partitioned/{n}", **shared, **facts) for n, facts in parts.items() if facts]


def views(
    cartesian: Cartesian, start: Snapshot, run: PartitionedTrajectory | None
) -> dict[str, Any]:
    return {
        "partition": partition_view(cartesian, start),
        "dynamics": dynamics_view(cartesian, start),
        "course": run and course_view(cartesian, run),
    }


def constraints_view(cartesian: Cartesian, start: Snapshot) -> dict[str, Any]:
    model, kinematics = start.model, start.kinematics
    owners = {row.owner: cartesian.owner(index)[0] for index, row in enumerate(model.rows)}
    groups = Counter((kind, len(model.rows_of(owner))) for owner, kind in owners.items())
    return {
        "bodies": len(model.mechanism.bodies),
        "size": len(cartesian.columns),
        "extra": [
            (name, coordinate.kind)
            for name, coordinate in zip(cartesian.columns, model.frames.coordinates, strict=True)
            if coordinate.kind in ("path", "line")
        ],
        "groups": [(kind, count, each) for (kind, each), count in groups.items()],
        "equations": len(model.rows),
        "rank": kinematics.rank,
        "freedoms": kinematics.freedoms,
        "timed": bool(model.mechanism.motion),
    }


def _lengths(cartesian: Cartesian, unit: Unit) -> Array:
    """For each coordinate, the size of its unit."""
    return np.array([1 if c.is_angle else unit.in_si for c in cartesian.model.frames.coordinates])


def _length_unit(cartesian: Cartesian, start: Snapshot) -> Unit:
    """One in which the lever arms have no leading zeros."""
    unit = cartesian.model.mechanism.units.coherent(dim.LENGTH)
    length = start.kinematics.system.length
    return handy_unit(unit, length / 10) if unit.text == "m" else unit


def partition_view(cartesian: Cartesian, start: Snapshot) -> dict[str, Any]:
    kinematics, system, names = start.kinematics, start.kinematics.system, cartesian.columns
    rows, dependent, independent = kinematics.partition
    unit = _length_unit(cartesian, start)
    sizes = _lengths(cartesian, unit)
    scaled = system.scaled_jacobian(start.time, start.pose.q)
    own = [system.length if row.is_angle else unit.in_si for row in start.model.rows]
    entries = system.table(start.time, start.pose.q)[:, :-2] * sizes / np.reshape(own, (-1, 1))
    jacobian = cleaned(entries, scaled)
    facts = {
        "unit": numbers.unit(unit.text),
        "length": numbers.quantity(system.length, unit),
        "independent": [names[index] for index in independent],
        "dependent": [names[index] for index in dependent] * (len(dependent) <= _MOST_NAMED),
        "rank": kinematics.rank,
        "redundant": len(start.model.rows) - kinematics.rank,
    }
    if not rows:
        return facts
    order = eliminate(scaled[np.ix_(rows, dependent)])
    pivots = {(rows[i], dependent[j]) for i, j in zip(order.rows, order.columns, strict=True)}
    labels = [
        " ".join(cartesian.owner(index)) * (place == 0)
        for _, group in groupby(enumerate(start.model.rows), key=lambda row: row[1].owner)
        for place, (index, _) in enumerate(group)
    ]
    # In a pattern, each body is named once, over the middle one of its columns.
    brief = [
        rf"\mathsf{{{cartesian.numbers[str(c.owner)]}}}" if c.kind == "y" else ""
        for c in start.model.frames.coordinates
    ]
    written = in_numbers(jacobian, labels, names, pivots)
    return facts | {
        "jacobian": written,
        "pattern": None if written else as_pattern(jacobian, labels, brief, pivots, independent),
        "fills_in": not all(jacobian[cell] for cell in pivots),
        "filled": int(np.count_nonzero(jacobian)),
        "least_pivot": numbers.number(order.pivots.min() / order.pivots.max(), 2),
        "influence": _influence(cartesian, start, sizes) if independent else None,
    }


def _influence(cartesian: Cartesian, start: Snapshot, sizes: Array) -> dict[str, Any]:
    """Transposed, since there are fewer independent coordinates; and without rows of zeros."""
    kinematics, names = start.kinematics, np.array(cartesian.columns)
    dependent, independent = kinematics.dependent, kinematics.independent
    scaled = kinematics.influence(start.pose)
    entries = start.pose.tangent[dependent, :-2] * sizes[independent] / sizes[dependent, None]
    matrix = cleaned(entries, scaled)
    acts = matrix.any(axis=0)
    matrix, columns = matrix[:, acts], names[independent][acts].tolist()
    rows = [f"${name}$" for name in names[dependent]]
    wide = in_numbers(matrix.T, [f"${name}$" for name in columns], names[dependent].tolist())
    wide = wide if wide and wide["font"] != "scriptsize" and len(columns) <= 3 else None
    cells = [
        [name, *(f"${numbers.number(x, trim=True)}$" if x else r"$\cdot$" for x in row)]
        for name, row in zip(rows, matrix.tolist(), strict=True)
    ]
    tall = None if wide or len(columns) <= 3 else in_numbers(matrix, rows, columns)
    listed = not wide and len(columns) <= 3 and len(rows) <= 54
    return {
        "idle": names[independent][~acts].tolist(),
        "any": bool(columns),
        "transposed": bool(wide),
        "numbers": wide or tall,
        "table": ([["", *(f"${name}$" for name in columns)]], cells) if listed else None,
        "pattern": None
        if wide or tall or listed or not columns
        else as_pattern(matrix.T, [f"${name}$" for name in columns], names[dependent].tolist()),
        "largest": numbers.number(abs(scaled).max(initial=0)),
    }


def dynamics_view(cartesian: Cartesian, start: Snapshot) -> dict[str, Any]:
    """With one freedom, the reduced equation is given in numbers."""
    kinematics, page = start.kinematics, cartesian.page
    facts = {"freedoms": kinematics.freedoms, "rank": kinematics.rank, "single": None}
    if kinematics.freedoms != 1:
        return facts
    (index,) = kinematics.partition.independent
    own = dim.ANGLE if start.model.frames.coordinates[index].is_angle else dim.LENGTH
    inertia = float(start.pose.tangent[:, 0] ** 2 @ kinematics.system.masses)
    (gain,) = start.response.gains.round(11).tolist()
    units = page.mechanism.units
    head, underscore, rest = cartesian.columns[index].partition("_")
    return facts | {
        "single": {
            "name": rf"\ddot{{{head}}}{underscore}{rest}",
            "inertia": numbers.quantity(inertia, units.coherent(dim.INERTIA / own**2)),
            "force": numbers.quantity(inertia * gain, units.coherent(dim.ENERGY / own)),
            "gain": numbers.quantity(gain, units.coherent(own * dim.RATE**2)),
        }
    }


def course_view(cartesian: Cartesian, run: PartitionedTrajectory) -> dict[str, Any]:
    page, names = cartesian.page, cartesian.columns
    changes = [
        (numbers.number(time), [names[i] for i in gone], [names[i] for i in come])
        for time, gone, come in repartitions(run)
    ]
    units = page.mechanism.units
    length = units.coherent(dim.LENGTH)
    scale = float(np.ptp(run.energies, axis=1).max())
    return {
        "duration": page.seconds(run.duration),
        "tolerance": numbers.number(run.tolerance, trim=True).removeprefix(r"1\times"),
        "steps": run.steps,
        "evaluations": run.evaluations,
        "stiff_from": None if run.stiff_from is None else page.seconds(run.stiff_from),
        "growth": GROWTH,
        "changes": changes[:MOST_LISTED],
        "count": len(changes),
        "partitioned": has_influences(run),
        "errors": page.write.converted(error_plot(page.new, run)),
        "free": bool(run.instants[0].kinematics.freedoms),
        "constrained": bool(run.instants[0].kinematics.rank),
        "singular": list(map(page.seconds, singular_times(run))),
        "gap": bound(constraint_error(run), length),
        "drift": bound(run.drift, units.energy),
        "exchanged": scale > 1e3 * run.drift
        and scale > 1e-9
        and numbers.quantity(scale, units.energy),
    }


def bound(error: float, unit: Unit) -> str:
    return numbers.with_unit(numbers.power_of_ten(error / unit.in_si), unit.text)

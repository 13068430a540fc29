"""A linkage's transmission angles and dead centres, found again without its vector loops."""

import cmath
from collections.abc import Sequence

import numpy as np

from mechsolve.algebra.numeric import evaluate
from mechsolve.derive.loops.derivation import Analysis
from mechsolve.derive.loops.pairs import Transmission
from mechsolve.model.fields import upper_side
from mechsolve.model.mechanism import Body
from mechsolve.simulate.loops.rows import Array, Values
from mechsolve.simulate.loops.transmission import transmission_angle
from mechsolve.simulate.partitioned.snapshot import Snapshot
from mechsolve.verify.checks import Check, close, worst

CLOSELY = 1e-6  # rad, or of the linkage's size


def cartesian_transmission(snapshot: Snapshot, transmission: Transmission) -> float:
    """From the places of the pins in the Cartesian model."""
    output, vertex = transmission.output, snapshot.position(transmission.vertex)
    if output.kind == "pin" and output.place:
        arm = snapshot.position(output.place) - vertex
    else:
        guide = output.source.joint if isinstance(output.source, Body) else output.source
        heading = evaluate(guide.axis, snapshot.model.values)  # type: ignore[union-attr]
        arm = cmath.rect(upper_side(heading), heading) * 1j
    return abs(cmath.phase((snapshot.position(transmission.tail) - vertex) / arm))


def check_transmissions(analysis: Analysis, values: Values, snapshot: Snapshot) -> Check:
    error = worst(
        abs(evaluate(transmission_angle(analysis, t), values) - cartesian_transmission(snapshot, t))
        for t in analysis.transmissions
    )
    return close("transmission angles", error, CLOSELY, "the two models' angles differ")


def check_limits(
    analysis: Analysis, poses: Sequence[Values], start: Values, units: Values
) -> Check:
    """At a dead centre Lagrange's constraints hold, and their Jacobian is singular."""
    from scipy.optimize import least_squares

    linkage = analysis.linkage
    (q,) = linkage.inputs_of_motion
    followers = [p for p in linkage.owners if p != q]
    names, size = [q, *followers], max(units.values())
    slopes = [[gap.diff(p) for p in followers] for gap in analysis.violations]

    def determinant(values: Values) -> float:
        return float(np.linalg.det([[evaluate(s, values) for s in row] for row in slopes]))

    def residuals(scaled: Array) -> list[float]:
        values = start | {p: x * units[p] for p, x in zip(names, scaled.tolist(), strict=True)}
        gaps = (evaluate(gap, values) / size for gap in analysis.violations)
        return [*gaps, determinant(values) / regular]

    regular, errors = determinant(start), []
    for pose, way in zip(poses, (-1, 1), strict=True):
        near = np.array([pose[p] / units[p] for p in names])
        fit = least_squares(residuals, near, method="lm", xtol=1e-13, ftol=1e-13, gtol=1e-13)
        errors += [abs(fit.x[0] - near[0]), *abs(fit.fun), max(0.0, way * (start[q] - pose[q]))]
    return close("dead centres", worst(errors), 100 * CLOSELY, "a limit misses its dead centre")

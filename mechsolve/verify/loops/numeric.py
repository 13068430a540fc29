"""Numeric checks of a linkage's worked numbers, against methods with other equations."""

from collections.abc import Iterable, Iterator

from mechsolve.algebra.rates import ddot, dot
from mechsolve.algebra.sums import Sum
from mechsolve.derive.loops.derivation import Analysis
from mechsolve.derive.measures import joint_force
from mechsolve.simulate.loops.centres import Centres
from mechsolve.simulate.loops.formulation import WELL_POSED, LinkageTrajectory
from mechsolve.simulate.loops.instants import Instant
from mechsolve.simulate.loops.work import VirtualWork
from mechsolve.simulate.partitioned.snapshot import Snapshot
from mechsolve.verify.checks import Check, close, worst
from mechsolve.verify.friction import check_joint_friction
from mechsolve.verify.moments import friction_instants

AGREEMENT = 1e-7
INSTANTS_COMPARED = 24
Pairs = Iterable[tuple[float | None, float | None]]


def _relative(pairs: Pairs, floor: float) -> float:
    known = [(a, b) for a, b in pairs if a is not None and b is not None]
    scale = max([floor, *(abs(a) for a, _ in known)])
    return worst(abs(a - b) for a, b in known) / scale


def _forces(
    analysis: Analysis, instant: Instant, snapshot: Snapshot
) -> Iterator[tuple[float | None, float | None]]:
    for name in analysis.linkage.bodies:
        own, theirs = joint_force(analysis.tree, name), snapshot.reactions[name]
        if theirs is not None:
            yield instant.value(own.x), theirs.real
            yield instant.value(own.y), theirs.imag
    for q, drive in analysis.tree.names.drives.items():
        yield instant.value(Sum.of(drive)), snapshot.drives[q]


def disagreement(analysis: Analysis, instant: Instant, snapshot: Snapshot) -> float:
    """Between the free bodies and the Cartesian engine, in rates, accelerations and forces."""
    mine, theirs, joints = instant.values, snapshot.values, analysis.linkage.owners
    speed = max(abs(mine[dot(q)]) for q in joints)
    errors = [
        _relative(((mine[dot(q)], theirs[dot(q)]) for q in joints), 1e-3),
        _relative(((mine[ddot(q)], theirs[ddot(q)]) for q in joints), max(speed**2, 1.0)),
    ]
    # Statics may fix none of the forces.
    if forces := [pair for pair in _forces(analysis, instant, snapshot) if None not in pair]:
        errors.append(_relative(forces, 1e-3))
    return worst(errors)


def check_instant(name: str, analysis: Analysis, instant: Instant, snapshot: Snapshot) -> Check:
    error = disagreement(analysis, instant, snapshot)
    return close(name, error, AGREEMENT, "the free bodies and the Cartesian equations differ")


def check_trajectory(name: str, run: LinkageTrajectory) -> Check:
    """Near a singular pose both methods lose digits, in proportion to the conditioning."""
    snapshots, solver = run.instants, run.dynamics.solver
    errors = []
    for snapshot in snapshots[1 :: max(1, len(snapshots) // INSTANTS_COMPARED)]:
        instant = run.dynamics.worked(snapshot)
        if instant.conditioning > WELL_POSED:
            digits_lost = max(1.0, 1e-3 / instant.conditioning) ** 2
            errors.append(disagreement(solver.analysis, instant, snapshot) / digits_lost)
    what = "along the motion, the free bodies and the Cartesian equations differ"
    return close(name, worst(errors), AGREEMENT, what)


def check_friction(
    analysis: Analysis, start: Instant, run: LinkageTrajectory | None
) -> list[Check]:
    """Wherever statics fixes the friction forces, which may be nowhere."""
    later = map(run.dynamics.worked, friction_instants(run)) if run else ()
    forces = list(map(Sum.of, analysis.tree.names.frictions.values()))
    states = [
        instant.values
        for instant in (start, *later)
        if instant.conditioning > WELL_POSED and None not in map(instant.value, forces)
    ]
    return [check_joint_friction(analysis.tree, states, run)] if states else []


def check_work(work: VirtualWork, by_balance: float, name: str, greatest: float) -> Check:
    """Where nothing does work, the balance gives the rounding of its `greatest` unknown."""
    scale = max([1e-9, 1e-6 * greatest, *(abs(share.value) for share in work.shares)])
    error = abs(work.drive - by_balance) / scale
    return close(f"virtual work for {name}", error, AGREEMENT, "it differs from the force balance")


def check_centres(centres: Centres) -> Check:
    error = worst(map(centres.error, centres.found.values()))
    return close("instant centres", error, 1e-6, "two links' velocities at their centre differ")

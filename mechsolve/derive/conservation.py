"""What stays constant in the motion, read off the Lagrangian."""

from typing import NamedTuple

from sympy import Symbol

from mechsolve.algebra.rates import TIME, dot
from mechsolve.algebra.sums import ONE, Sum, total
from mechsolve.algebra.tidy import tidy
from mechsolve.algebra.zero import exactly_zero
from mechsolve.derive.derivation import Derivation
from mechsolve.model import dimensions as dim
from mechsolve.model.dimensions import Dimension
from mechsolve.model.faults import Fault
from mechsolve.model.fields import Law
from mechsolve.model.forces.base import integral


class Conserved(NamedTuple):
    kind: str  # energy, Jacobi or momentum
    value: Sum
    dimension: Dimension
    weights: dict[Symbol, Sum]  # its rate is the equations of motion, so weighted and added


def conserved_quantities(derivation: Derivation) -> list[Conserved]:
    mechanism, method = derivation.mechanism, derivation.lagrange
    coordinates, rows = mechanism.independent, method.rows
    lagrangian = tidy((method.kinetic - method.potential).subs(derivation.steady))
    found = []
    speeds = {q: Sum.of(dot(q)) for q in coordinates}
    power = total(rows[q].force * speeds[q] for q in coordinates)
    if (
        coordinates
        and not lagrangian.has([TIME, *mechanism.time_functions])
        and exactly_zero(power)
    ):
        value = tidy(total(lagrangian.diff(dot(q)) * speeds[q] for q in coordinates) - lagrangian)
        kind = "Jacobi" if any(derivation.steady.values()) else "energy"
        found.append(Conserved(kind, value, dim.ENERGY, speeds))
    # A coordinate may be missing from L; or L may not change when all of one kind shift together.
    for dimension in (dim.LENGTH, dim.ANGLE):
        alike = [q for q in coordinates if mechanism.coordinates[q] == dimension]
        pushes = {q: (rows[q].gradient + rows[q].force).subs(derivation.steady) for q in alike}
        groups = [[q] for q in alike if exactly_zero(pushes[q])]
        rest = [q for q in alike if [q] not in groups]
        if rest and exactly_zero(total(pushes[q] for q in rest)):
            groups.append(rest)
        for group in groups:
            value = tidy(total(rows[q].momentum for q in group).subs(derivation.steady))
            unit = dim.ENERGY * dim.DURATION / dimension
            found.append(Conserved("momentum", value, unit, dict.fromkeys(group, ONE)))
    return found


class EnergyRoute(NamedTuple):
    """For one freedom: T = T0 + U0 − U + W fixes the speed at every position."""

    coordinate: Symbol
    work: Sum  # of the forces that are not in U, from the start to the position
    start: Sum  # T0 + U0
    speed_squared: Sum


def energy_route(
    derivation: Derivation, start: dict[Symbol, Sum], friction: dict[Symbol, Sum]
) -> EnergyRoute | None:
    """None unless there is one freedom and every force depends on position alone."""
    mechanism, method = derivation.mechanism, derivation.lagrange
    if len(mechanism.independent) != 1 or mechanism.motion:
        return None
    (q,) = mechanism.independent
    steady = {name: f for name, f in mechanism.time_functions.items() if not f.has([TIME])}
    force = tidy(method.rows[q].force.subs(friction).subs(steady))
    changing = (mechanism.variables | {*derivation.names.frictions.values()}) - {q}
    if force.has(changing) or method.potential.has(changing):
        return None
    try:
        primitive = integral(Law(q, force)).value
    except Fault:
        return None
    work = tidy(primitive - primitive.subs(start))
    energy = tidy((method.kinetic + method.potential).subs(start))
    inertia = method.kinetic.subs({dot(q): ONE})
    return EnergyRoute(q, work, energy, (energy - method.potential + work) / tidy(inertia))

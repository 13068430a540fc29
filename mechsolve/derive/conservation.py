"""What stays constant in the motion, read off the Lagrangian."""

from typing import NamedTuple

from sympy import Symbol

from mechsolve.algebra.known_signs import Signs
from mechsolve.algebra.linear import solve_in_turn
from mechsolve.algebra.rates import TIME, dot
from mechsolve.algebra.signs import without_signs
from mechsolve.algebra.steps import Equation
from mechsolve.algebra.sums import HALF, ONE, Sum, hold, total
from mechsolve.algebra.switches import nearby
from mechsolve.algebra.tidy import simplest, tidy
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
    """T = T0 + U0 − U + W fixes the speed at every position, once momenta give all other rates."""

    coordinate: Symbol
    work: Sum  # of the forces that are not in U, from the start to the position
    start: Sum  # T0 + U0
    kinetic: Sum  # with the other rates put in
    speed_squared: Sum
    momenta: tuple[Equation, ...]
    rates: dict[Symbol, Sum]  # those that the momenta give


def energy_route(
    derivation: Derivation, start: dict[Symbol, Sum], friction: dict[Symbol, Sum], signs: Signs
) -> EnergyRoute | None:
    """None unless every force depends on one position alone, and all others are cyclic."""
    mechanism, method = derivation.mechanism, derivation.lagrange
    rows, several = method.rows, len(mechanism.independent) > 1
    cyclic = [q for q in rows if several and not rows[q].gradient and not rows[q].force]
    if len(mechanism.independent) != len(cyclic) + 1 or mechanism.driven:
        return None
    (q,) = (q for q in mechanism.independent if q not in cyclic)
    steady = {name: f for name, f in mechanism.time_functions.items() if not f.has([TIME])}
    force = tidy(rows[q].force.subs(friction).subs(steady))
    changing = (mechanism.variables | {*derivation.names.frictions.values()}) - {q}
    if force.has(changing) or method.potential.has(changing):
        return None
    try:
        primitive = integral(Law(q, force)).value
    except Fault:
        return None

    given = mechanism.values

    def at_start(value: Sum) -> Sum:
        return tidy(without_signs(nearby(value.subs(start), given, given), signs))

    momenta = tuple(Equation(rows[c].momentum, at_start(rows[c].momentum)) for c in cyclic)
    rates, left = solve_in_turn([momentum.residual for momentum in momenta], [*map(dot, cyclic)])
    if left:
        return None
    kinetic = tidy(method.kinetic.subs(rates).opened([dot(q)]))
    rest = kinetic.at_zero([dot(q)])
    inertia = kinetic.diff(dot(q)).diff(dot(q)) * HALF
    if rates:
        inertia, rest = (simplest(part, mechanism.values) for part in (inertia, rest))
        kinetic = hold(inertia) * Sum.of(dot(q)) ** 2 + rest
    work, energy = (
        tidy(primitive - at_start(primitive)),
        at_start(method.kinetic + method.potential),
    )
    square = (energy - method.potential - rest + work) / tidy(inertia)
    return EnergyRoute(q, work, energy, kinetic, square, momenta, rates)

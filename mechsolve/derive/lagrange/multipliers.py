"""Forces of constraint as Lagrange multipliers: the second route to reactions and tensions."""

from sympy import Symbol

from mechsolve.algebra.rates import TIME, dot
from mechsolve.algebra.sums import Sum, total
from mechsolve.algebra.vectors import Vec, vector_sum
from mechsolve.derive.lagrange.configuration import Configuration, Released
from mechsolve.derive.lagrange.equations import (
    Lagrange,
    all_efforts,
    constraint_works,
    potential_energies,
    row,
    summed,
)
from mechsolve.model.interfaces import Work
from mechsolve.model.naming import Names


def _works(system: Configuration, names: Names) -> list[Work]:
    """With those of the constraints' forces, since the constraints are not built in here."""
    return [effort.work for effort in all_efforts(system, names)] + constraint_works(system, names)


def dependent_residuals(method: Lagrange, names: Names) -> dict[Symbol, Sum]:
    """Lagrange's equation for each dependent coordinate, which only the true tensions satisfy."""
    system = method.configuration
    lagrangian = summed(method.kinetic_terms, system.mechanism) - summed(
        method.potential_terms, system.mechanism
    )
    works = _works(system, names)
    eliminated = [q for q in system.mechanism.owners if q not in method.rows]
    return {q: row(system, lagrangian, works, q).equation.residual for q in eliminated}


def joint_forces(method: Lagrange, names: Names) -> dict[str, Vec]:
    """All that each body gets through its joint, from Lagrange's equations for the joint's play.

    The play shifts a body and its descendants alike, so its inertia term is (Σ m r')'.
    """
    mechanism = method.configuration.mechanism
    system = Released(mechanism)
    potential = total(energy.value for energy in potential_energies(system))
    works = _works(system, names)
    inertia = {
        name: method.configuration.acceleration(body.com) * body.shape.mass
        + method.configuration.velocity(body.com) * body.shape.mass.diff(TIME)
        for name, body in mechanism.bodies.items()
    }
    forces = {}
    for name, play in system.play.items():
        x, y = (
            potential.diff(u) - total(work.effort * work.speed.diff(dot(u)) for work in works)
            for u in play
        )
        carried = (inertia[other] for other in inertia if name in mechanism.lineage(other))
        forces[name] = vector_sum(carried) + Vec.in_frame((x, y)).subs(system.closing)
    return forces

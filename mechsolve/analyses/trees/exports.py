"""A tree's verified equations and its motion, for terminals and programs."""

from mechsolve.algebra.functions import Sign
from mechsolve.algebra.rates import TIME, dot, with_rates
from mechsolve.algebra.steps import Equation
from mechsolve.algebra.sums import Sum, hold
from mechsolve.document.plots import Animation
from mechsolve.model import dimensions as dim
from mechsolve.model.products import Column, Equations, Motion, RoughContact
from mechsolve.simulate.trajectory import Trajectory
from mechsolve.verify.solution import Solution

ENERGIES = ("kinetic energy", "potential energy", "work of inputs", "work of damping and friction")


def equations(solution: Solution) -> Equations:
    """With friction, each friction force is an unknown, and its law one more equation."""
    derivation, mechanism, start = solution.derivation, solution.mechanism, solution.start or {}
    rows = {q.name: row.equation for q, row in derivation.rows.items()}
    if not mechanism.independent:
        found = derivation.newton_euler.unknowns
        drives = derivation.names.drives.items()
        rows = {q.name: Equation(Sum.of(d), derivation.finished(found[d])) for q, d in drives}
    remark = ""
    for contact in derivation.friction_contacts:
        law = contact.sliding
        if derivation.sliding_friction is None:
            normal = hold(contact.normal) * (-1 if start.get(contact.normal_name, 1) < 0 else 1)
            law = hold(contact.mu_kinetic) * normal * Sum.of(Sign(contact.speed.expr))
            if not contact.speed.has(map(dot, mechanism.independent)):
                remark = f"{contact.normal_name} must keep the sign that it starts with."
        rows[contact.force.name] = Equation(Sum.of(contact.force), law)
    frictions = [contact.force for contact in derivation.friction_contacts]
    functions = mechanism.time_functions
    contacts = [
        RoughContact(c.force, c.mu_kinetic, c.mu_static, c.normal, c.speed, c.acceleration)
        for c in derivation.friction_contacts
    ]
    return Equations(
        mechanism, rows, mechanism.independent, frictions, functions, start, remark, contacts
    )


def motion(run: Trajectory) -> Motion[Animation]:
    mechanism = run.dynamics.derivation.mechanism
    columns = [Column(TIME.name, "s", run.times.tolist())]
    for q, dimension in mechanism.coordinates.items():
        unit, names = "rad" if dimension == dim.ANGLE else "m", with_rates([q])
        histories = run.history(list(map(Sum.of, names))).tolist()
        units = (unit, f"{unit}/s", f"{unit}/s^2")
        columns += map(Column, (name.name for name in names), units, histories)
    columns += map(Column, ENERGIES, "JJJJ", run.energies.tolist())

    def animated() -> Animation:
        # Only a drawing pays for shapely.
        from mechsolve.figures.true_scale.animation import animation
        from mechsolve.figures.true_scale.poses import tree_poser

        posed = tree_poser(run.dynamics.derivation, run)
        return animation(mechanism, lambda time: posed(run.at(time)), run.duration)

    return Motion(columns, animated)

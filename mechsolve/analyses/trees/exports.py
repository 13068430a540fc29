"""A tree's verified equations, for terminals and programs."""

from collections.abc import Mapping
from dataclasses import replace

from sympy import Symbol

from mechsolve.algebra.functions import Sign
from mechsolve.algebra.rates import dot
from mechsolve.algebra.steps import Equation
from mechsolve.algebra.sums import Sum, hold
from mechsolve.derive.derivation import Derivation
from mechsolve.model.products import Equations, RoughContact, StagedEquations
from mechsolve.simulate.dynamics import Dynamics
from mechsolve.verify.solution import Solution


def equations(solution: Solution) -> Equations:
    derivation = solution.derivation

    def in_stages() -> StagedEquations | None:
        from mechsolve.analyses.stages.exports import staged  # which calls back

        if not derivation.mechanism.has_numbers:
            return None
        return staged(derivation, Dynamics(derivation), solution.stages)

    return replace(of_derivation(derivation, solution.start or {}), staged=in_stages)


def of_derivation(derivation: Derivation, start: Mapping[Symbol, float]) -> Equations:
    """With friction, each friction force is an unknown, and its law one more equation."""
    mechanism = derivation.mechanism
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

"""Equations of motion, with as much of their system as small motions need to know."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from sympy import Symbol

from mechsolve.algebra.functions import Magnitude
from mechsolve.algebra.sums import ZERO, Sum
from mechsolve.derive.derivation import Derivation
from mechsolve.model.quantities import Namer
from mechsolve.model.questions import Linearization
from mechsolve.model.system import System


@dataclass(frozen=True, eq=False)
class Governing:
    system: System
    residuals: Mapping[Symbol, Sum]  # of each free coordinate, for any prescribed motion
    time_functions: Mapping[Symbol, Sum]  # inputs, and prescribed coordinates with their rates
    steady: Mapping[Symbol, Sum]  # those rates that are constant
    namer: Namer
    # Dry friction at rest, which has no slope and is left out, with the most that it can hold.
    frictions: Mapping[Symbol, Sum] = field(default_factory=dict)
    positive: Collection[Sum] = ()  # lengths that a real position keeps above zero

    @property
    def free(self) -> list[Symbol]:
        return list(self.residuals)


def sliding_friction(derivation: Derivation) -> dict[Symbol, Sum]:
    """A contact that slides in the steady motion keeps its friction."""
    mechanism = derivation.mechanism
    request = mechanism.linearization or Linearization({}, {})
    given = {name: setting.value for name, setting in (request.about | request.hold).items()}
    rates = {name: given.get(name, derivation.steady.get(name, ZERO)) for name in mechanism.rates}
    frictions = [contact.force for contact in derivation.friction_contacts]
    return {
        contact.force: contact.sliding
        for contact in derivation.friction_contacts
        if contact.speed.subs(rates) and not contact.normal.has(frictions)
    }


def governing(derivation: Derivation) -> Governing:
    method, mechanism = derivation.newton_euler, derivation.mechanism
    sliding = sliding_friction(derivation)
    resting = [contact for contact in derivation.friction_contacts if contact.force not in sliding]
    return Governing(
        mechanism,
        {q: row.equation.residual.subs(sliding) for q, row in derivation.general_rows.items()},
        mechanism.time_functions,
        derivation.steady,
        derivation.namer,
        {contact.force: contact.mu_static * Magnitude(contact.normal.expr) for contact in resting},
        [length.subs(method.relations) for length in method.movement.assumed_positive],
    )

"""The sign that each force first has, from the free bodies. The engine has no rough contacts."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from mechsolve.algebra.sums import ZERO, Sum
from mechsolve.derive.derivation import Derivation, derive_both, finish
from mechsolve.derive.measures import ByFreeBodies
from mechsolve.model.mechanism import Mechanism
from mechsolve.model.questions import Simulation
from mechsolve.simulate.dynamics import Dynamics
from mechsolve.simulate.integrate import integrate

_TRACE = 1e-9


def first_senses(
    mechanism: Mechanism, forces: Sequence[tuple[str, str | int]], spans: Sequence[float]
) -> Iterator[list[int]]:
    """At the start, and then along the motion. Friction that is still 0 follows its slip."""
    derivation = finish(derive_both(mechanism))
    dynamics = Dynamics(derivation)
    observers = [dynamics.observer(_formulae(derivation, *force)) for force in forces]

    def sense(observe: Callable[[Any], list[float]], instant: Any) -> int:
        size = next((own for own in observe(instant) if abs(own) > _TRACE), 0)
        return (size > 0) - (size < 0)

    start = dynamics.instant(0.0, dynamics.initial_state())
    yield [sense(own, start) for own in observers]
    for span in spans:
        parts = integrate(dynamics, Simulation(span, 1e-8)).parts.values()
        held = (own for own in parts if own.dynamics.derivation is derivation)
        for instant in (now for own in held for now in own.instants[::20]):
            yield [sense(own, instant) for own in observers]


def _formulae(derivation: Derivation, quantity: str, subject: str | int) -> list[Sum]:
    system = ByFreeBodies(derivation)
    if isinstance(subject, int):
        return system.constraint_force(subject)[:1]
    if quantity == "normal":
        return [system.contact_force(subject, "N") or ZERO]
    friction = derivation.names.frictions.get(subject)
    slips = [own.speed for own in derivation.friction_contacts if own.force == friction]
    return [system.contact_force(subject, "f") or ZERO, *slips]

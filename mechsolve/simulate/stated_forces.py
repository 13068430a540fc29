"""Completes the forces that a file states by their effect: a spring in a pose, and a power."""

from dataclasses import replace

from mechsolve.algebra.sums import ZERO, Sum, hold
from mechsolve.algebra.tidy import tidy
from mechsolve.derive.lagrange.configuration import Configuration
from mechsolve.model.faults import Fault, located
from mechsolve.model.forces import Applied, Force, Spring, TorsionSpring
from mechsolve.model.mechanism import Mechanism
from mechsolve.simulate.poses import coordinates_at


def with_forces_completed(mechanism: Mechanism) -> Mechanism:
    """The mechanism must be oriented. Completing it again, with other values, does no harm."""
    forces = []
    for index, force in enumerate(mechanism.forces):
        with located(("forces", index)):
            forces.append(_completed(mechanism, force))
    return replace(mechanism, forces=tuple(forces))


def _completed(mechanism: Mechanism, force: Force) -> Force:
    if isinstance(force, Applied) and force.power is not None:
        if not (speed := tidy(force.speed(Configuration(mechanism)))):
            hint = "check its direction, and where it acts"
            raise Fault(f"this {force.kind} can do no work, so it has no power", hint)
        return force.model_copy(update={"value": hold(force.power) / hold(speed)})
    if isinstance(force, Spring | TorsionSpring) and force.pose is not None:
        return _fitted(mechanism, force)
    return force


def _fitted(mechanism: Mechanism, spring: Spring | TorsionSpring) -> Force:
    assert spring.pose is not None
    extension = spring.stated_extension
    if extension.has(mechanism.static):
        raise Fault('"static" holds where every coordinate is 0', "remove `at`")
    there = coordinates_at(mechanism, spring.pose)
    spread = tidy(spring.spread(Configuration(mechanism)).subs(there))
    update: dict[str, Sum] = {"fitted": extension}
    if isinstance(spring, TorsionSpring):
        return spring.model_copy(update=update | {"twist": extension - spread})
    if spring.along is not None:
        return spring.model_copy(update=update | {"stretch": extension - spread})
    if mechanism.has_numbers and mechanism.signs.of(spread - extension) == -1:
        raise Fault("the spring is shorter there than its stretch", "check the stretch and `at`")
    return spring.model_copy(update=update | {"length": spread - extension, "stretch": ZERO})

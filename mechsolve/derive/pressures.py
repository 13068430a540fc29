"""What presses on each element that rubs, in the letters of the free bodies."""

from sympy import Symbol

from mechsolve.algebra.rates import ddot
from mechsolve.algebra.sums import HALF, Sum, root
from mechsolve.algebra.tidy import tidy
from mechsolve.derive.newton_euler.elimination import NewtonEuler
from mechsolve.model.constraints import Band, BodyContact
from mechsolve.model.faults import Fault
from mechsolve.model.forces import PinFriction
from mechsolve.model.naming import Names
from mechsolve.model.rubbing import Rubbing


def pressure(element: Rubbing, method: NewtonEuler, names: Names) -> Sum:
    """Its friction is at most a coefficient times this."""
    if isinstance(element, PinFriction):
        if element.radius is None:
            return Sum.of(element.torque)
        return _on_journal(element, method, names)
    assert isinstance(element, Band | BodyContact)
    force = Sum.of(own_force(element, names))
    if isinstance(element, Band):
        return force + HALF * names.frictions[element.key]
    return element.friction_force or force


def own_force(element: Band | BodyContact, names: Names) -> Symbol:
    equations = names.mechanism.constraint_equations
    return next(name for own, name in zip(equations, names.tensions, strict=True) if own is element)


def _on_journal(pin: PinFriction, method: NewtonEuler, names: Names) -> Sum:
    """The size of the pin's force, up to its sign. The law must stay linear in the unknowns."""
    reactions = map(Sum.of, method.free_bodies[pin.on].reactions)
    parts = {own: closed for own in reactions if (closed := tidy(method.closed(own)))}
    if len(parts) < 2:
        return next(iter(parts), Sum())
    unknowns = [*map(ddot, names.mechanism.independent), *names.frictions.values()]
    if any(closed.has(unknowns) for closed in parts.values()):
        raise Fault(
            "the direction of this pin's force depends on the accelerations, "
            "and a journal is solved only where it does not",
            "give the friction as a `torque`",
            pin.path,
        )
    first, second = parts
    return root(first**2 + second**2)

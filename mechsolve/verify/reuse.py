"""Solves a tree again with other values of its parameters, without deriving it again."""

from dataclasses import replace

from mechsolve.derive.derivation import Methods
from mechsolve.model.mechanism import Mechanism
from mechsolve.verify.checks import Check, Level
from mechsolve.verify.solution import Solution, examine, solve


def solve_again(mechanism: Mechanism, earlier: Solution) -> tuple[Solution | None, list[Check]]:
    """An identity holds for any values. One that was only sampled is sampled at the new ones."""
    derivation = earlier.derivation
    names, planes = (
        derivation.names,
        (derivation.newton_euler.movement, derivation.lagrange.configuration),
    )
    if (
        all(check.level is Level.EXACT for check in earlier.agreed)
        and _symbolic(mechanism) == _symbolic(names.mechanism)
        and all(plane.decides_alike(mechanism) for plane in planes)
    ):
        # The derivation's terms point to its own bodies and forces, which equal the new ones.
        old = names.mechanism
        same = replace(mechanism, bodies=old.bodies, forces=old.forces, constraints=old.constraints)
        renamed = replace(names, mechanism=same)
        methods = Methods(renamed, derivation.newton_euler, derivation.lagrange)
        return examine(methods, earlier.agreed)
    return solve(mechanism)


def _symbolic(mechanism: Mechanism) -> tuple[object, ...]:
    """Reading settles some of it by value, such as the side on which a wheel rolls."""
    bodies = [(body.shape, body.joint) for body in mechanism.bodies.values()]
    attached = (mechanism.forces, mechanism.constraints, mechanism.lengths_keep_sign)
    return list(mechanism.parameters), bodies, attached

"""Refuses a system in which some motion meets no inertia, or some friction no pressure."""

import mpmath
import numpy as np

from mechsolve.algebra.numeric import UNDEFINED, evaluate
from mechsolve.derive.derivation import Derivation
from mechsolve.model.faults import Fault
from mechsolve.verify.gate import sampler_for


def require_inertia(derivation: Derivation) -> None:
    """The mass matrix must be regular in a general position."""
    mechanism = derivation.mechanism
    if not mechanism.independent:
        return
    for point in sampler_for(mechanism, derivation.newton_euler)():
        values = {name: point[name] for row in derivation.mass for e in row for name in e.symbols}
        values |= {name: value for name, value in mechanism.values.items() if value == 0}
        try:
            mass = np.array(
                [[float(evaluate(e, values, mpmath)) for e in r] for r in derivation.mass]
            )
        except (*UNDEFINED, TypeError):
            continue
        size = np.sqrt(np.where(np.diag(mass) > 0, np.diag(mass), 1))
        inertias, motions = np.linalg.eigh(mass / np.outer(size, size))
        if inertias[0] > 1e-12:
            return
        if inertias[0] < -1e-9:
            continue  # the point lies beyond the end of a curve
        moved = [
            q
            for q, part in zip(mechanism.independent, motions[:, 0], strict=True)
            if abs(part) > 1e-6
        ]
        what = (
            f"the coordinate {moved[0]} has"
            if len(moved) == 1
            else f"a motion of {', '.join(map(str, moved))} together has"
        )
        raise Fault(
            f"{what} no inertia, so its acceleration is not determined",
            "give a body that it moves a `mass` or an `inertia`, or prescribe it in [motion]; "
            'springs in series are one spring, with stiffness = { series = ["k_1", "k_2"] }',
            mechanism.owners[moved[-1]].path,
        )


def require_pressure(derivation: Derivation) -> None:
    for contact in derivation.friction_contacts:
        if not contact.normal and not contact.element:
            raise Fault(
                f'nothing presses "{contact.body}" on its guide, so its friction is always 0',
                'add gravity = "g" at the top of the file, or remove `friction`',
                (*derivation.mechanism.bodies[contact.body].path, "joint", "friction"),
            )

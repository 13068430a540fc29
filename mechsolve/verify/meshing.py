"""Whether the pitch circles of gears touch."""

import math
from collections.abc import Mapping

from sympy import Symbol

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.zero import exactly_zero
from mechsolve.derive.newton_euler.movement import RelativeKinematics
from mechsolve.model.constraints import Gear
from mechsolve.model.faults import Fault


def always_mesh(movement: RelativeKinematics) -> bool:
    """For all values of the parameters, and not only for the given ones."""
    mechanism = movement.mechanism
    gears = (equation for equation in mechanism.constraint_equations if isinstance(equation, Gear))
    return all(exactly_zero(mechanism.expanded(gear.misfit(movement))) for gear in gears)


def require_mesh(movement: RelativeKinematics, values: Mapping[Symbol, float]) -> None:
    for index, gear in enumerate(movement.mechanism.constraints):
        if not isinstance(gear, Gear):
            continue
        apart = abs(gear.centres(movement).at(values))
        if abs(misfit := evaluate(gear.misfit(movement), values)) > 1e-12 * apart**2:
            need = math.sqrt(abs(apart**2 - misfit))
            raise Fault(
                f"the gears' centres are {apart:.6g} m apart, but their radii need {need:.6g} m"
                if movement.mechanism.has_numbers
                else "the distance between the gears' centres does not fit their radii",
                "write the distance between the centres in terms of the radii",
                ("constraints", index),
            )

"""The constraints, by their `type` in a problem file."""

from mechsolve.model.constraints.base import Constraint
from mechsolve.model.constraints.cable import Cable
from mechsolve.model.constraints.gear import Gear

CONSTRAINTS: dict[str, type[Constraint]] = {"cable": Cable, "gear": Gear}

__all__ = ["CONSTRAINTS", "Cable", "Constraint", "Gear"]

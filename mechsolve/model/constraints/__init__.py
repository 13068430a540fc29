"""The constraints, by their `type` in a problem file."""

from mechsolve.model.constraints.band import Band
from mechsolve.model.constraints.base import Closure, Constraint, ConstraintEquation, Coupling
from mechsolve.model.constraints.cable import Cable, Rack
from mechsolve.model.constraints.contact import BodyContact
from mechsolve.model.constraints.cord import Cord
from mechsolve.model.constraints.gear import Gear
from mechsolve.model.constraints.link import LinkConstraint
from mechsolve.model.constraints.pin import PinConstraint
from mechsolve.model.constraints.slot import SlotConstraint

CONSTRAINTS: dict[str, type[Constraint]] = {
    "pin": PinConstraint,
    "slot": SlotConstraint,
    "link": LinkConstraint,
    "cable": Cable,
    "cord": Cord,
    "rack": Rack,
    "gear": Gear,
    "band": Band,
}

__all__ = [
    "CONSTRAINTS",
    "Band",
    "BodyContact",
    "Cable",
    "Closure",
    "Constraint",
    "ConstraintEquation",
    "Cord",
    "Coupling",
    "Gear",
    "LinkConstraint",
    "PinConstraint",
    "Rack",
    "SlotConstraint",
]

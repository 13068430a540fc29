"""The force elements, by their `type` in a problem file."""

from mechsolve.model.forces.applied import Applied, AppliedForce, AppliedTorque
from mechsolve.model.forces.attraction import Attraction
from mechsolve.model.forces.base import Connector, Force
from mechsolve.model.forces.cartesian import ForceInSpace, Potential
from mechsolve.model.forces.damper import Damper
from mechsolve.model.forces.drag import Drag
from mechsolve.model.forces.level_surface import LevelSurface
from mechsolve.model.forces.numeric import Contact, NumericForce, Track
from mechsolve.model.forces.pin_friction import PinFriction
from mechsolve.model.forces.spring import Spring
from mechsolve.model.forces.streams import Engine, Jet, Rocket
from mechsolve.model.forces.torsion import Torsion, TorsionDamper, TorsionSpring
from mechsolve.model.forces.turning_plane import TurningPlane

FORCES: dict[str, type[Force]] = {
    "spring": Spring,
    "damper": Damper,
    "torsion-spring": TorsionSpring,
    "torsion-damper": TorsionDamper,
    "force": AppliedForce,
    "torque": AppliedTorque,
    "pin-friction": PinFriction,
    "drag": Drag,
    "potential": Potential,
    "force-in-space": ForceInSpace,
    "level-surface": LevelSurface,
    "jet": Jet,
    "engine": Engine,
    "rocket": Rocket,
    "attraction": Attraction,
    "contact": Contact,
    "track": Track,
}

__all__ = [
    "FORCES",
    "Applied",
    "AppliedForce",
    "AppliedTorque",
    "Attraction",
    "Connector",
    "Contact",
    "Damper",
    "Drag",
    "Force",
    "ForceInSpace",
    "Jet",
    "LevelSurface",
    "NumericForce",
    "PinFriction",
    "Potential",
    "Spring",
    "Torsion",
    "TorsionDamper",
    "TorsionSpring",
    "Track",
    "TurningPlane",
]

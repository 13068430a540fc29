"""The kinds of quantity that a question may ask for. Each is one file, named in this list."""

from mechsolve.model.asked.acceleration import Acceleration
from mechsolve.model.asked.angle import Angle, Turns
from mechsolve.model.asked.angular_acceleration import AngularAcceleration
from mechsolve.model.asked.angular_velocity import AngularVelocity
from mechsolve.model.asked.base import Quantity
from mechsolve.model.asked.drive import Drive
from mechsolve.model.asked.energy import KineticEnergy, MechanicalEnergy, PotentialEnergy
from mechsolve.model.asked.friction import Friction
from mechsolve.model.asked.gradient import Gradient
from mechsolve.model.asked.impulse import AngularImpulse, Impulse, Moment, Resultant
from mechsolve.model.asked.least_mu import LeastMu
from mechsolve.model.asked.line_of_sight import (
    Bearing,
    BearingAcceleration,
    BearingRate,
    Distance,
    DistanceAcceleration,
    DistanceRate,
)
from mechsolve.model.asked.mass_properties import MASS_PROPERTIES
from mechsolve.model.asked.momentum import AngularMomentum, Momentum, NetForce, NetMoment
from mechsolve.model.asked.normal import Normal
from mechsolve.model.asked.power import Power
from mechsolve.model.asked.reaction import JointForce
from mechsolve.model.asked.slipping import PowerLost
from mechsolve.model.asked.speed import Speed
from mechsolve.model.asked.spring import Compression, Extension, Length, NaturalLength
from mechsolve.model.asked.tension import Tension
from mechsolve.model.asked.tipping import NormalPosition
from mechsolve.model.asked.travel import (
    Displacement,
    DistanceTravelled,
    Position,
    RadiusOfCurvature,
)
from mechsolve.model.asked.value import Value
from mechsolve.model.asked.velocity import Velocity
from mechsolve.model.asked.vibration import VIBRATION
from mechsolve.model.asked.work import EnergyLoss, Work

_KINDS: tuple[type[Quantity], ...] = (
    Position,
    Displacement,
    DistanceTravelled,
    RadiusOfCurvature,
    Velocity,
    Speed,
    Acceleration,
    Distance,
    DistanceRate,
    DistanceAcceleration,
    Bearing,
    BearingRate,
    BearingAcceleration,
    Angle,
    Turns,
    AngularVelocity,
    AngularAcceleration,
    JointForce,
    Normal,
    Friction,
    NormalPosition,
    PowerLost,
    LeastMu,
    Tension,
    Drive,
    KineticEnergy,
    PotentialEnergy,
    MechanicalEnergy,
    EnergyLoss,
    Work,
    Power,
    Gradient,
    Momentum,
    AngularMomentum,
    NetForce,
    NetMoment,
    Resultant,
    Moment,
    Impulse,
    AngularImpulse,
    Extension,
    Compression,
    Length,
    NaturalLength,
    *MASS_PROPERTIES,
    *VIBRATION,
    Value,
)
QUANTITIES = {own.kind: own for own in _KINDS}

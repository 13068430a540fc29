"""What a table of given values calls a parameter. The words are in `words/en/quantities.j2`."""

from enum import StrEnum, auto

from sympy import Symbol

from mechsolve.algebra.rates import TIME
from mechsolve.algebra.sums import Sum, inside
from mechsolve.algebra.trig import is_wave
from mechsolve.analyses.mechanism_page import MechanismPage
from mechsolve.document.words import Phrase
from mechsolve.model import dimensions as dim
from mechsolve.model.mechanism import Mechanism
from mechsolve.model.quantities import Parameter

LEAST_MODULUS = 2e9  # Pa; no ordinary material bears such a stress


class Kind(StrEnum):
    ACCELERATION = auto()
    AMPLITUDE = auto()
    ANGLE = auto()
    ANGULAR_ACCELERATION = auto()
    ANGULAR_RATE = auto()
    AREA = auto()
    COEFFICIENT = auto()
    CONSTANT = auto()
    DAMPING = auto()
    DAMPING_COEFFICIENT = auto()
    DENSITY = auto()
    DISTANCE = auto()
    DRAG_COEFFICIENT = auto()
    ENERGY = auto()
    FLEXURAL_RIGIDITY = auto()
    FORCE = auto()
    FREQUENCY = auto()
    GRAVITY = auto()
    IMPULSE = auto()
    INERTIA = auto()
    INPUT = auto()
    JERK = auto()
    LENGTH = auto()
    LOAD = auto()
    MASS = auto()
    MODULUS = auto()
    MOTION = auto()
    POWER = auto()
    PRESSURE = auto()
    RADIUS_OF_GYRATION = auto()
    RATE = auto()
    RATE_OF_LOADING = auto()
    SECOND_MOMENT = auto()
    SPEED = auto()
    SPRING_COEFFICIENT = auto()
    STIFFNESS = auto()
    STRESS = auto()
    TIME = auto()
    TORQUE = auto()
    TORSIONAL_DAMPING = auto()
    TORSIONAL_STIFFNESS = auto()
    UNBALANCE = auto()
    VOLUME = auto()
    WEIGHT = auto()


_BY_DIMENSION = {
    dim.MASS: Kind.MASS,
    dim.LENGTH: Kind.LENGTH,
    dim.LENGTH**2: Kind.AREA,
    dim.LENGTH**3: Kind.VOLUME,
    dim.LENGTH**4: Kind.SECOND_MOMENT,
    dim.DURATION: Kind.TIME,
    dim.RATE: Kind.ANGULAR_RATE,
    dim.RATE**2: Kind.ANGULAR_ACCELERATION,
    dim.SPEED: Kind.SPEED,
    dim.ACCELERATION: Kind.ACCELERATION,
    dim.ACCELERATION * dim.RATE: Kind.JERK,
    dim.FORCE: Kind.FORCE,
    dim.FORCE * dim.RATE: Kind.RATE_OF_LOADING,
    dim.FORCE * dim.DURATION: Kind.IMPULSE,
    dim.FORCE * dim.SPEED: Kind.POWER,
    dim.FORCE * dim.LENGTH**2: Kind.FLEXURAL_RIGIDITY,
    dim.TORQUE: Kind.TORQUE,
    dim.INERTIA: Kind.INERTIA,
    dim.STIFFNESS: Kind.STIFFNESS,
    dim.DAMPING: Kind.DAMPING,
    dim.MASS * dim.LENGTH: Kind.UNBALANCE,
    dim.MASS / dim.LENGTH**3: Kind.DENSITY,
}
_OF_EVENTS = ("coefficient of restitution", "exit speed", "step height", "delay")
_PER_ANGLE = {
    dim.TORQUE: Kind.TORSIONAL_STIFFNESS,
    dim.TORQUE * dim.DURATION: Kind.TORSIONAL_DAMPING,
}
_IN_LAW_OF = {
    "spring": Kind.SPRING_COEFFICIENT,
    "damper": Kind.DAMPING_COEFFICIENT,
    "drag": Kind.DRAG_COEFFICIENT,
}


def named(kind: Kind) -> Phrase:
    return Phrase("quantities.kind", kind=kind)


def kind_of(parameter: Parameter, otherwise: Kind = Kind.CONSTANT) -> Kind:
    """By its dimension; where unlike things share one, by its unit or its use."""
    own = parameter.dimension or dim.NUMBER
    typed = parameter.written.unit if parameter.written else None
    units = [unit for unit in (typed, parameter.unit) if unit and unit.text]
    if own == dim.ANGLE and any(unit.angles > 0 or unit.cycles > 0 for unit in units):
        return Kind.ANGLE
    if own in _PER_ANGLE and any(unit.angles < 0 for unit in units):
        return _PER_ANGLE[own]
    if own == dim.RATE and units:
        if "Hz" in units[0].text and units[0].cycle == 1:
            return Kind.FREQUENCY
        if not any(unit.angles or unit.cycles for unit in units):
            return Kind.RATE
    if own == dim.ENERGY and typed and typed.text.endswith("J"):
        return Kind.ENERGY
    if typed and typed.text.endswith(("Pa", "si", "bar")):
        return Kind.MODULUS if (parameter.value or 0) > LEAST_MODULUS else Kind.PRESSURE
    return _BY_DIMENSION.get(own, otherwise)


def in_mechanism(page: MechanismPage, name: Symbol, parameter: Parameter) -> Phrase:
    """By the key that it fills, or else by its use."""
    owner, key = parameter.meaning or ("", "")
    bodies = page.mechanism.bodies
    if key == "offset":
        for body in bodies.values():
            if any(part in (Sum.of(name), -Sum.of(name)) for part in body.shape.given_com or ()):
                return Phrase("quantities.offset", point=page.point(body.com))
    if key in (Kind.GRAVITY, Kind.ANGLE):
        return named(Kind(key))
    if key in _OF_EVENTS:
        return Phrase("quantities.key", key=key)
    if not owner or key in ("offset", "", "law", "motion"):
        unnamed = Kind.DISTANCE if key == "offset" else kind_of(parameter)
        return named(_by_use(page.mechanism, name, parameter) or unnamed)
    if sum(getattr(body.shape, key, None) == Sum.of(name) for body in bodies.values()) > 1:
        return Phrase("quantities.key", key=key)
    if owner in bodies:
        return Phrase("quantities.of_body", key=key, body=page.noun(owner))
    return Phrase("quantities.of_element", key=key, element=owner)


def _by_use(mechanism: Mechanism, name: Symbol, parameter: Parameter) -> Kind | None:
    waves = [
        term
        for law in mechanism.time_functions.values()
        for term in law.opened()
        if any(is_wave(atom) and TIME in atom.free_symbols for atom in term.atoms)
    ]
    phases = [inside(atom) for term in waves for atom in filter(is_wave, term.atoms)]
    if parameter.dimension == dim.RATE and any(phase.has([name]) for phase in phases):
        return Kind.FREQUENCY
    # In m*e*omega^2*sin(omega*t), no one factor is the amplitude.
    alone = any(term.symbols & mechanism.parameters.keys() & term.atoms == {name} for term in waves)
    if alone and parameter.dimension in (dim.FORCE, dim.TORQUE, dim.LENGTH, dim.ANGLE):
        return Kind.AMPLITUDE
    shapes = [body.shape for body in mechanism.bodies.values()]
    if any(s.mass and s.inertia.opened() == s.mass.opened() * Sum.of(name) ** 2 for s in shapes):
        return Kind.RADIUS_OF_GYRATION
    if any(shape.mass * mechanism.gravity == Sum.of(name) for shape in shapes):
        return Kind.WEIGHT
    if kind_of(parameter) is Kind.CONSTANT and parameter.dimension and parameter.dimension.mass:
        for force in mechanism.forces:
            law = getattr(force, "law", None)
            if law and law.value.has([name]):
                return _IN_LAW_OF.get(force.kind, Kind.COEFFICIENT)
    return None

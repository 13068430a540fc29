"""What a table of values calls a parameter that no key names."""

from mechsolve.model import dimensions as dim
from mechsolve.model.quantities import Parameter

LEAST_MODULUS = 2e9  # Pa; no ordinary material bears such a stress
_BY_DIMENSION = {
    dim.MASS: "mass",
    dim.LENGTH: "length",
    dim.LENGTH**2: "area",
    dim.LENGTH**3: "volume",
    dim.LENGTH**4: "second moment of area",
    dim.DURATION: "time",
    dim.RATE: "angular rate",
    dim.RATE**2: "angular acceleration",
    dim.SPEED: "speed",
    dim.ACCELERATION: "acceleration",
    dim.ACCELERATION * dim.RATE: "jerk",
    dim.FORCE: "force",
    dim.FORCE * dim.RATE: "rate of loading",
    dim.FORCE * dim.DURATION: "impulse",
    dim.FORCE * dim.SPEED: "power",
    dim.FORCE * dim.LENGTH**2: "flexural rigidity",
    dim.TORQUE: "torque",
    dim.INERTIA: "inertia",
    dim.STIFFNESS: "stiffness",
    dim.DAMPING: "damping",
    dim.MASS * dim.LENGTH: "unbalance",
    dim.MASS / dim.LENGTH**3: "density",
}
_PER_ANGLE = {dim.TORQUE: "torsional stiffness", dim.TORQUE * dim.DURATION: "torsional damping"}


def noun(parameter: Parameter, otherwise: str = "constant") -> str:
    """By its dimension; where unlike things share one, by its unit or its use."""
    own = parameter.dimension or dim.NUMBER
    typed = parameter.written.unit if parameter.written else None
    units = [unit for unit in (typed, parameter.unit) if unit and unit.text]
    if own == dim.ANGLE and any(unit.angles > 0 or unit.cycles > 0 for unit in units):
        return "angle"
    if own in _PER_ANGLE and any(unit.angles < 0 for unit in units):
        return _PER_ANGLE[own]
    if own == dim.RATE and units:
        if "Hz" in units[0].text and units[0].cycle == 1:
            return "frequency"
        if not any(unit.angles or unit.cycles for unit in units):
            return "rate"
    if own == dim.ENERGY and typed and typed.text.endswith("J"):
        return "energy"
    if typed and typed.text.endswith(("Pa", "si", "bar")):
        return "modulus" if (parameter.value or 0) > LEAST_MODULUS else "pressure or stress"
    return _BY_DIMENSION.get(own, otherwise)

"""The units of a truss's results, and of their derivatives."""

import math
import re

from mechsolve.model import dimensions as dim
from mechsolve.model.quantities import Unit
from mechsolve.model.structure import AREA, STRESS
from mechsolve.simulate.trusses.sensitivity import Solved
from mechsolve.spec.units import read_unit


def units_of(solved: Solved) -> dict[str, Unit]:
    """By kind of response, and for the data. They suit both the author and the sizes."""
    truss, system = solved.structure, solved.structure.units
    largest = {key: abs(solved.response(key)).max() for key in ("force", "displacement", "stress")}
    force, length = system.preferred(dim.FORCE), system.preferred(dim.LENGTH)
    if system.customary:
        many, shift, mass, modulus = map(_named, ("kip", "in", "lb", "ksi"))
        stress = modulus if largest["stress"] > modulus.in_si else _named("psi")
    else:
        many, mass, modulus = map(_named, ("kN", "kg", "GPa"))
        shift = _named("mm" if largest["displacement"] < 1 else "m")
        stress = _named("MPa" if largest["stress"] > 1e5 else "Pa")
    weight = mass if truss.measure_dimension("weight") == dim.MASS else force
    if largest["force"] > 5000 * force.in_si and force.in_si < many.in_si:
        force = many
    work = Unit(f"{force.text}*{shift.text}", force.in_si * shift.in_si)
    return {
        "force": force,
        "length": length,
        "displacement": shift,
        "stress": stress,
        "compliance": _named("J") if math.isclose(work.in_si, 1) else work,
        "weight": weight,
        "volume": _named(f"{length.text}^3"),
        "area": system.favourites.get(AREA) or _named(f"{shift.text}^2"),
        "modulus": system.favourites.get(STRESS) or modulus,
        "density": system.preferred(truss.density_dimension),
        "stiffness": per(force, shift),
    }


def _named(text: str) -> Unit:
    """A pound is a mass."""
    return Unit(text, next(iter(read_unit(text).values())).in_si)


def per(above: Unit, *below: Unit) -> Unit:
    """A quotient of units. Only whole ones cancel, so a displacement by an area is in mm/mm²."""
    top, divisors = above.text, [unit.text for unit in below if unit.text]
    if top in divisors:
        divisors.remove(top)
        top = ""
    if len(divisors) == 2 and divisors[0] == divisors[1]:
        divisors = [re.sub(r"([^\d*/^.]+)(?:\^([\d.]+))?", _squared, divisors[0])]
    over, *under = top.split("/")
    factors = [over]
    for text in divisors:
        first, *others = text.split("/")
        under += [factor for factor in first.split("*") if factor != "1"]
        factors += others
    over = "*".join(factor for factor in factors if factor not in ("", "1"))
    text = "/".join([over or "1", *under]) if under else over
    return Unit(text, above.in_si / math.prod(unit.in_si for unit in below))


def _squared(factor: re.Match[str]) -> str:
    return f"{factor[1]}^{2 * float(factor[2] or 1):g}"


def with_power(unit: Unit, power: int) -> Unit:
    """So many powers of ten of it."""
    if not power:
        return unit
    rest = unit.text[1:] if unit.text.startswith("1/") else unit.text and f"*{unit.text}"
    return Unit(f"10^{power}{rest}", unit.in_si * 10.0**power)

"""The unit of a value whose dimension does not tell it: Hz or rad/s, a number or an angle."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace

from mechsolve.model import dimensions as dim
from mechsolve.model.dimensions import Dimension
from mechsolve.model.faults import Fault
from mechsolve.model.fields import Slot
from mechsolve.model.quantities import Unit
from mechsolve.spec.expressions import Node
from mechsolve.spec.meaning import cycles
from mechsolve.spec.meaning.terms import Role, Term, Terms, is_near, is_timelike, product
from mechsolve.spec.scope import Scope, Use

# Each is the unit of a value that is the count itself, so its `in_si` is 1.
HERTZ = Unit("Hz", 1, cycles=1, cycle=1)
_RPM = Unit("rpm", 1, cycles=1, cycle=60)
_RADIAN = Unit("rad", 1, angles=1)
_RADIANS_A_SECOND = Unit("rad/s", 1, angles=1)
_PER_SECOND = Unit("1/s", 1)
_PER_RADIAN = {dim.TORQUE: "N*m/rad", dim.TORQUE * dim.DURATION: "N*m*s/rad"}


def telling_units(terms: Terms, worth: Mapping[str, float]) -> dict[str, Unit]:
    """`worth` is that of one cycle, in each name whose unit counts them."""
    derived = [n for n in terms.definitions if terms.dimensions.get(n) in (dim.RATE, dim.ANGLE)]
    by_name = Terms(terms.scope, terms.dimensions, derived)
    plain = [name for name in terms.scope.entries if _is_plain_rate(terms, name)]
    found = {name: _PER_SECOND for name in plain if not cycles.ANGULAR_NAME.match(name)}
    found |= {**dict(_with_angles(terms)), **dict(_with_angles(by_name))}
    rates = [name for name in derived if terms.dimensions[name] == dim.RATE]
    for source, names in ((terms, plain), (by_name, rates)):
        for name, cast in cycles.votes(source, dict.fromkeys(names, HERTZ)).items():
            if cycles.Vote.CYCLES in cast and cycles.Vote.RADIANS not in cast:
                found[name] = _RPM if _is_per_minute(source, name) else HERTZ
    hertz = {name: unit.cycle for name, unit in found.items() if unit.cycles}
    for name in derived:
        parts, use = terms.defined(name), terms.definitions[name]
        if name in rates and (unit := _counted(terms, parts, use, {**hertz, **worth})):
            found[name] = unit
        elif name not in rates and any(terms.is_angle(part, use) for part in parts):
            found[name] = _RADIAN
    return {name: unit for name, unit in found.items() if name in terms.scope.entries}


def _with_angles(terms: Terms) -> Iterator[tuple[str, Unit]]:
    """The names that serve as angles, as angular rates, or as a torque for each radian."""
    for term, role, use in terms.occurrences:
        turning = any(terms.names_angle(name, use) for name, _ in term.names)
        for name, power in term.names:
            own = terms.dimension(name, use)
            alone = len(term.names) == 1 and power == 1 and not terms.pi_power(term)
            if own == dim.ANGLE and alone and role == Role.ANGLE:
                yield name, _RADIAN
            elif own == dim.RATE and role in (Role.ANGLE, Role.RATE):
                yield name, _RADIANS_A_SECOND
            elif own in _PER_RADIAN and (turning or use.slot.meaning in ("stiffness", "damping")):
                yield name, Unit(_PER_RADIAN[own], 1, angles=-1)


def _is_plain_rate(terms: Terms, name: str) -> bool:
    """With no unit, or one such as 1/s, which names neither angles nor cycles."""
    entry, unit = terms.scope.entries.get(name), terms.unit(name)
    if entry is None or entry.kind == "coordinate" or (entry.node and not entry.is_bare):
        return False
    if unit:
        return terms.scope.dimension(name) == dim.RATE and not unit.angles and not unit.cycles
    return terms.dimensions.get(name) == dim.RATE


def _is_per_minute(terms: Terms, name: str) -> bool:
    """As a bare N is, in 2*pi*N/60."""
    return any(
        name in dict(term.names) and {(60, -1), (30, -1)} & set(term.numbers)
        for term, _, _ in terms.occurrences
    )


def _counted(terms: Terms, parts: list[Term], use: Use, worth: Mapping[str, float]) -> Unit | None:
    """The unit of a rate whose formula counts cycles, as omega/(2*pi) and 1/T do."""

    def unit_of(term: Term) -> Unit | None:
        counts = [(n, p) for n, p in term.names if worth.get(n, math.tau) != math.tau]
        turns = sum(p * ((terms.unit(n) or HERTZ).cycles or 1) for n, p in counts)
        missing = turns - terms.pi_power(term)
        by_period = terms.dimension_of(term, use) == dim.RATE and all(
            terms.dimension(name, use) == dim.DURATION for name, _ in term.names
        )
        if missing != 1 and not (by_period and not missing):
            return None
        in_minutes = any(worth[name] == _RPM.cycle for name, _ in counts)
        if in_minutes:
            return HERTZ if (60, -1) in term.numbers else _RPM
        return _RPM if {(60, 1), (30, 1)} & set(term.numbers) else HERTZ

    units = set(map(unit_of, parts))
    return units.pop() if len(units) == 1 else None


class Formula:
    """One that is asked for or compared, and may have made a conversion by itself."""

    def __init__(self, scope: Scope, node: Node, dimension: Dimension | None) -> None:
        self.dimension, self._use = dimension, Use("", node, Slot(None, ""), ())
        self._terms = Terms(scope, scope.readings.dimensions)
        self._parts = self._terms.of(self._use)
        hertz = {name: unit.cycle for name, unit in scope.readings.units.items() if unit.cycles}
        worth = {**hertz, **scope.readings.cycles}
        self._counted = _counted(self._terms, self._parts, self._use, worth)

    @property
    def radians(self) -> float:
        """How many one of its value stands for: 2π in omega/(2*pi), and π/180 in theta*180/pi."""
        if self.dimension == dim.DURATION:
            return 1 / math.tau  # a period is the time for a cycle
        if self.dimension and not is_timelike(self.dimension):
            return 1.0
        if self._parts and all(map(_in_degrees, self._parts)):
            return math.pi / 180
        return self._counted.in_radians if self._counted else 1.0

    def units(self, asked: Mapping[Dimension | None, Unit]) -> dict[Dimension | None, Unit]:
        """Those that are asked for, as they measure its value; or else the one that it implies."""
        if not asked and self.dimension == dim.RATE and self._counted:
            return {dim.RATE: self._counted}
        if self.radians == 1:
            in_hertz = any("Hz" in unit.text for unit in asked.values())
            if in_hertz and any(_may_count_cycles(self._terms, t, self._use) for t in self._parts):
                hint = 'divide it by 2*pi if it is in radians, or else write unit = "1/s"'
                raise Fault("this value may count cycles or radians", hint)
        cycle = math.tau / self.radians
        return {
            own: replace(unit, in_si=unit.in_radians / self.radians, cycle=cycle)
            if unit.cycles or unit.angles
            else unit
            for own, unit in asked.items()
        }


def _in_degrees(term: Term) -> bool:
    size = product([*term.numbers, (math.pi, term.pi)])
    return is_near(size, 180 / math.pi)


def _may_count_cycles(terms: Terms, term: Term, use: Use) -> bool:
    """A speed over a length is in radians if that is a radius, and in cycles for a wavelength."""
    names = [name for name, _ in term.names]
    angular = any(terms.names_angle(name, use) or cycles.is_radius(terms, name) for name in names)
    unclear = any(
        terms.dimension(name, use) == dim.SPEED
        or terms.scope.readings.units.get(name) == _PER_SECOND
        for name in names
    )
    return unclear and not angular and not term.has_root

"""Decides whether a name in Hz, rpm or rev stands for cycles, or for 2π radians for each.

The factor 2π must come exactly once: from the author's formula if that has it, or else from the
unit.
"""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from enum import Enum
from fractions import Fraction

from mechsolve.model import dimensions as dim
from mechsolve.model.faults import Fault
from mechsolve.model.quantities import Unit
from mechsolve.spec.meaning.dimensions import ASKED
from mechsolve.spec.meaning.terms import (
    Occurrence,
    Role,
    Term,
    Terms,
    is_near,
    is_timelike,
    product,
)
from mechsolve.spec.scope import Use

_ANGULAR = (Role.ANGLE, Role.RATE)
ANGULAR_NAME = re.compile(r"omega|Omega|w(_|\d|n?$)")
_LENGTH_OF_A_CYCLE = re.compile(r"(lambda|wavelength|lead|pitch|stroke)(_\w*|\d*)")
_RADIUS_NAME = re.compile(r"[rR](_\w*|\d*)")


class Vote(Enum):
    CYCLES = 1.0
    RADIANS = math.tau
    UNCLEAR = 0.0  # the use needs a reading, and suggests none


Ballot = dict[str, dict[Vote, Use]]


def decide(terms: Terms) -> tuple[dict[str, float], list[Fault]]:
    """What one cycle is worth in each such name, and the uses that leave it open."""
    units = {
        name: unit for name in terms.scope.entries if (unit := terms.unit(name)) and unit.cycles
    }
    faults = [fault for found in terms.occurrences for fault in _converted_twice(terms, found)]
    ballot, decided = votes(terms, units), {}
    for name, unit in units.items():
        cast, path = ballot[name], terms.scope.entries[name].path
        if Vote.CYCLES in cast and Vote.RADIANS in cast:
            counted, angular = (cast[vote].quoted for vote in (Vote.CYCLES, Vote.RADIANS))
            message = f'"{name}" counts cycles in {counted}, but is in radians in {angular}'
            hint = f"write 2*pi*{name} wherever radians are meant, or give each use its own name"
            faults.append(Fault(message, hint, path))
        elif list(cast) == [Vote.UNCLEAR]:
            message = f'in {cast[Vote.UNCLEAR].quoted}, "{name}" may count cycles or radians'
            hint = f"give {name} in rad/s if radians are meant, or in 1/s if cycles are"
            faults.append(Fault(message, hint, path))
        usual = Vote.CYCLES if _in_hertz(unit) and not ANGULAR_NAME.match(name) else Vote.RADIANS
        decided[name] = next((vote for vote in cast if vote != Vote.UNCLEAR), usual).value
    return decided, faults


def votes(terms: Terms, units: Mapping[str, Unit]) -> Ballot:
    """What the uses of these names say, each with one use that says it."""
    ballot: Ballot = defaultdict(dict)
    alike = []
    for found in terms.occurrences:
        term = found.term
        powers = {
            name: power * units[name].cycles
            for name, power in term.names
            if name in units and name not in term.settled and name not in found.use.locals
        }
        pi = terms.pi_power(term)
        if powers and not sum(powers.values()) and not pi:
            alike.append(list(powers))  # their cycles cancel, as in f_1/f_2
        elif not sum(powers.values()):
            for name, power in powers.items():  # as in omega/(2*pi*f)
                ballot[name].setdefault(Vote.CYCLES if power == pi else Vote.RADIANS, found.use)
        else:
            for name in powers:
                if vote := _vote(terms, found, name, units[name], powers):
                    ballot[name].setdefault(vote, found.use)
    for names in alike * len(units):
        shared = {vote: use for name in names for vote, use in ballot[name].items()}
        for name in names:
            ballot[name] = shared | ballot[name]
    return ballot


def _vote(
    terms: Terms, found: Occurrence, name: str, unit: Unit, powers: Mapping[str, Fraction]
) -> Vote | None:
    term, role, use = found
    power, pi = sum(powers.values(), Fraction(0)), terms.pi_power(term)
    own = terms.dimension_of(term, use)
    others = [other for other, _ in term.names if other not in powers and other != "t"]
    angular = bool(ANGULAR_NAME.match(name))
    if pi == power:
        # A speed named omega may stand beside a π of some other origin, as in pi/6*omega.
        doubtful = angular and not _in_hertz(unit) and not _is_turn(terms, term, others, use)
        if doubtful:
            return Vote.UNCLEAR if role == Role.ANGLE and others else None
        return Vote.CYCLES
    if pi == -power:
        return Vote.RADIANS
    if pi and not angular:
        return None
    by_angle = term.has_angle or any(terms.names_angle(other, use) for other in others)
    if own == dim.DURATION:
        timed = all(is_timelike(terms.dimension(other, use) or dim.NUMBER) for other in others)
        is_period = timed and not by_angle and not (angular and others)
        return Vote.CYCLES if is_period else Vote.RADIANS
    if role == Role.DEFINITION and is_timelike(own):
        return None  # the uses of what it defines will tell
    if role == Role.VALUE and use.slot.meaning == ASKED and not others:
        return None
    if any(map(_LENGTH_OF_A_CYCLE.fullmatch, others)) and not angular:
        return Vote.CYCLES
    if role in _ANGULAR and not by_angle:
        return Vote.RADIANS
    if angular or not _in_hertz(unit) or abs(power) > 1 or any(is_radius(terms, n) for n in others):
        return Vote.RADIANS
    return None if role == Role.ARGUMENT else Vote.UNCLEAR


def _is_turn(terms: Terms, term: Term, others: list[str], use: Use) -> bool:
    """Whether its π is that of a full turn, or of a circumference."""
    sizes = [
        own for name in others if (own := terms.dimension(name, use)) not in (None, dim.NUMBER)
    ]
    if sizes:
        return sizes == [dim.LENGTH]
    turns = (number for number, power in terms.constants(term) if power * terms.pi_power(term) > 0)
    return not term.pi or any(number % 2 == 0 for number in turns)


def is_radius(terms: Terms, name: str) -> bool:
    entry = terms.scope.entries.get(name)
    meaning = entry.meaning[1] if entry and entry.meaning else ""
    return meaning.endswith("radius") or bool(_RADIUS_NAME.fullmatch(name))


def _in_hertz(unit: Unit) -> bool:
    """As against revolutions, which are angles to begin with."""
    return bool(re.search("Hz|hertz|cycle", unit.text))


def _converted_twice(terms: Terms, found: Occurrence) -> Iterator[Fault]:
    """A conversion by hand of a value whose unit has converted it already."""
    term, role, use = found
    named = [(name, power) for name, power in term.names if name != "t"]
    for name, power in named:
        if (unit := terms.unit(name)) is None or name in use.locals:
            continue
        if _converts(terms, term, unit, power):
            message = f'"{name}" has its unit, {unit.text}, so {use.quoted} converts it twice'
            hint = f"write just {name} in place of the conversion, or give {name} as a bare number"
            yield Fault(message, hint, use.path)
        elif role in _ANGULAR and len(named) == power == 1 and _turns_twice(term, unit):
            message = f"{use.quoted} multiplies by 2π a rate that is in radians already"
            yield Fault(message, f"remove a 2*pi, or check the unit of {name}", use.path)


def _converts(terms: Terms, term: Term, unit: Unit, power: Fraction) -> bool:
    """Whether the term turns rpm into rad/s or rev/s, or degrees into radians."""
    pi = terms.pi_power(term)
    divisors = {number for number, own in terms.constants(term) if own * power < 0}
    if unit.text.startswith("deg"):
        return pi == power and 180 in divisors
    if unit.cycles != 1 or not re.search("pm$|/min", unit.text) or abs(power) < 1:
        return False
    if pi:
        return pi == power and bool(divisors & {30, 60})
    return is_near(product(term.numbers) ** float(1 / power), 1 / 60, math.pi / 30)


def _turns_twice(term: Term, unit: Unit) -> bool:
    if unit.cycles:
        return term.pi == 2 and product(term.numbers) == 4
    return unit.text == "rad/s" and term.pi == 1 and product(term.numbers) == 2

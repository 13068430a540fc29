"""A band's two tensions, each with its letter, and the capstan law between them."""

from collections.abc import Sequence
from dataclasses import replace

from mechsolve.algebra.sums import Sum
from mechsolve.analyses.short.laws import Law, Position
from mechsolve.analyses.short.sheet import Worksheet
from mechsolve.derive.pressures import own_force
from mechsolve.document.words import Phrase
from mechsolve.model import dimensions as dim
from mechsolve.model.asked.base import Letter
from mechsolve.model.constraints import Band
from mechsolve.model.interfaces import Load


def _tensions(sheet: Worksheet, position: Position, band: Band) -> tuple[Sum, Sum, Sum]:
    """At its first end and at its second; and the friction."""
    assert position.derivation
    names = position.derivation.names
    first, gain = Sum.of(own_force(band, names)), Sum.of(names.frictions[band.key])
    second = sheet.quantity(
        position, first + gain, Letter("T", f"{_number(position, band)}"), dim.FORCE
    )
    return sheet.at(position, first), second, sheet.at(position, gain)


def _number(position: Position, band: Band) -> int:
    assert position.derivation
    return len(position.derivation.names.tensions) + 1 + band.path[1]  # type: ignore[operator]


def with_second_tensions(sheet: Worksheet, position: Position, loads: Sequence[Load]) -> list[Load]:
    """At a band's second end, the tension and the friction are one force."""
    found = list(loads)
    for gain in (own for own in loads if isinstance(own.source, Band) and own.role == "friction"):
        assert isinstance(gain.source, Band) and gain.point is not None
        pulls = (own for own in found if own.source is gain.source and own.role != "friction")
        pull = [own for own in pulls if own.point is not None and not own.point - gain.point][-1]
        found.remove(gain)
        found[found.index(pull)] = replace(
            pull, magnitude=_tensions(sheet, position, gain.source)[1]
        )
    return found


def difference(sheet: Worksheet, position: Position, band: Band) -> Law:
    first, second, gain = _tensions(sheet, position, band)
    return Law(gain, second - first, cost=0.9)


def capstan(sheet: Worksheet, position: Position, band: Band, mu: Sum) -> tuple[Sum, Sum]:
    """The tight side's tension, and the most that the slack side's can hold."""
    slack, tight = sorted(_tensions(sheet, position, band)[:2], key=sheet.value)
    return tight, slack * band.ratio(mu)


CAPSTAN = Phrase("rubbing.capstan")

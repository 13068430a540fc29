"""Letters for the forces of springs, dampers and the like, so that a balance stays short."""

from collections.abc import Sequence
from dataclasses import replace

from mechsolve.algebra.tidy import size
from mechsolve.analyses.short.laws import Law, Position
from mechsolve.analyses.short.methods.bands import with_second_tensions
from mechsolve.analyses.short.sheet import Worksheet
from mechsolve.document.words import Phrase
from mechsolve.model import dimensions as dim
from mechsolve.model.asked.base import Letter
from mechsolve.model.forces import Force
from mechsolve.model.interfaces import Load

SHORT = 3  # a formula of this size, such as kx, needs no letter
# Of the largest force: between these, as a neighbour's gravity is, a force is left out.
ROUNDING, NEGLIGIBLE = 1e-12, 1e-8
_MARKS = {"spring": "s", "damper": "d", "inflow": "in", "outflow": "out", "jet": "j"}
_OF_STREAMS = ("inflow", "outflow", "jet", "vanes")


def named_loads(
    sheet: Worksheet, position: Position, loads: Sequence[Load]
) -> tuple[tuple[Load, ...], list[Law]]:
    """Without those that vanish there. A named force is drawn the way that it really acts."""
    kept, laws = [], []
    sizes = {
        own: sheet.at(position, own.magnitude)
        for own in with_second_tensions(sheet, position, loads)
    }
    forces = {own: abs(sheet.value(there)) for own, there in sizes.items() if own.direction}
    largest = max(forces.values(), default=0.0) if sheet.has_numbers else 0.0
    for load, there in sizes.items():
        if not there or ROUNDING * largest < forces.get(load, 0.0) < NEGLIGIBLE * largest:
            continue
        is_alone = sum(own.source is load.source for own in loads) == 1
        is_named = isinstance(load.source, Force) and is_alone and size(there) > SHORT
        is_named = is_named or load.role in _OF_STREAMS
        is_backward = sheet.value(there) < 0 if is_named and sheet.has_numbers else there.negative
        if is_backward:
            load, there = replace(load, magnitude=-load.magnitude).reversed(), -there
        if is_named:
            dimension = dim.FORCE if load.direction else dim.TORQUE
            letter = sheet.quantity(position, there, _letter(position, load), dimension)
            reason = Phrase(f"momentum.{load.role}") if load.role in _OF_STREAMS else None
            laws.append(Law(letter, there, reason=reason, cost=0.4))
            load = replace(load, magnitude=letter)
        kept.append(load)
    return tuple(kept), laws


def _letter(position: Position, load: Load) -> Letter:
    assert isinstance(load.source, Force)
    alike = [own for own in position.basis.mechanism.forces if own.kind == load.source.kind]
    place = next((str(k) for k, own in enumerate(alike, 1) if own is load.source), "")
    mark = _MARKS.get(load.role, "") + (place if alike[1:] else "")
    return Letter("F" if load.direction else "M", mark)

"""Shows where a value goes into the formulae in another unit, or under another name."""

from collections.abc import Iterator, Sequence

import sympy
from sympy import Symbol

from mechsolve.algebra.sums import Sum
from mechsolve.analyses.short.laws import Law
from mechsolve.analyses.short.pen import Pen, outside_waves
from mechsolve.document import numbers
from mechsolve.document.steps import Step

_INVERSES = (sympy.asin, sympy.acos, sympy.atan, sympy.atan2)


def of_givens(pen: Pen, laws: Sequence[Law]) -> Iterator[Step]:
    """v = 72 km/h = 20 m/s, the first time that these laws need it."""
    sides = [side for law in laws for side in (law.left, law.right)]
    used = set().union(*(side.symbols for side in sides))
    plain = set().union(*map(outside_waves, sides))
    for name, own in list(pen.sheet.variables.items()):
        if not own.stated or name not in used:
            continue
        is_typed = own.position and not own.position.stated.get(own.original, Sum()).symbols
        if not (pen.sheet.has_numbers or is_typed):
            continue
        unit = pen.coherent(name)
        members = [numbers.as_written(own.written, own.value)] if own.written else []
        differs = own.written and abs(own.written.unit.in_si / unit.in_si - 1) > 1e-9
        converts = bool(differs and own.value and name in plain)
        if converts:
            members.append(pen.rounded(name, unit))
        is_renamed = own.position and (own.letter or pen.name(name).sub)
        if (converts or is_renamed) and pen.is_new((name, converts)):
            yield pen.step(pen.name(name), *(members or [pen.value(name)]))


def of_result(pen: Pen, letter: Symbol, laws: Sequence[Law]) -> Step:
    """letter = value. An angle is in radians too, if some law has it so."""
    value = pen.value(letter)
    is_arc = value.unit == numbers.DEGREE.text and any(
        letter in outside_waves(own) and not any(isinstance(atom, _INVERSES) for atom in own.atoms)
        for own in (law.residual for law in laws)
    )
    radians = [pen.rounded(letter, numbers.RADIAN)] if is_arc and value.value else []
    return pen.step(pen.name(letter), *radians, value)

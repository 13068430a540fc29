"""Shows where a value goes into the formulae in another unit, or under another name."""

import math
from collections.abc import Iterator, Sequence

import sympy
from sympy import Symbol

from mechsolve.algebra.sums import Sum
from mechsolve.analyses.short.laws import Law
from mechsolve.analyses.short.pen import Pen, outside_waves
from mechsolve.analyses.short.sheet import Worksheet
from mechsolve.analyses.statement.quoting import without_letters
from mechsolve.document import numbers
from mechsolve.document.steps import Step
from mechsolve.model import dimensions as dim
from mechsolve.model.dimensions import Dimension
from mechsolve.model.quantities import Unit

_INVERSES = (sympy.asin, sympy.acos, sympy.atan, sympy.atan2)


def common_unit(sheet: Worksheet, laws: Sequence[Law]) -> tuple[Dimension, Unit] | None:
    """Speeds that are all given in km/h stay so, if the laws hold nothing else but angles."""
    names = {name for law in laws for name in law.left.symbols | law.right.symbols}
    sized = {s: own for s in names if (own := sheet.variables[s]).dimension != dim.NUMBER}
    dimensions = {own.dimension for own in sized.values()}
    units = {own.written.unit if own.written else None for own in sized.values() if own.stated}
    if not sheet.has_numbers or dimensions != {dim.SPEED} or len(units) != 1:
        return None
    # A bare number in a law is in the coherent unit, and then the law does not scale.
    doubled = {name: Sum.of(name) * 2 for name in sized}
    sides = ([sheet.value(own.subs(doubled)) for own in (law.left, law.right)] for law in laws)
    unit = units.pop()
    is_kept = all(math.isclose(*own, rel_tol=1e-6, abs_tol=1e-9) for own in sides)
    return (dim.SPEED, unit) if unit and is_kept else None


def of_givens(pen: Pen, laws: Sequence[Law]) -> Iterator[Step]:
    """v = 72 km/h = 20 m/s, the first time that these laws need it."""
    sides = [side for law in laws for side in (law.left, law.right)]
    used = set().union(*(side.symbols for side in sides))
    plain = set().union(*map(outside_waves, sides))
    # A letter that is the whole side of a law has its value printed there.
    unnamed = without_letters(pen.page.mechanism) - {side.lone_symbol for side in sides}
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
        if (converts or is_renamed or name in unnamed) and pen.is_new((name, converts)):
            yield pen.step(pen.name(name), *(members or [pen.value(name)]))


def of_result(pen: Pen, letter: Symbol, laws: Sequence[Law]) -> Step:
    """letter = value. An angle is in radians if some law has it so, and only so beyond a turn."""
    value = pen.value(letter)
    is_arc = value.unit == numbers.DEGREE.text and any(
        letter in outside_waves(own) and not any(isinstance(atom, _INVERSES) for atom in own.atoms)
        for own in (law.residual for law in laws)
    )
    radians = [pen.rounded(letter, numbers.RADIAN)] if is_arc and value.value else []
    is_many_turns = radians and abs(value.value) > math.tau
    return pen.step(pen.name(letter), *radians, *([] if is_many_turns else [value]))

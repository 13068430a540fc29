"""Refuses a number without a unit where SI, or radians, can hardly be what its author meant."""

from collections.abc import Iterator

from mechsolve.model import dimensions as dim
from mechsolve.model.dimensions import Dimension
from mechsolve.model.faults import Fault
from mechsolve.model.quantities import Units
from mechsolve.spec.meaning.dimensions import Equation, Inference
from mechsolve.spec.meaning.terms import Role, Term, Terms, is_timelike, product
from mechsolve.spec.reader import FileReader, TypedUnit
from mechsolve.spec.scope import Use
from mechsolve.spec.units import read_quantity

FULL_TURN = 6.3  # 2π, however it is rounded
_GRAVITY_IN_FIGURES = ((32, 32.21), (386, 386.5), (9.8, 9.81))
# A member's area in m² and its modulus in Pa are never in these ranges; in mm² and GPa they are.
_NOT_IN_SI = {"area": (1, 1e9, "mm^2"), "modulus": (1, 1e6, "GPa")}


def refusals(reader: FileReader, inference: Inference, terms: Terms) -> list[Fault]:
    typed = reader.typed_units()
    faults = [*_large_angles(terms), *_tons(typed, reader.units_asked)]
    faults += _masses_misread(terms)
    if any(own.is_customary for own in typed):
        for equation in inference.numbers_with_units():
            faults += _beside_feet(inference, equation, typed)
    elif any(own.is_metric for own in typed):
        faults += _sections_not_in_si(terms)
    return faults or list(_gravity_in_figures(inference, terms))


def _large_angles(terms: Terms) -> Iterator[Fault]:
    for term, role, use in terms.occurrences:
        values = [terms.bare_value(name) for name, _ in term.names]
        if role != Role.ANGLE or term.has_angle or terms.pi_power(term) or values[1:]:
            continue
        size = product(term.numbers)
        if not term.names and size > FULL_TURN:
            hint = f'write "{size:g} deg", or "{size:g} rad"'
            if use.node.op != "number":
                hint += ", under a name in [parameters]"
            yield Fault(f"the angle {size:g} has no unit, and is over a full turn", hint, use.path)
        for (name, power), value in zip(term.names, values, strict=True):
            # A factor such as 1/57.3 converts degrees; one such as 1/2 does not.
            angle = value and power == 1 and terms.dimensions.get(name) in (None, dim.ANGLE)
            if angle and value and value > FULL_TURN and size > 0.1:
                message = f'the angle "{name}" has no unit, and is over a full turn'
                hint = f'write "{value:g} deg", or "{value:g} rad"'
                yield Fault(message, hint, terms.scope.entries[name].path)


def _beside_feet(
    inference: Inference, equation: Equation, typed: list[TypedUnit]
) -> Iterator[Fault]:
    ratio, use = equation
    numbers = [name for name in ratio.unknown if inference.is_number(name)]
    guilty = [n for n in numbers if not is_timelike(inference.dimensions.get(n) or dim.LENGTH)]
    cause = "has no unit, in a file of feet and pounds"
    for name in guilty:
        own = inference.dimensions.get(name)
        if not _is_plainly_si(own, typed):
            hint = "give it its unit" + _example(own)
            yield Fault(f'"{name}" {cause}', hint, inference.entries[name].path)
    if guilty:
        return
    if use.node.names():
        hint = "name it in [parameters], and give it its unit there"
        yield Fault(f"a number in {use.quoted} {cause}", hint, use.path)
    elif not _is_plainly_si(use.slot.dimension, typed):
        hint = "give it its unit" + _example(use.slot.dimension)
        yield Fault(f"{use.raw} {cause}", hint, use.path)


def _example(own: Dimension | None) -> str:
    if own == dim.FORCE / dim.LENGTH**2:
        return ", such as psi"
    return f", such as {Units(customary=True).coherent(own).text}" if own else ""


def _is_plainly_si(own: Dimension | None, typed: list[TypedUnit]) -> bool:
    """In a metric file with the odd value in inches, whose other values of this kind are metric."""
    metric = [other.dimension for other in typed if other.is_metric]
    customary = [other.dimension for other in typed if other.is_customary]
    return len(metric) > len(customary) and own in metric and own not in customary


def _gravity_in_figures(inference: Inference, terms: Terms) -> Iterator[Fault]:
    """W/32.2 would pass for a small share of a mass in pounds."""
    for term, _, use in terms.occurrences:
        pounds = [name for name, _ in term.names if name in inference.pounds]
        for number, power in terms.constants(term) if pounds else ():
            is_gravity = any(low <= number <= high for low, high in _GRAVITY_IN_FIGURES)
            if is_gravity and (number != 32 or (power < 0 and len(term.names) == 1)):
                message = f"{number:g} in {use.quoted} looks like gravity, but it has no unit"
                hint = 'write g in its place, with g = "32.2 ft/s^2" in [parameters]'
                yield Fault(message, hint, use.path)


def _masses_misread(terms: Terms) -> Iterator[Fault]:
    """A number in a law takes any unit, so "3 g" would pass for 0.003 m/s², and 20 kg for 20 N."""
    uses = [own for own in terms.occurrences if own.role != Role.DEFINITION]
    for name, entry in terms.scope.entries.items():
        unit = terms.unit(name)
        if not unit or not entry.quantity or len(entry.quantity.readings) > 1:
            continue
        (own,) = entry.quantity.readings
        if not own or own.mass != 1 or own.time:
            continue
        lacking = {_lacking(terms, term, use) for term, _, use in uses if name in dict(term.names)}
        if lacking == {dim.ACCELERATION}:
            hint = "write N or kgf in its unit; or, for a weight, multiply it by g"
            message = f'"{name}" is in {unit.text}, but that mass serves only as a force'
            yield Fault(message, hint, entry.path)
        elif lacking == {dim.ACCELERATION / dim.MASS} and unit.text == "g":
            hint = f'for a multiple of gravity write "{entry.quantity.digits}*g", and define g'
            yield Fault(f'"{name}" is in grams, but it serves as an acceleration', hint, entry.path)


def _lacking(terms: Terms, term: Term, use: Use) -> Dimension | None:
    """The dimension that the term's numbers must supply. None if one may be gravity, or a name."""
    if use.slot.dimension is None or any(9.8 <= number <= 10 for number, _ in term.numbers):
        return None
    if any(terms.dimension(name, use) is None for name, _ in term.names):
        return None
    return use.slot.dimension / terms.dimension_of(term, use)


def _sections_not_in_si(terms: Terms) -> Iterator[Fault]:
    for use in terms.scope.uses:
        if use.slot.meaning not in _NOT_IN_SI or use.node.op not in ("name", "number"):
            continue
        low, high, example = _NOT_IN_SI[use.slot.meaning]
        named = use.node.op == "name"
        size = terms.bare_value(use.node.name) if named else float(use.node.number)
        if size and low < size < high and (named or _has_no_unit(use.raw)):
            path = terms.scope.entries[use.node.name].path if named else use.path
            message = f"the {use.slot.meaning} {size:g} has no unit, and can hardly be in SI"
            yield Fault(message, f"give it its unit, such as {example}", path)


def _has_no_unit(raw: object) -> bool:
    quantity = read_quantity(raw)
    return quantity is not None and None in quantity.readings


def _tons(typed: list[TypedUnit], asked: list[TypedUnit]) -> Iterator[Fault]:
    """The short ton is meant only among feet and pounds."""
    if any(own.is_metric for own in typed) or not any(own.is_customary for own in typed):
        hint = 'write t for 1000 kg and tf for its weight, or "short ton" for 2000 lb'
        for own in typed + asked:
            if {"ton", "tonf"}.intersection(own.words):
                yield Fault("a ton may be metric or not", hint, own.path)

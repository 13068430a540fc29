"""Reads [unknowns]. Each is a parameter, with its guess for a value until one has been found."""

from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from typing import Any

from sympy import Symbol

from mechsolve.algebra.sums import symbol
from mechsolve.model.faults import Fault
from mechsolve.model.quantities import Unit
from mechsolve.model.unknowns import Finding, Unknown
from mechsolve.spec.expressions import canonical
from mechsolve.spec.reader import FileReader
from mechsolve.spec.scope import Scope
from mechsolve.spec.units import Quantity, read_quantity


def read_guess(raw: object) -> tuple[Quantity, float | None]:
    """With its number, which is None where only the unit is given."""
    if (quantity := read_quantity(raw)) is not None:
        return quantity, float(quantity.number)
    try:
        quantity = read_quantity(f"1 {raw}")
    except Fault:
        quantity = None
    if quantity is None:
        hint = 'give a guess such as "200 N/m", or the unit alone, or "" for a pure number'
        raise Fault(f'"{raw}" is neither a quantity nor a unit', hint)
    return quantity, None


def declare_unknowns(
    reader: FileReader, data: dict[str, Any], findings: Mapping[str, Finding]
) -> None:
    entries = reader.scope.entries
    for name in findings.keys() & entries.keys():  # a mass that cancels, with a made-up value
        mass = Fraction(findings[name].number or 1)
        entries[name].quantity = Quantity(mass, "", {findings[name].dimension: Unit("", 1)})
        entries[name].cancels = True
    in_symbols = any(own.path[0] == "symbols" and not own.cancels for own in entries.values())
    for name, raw in reader.table(data.get("unknowns", {}), ("unknowns",)).items():
        with reader.at("unknowns", name):
            entry = reader.scope.declare(name, "parameter", ("unknowns", name))
            entry.broken = True
            quantity, guess = read_guess(raw)
            found = findings.get(canonical(name), Finding())
            if found.number is not None:
                digits = f"{found.number:.4g}"
                quantity = replace(quantity, number=Fraction(found.number), digits=digits)
            entry.quantity, entry.broken = quantity, False
            entry.sought, entry.in_symbols = (guess, found), in_symbols


def unknowns_of(scope: Scope) -> dict[Symbol, Unknown]:
    return {
        symbol(name): Unknown(entry.path, unit, *entry.sought)
        for name, entry in scope.entries.items()
        if entry.sought and (unit := scope.unit(name))
    }

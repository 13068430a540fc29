"""Names for the groups of inertias that recur, such as I_O = I_g + m a²."""

from typing import NamedTuple

from sympy import Symbol

from mechsolve.algebra.rates import ddot
from mechsolve.algebra.sums import Sum, common_factor
from mechsolve.algebra.zero import exactly_zero
from mechsolve.model import dimensions as dim
from mechsolve.model.joints import Pin
from mechsolve.model.mechanism import Body, Mechanism
from mechsolve.model.naming import Names
from mechsolve.model.quantities import Namer


class Abbreviation(NamedTuple):
    name: Symbol
    definition: Sum
    coordinate: Symbol  # whose acceleration it multiplies
    about_pin: Body | None  # if it is that body's moment of inertia about its pin


def find_abbreviations(
    inertias: dict[Symbol, Sum], names: Names, namer: Namer
) -> list[Abbreviation]:
    """The constant part of each diagonal entry of the mass matrix, where a name would help."""
    mechanism = names.mechanism
    found: list[Abbreviation] = []
    for q, inertia in inertias.items():
        entry = inertia.diff(ddot(q))
        group = entry - entry.part_with(mechanism.variables)
        if len(group) < 2 or any(group == earlier.definition for earlier in found):
            continue
        turns = mechanism.coordinates[q] == dim.ANGLE
        pinned = _pinned_alone(mechanism, mechanism.owners[q], group)
        name = _authors_name(mechanism, group)
        whole = pinned or group == entry
        if name is None and whole and _worth_naming(mechanism, group, len(inertias) > 1):
            letter = names.letter(pinned.anchor) if pinned else None
            wishes = [f"I_{letter}"] if letter is not None and "_" not in letter.name else []
            name = namer.fresh(*wishes, *(("J", "J_e") if turns else ("m_e", "M_e")))
        if name is not None:
            found.append(Abbreviation(name, group, q, pinned))
    return found


def abbreviated(value: Sum, abbreviations: list[Abbreviation]) -> Sum:
    for name, definition, *_ in abbreviations:
        lead = min(definition, key=repr)
        for term in sorted((t for t in value if lead.atoms <= t.atoms), key=repr):
            multiple = term / lead
            (monomial,) = multiple.terms
            whole = multiple * definition
            if all(p > 0 for _, p in monomial) and whole.terms.items() <= value.terms.items():
                value = value - whole + multiple * name
    return value


def _authors_name(mechanism: Mechanism, group: Sum) -> Symbol | None:
    return next(
        (
            name
            for name, parameter in mechanism.parameters.items()
            if parameter.definition is not None
            and name not in group.symbols
            and exactly_zero(mechanism.expanded(group - name))
        ),
        None,
    )


def _worth_naming(mechanism: Mechanism, group: Sum, coupled: bool) -> bool:
    """(M + m) and (m1 + m2) l² read well as they are."""
    rest = group / common_factor(group)
    only_masses = all(mechanism.dimension_of(name) == dim.MASS for name in rest.symbols)
    return len(group) > 4 if only_masses else coupled or len(group) > 2


def _pinned_alone(mechanism: Mechanism, body: Body, group: Sum) -> Body | None:
    (x, y), (x0, y0) = body.shape.point("com"), body.shape.point(body.joint.at)
    about_pin = body.shape.inertia + body.shape.mass * ((x - x0) ** 2 + (y - y0) ** 2)
    return body if isinstance(body.joint, Pin) and exactly_zero(about_pin - group) else None

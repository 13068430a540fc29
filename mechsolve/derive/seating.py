"""Settles from the start what a file leaves open about its contacts, bands and rough pins."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import combinations, islice
from typing import Any

import numpy as np
from sympy import Symbol

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.rates import TIME, dot
from mechsolve.algebra.tidy import tidy
from mechsolve.algebra.vectors import Vec
from mechsolve.derive.lagrange.configuration import Configuration
from mechsolve.derive.propping import ROUNDED, start_values
from mechsolve.derive.relations import solve_relations
from mechsolve.model import dimensions as dim
from mechsolve.model.constraints import Band, BodyContact
from mechsolve.model.constraints.contact import Arc, Surface, contacts_in
from mechsolve.model.contacts import Hold
from mechsolve.model.faults import Fault
from mechsolve.model.fields import GROUND, Place
from mechsolve.model.mechanism import Mechanism
from mechsolve.model.rubbing import rubbing_in
from mechsolve.model.size import is_numeric

_ROUNDING = 1e-9
_MOST_CHOICES = 40


def seated(mechanism: Mechanism) -> Mechanism:
    for index, own in enumerate(mechanism.constraints):
        if getattr(own, "slip_speed", None) and (mechanism.has_loops or is_numeric(mechanism)):
            message = "a belt that slips is solved by free bodies, and so not beside a closed loop"
            raise Fault(message, "remove `slip`", ("constraints", index, "slip"))
    if not rubbing_in(mechanism):
        return mechanism
    system = Configuration(mechanism)
    mechanism = with_each(mechanism, lambda own: _placed(own, system))
    if not mechanism.has_loops:
        mechanism = _with_independent(mechanism, system)
    if mechanism.has_loops or is_numeric(mechanism):
        raise Fault(
            "contacts, bands and rough pins are solved by free bodies, in formulae, and so not "
            "beside a closed loop, a terrain, or a drive that holds a rough joint at rest",
            "write a smooth contact as a `slot`, and a pin's friction as a `torque`",
            rubbing_in(mechanism)[0].path,
        )
    _require_in_line(mechanism, system)
    return mechanism


def with_each(mechanism: Mechanism, change: Callable[[Any], Any]) -> Mechanism:
    forces, constraints = (
        tuple(map(change, own)) for own in (mechanism.forces, mechanism.constraints)
    )
    return replace(mechanism, forces=forces, constraints=constraints)


def _placed(element: Any, system: Configuration) -> Any:
    if not isinstance(element, BodyContact | Band):
        return element
    changes: dict[str, Any] = {}
    if not element.two_sided:
        changes["hold"] = Hold.CORD if isinstance(element, Band) else Hold.SURFACE
    if isinstance(element, Band):
        changes["sense"] = _winding(element, system)
    elif isinstance(surface := element.between[1], Surface) and surface.through == Place(GROUND):
        height = tidy(-element.violation(system).subs(start_values(system.mechanism)))
        changes["between"] = element.between[0], surface.model_copy(update={"height": height})
    return element.model_copy(update=changes)


def _winding(band: Band, system: Configuration) -> int:
    """A span that passes to the right of the drum's centre winds counter-clockwise."""
    values = system.mechanism.reference
    first, second = (
        (system.position(end) - system.position(band.over)).cross(Vec.unit(along))
        for end, along in zip(band.between, band.along, strict=True)
    )
    lean = evaluate(first - second, values)
    if abs(lean) < _ROUNDING and band.over.body != GROUND:
        hint = "give its ends points that lie on either side of the drum's centre"
        raise Fault("it is open which way the band runs round the drum", hint, band.path)
    return -1 if lean < 0 else 1


def _with_independent(mechanism: Mechanism, system: Configuration) -> Mechanism:
    """Unless the file names them: the first choice that the constraints can be solved for."""
    gaps = [own.violation(system) for own in mechanism.constraint_equations]
    if not gaps:
        return mechanism
    faults, missing = [], len(mechanism.dependent) - len(gaps)
    for kept in _choices(mechanism, missing) if missing else [mechanism.independent]:
        trial = replace(mechanism, independent=kept)
        try:
            values = start_state(trial, solve_relations(trial, gaps))
        except Fault as fault:
            faults.append(fault)
            continue
        slopes = np.array(
            [[evaluate(gap.diff(q), values) for q in trial.dependent] for gap in gaps]
        )
        if np.linalg.matrix_rank(slopes, _ROUNDING * abs(slopes).max()) == len(gaps):
            return trial
    hint = "remove a contact or a constraint that the others make needless"
    fallback = Fault("the contacts do not hold the bodies as they start", hint, ("contacts",))
    raise min(faults, key=lambda own: own.path[:1] != ("contacts",), default=fallback)


def _choices(mechanism: Mechanism, count: int) -> Iterator[tuple[Symbol, ...]]:
    """First what is given a speed; then an angle that is given; then the file's order."""

    def rank(q: Symbol) -> tuple[bool, bool, bool]:
        is_angle = mechanism.coordinates[q] == dim.ANGLE
        return dot(q) not in mechanism.initial, not (is_angle and q in mechanism.initial), is_angle

    for kept in islice(combinations(sorted(mechanism.dependent, key=rank), count), _MOST_CHOICES):
        yield tuple(q for q in mechanism.coordinates if q in kept)


def start_state(mechanism: Mechanism, relations: dict[Symbol, Any]) -> dict[Symbol, float]:
    """The coordinates and their rates at the start, with every contact closed."""
    values = mechanism.reference | {TIME: mechanism.start_time}
    values = dict.fromkeys(mechanism.accelerations, 0.0) | values
    try:
        return values | {name: evaluate(value, values) for name, value in relations.items()}
    except (ArithmeticError, ValueError):
        hint = "give the angles in [initial], and check the lengths"
        raise Fault("the contacts cannot close as the bodies start", hint, ("contacts",)) from None


def _require_in_line(mechanism: Mechanism, system: Configuration) -> None:
    """A rim that is touched on a stated `side` must be so at the start, and stay so."""
    sided = [
        own
        for own in contacts_in(mechanism)
        if isinstance(own.between[1], Arc) and own.bearing(system) is not None
    ]
    if not sided:
        return
    gaps = [own.violation(system) for own in mechanism.constraint_equations]
    relations = solve_relations(mechanism, gaps)
    values = start_state(mechanism, relations)
    for contact in sided:
        span = contact.span(system)
        beside = tidy(span.cross(contact.normal(system)).subs(relations))
        if beside.has(mechanism.variables):
            hint = "remove `side`"
            raise Fault("the contact moves round the rim", hint, (*contact.path, "between"))
        if abs(miss := evaluate(beside, values)) > ROUNDED * abs(span.at(values)):
            message = f"the contact lies {abs(miss):.4g} m beside that side of the rim"
            raise Fault(message, "check the points and the angles", (*contact.path, "between"))


def seated_pose(
    mechanism: Mechanism, relations: dict[Symbol, Any], values: dict[Symbol, float]
) -> dict[Symbol, float]:
    """The start, of the coordinates that a contact or a band depends on, for a drawing."""
    props = [own for own in mechanism.constraint_equations if isinstance(own, BodyContact | Band)]
    if not props:
        return {}
    system = Configuration(mechanism)
    used = {name for own in props for name in own.violation(system).symbols}
    start = values | {q: evaluate(own, values) for q, own in start_values(mechanism).items()}
    start |= {TIME: mechanism.start_time}
    try:
        start |= {q: evaluate(relations[q], start) for q in mechanism.dependent}
    except (ArithmeticError, ValueError):
        return {}
    return {q: start[q] for q in mechanism.coordinates if q in used}

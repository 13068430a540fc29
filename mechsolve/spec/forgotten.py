"""Refuses a value that nothing uses, where its name says which default it was meant to replace."""

import re
from collections.abc import Iterator

from sympy import Symbol

from mechsolve.algebra.rates import dot
from mechsolve.model import dimensions as dim
from mechsolve.model.faults import Fault
from mechsolve.model.joints import Rough
from mechsolve.model.mechanism import Mechanism
from mechsolve.model.quantities import Parameter
from mechsolve.spec.scope import Scope

_FRICTION = re.compile(r"mu(_?[a-zA-Z0-9]+)?")
_STATIC = re.compile(r"mu_?s(tatic)?")
_SPEEDS = {"v_0": dim.LENGTH, "v0": dim.LENGTH, "omega_0": dim.ANGLE, "omega0": dim.ANGLE}


def forgotten_values(scope: Scope, mechanism: Mechanism) -> Iterator[Fault]:
    for name, parameter in mechanism.parameters.items():
        entry = scope.entries.get(name.name)
        if entry is None or entry.used or parameter.value == 0 or parameter.definition is not None:
            continue
        found = _friction(mechanism, name.name, parameter) or _start(mechanism, name.name)
        if found:
            effect, edit = found
            message = f'"{name}" is never used, so {effect}'
            yield Fault(message, f"{edit}; or remove {name}", entry.path)


def _friction(mechanism: Mechanism, name: str, parameter: Parameter) -> tuple[str, str] | None:
    if not _FRICTION.fullmatch(name) or parameter.dimension not in (None, dim.NUMBER):
        return None
    joints = {n: b.joint for n, b in mechanism.bodies.items() if b.table == "bodies"}
    guides = {body: joint for body, joint in joints.items() if isinstance(joint, Rough)}
    for body, joint in guides.items():
        if _STATIC.fullmatch(name) and joint.friction and joint.static_friction is None:
            effect = f'"{body}" sticks with its kinetic coefficient'
            return effect, f'add static_friction = "{name}" to its joint'
    for body, joint in guides.items():
        if joint.friction is None:
            return f'"{body}" slides freely', f'add friction = "{name}" to its joint'
    return None


def _start(mechanism: Mechanism, name: str) -> tuple[str, str] | None:
    """Only a simulation, a question or a given state makes the start matter."""
    asked = any(not isinstance(entry, str) for entry in mechanism.find or ())
    if mechanism.instant or not (asked or mechanism.simulation or mechanism.initial):
        return None
    free = [q for q in mechanism.coordinates if q not in mechanism.motion]
    meant: list[Symbol] = [q for q in free if name in (f"{q}_0", f"{q}0")]
    if not any(dot(q) in mechanism.initial for q in free):
        meant += [dot(q) for q in free if mechanism.coordinates[q] == _SPEEDS.get(name)]
    for variable in meant:
        if variable not in mechanism.initial:
            return f"{variable} is not given at t = 0", f'add {variable} = "{name}" to [initial]'
    return None

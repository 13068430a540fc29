"""The forces of one-sided contacts at an instant, each positive while it holds."""

import cmath
import math
from collections.abc import Callable, Sequence
from typing import Any

from mechsolve.algebra.sums import ZERO, Sum, hold
from mechsolve.algebra.vectors import Vec
from mechsolve.derive.derivation import Derivation
from mechsolve.derive.freed_joints import upward
from mechsolve.derive.measures import contact_force, link_tension
from mechsolve.derive.sidedness import base
from mechsolve.derive.tipping import floor_moment
from mechsolve.model.asked import QUANTITIES
from mechsolve.model.contacts import Hold, OneSided
from mechsolve.model.joints import Rolling, Slider
from mechsolve.model.mechanism import Body, Mechanism

# A contact's force; and for a block whose base is known, its shares at the two ends of that.
Forces = Callable[[Any], list[list[float]]]


def force_formula(derivation: Derivation, contact: OneSided) -> Sum:
    """In the names of the free bodies' forces."""
    mechanism, subject = derivation.mechanism, contact.subject
    if isinstance(subject, int):
        earlier = sum(len(own.equations) for own in mechanism.constraints[:subject])
        return Sum.of(derivation.names.tensions[earlier])
    body = mechanism.bodies[subject]
    if contact.hold is Hold.SURFACE:
        return Sum.of(contact_force(derivation, subject, "N") or ZERO)
    if isinstance(body.joint, Rolling):
        return Sum.of(contact_force(derivation, subject, "f") or ZERO) * -upward(mechanism, body)
    return link_tension(derivation, subject) or ZERO


def edge_formulae(derivation: Derivation, body: Body) -> list[Sum]:
    """From the moments about each end of the base, of the block with all that it carries."""
    if (edge := base(derivation.mechanism, body)) is None:
        return []
    assert isinstance(body.joint, Slider)
    width = hold((edge[1] - edge[0]).cross(Vec.unit(body.joint.normal() - body.joint.tilt())))
    first, second = (floor_moment(derivation, body, corner) for corner in edge)
    return [-second / width, first / width]


def formulae(derivation: Derivation, contact: OneSided) -> list[Sum]:
    found = [force_formula(derivation, contact)]
    if isinstance(contact.subject, str):
        found += edge_formulae(derivation, derivation.mechanism.bodies[contact.subject])
    return found


def of_snapshots(mechanism: Mechanism, contacts: Sequence[OneSided]) -> Forces:
    """A force that statics leaves open is taken to hold."""
    from mechsolve.simulate.partitioned.readings import Indeterminate

    readers = [_reader(mechanism, contact) for contact in contacts]

    def read(reader: Callable[[Any], list[float]], snapshot: Any) -> list[float]:
        try:
            return reader(snapshot)
        except Indeterminate:
            return [math.inf]

    return lambda snapshot: [read(reader, snapshot) for reader in readers]


def _reader(mechanism: Mechanism, contact: OneSided) -> Callable[[Any], list[float]]:
    from mechsolve.simulate.partitioned.readings import Readings

    readings = Readings(mechanism)
    if isinstance(contact.subject, int):
        tension = readings.signal(readings.constraint_force(contact.subject)[0])
        return lambda snapshot: [tension(snapshot)]
    body, word, sign = mechanism.bodies[contact.subject], "normal", 1
    if contact.hold is Hold.CORD:
        unwinds = isinstance(body.joint, Rolling)
        word, sign = ("friction", -upward(mechanism, body)) if unwinds else ("tension", 1)
    force = readings.size(QUANTITIES[word](subject=body.name))
    if (edge := base(mechanism, body)) is None:
        return lambda snapshot: [sign * force(snapshot)]
    first, second = (corner.at(mechanism.values) for corner in edge)

    def shares(snapshot: Any) -> list[float]:
        normal, couple = force(snapshot), snapshot.couple(body.name)
        if couple is None:
            return [normal]
        push = snapshot.reactions[body.name] * cmath.rect(1, -snapshot.angle(body.name))
        about = [couple - (corner.conjugate() * push).imag for corner in (first, second)]
        return [normal, -about[1] / abs(second - first), about[0] / abs(second - first)]

    return shares

"""A body takes another joint, whose coordinates follow from where the body is."""

import cmath
import math

import numpy as np
from scipy.optimize import least_squares
from sympy import Symbol

from mechsolve.algebra.numeric import UNDEFINED, evaluate
from mechsolve.algebra.sums import ZERO, Sum, exact, symbol
from mechsolve.algebra.vectors import Vec
from mechsolve.derive.events.draft import Draft
from mechsolve.model import dimensions as dim
from mechsolve.model.faults import Fault, raise_if_internal
from mechsolve.model.fields import GROUND, Place
from mechsolve.model.joints import Airborne, Fixed, Free, Joint, Polar, TrackRolling
from mechsolve.model.mechanism import Mechanism
from mechsolve.model.naming import body_number
from mechsolve.model.quantities import Namer
from mechsolve.model.shapes import Block, Round

MISFIT = 2e-3  # of the mechanism's size: what the rounding of a file's numbers may leave


def is_loose(joint: Joint) -> bool:
    return isinstance(joint, Free | Airborne | Polar) and joint.to.body == GROUND


def free_joint(mechanism: Mechanism, name: str, namer: Namer) -> Free:
    body = mechanism.bodies[name]
    mark = f"_{body_number(mechanism, body)}" if len(mechanism.bodies) > 1 else ""
    stems = [("x", "u"), ("y", "z"), ("phi", "psi")][: 3 if body.shape.inertia else 2]
    names = tuple(namer.fresh(*(stem + mark for stem in own)) for own in stems)
    return Free.model_construct(to=Place(GROUND), at="com", coordinates=names)


def set_free(draft: Draft, name: str, at: Vec | None = None) -> None:
    """It flies on from where it is, or with its centre of mass `at` another place."""
    body, system = draft.bodies[name], draft.old.system
    joint = free_joint(draft.old.mechanism, name, draft.namer)
    place = system.position(body.com) if at is None else at
    if at is not None:
        draft.moved.add(name)
    pose = map(draft.old.of, (place.x, place.y, system.angle(name)))
    draft.rejoint(name, joint, dict(zip(joint.coordinates, pose, strict=False)))


def weld(draft: Draft, own: Place, to: Place, as_it_lies: bool) -> None:
    """Its point stays where it is, or else is put at the other's."""
    system, shape = draft.old.system, draft.shape(own.body)
    if not shape.inertia and not draft.old.mechanism.children(own.body):
        own, angle = Place(own.body, "com"), ZERO
    else:
        angle = draft.constant(system.angle(own.body) - system.angle(to.body), dim.ANGLE, "gamma")
    if as_it_lies:
        to = draft.mark(to.body, system.position(own))
    else:
        draft.moved.add(own.body)
    draft.rejoint(own.body, Fixed.model_construct(to=to, at=own.point, angle=angle), {})


def attach(draft: Draft, name: str, joint: Joint, is_placed: bool = False) -> None:
    """A joint whose `to` names no point begins where the body is, unless it `is_placed`."""
    system, shape = draft.old.system, draft.shape(name)
    if isinstance(joint, Fixed):
        return weld(draft, Place(name, joint.at), joint.to, not joint.to.point)
    if isinstance(joint, Free) and not joint.coordinates[2:] and not joint.at:
        joint = joint.model_copy(update={"at": "com"})
    # Its coordinates may have the names of the old ones, so it is fitted under others.
    aliases = {q: symbol(f"_{q}") for q, _ in joint.freedoms()}
    names, renaming = list(aliases.values()), {q: Sum.of(own) for q, own in aliases.items()}
    pose = joint.pose(system.angle(joint.to.body), shape)
    offset, angle = pose.offset.subs(renaming), pose.angle.subs(renaming)
    (x, y), (x0, y0) = shape.point("com"), shape.point(joint.at)
    reach = offset + Vec.in_frame((x - x0, y - y0), angle)  # from `to` to the centre of mass
    found = {}
    for q in names if not is_placed or shape.inertia else ():
        if (slope := angle.diff(q)) and not (offset.x.has([q]) or offset.y.has([q])):
            found[q] = draft.old.of((system.angle(name) - angle.at_zero(names)) / slope)
    centre = system.position(Place(name, "com"))
    if not (is_placed or joint.to.point or isinstance(joint, Free | Polar | TrackRolling)):
        found = dict.fromkeys(names, ZERO) | found
        to = draft.mark(joint.to.body, centre - reach.subs(found))
        joint = joint.model_copy(update={"to": to})
    else:
        gap = (centre - system.position(joint.to) - reach).subs(found)
        found |= _closing(draft, gap, [q for q in names if q not in found], name)
    turn = draft.number((angle - system.angle(name)).subs(found))
    if (
        shape.inertia
        and not isinstance(shape, Round | Block)
        and abs(cmath.rect(1, turn) - 1) > MISFIT
    ):
        message = f'"{name}" lies {math.degrees(turn):.3g}° off the angle that its joint gives it'
        raise Fault(message, "give it a joint that lets it turn")
    return draft.rejoint(name, joint, {q: found[own] for q, own in aliases.items()})


def _closing(draft: Draft, gap: Vec, names: list[Symbol], body: str) -> dict[Symbol, Sum]:
    ways = {q: Vec.in_frame((gap.x.diff(q), gap.y.diff(q))) for q in names}
    if any(own.x.has(names) or own.y.has(names) for own in ways.values()):
        found, draft.is_exact = _searched(draft, gap, names), False
    else:
        rest = gap.subs(dict.fromkeys(names, ZERO))
        found = {q: draft.old.of(-rest.dot(way) / way.dot(way)) for q, way in ways.items()}
    if (miss := abs(gap.subs(found).at(draft.values))) > MISFIT * draft.old.length:
        hint = "check the point in `to`; or name only the body there, to begin where it is"
        raise Fault(f'"{body}" is then {miss:.3g} m from where its joint would hold it', hint)
    return found


def _searched(draft: Draft, gap: Vec, names: list[Symbol]) -> dict[Symbol, Sum]:
    """Of the places that fit, the one nearest to where the coordinates are 0."""
    values, x, y = draft.values, gap.x, gap.y

    def misses(trial: np.ndarray) -> list[float]:
        there = values | dict(zip(names, trial.tolist(), strict=True))
        return [evaluate(x, there), evaluate(y, there)]

    fits = []
    for guess in (0.1, 1.0, -1.0, 2.5, -2.5):
        try:
            fit = least_squares(misses, [guess] * len(names), xtol=1e-15, ftol=1e-15, gtol=1e-15)
        except UNDEFINED as error:
            raise_if_internal(error)
            continue
        inward = bool(names[1:] and fit.x[0] < 0)  # a polar radius is positive
        fits.append((round(math.sqrt(fit.cost), 8), inward, abs(fit.x).sum(), fit.x.tolist()))
    best = min(fits)[-1] if fits else [1.0] * len(names)
    return dict(zip(names, map(exact, best), strict=True))

"""Kinetic energy: ½mv², ½I_Oω² about a fixed pin, or ½mv_G² + ½I_Gω²."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mechsolve.algebra.rates import dot
from mechsolve.algebra.sums import HALF, ZERO, Sum, hold, total
from mechsolve.algebra.tidy import compact, tidy
from mechsolve.analyses.short.asked import scalar
from mechsolve.analyses.short.energy.ledger import Ledger
from mechsolve.analyses.short.laws import Position, Variable
from mechsolve.model import dimensions as dim
from mechsolve.model.asked import AngularVelocity, Speed
from mechsolve.model.asked.base import Letter, Quantity, size
from mechsolve.model.fields import GROUND, Place
from mechsolve.model.joints import Fixed, Pin
from mechsolve.model.mechanism import Body, Mechanism


class Kinetic(NamedTuple):
    value: Sum
    relations: tuple[
        tuple[Sum, Sum], ...
    ] = ()  # the speeds that were put in, in the one that stays


class Share(NamedTuple):
    """Half the inertia times the square of the speed."""

    inertia: Sum
    speed: Quantity


def carrier(mechanism: Mechanism, body: Body) -> Body:
    """The body to which it is welded, or itself."""
    is_welded = isinstance(body.joint, Fixed) and body.parent != GROUND
    return carrier(mechanism, mechanism.bodies[body.parent]) if is_welded else body


def kinetic(ledger: Ledger, position: Position, names: Sequence[str]) -> Kinetic:
    mechanism, relations = position.basis.mechanism, []
    rates = [dot(q) for q in (*mechanism.independent, *mechanism.motion)]
    if not any(ledger.sheet.at(position, Sum.of(own)) for own in rates):
        return Kinetic(ZERO)
    shares = list(_shares(ledger, position, names))
    speeds = [_unsigned(scalar(ledger.sheet, position, own.speed)) for own in shares]
    has_one_rate = len(mechanism.independent) == 1 and not (mechanism.motion or mechanism.has_loops)
    if has_one_rate and len(set(speeds)) > 1:
        put_in = [_by_the_one_rate(ledger, position, own.speed) for own in shares]
        pairs = dict(zip(speeds, put_in, strict=True)).items()
        relations = [(own, new) for own, new in pairs if own.lone_symbol and own != _unsigned(new)]
        speeds = list(map(_unsigned, put_in))
    inertias: dict[Sum, Sum] = {}
    for own, speed in zip(shares, speeds, strict=True):
        inertias[speed] = inertias.get(speed, ZERO) + own.inertia
    terms = (HALF * hold(inertia) * hold(speed) ** 2 for speed, inertia in inertias.items())
    return Kinetic(total(terms), tuple(relations))


def _unsigned(speed: Sum) -> Sum:
    return -speed if speed.negative else speed


def _by_the_one_rate(ledger: Ledger, position: Position, speed: Quantity) -> Sum:
    derivation = position.derivation
    assert derivation
    formula = derivation.newton_euler.closed(size(position.basis.formula(speed)))
    letter = scalar(ledger.sheet, position, speed)
    there = tidy(ledger.sheet.at(position, formula))
    return -there if letter.negative else there


def _shares(ledger: Ledger, position: Position, names: Sequence[str]) -> Iterator[Share]:
    mechanism, system = position.basis.mechanism, position.basis.system
    units: dict[Body, list[Body]] = {}
    for body in (mechanism.bodies[name] for name in names):
        if body.shape.mass or body.shape.inertia:
            units.setdefault(carrier(mechanism, body), []).append(body)
    for base, bodies in units.items():
        spin = AngularVelocity(subject=base.name)
        if not system.omega(base.name):
            yield Share(hold(total(own.shape.mass for own in bodies)), Speed(subject=base.com))
            continue
        is_pivoted = isinstance(base.joint, Pin) and not system.velocity(base.anchor)
        if is_pivoted and (bodies[1:] or bodies[0].shape.inertia):
            yield Share(inertia_about(ledger, position, bodies, base.anchor), spin)
            continue
        for body in bodies:
            yield Share(hold(body.shape.mass), Speed(subject=body.com))
            if body.shape.inertia:
                yield Share(inertia_about(ledger, position, [body], body.com), spin)


def inertia_about(ledger: Ledger, position: Position, bodies: Sequence[Body], about: Place) -> Sum:
    system, sheet, formula = position.basis.system, ledger.sheet, ZERO
    for body in bodies:
        arm = (system.position(body.com) - system.position(about)).map(compact).held()
        formula += tidy(body.shape.inertia + hold(body.shape.mass) * arm.dot(arm))
    formula = sheet.at(position, formula)
    if formula.lone_symbol is not None:
        return formula
    point = sheet.page_at(position).letter(about)
    mark = f"{point.letter}{point.sub}" if point else sheet.marks(position).of_body(about.body)
    variable = Variable(0.0, dim.INERTIA, letter=Letter("I", mark))
    return ledger.define(ledger.named(("inertia", about.body, formula), formula, variable), formula)

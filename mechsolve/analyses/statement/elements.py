"""What the file says of each force and constraint, as facts from which a sentence is made."""

from dataclasses import dataclass
from typing import Any

from sympy import Expr, exp

from mechsolve.algebra.sums import Sum
from mechsolve.algebra.tidy import simplest
from mechsolve.algebra.trig import quarter_turns
from mechsolve.analyses.mechanism_page import MechanismPage, Noun
from mechsolve.document.mathematics import Math, Name, call
from mechsolve.document.printer import Printer
from mechsolve.document.steps import Step
from mechsolve.document.words import Phrase
from mechsolve.model.constraints import BodyContact, Constraint
from mechsolve.model.fields import GROUND, Law, Place, Rim
from mechsolve.model.forces import AppliedTorque, Force, NumericForce, PinFriction

# The keys that a sentence may give, in their order.
_DATA = ("stiffness", "damping", "tension", "length", "stretch", "twist")
_OF_TERRAIN = ("dissipation", "friction", "slip")


@dataclass(frozen=True)
class Direction:
    quarters: int | None  # counter-clockwise from the right
    angle: Step | None  # if it slants


@dataclass(frozen=True)
class End:
    body: Noun
    point: Phrase | None = None  # none for a rim, or for the body as a whole
    letter: Name | None = None
    side: Direction | None = None  # of a rim
    radius: Step | None = None


@dataclass(frozen=True)
class ForceLaw:
    variable: Name
    formula: Step
    in_si: bool  # it has only bare numbers


@dataclass(frozen=True)
class Element:
    """Without its ends, so that like elements are equal."""

    kind: str
    data: tuple[tuple[str, Step], ...]  # by their keys
    law: ForceLaw | None
    direction: Direction | None
    size: Step | None  # of a force or a torque
    preloaded: bool
    clockwise: bool
    follows: bool
    internal: bool


def element(page: MechanismPage, own: Force | Constraint, name: Name | None = None) -> Element:
    """`name` is what a figure calls a force or a torque."""
    keys: dict[str, Any] = own.as_stated() if isinstance(own, Force) else dict(own)
    static = page.mechanism.static
    values = {key: keys[key] for key in _DATA + _OF_TERRAIN if keys.get(key)}
    values |= dict(zip("xyz", keys.get("components", ()), strict=False))
    law = keys.get("law") or keys.get("profile")
    angles = (keys.get(key) for key in ("along", "direction", "axis"))
    angle = next((angle for angle in angles if angle is not None), None)
    angle = angle if isinstance(angle, Sum) else None  # a band has two
    return Element(
        kind=own.kind,
        data=tuple((key, page.mention(v)) for key, v in values.items() if not v.has(static)),
        law=_law(page, law) if law else None,
        direction=None if angle is None else _direction(page, angle),
        size=_size(page, keys["value"], name) if "value" in keys else None,
        preloaded=any(value.has(static) for value in values.values()),
        clockwise=isinstance(own, AppliedTorque) and own.sense < 0,
        follows=keys.get("follows", False),
        internal=keys.get("internal", False),
    )


def ends(page: MechanismPage, own: Any) -> tuple[End, ...]:
    """Where a force acts, what a connector joins, or the wheels of a track or a terrain."""
    places: tuple[Any, ...]
    if isinstance(own, NumericForce):
        places = own.wheels
    elif isinstance(own, PinFriction):
        places = (own.on, own.bearing)
    elif isinstance(own, BodyContact):
        places = tuple(part if isinstance(part, Place) else part.body for part in own.between)
    elif isinstance(own, AppliedTorque):
        places = (own.on, own.against)
    else:
        places = getattr(own, "between", None) or (own.at,)
    guided = getattr(own, "along", None) is not None
    return tuple(_end(page, place, guided) for place in places)


def _end(page: MechanismPage, place: str | Place | Rim, guided: bool) -> End:
    if isinstance(place, str):
        return End(page.noun(place))
    body = page.noun(place.body)
    if isinstance(place, Rim):
        radius = page.mention(place.radius) if place.radius else None
        return End(body, side=_direction(page, place.side), radius=radius)
    # Along a fixed direction, it does not matter where on the ground an element ends.
    if guided and place.body == GROUND:
        return End(body)
    return End(body, page.point(place), page.letter(place))


def _direction(page: MechanismPage, angle: Sum) -> Direction:
    rest, quarters = quarter_turns(angle)
    return Direction(None, page.mention(angle)) if rest else Direction(quarters % 4, None)


def _size(page: MechanismPage, value: Sum, name: Name | None) -> Step:
    if name is None or value.lone_symbol is not None:
        return page.mention(value)
    return page.step(name, page.inline(value))


class _WithExponentsFactored(Printer):
    """Reading a file multiplies them out."""

    def _power(self, atom: Expr, power: int) -> Math:
        if isinstance(atom, exp) and len(exponent := Sum.of(atom.args[0])) > 1:
            return call("exp", self(simplest(exponent * power, {})))
        return super()._power(atom, power)


def _law(page: MechanismPage, law: Law) -> ForceLaw:
    formula = _WithExponentsFactored(page.notation, inline=True)(law.value)
    in_si = law.value.symbols <= {law.variable}
    return ForceLaw(page.name(law.variable), page.alone(formula, law.value), in_si)

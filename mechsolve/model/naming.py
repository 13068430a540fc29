"""Letters for points, and symbols for the forces that both derivations speak of."""

from collections import Counter
from dataclasses import dataclass

from sympy import Symbol

from mechsolve.algebra.sums import Sum
from mechsolve.model import dimensions as dim
from mechsolve.model.fields import GROUND, Place
from mechsolve.model.joints import Fixed, Pin, PinSlider, Polar, Slider, TrackRolling
from mechsolve.model.mechanism import Body, Mechanism
from mechsolve.model.quantities import Namer
from mechsolve.model.questions import Question

Spot = tuple[str, tuple[Sum, Sum]]
_LETTERS = "OABCDEPQSJKUWXYZ"


@dataclass(frozen=True)
class Names:
    mechanism: Mechanism
    namer: Namer  # copy it before taking more names
    letters: dict[Spot, Symbol]
    drives: dict[Symbol, Symbol]  # by prescribed coordinate
    frictions: dict[str, Symbol]  # by body on a rough slider
    tensions: tuple[Symbol, ...]  # by constraint

    def letter(self, place: Place) -> Symbol | None:
        return self.letters.get(spot(self.mechanism, place))

    def subscript(self, body: Body) -> str:
        """What tells a joint's reactions from another's: a pin's letter, or the body's number."""
        letter = self.letter(body.anchor) if isinstance(body.joint, Pin | Fixed) else None
        pins = [
            self.letter(other.anchor)
            for other in self.mechanism.bodies.values()
            if isinstance(other.joint, Pin | Fixed)
        ]
        if letter is not None and "_" not in letter.name and pins.count(letter) == 1:
            return letter.name
        return body_number(self.mechanism, body)


def spot(mechanism: Mechanism, place: Place) -> Spot:
    """The same for every name of one point."""
    return place.body, mechanism.shape(place.body).point(place.point)


def body_number(mechanism: Mechanism, body: Body) -> str:
    """The subscript of the body's mass, if those tell the bodies apart; else its place in line."""
    bodies = [b for b in mechanism.bodies.values() if b.shape.mass]
    marks = [
        mass.name.partition("_")[2] if (mass := b.shape.mass.lone_symbol) is not None else ""
        for b in bodies
    ]
    digits = [mark for mark in marks if mark.isdigit()]
    if body not in bodies:
        return body.name[0] if body.name[0].isascii() and body.name[0].isalpha() else "0"
    if len(set(digits)) < len(digits) or not digits:
        return str(bodies.index(body) + 1)
    spare = (str(n) for n in range(2 * len(bodies) + 1) if str(n) not in digits)
    return [mark if mark.isdigit() else next(spare) for mark in marks][bodies.index(body)]


def assign_names(mechanism: Mechanism) -> Names:
    namer = mechanism.namer.copy()
    letters = _letters(mechanism, namer)
    rough = [
        body
        for body in mechanism.bodies.values()
        if isinstance(body.joint, Slider) and body.joint.friction
    ]
    frictions = {
        body.name: namer.fresh(*["f"] * (len(rough) == 1), f"f_{body_number(mechanism, body)}")
        for body in rough
    }
    drives = {
        q: namer.fresh("tau", "tau_d")
        if mechanism.coordinates[q] == dim.ANGLE
        else namer.fresh("P", "P_d")
        for q in mechanism.motion
    }
    stems = Counter(constraint.stem for constraint in mechanism.ties)
    # T alone is the kinetic energy.
    tensions = tuple(
        namer.fresh(f"{c.stem}_{'1' if stems[c.stem] > 1 else {'T': 'c', 'F': 't'}[c.stem]}")
        for c in mechanism.ties
    )
    return Names(mechanism, namer, letters, drives, frictions, tensions)


def _letters(mechanism: Mechanism, namer: Namer) -> dict[Spot, Symbol]:
    letters: dict[Spot, Symbol] = {}
    for body in (GROUND, *mechanism.bodies):
        shape = mechanism.shape(body)
        own = {name: name for name in shape.points if len(name) == 1 and name.isupper()}
        for point, label in (own | shape.labels).items():
            letters[spot(mechanism, Place(body, point))] = Symbol(label)
    for letter in letters.values():
        namer.fresh(letter.name)

    def give(*places: Place) -> None:
        spots = [spot(mechanism, place) for place in places]
        known = [letters[s] for s in spots if s in letters]
        letter = known[0] if known else namer.fresh(*_LETTERS)
        letters.update({s: letter for s in spots if s not in letters})

    for body in mechanism.bodies.values():
        if isinstance(body.joint, Pin | Fixed):
            give(body.joint.to, body.anchor)
        elif isinstance(body.joint, Polar | TrackRolling):
            give(body.joint.to)
        elif isinstance(body.joint, PinSlider) and spot(mechanism, body.anchor) != spot(
            mechanism, body.com
        ):
            give(body.anchor)
    centres = [
        body
        for body in mechanism.bodies.values()
        if body.shape.mass and spot(mechanism, body.com) not in letters
    ]
    for body in centres:
        numbered = f"G_{body_number(mechanism, body)}"
        letters[spot(mechanism, body.com)] = namer.fresh(*["G"] * (len(centres) == 1), numbered)
    for question in mechanism.find or ():
        if isinstance(question, Question) and isinstance(question.subject, Place):
            give(question.subject)
    return letters

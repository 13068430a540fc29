"""Letters for points, and symbols for the forces that both derivations speak of."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from sympy import Symbol

from mechsolve.algebra.sums import Sum
from mechsolve.model import dimensions as dim
from mechsolve.model.asked.tension import LETTERED
from mechsolve.model.constraints import Closure, LinkConstraint, PinConstraint
from mechsolve.model.constraints.contact import BodyContact
from mechsolve.model.fields import GROUND, Place
from mechsolve.model.joints import Fixed, Pin, PinSlider, Polar, Roller, Rough, TrackRolling
from mechsolve.model.mechanism import Body, Mechanism
from mechsolve.model.quantities import Namer
from mechsolve.model.rubbing import rubbing_in
from mechsolve.model.shapes import Link, Particle

Spot = tuple[str, tuple[Sum, Sum]]
_LETTERS = "OABCDEPQSJKUWXYZ"


@dataclass(frozen=True)
class Names:
    mechanism: Mechanism
    namer: Namer  # copy it before taking more names
    letters: dict[Spot, Symbol]
    drives: dict[Symbol, Symbol]  # by prescribed coordinate
    frictions: dict[str, Symbol]  # by body on a rough joint, or by the key of what rubs
    tensions: tuple[Symbol, ...]  # by equation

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
        if letter is not None and pins.count(letter) == 1:
            return _mark(letter)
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
    digits = [mark for mark in marks if re.fullmatch(r"\d+|[A-Z]", mark)]
    if mechanism.has_loops and (len(set(digits)) < len(digits) or not digits):
        return str(list(mechanism.bodies).index(body.name) + 2)  # the frame is link 1
    if body not in bodies:
        return body.name[0] if body.name[0].isascii() and body.name[0].isalpha() else "0"
    if len(set(digits)) < len(digits) or not digits:
        return str(bodies.index(body) + 1)
    spare = (str(n) for n in range(2 * len(bodies) + 1) if str(n) not in digits)
    return [mark if mark in digits else next(spare) for mark in marks][bodies.index(body)]


def assign_names(mechanism: Mechanism) -> Names:
    namer = mechanism.namer.copy()
    letters = _letters(mechanism, namer)
    rough = [
        body
        for body in mechanism.bodies.values()
        if isinstance(body.joint, Rough) and body.joint.friction
    ]
    frictions = {
        body.name: namer.fresh(
            *(["f"] if len(rough) == 1 else []), f"f_{body_number(mechanism, body)}"
        )
        for body in rough
    }
    rubbing = [own for own in rubbing_in(mechanism) if own.is_rough]
    for own in rubbing:
        if own.friction_dimension == dim.TORQUE:
            frictions[own.key] = namer.fresh("M_f")
        else:
            plain = ["f"] if len(rubbing_in(mechanism)) == 1 and not rough else []
            frictions[own.key] = namer.fresh(*plain, f"f_{_contact_mark(mechanism, own)}")
    stems = {q: "tau" if mechanism.coordinates[q] == dim.ANGLE else "P" for q in mechanism.driven}
    drives = {
        q: namer.fresh(f"{stem}_{q.name[-1] if q.name[-1].isdigit() else 1}")
        if list(stems.values()).count(stem) > 1
        else namer.fresh(stem, f"{stem}_d")
        for q, stem in stems.items()
    }
    tensions = tuple(_tensions(mechanism, letters, namer))
    return Names(mechanism, namer, letters, drives, frictions, tensions)


def _tensions(mechanism: Mechanism, letters: dict[Spot, Symbol], namer: Namer) -> Iterator[Symbol]:
    """A loop's forces carry the letter of their point. T alone is the kinetic energy."""
    stems = Counter(equation.stem for equation in mechanism.constraint_equations)
    marks = Counter(
        _mark(letters[spot(mechanism, body.anchor)])
        for body in mechanism.bodies.values()
        if isinstance(body.joint, Pin | Fixed)
    )
    for constraint in mechanism.constraints:
        if isinstance(constraint, BodyContact):
            guided = any(
                isinstance(body.joint, Rough | Roller) for body in mechanism.bodies.values()
            )
            plain = ["N"] if stems["N"] == 1 and not guided else []
            yield namer.fresh(*plain, f"N_{_contact_mark(mechanism, constraint)}")
            continue
        if isinstance(constraint, Closure):
            start, end = (letters.get(spot(mechanism, place)) for place in constraint.ends)
            mark = (_mark(start) if isinstance(constraint, LinkConstraint) else "") + _mark(end)
            key = mark if isinstance(constraint, PinConstraint) else f"{constraint.kind} {mark}"
            marks[key] += 1
            mark += f"_{marks[key]}" if marks[key] > 1 else ""
        else:
            stem = constraint.equations[0].stem
            mark = (
                "1" if stems[stem] > 1 or constraint.kind == "band" else {"T": "c", "F": "t"}[stem]
            )
            if lettered := LETTERED.fullmatch(constraint.name or ""):
                mark = lettered["mark"]
        yield from (namer.fresh(f"{equation.stem}_{mark}") for equation in constraint.equations)


def _contact_mark(mechanism: Mechanism, element: Any) -> str:
    """Its name if that is a letter; else its point's letter; else a, b, c in the file's order."""
    if lettered := LETTERED.fullmatch(element.name or ""):
        return lettered["mark"]
    point = element.between[0]
    if (
        isinstance(point, Place)
        and (letter := authors_letters(mechanism).get(spot(mechanism, point))) is not None
    ):
        return _mark(letter)
    return "c" if len(rubbing_in(mechanism)) == 1 else chr(ord("a") + element.path[1] % 26)


def _mark(letter: Symbol | None) -> str:
    return letter.name.replace("_", "") if letter is not None else ""


def _letters(mechanism: Mechanism, namer: Namer) -> dict[Spot, Symbol]:
    letters = authors_letters(mechanism)
    for letter in letters.values():
        namer.fresh(letter.name)

    is_massless = mechanism.is_massless

    def give(places: Sequence[Place]) -> None:
        spots = [spot(mechanism, place) for place in places]
        known = [letters[s] for s in spots if s in letters]
        # In a linkage, O is a point of the frame.
        moves = (mechanism.has_loops or is_massless) and all(
            place.body != GROUND for place in places
        )
        letter = known[0] if known else namer.fresh(*_LETTERS[moves:])
        letters.update({s: letter for s in spots if s not in letters})

    # A letter that the author gave to one side of a pin serves both.
    pins = [c.ends for c in mechanism.constraints if isinstance(c, PinConstraint)]
    pins += [(b.joint.to, b.anchor) for b in mechanism.bodies.values() if isinstance(b.joint, Pin)]

    def share() -> None:
        for pin in pins:
            if any(spot(mechanism, end) in letters for end in pin):
                give(pin)

    share()
    lettered = [
        (body.com, name)
        for name, body in mechanism.bodies.items()
        if re.fullmatch("[A-Z]", name) and not mechanism.has_loops
        if is_massless or isinstance(body.shape, Particle)
    ]
    for place, name in (*_spelt_out(mechanism, pins), *lettered):
        if spot(mechanism, place) not in letters and namer.is_free(name):
            letters[spot(mechanism, place)] = namer.fresh(name)
            share()
    for body in mechanism.bodies.values():
        for places in (*_joint_points(mechanism, body), *_closing_points(mechanism, body)):
            give(places)
    centres = [
        body
        for body in mechanism.bodies.values()
        if body.shape.mass and spot(mechanism, body.com) not in letters
    ]
    for body in centres:
        numbered = f"G_{body_number(mechanism, body)}"
        letters[spot(mechanism, body.com)] = namer.fresh(
            *(["G"] if len(centres) == 1 else []), numbered
        )
    for question in mechanism.posed:
        when = question.when.quantity.places if question.when else ()
        for place in (*question.quantity.places, *when):
            give([place])
    # Relative motion starts from a wheel's centre, which has no G if it has no mass.
    for name, _ in list(letters) if is_massless else ():
        if name != GROUND and isinstance(mechanism.bodies[name].joint, Roller):
            give([mechanism.bodies[name].anchor])
    return letters


def authors_letters(mechanism: Mechanism) -> dict[Spot, Symbol]:
    """Labels, and points with names such as B or O2."""
    letters = {}
    for body in (GROUND, *mechanism.bodies):
        shape = mechanism.shape(body)
        own = {name: name for name in shape.points if re.fullmatch(r"[A-Z](_?[0-9])?", name)}
        for point, label in (own | shape.labels).items():
            letters[spot(mechanism, Place(body, point))] = Symbol(label)
    return letters


def _spelt_out(
    mechanism: Mechanism, pins: list[tuple[Place, Place]]
) -> Iterator[tuple[Place, str]]:
    """Rods called AB and BC meet at B, and their other ends are A and C. A lone AB starts at A."""
    rods = {
        name
        for name, body in mechanism.bodies.items()
        if isinstance(body.shape, Link) and re.fullmatch("[A-Z]{2}", name)
    }
    for pin in (pin for pin in pins if all(place.body in rods for place in pin)):
        if len(common := set(pin[0].body) & set(pin[1].body)) == 1:
            (letter,) = common
            yield pin[0], letter
            for place in pin:
                ends = [Place(place.body, end) for end in ("start", "end")]
                far = [end for end in ends if spot(mechanism, end) != spot(mechanism, place)]
                if len(far) == 1:
                    yield far[0], place.body.replace(letter, "", 1)
    for name in sorted(rods):
        yield from zip((Place(name, "start"), Place(name, "end")), name, strict=True)


def _joint_points(mechanism: Mechanism, body: Body) -> list[Sequence[Place]]:
    """The points that need a letter. Those in one entry coincide, and share it."""
    joint = body.joint
    if isinstance(joint, Pin | Fixed):
        return [(joint.to, body.anchor)]
    found: list[Sequence[Place]] = [(joint.to,)] if isinstance(joint, Polar | TrackRolling) else []
    off_centre = spot(mechanism, body.anchor) != spot(mechanism, body.com)
    # A linkage's polygons name every point on the way round a loop.
    if mechanism.has_loops or (isinstance(joint, PinSlider) and off_centre):
        pinned = [
            c.ends
            for c in mechanism.constraints
            if isinstance(c, PinConstraint)
            and spot(mechanism, body.anchor) in (spot(mechanism, end) for end in c.ends)
        ]
        found += [(joint.to,)] if mechanism.has_loops else []
        found += pinned or [(body.anchor,)]
    return found


def _closing_points(mechanism: Mechanism, body: Body) -> list[Sequence[Place]]:
    """Letters follow the chain from the input, so they are given once one side is reached."""
    found: list[Sequence[Place]] = []
    for closure in mechanism.constraints:
        if isinstance(closure, Closure) and any(end.body == body.name for end in closure.ends):
            together = isinstance(closure, PinConstraint)
            found += [closure.ends] if together else [(end,) for end in closure.ends]
    return found

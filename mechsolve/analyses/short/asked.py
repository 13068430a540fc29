"""The letters that answer a question, and the plainest law for each: its formula there."""

import cmath
import math
from contextlib import suppress
from dataclasses import dataclass
from functools import singledispatch

from mechsolve.algebra.functions import Magnitude
from mechsolve.algebra.numeric import UNDEFINED, evaluate
from mechsolve.algebra.sums import ZERO, Sum, inside, is_root
from mechsolve.algebra.tidy import size, tidy
from mechsolve.algebra.trig import QUARTER, quarter_turns
from mechsolve.algebra.vectors import Vec
from mechsolve.analyses.questions.solver import Answer
from mechsolve.analyses.short.laws import Law, Position, Sense, Turning, Variable
from mechsolve.analyses.short.marks import marked, opposite
from mechsolve.analyses.short.sheet import Worksheet, sentence, signed_letter
from mechsolve.document.words import Phrase
from mechsolve.model.asked import Acceleration, LeastMu, Speed, Velocity, base
from mechsolve.model.asked.base import Letter, Quantity
from mechsolve.model.asked.component import MARKS, Component, Measure
from mechsolve.model.asked.mass_properties import Inertia
from mechsolve.model.asked.of_event import OfEvent
from mechsolve.model.asked.vibration import OfVibration
from mechsolve.model.dimensions import Dimension
from mechsolve.model.fields import GROUND, Place
from mechsolve.model.joints import Path


@dataclass(frozen=True)
class Part:
    """A scalar that is asked for, or a vector's component."""

    shown: Sum  # a letter; or a formula in letters, if the quantity has no name
    positive: Sense | None = None
    formula: Sum | None = None  # the mechanism's own for it


@dataclass(frozen=True)
class Target:
    parts: tuple[Part, ...]  # of a vector, those at right angles that are not plainly zero
    size: Sum | None = None  # of a vector with two


@singledispatch
def target(quantity: Quantity, sheet: Worksheet, position: Position, answer: Answer) -> Target:
    """A kind of quantity may register its own, and add positions to the sheet."""
    found = answer.found
    letter = quantity.letter(sheet.marks(position))
    if quantity.over_time or isinstance(getattr(quantity, "of", quantity), OfEvent):
        return by_number(quantity, sheet, position, answer)
    if isinstance(found.formula, Vec):
        assert letter
        if on_path := _on_a_path(sheet, position, quantity, letter):
            return on_path
        return vector(sheet, position, found.formula, letter, found.dimension, quantity)
    sense = _sense(sheet, position, quantity)
    if letter is None:
        shown = sheet.at(position, found.formula)
        name = found.formula.lone_symbol
        if name is not None and shown.lone_symbol is None:
            own = Variable(sheet.value(shown), found.dimension, position=position, original=name)
            sheet.offer(Law(named := sheet.letter((position, name, "asked"), own), shown))
            shown = named
        lone = shown.lone_symbol
        return Target((Part(shown, lone and sheet.variables[lone].positive, found.formula),))
    return Target((part(sheet, position, found.formula, letter, found.dimension, sense, quantity),))


def _sense(sheet: Worksheet, position: Position, quantity: Quantity) -> Sense | None:
    if isinstance(quantity, Component) and quantity.part not in (Measure.SIZE, Measure.DIRECTION):
        axis = quantity.axis(position.basis.system)
        with suppress(*UNDEFINED):
            along = axis.at(sheet.values_at(position, axis.x, axis.y))
            return cmath.phase(along) if along else None
    return Turning.CCW if isinstance(quantity, base.Turning) else None


def by_number(quantity: Quantity, sheet: Worksheet, position: Position, answer: Answer) -> Target:
    """Letters with no law, as for a total over time. A method finds them in `sheet.asked`."""
    found, subject = answer.found, quantity.subject
    name = subject.lone_symbol if isinstance(subject, Sum) else None
    letter = quantity.letter(sheet.marks(position)) or Letter("q" if name is None else name.name)
    unit = found.quantity.unit(found.basis.mechanism)
    axes = [("x", 0.0), ("y", math.pi / 2)] if answer.numbers[1:] else [("", None)]
    parts = [(own, axis) for own, axis in zip(answer.numbers, axes, strict=True) if own]

    def named(value: float, mark: str, positive: Sense | None) -> Sum:
        own = marked(letter, mark)
        variable = Variable(value, found.dimension, False, positive, unit, own, position)
        return sheet.letter((answer, mark), variable)

    if not parts[1:]:
        value, (_, positive) = parts[0] if parts else (0.0, ("", None))
        return Target((Part(named(value, "", positive), positive),))
    both = tuple(Part(named(value, *axis), axis[1]) for value, axis in parts)
    return Target(both, named(math.hypot(*answer.numbers), "", None))


@target.register
def _(quantity: Inertia, sheet: Worksheet, position: Position, answer: Answer) -> Target:
    """Of one body, it has the letter that the body's moment equation has."""
    formula, (body, *others) = answer.found.formula, quantity.subject
    assert isinstance(formula, Sum)
    letter, there = quantity.letter(sheet.marks(position)), sheet.at(position, tidy(formula))
    if others or quantity.kind != Inertia.kind or there.lone_symbol is not None:
        own = part(sheet, position, formula, letter, answer.found.dimension, None, quantity)
        return Target((own,))
    variable = Variable(sheet.value(there), answer.found.dimension, letter=letter)
    named = sheet.letter(("inertia", body, there), variable)
    sheet.offer(_plain_law(named, there, quantity))
    return Target((Part(named, None, formula),))


@target.register
def _(quantity: OfVibration, sheet: Worksheet, position: Position, answer: Answer) -> Target:
    from mechsolve.analyses.short.methods.oscillator import answering

    return Target((Part(answering(sheet, position, answer)),))


def _on_a_path(
    sheet: Worksheet, position: Position, quantity: Quantity, letter: Letter
) -> Target | None:
    """A bead's velocity lies along its curve, and its acceleration along and across it."""
    system, values = position.basis.system, sheet.values_at(position)
    if not isinstance(quantity, Velocity | Acceleration) or quantity.relative_to:
        return None
    point, body = quantity.subject, system.mechanism.bodies.get(quantity.subject.body)
    is_bead = body and body.parent == GROUND and isinstance(body.joint, Path)
    if not (is_bead and sheet.has_numbers and position.derivation):
        return None
    velocity, gain = system.velocity(point).at(values), system.acceleration(point).at(values)
    if abs(velocity) < 1e-6 or abs((gain / velocity).imag) < 1e-9:
        return None
    dimension, speed = quantity.dimension(system.mechanism), Speed(subject=point)
    if isinstance(quantity, Velocity):
        along = speed.formula(system)
        return Target(
            (part(sheet, position, along, letter, dimension, cmath.phase(velocity), speed),)
        )
    parts = []
    for measure in (Measure.TANGENTIAL, Measure.NORMAL):
        own = Component.around(quantity, part=measure)
        heading, name = cmath.phase(own.axis(system).at(values)), marked(letter, MARKS[measure])
        parts.append(part(sheet, position, own.formula(system), name, dimension, heading, own))
    length = sheet.quantity(position, base.size(quantity.formula(system)), letter, dimension)
    return Target(tuple(parts), length) if length.lone_symbol is not None else None


def scalar(sheet: Worksheet, position: Position, quantity: Quantity) -> Sum:
    """The letter of any quantity there, or of a vector's length. Its plain law is offered."""
    formula = base.size(position.basis.formula(quantity))
    if (letter := quantity.letter(sheet.marks(position))) is None:
        return sheet.at(position, formula)
    mechanism = position.basis.mechanism
    sense = _sense(sheet, position, quantity)
    dimension, unit = quantity.dimension(mechanism), quantity.unit(mechanism)
    own = sheet.quantity(position, formula, letter, dimension, sense, unit)
    sheet.offer(_plain_law(own, sheet.at(position, formula), quantity))
    return own


def part(
    sheet: Worksheet,
    position: Position,
    formula: Sum,
    letter: Letter,
    dimension: Dimension | None,
    positive: Sense | None,
    quantity: Quantity,
) -> Part:
    """With a letter to box, even where the formula is zero there or is given."""
    unit, there = quantity.unit(position.basis.mechanism), sheet.at(position, formula)
    if isinstance(positive, Turning) and len(there) == 1 and there.negative:
        # A wheel that rolls to the right has its α clockwise.
        formula, there, positive = -formula, -there, opposite(positive)
    own = sheet.quantity(position, formula, letter, dimension, positive, unit)
    sheet.offer(_plain_law(own, there, quantity))
    name = signed_letter(own)
    made = position.basis.mechanism.parameters.get(name)  # such as a composite's I_G
    is_worked_out = made is not None and made.made_up and made.definition is not None
    if name is not None and (is_worked_out or sheet.variables[name].position is position):
        if not own.negative:
            if positive is None and isinstance(quantity, base.OnFreeBody):
                positive = sheet.variables[name].positive
            return Part(own, positive, formula)
        if positive is not None:
            return Part(-own, opposite(positive), -formula)
        if isinstance(quantity, Speed):
            return Part(own, None, formula)
    variable = Variable(sheet.value(own), dimension, False, positive, unit, letter, position)
    named = sheet.letter((position, formula, "asked"), variable)
    sheet.offer(Law(named, own, cost=0.5))
    return Part(named, positive, formula)


def vector(
    sheet: Worksheet,
    position: Position,
    formula: Vec,
    letter: Letter,
    dimension: Dimension | None,
    quantity: Quantity,
) -> Target:
    """Along its own pair of axes if it has one, as the motion on a circle has; else x and y."""
    parts = _on_wire(sheet, position, letter, dimension, quantity)
    parts = parts or _along_axes(sheet, position, formula, letter, dimension, quantity)
    if not parts:
        return Target((part(sheet, position, ZERO, letter, dimension, None, quantity),))
    if not parts[1:]:
        return Target(tuple(parts))
    length = sheet.quantity(position, base.size(formula), letter, dimension)
    return Target(tuple(parts), length if length.lone_symbol is not None else None)


def _on_wire(
    sheet: Worksheet,
    position: Position,
    letter: Letter,
    dimension: Dimension | None,
    quantity: Quantity,
) -> list[Part]:
    """The motion of a bead that is under way on a fixed curve: along the curve, and across it."""
    if not isinstance(quantity, Velocity | Acceleration) or quantity.relative_to:
        return []
    system, body = position.basis.system, position.basis.mechanism.bodies.get(quantity.subject.body)
    if not (body and position.derivation and isinstance(body.joint, Path)):
        return []
    if body.parent != GROUND or body.joint.radial_angle() is not None:
        return []
    values = sheet.values_at(position)
    velocity, gain = (
        own(quantity.subject).at(values) for own in (system.velocity, system.acceleration)
    )
    if isinstance(quantity, Velocity) and velocity:
        speed = Speed(subject=quantity.subject).formula(system)
        return [part(sheet, position, speed, letter, dimension, cmath.phase(velocity), quantity)]
    turned = gain / velocity if velocity else 0j
    parts = []
    for measure, share in ((Measure.TANGENTIAL, turned.real), (Measure.NORMAL, turned.imag)):
        if abs(share) > 1e-9 * abs(turned):
            own = Component.around(quantity, part=measure)
            wish, sense = letter.marked(MARKS[measure]), _sense(sheet, position, own)
            parts.append(part(sheet, position, own.formula(system), wish, dimension, sense, own))
    return parts


def _along_axes(
    sheet: Worksheet,
    position: Position,
    formula: Vec,
    letter: Letter,
    dimension: Dimension | None,
    quantity: Quantity,
) -> list[Part]:
    angles = [angle for length, angle in formula if sheet.at(position, length)]
    frames = {quarter_turns(angle)[0] for angle in angles}
    frame = frames.pop() if len(frames) == 1 else ZERO
    values = sheet.values_at(position, frame)
    axes = [
        (angle, along)
        for angle in (frame, frame + QUARTER)
        if sheet.at(position, along := _component(formula, angle))
    ]
    parts = []
    for angle, along in axes:
        heading: Sense | None = evaluate(angle, values)
        if frame and along.negative:
            along, heading = -along, opposite(heading)
        own = letter
        if axes[1:]:
            own = marked(letter, _axis_mark(position, quantity, frame, angle))
        parts.append(part(sheet, position, along, own, dimension, heading, quantity))
    return parts


def _component(formula: Vec, angle: Sum) -> Sum:
    return tidy(formula.dot(Vec.unit(angle)))


def _axis_mark(position: Position, quantity: Quantity, frame: Sum, angle: Sum) -> str:
    if not frame:
        return "y" if angle else "x"
    subject = quantity.subject
    place = subject if isinstance(subject, Place) else None
    if place is None and subject in position.basis.mechanism.bodies:
        place = Place(subject, "com")
    velocity = position.basis.system.velocity(place) if place else Vec()
    if len(velocity.parts) == 1 and quarter_turns(velocity.parts[0][1])[0] == frame:
        return "t" if _component(velocity, angle) else "n"
    if place and position.basis.mechanism.bodies[place.body].joint.kind in ("polar", "slider"):
        system = position.basis.system
        along = quarter_turns(angle - system.angle(place.body))
        if not along[0]:
            return "theta" if along[1] % 2 else "r"
    return "y'" if angle != frame else "x'"


def _plain_law(letter: Sum, formula: Sum, quantity: Quantity) -> Law:
    reason: Phrase | None = sentence("least_mu") if isinstance(quantity, LeastMu) else None
    if letter.negative:
        letter, formula = -letter, -formula
    return Law(letter, formula, reason=reason, cost=1 + _length(formula) / 4)


def _length(formula: Sum) -> int:
    """With what stands under roots, and between the bars of a size."""
    nested = (atom for atom in formula.atoms if is_root(atom) or isinstance(atom, Magnitude))
    return size(formula) + sum(_length(inside(atom)) for atom in nested)

"""The schematic of particles whose motion is given: their courses, with no guide or arm."""

import cmath
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

import numpy as np
from sympy import Symbol

from mechsolve.algebra.numeric import UNDEFINED, evaluate
from mechsolve.algebra.rates import TIME, dot
from mechsolve.algebra.sums import Sum
from mechsolve.analyses.trees.page import TreePage
from mechsolve.document.figures import Figure
from mechsolve.document.steps import Step
from mechsolve.figures.courses import Course, Polarity, Sight, courses_figure
from mechsolve.model import dimensions as dim
from mechsolve.model.asked import Distance, Drive
from mechsolve.model.asked.line_of_sight import LineOfSight
from mechsolve.model.fields import GROUND
from mechsolve.model.following import shapes
from mechsolve.model.joints import Free, Polar, Slider
from mechsolve.model.mechanism import Body, FigureKind, Mechanism
from mechsolve.model.shapes import Particle

if TYPE_CHECKING:
    from mechsolve.analyses.questions.solver import Answer, Found

Values = Mapping[Symbol, float]
SAMPLES = 40


def figure(page: TreePage, answers: Sequence["Answer"]) -> Figure | None:
    """At the first moment that is asked about. None if the usual schematic serves."""
    mechanism = page.mechanism
    if not answers or not _are_courses(mechanism):
        return None
    found = answers[0].found
    if not mechanism.figure.shows(FigureKind.SCHEMATIC):
        return Figure(list)
    courses = [_course(page, body, found) for body in mechanism.bodies.values()]
    return courses_figure(courses, _sights(page, found))


def _lines_of_sight(mechanism: Mechanism) -> list[LineOfSight]:
    own = [question.quantity for question in mechanism.questions]
    own += [question.when.quantity for question in mechanism.questions if question.when]
    lines = (getattr(quantity, "of", quantity) for quantity in own)
    return [line for line in lines if isinstance(line, LineOfSight)]


def _are_courses(mechanism: Mechanism) -> bool:
    bodies = mechanism.bodies.values()
    joints = (Free, Polar, Slider) if _lines_of_sight(mechanism) else (Free, Polar)
    return (
        mechanism.has_numbers
        and not (mechanism.forces or mechanism.constraints or mechanism.gravity)
        and set(mechanism.coordinates) == set(mechanism.driven)
        and not any(isinstance(own.quantity, Drive) for own in mechanism.questions)
        and all(isinstance(own.shape, Particle) and own.parent == GROUND for own in bodies)
        and all(isinstance(own.joint, joints) for own in bodies)
    )


def _course(page: TreePage, body: Body, found: "Found") -> Course:
    movement, values = page.derivation.newton_euler.movement, found.values
    position, points = movement.position(body.com), []
    for state in _states(page.mechanism, body, found):
        with suppress(*UNDEFINED):
            points.append(position.at(state))
    velocity, polar = movement.velocity(body.com).at(values), None
    if isinstance(joint := body.joint, Polar):
        r, angle = joint.coordinates
        turn = joint.sense * values[angle]
        datum = evaluate(movement.angle(body.name), values) - turn
        pole = movement.position(joint.to).at(values)
        polar = Polarity(
            pole, datum, turn, page.name(r), page.mention(angle), page.letter(joint.to)
        )
    laws = [
        own.law for own in page.mechanism.given if page.mechanism.owners[own.coordinate] is body
    ]
    slope = cmath.phase(complex(abs(velocity.real), abs(velocity.imag)))
    return Course(
        points,
        position.at(values),
        velocity,
        page.letter(body.com) if len(page.mechanism.bodies) > 1 else None,
        parameter_of_size(page, laws, dim.SPEED, abs(velocity)),
        parameter_of_size(page, laws, dim.ANGLE, slope) if not polar else None,
        polar,
    )


def parameter_of_size(
    page: TreePage, laws: Sequence[Sum], dimension: dim.Dimension, size: float
) -> Step | None:
    """The one of these laws that has this size."""
    mechanism = page.mechanism
    names = sorted(
        {name for law in laws for name in law.symbols} & mechanism.values.keys(), key=str
    )
    alike = (name for name in names if mechanism.dimension_of(name) == dimension)
    fitting = (name for name in alike if np.isclose(mechanism.values[name], size))
    return next(map(page.mention, fitting), None)


def _states(mechanism: Mechanism, body: Body, found: "Found") -> list[Values]:
    """Along its curve, if it has one; or else along its motion."""
    values, fixed = dict(found.values), shapes(mechanism)
    own = [q for q, _ in body.joint.freedoms()]
    free = [q for q in own if q not in fixed]
    if len(free) == 1:
        (q,) = free
        reach = 1.0 if mechanism.coordinates[q] == dim.ANGLE else abs(values[q]) or 1.0
        steps, laws = values[q] + reach * np.linspace(-1.3, 0.6, SAMPLES), fixed
        steps = steps if values[q] >= 0 and values[dot(q)] >= 0 else 2 * values[q] - steps
    elif set(own) <= mechanism.motion.keys():
        q, laws = TIME, mechanism.time_functions
        steps = np.linspace(0, 1.2 * found.time or 1.0, SAMPLES)
    elif found.run:
        times = np.linspace(0, found.time, SAMPLES)
        return [found.basis.values(found.run.at(time)) for time in times]
    else:
        return []
    states: list[Values] = []
    for step in steps.tolist():
        with suppress(*UNDEFINED):
            state = values | {q: step}
            states.append(state | {name: evaluate(law, state) for name, law in laws.items()})
    return states


def _sights(page: TreePage, found: "Found") -> list[Sight]:
    mechanism, movement = page.mechanism, page.derivation.newton_euler.movement
    when, sights = found.question.when, []
    for start, end in dict.fromkeys(line.subject for line in _lines_of_sight(mechanism)):
        length, offset = None, None
        if when and isinstance(when.quantity, Distance) and when.quantity.subject == (start, end):
            length = page.mention(when.setting.value) if when.setting.value.symbols else None
        first, second = (movement.position(own).at(found.values) for own in (start, end))
        if start.body == GROUND and (way := movement.velocity(end).at(found.values)):
            foot = second - way * ((second - first) / way).real
            parts = movement.position(start) - movement.position(end)
            if label := parameter_of_size(page, [parts.x, parts.y], dim.LENGTH, abs(foot - first)):
                offset = foot, label
        name = page.letter(start) if start.body == GROUND else None
        sights.append(Sight(first, second, name, length, offset))
    return sights

"""The rocket equation, for a body that has no other force along its way but its weight."""

import math

import sympy

from mechsolve.algebra.rates import TIME
from mechsolve.algebra.sums import ZERO, Sum, hold
from mechsolve.algebra.tidy import tidy
from mechsolve.algebra.trig import QUARTER
from mechsolve.algebra.vectors import UP, Vec
from mechsolve.analyses.short.laws import Law, Position, Variable
from mechsolve.analyses.short.methods.lines import letter_of
from mechsolve.analyses.short.momentum.momenta import words
from mechsolve.analyses.short.sheet import Worksheet
from mechsolve.model import dimensions as dim
from mechsolve.model.asked import Speed
from mechsolve.model.asked.base import Letter
from mechsolve.model.dimensions import Dimension
from mechsolve.model.fields import GROUND
from mechsolve.model.forces.streams import Rocket
from mechsolve.model.joints import Free, Slider
from mechsolve.model.mechanism import Body


def offer(sheet: Worksheet) -> None:
    mechanism = sheet.start.basis.mechanism
    if len(mechanism.forces) != 1 or not isinstance(rocket := mechanism.forces[0], Rocket):
        return
    body = mechanism.bodies[rocket.at.body]
    joint = body.joint
    is_smooth = isinstance(joint, Free) or (isinstance(joint, Slider) and not joint.friction)
    is_alone = body.parent == GROUND and len(mechanism.bodies) == 1 and not mechanism.motion
    if is_smooth and is_alone and not rocket.follows:
        for position in sheet.positions:
            if position.run and position.basis is sheet.start.basis:
                _offer_at(sheet, position, body, rocket)


def _offer_at(sheet: Worksheet, position: Position, body: Body, rocket: Rocket) -> None:
    def named(formula: Sum, letter: Letter, dimension: Dimension, key: str | None) -> Sum:
        if formula.lone_symbol is not None:
            return formula
        own = sheet.letter(formula, Variable(sheet.value(formula), dimension, letter=letter))
        sheet.offer(Law(own, formula, reason=words(key) if key else None, cost=0.2))
        return own

    start, system, full = sheet.start, position.basis.system, hold(body.shape.full_mass)
    rate, time = rocket.consumption, sheet.at(position, Sum.of(TIME))
    speed = named(hold(rocket.thrust) / rate, Letter("u"), dim.SPEED, "effective")
    burn = hold(rocket.propellant) / rate
    if is_at_burn_out := math.isclose(position.time, sheet.value(burn), rel_tol=1e-6):
        sheet.offer(Law(time, burn, reason=words("burn_out"), cost=0.3))
    if is_at_burn_out or position.time > sheet.value(burn):
        burn = time if is_at_burn_out else named(burn, Letter("t", "b"), dim.DURATION, "burns")
        left = named(full - rocket.propellant, Letter("m", "f"), dim.MASS, None)
    else:
        burn, left = time, named(full - rate * time, Letter("m"), dim.MASS, None)
    ratio, gravity = Sum.of(sympy.log((full / left).expr)), hold(system.mechanism.gravity)
    gained = speed * (burn - left * ratio / rate) + speed * ratio * hold(time - burn)
    for angle in [body.joint.axis] if isinstance(body.joint, Slider) else [ZERO, QUARTER]:
        axis = Vec.unit(angle)
        along, falls = tidy(rocket.forward(system).dot(axis)), gravity * tidy(UP.dot(axis))  # type: ignore[arg-type]
        v_0, v, s_0, s = (
            sheet.at(own, tidy(motion(body.com).dot(axis)))
            for motion in (system.velocity, system.position)
            for own in (start, position)
        )
        heading = sheet.value(angle)
        right = v_0 + along * speed * ratio - falls * time
        sheet.offer(Law(v, right, None, None, heading, words("rocket_equation"), cost=0.6))
        if isinstance(body.joint, Free) and sheet.value(v) > 0:
            pace = letter_of(sheet, position, Speed(subject=body.com))
            if math.isclose(sheet.value(pace), sheet.value(v), rel_tol=1e-12):  # it flies this way
                sheet.offer(
                    Law(pace, right, None, None, heading, words("rocket_equation"), cost=0.6)
                )
        right = s_0 + v_0 * time + along * gained - falls * time**2 / 2
        sheet.offer(Law(s, right, None, None, heading, words("rocket_travel"), cost=0.8))

"""A bead on a fixed curve: its balances go along and across it, at the angle of its slope."""

import cmath
from dataclasses import replace

import sympy

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.steps import Equation
from mechsolve.algebra.sums import ZERO, Sum, hold
from mechsolve.algebra.tidy import tidy
from mechsolve.algebra.trig import QUARTER, cos
from mechsolve.algebra.vectors import Vec
from mechsolve.analyses.short.asked import scalar
from mechsolve.analyses.short.laws import Law, Position, Variable
from mechsolve.analyses.short.sheet import Worksheet, sentence, signed_letter
from mechsolve.derive.newton_euler.free_bodies import Balance, FreeBody
from mechsolve.derive.newton_euler.movement import Term
from mechsolve.document.numbers import DEGREE
from mechsolve.model import dimensions as dim
from mechsolve.model.asked import Acceleration, Speed
from mechsolve.model.asked.base import Letter
from mechsolve.model.asked.component import Component, Measure
from mechsolve.model.fields import GROUND
from mechsolve.model.interfaces import Load
from mechsolve.model.joints import Path


def is_on_wire(free: FreeBody) -> bool:
    """On a circle the mechanism's own angle serves."""
    body, joint = free.body, free.body.joint
    is_centre = body.shape.point("com") == body.shape.point(joint.at)
    is_curve = isinstance(joint, Path) and joint.radial_angle() is None
    return is_curve and is_centre and body.parent == GROUND and bool(body.shape.mass)


class OnWire:
    """`free` and `terms` are in the sheet's letters, and `angles` has the slope's formula."""

    def __init__(self, sheet: Worksheet, position: Position, free: FreeBody) -> None:
        self.sheet, self.position, self.body = sheet, position, free.body
        self.values, self.angles = dict(sheet.values_at(position)), dict[Sum, Sum]()
        assert isinstance(free.body.joint, Path)
        self.frame = self._slope(free.body.joint.derivative(1, ZERO))
        self.terms, balances = [], []
        for balance, part in zip(free.balances, (Measure.TANGENTIAL, Measure.NORMAL), strict=True):
            assert balance.axis is not None
            size, angle = self._acceleration(part, balance.axis)
            inertia = Equation(ZERO, hold(free.body.shape.mass) * size)
            balances.append(Balance(inertia, balance.speed, Vec.unit(angle)))
            self.terms += [Term(size, angle, part.value, free.body.name)] if size else []
        self._offer_speed()
        loads = tuple(map(self._resolved, free.loads))
        self.free = replace(free, loads=loads, balances=tuple(balances))

    def _slope(self, tangent: Vec) -> Sum:
        """From the x axis; a letter for its size, unless it is plainly level or upright."""
        sheet, position = self.sheet, self.position
        run, rise = sheet.at(position, tangent.x), sheet.at(position, tangent.y)
        if not rise or not run or abs(sheet.value(run)) < 1e-9 * abs(sheet.value(rise)):
            return QUARTER if rise else ZERO
        sign = -1 if sheet.value(rise) * sheet.value(run) < 0 else 1
        angle = Sum.of(sympy.atan(tidy(tangent.y / tangent.x * sign).expr, evaluate=False))
        is_free = all(own.name != "theta" for own in (*self.values, *sheet.variables))
        wish = Letter("theta" if is_free else "psi")
        value = evaluate(angle, self.values)
        own = Variable(value, dim.ANGLE, unit=DEGREE, letter=wish, position=position)
        letter = sheet.letter((position, self.body.name, "slope"), own)
        steepness = Sum.of(sympy.tan(letter.expr))
        sheet.offer(Law(steepness, tidy(rise / run * sign), quoted=sentence("slope"), cost=0.5))
        self.values[letter.expr], self.angles[letter] = value, angle
        return letter * sign

    def _offer_speed(self) -> None:
        """From its level part, which is what the coordinate x of a curve y(x) gives."""
        sheet, position, centre = self.sheet, self.position, self.body.com
        speed = scalar(sheet, position, Speed(subject=centre))
        level = sheet.at(position, position.basis.system.velocity(centre).x)
        if signed_letter(level) is not None and self.frame.symbols:
            level = -level if sheet.value(level) < 0 else level
            sheet.offer(Law(speed, level / cos(self.frame), cost=0.6))

    def _angle_of(self, way: complex) -> Sum:
        """Of a direction along the wire or across it."""
        turn = cmath.phase(way) - evaluate(self.frame, self.values)
        return self.frame + QUARTER * (round(turn / (cmath.pi / 2)) % 4)

    def _resolved(self, load: Load) -> Load:
        is_joints = load.source is self.body and load.role in ("reaction", "friction")
        if not is_joints or load.direction is None:
            return load
        return replace(load, direction=Vec.unit(self._angle_of(load.direction.at(self.values))))

    def _acceleration(self, part: Measure, axis: Vec) -> tuple[Sum, Sum]:
        """Its letter, and the angle along which that is positive."""
        sheet, position, system = self.sheet, self.position, self.position.basis.system
        way = axis.at(self.values)
        velocity = system.velocity(self.body.com).at(self.values)
        gain = system.acceleration(self.body.com).at(self.values)
        if abs((gain / way).real) <= 1e-9 * abs(gain) or not velocity:
            there = self._along(axis)
            wish = Letter("a", sheet.marks(position).of_point(self.body.com))
            if not there or part is Measure.NORMAL:
                return there, self._angle_of(way)
            letter = sheet.quantity(position, there, wish.marked("t"), dim.ACCELERATION)
            sheet.offer(Law(letter, there, cost=3))
            return letter, self._angle_of(way)
        component = Component.around(Acceleration(subject=self.body.com), part=part)
        way = component.axis(system).at(self.values)
        return scalar(sheet, position, component), self._angle_of(way)

    def _along(self, axis: Vec) -> Sum:
        gain = self.position.basis.system.acceleration(self.body.com)
        return self.sheet.at(self.position, gain.dot(axis))

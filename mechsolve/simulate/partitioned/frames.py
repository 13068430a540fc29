"""The Cartesian coordinates of the bodies, and the geometry that follows, recorded on a tape."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from sympy import Expr, Symbol, default_sort_key

from mechsolve.algebra.numeric import applied_function
from mechsolve.algebra.rates import TIME
from mechsolve.algebra.sums import Sum, symbol
from mechsolve.model.dimensions import ANGLE
from mechsolve.model.fields import GROUND, Law, Place, Rim
from mechsolve.model.mechanism import Mechanism
from mechsolve.numerics.tape import Node, Scalar, Tape, call

PARENT_ANGLE = symbol("_parent")
_CONSTANTS = {"pi": math.pi, "e": math.e}


@dataclass(frozen=True)
class Vector:
    x: Scalar = 0.0
    y: Scalar = 0.0

    def __add__(self, other: Vector) -> Vector:
        return Vector(self.x + other.x, self.y + other.y)

    def __sub__(self, other: Vector) -> Vector:
        return Vector(self.x - other.x, self.y - other.y)

    def __mul__(self, factor: Scalar) -> Vector:
        return Vector(self.x * factor, self.y * factor)

    def dot(self, other: Vector) -> Scalar:
        return self.x * other.x + self.y * other.y

    def cross(self, other: Vector) -> Scalar:
        return self.x * other.y - self.y * other.x

    def left(self) -> Vector:
        return Vector(-self.y, self.x)

    def turned(self, angle: Scalar) -> Vector:
        return self * call("cos", angle) + self.left() * call("sin", angle)

    @property
    def length(self) -> Scalar:
        return call("hypot", self.x, self.y)


def unit(angle: Scalar) -> Vector:
    """Exact at right angles, so that the entries of the Jacobian that vanish are known to."""
    if isinstance(angle, Node):
        return Vector(1.0).turned(angle)
    return Vector(*(part * (abs(part) > 1e-15) for part in (math.cos(angle), math.sin(angle))))


class Coordinate(NamedTuple):
    node: Node
    owner: str | int  # a body, or the index of a constraint
    kind: str  # x, y or angle; or else path or line, the two that belong to no body's frame
    is_angle: bool
    placed: Scalar  # as a function of the joints' coordinates


class Frames:
    """x and y of each centre of mass, and the angle of each body."""

    def __init__(self, mechanism: Mechanism, values: Mapping[Symbol, float]) -> None:
        self.mechanism, self.tape = mechanism, Tape()
        self.time = self.tape.variable(1.0)
        self.meanings: dict[Expr, Scalar] = {**values, TIME: self.time}
        self.joint_variables = {q: self.tape.variable() for q in mechanism.coordinates}
        self.coordinates: list[Coordinate] = []
        self.speeds: list[Node] = []
        self.datum: dict[Node, Scalar] = dict.fromkeys(self.joint_variables.values(), 0.0)
        self._frames: dict[str, tuple[Vector, Scalar]] = {GROUND: (Vector(), 0.0)}
        placed = dict(self._frames)
        for name, body in mechanism.bodies.items():
            centre, angle = placed[name] = self._placed(name, *placed[body.parent])
            x, y = (self.add(name, kind, False, getattr(centre, kind)) for kind in "xy")
            self._frames[name] = Vector(x, y), self.add(name, "angle", True, angle)

    def add(self, owner: str | int, kind: str, is_angle: bool, placed: Scalar) -> Node:
        self.speeds.append(self.tape.variable())
        node = self.tape.variable(self.speeds[-1])
        self.coordinates.append(Coordinate(node, owner, kind, is_angle, placed))
        self.datum[node] = self.at_datum(placed)
        return node

    def add_path(self, owner: str, q: Symbol) -> Node:
        is_angle = self.mechanism.coordinates[q] == ANGLE
        return self.add(owner, "path", is_angle, self.joint_variables[q])

    def _placed(self, name: str, parent: Vector, parent_angle: Scalar) -> tuple[Vector, Scalar]:
        """Where the joint's coordinates put a body. This serves for guesses and for the datum."""
        body = self.mechanism.bodies[name]
        offset, turn = body.joint.pose(Sum.of(PARENT_ANGLE), body.shape)
        given = {PARENT_ANGLE: parent_angle} | self.joint_variables
        anchor = parent + self.arm(body.joint.to).turned(parent_angle)
        for size, direction in offset:
            anchor += unit(self.scalar(direction, given)) * self.scalar(size, given)
        angle = self.scalar(turn, given)
        return anchor - self.arm(body.anchor).turned(angle), angle

    # From the problem file's expressions.

    def scalar(self, value: Sum, given: Mapping[Symbol, Scalar] | None = None) -> Scalar:
        atoms = sorted(value.atoms, key=default_sort_key) if len(value.atoms) > 1 else value.atoms
        known = {atom: (i, self._atom(atom, given or {})) for i, atom in enumerate(atoms)}
        # In a fixed order, so that rounding does not depend on that of a set.
        terms = sorted((sorted((*known[a], p) for a, p in m), c) for m, c in value.terms.items())
        total: Scalar = 0.0
        for factors, coefficient in terms:
            term: Scalar = float(coefficient)
            for _, base, power in factors:
                term = term * base**power
            total = total + term
        return total

    def _atom(self, atom: Expr, given: Mapping[Symbol, Scalar]) -> Scalar:
        if atom in given:
            return given[atom]
        if atom.is_Symbol:
            if atom not in self.meanings:
                self.meanings[atom] = self.scalar(self._definition(atom))
            return self.meanings[atom]
        name, inner = applied_function(atom)
        arguments = [self.scalar(argument, given) for argument in inner]
        if name in _CONSTANTS:
            return _CONSTANTS[name]
        return arguments[0] if name == "same" else call(name, *arguments)

    def _definition(self, name: Symbol) -> Sum:
        if name in self.mechanism.time_functions:
            return self.mechanism.time_functions[name]
        definition = self.mechanism.parameters[name].definition
        assert definition is not None, f"{name} has no value"
        return definition

    def number(self, value: Sum) -> float:
        return constant(self.scalar(value))

    def law(self, law: Law, argument: Scalar) -> Scalar:
        return self.scalar(law.value, {law.variable: argument})

    # Geometry.

    def arm(self, place: Place) -> Vector:
        """From the centre of mass, in the body's frame."""
        shape = self.mechanism.shape(place.body)
        point, centre = (Vector(*map(self.number, shape.point(p))) for p in (place.point, "com"))
        return point - centre

    def position(self, place: Place) -> Vector:
        centre, angle = self._frames[place.body]
        return centre + self.arm(place).turned(angle)

    def velocity(self, place: Place) -> Vector:
        position = self.position(place)
        return Vector(self.tape.rate(position.x), self.tape.rate(position.y))

    def angle(self, body: str) -> Scalar:
        return self._frames[body][1]

    def direction(self, body: str, angle: float) -> Vector:
        return unit(angle).turned(self.angle(body))

    def radius(self, body: str) -> float:
        return self.number(getattr(self.mechanism.shape(body), "radius", Sum()))

    def at_datum(self, value: Scalar) -> float:
        """Where every coordinate of the joints is 0."""
        return constant(self.tape.replay([value], self.datum)[0])

    def turned(self, body: str) -> Scalar:
        return self.angle(body) - self.at_datum(self.angle(body))

    def parting(self, ends: tuple[Place | Rim, Place | Rim], along: Sum) -> Scalar:
        """How far the second end has moved along a direction since the datum, less the first."""
        first, second = (self.reach(end, self.number(along)) for end in ends)
        return second - first - self.at_datum(second - first)

    def reach(self, end: Place | Rim, along: float) -> Scalar:
        """How far along a direction a point lies, or a mark on the cord that leaves a rim."""
        if isinstance(end, Place):
            return self.position(end).dot(unit(along))
        radius = self.number(end.radius) if end.radius else self.radius(end.body)
        # A counter-clockwise turn moves the rim forward on the right of the direction.
        side = math.copysign(1, math.sin(along - self.number(end.side)))
        return self.reach(Place(end.body), along) + side * radius * self.angle(end.body)


def constant(value: Scalar) -> float:
    assert not isinstance(value, Node)
    return value

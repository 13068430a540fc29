"""The mechanism that an event leaves, while it is being put together."""

import cmath
from dataclasses import replace

from sympy import Symbol

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.rates import dot
from mechsolve.algebra.sums import ZERO, Sum, exact
from mechsolve.algebra.vectors import Vec
from mechsolve.derive.events.state import State
from mechsolve.derive.freed_joints import FreedJoint
from mechsolve.model import dimensions as dim
from mechsolve.model.blows import Blow
from mechsolve.model.constraints import Constraint
from mechsolve.model.dimensions import Dimension
from mechsolve.model.faults import Fault
from mechsolve.model.fields import GROUND, Place
from mechsolve.model.forces import Force
from mechsolve.model.joints import Joint
from mechsolve.model.mechanism import Body, Mechanism
from mechsolve.model.quantities import Namer, Parameter
from mechsolve.model.shapes import Shape


class Draft:
    """`whole` is the mechanism with every one-sided contact holding; `old` is as it moves."""

    def __init__(self, whole: Mechanism, old: State, namer: Namer) -> None:
        self.whole, self.old, self.namer = whole, old, namer
        self.ground, self.parameters = whole.ground, dict(whole.parameters)
        self.bodies = dict(old.mechanism.bodies)
        self.rejointed: set[str] = set()
        self.moved: set[str] = set()  # the bodies that are put in another place
        self.forces: list[Force] = list(whole.forces)
        self.constraints: list[Constraint] = list(whole.constraints)
        self.motion = dict(whole.motion)
        self.follower: Symbol | None = None  # a coordinate that a new constraint fixes
        self.blows: list[Blow] = []
        self.coordinates: dict[Symbol, Sum] = {}  # the new ones, and those that jump
        self.constants: dict[Symbol, Sum] = {}  # mere numbers, as formulae of the old state
        self.is_exact = old.formulae is not None
        self.axis: Place | None = None  # about which masses are drawn in or let out
        self.giver: tuple[str | Constraint, int] | None = None  # of the event's impulse, and a sign
        self.slack: list[Constraint] = []  # new, and open at once
        self.bouncing: dict[str, FreedJoint] = {}
        self.landed: str | None = None  # the body that has its old joint back
        self.guided: str | None = None  # the body whose joint holds it round a bend

    def shape(self, body: str) -> Shape:
        return self.ground if body == GROUND else self.bodies[body].shape

    def reshape(self, body: str, shape: Shape) -> None:
        if body == GROUND:
            self.ground = shape
        else:
            self.bodies[body] = replace(self.bodies[body], shape=shape)

    def rejoint(self, body: str, joint: Joint, coordinates: dict[Symbol, Sum]) -> None:
        for q, _ in self.bodies[body].joint.freedoms():
            self.motion.pop(q, None)
        self.bodies[body] = replace(self.bodies[body], joint=joint)
        self.rejointed.add(body)
        self.coordinates |= coordinates

    # Constants of the new mechanism.

    def number(self, value: Sum) -> float:
        return evaluate(value, self.values)

    @property
    def values(self) -> dict[Symbol, float]:
        known = {name: own.value for name, own in self.parameters.items() if own.value is not None}
        return self.old.values | known

    def constant(self, value: Sum, dimension: Dimension, stem: str) -> Sum:
        """What a formula of the old state is worth. A mere number gets a name."""
        found = self.old.of(value)
        if found.symbols or not found:
            return found
        number = self.number(found)
        if dimension != dim.ANGLE and abs(number) < 1e-9 * self.old.length:
            return ZERO
        if (
            dimension == dim.ANGLE
            and (angle := self.old.bearing(cmath.rect(1, number))) is not None
        ):
            return angle
        name = self.namer.fresh(stem, f"{stem}_1")
        self.parameters[name] = Parameter(dimension, number, made_up=True)
        self.old.values[name], self.constants[name], self.is_exact = number, value, False
        return Sum.of(name)

    def named(self, length: Sum, stem: str) -> Sum:
        """A letter for a formula of the parameters."""
        name = self.namer.fresh(stem, f"{stem}_1")
        self.parameters[name] = Parameter(dim.LENGTH, self.number(length), length, made_up=True)
        self.old.values[name] = self.number(length)
        return Sum.of(name)

    def angle(self, vector: complex, *near: Vec) -> Sum:
        found = self.old.bearing(vector, near)
        return self.constant(
            exact(cmath.phase(vector)) if found is None else found, dim.ANGLE, "gamma"
        )

    def mark(self, body: str, position: Vec) -> Place:
        """The point of a body that is there now."""
        system = self.old.system
        arm, along = position - system.position(Place(body)), Vec.unit(system.angle(body))
        x, y = (self.constant(arm.dot(way), dim.LENGTH, "d") for way in (along, along.left()))
        return self.point(body, (x, y))

    def point(self, body: str, offset: tuple[Sum, Sum]) -> Place:
        if not any(offset):
            return Place(body)
        shape = self.shape(body)
        name = f"contact {len(shape.points) + 1}"
        self.reshape(body, shape.model_copy(update={"points": shape.points | {name: offset}}))
        return Place(body, name)

    # The result.

    def mechanism(self, holding: bool) -> Mechanism:
        """With every contact `holding`, or else with the joints that are open left so."""
        bodies = dict(self.bodies)
        for name, body in bodies.items():
            if holding and name in self.bouncing:
                bodies[name] = replace(body, joint=self.bouncing[name].body.joint)
            elif holding and name not in self.rejointed:
                bodies[name] = replace(body, joint=self.whole.bodies[name].joint)
        bodies = _in_order(bodies)
        found = [q for body in bodies.values() for q, _ in body.joint.freedoms()]
        fixed = {*self.whole.dependent, *self.motion, self.follower}
        return replace(
            self.whole,
            ground=self.ground,
            bodies=bodies,
            parameters=self.parameters,
            forces=tuple(self.forces),
            constraints=tuple(self.constraints),
            motion=self.motion,
            given=tuple(own for own in self.whole.given if self._keeps_law(own.coordinate)),
            independent=tuple(q for q in found if q not in fixed),
            namer=self.namer,
        )

    def _keeps_law(self, q: Symbol) -> bool:
        return q in self.motion and self.motion[q] is self.whole.motion[q]

    def state(self) -> dict[Symbol, float]:
        """Afterwards, but that the rates are not yet known."""
        placed = {q: self.number(value) for q, value in self.coordinates.items()}
        return dict.fromkeys(map(dot, placed), 0.0) | self.values | placed


def _in_order(waiting: dict[str, Body]) -> dict[str, Body]:
    ordered = {}
    while ready := next((own for own in waiting.values() if own.parent not in waiting), None):
        ordered[ready.name] = waiting.pop(ready.name)
    if waiting:
        message = f"the joints of {', '.join(waiting)} then do not lead to the ground"
        raise Fault(message, "join a body to one that it does not carry")
    return ordered

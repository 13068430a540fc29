"""The generalised forces on the Cartesian coordinates, with their energy and their power."""

from functools import singledispatchmethod

from sympy import Expr, Symbol

from mechsolve.algebra.functions import Sign, Step
from mechsolve.algebra.sums import Sum, sort_key, symbol
from mechsolve.model import forces
from mechsolve.model.fields import Law, Place, Rim
from mechsolve.model.forces.base import integral
from mechsolve.model.forces.cartesian import PLACE, Cartesian
from mechsolve.numerics.tape import Node, Scalar, call
from mechsolve.simulate.partitioned import wheels
from mechsolve.simulate.partitioned.frames import Frames, Vector, unit


class Loads:
    def __init__(self, frames: Frames) -> None:
        self.frames, self.tape = frames, frames.tape
        self.on: dict[Node, Scalar] = {coordinate.node: 0.0 for coordinate in frames.coordinates}
        self.potential: Scalar = 0.0
        self.supplied: Scalar = 0.0  # powers
        self.lost: Scalar = 0.0
        # By the index of the force: its tension or torque; for a track or a contact, one for each
        # span or wheel.
        self.efforts: dict[int, list[Scalar]] = {}
        self.springs: dict[int, tuple[Scalar, Scalar]] = {}  # extension and stiffness, if linear
        self.typed: list[Sum] = []  # the file's expressions that the forces hold
        self.arguments: list[Symbol] = []  # those of their laws
        self.held: dict[Expr, float] = {}  # the values that steps and signs are to keep
        gravity = frames.number(frames.mechanism.gravity)
        for body in frames.mechanism.bodies.values():
            weight, height = gravity * frames.number(body.shape.mass), frames.position(body.com).y
            self.resist(height, weight)
            self.potential += weight * height
        for self._index, force in enumerate(frames.mechanism.forces):
            self.efforts[self._index] = self._apply(force)
        # A spring whose stiffness or anchor is changed in time has work done on it.
        self.supplied += self.tape.gradient(self.potential).get(frames.time, 0.0)

    def _typed(self, value: Sum) -> Scalar:
        self.typed.append(value)
        calls = sorted(value.expr.atoms(Step, Sign), key=sort_key)
        return self.frames.scalar(value, {call: self._holdable(call) for call in calls})

    def _holdable(self, jump: Expr) -> Scalar:
        own = self.frames.scalar(Sum.of(jump))
        if not isinstance(own, Node):
            return own
        return self.tape.routine(lambda natural: self.held.get(jump, float(natural)), own)

    def _law(self, law: Law, argument: Scalar) -> Scalar:
        name = symbol(f"_argument_{len(self.arguments)}")
        self.arguments.append(name)
        self.frames.meanings[name] = argument
        return self._typed(law.value.subs({law.variable: Sum.of(name)}))

    def resist(self, measure: Scalar, effort: Scalar) -> None:
        """An effort against the growth of a length or an angle, by virtual work."""
        for variable, slope in self.tape.gradient(measure).items():
            if variable in self.on:
                self.on[variable] -= effort * slope

    def push(self, place: Place, force: Vector) -> Scalar:
        """Returns the power."""
        position = self.frames.position(place)
        self.resist(position.x, -force.x)
        self.resist(position.y, -force.y)
        return force.dot(self.frames.velocity(place))

    def _spread(self, force: forces.Connector) -> Scalar:
        if force.along is not None:
            return self.frames.parting(force.between, force.along)
        first, second = (self.frames.position(Place(*end)) for end in force.between)
        if force.guide:
            frame, angle = force.guide
            return (second - first).dot(self.frames.direction(frame, self.frames.number(angle)))
        return (second - first).length

    def _pull(self, force: forces.Connector, spread: Scalar, tension: Scalar) -> list[Scalar]:
        if force.along is not None or force.guide:
            self.resist(spread, tension)
            return [tension]
        ends = [Place(*end) for end in force.between]
        gap = self.frames.position(ends[1]) - self.frames.position(ends[0])
        pull = gap * (tension / (spread + 1e-300))
        self.push(ends[0], pull)
        self.push(ends[1], pull * -1.0)
        return [tension]

    def _elastic(self, spring: forces.Spring | forces.TorsionSpring, extension: Scalar) -> Scalar:
        if spring.law:
            return self._conservative(spring.law, extension)
        assert spring.stiffness is not None
        stiffness = self._typed(spring.stiffness)
        self.springs[self._index] = extension, stiffness
        self.potential += stiffness * extension * extension / 2
        return stiffness * extension

    def _conservative(self, law: Law, argument: Scalar) -> Scalar:
        self.potential += self.frames.law(integral(law), argument)
        return self._law(law, argument)

    @singledispatchmethod
    def _apply(self, force: forces.Force) -> list[Scalar]:
        raise NotImplementedError(force.kind)

    @_apply.register
    def _spring(self, spring: forces.Spring) -> list[Scalar]:
        spread = self._spread(spring)
        slack = self._typed(-spring.stretch if spring.length is None else spring.length)
        return self._pull(spring, spread, self._elastic(spring, spread - slack))

    @_apply.register
    def _attraction(self, attraction: forces.Attraction) -> list[Scalar]:
        spread = self._spread(attraction)
        return self._pull(attraction, spread, self._conservative(attraction.law, spread))

    @_apply.register
    def _damper(self, damper: forces.Damper) -> list[Scalar]:
        spread = self._spread(damper)
        speed = self.tape.rate(spread)
        if damper.damping is not None:
            tension = self._typed(damper.damping) * speed
        elif damper.law:
            tension = self._law(damper.law, speed)
        self.lost -= tension * speed
        return self._pull(damper, spread, tension)

    @_apply.register
    def _torsion_spring(self, spring: forces.TorsionSpring) -> list[Scalar]:
        first, second = map(self.frames.turned, spring.between)
        torque = self._elastic(spring, second - first + self._typed(spring.twist))
        self.resist(second - first, torque)
        return [torque]

    @_apply.register
    def _torsion_damper(self, damper: forces.TorsionDamper) -> list[Scalar]:
        first, second = map(self.frames.angle, damper.between)
        speed = self.tape.rate(second - first)
        torque = self._typed(damper.damping) * speed
        self.resist(second - first, torque)
        self.lost -= torque * speed
        return [torque]

    @_apply.register
    def _force(self, force: forces.AppliedForce) -> list[Scalar]:
        direction, size = unit(self.frames.number(force.direction)), self._typed(force.value)
        if isinstance(force.at, Rim):
            paid_out = self.frames.reach(force.at, self.frames.number(force.direction))
            self.resist(paid_out, -size)
            self.supplied += size * self.tape.rate(paid_out)
            return [size]
        if force.follows:
            direction = direction.turned(self.frames.angle(force.at.body))
        self.supplied += self.push(force.at, direction * size)
        return [size]

    @_apply.register
    def _torque(self, torque: forces.AppliedTorque) -> list[Scalar]:
        turn = (self.frames.angle(torque.on) - self.frames.angle(torque.against)) * torque.sense
        size = self._typed(torque.value)
        self.resist(turn, -size)
        self.supplied += size * self.tape.rate(turn)
        return [size]

    @_apply.register
    def _drag(self, drag: forces.Drag) -> list[Scalar]:
        velocity = self.frames.velocity(drag.at)
        size = self._law(drag.law, velocity.length)
        self.lost += self.push(drag.at, velocity * (-size / (velocity.length + 1e-300)))
        return [size]

    @_apply.register
    def _turning(self, plane: forces.TurningPlane) -> list[Scalar]:
        number = self.frames.number
        for place, mass in plane.masses:
            radius = self.frames.position(place).x + number(plane.radius)
            if plane.speed is None:
                added = radius * radius * (number(plane.omega) ** 2 / 2)
            else:
                added = call("log", radius * radius) * (number(plane.speed) ** 2 / 2)
            self.resist(added, -number(mass))
            self.potential -= added * number(mass)
        return []

    @_apply.register
    def _level_surface(self, surface: forces.LevelSurface) -> list[Scalar]:
        frames, size = self.frames, self.frames.number(surface.limit)
        slip = frames.velocity(surface.at) * (-1.0 if surface.overtakes else 1.0)
        slip = slip - frames.position(surface.at).left() * frames.number(surface.rate)
        self.supplied += self.push(surface.at, slip * (-size / (slip.length + 1e-300)))
        return [size]

    def _place(self, force: Cartesian) -> list[Scalar]:
        plan = self.frames.position(force.at)
        return [plan.x, plan.y, self.frames.position(force.height).y if force.height else 0.0]

    @_apply.register
    def _field(self, field: forces.Potential) -> list[Scalar]:
        energy = self.frames.scalar(field.value, dict(zip(PLACE, self._place(field), strict=True)))
        self.resist(energy, 1.0)
        self.potential += energy
        return []

    @_apply.register
    def _in_space(self, force: forces.ForceInSpace) -> list[Scalar]:
        for size, reach in zip(map(self._typed, force.components), self._place(force), strict=True):
            self.resist(reach, -size)
            self.supplied += size * self.tape.rate(reach)
        return []

    @_apply.register
    def _contact(self, contact: forces.Contact) -> list[Scalar]:
        frames, path = self.frames, ("forces", self._index)
        wheels.require_round(frames, contact, path)
        stiffness, normals = frames.number(contact.stiffness), []
        for wheel in contact.wheels:
            gap, radius = wheels.clearance(frames, contact, wheel, path), frames.radius(wheel)
            up, velocity = gap * (1 / gap.length), frames.velocity(Place(wheel))
            depth, sinking = call("max", radius - gap.length, 0.0), -velocity.dot(up)
            gain = call("max", 1 + frames.number(contact.dissipation) * sinking, 0.0)
            normal = stiffness * depth * gain
            slip = velocity.cross(up) + radius * self.tape.rate(frames.angle(wheel))
            grip = call("tanh", slip / frames.number(contact.slip)) if contact.slip else 0.0
            drag = frames.number(contact.friction) * normal * grip
            self.push(Place(wheel), up * normal + up.left() * drag)
            self.resist(frames.angle(wheel), drag * radius)
            self.potential += stiffness * depth * depth / 2
            self.lost -= (normal - stiffness * depth) * sinking + drag * slip
            normals.append(normal)
        return normals

    @_apply.register
    def _track(self, track: forces.Track) -> list[Scalar]:
        frames, path = self.frames, ("forces", self._index)
        wheels.require_round(frames, track, path)
        stiffness, tensions = frames.number(track.stiffness), []
        for span in wheels.spans(frames, track, path):
            ends = list(zip(span.wheels, span.radii, (1.0, -1.0), strict=True))
            speed: Scalar = 0.0
            for wheel, radius, sign in ends:
                spin = self.tape.rate(frames.angle(wheel))
                speed -= sign * (frames.velocity(Place(wheel)).dot(span.heading) + radius * spin)
            taut = frames.number(track.tension) + stiffness * span.stretch
            elastic = call("max", taut, 0.0)
            tension = call("max", taut + frames.number(track.damping) * speed, 0.0)
            for wheel, radius, sign in ends:
                self.push(Place(wheel), span.heading * (sign * tension))
                self.resist(frames.angle(wheel), -sign * radius * tension)
            self.potential += elastic * elastic / (2 * stiffness)
            self.lost -= (tension - elastic) * speed
            tensions.append(tension)
        return tensions

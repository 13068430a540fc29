"""The motion and the forces that questions are made of, read from snapshots."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import cached_property

from sympy import Symbol

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.sums import Sum, symbol
from mechsolve.algebra.vectors import Vec
from mechsolve.derive.lagrange.configuration import Configuration
from mechsolve.derive.newton_euler.movement import RelativeKinematics
from mechsolve.model.asked.base import Quantity, components, size
from mechsolve.model.faults import Fault
from mechsolve.model.fields import Place
from mechsolve.model.forces import Contact, Force
from mechsolve.model.interfaces import Load, Turn
from mechsolve.model.mechanism import Mechanism
from mechsolve.simulate.formulation import from_values
from mechsolve.simulate.partitioned.frames import PARENT_ANGLE
from mechsolve.simulate.partitioned.snapshot import Snapshot


class Indeterminate(Fault):
    def __init__(self) -> None:
        hint = "rigid bodies can share this load in many ways; remove the redundant constraint"
        super().__init__("this force is statically indeterminate", hint)


def _known(value: complex | None) -> complex:
    if value is None:
        raise Indeterminate
    return value


class Readings:
    """The `Mechanics` of the engine. Each formula is a symbol, which `values` reads."""

    def __init__(self, mechanism: Mechanism) -> None:
        self.mechanism = mechanism
        self.forces: set[Symbol] = set()  # those of the joints and the constraints
        self._names: dict[Hashable, Symbol] = {}
        self._readers: dict[Symbol, Callable[[Snapshot], float]] = {}

    def values(self, snapshot: Snapshot, *formulae: Sum) -> dict[Symbol, float]:
        """Of the state, and of what else these hold. Raises Indeterminate."""
        names = (name for formula in formulae for name in formula.symbols if name in self._readers)
        return snapshot.values | {name: self._readers[name](snapshot) for name in names}

    def signal(self, formula: Sum) -> Callable[[Snapshot], float]:
        if formula.lone_symbol in self._readers:
            return self._readers[formula.lone_symbol]
        function = from_values([formula])
        return lambda snapshot: function(self.values(snapshot, formula))[0]

    def size(self, quantity: Quantity) -> Callable[[Snapshot], float]:
        """The scalar, or the vector's length."""
        return self.signal(size(quantity.formula(self)))

    def read(self, quantity: Quantity, snapshot: Snapshot) -> float | complex:
        parts = components(quantity.formula(self))
        numbers = [evaluate(part, self.values(snapshot, part)) for part in parts]
        return complex(*numbers) if numbers[1:] else numbers[0]

    def _scalar(self, key: Hashable, read: Callable[[Snapshot], float]) -> Sum:
        name = self._names.setdefault(key, symbol(f"_reading{len(self._names)}"))
        self._readers[name] = read
        return Sum.of(name)

    def _vector(self, key: Hashable, read: Callable[[Snapshot], complex]) -> Vec:
        x = self._scalar((key, "x"), lambda snapshot: read(snapshot).real)
        y = self._scalar((key, "y"), lambda snapshot: read(snapshot).imag)
        return Vec.in_frame((x, y))

    def _force(self, key: Hashable, read: Callable[[Snapshot], float | None]) -> Sum:
        force = self._scalar(key, lambda snapshot: _known(read(snapshot)).real)
        self.forces |= force.symbols
        return force

    # Motion.

    def position(self, place: Place) -> Vec:
        return self._vector(("position", place), lambda s: s.position(place))

    def velocity(self, place: Place) -> Vec:
        return self._vector(("velocity", place), lambda s: s.velocity(place))

    def acceleration(self, place: Place) -> Vec:
        return self._vector(("acceleration", place), lambda s: s.acceleration(place))

    def angle(self, body: str) -> Sum:
        return self._scalar(("angle", body), lambda s: s.angle(body))

    def omega(self, body: str) -> Sum:
        return self._scalar(("omega", body), lambda s: s.omega(body))

    def alpha(self, body: str) -> Sum:
        return self._scalar(("alpha", body), lambda s: s.alpha(body))

    # Forces.

    def joint_force(self, body: str) -> Vec:
        force = self._vector(("joint", body), lambda s: _known(s.reactions[body]))
        self.forces |= force.x.symbols | force.y.symbols
        return force

    def contact_force(self, body: str, stem: str) -> Sum | None:
        own, key = self.mechanism.bodies[body], (stem, body)
        wheels = [
            (index, force.wheels.index(body))
            for index, force in enumerate(self.mechanism.forces)
            if isinstance(force, Contact) and body in force.wheels
        ]
        if stem == "N" and wheels:
            return self._scalar(key, lambda s: sum(s.efforts[i][k] for i, k in wheels))
        if stem == "f" and getattr(own.joint, "friction", None):
            return self._force(key, lambda s: s.frictions.get(body, 0.0))
        reactions = own.joint.support(Turn(Sum.of(PARENT_ANGLE)), own.shape).reactions
        direction = next((r.direction for r in reactions if r.stem == stem), None)
        if direction is None:
            return None

        def component(snapshot: Snapshot) -> float:
            along = direction.at(snapshot.values | {PARENT_ANGLE: snapshot.angle(own.parent)})
            return (_known(snapshot.reactions[body]) / along).real

        return self._force(key, component)

    def constraint_force(self, index: int) -> list[Sum]:
        def force(k: int) -> Sum:
            return self._force(("constraint", index, k), lambda s: s.constraint_forces[index][k])

        return list(map(force, range(len(self.mechanism.constraints[index].equations))))

    def drive(self, q: Symbol) -> Sum:
        return self._force(("drive", q), lambda s: s.drives[q])

    @cached_property
    def kinematics(self) -> RelativeKinematics:
        return RelativeKinematics(replace(self.mechanism, lengths_keep_sign=False))

    def loads(self, force: Force) -> list[Load]:
        """In the joints' coordinates. A terrain and a track refuse."""
        return force.loads(self.kinematics)

    def potential(self, force: Force) -> Sum:
        return force.potential(Configuration(self.kinematics.mechanism))

    def effort(self, force: Force) -> Sum:
        """Of a track, in its tightest span."""
        index = self.mechanism.forces.index(force)
        return self._scalar(("effort", index), lambda s: max(s.efforts[index]))

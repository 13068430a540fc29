"""What a question's quantity is, in terms of the motion."""

from dataclasses import dataclass

from sympy import Symbol

from mechsolve.algebra.functions import Magnitude
from mechsolve.algebra.sums import Sum, root, symbol, total
from mechsolve.algebra.tidy import tidy
from mechsolve.algebra.vectors import Vec
from mechsolve.derive.derivation import Derivation
from mechsolve.model import dimensions as dim
from mechsolve.model.dimensions import Dimension
from mechsolve.model.faces import resultant
from mechsolve.model.faults import Fault, suggestion
from mechsolve.model.fields import Place
from mechsolve.model.forces import Connector, Torsion
from mechsolve.model.joints import Pin, Roller, Rough
from mechsolve.model.shapes import Link


@dataclass(frozen=True)
class Measure:
    """A scalar, or the x and y components of a vector. It may hold reactions' symbols."""

    components: tuple[Sum, ...]
    dimension: Dimension | None
    by_lagrange: tuple[Sum, ...] | None = None  # where differentiation gives it another way

    @property
    def size(self) -> Sum:
        """The scalar, or the vector's length."""
        if len(self.components) == 1:
            return self.components[0]
        return root(tidy(total(part**2 for part in self.components)))

    @property
    def name(self) -> Symbol | None:
        return self.components[0].lone_symbol if len(self.components) == 1 else None


def measure(
    derivation: Derivation, quantity: str, subject: Place | Sum | str, dimension: Dimension | None
) -> Measure:
    if isinstance(subject, Sum):
        return Measure((subject,), dimension)
    if isinstance(subject, Place):
        return _of_point(derivation, quantity, subject)
    if quantity == "tension":
        return _tension(derivation, subject)
    if quantity == "drive":
        return _drive(derivation, subject)
    if quantity.startswith("angular"):
        turn, system = (
            derivation.newton_euler.movement.turns[subject],
            derivation.lagrange.configuration,
        )
        speed = system.rate(system.angle(subject))
        if quantity == "angular_velocity":
            return Measure((turn.omega,), dim.RATE, (speed,))
        return Measure((turn.alpha,), dim.RATE**2, (system.rate(speed),))
    return _of_joint(derivation, quantity, subject)


def joint_force(derivation: Derivation, body: str) -> Vec:
    """With friction, and without the drive."""
    free = derivation.newton_euler.free_bodies[body]
    return resultant(free.joint_loads("reaction", "friction"))


def contact_force(derivation: Derivation, body: str, stem: str) -> Symbol | None:
    reactions = derivation.newton_euler.free_bodies[body].reactions
    found = next((name for name, reaction in reactions.items() if reaction.stem == stem), None)
    return derivation.names.frictions.get(body, found) if stem == "f" else found


def link_tension(derivation: Derivation, name: str) -> Sum | None:
    """The pull along a rod or pendulum at the pin that holds its start."""
    body = derivation.mechanism.bodies[name]
    at_start = not any(body.shape.point(body.joint.at))
    if not (isinstance(body.shape, Link) and isinstance(body.joint, Pin) and at_start):
        return None
    along = Vec.unit(derivation.newton_euler.movement.angle(name))
    return -joint_force(derivation, name).dot(along)


def _of_point(derivation: Derivation, quantity: str, place: Place) -> Measure:
    order = "acceleration" if quantity == "acceleration" else "velocity"
    vectors = [
        getattr(side, order)(place)
        for side in (derivation.newton_euler.movement, derivation.lagrange.configuration)
    ]
    if quantity == "speed":
        first, second = ((_length(vector),) for vector in vectors)
        return Measure(first, dim.SPEED, second)
    own, other = ((tidy(vector.x), vector.y) for vector in vectors)
    return Measure(own, dim.SPEED if order == "velocity" else dim.ACCELERATION, other)


def _length(vector: Vec) -> Sum:
    if len(vector.parts) == 1:
        return Sum.of(Magnitude(vector.parts[0][0].expr))
    return root(vector.dot(vector))


def _of_joint(derivation: Derivation, quantity: str, body: str) -> Measure:
    if quantity == "reaction":
        force = joint_force(derivation, body)
        return Measure((force.x, force.y), dim.FORCE)
    normal, friction = (contact_force(derivation, body, stem) for stem in "Nf")
    if quantity == "least_mu":
        joint = derivation.mechanism.bodies[body].joint
        rolls = isinstance(joint, Roller) and not isinstance(joint, Rough)
        if not rolls or friction is None or normal is None:
            raise Fault(f'"{body}" does not roll', "`least_mu` is for a body on a rolling joint")
        return Measure((Sum.of(Magnitude(friction / normal)),), dim.NUMBER)
    wanted = normal if quantity == "normal" else friction
    if wanted is None:
        hint = f'ask for the whole force with reaction = "{body}"'
        raise Fault(f'the joint of "{body}" has no {quantity} force', hint)
    return Measure((Sum.of(wanted),), dim.FORCE)


def _tension(derivation: Derivation, name: str) -> Measure:
    mechanism = derivation.mechanism
    known: dict[str, Measure] = {}
    for body in mechanism.bodies:
        if (pull := link_tension(derivation, body)) is not None:
            known[body] = Measure((pull,), dim.FORCE)
    for force in mechanism.forces:
        if force.name and isinstance(force, Connector | Torsion):
            movement = derivation.newton_euler.movement
            tension = force.loads(movement)[0].magnitude
            known[force.name] = Measure(
                (tension,), dim.TORQUE if isinstance(force, Torsion) else dim.FORCE
            )
    for constraint, symbol_ in zip(mechanism.ties, derivation.names.tensions, strict=True):
        if constraint.name and constraint.kind != "pin":
            known[constraint.name] = Measure((Sum.of(symbol_),), dim.FORCE)
    if name not in known:
        hint = suggestion(name, known, "give the cable or spring a `name`, or name a pendulum")
        raise Fault(f'nothing named "{name}" has a tension', hint)
    return known[name]


def _drive(derivation: Derivation, name: str) -> Measure:
    drives = derivation.names.drives
    if symbol(name) not in drives:
        raise Fault(f'"{name}" is not a prescribed coordinate', "a drive is what [motion] takes")
    dimension = dim.ENERGY / derivation.mechanism.coordinates[symbol(name)]
    return Measure((Sum.of(drives[symbol(name)]),), dimension)

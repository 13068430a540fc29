"""The motion and the forces that questions are made of, as formulae of a tree or a linkage."""

from functools import cached_property

from sympy import Symbol

from mechsolve.algebra.functions import Magnitude
from mechsolve.algebra.sums import HALF, ZERO, Sum, hold
from mechsolve.algebra.vectors import Vec
from mechsolve.derive.derivation import Derivation
from mechsolve.derive.lagrange.multipliers import joint_forces
from mechsolve.derive.sidedness import base
from mechsolve.derive.tipping import floor_moment, floor_moment_by_virtual_work
from mechsolve.model.asked.base import size
from mechsolve.model.asked.slipping import Slip
from mechsolve.model.asked.tension import Tension, is_pinned_rod
from mechsolve.model.asked.tipping import Footing
from mechsolve.model.constraints import Cable, Constraint
from mechsolve.model.faults import Fault
from mechsolve.model.fields import Place
from mechsolve.model.forces import Force
from mechsolve.model.interfaces import Load, resultant
from mechsolve.model.joints import Slider


def joint_force(derivation: Derivation, body: str) -> Vec:
    """With friction, and without the drive."""
    free = derivation.newton_euler.free_bodies[body]
    return resultant(free.joint_loads("reaction", "friction"))


def contact_force(derivation: Derivation, body: str, stem: str) -> Symbol | None:
    """`body` may also be the key of an element that rubs."""
    if body not in derivation.mechanism.bodies:
        return derivation.names.frictions.get(body) if stem == "f" else None
    reactions = derivation.newton_euler.free_bodies[body].reactions
    found = next((name for name, reaction in reactions.items() if reaction.stem == stem), None)
    return derivation.names.frictions.get(body, found) if stem == "f" else found


def link_tension(derivation: Derivation, name: str) -> Sum | None:
    """The pull along a rod or pendulum at the pin that holds its start."""
    if not is_pinned_rod(derivation.mechanism, name):
        return None
    return size(Tension(subject=name).formula(ByFreeBodies(derivation)))


class ByFreeBodies:
    """The `Mechanics` of Newton and Euler. A force may be a letter of the free-body diagrams."""

    def __init__(self, derivation: Derivation) -> None:
        self.derivation, self.mechanism = derivation, derivation.mechanism
        self.kinematics = derivation.newton_euler.movement

    def position(self, place: Place) -> Vec:
        return self.kinematics.position(place)

    def velocity(self, place: Place) -> Vec:
        return self.kinematics.velocity(place)

    def acceleration(self, place: Place) -> Vec:
        return self.kinematics.acceleration(place)

    def angle(self, body: str) -> Sum:
        return self.kinematics.turns[body].angle

    def omega(self, body: str) -> Sum:
        return self.kinematics.turns[body].omega

    def alpha(self, body: str) -> Sum:
        return self.kinematics.turns[body].alpha

    def joint_force(self, body: str) -> Vec:
        return joint_force(self.derivation, body)

    def contact_force(self, body: str, stem: str) -> Sum | None:
        name = contact_force(self.derivation, body, stem)
        return None if name is None else Sum.of(name)

    def constraint_force(self, index: int) -> list[Sum]:
        counts = [len(constraint.equations) for constraint in self.mechanism.constraints]
        own = self.derivation.names.tensions[sum(counts[:index]) : sum(counts[: index + 1])]
        return list(map(Sum.of, own))

    def drive(self, q: Symbol) -> Sum:
        return Sum.of(self.derivation.names.drives[q])

    _floor_moment = staticmethod(floor_moment)

    def footing(self, name: str) -> Footing:
        body = self.mechanism.bodies[name]
        if (edge := base(self.mechanism, body)) is None:
            hint = "give a `block` its `width` and `height`, and put it on a `slider` that faces up"
            raise Fault(f'"{name}" has no base on which it stands', hint)
        assert isinstance(body.joint, Slider)
        if body.joint.coordinate in self.mechanism.motion:
            hint = "put it on a driven body or a support, or move it by a force"
            raise Fault(f'it is open at what height "{name}" is driven', hint)
        axis, up = (
            Vec.unit(own - body.joint.tilt()) for own in (body.joint.axis, body.joint.normal())
        )
        moment = self._floor_moment(self.derivation, body, (edge[0] + edge[1]) * HALF)
        return Footing(HALF * hold((edge[1] - edge[0]).cross(up)), moment * axis.cross(up))

    def slip(self, element: Constraint | Force) -> Slip:
        if isinstance(element, Cable):
            (tension,) = self.constraint_force(self.mechanism.constraints.index(element))
            return Slip(tension, ZERO, element.slip_speed or ZERO, ZERO)
        (own,) = (own for own in self.derivation.friction_contacts if own.element is element)
        limit = own.mu_static * Sum.of(Magnitude(own.pressure.expr))
        return Slip(Sum.of(own.force), limit, own.speed, own.acceleration)

    def loads_of(self, element: Constraint | Force) -> list[Load]:
        """As the free bodies have them."""
        free_bodies = self.derivation.newton_euler.free_bodies.values()
        return [load for free in free_bodies for load in free.loads if load.source is element]

    def loads(self, force: Force) -> list[Load]:
        return force.loads(self.kinematics)

    def effort(self, force: Force) -> Sum:
        return self.loads(force)[0].magnitude

    def potential(self, force: Force) -> Sum:
        return force.potential(self.derivation.lagrange.configuration)


class ByMultipliers(ByFreeBodies):
    """For a tree's second opinion: the joints' forces and the drives are Lagrange's."""

    _floor_moment = staticmethod(floor_moment_by_virtual_work)

    @cached_property
    def _through_joints(self) -> dict[str, Vec]:
        return joint_forces(self.derivation.lagrange, self.derivation.names)

    def joint_force(self, body: str) -> Vec:
        drives = self.derivation.newton_euler.free_bodies[body].joint_loads("drive")
        return self._through_joints[body] - resultant(drives)

    def drive(self, q: Symbol) -> Sum:
        row, name = self.derivation.lagrange.rows[q].equation, self.derivation.names.drives[q]
        return -row.residual.at_zero([name]) / row.residual.diff(name)

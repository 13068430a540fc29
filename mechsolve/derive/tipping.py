"""Where the normal force acts under a block that stands on a surface, by each method."""

from sympy import Symbol

from mechsolve.algebra.rates import dot, with_rates
from mechsolve.algebra.sums import ZERO, Sum, hold, symbol, total
from mechsolve.algebra.tidy import tidy
from mechsolve.algebra.vectors import Vec
from mechsolve.derive.derivation import Derivation
from mechsolve.derive.lagrange.configuration import Configuration
from mechsolve.derive.lagrange.equations import all_efforts, constraint_works, potential_energies
from mechsolve.model.mechanism import Body, Mechanism

_TILT = symbol("_tilt")


def _carried(mechanism: Mechanism, body: Body) -> list[Body]:
    return [own for own in mechanism.bodies.values() if body.name in mechanism.lineage(own.name)]


def _turned(vector: Vec, angle: Sum) -> Vec:
    return Vec((size, own + angle) for size, own in vector)


def moments(derivation: Derivation, body: Body, spot: Vec) -> tuple[Sum, Sum]:
    """About a spot of the base: of the loads but for the floor's, and of the inertia terms.

    They are of the block with all that it carries. `spot` is from its point `at`, in its frame.
    """
    method, movement = derivation.newton_euler, derivation.newton_euler.movement
    carried = _carried(derivation.mechanism, body)
    held = method.free_bodies[body.name].joint_loads("reaction", "friction")
    loads = [load for own in carried for load in method.free_bodies[own.name].loads]
    pivot = movement.position(body.anchor) + _turned(spot, movement.angle(body.name))
    inertia = total(
        hold(own.shape.inertia) * movement.turns[own.name].alpha
        + (movement.position(own.com) - pivot).cross(movement.acceleration(own.com))
        * hold(own.shape.mass)
        for own in carried
    )
    return total(load.moment(pivot) for load in loads if load not in held), inertia


def floor_moment(derivation: Derivation, body: Body, spot: Vec) -> Sum:
    """Counter-clockwise about the spot: what the floor must supply."""
    loads, inertia = moments(derivation, body, spot)
    return tidy(inertia - loads)


class _Tilted(Configuration):
    """With the block, and all that it carries, free to turn a little about a spot of its base."""

    def __init__(self, mechanism: Mechanism, body: Body, spot: Vec) -> None:
        super().__init__(mechanism)
        pivot = self.position(body.anchor) + _turned(spot, self.angle(body.name))
        for own in _carried(mechanism, body):
            self._origins[own.name] = pivot + _turned(
                self._origins[own.name] - pivot, Sum.of(_TILT)
            )
            self._angles[own.name] += _TILT

    def _coordinates(self) -> list[Symbol]:
        return [*self.mechanism.coordinates, _TILT]


def floor_moment_by_virtual_work(derivation: Derivation, body: Body, spot: Vec) -> Sum:
    """The same, as the multiplier that keeps the block from tilting."""
    mechanism, names, upright = (
        derivation.mechanism,
        derivation.names,
        derivation.lagrange.configuration,
    )
    system = _Tilted(names.mechanism, body, spot)
    works = [own.work for own in all_efforts(system, names)] + constraint_works(system, names)
    moment = total(own.value for own in potential_energies(system)).diff(_TILT)
    moment -= total(work.effort * work.speed.diff(dot(_TILT)) for work in works)
    for own in _carried(mechanism, body):
        place, gain = system.position(own.com), upright.acceleration(own.com)
        moment += own.shape.mass * (gain.x * place.x.diff(_TILT) + gain.y * place.y.diff(_TILT))
        moment += own.shape.inertia * upright.rate(upright.rate(upright.angle(own.name)))
    return moment.subs(dict.fromkeys(with_rates([_TILT]), ZERO))

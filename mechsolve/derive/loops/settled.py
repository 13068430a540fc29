"""The free bodies as they are on one assembly, without the terms that are always zero there."""

from collections.abc import Mapping
from dataclasses import replace

from sympy import Symbol

from mechsolve.algebra.steps import Equation
from mechsolve.algebra.sums import Sum
from mechsolve.algebra.tidy import tidy
from mechsolve.derive.derivation import Derivation
from mechsolve.derive.newton_euler.free_bodies import Balance
from mechsolve.derive.newton_euler.movement import Leg, RelativeKinematics
from mechsolve.model.fields import Place
from mechsolve.model.interfaces import Turn
from mechsolve.model.mechanism import Mechanism


class _SettledMovement(RelativeKinematics):
    def __init__(self, mechanism: Mechanism, zeros: Mapping[Symbol, Sum]) -> None:
        self._zeros = zeros
        super().__init__(mechanism)
        self.turns = {name: self._turn(turn) for name, turn in self.turns.items()}

    def _turn(self, turn: Turn) -> Turn:
        return Turn(turn.angle, turn.omega.subs(self._zeros), turn.alpha.subs(self._zeros))

    def legs(self, place: Place) -> list[Leg]:
        return [
            leg._replace(
                frame=self._turn(leg.frame),
                velocity=leg.velocity.subs(self._zeros),
                acceleration=leg.acceleration.subs(self._zeros),
            )
            for leg in super().legs(place)
        ]


def settled(tree: Derivation, constant: Mapping[Symbol, Sum]) -> Derivation:
    def balance(old: Balance) -> Balance:
        lhs, rhs = (tidy(side.subs(constant)) for side in (old.equation.lhs, old.equation.rhs))
        changed = old.equation.residual.has(constant)
        return replace(old, equation=Equation(lhs, rhs)) if changed else old

    method, coordinates = tree.newton_euler, tree.mechanism.coordinates
    rates = {name: zero for name, zero in constant.items() if name not in coordinates}
    bodies = {
        name: replace(free, balances=tuple(map(balance, free.balances)))
        for name, free in method.free_bodies.items()
    }
    movement = _SettledMovement(tree.mechanism, rates)
    return replace(tree, newton_euler=replace(method, movement=movement, free_bodies=bodies))

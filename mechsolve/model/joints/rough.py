"""What a joint with Coulomb friction adds."""

from abc import abstractmethod
from collections.abc import Callable
from typing import Self

from mechsolve.algebra.sums import ZERO, Sum
from mechsolve.model.faults import Fault
from mechsolve.model.interfaces import Reaction, Turn
from mechsolve.model.joints.base import Joint, Size
from mechsolve.model.rubbing import Kinetic, Static
from mechsolve.model.shapes import Shape


class Rough(Joint):
    """The force is μ|N| against the slip. At rest, the contact sticks while μ_s|N| suffices."""

    friction: Kinetic | None = None
    static_friction: Static | None = None

    @property
    def holding(self) -> Sum:
        """The coefficient at rest."""
        return self.static_friction or self.friction or ZERO

    def settled(self, body: Shape, number: Callable[[Sum], float]) -> Self:
        if self.static_friction is not None and not self.friction:
            hint = "add `friction`, the coefficient while it slides; alone, that serves for both"
            raise Fault("`static_friction` needs `friction`", hint, ("static_friction",))
        return super().settled(body, number)

    def sizes(self, body: Shape) -> list[Size]:
        if self.static_friction is None:
            return []
        message = "the static coefficient of friction is less than the kinetic one"
        fault = Fault(message, "`friction` is the kinetic one", ("static_friction",))
        return [Size(self.static_friction - self.friction, fault, may_vanish=True)]

    # Lagrange's side

    @abstractmethod
    def slip(self, body: Shape) -> Sum:
        """The speed at which the two surfaces rub."""

    # Newton and Euler's side

    @abstractmethod
    def unit_friction(self, parent: Turn, body: Shape) -> Reaction:
        """Friction, positive where it resists a positive slip."""

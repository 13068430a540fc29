"""What every joint has."""

from abc import abstractmethod
from collections.abc import Callable
from typing import ClassVar, NamedTuple, Self

from pydantic import StrictBool
from sympy import Symbol

from mechsolve.algebra.rates import ddot, dot
from mechsolve.algebra.sums import ONE, Sum
from mechsolve.model.dimensions import Dimension
from mechsolve.model.faults import Fault
from mechsolve.model.fields import Element, Point, worked_out
from mechsolve.model.interfaces import Pose, Reaction, Support, Travel, Turn
from mechsolve.model.shapes import Shape

COUPLE = Reaction("C", couple=ONE)
Flag = StrictBool


class Freedom(NamedTuple):
    coordinate: Symbol
    dimension: Dimension


class Size(NamedTuple):
    """What cannot be negative in a real joint, and the fault if it is."""

    value: Sum
    fault: Fault
    may_vanish: bool = False


class Joint(Element):
    """Holds the body's point `at` to the parent's point `to`."""

    kind: ClassVar[str]
    to: Point
    at: str = ""
    facing: int = worked_out(1)  # -1 turns round the normal force of a guide or a wire

    @abstractmethod
    def freedoms(self) -> tuple[Freedom, ...]: ...

    def settled(self, body: Shape, number: Callable[[Sum], float]) -> Self:
        """The joint with its `worked_out` fields set. Raises a Fault if it cannot hold the body."""
        return self

    def sizes(self, body: Shape) -> list[Size]:
        return []

    # Lagrange's side

    @abstractmethod
    def pose(self, parent_angle: Sum, body: Shape) -> Pose: ...

    # Newton and Euler's side

    @abstractmethod
    def travel(self, parent: Turn, body: Shape) -> Travel: ...

    @abstractmethod
    def support(self, parent: Turn, body: Shape) -> Support: ...

    @abstractmethod
    def drives(self, parent: Turn, body: Shape) -> tuple[Reaction, ...]:
        """For each freedom, the load that does unit work when it alone grows by one."""

    def couples_parent(self) -> bool:
        """Whether a couple on the body reacts on the parent, and not on the ground."""
        return True


def three_orders(coordinate: Symbol, factor: Sum | int = 1) -> tuple[Sum, Sum, Sum]:
    """A multiple of a coordinate, with its two rates."""
    q, speed, acceleration = map(Sum.of, (coordinate, dot(coordinate), ddot(coordinate)))
    return q * factor, speed * factor, acceleration * factor

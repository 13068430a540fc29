"""What every constraint has."""

from __future__ import annotations

from abc import abstractmethod
from typing import ClassVar

from sympy import Symbol

from mechsolve.algebra.sums import ZERO, Sum
from mechsolve.model.dimensions import Dimension
from mechsolve.model.fields import Element, Name, Place, worked_out
from mechsolve.model.interfaces import Configuration, Load, RelativeKinematics, Travel, Turn


class Constraint(Element):
    """An entry of [[constraints]]. It amounts to one or two scalar equations, its `equations`."""

    kind: ClassVar[str]
    name: Name | None = None

    @property
    @abstractmethod
    def equations(self) -> tuple[ConstraintEquation, ...]: ...


class ConstraintEquation(Constraint):
    """Removes one freedom, with one force."""

    stem: ClassVar[str]  # the letter for its force

    @property
    def equations(self) -> tuple[ConstraintEquation, ...]:
        return (self,)

    # Lagrange's side

    @abstractmethod
    def violation(self, system: Configuration) -> Sum:
        """The length that must stay 0. The force does work -force × d(violation)."""

    # Newton and Euler's side

    @abstractmethod
    def loads(self, system: RelativeKinematics, force: Sum) -> list[Load]: ...


class Coupling(ConstraintEquation):
    """A cord or a mesh: one scalar equation between the travels of its two sides."""

    phase: Sum = worked_out(ZERO)  # its violation where an event made it take hold

    @abstractmethod
    def slip(self, system: RelativeKinematics) -> Sum:
        """How far the two sides would have moved apart; it must stay 0."""


class Closure(Constraint):
    """Closes a vector loop: the way to one point, and then the bridge, lead to the other.

    A bridge has a coordinate of its own, `extra`: a distance along a slot, or a link's angle.
    Only Newton and Euler's side uses it.
    """

    extra_kind: ClassVar[tuple[str, Dimension] | None] = None  # its letter and its dimension
    extra: Symbol | None = worked_out(None)

    @property
    @abstractmethod
    def ends(self) -> tuple[Place, Place]:
        """Where the bridge starts, and where it ends."""

    def oriented(self, gap: complex) -> Closure:
        """With `extra` measured as suits the assembled pose, in which the bridge is `gap`."""
        return self

    def bridge(self, frame: Turn) -> Travel:
        """`frame` is that of the body on which it starts."""
        return Travel(frame, frame)

    def measured(self, gap: complex, frame: float, values: dict[Symbol, float]) -> float:
        """The value of `extra`, given the bridge as a vector and the angle of that frame."""
        return 0.0

"""What every route offers to a kind of quantity: formulae, numbers found apart, and names."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from sympy import Symbol

from mechsolve.algebra.sums import Sum
from mechsolve.algebra.vectors import Vec
from mechsolve.model.fields import Place, Rim
from mechsolve.model.interfaces import Load, RelativeKinematics

if TYPE_CHECKING:
    from mechsolve.model.constraints import Constraint
    from mechsolve.model.forces import Force, Spring, TorsionSpring
    from mechsolve.model.mechanism import Mechanism
    from mechsolve.model.rubbing import Rubbing


class Mechanics(Protocol):
    """Formulae that hold in any state. On the numeric route each is a symbol that it can read."""

    @property
    def mechanism(self) -> Mechanism: ...

    @property
    def kinematics(self) -> RelativeKinematics:
        """In the joints' coordinates, on every route."""

    def position(self, place: Place) -> Vec: ...
    def velocity(self, place: Place) -> Vec: ...
    def acceleration(self, place: Place) -> Vec: ...
    def angle(self, body: str) -> Sum: ...
    def omega(self, body: str) -> Sum: ...
    def alpha(self, body: str) -> Sum: ...

    def joint_force(self, body: str) -> Vec:
        """What the body gets through its own joint, with friction and without the drive."""

    def contact_force(self, body: str, stem: str) -> Sum | None:
        """Its part "N" or "f", if the joint has one; or "N" of the terrain under a wheel."""

    def constraint_force(self, index: int) -> Sequence[Sum]:
        """One for each of the constraint's equations."""

    def drive(self, q: Symbol) -> Sum: ...

    def loads(self, force: Force) -> list[Load]:
        """What an entry of [[forces]] puts on the bodies."""

    def effort(self, force: Force) -> Sum:
        """The tension or the torque in it."""

    def potential(self, force: Force) -> Sum: ...


class ContactForce(NamedTuple):
    normal: float
    friction: float


class Observed(Protocol):
    """One instant in numbers, as the second method has it. A vector is x + iy."""

    total: float | complex  # what a quantity that is `OverTime` has accrued by then

    @property
    def mechanism(self) -> Mechanism: ...

    @property
    def forces(self) -> Mechanics:
        """The second method's formulae."""

    def number(self, value: Sum) -> float:
        """Of any expression in the parameters, time and the state, such as a mass."""

    def position(self, place: Place) -> complex: ...
    def velocity(self, place: Place) -> complex: ...
    def acceleration(self, place: Place) -> complex: ...
    def angle(self, body: str) -> float: ...
    def omega(self, body: str) -> float: ...
    def alpha(self, body: str) -> float: ...
    def joint_force(self, body: str) -> complex: ...
    def contact_force(self, body: str) -> ContactForce: ...
    def constraint_force(self, index: int) -> Sequence[float]: ...
    def drive(self, q: Symbol) -> float: ...
    def effort(self, force: Force) -> float: ...
    def potential(self, force: Force) -> float: ...
    def extension(self, spring: Spring | TorsionSpring) -> float: ...
    def displacement(self, end: Place | Rim, along: Sum) -> float: ...

    def power(self, element: Force | Constraint, on: str | None) -> float:
        """That it gives to one body, or to all."""

    def friction_power(self, element: Rubbing, on: str | None) -> float: ...

    def virtually(self, velocity: complex, omega: float) -> Observed:
        """With the same forces, but all bodies moving as one, at this velocity at the origin."""

    def moved_to(self, coordinates: Mapping[Symbol, Sum]) -> Observed:
        """In another pose, of which only the geometry is known."""


class Wording(Protocol):
    """A page. What it returns is for a phrase's arguments."""

    mechanism: Mechanism

    def noun(self, body: str) -> Any: ...
    def point(self, place: Place) -> Any: ...
    def moving(self, place: Place) -> Any: ...
    def name(self, symbol: Symbol) -> Any: ...
    def mention(self, checked: Sum) -> Any: ...


class Marks(Protocol):
    """A page's subscripts. One may be empty."""

    mechanism: Mechanism

    def of_point(self, place: Place) -> str: ...
    def of_body(self, body: str) -> str: ...
    def of_joint(self, body: str) -> str: ...

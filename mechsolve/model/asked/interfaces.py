"""What every route offers to a kind of quantity: formulae, numbers found apart, and names."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from sympy import Symbol

from mechsolve.algebra.sums import Sum
from mechsolve.algebra.vectors import Vec
from mechsolve.model.fields import Place
from mechsolve.model.interfaces import Load

if TYPE_CHECKING:
    from mechsolve.model.forces import Force
    from mechsolve.model.mechanism import Mechanism


class Mechanics(Protocol):
    """Formulae that hold in any state. On the numeric route each is a symbol that it can read."""

    @property
    def mechanism(self) -> Mechanism: ...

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


class ContactForce(NamedTuple):
    normal: float
    friction: float


class Observed(Protocol):
    """One instant in numbers, as the second method has it. A vector is x + iy."""

    total: float | complex  # what a quantity that is `OverTime` has accrued by then

    @property
    def mechanism(self) -> Mechanism: ...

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


class Wording(Protocol):
    """A page. What it returns is for a phrase's arguments."""

    mechanism: Mechanism

    def noun(self, body: str) -> Any: ...
    def moving(self, place: Place) -> Any: ...
    def name(self, symbol: Symbol) -> Any: ...
    def mention(self, checked: Sum) -> Any: ...


class Marks(Protocol):
    """A page's subscripts. One may be empty."""

    def of_point(self, place: Place) -> str: ...
    def of_body(self, body: str) -> str: ...
    def of_joint(self, body: str) -> str: ...

"""Dry friction that belongs to no joint's guide: at a contact, on a band's drum or in a pin."""

from abc import abstractmethod
from typing import TYPE_CHECKING, Annotated, Any, ClassVar

from mechsolve.algebra.sums import Sum
from mechsolve.model import dimensions as dim
from mechsolve.model.dimensions import Dimension
from mechsolve.model.faults import Fault, KeyPath
from mechsolve.model.fields import Element, Name, value, worked_out
from mechsolve.model.interfaces import Configuration, Load, RelativeKinematics

if TYPE_CHECKING:
    from mechsolve.model.mechanism import Mechanism

Kinetic = Annotated[Sum, value(dim.NUMBER, "coefficient of friction", "mu", non_negative=True)]
Static = Annotated[Sum, value(dim.NUMBER, "static friction", "mu_s", non_negative=True)]


class Rubbing(Element):
    """Its friction is a coefficient times a pressure, against the slip. At rest it may be less."""

    friction_dimension: ClassVar[Dimension] = dim.FORCE
    name: Name | None = None
    friction: Kinetic | None = None
    static_friction: Static | None = None
    path: KeyPath = worked_out(())  # of its entry in the file

    def model_post_init(self, context: Any) -> None:
        if self.static_friction is not None and not self.friction:
            hint = "add `friction`, the coefficient while it slides; alone, that serves for both"
            raise Fault("`static_friction` needs `friction`", hint, ("static_friction",))

    @property
    def key(self) -> str:
        """It stands where a rough joint has its body's name."""
        return "{}[{}]".format(*self.path)

    @property
    def is_rough(self) -> bool:
        return bool(self.friction)

    @property
    @abstractmethod
    def rubbed(self) -> str:
        """The body of which a page says that it sticks or slips."""

    def coefficient(self, mu: Sum) -> Sum:
        """The friction per unit of pressure."""
        return mu

    @property
    def coefficients(self) -> tuple[Sum, Sum]:
        """While it slips, and at rest."""
        kinetic = self.friction or Sum.of(1)
        return self.coefficient(kinetic), self.coefficient(self.static_friction or kinetic)

    # Lagrange's side

    @abstractmethod
    def rubbing_speed(self, system: Configuration) -> Sum:
        """The friction's power is minus itself times this."""

    # Newton and Euler's side

    @abstractmethod
    def friction_loads(self, system: RelativeKinematics, friction: Sum) -> list[Load]: ...


def rubbing_in(mechanism: "Mechanism") -> list[Rubbing]:
    """The contacts, smooth ones too; the bands; and the rough pins."""
    return [own for own in (*mechanism.constraints, *mechanism.forces) if isinstance(own, Rubbing)]

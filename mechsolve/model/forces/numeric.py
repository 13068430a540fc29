"""Forces that have no closed form to derive with: a wheel on a terrain, and a track."""

from typing import Annotated, Any

from pydantic import BeforeValidator

from mechsolve.algebra.sums import ZERO, Sum
from mechsolve.model import dimensions as dim
from mechsolve.model.faults import Fault
from mechsolve.model.fields import BodyName, Law, law_of, value
from mechsolve.model.forces.base import Force
from mechsolve.model.interfaces import Configuration, Load, RelativeKinematics

Stiffness = Annotated[Sum, value(dim.STIFFNESS, "stiffness", "k", positive=True)]


def _one_or_more(raw: object) -> object:
    names = raw if isinstance(raw, list) else [raw]
    if not names or len(set(map(str, names))) < len(names):
        raise Fault("each wheel must be named once", 'list them, as in ["front", "rear"]')
    return names


Wheels = Annotated[tuple[BodyName, ...], BeforeValidator(_one_or_more)]


class NumericForce(Force):
    """It acts on round bodies, and sends its mechanism to the partitioning engine."""

    wheels: Wheels

    def _refusal(self) -> Fault:
        hint = "give every symbol a value: this problem is solved numerically"
        return Fault(f"a {self.kind} has no symbolic form", hint, ("forces",))

    def potential(self, system: Configuration) -> Sum:
        raise self._refusal()

    def loads(self, system: RelativeKinematics) -> list[Load]:
        raise self._refusal()


class Contact(NumericForce):
    """The ground y = profile(x) pushes each wheel that sinks into it by δ, and never pulls.

    N = k δ (1 + dissipation × δ'), after Hunt and Crossley; the traction is μ N tanh(v / slip).
    """

    kind = "contact"
    profile: Annotated[Law, law_of("x", dim.LENGTH, dim.LENGTH)]
    stiffness: Stiffness
    dissipation: Annotated[Sum, value(dim.SPEED**-1, "dissipation", "chi", non_negative=True)] = (
        ZERO
    )
    friction: Annotated[Sum, value(dim.NUMBER, "friction", "mu", non_negative=True)] = ZERO
    slip: Annotated[Sum, value(dim.SPEED, "slip speed", "v_s", positive=True)] | None = None

    def model_post_init(self, context: Any) -> None:
        if self.friction and self.slip is None:
            hint = 'add the slip speed over which it builds up, such as slip = "0.2 m/s"'
            raise Fault("a contact's friction needs `slip`", hint, ("friction",))


class Track(NumericForce):
    """A light elastic band round the outside of the wheels, in their order, that does not slip.

    Each straight span has the tension `tension` + k e + c e' at the stretch e, or else is slack.
    """

    kind = "track"
    stiffness: Stiffness
    damping: Annotated[Sum, value(dim.DAMPING, "damping", "c", non_negative=True)] = ZERO
    tension: Annotated[Sum, value(dim.FORCE, "tension", "T_0", non_negative=True)] = ZERO

    def model_post_init(self, context: Any) -> None:
        if len(self.wheels) < 2:
            hint = "list them in their order round the track"
            raise Fault("a track needs two wheels or more", hint, ("wheels",))

    @property
    def spans(self) -> list[tuple[str, str]]:
        return list(zip(self.wheels, (*self.wheels[1:], self.wheels[0]), strict=True))

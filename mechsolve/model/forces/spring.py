"""A spring, linear or not."""

from typing import Annotated, Any

from mechsolve.algebra.sums import HALF, ZERO, Sum, hold
from mechsolve.algebra.tidy import tidy
from mechsolve.model import dimensions as dim
from mechsolve.model.faults import Fault
from mechsolve.model.fields import Law, Varies, law_of, value
from mechsolve.model.forces.base import Connector, integral, one_of, preload
from mechsolve.model.interfaces import Configuration, Load, RelativeKinematics


class Spring(Connector):
    kind = "spring"
    stiffness: (
        Annotated[Sum, value(dim.STIFFNESS, "stiffness", "k", varies=Varies.WITH_TIME)] | None
    ) = None
    law: Annotated[Law, law_of("s", dim.LENGTH, dim.FORCE)] | None = None
    length: (
        Annotated[
            Sum,
            value(dim.LENGTH, "natural length", "l_0", varies=Varies.WITH_TIME, non_negative=True),
        ]
        | None
    ) = None
    stretch: Annotated[Sum, preload(dim.LENGTH, "stretch", "delta")] = ZERO

    def model_post_init(self, context: Any) -> None:
        super().model_post_init(context)
        one_of(stiffness=self.stiffness, law=self.law)
        if (self.length is None) == (self.along is None):
            raise Fault(
                "a spring needs either `length` or `along`",
                "give its natural `length` if it runs from point to point, "
                'or a direction that it keeps, such as along = "right"',
            )
        if self.stretch and self.along is None:
            hint = "the natural `length` already fixes the stretch"
            raise Fault("`stretch` goes only with `along`", hint, ("stretch",))

    def potential(self, system: Configuration) -> Sum:
        if self.along is None:
            extension = self.span(system) - (self.length or ZERO)
        else:
            first, second = (system.displacement(end, self.along) for end in self.between)
            extension = second - first + self.stretch
        held = hold(tidy(extension))
        if self.law:
            return integral(self.law)(held)
        return HALF * hold(self.stiffness or ZERO) * held**2

    def extension(self, system: RelativeKinematics) -> Sum:
        if self.along is None:
            return self.span(system) - (self.length or ZERO)
        first, second = self.between
        moved = system.moved_along(second, self.along) - system.moved_along(first, self.along)
        return tidy(moved + self.stretch)

    def loads(self, system: RelativeKinematics) -> list[Load]:
        extension = hold(self.extension(system))
        tension = self.law(extension) if self.law else hold(self.stiffness or ZERO) * extension
        return self.pulls(system, tension, "spring")

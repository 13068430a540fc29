"""A spring, linear or not."""

from typing import Annotated, Any

from pydantic import Field, model_validator

from mechsolve.algebra.functions import Smaller
from mechsolve.algebra.sums import HALF, ZERO, Sum, hold, symbol
from mechsolve.algebra.tidy import tidy
from mechsolve.model import dimensions as dim
from mechsolve.model.faults import Fault
from mechsolve.model.fields import GROUND, Law, Slot, Varies, law_of, value, worked_out
from mechsolve.model.forces.base import Connector, integral, one_of, preload
from mechsolve.model.forces.combinations import Combined, stiffness_of
from mechsolve.model.interfaces import Configuration, Load, RelativeKinematics
from mechsolve.model.poses import AtPose

_STIFFNESS = Slot(dim.STIFFNESS, "stiffness", "k", Varies.WITH_TIME)


class Spring(Connector, Combined):
    kind = "spring"
    slot = _STIFFNESS
    stiffness: Annotated[Sum, stiffness_of(_STIFFNESS)] | None = None
    law: Annotated[Law, law_of("s", dim.LENGTH, dim.FORCE)] | None = None
    length: (
        Annotated[
            Sum,
            value(dim.LENGTH, "natural length", "l_0", varies=Varies.WITH_TIME, non_negative=True),
        ]
        | None
    ) = None
    stretch: Annotated[Sum, preload(dim.LENGTH, "stretch", "delta")] = ZERO
    # With a pose, the file's `stretch` or `force` holds there, and the rest is worked out.
    pose: AtPose | None = Field(None, alias="at")
    force: Annotated[Sum, value(dim.FORCE, "tension", "F_s")] | None = None
    fitted: Sum | None = worked_out(None)  # the extension in that pose
    # A bumper is met after this travel. It becomes a `law` that only pushes, and a `stretch`.
    clearance: Annotated[Sum, value(dim.LENGTH, "gap", "d", non_negative=True)] | None = Field(
        None, alias="gap"
    )

    @model_validator(mode="after")
    def _as_bumper(self) -> "Spring":
        if self.clearance is None or self.law:
            return self
        s = symbol("s_")
        law = Law(s, hold(self.stiffness or ZERO) * Sum.of(Smaller(s, 0)))
        ends = tuple(sorted(self.between, key=lambda end: end.body == GROUND))
        changes = {"law": law, "stiffness": None, "stretch": self.clearance, "between": ends}
        return self.model_copy(update=changes)

    def model_post_init(self, context: Any) -> None:
        super().model_post_init(context)
        one_of(stiffness=self.stiffness, law=self.law)
        others = self.law or self.length or self.stretch or self.pose or self.combination
        if self.clearance is not None and (others or self.along is None):
            hint = "give it only one `stiffness`, and as `along` the way that the body comes"
            raise Fault("a spring with a `gap` is a linear bumper", hint, ("gap",))
        if self.force is not None and (self.pose is None or self.law or self.stretch):
            hint = 'give it a `stiffness` and no `stretch`, and say where, as in at = "start"'
            raise Fault("`force` is a linear spring's tension in a pose", hint, ("force",))
        if self.pose is not None:
            if self.length is not None:
                hint = "remove `length`, which follows from the stretch there; or remove `at`"
                raise Fault("a spring has `length` or `at`, not both", hint, ("at",))
            return
        if (self.length is None) == (self.along is None):
            raise Fault(
                "a spring needs either `length` or `along`",
                "give its natural `length` if it runs from point to point, "
                'or a direction that it keeps, such as along = "right"; '
                'or where it is unstretched, as in stretch = 0, at = "start"',
            )
        if self.stretch and self.along is None:
            hint = "the natural `length` already fixes the stretch"
            raise Fault("`stretch` goes only with `along`", hint, ("stretch",))

    def as_stated(self) -> dict[str, Any]:
        return dict(self) | ({} if self.pose is None else {"length": None, "stretch": ZERO})

    @property
    def stated_extension(self) -> Sum:
        """In its `pose`."""
        if self.force is not None and self.stiffness:
            return hold(self.force) / hold(self.stiffness)
        return self.stretch if self.fitted is None else self.fitted

    def spread(self, system: Configuration) -> Sum:
        """Its length; or along a fixed direction, how far its ends have moved apart."""
        if self.along is None:
            return self.span(system)
        first, second = (system.displacement(end, self.along) for end in self.between)
        return second - first

    def stretched(self, system: Configuration) -> Sum:
        return self.spread(system) + self.stretch - (self.length or ZERO)

    def potential(self, system: Configuration) -> Sum:
        held = hold(tidy(self.stretched(system)))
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

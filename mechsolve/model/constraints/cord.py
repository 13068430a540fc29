"""One cord over any number of light pulleys: one tension, and one length."""

from collections.abc import Mapping
from enum import StrEnum, auto
from typing import Annotated, Any, NamedTuple

from pydantic import Field, SkipValidation, model_validator
from sympy import Symbol

from mechsolve.algebra.rates import TIME
from mechsolve.algebra.sums import ZERO, Sum, total
from mechsolve.algebra.vectors import Vec
from mechsolve.model import dimensions as dim
from mechsolve.model.constraints.base import Coupling
from mechsolve.model.contacts import MayLetGo
from mechsolve.model.faults import Fault
from mechsolve.model.fields import (
    GROUND,
    Direction,
    Element,
    End,
    Place,
    Point,
    Rim,
    Varies,
    value,
    worked_out,
)
from mechsolve.model.forces.base import one_of
from mechsolve.model.interfaces import Configuration, Geometry, Load, RelativeKinematics

MOST_STOPS = 16


class Wrap(StrEnum):
    OVER = auto()
    UNDER = auto()
    AROUND = auto()


class Stop(Element):
    """An end of a cord, or a pulley on its way."""

    at: End | None = None
    over: Point | None = None
    under: Point | None = None
    around: Point | None = None
    toward: Direction | None = None  # in which the cord leaves a body
    # A free end is pulled by a force or drawn at a speed, in a direction.
    force: (
        Annotated[Sum, value(dim.FORCE, "force", "P", varies=Varies.WITH_TIME, loose_literals=True)]
        | None
    ) = None
    speed: (
        Annotated[
            Sum, value(dim.SPEED, "speed", "v_0", varies=Varies.WITH_TIME, loose_literals=True)
        ]
        | None
    ) = None
    direction: Direction | None = None

    @model_validator(mode="before")
    @classmethod
    def _plain_end(cls, raw: Any) -> Any:
        if isinstance(raw, dict) and "rim" in raw:
            rim = {key: own for key, own in raw.items() if key != "toward"}
            return {key: own for key, own in raw.items() if key == "toward"} | {"at": rim}
        return raw if isinstance(raw, dict) else {"at": raw}

    def model_post_init(self, context: Any) -> None:
        keys = ("at", *Wrap, "force", "speed")
        one_of(**{key: getattr(self, key) for key in keys})
        if self.direction is not None and not self.is_free:
            raise Fault("only a free end has a `direction`", "use `toward`", ("direction",))
        if self.toward is not None and (self.is_free or self.place.body == GROUND):
            hint = "put it on the body that the span pulls; a free end has a `direction`"
            raise Fault("`toward` belongs to a body", hint, ("toward",))

    @property
    def is_free(self) -> bool:
        return self.force is not None or self.speed is not None

    @property
    def wrap(self) -> Wrap | None:
        return next((own for own in Wrap if getattr(self, own)), None)

    @property
    def place(self) -> Place | Rim:
        found = self.at or self.over or self.under or self.around
        assert found, "a free end has been given a body by now"
        return found


class Span(NamedTuple):
    """A stretch whose length can change."""

    stop: int  # the place in the path at which it starts
    first: Place | Rim
    second: Place | Rim
    along: Sum | None  # from the first to the second; None if it runs from point to point

    def gap(self, system: Geometry) -> Vec:
        return system.position(Place(*self.second)) - system.position(Place(*self.first))


class Cord(Coupling, MayLetGo):
    kind = "cord"
    stem = "T"
    path: Annotated[tuple[Stop, ...], Field(min_length=2, max_length=MOST_STOPS)]
    spans: SkipValidation[tuple[Span, ...]] = worked_out(())
    # Where it is taut, if not where every coordinate is 0.
    taut_at: SkipValidation[tuple[tuple[Symbol, Sum], ...]] = worked_out(())
    taut_length: Sum = worked_out(ZERO)  # what is `spanned` there, once it is `measured`

    @property
    def between(self) -> tuple[Place | Rim, Place | Rim]:
        """The first and the last of the bodies that it joins."""
        places = [stop.place for stop in self.path]
        first, *others = [own for own in places if own.body != GROUND]
        others = [own for own in others if own.body != first.body]
        return first, others[-1] if others else Place(GROUND)

    def measured(self, system: RelativeKinematics, laws: Mapping[Symbol, Sum]) -> "Cord":
        """`laws` are the given functions of time."""
        start = dict(self.taut_at)
        if any(span.along is None for span in self.spans):
            start |= {name: law.at_zero([TIME]) for name, law in laws.items()}
        taut = system.at_datum(self.spanned(system).subs(start))
        return self.model_copy(update={"taut_length": taut})

    # Lagrange's side

    def violation(self, system: Configuration) -> Sum:
        lengths = (
            system.distance(span.gap(system))
            if span.along is None
            else system.displacement(span.second, span.along)
            - system.displacement(span.first, span.along)
            for span in self.spans
        )
        return total(lengths) - self.taut_length

    # Newton and Euler's side

    def spanned(self, system: RelativeKinematics) -> Sum:
        """The length of its path, less what is constant."""
        return total(
            system.distance(span.gap(system))
            if span.along is None
            else system.moved_along(span.second, span.along)
            - system.moved_along(span.first, span.along)
            for span in self.spans
        )

    def slip(self, system: RelativeKinematics) -> Sum:
        return self.spanned(system) - self.taut_length

    def loads(self, system: RelativeKinematics, force: Sum) -> list[Load]:
        found = []
        for span in self.spans:
            if span.along is None:
                gap = span.gap(system)
                line = gap.held() * system.distance(gap) ** -1
            else:
                line = Vec.unit(span.along)
            for end, sign in ((span.first, 1), (span.second, -1)):
                point = system.point_of(end, span.along or ZERO)
                found.append(
                    Load(end.body, force, line * sign, point, end, role="cable", span=span.stop)
                )
        return found

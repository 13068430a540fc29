"""What every part of a composite body has."""

from abc import abstractmethod
from collections.abc import Callable
from enum import IntEnum
from typing import Annotated, ClassVar

from pydantic import Field, StrictBool, StrictInt

from mechsolve.algebra.sums import ZERO, Sum, hold
from mechsolve.algebra.vectors import Vec
from mechsolve.model import dimensions as dim
from mechsolve.model.composite.regions import Region
from mechsolve.model.faults import Fault
from mechsolve.model.fields import Direction, Element, Pair, Text, value, worked_out
from mechsolve.model.shapes import ORIGIN, Gyration, Inertia

Number = Callable[[Sum], float]
Size = Annotated[Sum, value(dim.LENGTH, "length", "l", positive=True)]
MOST_COPIES = 360


class Extent(IntEnum):
    """The power of length in a part's size."""

    POINT = 0
    LINE = 1
    AREA = 2
    VOLUME = 3


SIZE_LETTERS = {Extent.POINT: "n", Extent.LINE: "L", Extent.AREA: "A", Extent.VOLUME: "V"}


class Part(Element):
    """Its origin lies `at` a point of the body's frame, and its x axis is turned by `angle`."""

    kind: ClassVar[str]
    at: Pair = ORIGIN
    angle: Direction = ZERO
    count: Annotated[StrictInt, Field(ge=1, le=MOST_COPIES)] = 1
    around: Pair | None = None  # the centre round which its copies are evenly spaced
    hole: StrictBool = False
    label: Text | None = None
    inertia: Inertia | None = None
    radius_of_gyration: Gyration | None = None
    # The mass of one copy; in a body that is given no mass, its size. A hole's is positive.
    amount: Sum = worked_out(ZERO)
    density: Sum | None = worked_out(None)  # where the amount follows from it

    def model_post_init(self, context: object) -> None:
        if self.around is not None and self.count < 2:
            raise Fault("`around` spaces several copies", "give their `count`", ("around",))
        if self.inertia is not None and self.radius_of_gyration is not None:
            raise Fault("only one of `inertia` and `radius_of_gyration` is needed", "remove one")

    # From the tables, in its own frame.

    @property
    @abstractmethod
    def extent(self) -> Extent: ...

    @property
    @abstractmethod
    def size(self) -> Sum:
        """Its length, area or volume."""

    @property
    def own_centroid(self) -> tuple[Sum, Sum]:
        return ORIGIN

    @property
    @abstractmethod
    def gyration_squared(self) -> Sum:
        """About the normal to the plane through its centroid."""

    @property
    def axial_gyration_squared(self) -> Sum | None:
        """About its own axis, if it is a solid of revolution."""
        return None

    @property
    def rim(self) -> Sum | None:
        """The radius of its edge, if that is a circle about its origin."""
        return None

    @abstractmethod
    def region(self, number: Number) -> Region: ...

    # In the body's frame.

    @property
    def heading(self) -> Sum:
        """Of its x axis."""
        return self.angle

    @property
    def copies(self) -> int:
        """A hole's count as negative."""
        return -self.count if self.hole else self.count

    @property
    def centroid(self) -> Vec:
        """Of the first copy."""
        return Vec.in_frame(self.at) + Vec.in_frame(self.own_centroid, self.heading)

    @property
    def centre(self) -> Vec:
        """Of all its copies together."""
        return self.centroid if self.around is None else Vec.in_frame(self.around)

    @property
    def own_inertia(self) -> Sum:
        """Of one copy, about its centroid."""
        if self.inertia is not None:
            return self.inertia
        given = self.radius_of_gyration
        return self.amount * (self.gyration_squared if given is None else hold(given) ** 2)

    def inertia_about(self, point: Vec) -> Sum:
        """Of all its copies, by the parallel-axis theorem."""
        arms = squared(self.centroid - self.centre) + squared(self.centre - point)
        return (self.own_inertia + self.amount * arms) * self.copies


def squared(arm: Vec) -> Sum:
    return arm.held().dot(arm.held())

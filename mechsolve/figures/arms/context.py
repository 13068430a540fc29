"""What every figure of one arm shares. The pose is chosen only when one is drawn."""

from collections.abc import Callable
from copy import copy
from functools import cache
from typing import TYPE_CHECKING, Protocol, Self

from mechsolve.algebra.sums import Sum
from mechsolve.document.figures import AsDrawn
from mechsolve.document.mathematics import Accent, Font, Math, Name, Script
from mechsolve.figures.labels import Labels, Page
from mechsolve.model.arm_vectors import LinkVector
from mechsolve.model.manipulator import Manipulator
from mechsolve.verify.arms.direct import Frame

if TYPE_CHECKING:
    from mechsolve.figures.arms.pose import ArmPose

MOST_DRAWN = 4  # links that get diagrams of their own
MOST_SEARCHED = 7  # joints for which the clearest pose is sought, and whose frames are drawn


class ArmPage(Page, Protocol):
    @property
    def tool(self) -> str: ...
    def frame(self, which: Frame) -> str: ...
    def formula(self, value: Sum) -> Math: ...
    def link_vector(self, what: LinkVector, frame: Frame, axis: int | None = None) -> Name: ...


class ArmContext:
    def __init__(self, arm: Manipulator, page: ArmPage) -> None:
        self.arm, self.page = arm, page
        self.labels = Labels(page, arm.typical)
        self._pose: Callable[[], ArmPose] = cache(self._choose_pose)

    def as_now_written(self) -> Self:
        """With the page's present notation, which may change before a figure is drawn."""
        other = copy(self)
        other.page = copy(self.page)
        other.labels = Labels(other.page, self.arm.typical)
        return other

    @property
    def has_frames(self) -> bool:
        """Whether the schematic has a second panel, with the links' frames."""
        return bool(self.arm.convention) and len(self.arm.links) <= MOST_SEARCHED

    @property
    def is_planar(self) -> AsDrawn[bool]:
        """Whether the arm lies and moves in one plane, and so is drawn face on."""
        return AsDrawn(lambda: self.pose.camera.flat)

    @property
    def is_horizontal(self) -> AsDrawn[bool]:
        """Whether it is planar, with gravity normal to its plane."""

        def fact() -> bool:
            camera, gravity = self.pose.camera, self.pose.build.gravity
            return camera.flat and bool(gravity.any()) and abs(camera(gravity)) < 0.1

        return AsDrawn(fact)

    @property
    def pose(self) -> "ArmPose":
        return self._pose()

    def _choose_pose(self) -> "ArmPose":
        from mechsolve.figures.arms.pose import ArmPose

        return ArmPose(self.arm)


def axis_name(axis: int, frame: Script) -> Name:
    return Name("XYZ"[axis], frame, font=Font.BOLD, accent=Accent.HAT)

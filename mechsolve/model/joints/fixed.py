"""A weld."""

from mechsolve.algebra.sums import ZERO, Sum
from mechsolve.algebra.vectors import RIGHT, UP, Vec
from mechsolve.model.fields import Direction, worked_out
from mechsolve.model.interfaces import Pose, Reaction, Support, Travel, Turn
from mechsolve.model.joints.base import COUPLE, Freedom, Joint
from mechsolve.model.shapes import Shape


class Fixed(Joint):
    kind = "fixed"
    angle: Direction = ZERO
    loose: bool = worked_out(False)  # the file has no joint, since nothing is asked of the motion

    def freedoms(self) -> tuple[Freedom, ...]:
        return ()

    def pose(self, parent_angle: Sum, body: Shape) -> Pose:
        return Pose(Vec(), parent_angle + self.angle)

    def travel(self, parent: Turn, body: Shape) -> Travel:
        return Travel(parent.plus(self.angle), parent)

    def support(self, parent: Turn, body: Shape) -> Support:
        return Support((RIGHT, UP), (Reaction("H", RIGHT), Reaction("V", UP), COUPLE))

    def drives(self, parent: Turn, body: Shape) -> tuple[Reaction, ...]:
        return ()

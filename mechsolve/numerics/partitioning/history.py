"""What an integration leaves behind: enough to find the whole state again at any time."""

from bisect import bisect_right
from dataclasses import dataclass, field

import numpy as np

from mechsolve.numerics.coulomb import Modes
from mechsolve.numerics.partitioning.dynamics import Response, respond
from mechsolve.numerics.partitioning.kinematics import Kinematics, Pose
from mechsolve.numerics.partitioning.steppers import Step
from mechsolve.numerics.partitioning.system import Array
from mechsolve.numerics.partitioning.unrolled import Mark


def as_pose(kinematics: Kinematics, place: Pose | Mark) -> Pose:
    if isinstance(place, Pose):
        return place
    pose = kinematics.solve(place.time, np.array(place.values[:-2]), np.array(place.q))
    assert pose, "a mark is never near a singular pose"
    return pose


@dataclass
class Stage:
    """A stretch of the motion with one partition and one state of friction."""

    kinematics: Kinematics
    modes: Modes
    start: float
    span: tuple[float, float]  # an input that jumps at either end is read from the inside
    landmarks: list[Pose | Mark]  # from which any pose is found again
    ends: list[float] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)

    def inside(self, time: float) -> float:
        first, last = self.span
        return first if time < first else last if time > last else float(time)

    def values(self, time: float) -> Array:
        """v, v', the work of inputs and drives, and that of dampers and friction."""
        return self.steps[min(bisect_right(self.ends, time), len(self.steps) - 1)](time)

    def pose(self, time: float) -> Pose:
        index = max(bisect_right(self.landmarks, time, key=lambda place: place.time) - 1, 0)
        near = self.landmarks[index] = as_pose(self.kinematics, self.landmarks[index])
        return self.kinematics.follow(near, self.inside(time), self.values(time)[:-2])


@dataclass
class History:
    stages: list[Stage] = field(default_factory=list)
    repartitions: list[float] = field(default_factory=list)
    evaluations: int = 0
    stiff_from: float | None = None  # when Adams's formulae gave way to backward differences

    def stage(self, time: float) -> Stage:
        return self.stages[max(bisect_right(self.stages, time, key=lambda s: s.start) - 1, 0)]

    def at(self, time: float) -> Response:
        stage = self.stage(time)
        return respond(stage.kinematics, stage.pose(time), stage.modes)

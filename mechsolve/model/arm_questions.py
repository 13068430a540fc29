"""What a manipulator's file may ask beside the arm's own Jacobian and dynamics."""

from typing import NamedTuple

from sympy import Symbol

from mechsolve.algebra.spatial import Vector
from mechsolve.algebra.sums import Sum

ROWS = ("x", "y", "z", "rx", "ry", "rz")


class Task(NamedTuple):
    """The rows of the Jacobian that matter. What is None is chosen to fit the arm."""

    rows: tuple[int, ...] | None = None
    frame: str | None = None
    torques: tuple[Sum, ...] | None = None  # from which to find the tool's load


class Transfer(NamedTuple):
    """A velocity, or a load, to be carried from one frame to another."""

    source: str  # A or B; on an arm, a frame's number or "tool"
    target: str
    turns: tuple[tuple[int, Sum], ...]  # that take A to B, each about an axis of the turned frame
    position: Vector  # of B's origin, in A
    twist: tuple[Vector, Vector] | None  # velocity and angular velocity
    wrench: tuple[Vector, Vector] | None  # force and moment


class EulerAngles(NamedTuple):
    axes: tuple[int, ...]
    angles: tuple[Symbol, ...]
    fixed: bool  # the turns are about the fixed frame's axes
    state: dict[Symbol, Sum] | None

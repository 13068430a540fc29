"""Velocities and loads carried from one frame to another that is fixed to it."""

from dataclasses import dataclass
from functools import cached_property

from mechsolve.algebra.spatial import IDENTITY, Matrix, Placement, Vector, skew, turn
from mechsolve.algebra.sums import ZERO, Sum, exact
from mechsolve.algebra.tidy import tidy
from mechsolve.algebra.trig import cos, sin
from mechsolve.derive.arms.chain import chain_at
from mechsolve.derive.arms.poses import poses, tool_pose
from mechsolve.derive.arms.symbolic import Symbolic
from mechsolve.model.arm_questions import Transfer
from mechsolve.model.manipulator import Manipulator

Pair = tuple[Vector, Vector]


@dataclass(frozen=True, eq=False)
class Carried:
    asked: Transfer
    placement: Placement  # of the target frame in the source frame

    @cached_property
    def blocks(self) -> tuple[Matrix, Matrix]:
        """Rᵀ, and −Rᵀ[p×]: the two blocks of both 6 × 6 transforms."""
        into = self.placement.rotation.T
        return into, (into @ skew(-self.placement.origin)).map(tidy)

    @property
    def velocity_transform(self) -> list[list[Sum]]:
        into, lever = self.blocks
        return _joined(into, lever) + _joined(IDENTITY * ZERO, into)

    @property
    def force_transform(self) -> list[list[Sum]]:
        into, lever = self.blocks
        return _joined(into, IDENTITY * ZERO) + _joined(lever, into)

    @cached_property
    def twist(self) -> Pair | None:
        return self.asked.twist and _applied(self.velocity_transform, self.asked.twist)

    @cached_property
    def wrench(self) -> Pair | None:
        return self.asked.wrench and _applied(self.force_transform, self.asked.wrench)


def _joined(left: Matrix, right: Matrix) -> list[list[Sum]]:
    return [[*a, *b] for a, b in zip(left, right, strict=True)]


def _applied(matrix: list[list[Sum]], pair: Pair) -> Pair:
    found = [tidy(Vector(*row[:3]).dot(pair[0]) + Vector(*row[3:]).dot(pair[1])) for row in matrix]
    return Vector(*found[:3]), Vector(*found[3:])


def inverse(placement: Placement) -> Placement:
    return Placement(placement.rotation.T, -placement.rotation.T(placement.origin))


def carried(arm: Manipulator, symbolic: Symbolic | None, asked: Transfer) -> Carried:
    if asked.source in ("A", "B"):
        rotation = IDENTITY
        for axis, angle in asked.turns:
            rotation = rotation @ turn(IDENTITY[axis], cos(angle), sin(angle))
        b_in_a = Placement(rotation, asked.position)
        return Carried(asked, (b_in_a if asked.source == "A" else inverse(b_in_a)).map(tidy))
    chain = symbolic.chain if symbolic else chain_at(arm, arm.instant or {})
    at = poses(chain)
    source, target = (
        tool_pose(chain) if name == "tool" else at[int(name) - 1 if int(name) else None]
        for name in (asked.source, asked.target)
    )
    relative = inverse(source) @ target
    return Carried(asked, relative.map(symbolic.written if symbolic else exact))

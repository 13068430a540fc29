"""What several of an arm's sections share: when they are given, and what they rest on."""

from __future__ import annotations

from collections.abc import Collection
from typing import TYPE_CHECKING

from mechsolve.analyses.analysis import Work

if TYPE_CHECKING:
    from mechsolve.verify.arms.solution import ArmSolution

JACOBIANS = ("velocities", "forces", "differentiation", "axes")
METHODS = ("newton-euler", "lagrange")


def is_general(work: Work[ArmSolution]) -> bool:
    """Whether the file is about an arm itself, and not about its motion or its workspace."""
    return bool(work.solution.arm.links) and not {"motion", "workspace"} & work.found.keys()


def a_jacobian(chosen: Collection[str]) -> tuple[str, ...]:
    """Any way of finding it will do."""
    return () if any(way in chosen for way in JACOBIANS) else ("differentiation",)


def a_method(chosen: Collection[str]) -> tuple[str, ...]:
    """Either derivation of the equations of motion will do."""
    return () if any(method in chosen for method in METHODS) else ("newton-euler",)


def a_derivation(work: Work[ArmSolution], chosen: Collection[str]) -> tuple[str, ...]:
    """For a section on the motion. An arm in numbers has a derivation only at a given state."""
    motion = work.found["motion"]
    if motion.drive.free_base:
        return ()
    if work.problem.find is None:
        derived = motion.driven or motion.arm.state is not None
        return (*METHODS, "equations") if derived else ()
    return a_method(chosen) if motion.driven else ()

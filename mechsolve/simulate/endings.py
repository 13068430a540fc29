"""Why a motion ends before its time is up."""

import traceback
from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from mechsolve.algebra import numeric
from mechsolve.model.faults import Fault, KeyPath, raise_if_internal
from mechsolve.numerics import overflow, tape
from mechsolve.numerics.coulomb import Paradox

# Where the file's expressions are evaluated: in generated code, and in these modules.
_EVALUATORS = {"<string>", numeric.__file__, tape.__file__, overflow.__file__}


class Cause(StrEnum):
    SINGULARITY = "singularity"  # unbounded, or with no inertia, or a force has no value
    LOCK = "lock"  # a loop cannot be assembled any further
    JAM = "jam"  # friction has no unique solution
    EFFORT = "effort"  # it takes too many steps


class Ending(NamedTuple):
    """Why a motion cannot be followed past a time."""

    time: float
    cause: Cause
    fault: Fault  # for whoever asks about a later time


class TooLong(ArithmeticError):
    """The integrator has used up its evaluations."""

    def fault(self, time: float) -> Fault:
        return Fault(
            f"the simulation needs more than {self} evaluations to pass t = {time:.4g} s",
            "shorten the duration or raise the tolerance",
            ("simulation", "duration"),
        )


class Uncontrolled(OverflowError):
    """No step is short enough to meet the tolerance."""


def raise_if_ours(error: Exception) -> None:
    """A division by zero or an overflow is the file's only if it arose in its expressions."""
    raise_if_internal(error)
    if type(error) in (ZeroDivisionError, OverflowError):
        frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
        if not any(frame.f_code.co_filename in _EVALUATORS for frame in frames):
            raise error


def jammed(paradox: Paradox, time: float, rough: Sequence[KeyPath]) -> Ending:
    """`rough` has the paths of the bodies on rough joints."""
    fault = Fault(
        f"at t = {time:.4g} s the friction has no unique solution: the equations have "
        f"{paradox} (Painlevé's paradox)",
        "with so large a coefficient a rigid contact jams; lower it, or change the state",
        (*rough[0], "joint", "friction") if rough else ("forces",),
    )
    return Ending(time, Cause.JAM, fault)


def singular(time: float, when: str, path: KeyPath, unbounded: bool, no_inertia: bool) -> Ending:
    """`when` tells the time and the pose in words."""
    if unbounded:
        what = "the motion becomes unbounded or singular"
        hint = "end the simulation before then, or change the initial state"
    else:
        what = "the mass matrix is singular" if no_inertia else "a force is undefined"
        hint = (
            "start from another state: a radius or the length of a spring may be zero here, "
            "or a function of time may have no value or no rate"
        )
    return Ending(time, Cause.SINGULARITY, Fault(f"{what} {when}", hint, path))

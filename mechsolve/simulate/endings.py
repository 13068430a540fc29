"""Why a motion ends before its time is up."""

import traceback
from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from mechsolve.algebra import numeric
from mechsolve.model.contacts import Hold, OneSided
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
    IMPACT = "impact"  # a body lands, or a cord snaps taut
    TIPPING = "tipping"  # a block would turn about an edge, and its joint gives it no angle
    EVENT = "event"  # only of a motion that has been cut short there
    RELEASE = "release"  # a contact lets go, and what follows cannot be described


class Ending(NamedTuple):
    """Why a motion cannot be followed past a time."""

    time: float
    cause: Cause
    fault: Fault  # for whoever asks about a later time
    contact: OneSided | None = None  # if one ends it, the motion up to then is a solution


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


def letting_go(contact: OneSided) -> str:
    """In the words of a message."""
    if isinstance(contact.subject, str) and contact.hold is Hold.SURFACE:
        return f'"{contact.subject}" lifts off'
    if isinstance(contact.subject, str):
        return f'the cord of "{contact.subject}" goes slack'
    name = f' "{contact.name}"' if contact.name else ""
    if contact.path[0] == "contacts":
        return f"the contact{name} opens"
    return f"the cord{name} goes slack" if contact.hold is Hold.CORD else f"the slot{name} lets go"


def _at_contact(contact: OneSided, time: float, cause: Cause, message: str, limit: str) -> Ending:
    what = "joint" if isinstance(contact.subject, str) else "constraint"
    hint = f"{limit}; if the {what} holds both ways, give it two_sided = true"
    return Ending(time, cause, Fault(message, hint, contact.path), contact)


def released(contact: OneSided, time: float) -> Ending:
    message = f"{letting_go(contact)} at t = {time:.4g} s"
    return _at_contact(contact, time, Cause.RELEASE, message, "ask about an earlier moment")


def closed(contact: OneSided, since: float, time: float) -> Ending:
    what = "snaps taut" if contact.hold is Hold.CORD else "makes contact again"
    if isinstance(contact.subject, str) and contact.hold is Hold.SURFACE:
        what = "lands"
    message = f"{letting_go(contact)} at t = {since:.4g} s, and {what} at t = {time:.4g} s"
    return _at_contact(contact, time, Cause.IMPACT, message, "to go on, give it a `restitution`")


def unfollowed_landing(ending: Ending, fault: Fault) -> Ending:
    message = f"{ending.fault.message}, and cannot be followed further: {fault.message}"
    return ending._replace(fault=Fault(message, "ask about an earlier time", ending.fault.path))


def at_event(time: float) -> Ending:
    fault = Fault(
        f"an event changes the motion at t = {time:.4g} s", "ask about a moment before it"
    )
    return Ending(time, Cause.EVENT, fault)


def tipped(contact: OneSided, time: float) -> Ending:
    message = (
        f'"{contact.subject}" tips at t = {time:.4g} s: '
        "its normal force would have to act beyond its base"
    )
    limit = "a slider cannot turn; to follow the tipping, pin the body at that edge"
    return _at_contact(contact, time, Cause.TIPPING, message, limit)


def skids(contact: OneSided, time: float) -> Ending:
    message = f"{letting_go(contact)} at t = {time:.4g} s, but is at once pressed back"
    limit = 'friction decides what follows, so a wheel needs type = "skidding"'
    return _at_contact(contact, time, Cause.RELEASE, message, limit)


def not_followed(contact: OneSided, time: float, error: Exception) -> Ending:
    why = error.message if isinstance(error, Fault) else "some motion then has no inertia"
    message = f"{letting_go(contact)} at t = {time:.4g} s, and cannot be followed further: {why}"
    return _at_contact(contact, time, Cause.RELEASE, message, "ask about an earlier time")

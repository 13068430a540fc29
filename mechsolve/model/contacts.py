"""Contacts that hold one way only: a surface pushes, and a cord pulls."""

from enum import StrEnum, auto
from typing import Annotated, NamedTuple

from pydantic import StrictBool

from mechsolve.algebra.sums import Sum
from mechsolve.model.dimensions import NUMBER
from mechsolve.model.faults import KeyPath
from mechsolve.model.fields import Element, value, worked_out

Restitution = Annotated[Sum, value(NUMBER, "coefficient of restitution", "e", non_negative=True)]


class Hold(StrEnum):
    BOTH_WAYS = auto()
    SURFACE = auto()  # its normal force only pushes
    CORD = auto()  # its tension only pulls


class MayLetGo(Element):
    """A joint or a constraint. `derive/sidedness.py` settles its `hold`, for motion and drawing."""

    two_sided: StrictBool | None = None
    restitution: Restitution | None = None  # where it lands, or snaps taut
    hold: Hold = worked_out(Hold.BOTH_WAYS)


class OneSided(NamedTuple):
    subject: str | int  # the body that a joint holds, or the index of a constraint in the file
    hold: Hold
    name: str | None  # by which a question knows it
    path: KeyPath


def hold_of(element: Element) -> Hold:
    return element.hold if isinstance(element, MayLetGo) else Hold.BOTH_WAYS

"""A pose that a file names: the start, with some coordinates given other values."""

from typing import Annotated

from sympy import Symbol

from mechsolve.model.fields import read
from mechsolve.model.questions import Setting

GivenPose = tuple[tuple[Symbol, Setting], ...]  # empty for the start
AtPose = Annotated[GivenPose, read(lambda reader, raw: reader.pose(raw))]

"""A state that is simply given, in any coordinates that fix it."""

from collections.abc import Mapping
from dataclasses import dataclass

from sympy import Symbol

from mechsolve.model.questions import Setting

WHEREVER = "wherever"  # a point of the ground that lies where the instant puts it


@dataclass(frozen=True, eq=False)
class GivenInstant:
    stated: Mapping[Symbol, Setting]  # coordinates, rates and accelerations
    guesses: Mapping[Symbol, Setting]  # which pick the assembly
    unplaced: tuple[Symbol, ...]  # the x and y of each point that is `wherever`

    # What follows is filled in as the instant is solved.
    # The routes move these by their Taylor series, which means nothing beyond t = 0.
    held: tuple[Symbol, ...] = ()
    at_datum: tuple[Symbol, ...] = ()  # left out, and 0 by definition, as a wheel's turn is
    supposed: tuple[Symbol, ...] = ()  # left out, and 0 only so that the routes can run
    unfixed: frozenset[Symbol] = frozenset()  # those, and all that changes with them

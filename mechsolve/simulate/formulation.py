"""What the event loop and the searches need to know of a system, on any route.

A motion is smooth while one `Mode` lasts. A `Guard` says when that is over, and what follows.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol, Self, TypeVar

from sympy import Symbol

from mechsolve.algebra.numeric import compile_sums
from mechsolve.algebra.sums import Sum
from mechsolve.model.questions import Simulation
from mechsolve.numerics.coulomb import Modes
from mechsolve.numerics.steppers import Array, Rates, Stepper
from mechsolve.simulate.endings import Ending
from mechsolve.simulate.stages import Stage

InstantT = TypeVar("InstantT")  # all that a route knows of one moment
DynamicsT = TypeVar("DynamicsT", bound="Formulation", covariant=True)
USUAL_SIZE = 1e-3  # in SI units: below it, a tolerance on a state or an energy is absolute


@dataclass(frozen=True)
class Mode:
    """The discrete part of the state. It settles the equations, and what the state lists."""

    slips: Modes = ()  # for each contact with Coulomb friction: 0 stuck, or the sign of its speed
    sides: tuple[int, ...] = ()  # the sign of each surface on which a step() or sign() jumps
    rough: tuple[int, ...] = ()  # the surfaces that act as dry friction; on side 0 they stick
    chart: Any = field(default=None, compare=False)  # which coordinates, where they are chosen
    stage: int = 0  # its place among the stages of the motion


class Start(NamedTuple):
    mode: Mode
    state: Array


OfState = Callable[[float, Array], Sequence[float] | Array]


class Guard(NamedTuple):
    """A mode lasts while no margin is negative. Each must start above zero."""

    margins: OfState
    # From the margin's index, the time and the state: the end of the motion, or what it goes on
    # from. That is then settled, as it is where there is no `then`.
    then: Callable[[int, float, Array], Start | Ending] | None = None
    smooth: bool = True  # whether the rates are smooth past it, so that a step may be cut there
    phases: OfState | None = None  # of waves in the margins that the motion need not show
    typed: bool = False  # whether it is a switch in the file's expressions


class Attempt(NamedTuple):
    """How the loop wants the next steps taken."""

    settings: Simulation
    stiff: bool
    first_step: float | None  # set after a step that went too far


class Scale(NamedTuple):
    """By how much the absolute tolerances are shrunk, for a very small motion."""

    state: float = 1.0
    energy: float = 1.0


class Sampling(NamedTuple):
    per_step: float
    fewest: int
    most: int
    # Whether an input that jumps at the very end is read from before the jump.
    ends_inside: bool = True


class Formulation(Protocol[InstantT]):
    sampling: Sampling
    scale: Scale

    @property
    def weight(self) -> float:
        """Of all the bodies."""

    def scaled(self, scale: Scale) -> Self: ...

    def start(self) -> Start:
        """Not yet settled."""

    def first_stage(self, second: bool = False) -> Stage:
        """Of a motion that it begins. With `second`, later stages take their second opinions."""

    def breaks(self, duration: float) -> list[float]:
        """The times, known beforehand, of each jump, corner and pulse of an input."""

    def settle(self, time: float, start: Start) -> Start:
        """The mode that holds from this time on, and the state as that mode lists it."""

    def rates(self, mode: Mode, settings: Simulation) -> Rates:
        """Of the state followed by two works: of the inputs, and of dampers and friction."""

    def guards(self, time: float, start: Start, duration: float) -> list[Guard]:
        """What may end the mode that begins here."""

    def stepper(
        self, rates: Rates, mode: Mode, span: tuple[float, float], values: Array, attempt: Attempt
    ) -> Stepper: ...

    def is_outworn(self, mode: Mode, last: float, duration: float) -> bool:
        """Asked after each step: whether other coordinates would serve better up to `last`."""

    def ending(self, error: Exception, time: float, start: Start) -> Ending:
        """What an error that no shorter step avoids means, in the author's terms."""

    def solve(self, time: float, state: Array, mode: Mode) -> InstantT: ...

    def observer(self, outputs: Sequence[Sum]) -> Callable[[InstantT], list[float]]:
        """Reads any expressions at an instant."""

    def stored_energies(self, instants: Sequence[InstantT]) -> Array:
        """A row of T and a row of U."""

    def second_opinion(self, settings: Simulation) -> tuple["Formulation[InstantT]", Simulation]:
        """Another way to the same motion."""


def from_values(outputs: Sequence[Sum]) -> Callable[[Mapping[Symbol, float]], list[float]]:
    """The outputs, from the values of their symbols."""
    names = sorted(frozenset().union(*(output.symbols for output in outputs)), key=str)
    function = compile_sums(outputs, names, {}, {})
    return lambda values: function(*(values[name] for name in names))

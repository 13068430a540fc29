"""What a solved problem of any kind may offer beside its pages, for terminals and programs."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Generic, NamedTuple, TypeVar

from sympy import Symbol

from mechsolve.algebra.steps import Equation
from mechsolve.algebra.sums import Sum
from mechsolve.model.system import System


class RoughContact(NamedTuple):
    """Its friction is μ_k N against the speed, or at rest whatever up to μ_s N keeps it there."""

    force: Symbol
    mu_kinetic: Sum
    mu_static: Sum
    normal: Sum
    speed: Sum
    acceleration: Sum
    two_sided: bool = True  # whether N stands for the size of a force that may press either way


@dataclass(frozen=True)
class Equations:
    """The verified equations.

    With `coordinates` they are state equations: linear in those coordinates' accelerations and in
    `unknowns`, and as many as these are together.
    """

    system: System
    rows: Mapping[str, Equation]  # by the coordinate, or whatever else each is the equation of
    coordinates: Sequence[Symbol] = ()
    unknowns: Sequence[Symbol] = ()  # such as a loop's multipliers
    # Each other symbol that is no parameter, from time, the state, parameters and each other.
    definitions: Mapping[Symbol, Sum] = field(default_factory=dict)
    initial: Mapping[Symbol, float] = field(default_factory=dict)  # what is absent is 0
    remark: str = ""  # where they stop holding
    # Each has its law of sliding among the rows, by the name of its force.
    contacts: Sequence[RoughContact] = ()
    # For a function: the stages of the motion, if a one-sided contact lets go in it.
    staged: "Callable[[], StagedEquations | None] | None" = None


class StageEquations(NamedTuple):
    """The lists are linear in the accelerations and the unknowns of its `equations`."""

    equations: Equations
    accelerations: Sequence[Sum]  # of the coordinates of all the stages
    forces: Sequence[Sum]  # the next stage begins when one turns negative


class StagedEquations(NamedTuple):
    stages: Sequence[StageEquations]
    coordinates: Sequence[Symbol]
    initial: Mapping[Symbol, float]
    end: str  # what ends them, if anything does
    follows_event: bool = False  # whether they start just after one, and are not the file's own


class Column(NamedTuple):
    name: str
    unit: str  # SI
    values: Sequence[float]


Animation = TypeVar("Animation")  # the document's, which this layer does not know


@dataclass(frozen=True)
class Motion(Generic[Animation]):
    """A simulation, as a table and as something to draw."""

    columns: Sequence[Column]  # the first is time
    animation: Callable[[], Animation]

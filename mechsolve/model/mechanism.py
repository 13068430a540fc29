"""A planar mechanism, as read from a problem file."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from sympy import Symbol

from mechsolve.algebra.numeric import UNDEFINED, evaluate
from mechsolve.algebra.rates import TIME, ddot, define_with_rates, dot, with_rates
from mechsolve.algebra.sums import ZERO, Sum
from mechsolve.model import dimensions as dim
from mechsolve.model.constraints import Constraint
from mechsolve.model.dimensions import Dimension
from mechsolve.model.faults import KeyPath
from mechsolve.model.fields import GROUND, Place
from mechsolve.model.forces import Force
from mechsolve.model.joints import Joint
from mechsolve.model.quantities import Namer, Parameter, Units, known_values, typical_values
from mechsolve.model.questions import Keyed, Linearization, Question, Setting, Simulation
from mechsolve.model.shapes import Shape


@dataclass(frozen=True, eq=False)
class Body:
    name: str
    shape: Shape
    joint: Joint
    table: str = "bodies"  # or "supports", for a moving support

    @property
    def parent(self) -> str:
        return self.joint.to.body

    @property
    def com(self) -> Place:
        return Place(self.name, "com")

    @property
    def anchor(self) -> Place:
        return Place(self.name, self.joint.at)

    @property
    def path(self) -> KeyPath:
        return (self.table, self.name)


class Input(NamedTuple):
    definition: Sum
    dimension: Dimension | None


@dataclass(frozen=True, eq=False)
class Mechanism:
    title: str
    statement: str | None
    gravity: Sum
    parameters: Mapping[Symbol, Parameter]
    inputs: Mapping[Symbol, Input]
    ground: Shape
    bodies: Mapping[str, Body]  # each after its parent
    forces: tuple[Force, ...]
    constraints: tuple[Constraint, ...]
    motion: Mapping[Symbol, Sum]
    independent: tuple[Symbol, ...]
    static: tuple[Symbol, ...]  # the preloads that statics has to find
    initial: Mapping[Symbol, Setting]
    simulation: Simulation | None
    linearization: Linearization | None
    find: tuple[str | Question, ...] | None
    answers: Mapping[KeyPath, Keyed]
    units: Units
    namer: Namer
    figure: FigureHints = field(default_factory=lambda: FigureHints({}, {}))
    # Write r for |r| where a length keeps its sign. Cleared if the motion proves otherwise.
    lengths_keep_sign: bool = True

    def shape(self, body: str) -> Shape:
        return self.ground if body == GROUND else self.bodies[body].shape

    def children(self, body: str) -> list[Body]:
        return [child for child in self.bodies.values() if child.parent == body]

    def lineage(self, body: str) -> Iterator[str]:
        """The body, its parent and so on, without the ground."""
        while body != GROUND:
            yield body
            body = self.bodies[body].parent

    @cached_property
    def coordinates(self) -> dict[Symbol, Dimension]:
        """Every coordinate: independent, dependent and prescribed."""
        return dict(freedom for body in self.bodies.values() for freedom in body.joint.freedoms())

    @cached_property
    def owners(self) -> dict[Symbol, Body]:
        return {q: body for body in self.bodies.values() for q, _ in body.joint.freedoms()}

    @cached_property
    def dependent(self) -> tuple[Symbol, ...]:
        return tuple(q for q in self.coordinates if q not in (*self.independent, *self.motion))

    @cached_property
    def rates(self) -> frozenset[Symbol]:
        return frozenset(map(dot, self.coordinates))

    @cached_property
    def accelerations(self) -> frozenset[Symbol]:
        return frozenset(map(ddot, self.coordinates))

    @cached_property
    def variables(self) -> frozenset[Symbol]:
        """Everything that changes with time."""
        return frozenset((TIME, *self.inputs, *with_rates(self.coordinates)))

    @cached_property
    def time_functions(self) -> dict[Symbol, Sum]:
        """The inputs, and the prescribed coordinates with their rates, as functions of time."""
        functions = {name: given.definition for name, given in self.inputs.items()}
        for q, law in self.motion.items():
            functions |= define_with_rates(q, law.subs(functions))
        return functions

    @cached_property
    def values(self) -> dict[Symbol, float]:
        return known_values(self.parameters)

    @property
    def has_numbers(self) -> bool:
        return all(name in self.values or name in self.static for name in self.parameters)

    @cached_property
    def typical(self) -> dict[Symbol, float]:
        """A value for every parameter, made up where it has none. For drawings and signs only."""
        return typical_values(self.parameters)

    @cached_property
    def reference(self) -> dict[Symbol, float]:
        """A state that the system does pass through, as far as the file tells."""
        state = self.typical | dict.fromkeys(self.variables, 0.0)
        given = (self.linearization.about if self.linearization else {}) | dict(self.initial)
        settings = {name: setting.value for name, setting in given.items()} | self.time_functions
        for name, setting in settings.items():
            try:
                state[name] = evaluate(setting, state)
            except UNDEFINED:
                continue
        return state

    def initial_value(self, variable: Symbol) -> Sum:
        return self.initial[variable].value if variable in self.initial else ZERO

    def expanded(self, value: Sum, made_up_only: bool = False) -> Sum:
        """With derived parameters written out; or only those that the author did not name."""
        while True:
            definitions = {
                name: parameter.definition
                for name in value.symbols
                if (parameter := self.parameters.get(name))
                and parameter.definition is not None
                and (parameter.made_up or not made_up_only)
            }
            if not definitions:
                return value
            value = value.subs(definitions)

    def dimension_of(self, name: Symbol) -> Dimension | None:
        if name in self.parameters:
            return self.parameters[name].dimension
        if name in self.inputs:
            return self.inputs[name].dimension
        for q, dimension in self.coordinates.items():
            if name in (orders := with_rates([q])):
                return dimension * dim.RATE ** orders.index(name)
        return dim.DURATION if name == TIME else None


class FigureHints(NamedTuple):
    pose: Mapping[Symbol, float]  # the coordinates' values in the drawings
    labels: Mapping[str, float]  # by a symbol's name, the direction in which its label lies

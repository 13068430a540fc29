"""A planar mechanism, as read from a problem file."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, is_dataclass
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from sympy import Symbol

from mechsolve.algebra.numeric import UNDEFINED, evaluate
from mechsolve.algebra.rates import TIME, with_rates
from mechsolve.algebra.sums import ZERO, Sum, total
from mechsolve.model.constraints import Closure, Constraint, ConstraintEquation, Gear
from mechsolve.model.contacts import Hold, OneSided, hold_of
from mechsolve.model.dimensions import RATE, Dimension
from mechsolve.model.events import Event, Outcome
from mechsolve.model.faults import KeyPath
from mechsolve.model.fields import GROUND, Element, Law, Place
from mechsolve.model.forces import Force, TurningPlane
from mechsolve.model.instant import GivenInstant
from mechsolve.model.joints import Joint
from mechsolve.model.motion import GivenMotion, Launch
from mechsolve.model.quantities import Parameter, typical_values
from mechsolve.model.questions import Keyed, Linearization, Part, Question, Setting, Simulation
from mechsolve.model.shapes import Shape
from mechsolve.model.system import System
from mechsolve.model.trials import trial_values
from mechsolve.model.unknowns import Requirement, Unknown


@dataclass(frozen=True, eq=False)
class Body:
    name: str
    shape: Shape
    joint: Joint
    table: str = "bodies"  # or "supports", for a moving support
    height_of: str = ""  # the particle in space whose z it carries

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
        return (self.table, self.height_of or self.name)

    @property
    def sizes(self) -> list[Sum]:
        """What cannot be negative."""
        own = [getattr(self.shape, key, ZERO) for key in ("mass", "length", "radius")]
        return own + [size.value for size in self.joint.sizes(self.shape)]


@dataclass(frozen=True, eq=False)
class Mechanism(System):
    gravity: Sum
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
    figure: FigureHints = field(default_factory=lambda: FigureHints({}, {}))
    parts: tuple[Part, ...] = ()
    events: tuple[Event, ...] = ()  # those that are still to come
    outcome: Outcome | None = None  # of the event that began this stage
    given: tuple[GivenMotion, ...] = ()  # as stated; `motion` and `followed` are made from it
    instant: GivenInstant | None = None  # as stated; `motion` and `initial` are made from it
    launches: Mapping[str, Launch] = field(default_factory=dict)
    # The accelerations of those independent coordinates that a law moves, whatever the forces.
    followed: Mapping[Symbol, Sum] = field(default_factory=dict)
    # Write r for |r| where a length keeps its sign. Cleared if the motion proves otherwise.
    lengths_keep_sign: bool = True
    start_time: float = 0.0  # at which `initial` holds; later, for a later stage of the motion
    unknowns: Mapping[Symbol, Unknown] = field(default_factory=dict)  # among the parameters
    conditions: tuple[Requirement, ...] = ()
    cancelling: tuple[Symbol, ...] = ()  # symbols with made-up values, since no answer holds them

    @property
    def questions(self) -> list[Question]:
        return [entry for entry in self.find or () if isinstance(entry, Question)]

    @property
    def asks_only_questions(self) -> bool:
        """Such a file gets a short solution."""
        return bool(self.find) and len(self.questions) == len(self.find or ())

    @property
    def unstated(self) -> frozenset[Symbol]:
        """The parameters whose values a student is not given."""
        return frozenset((*self.unknowns, *self.cancelling))

    @property
    def posed(self) -> list[Question]:
        """The questions, and those that the conditions are made of."""
        return [*self.questions, *(q for own in self.conditions for q in own.questions)]

    @property
    def driven(self) -> tuple[Symbol, ...]:
        """The coordinates whose motion is given, each of which takes a drive."""
        return (*self.motion, *(q for q in self.followed if q in self.independent))

    @property
    def unplaced(self) -> tuple[Symbol, ...]:
        """The parameters that place each point that is `wherever`. No student is given them."""
        return self.instant.unplaced if self.instant else ()

    @cached_property
    def heights(self) -> dict[str, Body]:
        return heights_of(self.bodies)

    @property
    def turning(self) -> TurningPlane | None:
        return next((own for own in self.forces if isinstance(own, TurningPlane)), None)

    @property
    def is_massless(self) -> bool:
        return not any(body.shape.mass or body.shape.inertia for body in self.bodies.values())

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
    def constraint_equations(self) -> tuple[ConstraintEquation, ...]:
        """The constraints as scalar equations, in their order. A pin is two."""
        return tuple(own for constraint in self.constraints for own in constraint.equations)

    @cached_property
    def one_sided(self) -> tuple[OneSided, ...]:
        """The cords, and then the joints, that let go when their force would change sign."""
        found = [
            OneSided(index, hold_of(own), own.name, getattr(own, "path", ("constraints", index)))
            for index, own in enumerate(self.constraints)
        ]
        found += [
            OneSided(name, hold_of(body.joint), name, (*body.path, "joint"))
            for name, body in self.bodies.items()
        ]
        return tuple(own for own in found if own.hold is not Hold.BOTH_WAYS)

    def restitution(self, contact: OneSided) -> Sum | None:
        subject = contact.subject
        own = self.constraints[subject] if isinstance(subject, int) else self.bodies[subject].joint
        return getattr(own, "restitution", None)

    @cached_property
    def later_coordinates(self) -> dict[Symbol, Dimension]:
        """Of the joints that events will give."""
        joints = (joint for event in self.events for joint in event.joints.values())
        return dict(freedom for joint in joints for freedom in joint.freedoms())

    def dimension_of(self, name: Symbol) -> Dimension | None:
        for q, dimension in self.later_coordinates.items():
            if name in (orders := with_rates([q])):
                return dimension * RATE ** orders.index(name)
        return super().dimension_of(name)

    @property
    def has_loops(self) -> bool:
        return any(isinstance(constraint, Closure) for constraint in self.constraints)

    @property
    def with_equations(self) -> tuple[Symbol, ...]:
        """The coordinates that get an equation of motion. Loops are cut open, so there all do."""
        return tuple(self.owners) if self.has_loops else (*self.independent, *self.motion)

    @cached_property
    def time_functions(self) -> dict[Symbol, Sum]:
        return self.functions_of_time(self.motion)

    @property
    def has_numbers(self) -> bool:
        return all(name in self.values or name in self.static for name in self.parameters)

    @cached_property
    def reference(self) -> dict[Symbol, float]:
        """A state that the system does pass through, as far as the file tells."""
        state = self.typical | dict.fromkeys(self.variables, 0.0) | {TIME: self.start_time}
        given = (self.linearization.about if self.linearization else {}) | dict(self.initial)
        settings = {name: setting.value for name, setting in given.items()} | self.time_functions
        for name, setting in settings.items():
            try:
                state[name] = evaluate(setting, state)
            except UNDEFINED:
                continue
        return state

    @property
    def sizes(self) -> list[Sum]:
        found = [size for body in self.bodies.values() for size in body.sizes]
        for gear in self.constraints:
            if isinstance(gear, Gear) and gear.internal:
                pinion, ring = (getattr(self.shape(name), "radius", ZERO) for name in gear.between)
                found.append(ring - pinion)
        return [size for size in found if len(size.opened()) > 1]

    @cached_property
    def by_use(self) -> dict[Symbol, Parameter]:
        """As the bodies and forces use them, so that not even the drawn pose follows `symbols`."""
        parts = [(body.shape, body.joint) for body in self.bodies.values()]
        used = parameters_in(
            (
                self.ground,
                parts,
                self.constraints,
                self.forces,
                self.gravity,
                self.initial,
                self.time_functions,
                self.followed,
            ),
            self,
        )
        return {
            name: self.parameters[name]
            for name in (*used, *self.parameters)
            if name in self.parameters
        }

    @cached_property
    def typical(self) -> dict[Symbol, float]:
        """Made up so that no size is negative, if that can be done."""
        return next(trial_values(self), None) or typical_values(self.by_use)

    @property
    def weight(self) -> Sum:
        return self.gravity * total(own.shape.at_start().mass for own in self.bodies.values())

    def sign_at_start(self, value: Sum) -> int | None:
        """In the reference state. None if it depends on the values of mere symbols."""
        given = (self.linearization.about if self.linearization else {}) | dict(self.initial)
        settings = {name: setting.value for name, setting in given.items()} | self.time_functions
        there = value.subs(settings)
        return self.signs.of(there.at_zero(there.symbols - self.parameters.keys()))

    def initial_value(self, variable: Symbol) -> Sum:
        return self.initial[variable].value if variable in self.initial else ZERO

    @property
    def print_order(self) -> list[Symbol]:
        return [*self.independent, *self.dependent, *self.motion]

    @property
    def gravity_symbols(self) -> frozenset[Symbol]:
        return self.gravity.symbols


def heights_of(bodies: Mapping[str, Body]) -> dict[str, Body]:
    """By the names of the particles in space."""
    return {own.height_of: own for own in bodies.values() if own.height_of}


def parameters_in(part: object, system: System) -> Iterator[Symbol]:
    """In any part of a mechanism, with those that are derived written out."""
    if isinstance(part, Sum):
        value = system.expanded(part).opened()
        for term in sorted(value, key=lambda term: (term.negative, len(term.symbols))):
            yield from (name for name in system.parameters if name in term.symbols)
    elif isinstance(part, Mapping):
        yield from parameters_in(list(part.values()), system)
    elif isinstance(part, tuple | list):
        for entry in part:
            yield from parameters_in(entry, system)
    elif isinstance(part, Element) or is_dataclass(part):
        yield from parameters_in(vars(part), system)


def symbols_used(forces: tuple[Force, ...]) -> Iterator[Symbol]:
    """In their values, directions and laws."""
    for part in (own for force in forces for own in vars(force).values()):
        if isinstance(part, Sum | Law):
            yield from (part.value if isinstance(part, Law) else part).symbols


class FigureKind(StrEnum):
    SCHEMATIC = "schematic"
    FREE_BODY = "free-body"  # with its kinetic diagram
    KINEMATIC = "kinematic"  # of velocities and accelerations
    MOMENTUM = "momentum"  # the momenta before, the impulses, and the momenta after


class FigureHints(NamedTuple):
    pose: Mapping[Symbol, float]  # the coordinates' values in the drawings
    labels: Mapping[str, float]  # by a symbol's name, the direction in which its label lies
    shown: frozenset[FigureKind] = frozenset(FigureKind)

    def shows(self, kind: FigureKind) -> bool:
        return kind in self.shown

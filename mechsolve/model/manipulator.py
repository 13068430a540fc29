"""A tree of rigid links on a fixed base, each turning or sliding on its parent."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from sympy import Symbol

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.rates import define_with_rates, with_rates
from mechsolve.algebra.spatial import IDENTITY, NULL, Matrix, Placement, Vector, X, Z, turn
from mechsolve.algebra.sums import ONE, ZERO, Sum
from mechsolve.algebra.trig import cos, sin
from mechsolve.model import dimensions as dim
from mechsolve.model.dimensions import Dimension
from mechsolve.model.faults import KeyPath
from mechsolve.model.quantities import Namer
from mechsolve.model.questions import Keyed, Setting
from mechsolve.model.solids import Solid
from mechsolve.model.system import System

NO_INERTIA = IDENTITY * ZERO


class DhRow(NamedTuple):
    """The constant entries of a Denavit-Hartenberg row: `theta` and `d` without the coordinate."""

    alpha: Sum
    a: Sum
    d: Sum
    theta: Sum

    def placements(self, convention: str) -> tuple[Placement, Placement]:
        """What stands before the joint's own motion along z, and what stands after it."""
        about_x = Placement(turn(X, cos(self.alpha), sin(self.alpha)), X * self.a)
        about_z = Placement(turn(Z, cos(self.theta), sin(self.theta)), Z * self.d)
        return (about_x @ about_z, Placement()) if convention == "modified" else (about_z, about_x)


class Mimic(NamedTuple):
    """A joint with no drive, whose coordinate is multiplier × its leader's + offset."""

    leader: int  # a place in `Manipulator.links`
    multiplier: Sum = ONE
    offset: Sum = ZERO


@dataclass(frozen=True, eq=False)
class Link:
    """Its frame in its parent's is `before`, then the joint's motion, then `after`."""

    name: str
    parent: int | None  # a place in `Manipulator.links`; None is the base
    coordinate: Symbol
    revolute: bool
    before: Placement = field(default_factory=Placement)
    axis: Vector = Z  # a unit vector in the frame that `before` reaches, through its origin
    after: Placement = field(default_factory=Placement)
    row: DhRow | None = None
    mass: Sum = ZERO
    com: Vector = NULL  # in the link's frame
    inertia: Matrix = NO_INERTIA  # about the centre of mass, in the link's axes
    solid: Solid | None = None  # the shape that the inertia comes from
    limits: tuple[Sum, Sum] | None = None
    viscous: Sum = ZERO
    coulomb: Sum = ZERO
    gear: Sum = ONE
    rotor: Sum = ZERO
    mimic: Mimic | None = None  # in an arm, its leader is independent
    path: KeyPath = ()


class BaseBody(NamedTuple):
    """In the base's frame. It counts only where the base is set free."""

    mass: Sum = ZERO
    com: Vector = NULL
    inertia: Matrix = NO_INERTIA


@dataclass(frozen=True)
class Tool:
    link: int | None = None  # None is the base
    placement: Placement = field(default_factory=Placement)  # in that link's frame
    force: Vector = NULL  # what the tool exerts, at its origin
    moment: Vector = NULL
    frame: str = "base"  # whose axes the load is given in: base or tool


@dataclass(frozen=True, eq=False)
class Manipulator(System):
    links: tuple[Link, ...] = ()  # in the order of the coordinates
    convention: str | None = None  # modified or standard; None where there are no rows
    gravity: Vector = NULL  # the acceleration of free fall, in the base frame
    tool: Tool = field(default_factory=Tool)
    state: Mapping[Symbol, Setting] | None = None  # None where the file gives none
    find: tuple[str, ...] | None = None
    answers: Mapping[KeyPath, Keyed] = field(default_factory=dict)
    topics: Mapping[str, Any] = field(default_factory=dict)  # what each topic read from its tables
    base: BaseBody = field(default_factory=BaseBody)  # a URDF file's root link

    @cached_property
    def coordinates(self) -> dict[Symbol, Dimension]:
        return {link.coordinate: dim.ANGLE if link.revolute else dim.LENGTH for link in self.links}

    @cached_property
    def independent(self) -> list[int]:
        """The joints that follow no other. Each has a column of the Jacobian, and an equation."""
        return [j for j, link in enumerate(self.links) if not link.mimic]

    @cached_property
    def freedoms(self) -> dict[Symbol, Dimension]:
        """The independent joints' coordinates."""
        return {q: own for q, own in self.coordinates.items() if q not in self.mimics}

    def following(self, joint: int) -> Mimic:
        """An independent joint is its own leader."""
        return self.links[joint].mimic or Mimic(joint)

    @cached_property
    def mimics(self) -> dict[Symbol, Sum]:
        """Each follower's coordinate and rates, in terms of its leader's."""
        found: dict[Symbol, Sum] = {}
        for link in self.links:
            if link.mimic:
                leader, multiplier, offset = link.mimic
                q = self.links[leader].coordinate
                found |= define_with_rates(link.coordinate, multiplier * q + offset, [q])
        return found

    def tied(self, values: Mapping[Symbol, float]) -> dict[Symbol, float]:
        """With the followers where their leaders put them. What is absent of a leader is 0."""
        found = dict(values)
        for name, law in self.mimics.items():
            found[name] = evaluate(law, {s: values.get(s, 0.0) for s in law.symbols})
        return found

    @cached_property
    def tool_movers(self) -> list[int]:
        """The independent joints that move the tool, from the base outward."""
        mimics = map(self.following, self.chain(self.tool.link))
        return list(dict.fromkeys(mimic.leader for mimic in mimics if mimic.multiplier))

    @property
    def gravity_symbols(self) -> frozenset[Symbol]:
        names = frozenset().union(*(part.symbols for part in self.gravity))
        return frozenset(s for s in names if self.dimension_of(s) in (dim.ACCELERATION, None))

    @cached_property
    def efforts(self) -> list[Symbol]:
        """The joints' torques and forces."""
        namer = Namer(map(str, [*self.parameters, *self.inputs, *self.coordinates]))
        found = []
        for n, link in enumerate(self.links, 1):
            stems = ("tau", "T", "Q") if link.revolute else ("f", "F", "Q")
            found.append(namer.fresh(*(f"{s}_{n}" if self.links[1:] else s for s in stems)))
        return found

    @property
    def has_mass(self) -> bool:
        return any(link.mass or link.inertia or link.rotor for link in self.links)

    @cached_property
    def outward(self) -> tuple[int, ...]:
        """The links' places, each after its parent's."""
        order = list(self.children(None))
        for index in order:
            order += self.children(index)
        return tuple(order)

    def children(self, index: int | None) -> list[int]:
        return [place for place, link in enumerate(self.links) if link.parent == index]

    def chain(self, index: int | None) -> list[int]:
        """The links from the base out to this one."""
        found = []
        while index is not None:
            found.append(index)
            index = self.links[index].parent
        return found[::-1]

    @cached_property
    def instant(self) -> dict[Symbol, float] | None:
        """The parameters and the state as numbers; None if a symbol has no value."""
        if not self.has_numbers:
            return None
        given = {name: evaluate(s.value, self.values) for name, s in (self.state or {}).items()}
        return self.tied(self.values | dict.fromkeys(with_rates(self.coordinates), 0.0) | given)

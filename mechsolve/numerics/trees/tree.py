"""Rigid bodies joined in a tree by revolute and prismatic joints."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

# Real as a rule. Complex entries give derivatives, and traced ones give generated code.
Array = NDArray[Any]
Runner = Callable[..., Any]  # run(step, *arguments) calls the step, or notes it for generated code
BASE = -1  # as an index, the last entry of a list that has one for each link and then the base


def skew(vector: Array) -> Array:
    """The matrix of the cross product: skew(a) @ b = a × b."""
    x, y, z = vector
    return np.array([[0.0, -z, y], [z, 0.0, -x], [-y, x, 0.0]])


@dataclass(frozen=True, eq=False)
class Body:
    """In the frame of its link. The inertia is about the centre of mass."""

    mass: float = 0.0
    com: Array = field(default_factory=lambda: np.zeros(3))
    inertia: Array = field(default_factory=lambda: np.zeros((3, 3)))

    def moved(self, R_AB: Array, p_AB_A: Array) -> "Body":
        """The same body, described in frame A instead of frame B."""
        return Body(self.mass, p_AB_A + R_AB @ self.com, R_AB @ self.inertia @ R_AB.T)

    def welded(self, other: "Body") -> "Body":
        mass = self.mass + other.mass
        com = (self.mass * self.com + other.mass * other.com) / mass if mass else self.com
        shifts = [(part, skew(part.com - com)) for part in (self, other)]
        first, second = (part.inertia - part.mass * shift @ shift for part, shift in shifts)
        return Body(mass, com, first + second)


@dataclass(frozen=True, eq=False)
class Link:
    """A body and the joint to its parent.

    At q = 0 its frame has `rotation` and `position` in the parent's. The coordinate turns it about,
    or slides it along, the unit vector `axis` through its own origin.
    """

    parent: int
    prismatic: bool
    rotation: Array
    position: Array
    axis: Array
    body: Body
    rotor: float = 0.0  # a geared rotor's inertia as the joint feels it


class Mimic(NamedTuple):
    """The follower's coordinate is multiplier × the leader's + offset. No leader is a follower."""

    follower: int
    leader: int
    multiplier: float
    offset: float


class BaseState(NamedTuple):
    """Of a free base, in the ground's frame. Position and velocity are its centre of mass's."""

    position: Array
    rotation: Array
    velocity: Array
    spin: Array


@dataclass(frozen=True, eq=False)
class Tree:
    links: tuple[Link, ...]  # one for each coordinate; a parent may follow its child
    gravity: Array  # the acceleration of free fall, in the ground's frame
    base: Body | None = None  # the base's body if it is free
    mimics: tuple[Mimic, ...] = ()

    @cached_property
    def independent(self) -> list[int]:
        followers = {mimic.follower for mimic in self.mimics}
        return [j for j in range(len(self.links)) if j not in followers]

    @cached_property
    def coupling(self) -> Array:
        """S, which takes the independent joints' rates to every joint's."""
        matrix = np.eye(len(self.links))
        for follower, leader, multiplier, _ in self.mimics:
            matrix[follower, leader] = multiplier
        return matrix[:, self.independent]

    def tied(self, values: Array, order: int = 0) -> Array:
        """Coordinates, or their derivatives of this order, with the followers' set right."""
        found = np.array(values)
        for follower, leader, multiplier, offset in self.mimics:
            found[..., follower] = multiplier * found[..., leader] + (0 if order else offset)
        return found

    @cached_property
    def children(self) -> dict[int, list[int]]:
        found: dict[int, list[int]] = {j: [] for j in range(BASE, len(self.links))}
        for j, link in enumerate(self.links):
            found[link.parent].append(j)
        return found

    @cached_property
    def outward(self) -> list[int]:
        """The links chain by chain, each after its parent. Reversed, each follows its children."""
        order, waiting = [], self.children[BASE][::-1]
        while waiting:
            order.append(waiting.pop())
            waiting += self.children[order[-1]][::-1]
        if len(order) != len(self.links):
            raise ValueError("the links do not form a tree on the base")
        return order

    def on_gimbals(self, state: BaseState) -> "Tree":
        """A free tree as a fixed one, with the base on six more joints that come last.

        They are slides along the ground's x, y and z, then turns about them through the base's
        centre of mass. All are at 0 in this state, so their rates are its velocity and spin.
        """
        assert self.base is not None
        n, axes = len(self.links), np.eye(3)
        origin = -state.rotation @ self.base.com
        links = [
            replace(
                link,
                parent=n + 5,
                rotation=state.rotation @ link.rotation,
                position=origin + state.rotation @ link.position,
            )
            if link.parent == BASE
            else link
            for link in self.links
        ]
        for k in range(6):
            body = self.base.moved(state.rotation, origin) if k == 5 else Body()
            parent, place = (n + k - 1, np.zeros(3)) if k else (BASE, state.position)
            links.append(Link(parent, k < 3, axes, place, axes[k % 3], body))
        return Tree(tuple(links), self.gravity, mimics=self.mimics)

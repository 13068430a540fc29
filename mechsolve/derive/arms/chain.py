"""An arm's constants and joint variables in one kind of number: polynomials, or floats."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import Any, NamedTuple

from sympy import Symbol

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.rates import ddot, dot
from mechsolve.algebra.spatial import IDENTITY, NULL, Matrix, Placement, Vector, turn
from mechsolve.algebra.sums import ZERO, Sum
from mechsolve.algebra.trig import cos, sin
from mechsolve.model.manipulator import DhRow, Link, Manipulator

Convert = Callable[[Sum], Any]
# An arm is put in numbers at many states, and its rows are the same in all.
_placements = lru_cache(256)(DhRow.placements)


class Member(NamedTuple):
    """A link. Its joint lies at its own origin, or in the standard convention at its parent's."""

    parent: int | None
    revolute: bool
    placement: Placement  # in the parent's frame
    lead: Vector  # from the parent's origin to the joint, in the parent's frame
    reach: Vector  # from the joint to the link's origin; this and the rest in the link's frame
    axis: Vector
    mass: Any
    com: Vector
    inertia: Matrix
    rotor: Any  # as the joint feels it
    rate: Any
    acceleration: Any


@dataclass(frozen=True)
class Chain:
    arm: Manipulator
    convert: Convert
    members: Sequence[Member]
    tool: Placement
    gravity: Vector

    @property
    def zero(self) -> Any:
        return self.convert(ZERO)

    @property
    def null(self) -> Vector:
        return NULL.map(self.convert)

    @property
    def identity(self) -> Matrix:
        return IDENTITY.map(self.convert)

    def moving(self, rates: Sequence[Any], accelerations: Sequence[Any] | None = None) -> "Chain":
        """The same pose with other rates."""
        both = zip(self.members, rates, accelerations or [self.zero] * len(rates), strict=True)
        return replace(self, members=[m._replace(rate=r, acceleration=a) for m, r, a in both])

    def unit_rates(self, joint: int) -> list[Any]:
        """Every joint's rate, when this independent one alone is driven."""
        mimics = map(self.arm.following, range(len(self.members)))
        return [self.convert(own.multiplier if own.leader == joint else ZERO) for own in mimics]

    def gathered(self, shares: Sequence[Any]) -> list[Any]:
        """Each independent joint's share, with each follower's added times its multiplier."""
        found = {j: shares[j] for j in self.arm.independent}
        for link, share in zip(self.arm.links, shares, strict=True):
            if link.mimic:
                found[link.mimic.leader] += self.convert(link.mimic.multiplier) * share
        return list(found.values())

    @property
    def weightless(self) -> "Chain":
        return replace(self, gravity=self.null)


def chain_of(arm: Manipulator, convert: Convert) -> Chain:
    members = [_member(link, arm.convention, convert) for link in arm.links]
    return Chain(arm, convert, members, arm.tool.placement.map(convert), arm.gravity.map(convert))


def chain_at(arm: Manipulator, values: Mapping[Symbol, float]) -> Chain:
    return chain_of(arm, partial(evaluate, values=arm.tied(values)))


def local_placement(link: Link, convention: str | None, convert: Convert) -> Placement:
    """The link's frame in its parent's."""
    q, before, after = Sum.of(link.coordinate), link.before, link.after
    if link.row and convention and link.revolute:
        # With its offset in it, the angle stays whole.
        before, after = _placements(link.row._replace(theta=link.row.theta + q), convention)
        return before.map(convert) @ after.map(convert)
    axis = link.axis.map(convert)
    motion = Placement(IDENTITY.map(convert), axis * convert(q))
    if link.revolute:
        motion = Placement(turn(axis, convert(cos(q)), convert(sin(q))), NULL.map(convert))
    return before.map(convert) @ motion @ after.map(convert)


def _member(link: Link, convention: str | None, convert: Convert) -> Member:
    placement, null = local_placement(link, convention, convert), NULL.map(convert)
    distal = convention == "standard"
    return Member(
        link.parent,
        link.revolute,
        placement,
        lead=null if distal else placement.origin,
        reach=placement.rotation.T(placement.origin) if distal else null,
        axis=link.after.rotation.T(link.axis).map(convert),
        mass=convert(link.mass),
        com=link.com.map(convert),
        inertia=link.inertia.map(convert),
        rotor=convert(link.gear**2 * link.rotor),
        rate=convert(Sum.of(dot(link.coordinate))),
        acceleration=convert(Sum.of(ddot(link.coordinate))),
    )

"""Velocities and accelerations carried outward link by link, and forces carried inward.

Every vector of a link is in that link's frame. Nothing here is differentiated.
"""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from mechsolve.algebra.spatial import Vector
from mechsolve.derive.arms.chain import Chain, Member

# Sees each result by name and link, and returns what the later steps use in its place.
Keep = Callable[[str, int, Vector], Vector]
Rows = list[list[Any]]


def as_it_is(name: str, link: int, value: Vector) -> Vector:
    return value


class Twist(NamedTuple):
    velocity: Vector  # of the frame's origin
    spin: Vector


class Wrench(NamedTuple):
    force: Vector
    moment: Vector


class RelativeKinematics(NamedTuple):
    spin: Vector
    spin_rate: Vector
    acceleration: Vector  # of the frame's origin, less that of free fall
    centre: Vector  # the same of the centre of mass


def velocities(chain: Chain, keep: Keep = as_it_is) -> dict[int | None, Twist]:
    found: dict[int | None, Twist] = {None: Twist(chain.null, chain.null)}
    for i in chain.arm.outward:
        link = chain.members[i]
        into, own, parent = link.placement.rotation.T, link.axis * link.rate, found[link.parent]
        spin = keep("spin", i, into(parent.spin) + own if link.revolute else into(parent.spin))
        carried = into(parent.velocity + parent.spin.cross(link.lead)) + spin.cross(link.reach)
        found[i] = Twist(keep("velocity", i, carried if link.revolute else carried + own), spin)
    return found


def tool_twist(chain: Chain, twists: Mapping[int | None, Twist]) -> Twist:
    """In the tool's frame."""
    (velocity, spin), into = twists[chain.arm.tool.link], chain.tool.rotation.T
    return Twist(into(velocity + spin.cross(chain.tool.origin)), into(spin))


def jacobian_by_velocities(chain: Chain) -> Rows:
    """In the tool's frame. A column is the tool's velocity at unit rate of one joint."""
    moved = (chain.moving(chain.unit_rates(j)) for j in chain.arm.independent)
    columns = [[*v, *spin] for v, spin in (tool_twist(c, velocities(c)) for c in moved)]
    return [list(row) for row in zip(*columns, strict=True)]


def movements(chain: Chain, keep: Keep = as_it_is) -> dict[int | None, RelativeKinematics]:
    """Gravity enters as an upward acceleration of the base."""
    null, lift = chain.null, -chain.gravity
    found: dict[int | None, RelativeKinematics] = {None: RelativeKinematics(null, null, lift, lift)}
    for i in chain.arm.outward:
        link = chain.members[i]
        into, parent = link.placement.rotation.T, found[link.parent]
        rate, gain = link.axis * link.rate, link.axis * link.acceleration
        spin, spin_rate = into(parent.spin), into(parent.spin_rate)
        if link.revolute:
            spin, spin_rate = spin + rate, spin_rate + spin.cross(rate) + gain
        spin, spin_rate = keep("spin", i, spin), keep("spin_rate", i, spin_rate)
        origin = into(parent.acceleration + relative(parent.spin, parent.spin_rate, link.lead))
        origin = origin + relative(spin, spin_rate, link.reach)
        if not link.revolute:
            origin = origin + spin.cross(rate) * 2 + gain
        origin = keep("acceleration", i, origin)
        centre = keep("centre", i, origin + relative(spin, spin_rate, link.com))
        found[i] = RelativeKinematics(spin, spin_rate, origin, centre)
    return found


def relative(spin: Vector, spin_rate: Vector, lever: Vector) -> Vector:
    """The acceleration of one point of a body, less that of another."""
    return spin_rate.cross(lever) + spin.cross(spin.cross(lever))


def resultants(
    chain: Chain, moving: Mapping[int | None, RelativeKinematics], keep: Keep = as_it_is
) -> dict[int, Wrench]:
    """What Newton's and Euler's laws demand at each centre of mass."""
    found = {}
    for i in chain.arm.outward:
        link, (spin, spin_rate, _, centre) = chain.members[i], moving[i]
        moment = link.inertia(spin_rate) + spin.cross(link.inertia(spin))
        found[i] = Wrench(keep("resultant", i, centre * link.mass), keep("couple", i, moment))
    return found


def joint_loads(
    chain: Chain, needed: Mapping[int, Wrench], tool: Wrench | None = None, keep: Keep = as_it_is
) -> dict[int, Wrench]:
    """What each link gets from its parent, about its joint. `tool` is exerted, in its frame."""
    found: dict[int, Wrench] = {}
    for i in reversed(chain.arm.outward):
        link = chain.members[i]
        force, moment = needed.get(i, (chain.null, chain.null))
        moment = moment + (link.reach + link.com).cross(force)
        outboard = [
            (chain.members[j].placement.rotation, chain.members[j].lead, found[j])
            for j in chain.arm.children(i)
        ]
        if tool and i == chain.arm.tool.link:
            outboard.append((chain.tool.rotation, chain.tool.origin, tool))
        for rotation, lever, load in outboard:
            passed = rotation(load.force)
            force = force + passed
            moment = moment + rotation(load.moment) + (link.reach + lever).cross(passed)
        found[i] = Wrench(keep("force", i, force), keep("moment", i, moment))
    return found


def effort(link: Member, load: Wrench) -> Any:
    """The part of a joint's load that its bearings do not carry."""
    return link.axis.dot(load.moment if link.revolute else load.force)


def static_efforts(chain: Chain, tool: Wrench) -> list[Any]:
    loads = joint_loads(chain, {}, tool)
    return chain.gathered([effort(link, loads[i]) for i, link in enumerate(chain.members)])


def jacobian_by_forces(chain: Chain) -> Rows:
    """In the tool's frame. A row is the efforts that hold one unit component of load."""
    units = [Wrench(axis, chain.null) for axis in chain.identity]
    units += [Wrench(chain.null, axis) for axis in chain.identity]
    return [static_efforts(chain, unit) for unit in units]


def newton_euler(chain: Chain) -> list[Any]:
    """The joints' efforts, with the rotors and without friction."""
    loads = joint_loads(chain, resultants(chain, movements(chain)))
    pairs = enumerate(chain.members)
    return chain.gathered([effort(k, loads[i]) + k.rotor * k.acceleration for i, k in pairs])

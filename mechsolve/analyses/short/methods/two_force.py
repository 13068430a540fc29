"""A light link that is loaded only at its two pins carries one force, along itself."""

from dataclasses import dataclass

from mechsolve.algebra.sums import Sum
from mechsolve.algebra.vectors import Vec
from mechsolve.analyses.short.laws import Law, Position
from mechsolve.analyses.short.sheet import Worksheet, sentence
from mechsolve.model import dimensions as dim
from mechsolve.model.asked.base import Letter, size
from mechsolve.model.asked.tension import Tension, is_pinned_rod
from mechsolve.model.fields import Place
from mechsolve.model.interfaces import Load
from mechsolve.model.joints import Pin
from mechsolve.model.mechanism import Body
from mechsolve.model.naming import spot


@dataclass(frozen=True)
class TwoForceLink:
    link: Body
    carried: Body  # pinned to its end
    tension: Sum
    outward: Vec

    def in_place_of_pins(self, loads: tuple[Load, ...]) -> tuple[Load, ...]:
        """On the body at either end."""
        for owner, way in ((self.link, self.outward), (self.carried, -self.outward)):
            pins = [own for own in loads if own.source is owner and own.role == "reaction"]
            if pins:
                first = pins[0]
                pull = Load(first.body, self.tension, way, first.point, None, 1, first.role, owner)
                loads = (*(own for own in loads if own not in pins), pull)
        return loads


def two_force_links(sheet: Worksheet, position: Position) -> list[TwoForceLink]:
    """The laws that give their pins' forces are offered."""
    assert position.derivation
    system, found = position.basis.system, []
    free_bodies = position.derivation.newton_euler.free_bodies
    links = [(own, end) for own in free_bodies.values() if (end := _carried(position, own.body))]
    for free, carried in links:
        name = free.body.name
        if any(carried is other.body or free.body is end for other, end in links):
            continue  # a light pin between two of them is a free body of its own
        letter = Letter("T", sheet.marks(position).of_body(name) if links[1:] else "")
        pull = size(Tension(subject=name).formula(system))
        tension = sheet.quantity(position, pull, letter, dim.FORCE)
        link = TwoForceLink(free.body, carried, tension, Vec.unit(system.angle(name)))
        for own in (free, free_bodies[carried.name]):
            for load in own.joint_loads("reaction"):
                pull = tension * -link.outward.dot(load.direction or Vec())
                left, right = sheet.at(position, load.magnitude), sheet.at(position, pull)
                sheet.offer(Law(left, right, quoted=sentence("along_link")))
        found.append(link)
    return found


def _carried(position: Position, link: Body) -> Body | None:
    assert position.derivation
    mechanism = position.basis.mechanism
    children, shape = mechanism.children(link.name), link.shape
    if shape.mass or shape.inertia or len(children) != 1 or not is_pinned_rod(mechanism, link.name):
        return None
    (child,) = children
    loads = position.derivation.newton_euler.free_bodies[link.name].loads
    at_end = spot(mechanism, child.joint.to) == spot(mechanism, Place(link.name, "end"))
    only_pins = all(
        own.role == "reaction" and own.direction and (own.source is link or own.source is child)
        for own in loads
    )
    return child if isinstance(child.joint, Pin) and at_end and only_pins else None

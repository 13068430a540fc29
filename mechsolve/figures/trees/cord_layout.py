"""Lays out each cord as a textbook does, and hangs the bodies where it leads.

The file gives no distances, so the layout walks along the cord and makes them up.
"""

from dataclasses import dataclass

from mechsolve.document.scenes import plane
from mechsolve.document.scenes.plane import along, unit
from mechsolve.figures.trees.context import Guide
from mechsolve.figures.trees.partial_placement import PartialPlacement
from mechsolve.figures.trees.placed import Placed
from mechsolve.figures.trees.sizes import extent
from mechsolve.model.constraints import Closure, Cord
from mechsolve.model.constraints.cord import Stop, Wrap
from mechsolve.model.fields import GROUND, Rim
from mechsolve.model.joints import Guided, Rolling
from mechsolve.model.shapes import Block, Particle

RADIUS, SMALL = 0.48, 0.17  # of a pulley; and of one whose place the file gives
SPAN, HANGER = 2.1, 0.78
WEIGHT = 0.39 + 0.39j  # half a block that hangs between two spans


@dataclass
class Node:
    """A stop as it is drawn."""

    stop: Stop
    centre: complex
    radius: float = 0.0  # positive where the cord turns counter-clockwise
    out: complex = 0  # away from its spans, toward what holds it
    origin: complex = 0  # where its body was laid


def tangent(first: Node, second: Node) -> tuple[complex, complex]:
    """Where the span between two stops leaves the one, and meets the other."""
    gap = second.centre - first.centre
    sine = max(-1.0, min(1.0, (second.radius - first.radius) / (abs(gap) or 1)))
    heading = plane.direction(gap) * complex((1 - sine**2) ** 0.5, -sine)
    return first.centre - 1j * heading * first.radius, second.centre - 1j * heading * second.radius


def lay_cords(placement: PartialPlacement) -> list[list[Node]]:
    cords = [own for own in placement.mechanism.constraints if isinstance(own, Cord)]
    layout, laid = _Layout(placement, cords), []
    while cords:
        cord = max(cords, key=lambda own: any(map(layout.is_fixed, own.path)))
        cords = [own for own in cords if own is not cord]
        laid.append(layout.lay(cord))
    return laid


class _Layout:
    def __init__(self, placement: PartialPlacement, cords: list[Cord]) -> None:
        self.placement, self.placed = placement, placement.placed
        straight = [span for cord in cords for span in cord.spans if span.along is None]
        self.true = {end for span in straight for end in (span.first, span.second)}
        self.corded = {stop.place.body for cord in cords for stop in cord.path}
        mechanism = placement.mechanism
        closures = [own for own in mechanism.constraints if isinstance(own, Closure)]
        looped = {
            name for own in closures for end in own.ends for name in mechanism.lineage(end.body)
        }
        self.fixed = {
            name
            for name, own in self.placed.items()
            if name in looped
            or own.body.parent != GROUND
            or not isinstance(own.body.joint, Guided | Rolling)
            or any(end.body == name for end in self.true)
        }
        for name in {end.body for end in self.true} - {GROUND}:
            self._to_true_place(self.placed[name])
        self.levels: dict[tuple[str, complex], float] = {}  # how far each body lies along a heading
        self.right = 0.0  # beyond which a cord that shares no body is laid

    def _to_true_place(self, placed: Placed) -> None:
        """It may have been slid along its guide, to make room."""
        body, placement = placed.body, self.placement
        if body.parent == GROUND and isinstance(body.joint, Guided | Rolling):
            true = placement.movement.position(body.anchor).at(placed.values) * placement.scale
            shift = true - placed.anchor
            for member in placement.family(body.name):
                member.shift(shift)
            placed.base = placement.at(body.joint.to)

    def is_fixed(self, stop: Stop) -> bool:
        return stop.place in self.true or stop.place.body in self.fixed

    def lay(self, cord: Cord) -> list[Node]:
        path, headings = cord.path, self._headings(cord)
        start = next((k for k, stop in enumerate(path) if self.is_fixed(stop)), 0)
        nodes = [self._node(stop, headings, k) for k, stop in enumerate(path)]
        held = self._held(nodes[start], headings, start)
        nodes[start].centre = complex(self.right) if held is None else held
        self._note_level(nodes[start])
        for k in range(start, len(path) - 1):
            self._follow(nodes[k], nodes[k + 1], headings[k], headings, k + 1)
        for k in range(start, 0, -1):
            self._follow(nodes[k], nodes[k - 1], headings[k - 1], headings, k - 1, -1)
        self._hang(nodes)
        self._note_sites(cord, nodes)
        self.right = max(node.centre.real for node in nodes) + 2.2
        return nodes

    def _headings(self, cord: Cord) -> list[complex]:
        """Of every span, also those between two pulleys of one body."""
        placement, known = self.placement, {}
        for span in cord.spans:
            known[span.stop] = (
                plane.direction(placement.at(span.second) - placement.at(span.first))
                if span.along is None
                else unit(placement.number(span.along))
            )
        headings: list[complex] = []
        for k, (first, second) in enumerate(zip(cord.path, cord.path[1:], strict=False)):
            falls = first.wrap is Wrap.OVER and second.wrap is not Wrap.OVER
            rises = second.wrap is Wrap.OVER and first.wrap is not Wrap.OVER
            onward = -1 if headings and headings[-1].real < -0.1 else 1
            headings.append(known.get(k, -1j if falls else 1j if rises else onward))
        return headings

    def _node(self, stop: Stop, headings: list[complex], k: int) -> Node:
        if not stop.wrap:
            return Node(stop, 0j, 0.0, headings[-1] if k else -headings[0])
        before, after = headings[k - 1], headings[k]
        turn = (after / before).imag
        if abs(turn) < 1e-6:
            # It doubles back: to the right of upright spans, and above level ones.
            turn = along(1 + 0.01j, 1j * before) if abs(before.imag) > 0.1 else before.real
        radius = SMALL if stop.place in self.true else RADIUS
        return Node(stop, 0j, radius if turn > 0 else -radius, plane.direction(before - after, 1j))

    def _held(self, node: Node, headings: list[complex], k: int) -> complex | None:
        """Its place, if that is settled."""
        place = node.stop.place
        if not self.is_fixed(node.stop):
            return None
        if isinstance(place, Rim):
            heading = headings[min(k, len(headings) - 1)]
            wheel, side = self.placed[place.body], unit(self.placement.number(place.side))
            radius = self.placement.number(self.placement.movement.rim_radius(place))
            across = 1j * heading * (1 if along(side, 1j * heading) > 0 else -1)
            return wheel.origin + across * wheel.inner_radius(radius)
        point = self.placement.at(place)
        if place in self.true or not self._stands_off(node):
            return point
        edge = plane.leaving(self.placed[place.body].outline, point, -node.out)
        return edge - node.out * HANGER * bool(node.radius)

    def _stands_off(self, node: Node) -> bool:
        """Whether it is drawn at the face of a block, and not at its own point."""
        own = self.placed[node.stop.place.body]
        return bool(own.half) and not own.turns

    def _key(self, node: Node) -> tuple[str, complex]:
        return node.stop.place.body, complex(round(node.out.real, 3), round(node.out.imag, 3))

    def _note_level(self, node: Node) -> None:
        """Of the face or the ceiling that holds it."""
        level = along(node.centre, node.out) + HANGER * bool(node.radius)
        self.levels.setdefault(self._key(node), level)

    def _follow(
        self,
        done: Node,
        node: Node,
        heading: complex,
        headings: list[complex],
        k: int,
        way: int = 1,
    ) -> None:
        leaves = done.centre - 1j * heading * done.radius + 1j * heading * node.radius
        heading *= way
        if (held := self._held(node, headings, k)) is not None:
            shared = node.radius and node.stop.place not in self.true and self._stands_off(node)
            node.centre = leaves + heading * along(held - leaves, heading) if shared else held
        else:
            length = SPAN if node.radius else SPAN - 0.3
            if done.stop.place.body in self.placed:
                length += self._clearance(done, heading)
            if node.stop.place.body == done.stop.place.body:
                length = 1.5
            elif not plane.parallel(heading, 1j):
                length += 0.4
            level = self.levels.get(self._key(node))
            if level is not None and along(node.out, heading) > 0.99:
                wanted = level - HANGER * bool(node.radius) - along(leaves, heading)
                length = wanted if wanted > 0.7 else length
            node.centre = leaves + heading * length
        self._note_level(node)

    def _clearance(self, node: Node, heading: complex) -> float:
        own = self.placed[node.stop.place.body]
        inside = isinstance(node.stop.place, Rim) and node.stop.place.body in self.fixed
        return own.radius * 0.6 if inside else 0.0

    def _hang(self, nodes: list[Node]) -> None:
        """Each body that is free to shift goes where its stops are."""
        for name in dict.fromkeys(node.stop.place.body for node in nodes):
            if name == GROUND or name in self.fixed:
                continue
            own, placed = [n for n in nodes if n.stop.place.body == name], self.placed[name]
            self._dress(placed, own)
            facing = [node for node in own if abs(node.out - own[0].out) < 1e-6]
            self.fixed.add(name)
            spots = [self._held(node, [node.out], 0) or 0j for node in facing]
            shift = sum(node.centre - spot for node, spot in zip(facing, spots, strict=True))
            for member in self._company(name):
                member.shift(shift / len(facing))

    def _dress(self, placed: Placed, nodes: list[Node]) -> None:
        """What only hangs needs no guide. A block is as wide as its pulleys."""
        shape, placement = placed.body.shape, self.placement
        hangs = plane.parallel(placement.axis(placed.body), 1j) and not placement.has_normal(
            placed.body
        )
        if hangs or placed.body.table == "constraints":
            placed.guide, placed.wheels = Guide.NONE, False
        if isinstance(shape, Particle) and not shape.mass and not placed.guide:
            placed.half = 0
        elif isinstance(shape, Particle | Block) and hangs and not extent(shape, placed.values):
            placed.half, placed.tilt = WEIGHT, 1
        if placed.half and not placed.turns:
            across = [along(node.centre, 1j * nodes[0].out) for node in nodes]
            reach = (max(across) - min(across)) / 2 + (0.55 if nodes[0].radius else 0.25)
            if plane.parallel(nodes[0].out, placed.tilt):
                placed.half = complex(placed.half.real, max(placed.half.imag, reach))
            else:
                placed.half = complex(max(placed.half.real, reach), placed.half.imag)

    def _company(self, name: str) -> list[Placed]:
        """The body, what it carries, and what only springs tie to it."""
        names = {name}
        for connector in self.placement.connectors * 2:
            ends = {end.body for end in connector.between}
            if ends & names and connector.along is not None:
                names |= ends - self.corded - self.fixed - {GROUND}
        return [member for own in names for member in self.placement.family(own)]

    def _note_sites(self, cord: Cord, nodes: list[Node]) -> None:
        for node in nodes:
            if placed := self.placed.get(node.stop.place.body):
                node.origin = placed.origin
            if placed and node.radius:
                placed.pulleys.append((node.centre - placed.origin, abs(node.radius)))
        for span in cord.spans:
            ends = tangent(nodes[span.stop], nodes[span.stop + 1])
            for end, point in zip((span.first, span.second), ends, strict=True):
                if placed := self.placed.get(end.body):
                    placed.cord_sites[id(cord), span.stop] = point - placed.origin

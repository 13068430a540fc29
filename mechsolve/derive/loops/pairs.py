"""A linkage as links and pairs: its mobility count, its four-bars and its transmission angles."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from mechsolve.model.constraints import Closure, Constraint, LinkConstraint, SlotConstraint
from mechsolve.model.fields import GROUND, Place
from mechsolve.model.linkage import Linkage
from mechsolve.model.mechanism import Body
from mechsolve.model.naming import body_number

Link = str | int  # a body, the ground, or the place of a `link` among the constraints


class Pair(NamedTuple):
    """A joint between two links. `place` is where it acts."""

    kind: str  # of the joint or of the constraint
    links: tuple[Link, Link]
    freedoms: int
    place: Place | None
    source: Body | Constraint

    def other(self, link: Link) -> Link:
        return self.links[1] if self.links[0] == link else self.links[0]


class Circuit(NamedTuple):
    """A loop from the frame and back: pair k joins link k to the next."""

    closed_by: int  # its place among the constraints
    links: tuple[Link, ...]
    pairs: tuple[Pair, ...]

    @property
    def is_four_bar(self) -> bool:
        return [pair.kind for pair in self.pairs] == ["pin"] * 4

    def backwards(self) -> "Circuit":
        return Circuit(self.closed_by, (self.links[0], *self.links[:0:-1]), self.pairs[::-1])


class Transmission(NamedTuple):
    """The angle at `vertex` between a coupler and an output's arm, or the normal to its guide."""

    circuit: Circuit
    tail: Place  # the coupler's other pin
    vertex: Place
    output: Pair  # which holds the output to the frame


@dataclass(frozen=True)
class Chain:
    linkage: Linkage

    def link_of(self, body: str) -> Link:
        """Bodies that are welded together are one link."""
        while body != GROUND and not self.linkage.bodies[body].joint.freedoms():
            body = self.linkage.bodies[body].parent
        return body

    @cached_property
    def numbers(self) -> dict[Link, int]:
        """The frame is link 1. The others keep the subscripts of their masses, if those fit."""
        bodies = [b for b in self.linkage.bodies.values() if b.joint.freedoms()]
        light = [k for k, c in self.linkage.closures.items() if isinstance(c, LinkConstraint)]
        links: list[Link] = [*(body.name for body in bodies), *light]
        marks = {
            body.name: int(mark)
            for body in bodies
            if body.shape.mass.lone_symbol is not None
            and (mark := body_number(self.linkage, body)).isdigit()
            and body.shape.mass.lone_symbol.name.endswith(mark)
        }
        spare = [n for n in range(2, len(links) + 2) if n not in marks.values()]
        if len(spare) != len(links) - len(marks):
            marks, spare = {}, list(range(2, len(links) + 2))
        given = {link: marks.get(str(link)) or spare.pop(0) for link in links}
        return {GROUND: 1} | dict(sorted(given.items(), key=lambda item: item[1]))

    @cached_property
    def _joints(self) -> dict[Link, Pair]:
        return {
            name: Pair(
                body.joint.kind,
                (self.link_of(body.parent), name),
                len(body.joint.freedoms()),
                body.anchor,
                body,
            )
            for name, body in self.linkage.bodies.items()
            if body.joint.freedoms()
        }

    def _closing(self, index: int) -> list[Pair]:
        """From the constraint's first body to its second."""
        constraint = self.linkage.constraints[index]
        ends = constraint.ends if isinstance(constraint, Closure) else constraint.between  # type: ignore[attr-defined]
        first, second = (self.link_of(end if isinstance(end, str) else end.body) for end in ends)
        if isinstance(constraint, LinkConstraint):
            return [
                Pair("pin", (first, index), 1, ends[0], constraint),
                Pair("pin", (index, second), 1, ends[1], constraint),
            ]
        place = ends[1] if isinstance(constraint, Closure) else None
        return [
            Pair(constraint.kind, (first, second), 3 - len(constraint.equations), place, constraint)
        ]

    @cached_property
    def pairs(self) -> list[Pair]:
        closing = (p for k in range(len(self.linkage.constraints)) for p in self._closing(k))
        return [pair for pair in (*self._joints.values(), *closing) if pair.freedoms < 3]

    @property
    def mobility(self) -> int:
        """By Kutzbach's count, which is blind to special geometry."""
        count = Counter(pair.freedoms for pair in self.pairs)
        return 3 * (len(self.numbers) - 1) - 2 * count[1] - count[2]

    def _descent(self, link: Link) -> list[Pair]:
        """The joints from the frame down to the link."""
        if link == GROUND:
            return []
        return [*self._descent(self._joints[link].links[0]), self._joints[link]]

    def circuits(self, order: list[int]) -> list[Circuit]:
        """The loops through the frame, each starting at the side whose motion is known first."""
        known: set[Link] = {self.linkage.owners[q].name for q in self.linkage.inputs_of_motion}
        found = []
        for index in (k for k in order if k in self.linkage.closures):
            closing = self._closing(index)
            down, up = self._descent(closing[0].links[0]), self._descent(closing[-1].links[1])
            if down and up and down[0].source is up[0].source:
                continue
            pairs = [*down, *closing, *reversed(up)]
            walk: list[Link] = [GROUND]
            for pair in pairs[:-1]:
                walk.append(pair.other(walk[-1]))
            circuit = Circuit(index, tuple(walk), tuple(pairs))
            backwards = walk[-1] in known and walk[1:2] and walk[1] not in known
            found.append(circuit.backwards() if backwards else circuit)
            known |= set(walk)
        return found

    def transmission(self, circuit: Circuit) -> Transmission | None:
        """Where a pinned coupler moves a rocker, a slider or a pin in a fixed slot."""
        *pairs, output = circuit.pairs
        if isinstance(output.source, SlotConstraint) and output.links[0] == GROUND:
            pairs.append(output._replace(kind="pin"))
        elif output.kind not in ("pin", "slider"):
            return None
        if len(pairs) < 3 or any(pair.kind != "pin" for pair in pairs[-2:]):
            return None
        tail, vertex = (pair.place for pair in pairs[-2:])
        assert tail is not None and vertex is not None
        return Transmission(circuit, tail, vertex, output)

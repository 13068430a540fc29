"""Instant centres: by inspection, by Kennedy's theorem, and from the velocities.

Points and lines are homogeneous, (x, y, w), so that a centre at infinity is no special case.
"""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.sums import Sum
from mechsolve.algebra.vectors import Vec
from mechsolve.derive.loops.derivation import Analysis
from mechsolve.derive.loops.pairs import Link, Pair
from mechsolve.derive.newton_euler.free_bodies import FreeBody
from mechsolve.model.constraints import SlotConstraint
from mechsolve.model.fields import Place
from mechsolve.model.joints import PinSlider, Polar
from mechsolve.model.mechanism import Body
from mechsolve.simulate.loops.rows import Array, Values

Key = tuple[int, int]  # the numbers of two links, the smaller first
FAR = 1e7  # in the linkage's own size: beyond it, a centre is at infinity
DISTINCT = 1e-6


class Centre(NamedTuple):
    key: Key
    point: Array  # of unit length, in units of the linkage's size
    size: float
    pair: Pair | None = None  # which shows it by inspection
    lines: tuple[tuple[Key, Key] | Pair, ...] = ()  # else: through two centres, or a slot's normal

    @property
    def is_finite(self) -> bool:
        return bool(abs(self.point[2]) * FAR > 1)

    @property
    def place(self) -> complex:
        """In metres; or at infinity, its direction."""
        vector = complex(*self.point[:2])
        return vector * self.size / self.point[2] if self.is_finite else vector


class Centres:
    def __init__(self, analysis: Analysis, values: Values) -> None:
        """`values` has the rates of any motion that the linkage can make."""
        self.analysis, self.values = analysis, values
        self.movement, self.numbers = analysis.tree.newton_euler.movement, analysis.chain.numbers
        places = [self._at(pair.place) for pair in analysis.chain.pairs if pair.place]
        self.size = max(abs(first - second) for first in places for second in places) or 1.0
        self.found: dict[Key, Centre] = {}
        for pair in analysis.chain.pairs:
            if (point := self._by_inspection(pair)) is not None and pair.links[0] != pair.links[1]:
                self.found[self._key(pair)] = Centre(self._key(pair), point, self.size, pair)
        while new := self._by_kennedy():
            self.found |= new

    @property
    def any_finite(self) -> bool:
        return any(centre.is_finite for centre in self.found.values())

    @property
    def across(self) -> Key | None:
        """That of the input link and the output link, which gives their velocity ratio."""
        if not (circuits := self.analysis.circuits):
            return None
        first, second = sorted(
            self.numbers[k] for k in (circuits[0].links[1], circuits[-1].links[-1])
        )
        return first, second

    def wanted(self) -> list[Centre]:
        """All of a four-link chain's; of a longer one, those with the frame and what they need."""
        keys = [key for key in self.found if len(self.numbers) <= 4 or key[0] == 1]
        keys += [key for key in self.found if key == self.across and key not in keys]
        for key in keys:
            lines = (line for line in self.found[key].lines if not isinstance(line, Pair))
            keys += [end for line in lines for end in line if end not in keys]
        return [centre for key, centre in self.found.items() if key in keys or centre.pair]

    def error(self, centre: Centre) -> float:
        """How far the two links are from having one velocity there, as a share of their speeds."""
        twists = {number: self._twist(link) for link, number in self.numbers.items()}
        first, second = (twists[number] for number in centre.key)
        scale = max(np.linalg.norm(twist) for twist in twists.values()) or 1.0
        return float(np.linalg.norm(np.cross(first - second, centre.point)) / scale)

    def turning(self, link: Link) -> float:
        return float(self._twist(link)[2])

    def _twist(self, link: Link) -> Array:
        """ω times the link's centre with the frame, which is where v + ω × r vanishes."""
        if isinstance(link, str):
            place, omega = Place(link), self.movement.omega(link)
        else:
            closure = self.analysis.linkage.closures[link]
            place = closure.ends[0]
            omega = closure.bridge(self.movement.turns[place.body]).frame.omega
        spin = evaluate(omega, self.values)
        centre = spin * self._at(place) + 1j * self.movement.velocity(place).at(self.values)
        return np.array([centre.real / self.size, centre.imag / self.size, spin])

    def _at(self, place: Place) -> complex:
        return self.movement.position(place).at(self.values)

    def _key(self, pair: Pair) -> Key:
        first, second = sorted(self.numbers[link] for link in pair.links)
        return first, second

    def _point(self, place: complex, finite: bool = True) -> Array:
        point = np.array([place.real, place.imag, self.size * finite])
        return point / np.linalg.norm(point)

    def _by_inspection(self, pair: Pair) -> Array | None:
        free_bodies = self.analysis.tree.newton_euler.free_bodies
        if pair.kind == "pin" and pair.place:
            return self._point(self._at(pair.place))
        if pair.kind in ("slider", "path") and isinstance(pair.source, Body):
            (q, _), *_ = pair.source.joint.freedoms()
            offset = self.movement.travels[pair.source.name].offset
            along = complex(*(evaluate(x.diff(q), self.values) for x in (offset.x, offset.y)))
            return self._point(1j * along, finite=False)
        if pair.kind in ("rolling", "track", "gear"):
            contact = _contact(list(free_bodies.values()), pair)
            return None if contact is None else self._point(contact.at(self.values))
        return None

    def _slot(self, pair: Pair) -> tuple[Place, Sum] | None:
        """The pin and the heading of its slot. A polar joint slides through its pivot."""
        source, angle = pair.source, self.movement.angle
        if isinstance(source, SlotConstraint):
            return source.point, angle(source.through.body) + source.axis
        if isinstance(source, Body) and isinstance(source.joint, PinSlider):
            return source.anchor, angle(source.parent) + source.joint.axis
        if isinstance(source, Body) and isinstance(source.joint, Polar):
            return source.joint.to, angle(source.name)
        return None

    def _lines(self, key: Key) -> list[tuple[tuple[Key, Key] | Pair, Array]]:
        lines: list[tuple[tuple[Key, Key] | Pair, Array]] = []
        for pair in self.analysis.chain.pairs:
            if self._key(pair) == key and (slot := self._slot(pair)):
                across = self._point(1j * Vec.unit(slot[1]).at(self.values), finite=False)
                normal = np.cross(self._point(self._at(slot[0])), across)
                lines.append((pair._replace(place=slot[0]), normal))
        for third in self.numbers.values():
            first, second = ((min(n, third), max(n, third)) for n in key)
            if first in self.found and second in self.found:
                line = np.cross(self.found[first].point, self.found[second].point)
                lines.append(((first, second), line))
        return [
            (how, line / size) for how, line in lines if (size := np.linalg.norm(line)) > DISTINCT
        ]

    def _by_kennedy(self) -> dict[Key, Centre]:
        """The three centres of any three links lie on a line, so two such lines fix a centre."""
        new = {}
        for key in combinations(self.numbers.values(), 2):
            for (how, line), (other, second) in combinations(self._lines(key), 2):
                point = np.cross(line, second)
                if key not in self.found and (size := np.linalg.norm(point)) > DISTINCT:
                    new[key] = Centre(key, point / size, self.size, None, (how, other))
                    break
        return new


def _contact(free_bodies: list[FreeBody], pair: Pair) -> Vec | None:
    """Where a rolling joint or a mesh passes its force."""
    loads = (load for free in free_bodies for load in free.loads if load.source is pair.source)
    return next((load.point for load in loads if load.role in ("reaction", "gear")), None)

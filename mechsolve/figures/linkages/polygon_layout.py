"""Which sides each velocity or acceleration polygon has, where they lie, and at what scale."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

from mechsolve.algebra.vectors import vector_sum
from mechsolve.derive.newton_euler.loops import Loop
from mechsolve.document import numbers
from mechsolve.document.mathematics import Name
from mechsolve.document.steps import Step
from mechsolve.figures.linkages.context import LinkageContext
from mechsolve.figures.linkages.pose import fitting_scale
from mechsolve.figures.linkages.sides import Side, loop_sides, sides_of, sides_to
from mechsolve.model.fields import Place
from mechsolve.model.quantities import Unit
from mechsolve.verify.steps import Domain

ROOM = 8.2 + 7.2j  # centimetres
SHARED_ROOM = 6.2 + 6.2j
MOST_TOGETHER = 8  # sides; with more, each loop gets a polygon of its own
LEAST_IMAGE = 0.1  # square centimetres
_ROUND = (1, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10)


class LaidSide(NamedTuple):
    side: Side
    tail: complex
    head: complex


class Polygon(NamedTuple):
    """In centimetres from the pole."""

    sides: list[LaidSide]
    per_centimetre: float  # in SI units
    scale: Step  # the same, as it is printed
    images: dict[Name, complex]  # of the lettered points that move
    links: dict[str, list[Name | None]]  # the letters on each link that carries a named point
    loop: int | None  # its number, if each has a polygon

    def corners(self, link: str) -> list[complex]:
        """Of a link's image. None stands for a fixed point, whose image is the pole."""
        letters = self.links[link]
        return [self.images[x] if x else 0j for x in letters if x is None or x in self.images]

    @property
    def shaded(self) -> list[str]:
        """The links whose images are large enough to show."""
        return [
            link
            for link in self.links
            if any(
                abs(((b - a).conjugate() * (c - a)).imag) / 2 > LEAST_IMAGE
                for a, b, c in combinations(self.corners(link), 3)
            )
        ]


def all_sides(drawing: LinkageContext, order: str, named: Sequence[Place]) -> list[LaidSide]:
    """Of every loop and `named` point, at t = 0 and in SI units."""
    chains = [chain for loop in drawing.loops for chain in _both_ways(drawing, loop, order)]
    return _laid_out(drawing, chains + [sides_to(drawing, place, order) for place in named])


def noise_of(sides: Sequence[LaidSide]) -> float:
    """A side that is no longer than this is zero."""
    return 1e-9 * max((abs(laid.head) for laid in sides), default=0) + 1e-13


def polygons(
    drawing: LinkageContext, order: str, named: Sequence[Place], unit: Unit
) -> list[Polygon]:
    """One for all the loops, or one for each; none if every side is zero."""
    every, loops = all_sides(drawing, order, named), drawing.loops
    noise = noise_of(every)
    count = sum(abs(laid.head - laid.tail) > noise for laid in every)
    groups = [[loop] for loop in loops] if count > MOST_TOGETHER else [loops]
    found, waiting = [], list(named)
    for index, group in enumerate(groups, 1):
        bodies = {s.leg.body for loop in group for way in loop.ways for s in way}
        own = [p for p in waiting if p.body in bodies or group is groups[-1]]
        waiting = [place for place in waiting if place not in own]
        chains = [chain for loop in group for chain in _both_ways(drawing, loop, order)]
        sides = _laid_out(drawing, chains + [_in_one(sides_to(drawing, p, order)) for p in own])
        if any(abs(laid.head) > noise for laid in sides):
            links = {place.body: _letters(drawing, place.body) for place in own}
            found.append(_to_scale(drawing, sides, unit, links, index if groups[1:] else None))
    return found


def _to_scale(
    drawing: LinkageContext,
    sides: list[LaidSide],
    unit: Unit,
    links: dict[str, list[Name | None]],
    loop: int | None,
) -> Polygon:
    room = SHARED_ROOM if loop else ROOM
    least = 1 / fitting_scale([0j, *(laid.head for laid in sides)], room) / unit.in_si
    power = 10.0 ** math.floor(math.log10(least))
    step = next(k * power for k in _ROUND if k * power >= least * (1 - 1e-9)) * unit.in_si
    drawn = [LaidSide(side, tail / step, head / step) for side, tail, head in sides]
    side, tail, head = max(drawn, key=lambda laid: abs(laid.head - laid.tail))
    values = drawing.worked.start.values
    true = abs(side.vector.at(values)) / abs(head - tail)
    scale = drawing.page.alone(numbers.quantity(step, unit, trim=True), true, Domain.at(values))
    images = {laid.side.arrives: laid.head for laid in drawn if laid.side.arrives}
    return Polygon(drawn, step, scale, images, links, loop)


def _both_ways(drawing: LinkageContext, loop: Loop, order: str) -> list[list[Side]]:
    shared = sides_of(drawing, loop.shared, order)
    return [shared + own for own in loop_sides(drawing, loop, order)]


def _laid_out(drawing: LinkageContext, chains: list[list[Side]]) -> list[LaidSide]:
    """Each chain runs head to tail from the pole. What several share is drawn once."""
    laid: dict[tuple[Name, str], LaidSide] = {}
    for chain in chains:
        tail = 0j
        for side in chain:
            head = tail + side.vector.at(drawing.worked.start.values)
            laid.setdefault((side.name, side.stretch.leg.body), LaidSide(side, tail, head))
            tail = head
    return list(laid.values())


def _in_one(chain: list[Side]) -> list[Side]:
    """A named point's image needs no construction, so its last two components are drawn as one."""
    if [side.kind for side in chain[-2:]] != ["centripetal", "tangential"]:
        return chain
    *before, normal, last = chain
    if normal.stretch is not last.stretch:
        return chain
    vector = vector_sum([normal.vector, last.vector])
    return [*before, last._replace(name=replace(last.name, sup="", means=vector), vector=vector)]


def _letters(drawing: LinkageContext, body: str) -> list[Name | None]:
    shape = drawing.mechanism.shape(body)
    places = (Place(body, point) for point in ("", *shape.own_points, *shape.points))
    lettered = [(place, letter) for place in places if (letter := drawing.letter(place))]
    return [letter if drawing.movement.velocity(place) else None for place, letter in lettered]

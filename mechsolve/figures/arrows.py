"""Straight arrows on a body, laid out together so that they keep out of each other's way."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
import shapely

from mechsolve.document.scenes import plane
from mechsolve.document.scenes.plane import Geometry, along, direction
from mechsolve.document.scenes.scene import Layer, Scene
from mechsolve.document.scenes.styles import Style
from mechsolve.figures.labels import ArrowLabel

LENGTH = 1.3
SIDESTEP = 0.4
MOST_TRIALS = 1500  # of the search; a very crowded body keeps the best layout found by then


class Wish(NamedTuple):
    """An arrow that is to be drawn at a point, and how it may lie there."""

    point: complex
    heading: complex
    label: ArrowLabel
    meaning: object = None
    starts: bool = False  # it belongs with its tail at the point, as a weight does
    slides: bool = False  # it may move to the outline, or aside: the body does not turn
    pushes: bool = False  # its head is better at the point than its tail
    firmness: float = 0.3  # how much better
    inside: bool = False  # it stops short of the rim
    rubs: float = 0.0  # how far it may move along its line, as friction may on a face
    shuns_brackets: bool = True


class Shaft(NamedTuple):
    tail: complex
    head: complex
    cost: float
    pushes: bool = False  # its head, not its tail, is at the point of application

    @property
    def ends(self) -> tuple[complex, complex]:
        """The one that is held at the body, and the free one."""
        return (self.head, self.tail) if self.pushes else (self.tail, self.head)

    def outer(self, share: float) -> tuple[complex, complex]:
        held, free = self.ends
        return held + (free - held) * share, free


def draw_together(
    scene: Scene, wishes: Sequence[Wish], outline: Geometry, style: Style
) -> list[Shaft]:
    """Each arrow has its tail or its head at its point, whichever keeps the shafts in the clear."""
    options = [_options(scene, wish, outline) for wish in wishes]
    shafts = _best_layout(options, scene.cm)
    for wish, shaft in zip(wishes, shafts, strict=True):
        scene.arrow(shaft.tail, shaft.head, style, wish.meaning)
        text = wish.label(shaft.head - shaft.tail)
        scene.label_arrow(text, shaft.tail, shaft.head, style.colour, at_tail=shaft.pushes)
    return shafts


def _options(scene: Scene, wish: Wish, outline: Geometry) -> list[Shaft]:
    """Cheapest first, with the cost of meeting the body and whatever is drawn already."""
    shafts, cm = list(_shafts(wish, outline, scene.cm)), scene.cm
    far = plane.paths([shaft.outer(0.5 if wish.starts else 0.3) for shaft in shafts])
    costs = np.array([shaft.cost for shaft in shafts])
    costs += 4 * scene.touches(far, 0.09 * cm, Layer.ARROW)
    if wish.shuns_brackets:
        costs += (3 if wish.starts else 1.8) * (scene.touches(far, 0.03 * cm, Layer.GROUND) > 0)
    if not wish.starts:
        whole = plane.paths([shaft.ends for shaft in shafts])
        buried = shapely.length(shapely.intersection(whole, outline)) / cm
        costs += np.clip(2 * (buried - 0.3), 0, 1.5)
        clutter = scene.touches(far, 0.03 * cm, Layer.PART, Layer.CONSTRUCTION, Layer.BODY)
        costs += 0.3 * np.minimum(clutter, 4)
        middle = plane.corners(outline.centroid)[0] - wish.point
        if abs(middle) > cm:
            inward = along(wish.heading, direction(middle))
            costs += [0.8 * max(0, -inward if shaft.pushes else inward) for shaft in shafts]
    priced = (s._replace(cost=round(c, 6)) for s, c in zip(shafts, costs.tolist(), strict=True))
    return sorted(priced, key=lambda shaft: shaft.cost)


def _shafts(wish: Wish, outline: Geometry, cm: float) -> Iterator[Shaft]:
    # Where the body turns, a step aside shows a false moment arm, and is the last resort.
    price = 1.2 if wish.slides else 3.0
    steps = (0, 1, -1, 2, -2, 3, -3)
    starts = [wish.point + wish.heading * 1j * SIDESTEP * cm * step for step in steps]
    rays = [(at, wish.heading * sign) for at in starts for sign in (1, -1)]
    depths = plane.depths(outline, rays)
    for index, ((at, out), depth) in enumerate(zip(rays, depths, strict=True)):
        step, pushes = steps[index // 2], bool(index % 2)
        cost = price * (abs(step) + 1) / 2 * bool(step) + 0.05 * (step < 0)
        cost += (2.5 if wish.starts else wish.firmness) * (pushes != wish.pushes)
        if step and wish.slides and outline.distance(plane.dot_at(at + out * depth)) > 0.01:
            cost += 4
        if wish.slides:
            at, depth = at + out * depth, 0.0
        yield from _along_ray(wish, Shaft(at, at + out, cost, pushes), depth, cm)


def _along_ray(wish: Wish, ray: Shaft, depth: float, cm: float) -> Iterator[Shaft]:
    """`ray` is a unit step outward from the point; the outline lies `depth` along it."""
    at, out = ray.tail, ray.head - ray.tail
    # An arrow from inside a body reaches clear of it, unless it runs along a link.
    length = max(LENGTH * cm, (depth + 0.55 * cm) * (depth < 1.55 * cm))
    if wish.inside and not ray.pushes and depth > 0.9 * cm:
        length = min(depth - 0.2 * cm, LENGTH * cm)
    # A head stops short of a pin's or a bob's own mark.
    gap = 0 if not ray.pushes or depth <= 0.02 else depth if depth < 0.3 * cm else 0.1 * cm
    slides = [(0.25 * cm, 0.2), (wish.rubs, 0.5)] if wish.rubs else []
    for slid, cost in [(0.0, 0.0), *slides]:
        held, free = at + out * (gap + slid), at + out * (gap + slid + length)
        tail, head = (free, held) if ray.pushes else (held, free)
        yield Shaft(tail, head, ray.cost + cost, ray.pushes)
    if not wish.starts and depth > 0.6 * cm:
        # A force may slide along its own line, out to the edge of the body.
        held, free = at + out * depth, at + out * (depth + LENGTH * cm)
        yield Shaft(*((free, held) if ray.pushes else (held, free)), ray.cost + 5.5, ray.pushes)
    if wish.starts and not ray.pushes and depth > 0.95 * cm:
        yield Shaft(at, at + out * min(depth - 0.15 * cm, LENGTH * cm), ray.cost + 0.5)


def _clash(first: Shaft, second: Shaft, cm: float) -> float:
    """Hiding another arrow is worse than crossing it, and that than running close beside it."""
    shared = abs(first.ends[0] - second.ends[0]) < 0.3 * cm
    turn = direction(first.head - first.tail) / direction(second.head - second.tail)
    aligned = abs(turn.imag) < 0.25
    if not aligned and plane.gap_between(first.outer(0.03), second.outer(0.03)) < 1e-6:
        return 2.6
    if aligned and shared and _lies_along(first, second, cm):
        return 12.0
    share = 0.6 if shared else 0.0
    gap = plane.gap_between(first.outer(share), second.outer(share)) / cm
    if gap <= 0.1:
        return 12.0 if aligned else 2.6
    abreast = aligned and plane.gap_between(first.outer(0.5), second.outer(0.5)) < 0.36 * cm
    return 1.4 if abreast else 4 * max(0.0, 0.3 - gap) * (0.3 if shared else 1)


def _lies_along(first: Shaft, second: Shaft, cm: float) -> bool:
    (held, free), (other_held, other_free) = first.ends, second.ends
    out = direction(free - held)
    return (
        along(other_free - other_held, out) > 0
        and abs(along(other_held - held, out * 1j)) < 0.1 * cm
    )


def _best_layout(options: list[list[Shaft]], cm: float) -> list[Shaft]:
    """Branch and bound over one option for each arrow."""
    least = [sum(own[0].cost for own in options[k:]) for k in range(len(options) + 1)]
    best: list[Shaft] = []
    lowest, trials = float("inf"), 0

    @cache
    def clash(first: Shaft, second: Shaft) -> float:
        return _clash(first, second, cm)

    def extend(chosen: list[Shaft], cost: float) -> None:
        nonlocal best, lowest, trials
        if len(chosen) == len(options):
            best, lowest = chosen, cost - 1e-6
            return
        room = lowest - cost - least[len(chosen) + 1]
        affordable = [shaft for shaft in options[len(chosen)] if shaft.cost < room]
        priced = [(s.cost + sum(clash(other, s) for other in chosen), s) for s in affordable]
        for more, shaft in sorted(priced, key=lambda pair: pair[0]):
            trials += 1
            if cost + more + least[len(chosen) + 1] >= lowest or (best and trials > MOST_TRIALS):
                return
            extend([*chosen, shaft], cost + more)

    extend([], 0.0)
    return best

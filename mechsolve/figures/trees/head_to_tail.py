"""The head-to-tail sum of a diagram's arrows."""

from collections.abc import Callable, Sequence
from itertools import accumulate, combinations, islice, pairwise, permutations
from typing import NamedTuple

from mechsolve.algebra.sums import Sum
from mechsolve.document.mathematics import Name
from mechsolve.document.scenes import plane
from mechsolve.document.scenes.scene import Scene
from mechsolve.document.scenes.strokes import Text
from mechsolve.document.scenes.styles import Pen, Style, Trait
from mechsolve.document.steps import Step

# The magnitudes are unknown, so lengths are free. They differ, so that no sum looks special.
_LENGTHS = ((1.55, 1.3, 1.1, 1.4, 1.0), (1.1, 1.55, 1.3, 1.0, 1.4), (2.0, 1.0, 1.5, 1.0, 1.2))
WIDEST = 16.0
_BESIDE = 0.3  # between arrows that run along one line

Side = tuple[complex, complex]


class Arrow(NamedTuple):
    label: Callable[[complex], Step]  # an `ArrowLabel`
    heading: complex
    angle: Sum | None  # None for a whole vector, which has no fixed direction


def add_head_to_tail(
    scene: Scene, arrows: Sequence[Arrow], style: Style, name: Name, size: float
) -> None:
    """To the right of a settled scene, or under it if their labels are very long."""
    if all(plane.parallel(arrow.heading, arrows[0].heading) for arrow in arrows):
        order, sides = _in_line(arrows, size)
    else:
        order, sides = _open_polygon(arrows, size)
    own = Scene()
    middle = sum(tail + head for tail, head in sides) / (2 * len(sides))
    for arrow, side in zip(order, sides, strict=False):
        _side(own, side, middle, arrow.label(side[1] - side[0]), style | Trait.NONE)
    _side(own, sides[-1], middle, name, style | Trait.HEAVY)
    own.settle()
    (low, high), (own_low, own_high) = scene.bounds(), own.bounds()
    level = (low + high - own_low - own_high) / 2
    if (high - low + own_high - own_low).real < WIDEST:
        scene.adopt(own, complex(high.real + 0.4 - own_low.real, level.imag))
    else:
        scene.adopt(own, complex(level.real, low.imag - 0.4 - own_high.imag))


def _in_line(arrows: Sequence[Arrow], size: float) -> tuple[list[Arrow], list[Side]]:
    """Those that point like the first run out, the others come back, and the sum lies beside."""
    heading = arrows[0].heading
    out = [arrow for arrow in arrows if plane.along(arrow.heading, heading) > 0]
    back = [arrow for arrow in arrows if arrow not in out]
    step = 1.2 * size
    whole = step * max(len(out), len(back) + 1)
    stops = [heading * whole * k / len(out) for k in range(len(out) + 1)]
    returns = [stops[-1] - heading * step * k for k in range(len(back) + 1)]
    aside = (-1j if abs(heading.real) > abs(heading.imag) else 1) * _BESIDE
    aside = heading * 1j * plane.along(aside, heading * 1j)
    sides = [*pairwise(stops), *((a + aside, b + aside) for a, b in pairwise(returns))]
    return [*out, *back], [*sides, (aside, returns[-1] + aside)]


def _open_polygon(arrows: Sequence[Arrow], size: float) -> tuple[list[Arrow], list[Side]]:
    """The order of the equation if that is clear, and else the clearest."""
    size *= 1 if len(arrows) < 5 else 0.88
    fan = sorted(arrows, key=lambda arrow: plane.turn_from(arrows[0].heading, arrow.heading))
    # In order of heading, the arrows bend one way and cannot cross, wherever they begin.
    fans = [(*fan[k:], *fan[:k]) for k in range(len(fan))]
    orders = [tuple(arrows), *fans, *islice(permutations(arrows), 1, 24 if len(fan) < 5 else 1)]
    best: tuple[float, list[Arrow], list[Side]] = (float("inf"), [], [])
    for order in orders:
        for lengths in _LENGTHS:
            steps = (a.heading * lengths[k % 5] * size for k, a in enumerate(order))
            points = list(accumulate(steps, initial=0j))
            sides = [*pairwise(points), (0j, points[-1])]
            muddle = _muddle(sides, size) + 0.08 * (order != orders[0])
            if muddle < best[0] - 0.02:
                best = muddle, list(order), sides
        if best[0] < 0.1:
            break
    return best[1], best[2]


def _muddle(sides: list[Side], size: float) -> float:
    middles = [(a + (b - a) * 0.25, b - (b - a) * 0.25) for a, b in sides]
    close = sum(max(0, 0.3 * size - plane.gap_between(*pair)) for pair in combinations(middles, 2))
    inner = [(a + (b - a) * 0.02, b - (b - a) * 0.02) for a, b in sides]
    crossed = sum(plane.gap_between(*pair) < 1e-6 for pair in combinations(inner, 2))
    heights = [head.imag for _, head in sides] + [0]
    tall = max(0, max(heights) - min(heights) - 3.4)
    corners = [tail for tail, _ in sides[:-1]] + [sides[-1][1]]
    folded = sum(
        plane.along(plane.direction(before - at), plane.direction(after - at)) > 0.97
        for before, at, after in zip(
            corners, corners[1:] + corners, corners[2:] + corners, strict=False
        )
    )
    return (
        2 * close + crossed + 1.5 * folded + 2 * max(0, 1.2 * size - abs(sides[-1][1])) + 0.3 * tall
    )


def _side(scene: Scene, side: Side, middle: complex, text: Text, pen: Pen) -> None:
    tail, head = side
    scene.arrow(tail, head, pen)
    out = plane.direction(head - tail) * 1j
    out = out if plane.along((tail + head) / 2 - middle, out) >= 0 else -out
    spots = [tail + (head - tail) * share for share in (0.5, 0.3, 0.7)]
    anchors = [(spot, out * way) for way in (1, -1) for spot in spots]
    scene.label(text, anchors, pen.style.colour, priority=0)

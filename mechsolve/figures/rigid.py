"""Small figures to scale: a vector equation, and a body with its instant centre."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import TYPE_CHECKING, NamedTuple

from mechsolve.document.figures import Figure, Panel
from mechsolve.document.mathematics import Name

if TYPE_CHECKING:
    from mechsolve.document.scenes.styles import Style

SUM_ROOM = 4.2 + 2.3j  # centimetres, without the labels
CENTRE_ROOM = 4.0 + 2.5j


class Arrow(NamedTuple):
    name: Name
    vector: complex


class Moving(NamedTuple):
    letter: Name
    at: complex
    velocity: Arrow


def scale_for(points: Sequence[complex], room: complex) -> float:
    spans = (max(p.real for p in points) - min(p.real for p in points)) / room.real
    rises = (max(p.imag for p in points) - min(p.imag for p in points)) / room.imag
    return 1 / max(spans, rises)


def sum_figure(left: Sequence[Arrow], right: Sequence[Arrow], style: "Style") -> Figure:
    """Both sides run head to tail from one point to another. Arrows in one line need no figure."""
    longest = max((abs(own.vector) for own in (*left, *right)), default=0)
    sides = [[own for own in side if abs(own.vector) > 1e-6 * longest] for side in (left, right)]
    vectors = [own.vector for side in sides for own in side]
    if all(abs((own / vectors[0]).imag) < 1e-6 * abs(own / vectors[0]) for own in vectors):
        return Figure(list)

    def panels() -> list[Panel]:
        from mechsolve.document.scenes import plane
        from mechsolve.document.scenes.scene import Scene
        from mechsolve.document.scenes.styles import Trait
        from mechsolve.figures import marks
        from mechsolve.figures.linkages.polygons import SHORTEST_ARROW

        chains = [list(accumulate((own.vector for own in side), initial=0j)) for side in sides]
        corners = chains[0] + chains[1]
        scene, scale = Scene(), scale_for(corners, SUM_ROOM)
        middle, drawn = sum(corners) / len(corners) * scale, list[tuple[complex, complex]]()
        for side, chain, weight in zip(sides, chains, (Trait.HEAVY, Trait.NONE), strict=True):
            for own, (tail, head) in zip(side, pairwise(p * scale for p in chain), strict=True):
                aside, centre = plane.direction(head - tail) * 1j, middle
                inner = tail + (head - tail) * 0.1, head - (head - tail) * 0.1
                if any(
                    plane.parallel(b - a, head - tail) and plane.gap_between((a, b), inner) < 0.01
                    for a, b in drawn
                ):
                    aside *= 1 if plane.along(tail - middle, aside) < 0 else -1
                    tail, head, centre = tail + 0.13 * aside, head + 0.13 * aside, tail - aside
                short = Trait.HEADLESS if abs(head - tail) < SHORTEST_ARROW else Trait.NONE
                scene.arrow(tail, head, style | weight | short)
                marks.label_side(scene, tail, head, centre, own.name, style.colour)
                drawn.append((tail, head))
        return [Panel.fixed(scene.finished())]

    return Figure(panels)


def centre_figure(
    points: Sequence[Moving],
    name: Name,
    centre: complex | None,
    wheel: tuple[complex, float] | None,
) -> Figure:
    """`wheel` has the middle and the radius of a round body. Any other joins its points."""

    def panels() -> list[Panel]:
        import shapely

        from mechsolve.document.scenes import plane
        from mechsolve.document.scenes.scene import Layer, Scene
        from mechsolve.document.scenes.styles import Colour, Style, Trait
        from mechsolve.figures import marks

        spots = [own.at for own in points] + ([] if centre is None else [centre])
        rim = [wheel[0] + wheel[1] * 1j**k for k in range(4)] if wheel else []
        scene, scale = Scene(), scale_for(spots + rim, CENTRE_ROOM)
        middle = sum(spots) / len(spots) * scale
        if wheel:
            scene.circle(wheel[0] * scale, wheel[1] * scale, Style.LINK | Trait.PALE, Layer.GROUND)
        else:
            hull = shapely.MultiPoint(plane.xy(own.at * scale for own in points)).convex_hull
            outline = plane.corners(hull.buffer(0.08))
            scene.add(outline, Style.LINK | Trait.PALE, Layer.GROUND, closed=True)
        fastest = max(abs(own.velocity.vector) for own in points)
        for own in points:
            at, vector = own.at * scale, own.velocity.vector
            scene.circle(at, 0.04, Style.BOB, Layer.JOINT)
            if centre is not None:
                scene.guide(centre * scale, at)
            if abs(vector) > 1e-6 * fastest:
                head = at + plane.direction(vector) * (0.55 + 0.4 * abs(vector) / fastest)
                scene.arrow(at, head, Style.VELOCITY)
                scene.label_arrow(own.velocity.name, at, head, Colour.VELOCITY)
            scene.label(own.letter, marks.around(at, plane.direction(at - middle)))
        if centre is not None:
            scene.circle(centre * scale, 0.06, Style.PATH_POINT, Layer.JOINT)
            away = plane.direction(centre * scale - middle)
            scene.label(name, marks.around(centre * scale, away), priority=1)
        return [Panel.fixed(scene.finished())]

    return Figure(panels)

"""Sketches of a particle's motion at one instant. They keep its directions, and not its scale."""

import cmath
import math
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from mechsolve.document.figures import Figure, Panel
from mechsolve.document.mathematics import Font, Name
from mechsolve.document.scenes.styles import Colour, Style, Trait
from mechsolve.figures.courses import Polarity, draw_polar

if TYPE_CHECKING:
    from mechsolve.document.scenes.scene import Scene

Arrows = Sequence[tuple[Name, complex]]  # each with its true vector
ARROW, AXIS, RADIUS = 1.15, 1.7, 2.3  # centimetres
LONGEST_SIDE, TALLEST = 3.6, 2.4


def _figure(draw: Callable[["Scene"], None]) -> Figure:
    def panels() -> list[Panel]:
        from mechsolve.document.scenes.scene import Scene

        draw(scene := Scene())
        return [Panel.fixed(scene)]

    return Figure(panels)


def _particle(
    scene: "Scene", at: complex, axes: Sequence[tuple[str, complex]], arrows: Arrows, style: Style
) -> None:
    from mechsolve.document.scenes.scene import Layer

    for letter, axis in axes:
        scene.guide(at, at + axis * AXIS, style=Style.COORDINATE)
        name = Name("e", letter, font=Font.BOLD)
        scene.label(
            name, [(at + axis * AXIS, axis * turn) for turn in (1, 1j, -1j)], Colour.GEOMETRY
        )
    for name, vector in arrows:
        head = at + vector / abs(vector) * ARROW
        scene.arrow(at, head, style)
        scene.label_arrow(name, at, head, style.colour)
    scene.circle(at, 0.09, Style.BOB, Layer.JOINT)


def on_curve(ahead: complex, inward: complex, gains: Arrows, radius: Name) -> Figure:
    """A piece of the path, as its circle of curvature."""

    def draw(scene: "Scene") -> None:
        from mechsolve.document.scenes.scene import Layer
        from mechsolve.figures import marks

        centre, middle = inward * RADIUS, cmath.phase(-inward)
        scene.add([centre], Style.PART, Layer.PART, radius=RADIUS, arc=(middle - 0.7, middle + 0.7))
        _particle(scene, 0, [("t", ahead), ("n", inward)], gains, Style.ACCELERATION)
        behind = centre - inward * RADIUS * cmath.rect(1, -0.55 * (inward / ahead).imag)
        scene.circle(centre, 0.03, Style.BOB, Layer.JOINT)
        scene.guide(centre, behind, style=Style.COORDINATE)
        marks.label_span(scene, centre, behind, radius)

    return _figure(draw)


def in_polar(polar: Polarity, arrows: Arrows, is_gain: bool, across: complex) -> Figure:
    def draw(scene: "Scene") -> None:
        outward = cmath.rect(1, polar.datum + polar.turn)
        draw_polar(scene, polar, at := outward * 0.75 * RADIUS)
        style = Style.ACCELERATION if is_gain else Style.VELOCITY
        _particle(scene, at, [("r", outward), ("theta", across)], arrows, style)

    return _figure(draw)


def triangle(ours: complex, theirs: complex, names: Sequence[Name], kind: str) -> Figure:
    """To scale: two vectors from one point, and their difference. Nothing if they are in line."""
    if not (ours and theirs) or abs(math.sin(cmath.phase(ours / theirs))) < 0.1:
        return Figure(list)

    def draw(scene: "Scene") -> None:
        from mechsolve.figures import marks

        style = Style.__members__.get(kind.upper(), Style.LOOP_VECTOR)
        sides = [(0, ours), (0, theirs), (theirs, ours)]
        runs = [head - tail for tail, head in sides]
        scale = min(LONGEST_SIDE / max(map(abs, runs)), TALLEST / max(abs(r.imag) for r in runs))
        for (tail, head), name in zip(sides, names, strict=True):
            ends = tail * scale, head * scale
            scene.arrow(*ends, style | (Trait.HEAVY if tail else Trait.NONE))
            marks.label_side(scene, *ends, (ours + theirs) * scale / 3, name, style.colour)

    return _figure(draw)

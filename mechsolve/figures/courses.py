"""Particles on their courses, to scale, at one moment."""

import cmath
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple

from mechsolve.document.figures import Figure, Panel
from mechsolve.document.mathematics import Name
from mechsolve.document.scenes.styles import Colour, Style
from mechsolve.document.steps import Step

if TYPE_CHECKING:
    from mechsolve.document.scenes.scene import Scene

WIDTH, HEIGHT, ARROW = 4.6, 2.8, 1.3  # centimetres


class Polarity(NamedTuple):
    pole: complex
    datum: float
    turn: float
    radius: Name
    angle: Step
    name: Name | None  # of the pole


@dataclass(frozen=True)
class Course:
    points: Sequence[complex]
    at: complex
    velocity: complex
    name: Name | None
    speed: Step | None  # where these are given
    slope: Step | None  # from the horizontal
    polar: Polarity | None


class Sight(NamedTuple):
    start: complex
    end: complex
    name: Name | None  # of a fixed observer
    length: Step | None
    offset: tuple[complex, Step] | None  # the nearest point of a straight course, and how far


def courses_figure(courses: Sequence[Course], sights: Sequence[Sight]) -> Figure:
    def panels() -> list[Panel]:
        from mechsolve.document.scenes.scene import Scene

        scene, drawn = Scene(), courses if sights else _apart(courses)
        points = [point for own in drawn for point in (own.at, *own.points)]
        points += [own.polar.pole for own in drawn if own.polar] + [own.start for own in sights]
        wide, high = (
            max(own) - min(own) for own in zip(*((p.real, p.imag) for p in points), strict=True)
        )
        scale = 1 / (max(wide / WIDTH, high / HEIGHT) or 1)
        for course in drawn:
            _course(scene, course, scale)
        for sight in sights:
            _sight(scene, sight, scale)
        return [Panel.fixed(scene)]

    return Figure(panels)


def _apart(courses: Sequence[Course]) -> Sequence[Course]:
    """Particles that have no stated places stand side by side."""
    if len({own.at for own in courses}) == len(courses) or not all(own.velocity for own in courses):
        return courses
    ways = (own.velocity / abs(own.velocity) for own in courses)
    return [
        replace(own, at=3 * k, points=[3 * k - 0.8 * way, 3 * k + 1.6 * way])
        for k, (own, way) in enumerate(zip(courses, ways, strict=True))
    ]


def _course(scene: "Scene", course: Course, scale: float) -> None:
    from mechsolve.document.scenes.scene import Layer
    from mechsolve.figures import marks

    at = course.at * scale
    if course.points:
        scene.line(*(own * scale for own in course.points), style=Style.PART, layer=Layer.GROUND)
    scene.circle(at, 0.11, Style.BOB, Layer.JOINT)
    if course.name:
        scene.label(course.name, marks.around(at, -1 + 1j))
    if course.speed:
        head = at + course.velocity / abs(course.velocity) * ARROW
        scene.arrow(at, head, Style.VELOCITY)
        scene.label_arrow(course.speed, at, head, Colour.VELOCITY)
    if slope := course.slope:
        level = 1 if course.velocity.real > 0 else -1
        scene.guide(at, at + level * ARROW)
        turn = cmath.phase(course.velocity / level)
        marks.angle_mark(scene, at, cmath.phase(level), turn, 0.85, lambda _: slope, Style.THIN)
    if polar := course.polar:
        draw_polar(scene, polar._replace(pole=polar.pole * scale), at)


def draw_polar(scene: "Scene", polar: Polarity, at: complex) -> None:
    """The pole, the radius to a particle, and its angle."""
    from mechsolve.document.scenes.scene import Layer
    from mechsolve.figures import marks

    pole, turn = polar.pole, math.fmod(polar.turn, math.tau)
    scene.circle(pole, 0.04, Style.BOB, Layer.JOINT)
    scene.guide(pole, pole + cmath.rect(1.3, polar.datum))
    scene.guide(pole, at, style=Style.THIN)
    marks.label_span(scene, pole, at, polar.radius)
    if polar.name:
        scene.label(polar.name, marks.around(pole, -1 - 1j))
    if abs(turn) > 0.15:
        marks.angle_mark(
            scene, pole, polar.datum, turn, 0.5, lambda _: polar.angle, Style.COORDINATE
        )


def _sight(scene: "Scene", sight: Sight, scale: float) -> None:
    from mechsolve.document.scenes.scene import Layer
    from mechsolve.figures import marks

    start, end = sight.start * scale, sight.end * scale
    scene.guide(start, end, style=Style.THIN)
    if sight.name:
        scene.circle(start, 0.06, Style.BOB, Layer.JOINT)
        scene.label(sight.name, marks.around(start, start - end))
    if sight.length:
        marks.label_span(scene, start, end, sight.length)
    if sight.offset:
        foot, label = sight.offset
        scene.guide(start, foot * scale)
        marks.label_span(scene, start, foot * scale, label)

"""Particles in space, with the axes, and the steps along them that lead to each."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mechsolve.document.figures import Figure, Panel
from mechsolve.document.mathematics import Name
from mechsolve.document.steps import Step
from mechsolve.numerics.trees.tree import Array

REACH, AXIS, ARROW = 1.9, 2.3, 1.7  # centimetres
# Toward the reader. The first is taken, unless it foreshortens a vector.
VIEWS = ((1, 0.4, 0.45), (1, -0.55, 0.4), (0.45, -1, 0.4))


class Flying(NamedTuple):
    at: Array
    velocity: Array
    name: Name | None
    speed: Step | None  # where these are given
    azimuth: Step | None
    elevation: Step | None
    from_z: Step | None


def figure(particles: Sequence[Flying]) -> Figure:
    return Figure(lambda: [_panel(particles)])


def _panel(particles: Sequence[Flying]) -> Panel:
    from mechsolve.document.scenes.scene import Layer, Scene
    from mechsolve.document.scenes.styles import Colour, Style
    from mechsolve.figures import marks
    from mechsolve.figures.arms import space

    scene, (x, y, z), origin = Scene(), np.eye(3), np.zeros(3)
    ways = [space.unit(part) for own in particles for part in (own.at, own.velocity) if part.any()]
    cameras = (space.Camera(space.unit(np.array(toward)), z) for toward in VIEWS)
    camera = max(cameras, key=lambda own: min([0.6, *(abs(own(way)) for way in ways)]))
    space.axes(scene, camera, zip([origin] * 3, (x, y, z), map(Name, "xyz"), strict=True), AXIS)
    scene.label(Name("O"), marks.around(0j, -1 + 0.3j))
    scale = REACH / (max(abs(own.at).max() for own in particles) or 1)
    for own in particles:
        at = own.at * scale
        foot = at - at[2] * z
        scene.guide(*map(camera, (origin, at[0] * x, foot, at)))
        scene.guide(*map(camera, (origin, at[1] * y, foot)))
        scene.circle(camera(at), 0.11, Style.BOB, Layer.JOINT)
        if own.name:
            scene.label(own.name, marks.around(camera(at), -1 + 1j))
        if not own.velocity.any():
            continue
        way = space.unit(own.velocity)
        head, level = at + way * (2.6 if own.speed else ARROW), space.unit(way - way[2] * z)
        scene.arrow(camera(at), camera(head), Style.VELOCITY)
        scene.label_arrow(own.speed or Name("v"), camera(at), camera(head), Colour.VELOCITY)
        if own.azimuth or own.elevation:
            scene.guide(*map(camera, (at, head - (head - at)[2] * z, head)))
        angles = ((own.azimuth, x, level, 1.3), (own.elevation, level, way, 1.0))
        for text, start, end, radius in (*angles, (own.from_z, z, way, 0.9)):
            if text and (axis := np.cross(start, end)).any():
                turn = float(np.arccos(np.clip(start @ end, -1, 1)))
                scene.guide(camera(at), camera(at + start * (radius + 0.2)))
                space.arc(scene, camera, at, space.unit(axis), start * radius, turn, text)
    return Panel.fixed(scene)

"""A planar mechanism's motion, drawn to scale at any time."""

from collections.abc import Callable

import numpy as np

from mechsolve.document.plots import Animation
from mechsolve.document.scenes.scene import Scene
from mechsolve.figures.trees import sizes
from mechsolve.figures.true_scale.body_placement import (
    ScalePlacement,
    connectors_of,
    extent,
    fitting_scale,
)
from mechsolve.figures.true_scale.parts import Parts
from mechsolve.figures.true_scale.poses import Pose
from mechsolve.model.mechanism import Mechanism

ROOM = 12.0 + 8.5j  # centimetres, for the whole motion
SAMPLES = 60


def animation(mechanism: Mechanism, pose: Callable[[float], Pose], duration: float) -> Animation:
    bodies = list(mechanism.bodies)
    motion = list(map(pose, np.linspace(0, duration, SAMPLES).tolist()))
    corners = np.ravel([extent(mechanism, own, bodies) for own in motion])
    size = complex(np.ptp(corners.real), np.ptp(corners.imag))
    scale = fitting_scale(size, ROOM)
    # Springs and cords whose lengths the drawing chooses need room beyond the travel.
    sized = any(sizes.extent(body.shape, mechanism.typical) for body in mechanism.bodies.values())
    if connectors_of(mechanism) and not sized:
        scale /= 4
    start = ScalePlacement(mechanism, motion[0], scale, motion=motion)
    terrain = Parts(Scene(), start, bodies)
    terrain.draw_terrain(corners.real.min(), corners.real.max())

    def scene(time: float) -> Scene:
        parts = Parts(Scene(), start.moved(pose(time)), bodies)
        parts.draw()
        parts.draw_spokes()
        return parts.scene

    return Animation(duration, scene, terrain.scene, scale)

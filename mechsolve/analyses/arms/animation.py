"""An arm's motion as sticks, in the first of its true views."""

import numpy as np

from mechsolve.analyses.arms.stick_plots import seen
from mechsolve.document.plots import Animation
from mechsolve.document.scenes.scene import Scene
from mechsolve.document.scenes.strokes import Layer
from mechsolve.document.scenes.styles import Style
from mechsolve.simulate.arms.formulation import ArmTrajectory
from mechsolve.simulate.arms.history import joint_history
from mechsolve.simulate.arms.sticks import skeleton, true_views

ACROSS, CENTRE = 10.0, 0.2  # centimetres: the whole motion, and the radius of a centre of mass


def animation(run: ArmTrajectory) -> Animation:
    rig = run.dynamics.rig
    whole = skeleton(rig, joint_history(run, "q"), joint_history(run, "base")).points
    view = true_views(whole, rig.tree.gravity)[0]
    scale, upside_down = ACROSS / (np.ptp(whole, axis=0).max() or 1), rig.tree.gravity[view[1]] > 0

    def scene(time: float) -> Scene:
        now, drawn = run.at(time), Scene()
        shape = skeleton(rig, np.array([now.q]), np.array([now.base]))
        sticks, centres = (seen(part[0], view) * scale for part in (shape.sticks, shape.centres))
        if upside_down:
            sticks, centres = sticks.conj(), centres.conj()
        for stick in sticks:
            drawn.line(*stick, style=Style.WIRE)
        for centre in centres:
            drawn.circle(centre, CENTRE, Style.BOB, Layer.JOINT)
        return drawn

    return Animation(run.duration, scene, Scene(), scale)

"""An arm as sticks in true views: its modes of vibration, each from the side that shows most."""

import math
from collections.abc import Sequence

import numpy as np

from mechsolve.algebra.numeric import evaluate
from mechsolve.document.mathematics import Name
from mechsolve.document.plots import Array, Axis, Curve, Panel, Plot, Points, Sketches, Style
from mechsolve.document.steps import Step
from mechsolve.document.words import Phrase
from mechsolve.simulate.arms.sticks import Skeleton, View, skeleton, upright_axis
from mechsolve.verify.arms.motion import ArmMotion

# No joint turns by more radians than the first, and no point travels more of the arm's size.
SWING, TRAVEL = 0.7, 0.25
BASE = Curve(np.zeros(1), np.zeros(1), Style.BASE)


def seen(points: Array, view: View) -> Points:
    return points[..., view[0]] + 1j * points[..., view[1]]


def axis_name(axis: int) -> Name:
    return Name("xyz"[axis], "0")


def sticks(poses: Skeleton, index: int, view: View) -> list[Curve]:
    """One of the poses. An arm of many joints is drawn finer."""
    weight = min(1, math.sqrt(8 / poses.joints.shape[1]))
    return [
        Curve.through(list(seen(poses.sticks[index], view)), Style.ROD, weight=weight),
        Curve.through([seen(poses.centres[index], view)], Style.BOB, weight=weight),
        Curve.through([seen(poses.joints[index], view)], Style.PIN, weight=weight),
    ]


def modes_plot(motion: ArmMotion, frequencies: Sequence[Step]) -> Plot:
    """As many modes as there are `frequencies`, each of which stands in its mode's title."""
    return Plot("modes", lambda: _modes(motion, frequencies))


def _modes(motion: ArmMotion, frequencies: Sequence[Step]) -> Sketches:
    about, arm, rig = motion.equilibria[0], motion.arm, motion.dynamics.rig
    held, gravity = about.model.held, rig.tree.gravity
    rest = np.array(
        [evaluate(held[q], arm.values) if q in held else about.position[q] for q in arm.coordinates]
    )
    size = np.ptp(skeleton(rig, rest[None]).points, axis=0).max() or 1.0
    scales = np.array([1.0 if link.revolute else size for link in arm.links])
    panels = []
    for number, frequency in enumerate(frequencies, 1):
        move = np.zeros(len(rest))
        move[motion.dynamics.free] = about.vibration.shapes[number - 1]
        move /= abs(move / scales).max()
        speed = np.ptp(skeleton(rig, rest + np.outer([0, 1e-6], move)).sticks, axis=0).max() / 1e-6
        amplitude = SWING / max(1, SWING * speed / (TRAVEL * size))
        poses = skeleton(rig, rest + np.outer([0, amplitude], move))
        view = _best_view(poses, gravity)
        at_rest = Curve.through(list(seen(poses.sticks[0], view)), Style.REST)
        title = [
            Phrase("plots.mode", number=number, frequency=frequency),
            Phrase("plots.plane", across=axis_name(view[0]), up=axis_name(view[1])),
        ]
        up = Axis(reversed=bool(gravity[view[1]] > 0))
        panels.append(Panel(Axis(), up, [at_rest, BASE, *sticks(poses, 1, view)], title=title))
    return Sketches(panels)


def _best_view(poses: Skeleton, gravity: Array) -> View:
    before, after = (np.concatenate([part[k].reshape(-1, 3) for part in poses]) for k in (0, 1))
    up = upright_axis(gravity)
    first, second = (up + 1) % 3, (up + 2) % 3

    def shown(view: View) -> float:
        extent = np.linalg.norm(np.ptp(before[:, view], axis=0))
        return round(float(np.linalg.norm((after - before)[:, view]) ** 2 * (extent + 1e-6)), 12)

    views = [(first, up), (second, up), (first, second)]
    return max([(min(v), max(v)) if not gravity.any() else v for v in views], key=shown)

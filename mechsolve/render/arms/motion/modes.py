"""An arm's modes of vibration, each from the side that shows most of it."""

import math

import numpy as np
from matplotlib.figure import Figure

from mechsolve.algebra.numeric import evaluate
from mechsolve.numerics.trees.tree import Array
from mechsolve.render.arms.motion.strobe import draw_base, draw_pose
from mechsolve.render.plots import canvas
from mechsolve.simulate.arms.sticks import Skeleton, View, skeleton, upright_axis
from mechsolve.verify.arms.motion import ArmMotion

PANEL_WIDTH, PANEL_HEIGHT, TITLE = 2.05, 1.85, 0.36  # inches
# No joint turns by more radians than the first, and no point travels more of the arm's size.
SWING, TRAVEL = 0.7, 0.25


def modes_plot(motion: ArmMotion, titles: list[str]) -> bytes:
    about, arm, rig = motion.equilibria[0], motion.arm, motion.dynamics.rig
    held = about.model.held
    rest = np.array(
        [evaluate(held[q], arm.values) if q in held else about.position[q] for q in arm.coordinates]
    )
    size = np.ptp(skeleton(rig, rest[None]).points, axis=0).max() or 1.0
    scales = np.array([1.0 if link.revolute else size for link in arm.links])
    columns = 2 if len(titles) == 4 else min(len(titles), 3)
    rows = math.ceil(len(titles) / columns)
    with canvas.plot_style():
        figure = Figure((PANEL_WIDTH * columns, PANEL_HEIGHT * rows))
        top = 1 - TITLE / figure.get_figheight()
        grid = figure.add_gridspec(rows, columns, left=0, right=1, bottom=0.02, top=top, hspace=0.4)
        for place, (title, shape) in enumerate(zip(titles, about.vibration.shapes, strict=False)):
            move = np.zeros(len(rest))
            move[motion.dynamics.free] = shape
            move /= abs(move / scales).max()
            speed = (
                np.ptp(skeleton(rig, rest + np.outer([0, 1e-6], move)).sticks, axis=0).max() / 1e-6
            )
            amplitude = SWING / max(1, SWING * speed / (TRAVEL * size))
            poses = skeleton(rig, rest + np.outer([0, amplitude], move))
            axes, view = figure.add_subplot(grid[place]), _best_view(poses, rig.tree.gravity)
            for stick in poses.sticks[0]:
                axes.plot(*stick[:, view].T, "--", color=canvas.GREY, linewidth=0.8)
            draw_base(axes)
            draw_pose(axes, poses, 1, view, canvas.INK)
            axes.set_title(f"{title}\n${''.join('xyz'[k] + '_0' for k in view)}$ plane", fontsize=8)
            axes.set_aspect("equal", "datalim")
            axes.margins(0.1)
            axes.yaxis.set_inverted(bool(rig.tree.gravity[view[1]] > 0))
            axes.set_axis_off()
        return canvas.as_pdf(figure)


def _best_view(poses: Skeleton, gravity: Array) -> View:
    before, after = (np.concatenate([part[k].reshape(-1, 3) for part in poses]) for k in (0, 1))
    up = upright_axis(gravity)
    first, second = (up + 1) % 3, (up + 2) % 3

    def shown(view: View) -> float:
        extent = np.linalg.norm(np.ptp(before[:, view], axis=0))
        return round(float(np.linalg.norm((after - before)[:, view]) ** 2 * (extent + 1e-6)), 12)

    views = [(first, up), (second, up), (first, second)]
    return max([(min(v), max(v)) if not gravity.any() else v for v in views], key=shown)

"""An arm as sticks in true views: its modes of vibration, and its motion at equal steps."""

import math
from collections.abc import Sequence

import numpy as np

from mechsolve.algebra.numeric import evaluate
from mechsolve.analyses.page import Page
from mechsolve.analyses.simulation import strobes
from mechsolve.document.mathematics import Name
from mechsolve.document.plots import (
    Array,
    Axis,
    Curve,
    Map,
    Panel,
    Plot,
    Points,
    Sketches,
    Strobe,
    Style,
)
from mechsolve.document.steps import Step
from mechsolve.document.words import Phrase
from mechsolve.model import dimensions as dim
from mechsolve.simulate.arms.formulation import ArmTrajectory
from mechsolve.simulate.arms.history import joint_history
from mechsolve.simulate.arms.sticks import Skeleton, View, skeleton, true_views, upright_axis
from mechsolve.simulate.equilibrium import Equilibrium
from mechsolve.verify.arms.motion import ArmMotion

# No joint turns by more radians than the first, and no point travels more of the arm's size.
SWING, TRAVEL = 0.7, 0.25
POSES = 8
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


def modes_plot(motion: ArmMotion, about: Equilibrium, frequencies: Sequence[Step]) -> Plot:
    """As many modes as there are `frequencies`, each of which stands in its mode's title."""
    return Plot("modes", lambda: _modes(motion, about, frequencies))


def _modes(motion: ArmMotion, about: Equilibrium, frequencies: Sequence[Step]) -> Sketches:
    arm, rig = motion.arm, motion.dynamics.rig
    held, gravity = about.nominal.held, rig.tree.gravity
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


def strobe_plot(page: Page, run: ArmTrajectory) -> Plot:
    """It has a caption. It is empty if nothing is seen to move."""
    return Plot("strobe", lambda: _strobe(page, run))


def _strobe(page: Page, run: ArmTrajectory) -> Strobe | None:
    rig = run.dynamics.rig
    whole = skeleton(rig, joint_history(run, "q"), joint_history(run, "base"))
    size, traced = np.ptp(whole.points, axis=0).max(), _traced(run, whole)
    path = _path(run, whole, traced)
    if np.ptp(path, axis=0).max() <= 0.02 * size:
        return None
    step, until = _sweep(run, path, size)
    times = [min(k * step, run.times[-1]) for k in range(round(until / step) + 1)]
    instants = list(map(run.at, times))
    poses = skeleton(rig, *(np.array([getattr(now, f) for now in instants]) for f in ("q", "base")))
    points, gravity = np.concatenate([poses.points, path]), rig.tree.gravity
    views, tips = true_views(points, gravity), _path(run, poses, traced)
    clearest = max(views[::-1], key=lambda v: abs(np.diff(tips[:, v], axis=0)).sum().round(9))
    panels, unit = [], page.unit(dim.LENGTH)
    for view in views:
        curves = [Curve.through([seen(path, view)], Style.TOOL_PATH)]
        if rig.tree.base is None:
            curves.append(BASE)
        curves += strobes.overlaid([sticks(poses, k, view) for k in range(len(times))])
        labels = (
            strobes.time_labels(page, times, seen(tips, view).tolist()) if view == clearest else []
        )
        up = Axis(axis_name(view[1]), unit, reversed=bool(gravity[view[1]] > 0))
        panels.append(Panel(Axis(axis_name(view[0]), unit), up, curves, labels=labels))
    caption = Phrase(
        "plots.arm_strobe_caption",
        step=strobes.interval(page, times),
        until=None if until > 0.999 * run.times[-1] else strobes.seconds(page, times[-1]),
        duration=strobes.seconds(page, run.times[-1]),
        views=len(views),
        floating=rig.tree.base is not None,
        link=None if traced is None else traced + 1,
    )
    return Strobe(Map(panels, complex(6.1 - 1.2 * len(views), 2.1)), caption)


def _traced(run: ArmTrajectory, whole: Skeleton) -> int | None:
    """The tool point if the file places it and it moves, else the centre that travels furthest."""
    rig = run.dynamics.rig
    heavy = [j for j, link in enumerate(rig.tree.links) if link.body.mass]

    def travel(link: int | None) -> float:
        moves = np.diff(_path(run, whole, link), axis=0)
        return round(float(np.linalg.norm(moves, axis=1).sum()), 9)

    furthest = max(heavy[::-1], key=travel, default=None)
    return (
        None if travel(None) >= (0.2 if rig.tool.any() else 1.01) * travel(furthest) else furthest
    )


def _path(run: ArmTrajectory, shape: Skeleton, link: int | None) -> Array:
    if link is None:
        return shape.tool
    return shape.centres[:, sum(bool(own.body.mass) for own in run.dynamics.rig.tree.links[:link])]


def _sweep(run: ArmTrajectory, path: Array, size: float) -> tuple[float, float]:
    """A round step of time, and the end: where the traced point turns back or has gone far."""
    travelled = np.cumsum(np.linalg.norm(np.diff(path, axis=0), axis=1))
    away = np.linalg.norm(path[1:] - path[0], axis=1)
    returning = away < 0.97 * np.maximum.accumulate(away)
    started = travelled > 0.3 * np.ptp(path, axis=0).max()
    ends = np.flatnonzero(returning & started | (travelled > 3 * size))
    cut_short = len(ends) and travelled[-1] > 1.6 * travelled[ends[0]]
    # Positions after the motion has died away would all lie on one another.
    settled = np.flatnonzero(travelled >= 0.97 * travelled[-1])[0] + 1
    until = run.times[ends[0]] if cut_short else min(1.25 * run.times[settled], run.times[-1])
    until = max(until, run.times[1])
    power = 10.0 ** math.floor(math.log10(until / POSES))
    step = next(power * k for k in (1, 1.5, 2, 2.5, 4, 5, 10) if until / (power * k) <= POSES + 0.5)
    return step, step * max(1, math.floor(until / step + 1e-9))

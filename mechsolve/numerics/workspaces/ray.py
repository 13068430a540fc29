"""Walks the tool along a ray from a point inside, to a first singular point."""

from typing import NamedTuple

import numpy as np

from mechsolve.numerics.continuation import correct
from mechsolve.numerics.workspaces.approach import approach
from mechsolve.numerics.workspaces.branching import undecided
from mechsolve.numerics.workspaces.criterion import Criterion
from mechsolve.numerics.workspaces.form import form_at

STRIDE = 0.04
CLOSE = 1e-4
TRIES = 12


class Ray(NamedTuple):
    poses: np.ndarray  # the coordinates after each stride, from the start
    start: np.ndarray
    heading: np.ndarray
    length: float
    point: np.ndarray  # where it ends, as (q, ξ), with ξ pointing onward


def first_point(criterion: Criterion, poses: np.ndarray) -> Ray | None:
    """From the first pose whose ray, along an axis, ends at a barrier and at no bifurcation.

    Where a stop lies at a singular pose, a whole curve looks like one; so two such rays are enough.
    """
    fallback = None
    for pose in poses[:TRIES]:
        start = criterion.motion(pose[None])[0][0]
        axis = int(abs(start[:2]).argmax())
        heading = np.eye(criterion.outputs)[axis] * (-1 if start[axis] < 0 else 1)
        if (ray := _walk(criterion, pose, start, heading)) and not undecided(criterion, ray.point):
            return ray
        if ray and fallback:
            break
        fallback = fallback or ray
    return fallback


def _walk(
    criterion: Criterion, pose: np.ndarray, start: np.ndarray, heading: np.ndarray
) -> Ray | None:
    poses, length, stride = [pose], 0.0, STRIDE
    while stride > CLOSE:
        target = (start + (length + stride) * heading)[None]
        found, miss = approach(criterion.motion, poses[-1][None], target, criterion.limits, 16)
        if np.linalg.norm(miss) < 1e-8 and abs(found[0] - poses[-1]).max() < 0.8:
            poses.append(found[0])
            length += stride
        else:
            stride /= 3
    across = np.array([-heading[1], heading[0]])

    def on_ray(x: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        (residuals, jacobians), (tool, rates) = criterion(x), criterion.motion(x)
        free = criterion.stops(x) == 0
        row = np.c_[across @ rates[:, :2] * free, np.zeros((len(x), criterion.outputs))]
        aside = (tool - start)[:, :2] @ across
        return np.c_[residuals, aside], np.concatenate([jacobians, row[:, None]], axis=1)

    # The last stride failed, and the pose that it came to shows which joints are at their stops.
    guess = criterion.snapped(found, 1e-4)
    rates = criterion.motion(guess)[1][0] * (criterion.stops(guess) == 0)
    points, solved = correct(on_ray, np.c_[guess, np.linalg.svd(rates)[0][None, :, -1]], 30)
    point = criterion.snapped(points[0], 1e-7)
    onward = point[criterion.joints :] @ heading
    point[criterion.joints :] *= np.sign(onward)
    reached = float((criterion.output(point[None])[0] - start[:2]) @ heading[:2])
    if not solved[0] or abs(onward) < 0.05 or criterion.excess(point).max() > 0:
        return None
    if length > 10 * CLOSE and abs(reached - length) < 0.01:
        stopped = form_at(criterion, point[None]).blocked[0] == 1
        return Ray(np.array(poses), start[:2], heading[:2], reached, point) if stopped else None
    return None

"""Follows one singular curve by predictor and corrector, until it bifurcates, closes or ends."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.linalg import qr
from scipy.optimize import brentq

from mechsolve.numerics.continuation import (
    SINGULAR,
    Station,
    between,
    correct,
    crossing,
    locate,
    null_space,
)
from mechsolve.numerics.workspaces.criterion import AT_STOP, Face

# Odd lengths, so that no step lands on a bifurcation at a round angle.
LONGEST_STEP, SHORTEST_STEP = 0.37, 1e-6
BRACKET = 0.043  # the longest step within which a loss of rank is located
MOST_STEPS = 600
STRAIGHT = np.cos(0.25)  # the tangent may turn so far in a step
REGULAR = 1e-8
STILL = 1e-5  # the speed of a tool that does not move
NO_PULL = 1e-8
_SHARES = np.linspace(0, 1, 13)


class Trace(NamedTuple):
    points: list[np.ndarray]
    closed: bool = False


def tool_speeds(face: Face, point: np.ndarray, basis: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The basis turned so that its first rows move the tool most, and their speeds."""
    rates = face.criterion.motion(point[None])[1][0, :2] @ basis[:, : face.criterion.joints].T
    _, speeds, rows = np.linalg.svd(rates)
    return rows @ basis, speeds


def curve_through(face: Face, point: np.ndarray) -> tuple[Face, Station] | None:
    """With the pins that make it a curve. None if the solutions here do not draw a line."""
    basis = null_space(face(point[None])[1][0], SINGULAR)
    if len(basis) > 1:
        basis, speeds = tool_speeds(face, point, basis)
        normal = point[face.criterion.joints :][:2]
        if speeds[0] < STILL or speeds[1] > 1e-3 * speeds[0] or normal @ normal < 1e-4:
            return None
        # The part of ξ in the plane has to turn with the curve.
        weights = np.r_[np.ones(face.criterion.joints), 0.01, 0.01, 1][: len(point)]
        order = qr(basis[1:] * weights, mode="r", pivoting=True)[1]
        face = replace(face, pins=tuple(sorted(order[: len(basis) - 1].tolist())))
    start = _station(face, point, basis[0])
    return start and (face, start)


def _station(face: Face, point: np.ndarray, heading: np.ndarray) -> Station | None:
    jacobian = face(point[None])[1][0]
    _, sizes, rows = np.linalg.svd(jacobian)
    if sizes[len(point) - 2] < REGULAR or sizes[len(point) - 1 :].sum() > SINGULAR:
        return None
    tangent = rows[-1] * face.moving
    return Station(point, tangent if tangent @ heading >= 0 else -tangent, jacobian)


def _stepped(face: Face, here: Station, step: float) -> Station | None:
    """None if the corrector fails, or strays so far that it may have found another curve."""
    guess = here.point + step * here.tangent
    found, solved = correct(face, guess[None], 7)
    if not solved[0] or np.linalg.norm(found[0] - guess) > 0.2 * step:
        return None
    there = _station(face, found[0], here.tangent)
    return there if there and there.tangent @ here.tangent > STRAIGHT else None


def _watched(face: Face, start: Station) -> Face:
    """The equations whose rank matters. A joint that is held with no pull may branch off too."""
    pulls = face.criterion.pulls(start.point[None])[0]
    for joint in np.flatnonzero(face.held & (abs(pulls) < NO_PULL)).tolist():
        wider = face.released((joint,))
        basis = null_space(wider(start.point[None])[1][0], SINGULAR)
        face = wider if len(basis) == 1 and abs(basis[0, joint]) < SINGULAR else face
    return face


def trace(face: Face, start: Station) -> Trace:
    watched = _watched(face, start)

    def seen(station: Station) -> Station:
        same = watched is face
        return station if same else station._replace(jacobian=watched(station.point[None])[1][0])

    here, points, step = seen(start), [start.point], BRACKET
    for _ in range(MOST_STEPS):
        if step < SHORTEST_STEP:
            break
        if (there := _stepped(face, here, step)) is None:
            step *= 0.47
            continue
        singular = crossing(here, there := seen(there))
        if singular is not None and step > BRACKET:
            step = max(singular * step - BRACKET / 2, BRACKET)
        elif (end := _bifurcation(face, watched, here, there, singular)) is not None:
            return Trace([*points, face.criterion.snapped(end, 1e-7)])
        elif points[3:] and (last := _closing(face, start, here, there)) is not None:
            return Trace([*points, last], closed=True)
        else:
            here, step = there, min(step * 3.1, LONGEST_STEP)
            points.append(here.point)
    return Trace(points)


def _bifurcation(
    face: Face, watched: Face, here: Station, there: Station, singular: float | None
) -> np.ndarray | None:
    """The step's first point at which a row's other factor vanishes, or the rank falls."""
    share, joint = min([*_stops_met(face, here, there), *_pulls_lost(face, here, there), (2, 0)])
    if singular is not None and (singular := locate(watched, here, there, singular)) < share - 1e-4:
        point = between(here, there, singular)[0]
        if len(null_space(watched(point[None])[1][0], SINGULAR)) > 1:
            return point
    if share > 1:
        return None
    # There the joint is at its stop and has no pull, which together fix the point.
    guess = between(here, there, share)[0]
    guess[joint] = face.criterion.snapped(guess, 1e-6)[joint]
    both = replace(face.released((joint,)), pins=(*face.pins, joint))
    found, solved = correct(both, guess[None], 20)
    return found[0] if solved[0] and np.linalg.norm(found[0] - guess) < 0.01 else guess


def _root(function: Callable[[float], float], low: float, high: float) -> float:
    return brentq(function, low, high, xtol=1e-9) if function(low) * function(high) < 0 else low


def _stops_met(face: Face, here: Station, there: Station) -> list[tuple[float, int]]:
    """The step is searched along its length, since a joint may pass its stop and come back."""

    def excess(share: float | np.ndarray) -> np.ndarray:
        return face.criterion.excess(between(here, there, share)[0])

    def meeting(joint: int) -> float:
        first = max(beyond[:, joint].argmax(), 1)
        return _root(lambda share: excess(share)[joint], _SHARES[first - 1], _SHARES[first])

    beyond = (excess(_SHARES[:, None]) > AT_STOP) & ~face.held
    return [(meeting(joint), joint) for joint in np.flatnonzero(beyond.any(axis=0)).tolist()]


def _pulls_lost(face: Face, here: Station, there: Station) -> list[tuple[float, int]]:
    def loss(joint: int) -> float:
        return _root(
            lambda s: face.criterion.pulls(between(here, there, s)[0][None])[0, joint], 0, 1
        )

    if not face.held.any():
        return []
    before, after = face.criterion.pulls(np.array([here.point, there.point]))
    lost = face.held & (before * after < 0) & (abs(before - after) > NO_PULL)
    return [(loss(joint), joint) for joint in np.flatnonzero(lost).tolist()]


def _closing(face: Face, start: Station, here: Station, there: Station) -> np.ndarray | None:
    """The curve's last point, if this step passes its first."""
    step, gap = there.point - here.point, face.criterion.offset(here.point, start.point)
    share = gap @ step / (step @ step)
    passes = 0 < share <= 1 and np.linalg.norm(gap - share * step) < 0.05 * np.linalg.norm(step)
    return here.point + gap if passes else None


def subdivided(face: Face, points: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """With each step cut into so many, and the new points corrected onto the curve."""
    counts = counts.astype(int)
    steps = np.repeat(np.arange(len(counts)), counts)
    shares = (np.arange(len(steps)) - np.repeat(counts.cumsum() - counts, counts)) / counts[steps]
    guesses = points[steps] + shares[:, None] * (points[steps + 1] - points[steps])
    new, kept = shares > 0, np.ones(len(shares), bool)
    guesses[new], kept[new] = correct(face, guesses[new], 10)
    return np.vstack([guesses[kept], points[-1]])

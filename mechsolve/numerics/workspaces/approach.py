"""Moves a tool toward a target, within the joints' limits."""

from collections.abc import Callable

import numpy as np

from mechsolve.numerics.continuation import least_norm

Motion = Callable[[np.ndarray], tuple[np.ndarray, np.ndarray]]  # outputs, and their Jacobians


def approach(
    motion: Motion,
    q: np.ndarray,
    targets: np.ndarray,
    limits: tuple[np.ndarray, np.ndarray],
    rounds: int,
) -> tuple[np.ndarray, np.ndarray]:
    """The poses that each one comes to, and how they miss their targets.

    A target's entries that are not numbers are left free.
    """
    q, misses, busy = q.clip(*limits), np.zeros_like(targets), np.arange(len(q))
    wanted = ~np.isnan(targets)
    for done in range(rounds + 1):
        outputs, jacobians = motion(q[busy])
        misses[busy] = np.where(wanted[busy], targets[busy] - outputs, 0)
        squares = np.sum(misses[busy] ** 2, axis=1)
        more = squares > 1e-20
        if done == rounds or not more.any():
            break
        busy, jacobians = busy[more], jacobians[more] * wanted[busy[more], :, None]
        pulls = (misses[busy, None] @ jacobians)[:, 0]
        held = ((q[busy] <= limits[0]) & (pulls < 0)) | ((q[busy] >= limits[1]) & (pulls > 0))
        # Far from its target a pose creeps, as it must if the target is out of reach.
        damping = np.sqrt(squares[more]) * 0.5 ** (done % 4 * 2)
        steps = least_norm(jacobians * ~held[:, None], misses[busy], damping)
        q[busy] = (q[busy] + steps).clip(*limits)
    return q, misses


def near_and_far(tries: int, poses: int) -> np.ndarray:
    """Which neighbours of a target to start from, by rank. The nearest may all face one barrier."""
    return np.unique(np.geomspace(1, min(tries**3, poses), tries).astype(int))

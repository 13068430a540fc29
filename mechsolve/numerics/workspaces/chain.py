"""A serial arm's tool point and its rates, for many poses at once, by a product of exponentials."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

CROSS = np.cross(np.eye(3)[:, None], np.eye(3)).transpose(0, 2, 1)  # a @ CROSS is [a]×, by rows
_IDENTITY = np.eye(4)


@dataclass(frozen=True, eq=False)
class Chain:
    """A serial arm where all its coordinates are 0, in axes whose first ones are the outputs."""

    points: np.ndarray  # one on each joint's axis
    axes: np.ndarray
    revolute: np.ndarray
    tool: np.ndarray

    @cached_property
    def _twists(self) -> tuple[np.ndarray, np.ndarray]:
        twists, turns = np.zeros((len(self.axes), 4, 4)), self.revolute[:, None]
        twists[:, :3, :3] = np.tensordot(self.axes * turns, CROSS, 1)
        twists[:, :3, 3] = np.where(turns, np.cross(self.points, self.axes), self.axes)
        return twists, twists @ twists

    def __call__(self, q: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """For each row of q: the tool point, its rate by each joint, and each joint's spin."""
        twists, squares = self._twists
        first = np.where(self.revolute, np.sin(q), q)[..., None, None]
        moves = _IDENTITY + first * twists + (1 - np.cos(q))[..., None, None] * squares
        for joint in range(1, len(twists)):
            moves[:, joint] = moves[:, joint - 1] @ moves[:, joint]
        turns, shifts = moves[..., :3, :3], moves[..., :3, 3]
        tool = turns[:, -1] @ self.tool + shifts[:, -1]
        local = (tool[:, None] - shifts)[..., None, :] @ turns
        rates = turns @ (twists[:, :3, :3] @ local[..., 0, :, None] + twists[:, :3, 3:])
        spins = turns @ (self.axes * self.revolute[:, None])[..., None]
        return tool, rates[..., 0], spins[..., 0]

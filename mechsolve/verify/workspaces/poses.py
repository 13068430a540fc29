"""What a workspace's pages print about one pose, found again from the links' transforms.

Derivatives are by differences, so the criterion has no part in them. All is in SI.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mechsolve.simulate.workspaces.linkage import Linkage

STEP, WIDE_STEP = 1e-5, 1e-3  # for first and second differences, of a radian or the arm's size
SINGULAR = 1e-3  # of the arm's size: a slower motion of the tool counts as none


@dataclass(frozen=True, eq=False)
class Posed:
    linkage: Linkage
    q: np.ndarray  # of the moving joints

    def moved(self, change: np.ndarray) -> "Posed":
        return Posed(self.linkage, self.q + change)

    def _tools(self, changes: np.ndarray) -> np.ndarray:
        return self.linkage.tool((self.q + changes) / self.linkage.units) * self.linkage.size

    @property
    def place(self) -> np.ndarray:
        """Of the tool, in the plane."""
        return self._tools(np.zeros((1, len(self.q))))[0, :2]

    @cached_property
    def jacobian(self) -> np.ndarray:
        steps = STEP * self.linkage.units
        return (self._tools(np.diag(steps)) - self._tools(-np.diag(steps))).T / (2 * steps)

    @cached_property
    def _limits(self) -> np.ndarray:
        return np.array([self.linkage.limits(link) for link in self.linkage.moving]).T

    @cached_property
    def stops(self) -> np.ndarray:
        """For each joint: -1 at its lower limit, 1 at its upper, else 0."""
        at_lower, at_upper = abs(self.q - self._limits) < 1e-6 * self.linkage.units
        return at_upper.astype(int) - at_lower

    def cosine(self, joint: int) -> float:
        """Of v, where q = c + r sin v."""
        (low, high), q = self._limits[:, joint], self.q[joint]
        return float(2 * np.sqrt(max((q - low) * (high - q), 0)) / (high - low))

    def normal(self, near: np.ndarray) -> np.ndarray:
        """The nearest unit vector along which no free joint moves the tool, or else NaN."""
        rates = self.jacobian * self.linkage.units * (self.stops == 0) / self.linkage.size
        ways, sizes, _ = np.linalg.svd(rates)
        still = ways[:, np.count_nonzero(sizes > SINGULAR) :]
        along = still @ (still.T @ near)
        with np.errstate(invalid="ignore"):
            return along / np.linalg.norm(along)

    def second_order(self, motion: np.ndarray, turns: np.ndarray) -> np.ndarray:
        """The tool's displacement, for a motion that leaves it at rest, and for δv at the stops."""
        step = WIDE_STEP / (abs(motion / self.linkage.units).max() or 1)
        ahead, here, back = self._tools(np.outer([step, 0, -step], motion))
        ranges = np.where(self.stops != 0, self._limits[1] - self._limits[0], 0)
        inward = -self.stops * ranges * turns**2 / 4
        return (ahead - 2 * here + back) / (2 * step**2) + self.jacobian @ inward

    def drift(self, normal: np.ndarray, held: np.ndarray, tangent: np.ndarray) -> np.ndarray:
        """The rates of a curve's equations along a tangent, which is scaled as the criterion's is.

        A held joint stays, any other keeps its column normal to ξ, and a section keeps its level.
        """
        motion, turn = np.split(tangent, [len(self.q)])
        units, size = self.linkage.units, self.linkage.size
        ahead, back = (
            (normal + step * turn) @ self.moved(step * motion * units).jacobian * units / size
            for step in (WIDE_STEP, -WIDE_STEP)
        )
        lift = self.jacobian[2:] @ (motion * units) / size
        return np.r_[np.where(held, motion, (ahead - back) / (2 * WIDE_STEP)), lift]

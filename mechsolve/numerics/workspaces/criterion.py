"""The equations that hold where an arm's tool cannot move in some direction ξ.

A limited joint is q = c + r sin v, so v is free. With the outputs u = F(q), the Jacobian by v loses
row rank where (ξ·J_i) r_i cos v_i = 0 for every joint. So each joint is either held at a stop, or
has no *pull* ξ·J_i. A choice of one factor in each row is a *face*, and its equations in x = (q, ξ)
stay regular where both factors vanish along a whole curve, as for an elbow whose stop is straight.

In a section there is a third output, the distance from the plane, which must be 0. Lengths are in
units of the arm's size.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mechsolve.numerics.workspaces.chain import CROSS, Chain

AT_STOP = 1e-9


@dataclass(frozen=True, eq=False)
class Criterion:
    chain: Chain
    lower: np.ndarray  # infinite for a joint that turns freely
    upper: np.ndarray
    outputs: int  # 2, or 3 in a section
    revolute: np.ndarray
    coupling: np.ndarray | None = None  # takes the coordinates to the chain's, if joints are mimics

    @cached_property
    def joints(self) -> int:
        return len(self.lower)

    @cached_property
    def limited(self) -> np.ndarray:
        return np.isfinite(self.lower)

    @property
    def limits(self) -> tuple[np.ndarray, np.ndarray]:
        return self.lower, self.upper

    @cached_property
    def centre(self) -> np.ndarray:
        return np.where(self.limited, self.lower, 0) / 2 + np.where(self.limited, self.upper, 0) / 2

    @cached_property
    def radius(self) -> np.ndarray:
        return np.where(self.limited, (self.upper - self.lower) / 2, np.pi)

    def random_poses(self, count: int, random: np.random.Generator) -> np.ndarray:
        return self.centre + self.radius * random.uniform(-1, 1, (count, self.joints))

    def motion(self, x: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The outputs, and their Jacobian J by the coordinates."""
        tool, rates, _ = self._chain_at(x)
        return tool[:, : self.outputs], self._jacobian(rates)

    def _chain_at(self, x: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        q = x[:, : self.joints]
        return self.chain(q if self.coupling is None else q @ self.coupling.T)

    def _jacobian(self, rates: np.ndarray) -> np.ndarray:
        jacobian = rates[..., : self.outputs].transpose(0, 2, 1)
        return jacobian if self.coupling is None else jacobian @ self.coupling

    def output(self, x: np.ndarray) -> np.ndarray:
        return self._chain_at(x)[0][:, :2]

    def excess(self, x: np.ndarray) -> np.ndarray:
        """How far each joint is beyond its limits; negative within them."""
        q = x[..., : self.joints]
        return np.maximum(self.lower - q, q - self.upper)

    def stops(self, x: np.ndarray, within: float = AT_STOP) -> np.ndarray:
        """For each joint: -1 at its lower limit, 1 at its upper, else 0."""
        q = x[..., : self.joints]
        return (abs(q - self.upper) <= within).astype(int) - (abs(q - self.lower) <= within)

    def snapped(self, x: np.ndarray, within: float) -> np.ndarray:
        q, x = x[..., : self.joints], x.copy()
        x[..., : self.joints] = np.choose(self.stops(x, within) + 1, [self.lower, q, self.upper])
        return x

    @cached_property
    def scales(self) -> np.ndarray:
        """Of the pulls, so that a short link does not pass for a loss of rank."""
        jacobians = self.motion(self.random_poses(40, np.random.default_rng(0)))[1]
        return 1 / np.linalg.norm(jacobians, axis=1).max(axis=0)

    def pulls(self, x: np.ndarray) -> np.ndarray:
        return (x[:, None, self.joints :] @ self.motion(x)[1])[:, 0] * self.scales

    def expansion(self, x: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """F, J, and the Hessian of ξ·F."""
        tool, rates, spins = self._chain_at(x)
        # An earlier joint turns the rate of a later one: ξ·(ω_i × J_j) = (ξ × ω_i)·J_j.
        crossed = (x[:, self.joints :] @ CROSS.reshape(3, 9)[: self.outputs]).reshape(-1, 3, 3)
        pairs = rates @ crossed @ spins.transpose(0, 2, 1)
        hessian = np.where(self._later, pairs, pairs.transpose(0, 2, 1))
        if self.coupling is not None:
            hessian = self.coupling.T @ hessian @ self.coupling
        return tool[:, : self.outputs], self._jacobian(rates), hessian

    @cached_property
    def _later(self) -> np.ndarray:
        return np.tri(len(self.chain.axes), dtype=bool)

    @cached_property
    def _identity(self) -> np.ndarray:
        return np.eye(self.joints)

    def equations(self, x: np.ndarray, held: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The residuals G and their Jacobian. The row of a held joint says that it stays."""
        count, normal = self.joints, x[:, self.joints :]
        tool, rates, hessian = self.expansion(x)
        free = ~held
        jacobians = np.zeros((len(x), x.shape[1] - 1, x.shape[1]))
        jacobians[:, :count, :count] = hessian * free[..., None, :]
        jacobians[:, :count, count:] = rates.transpose(0, 2, 1)
        jacobians[:, :count] *= (self.scales * free)[..., None]
        jacobians[:, :count, :count] += held[..., None] * self._identity
        jacobians[:, count:-1, :count] = rates[:, 2:] * free[..., None, :]
        jacobians[:, -1, count:] = normal
        residuals = (jacobians[:, :, count:] @ normal[..., None])[..., 0]
        residuals[:, count:-1] = tool[:, 2:]
        residuals[:, -1] = (residuals[:, -1] - 1) / 2
        return residuals, jacobians

    def __call__(self, x: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The equations of the face that each point lies on."""
        return self.equations(x, self.stops(x) != 0)

    def offset(self, start: np.ndarray, end: np.ndarray) -> np.ndarray:
        """From start to the nearest copy of end: whole turns and the sign of ξ do not matter."""
        count = self.joints
        steps = end[..., :count] - start[..., :count]
        steps = np.where(self.limited, steps, (steps + np.pi) % (2 * np.pi) - np.pi)
        signs = np.where(np.sum(start[..., count:] * end[..., count:], axis=-1) < 0, -1, 1)
        turns = signs[..., None] * end[..., count:] - start[..., count:]
        return np.concatenate([steps, turns], axis=-1)


@dataclass(frozen=True)
class Face:
    """The equations of one curve.

    Where the arm can move with its tool at rest on the curve, as when the tool lies on a joint's
    axis, the solutions form a surface. Then `pins` are the unknowns that are kept as they are.
    """

    criterion: Criterion
    stops: tuple[int, ...]
    pins: tuple[int, ...] = ()

    @cached_property
    def held(self) -> np.ndarray:
        return np.array(self.stops) != 0

    @cached_property
    def moving(self) -> np.ndarray:
        """Which of the unknowns may change."""
        moving = np.r_[~self.held, np.ones(self.criterion.outputs, bool)]
        moving[list(self.pins)] = False
        return moving

    def __call__(self, x: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        residuals, jacobians = self.criterion.equations(x, self.held)
        if not self.pins:
            return residuals, jacobians
        jacobians[..., self.pins] = 0
        rows = np.zeros((len(x), len(self.pins), x.shape[1]))
        rows[:, range(len(self.pins)), self.pins] = 1
        return np.hstack([residuals, 0 * rows[..., 0]]), np.hstack([jacobians, rows])

    def released(self, joints: tuple[int, ...]) -> "Face":
        stops = tuple(0 if joint in joints else stop for joint, stop in enumerate(self.stops))
        return Face(self.criterion, stops, self.pins)


def face_at(criterion: Criterion, point: np.ndarray) -> Face:
    return Face(criterion, tuple(criterion.stops(point).tolist()))

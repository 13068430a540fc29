"""How a truss is connected, and the order of its data and of its responses in flat arrays."""

from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import splu

# A unit motion that stretches the members by less than this is a mechanism's.
SLACK = 1e-7


def _slices(sizes: dict[str, int]) -> dict[str, slice]:
    ends = accumulate(sizes.values())
    return {
        key: slice(end - size, end) for (key, size), end in zip(sizes.items(), ends, strict=True)
    }


@dataclass(frozen=True, eq=False)
class Layout:
    ends: np.ndarray  # members x 2: the first and the second node
    held: np.ndarray  # nodes x axes: whether a support holds that direction

    @property
    def members(self) -> int:
        return len(self.ends)

    @property
    def axes(self) -> int:
        return self.held.shape[1]

    @cached_property
    def free(self) -> np.ndarray:
        """The places of the unknown displacements among all, which run node by node."""
        return np.flatnonzero(~self.held)

    @cached_property
    def data(self) -> dict[str, slice]:
        """The parts of p, the vector of all that describes one design."""
        by_node = dict.fromkeys(("position", "load"), self.held.size)
        return _slices(by_node | dict.fromkeys(("area", "modulus", "density"), self.members))

    @cached_property
    def responses(self) -> dict[str, slice]:
        """The parts of r. A measure is a weighted sum of these."""
        sizes = {"displacement": self.held.size, "stress": self.members, "force": self.members}
        return _slices(sizes | dict.fromkeys(("compliance", "weight", "volume"), 1))

    @property
    def data_size(self) -> int:
        return self.data["density"].stop

    @property
    def response_size(self) -> int:
        return self.responses["volume"].stop

    def spans(self, by_node: np.ndarray) -> np.ndarray:
        """For each member, the vector at its second node less that at its first."""
        vectors = by_node.reshape(self.held.shape)
        return vectors[self.ends[:, 1]] - vectors[self.ends[:, 0]]

    def spread(self, unknowns: np.ndarray) -> np.ndarray:
        """With zeros where the supports hold."""
        whole = np.zeros(self.held.size)
        whole[self.free] = unknowns
        return whole

    def extension_matrix(self, positions: np.ndarray) -> sparse.csr_array:
        """From the unknown displacements to the members' extensions."""
        spans = self.spans(positions)
        cosines = spans / np.linalg.norm(spans, axis=1, keepdims=True)
        columns = self.ends[:, :, None] * self.axes + np.arange(self.axes)
        rows = np.repeat(np.arange(self.members), 2 * self.axes)
        entries = np.stack([-cosines, cosines], axis=1).ravel(), (rows, columns.ravel())
        return sparse.csr_array(entries, shape=(self.members, self.held.size))[:, self.free]


def loose_motion(layout: Layout, positions: np.ndarray) -> np.ndarray | None:
    """Nodes x axes: a general motion that stretches no member, or None if the truss is rigid.

    Inverse iteration from a random start keeps a part of every such motion, and nothing else.
    """
    extension = layout.extension_matrix(positions)
    shifted = extension.T @ extension + 1e-14 * sparse.identity(len(layout.free))
    factors = splu(sparse.csc_array(shifted))
    motion = np.random.default_rng(0).normal(size=len(layout.free))
    for _ in range(4):
        motion = factors.solve(motion)
        motion /= np.linalg.norm(motion)
    if np.linalg.norm(extension @ motion) > SLACK:
        return None
    return layout.spread(motion).reshape(layout.held.shape)

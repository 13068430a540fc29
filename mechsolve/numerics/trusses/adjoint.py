"""The stiffness solution K z = Q, and its design derivatives by the adjoint method.

With the Lagrangian L = ψ + λᵀ(Q − K z), and ψ linear in z as every response here is,

    K λ = ∂ψ/∂z,                 dψ/db_j = ∂ψ/∂b_j + λᵀ r_j,   r_j = ∂Q/∂b_j − (∂K/∂b_j) z,
    K η_j = r_j,                 d²ψ/db_i db_j = ∂²L/∂b_i∂b_j + s_iᵀ η_j + s_jᵀ η_i,

where s_j = ∂²L/∂z∂b_j. K is factorised once, and serves every solve.
"""

from functools import cached_property, reduce
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import splu

from mechsolve.numerics.trusses.layout import Layout
from mechsolve.numerics.trusses.members import Local, block_diagonal, gathers, members

OF_MEMBERS = ("stress", "force", "weight", "volume")


class Design(NamedTuple):
    """The data p at one design b, with dp/db and d²p/db²."""

    data: np.ndarray
    first: sparse.csr_array  # data x variables
    second: sparse.coo_array | None = None  # data x variables², row by row


class Gradient(NamedTuple):
    """One row for each measure."""

    adjoint_loads: np.ndarray
    adjoints: np.ndarray
    explicit: np.ndarray  # at fixed displacements
    implicit: np.ndarray

    @property
    def total(self) -> np.ndarray:
        return self.explicit + self.implicit


class Hessian(NamedTuple):
    explicit: np.ndarray  # of the Lagrangian, at fixed z and λ
    couplings: sparse.csr_array  # the columns s_j
    total: np.ndarray


class Analysis:
    def __init__(self, layout: Layout, design: Design) -> None:
        self.layout, self.design = layout, design
        data = {key: design.data[part] for key, part in layout.data.items()}
        self.lengths = np.linalg.norm(layout.spans(data["position"]), axis=1)
        self.springs = data["modulus"] * data["area"] / self.lengths
        extension = layout.extension_matrix(data["position"])
        self.stiffness = sparse.csc_array(extension.T @ (extension * self.springs[:, None]))
        self.solve = splu(self.stiffness).solve
        self.loads = data["load"][layout.free]
        self.unknowns = self.solve(self.loads)
        # Members give the residual more exactly than K does, which a slender truss needs.
        resisted = extension.T @ (self.springs * (extension @ self.unknowns))
        self.unknowns += self.solve(self.loads - resisted)
        self._of_data, self._of_unknowns = gathers(layout)
        variables = self._of_data @ design.data + self._of_unknowns @ self.unknowns
        self._variables = variables.reshape(layout.members, -1)
        self._members = members(self._variables, layout.axes, second_order=False)

    @cached_property
    def responses(self) -> np.ndarray:
        own = self._members
        totals = [self.loads @ self.unknowns, own.weight.value.sum(), own.volume.value.sum()]
        return np.r_[self.layout.spread(self.unknowns), own.stress.value, own.force.value, totals]

    @cached_property
    def reactions(self) -> np.ndarray:
        """Nodes x axes: what the supports exert."""
        layout = self.layout
        pulls = np.column_stack([pull.value for pull in self._members.pulls])
        needed = -self.design.data[layout.data["load"]].reshape(layout.held.shape)
        np.add.at(needed, layout.ends[:, 1], pulls)
        np.add.at(needed, layout.ends[:, 0], -pulls)
        return needed * layout.held

    @cached_property
    def _of_design(self) -> sparse.csr_array:
        return self._of_data @ self.design.first

    @cached_property
    def _load_rates(self) -> sparse.csr_array:
        return self.design.first[self.layout.data["load"].start + self.layout.free]

    @cached_property
    def pseudo_loads(self) -> sparse.csr_array:
        """The columns r_j."""
        axes, (count, width) = self.layout.axes, self._variables.shape
        blocks = np.zeros((count, width, width))
        for axis, pull in enumerate(self._members.pulls):
            blocks[:, axes + axis] = pull.gradient
        return self._load_rates - self._of_unknowns.T @ (block_diagonal(blocks) @ self._of_design)

    @cached_property
    def second_adjoints(self) -> np.ndarray:
        """The columns η_j, which all measures share."""
        return self.solve(self.pseudo_loads.toarray(order="F"))

    def gradient(self, weights: np.ndarray) -> Gradient:
        """Of the measures `weights @ responses`, at one solve for each."""
        parts = {key: weights[:, part] for key, part in self.layout.responses.items()}
        terms = (
            parts[key][:, :, None] * getattr(self._members, key).gradient for key in OF_MEMBERS
        )
        local = reduce(np.add, terms).reshape(len(weights), -1)
        loads = local @ self._of_unknowns + parts["displacement"][:, self.layout.free]
        loads += parts["compliance"] * self.loads
        adjoints = self.solve(loads.T).T
        explicit = local @ self._of_design + parts["compliance"] * (
            self.unknowns @ self._load_rates
        )
        return Gradient(loads, adjoints, explicit, adjoints @ self.pseudo_loads)

    def hessian(self, weights: np.ndarray, adjoint: np.ndarray) -> Hessian:
        """Of the one measure `weights @ responses`, whose first adjoint is given."""
        layout = self.layout
        parts = {key: weights[part] for key, part in layout.responses.items()}
        own = members(self._variables, layout.axes, second_order=True)
        terms = [(parts[key], getattr(own, key)) for key in OF_MEMBERS]
        terms += zip(-layout.spans(layout.spread(adjoint)).T, own.pulls, strict=True)
        curvature = block_diagonal(reduce(np.add, (w[:, None, None] * t.hessian for w, t in terms)))
        along_design = curvature @ self._of_design
        work = parts["compliance"][0]
        couplings = self._of_unknowns.T @ along_design + work * self._load_rates
        explicit = (self._of_design.T @ along_design).toarray()
        explicit += self._through_curved_data(terms, adjoint + work * self.unknowns)
        cross = couplings.T @ self.second_adjoints
        return Hessian(explicit, couplings, explicit + cross + cross.T)

    def _through_curved_data(
        self, terms: list[tuple[np.ndarray, Local]], by_load: np.ndarray
    ) -> np.ndarray | float:
        """(∂L/∂p) d²p/db², for data that are not linear in the design variables."""
        if self.design.second is None:
            return 0.0
        slopes = reduce(np.add, (w[:, None] * t.gradient for w, t in terms)).ravel() @ self._of_data
        slopes[self.layout.data["load"].start + self.layout.free] += by_load
        second, count = self.design.second, self.design.first.shape[1]
        flat = np.bincount(second.col, slopes[second.row] * second.data, count * count)
        return flat.reshape(count, count)

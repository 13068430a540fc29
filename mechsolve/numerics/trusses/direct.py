"""The second method: joint equilibrium and compatibility, differentiated directly.

The member forces N and the displacements z are unknown together:

    Σ N e = Q  at each joint,        e · (z_second − z_first) = N L/(E A)  for each member.

There is no stiffness matrix and no adjoint. Derivatives travel through the equations as jets.
"""

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import splu

from mechsolve.numerics.jets import Jet
from mechsolve.numerics.trusses.layout import Layout


class _Equations:
    def __init__(self, layout: Layout, data: Jet) -> None:
        self.layout = layout
        self.given = {key: _part(data, part) for key, part in layout.data.items()}
        first, second = (
            sparse.identity(len(layout.held), format="csr")[nodes] for nodes in layout.ends.T
        )
        self.incidence = second - first
        spans = self._differences(self.given["position"])
        self.length = _sum([span * span for span in spans]) ** 0.5
        self.cosines = [span / self.length for span in spans]
        self.flexibility = self.length / (self.given["modulus"] * self.given["area"])

    def _differences(self, by_node: Jet) -> list[Jet]:
        axes = self.layout.axes
        along = (_part(by_node, slice(axis, None, axes)) for axis in range(axes))
        return [part.mapped(lambda a: a @ self.incidence.T) for part in along]

    def residuals(self, forces: Jet, displacements: Jet) -> tuple[Jet, Jet]:
        """The members' misfits, and the forces left over at the joints' free directions."""
        shifts = self._differences(displacements)
        misfit = _sum([e * shift for e, shift in zip(self.cosines, shifts, strict=True)])
        sums = [(forces * e).mapped(lambda a: a @ self.incidence) for e in self.cosines]
        by_node = Jet(
            *(np.stack(parts, axis=-1) for parts in zip(*map(_orders, sums), strict=True))
        )
        left = by_node.mapped(lambda a: a.reshape(*a.shape[:-2], -1)) - self.given["load"]
        return misfit - forces * self.flexibility, _part(left, self.layout.free)

    def matrix(self, unit: float) -> sparse.csc_array:
        """With lengths divided by `unit`, a typical flexibility, so that its entries are alike."""
        axes = self.layout.axes
        joints = sum(
            sparse.kron(sparse.diags(e.value) @ self.incidence, np.eye(1, axes, axis), "csc")
            for axis, e in enumerate(self.cosines)
        )[:, self.layout.free]  # type: ignore[index]
        blocks = [[sparse.diags(-self.flexibility.value / unit), joints], [joints.T, None]]
        return sparse.csc_array(sparse.bmat(blocks))


def responses(layout: Layout, data: Jet) -> Jet:
    """All responses, with their derivatives along the lines that `data` follows."""
    equations = _Equations(layout, data)
    unit = float(np.median(equations.flexibility.value))
    solve = splu(equations.matrix(unit)).solve
    lines = len(data.first)
    forces, displacements = (
        Jet(np.zeros(size), np.zeros((lines, size)), np.zeros((lines, size)))
        for size in (layout.members, layout.held.size)
    )
    # Each order is linear in its own unknowns, once the lower orders are known.
    for order in (0, 0, 1, 2):
        misfit, left = (_orders(r)[order] for r in equations.residuals(forces, displacements))
        step = solve(-np.concatenate([misfit / unit, left], axis=-1).T).T
        _orders(forces)[order][...] += step[..., : layout.members]
        _orders(displacements)[order][..., layout.free] += step[..., layout.members :] * unit
    given = equations.given
    volumes = given["area"] * equations.length
    totals = (given["load"] * displacements, given["density"] * volumes, volumes)
    parts = [displacements, forces / given["area"], forces]
    parts += [each.mapped(lambda a: a.sum(axis=-1, keepdims=True)) for each in totals]
    return Jet(*(np.concatenate(p, axis=-1) for p in zip(*map(_orders, parts), strict=True)))


def _orders(jet: Jet) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    return jet.value, jet.first, jet.second


def _part(jet: Jet, places: slice | np.ndarray) -> Jet:
    return jet.mapped(lambda a: a[..., places])


def _sum(jets: list[Jet]) -> Jet:
    return sum(jets[1:], jets[0])

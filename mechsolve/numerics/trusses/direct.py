"""The second method: joint equilibrium and compatibility, differentiated directly.

The member forces N and the displacements z are unknown together:

    Σ N e = Q  at each joint,        e · (z_second − z_first) = N L/(E A)  for each member.

There is no stiffness matrix and no adjoint. Derivatives travel through the equations as jets.
"""

from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import SuperLU, splu

from mechsolve.numerics.jets import Jet
from mechsolve.numerics.trusses.layout import Layout


class Equations:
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
        sums = [(forces * e).mapped(lambda a: a @ self.incidence) for e in self.cosines]
        by_node = Jet(
            *(np.stack(parts, axis=-1) for parts in zip(*map(_orders, sums), strict=True))
        )
        left = by_node.mapped(lambda a: a.reshape(*a.shape[:-2], -1)) - self.given["load"]
        misfit = self.extensions(displacements) - forces * self.flexibility
        return misfit, _part(left, self.layout.free)

    def extensions(self, displacements: Jet) -> Jet:
        shifts = self._differences(displacements)
        return _sum([e * shift for e, shift in zip(self.cosines, shifts, strict=True)])

    @cached_property
    def compatibility(self) -> sparse.csc_array:
        """From the displacements of all joints to the members' extensions."""
        axes = self.layout.axes
        return sum(
            sparse.kron(sparse.diags(e.value) @ self.incidence, np.eye(1, axes, axis), "csc")
            for axis, e in enumerate(self.cosines)
        )

    @cached_property
    def _factors(self) -> tuple[SuperLU, float]:
        """Lengths are divided by a typical flexibility, so that the entries are alike."""
        unit = float(np.median(self.flexibility.value))
        joints = self.compatibility[:, self.layout.free]
        blocks = [[sparse.diags(-self.flexibility.value / unit), joints], [joints.T, None]]
        return splu(sparse.csc_array(sparse.bmat(blocks))), unit

    def solve(self, misfits: np.ndarray, loads: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The forces and the free displacements that give these misfits and bear these loads."""
        (factors, unit), count = self._factors, self.layout.members
        found = factors.solve(np.concatenate([misfits / unit, loads], axis=-1).T).T
        return found[..., :count], found[..., count:] * unit

    def responses(self, forces: Jet, displacements: Jet) -> Jet:
        given = self.given
        volumes = given["area"] * self.length
        totals = (given["load"] * displacements, given["density"] * volumes, volumes)
        parts = [displacements, forces / given["area"], forces]
        parts += [each.mapped(lambda a: a.sum(axis=-1, keepdims=True)) for each in totals]
        return Jet(*(np.concatenate(p, axis=-1) for p in zip(*map(_orders, parts), strict=True)))


def responses(layout: Layout, data: Jet) -> Jet:
    """All responses, with their derivatives along the lines that `data` follows."""
    equations = Equations(layout, data)
    lines = len(data.first)
    forces, displacements = (
        Jet(np.zeros(size), np.zeros((lines, size)), np.zeros((lines, size)))
        for size in (layout.members, layout.held.size)
    )
    # Each order is linear in its own unknowns, once the lower orders are known.
    for order in (0, 0, 1, 2):
        misfit, left = (_orders(r)[order] for r in equations.residuals(forces, displacements))
        pulls, shifts = equations.solve(-misfit, -left)
        _orders(forces)[order][...] += pulls
        _orders(displacements)[order][..., layout.free] += shifts
    return equations.responses(forces, displacements)


def displaced(layout: Layout, data: Jet, displacements: Jet) -> tuple[Jet, Jet]:
    """With the joints put where they are told: all responses, and the loads left unbalanced."""
    equations = Equations(layout, data)
    forces = equations.extensions(displacements) / equations.flexibility
    return equations.responses(forces, displacements), -equations.residuals(forces, displacements)[
        1
    ]


def _orders(jet: Jet) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    return jet.value, jet.first, jet.second


def _part(jet: Jet, places: slice | np.ndarray) -> Jet:
    return jet.mapped(lambda a: a[..., places])


def _sum(jets: list[Jet]) -> Jet:
    return sum(jets[1:], jets[0])

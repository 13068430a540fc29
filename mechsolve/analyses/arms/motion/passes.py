"""The numbers of the recursion's three passes, and the laws that the page quotes for them.

Each number that is printed is compared with its law, worked from the other printed numbers. The
first of them, the geometry and the inertias, are compared with the poses of Lagrange's method.
"""

from collections.abc import Sequence

import numpy as np

from mechsolve.document import mathematics as m
from mechsolve.document.mathematics import Math, Name, cross
from mechsolve.numerics.trees import lagrange
from mechsolve.numerics.trees.tree import BASE, Array
from mechsolve.simulate.arms.dynamics import ArmDynamics
from mechsolve.verify.arms.motion import Worked

_NONE, _ONE = Name("0", means=np.zeros(3)), Name("1", means=np.eye(3))


def given(values: Array | Sequence[float] | float) -> Name:
    """Numbers that are printed elsewhere, for a law to be worked with."""
    return Name("x", means=np.asarray(values, dtype=float) if np.ndim(values) else values)


class Laws:
    """Each method gives the right side of a law, for link j or for the base."""

    def __init__(self, dynamics: ArmDynamics, worked: Worked) -> None:
        self.tree, self.now, self.passes = dynamics.rig.tree, worked.now, worked.passes
        self.motions, self.reduced = self.passes.motions, self.passes.reduced
        self.stuck = [j for j, mode in worked.modes.items() if not mode]
        self.coupled = {j for own in self.tree.mimics for j in (own.follower, own.leader)}
        self.held = dynamics.driven.union(self.stuck)
        self.known = self.held | self.coupled  # the joints whose accelerations are not solved for
        self._fixed, q, _ = dynamics.fixed_form(worked.now)
        self._poses = lagrange.poses(self._fixed, q)

    def _parent(self, j: int) -> int:
        return self.tree.links[j].parent

    # The first pass.

    def geometry(self, j: int) -> Array:
        """u, s and c as they are printed."""
        link, own = self.tree.links[j], self.motions[j]
        c = own.rotation @ link.body.com
        return np.array([own.rotation @ link.axis, own.reach - c, c])

    def posed_geometry(self, j: int) -> Math:
        at, i = self._poses, self._parent(j)
        # A free base is the last link of the fixed form, and so has the same index.
        inboard = given(at.centres[i]) if i != BASE or self.tree.base else _NONE
        joint = given(at.origins[j])
        return m.column([given(at.axes[j]), joint - inboard, given(at.centres[j]) - joint])

    def posed_inertia(self, j: int) -> Math:
        """M = diag(m 1, R I Rᵀ)."""
        body, R = self._fixed.links[j].body, given(self._poses.rotations[j])
        turned = R * given(body.inertia) * m.Transposed(R)
        nothing = Name("0", means=np.zeros((3, 3)))
        return m.matrix([[given(body.mass) * _ONE, nothing], [nothing, turned]])

    def A(self, j: int) -> Math:
        _, s, c = map(given, self.geometry(j))
        return m.matrix([[_ONE, -m.Skew(s + c)], [m.of(0), _ONE]])

    def B(self, j: int) -> Math:
        u, _, c = map(given, self.geometry(j))
        return m.column([u, _NONE] if self.tree.links[j].prismatic else [cross(u, c), u])

    def Y(self, j: int) -> Math:
        if j == BASE:
            return given(self.now.base[7:])
        inboard = given(self.motions[self._parent(j)].Y)
        return self.A(j) * inboard + given(self.motions[j].B) * given(self.now.rates[j])

    def D(self, j: int) -> Math:
        u, s, c = map(given, self.geometry(j))
        inboard, own = (given(self.motions[k].Y[3:]) for k in (self._parent(j), j))
        swing = cross(inboard, u * given(self.now.rates[j]))
        if self.tree.links[j].prismatic:
            return m.column([cross(inboard, cross(inboard, s + c)) + 2 * swing, _NONE])
        centripetal = cross(inboard, cross(inboard, s)) + cross(own, cross(own, c))
        return m.column([centripetal + cross(swing, c), swing])

    def Q(self, j: int) -> Math:
        own = self.motions[j]
        spin, weight = given(own.Y[3:]), given(own.M[0, 0]) * given(self.tree.gravity)
        return m.column([weight, -cross(spin, given(own.M[3:, 3:]) * spin)])

    # The second pass.

    def effort(self, j: int) -> Math:
        """What is left to move a free joint, after friction."""
        return given(self.now.efforts[j]) - given(self.now.friction[j])

    def U(self, j: int) -> Math:
        return given(self.reduced[j].M) * given(self.motions[j].B)

    def h(self, j: int) -> Math:
        felt = m.Transposed(given(self.motions[j].B)) * given(self.reduced[j].MB)
        return felt + given(self.tree.links[j].rotor)

    def _rest(self, j: int) -> Math:
        return given(self.reduced[j].Q) - given(self.reduced[j].M) * given(self.motions[j].D)

    def e(self, j: int) -> Math:
        along = m.Transposed(given(self.motions[j].B)) * self._rest(j)
        return along if j in self.known else given(self.passes.efforts[j]) + along

    def M_hat(self, i: int) -> Math:
        found: Math = given(self.motions[i].M)
        for j in self.tree.children[i]:
            passed: Math = given(self.reduced[j].M)
            if j not in self.known:
                U = given(self.reduced[j].MB)
                passed -= U * m.Transposed(U) / given(self.reduced[j].pivot)
            found += m.Transposed(self.A(j)) * passed * self.A(j)
        return found

    def Q_hat(self, i: int) -> Math:
        found: Math = given(self.motions[i].Q)
        for j in self.tree.children[i]:
            own, gain = self.reduced[j], given(self.now.accelerations[j])
            share = gain if j in self.known else given(own.surplus) / given(own.pivot)
            found += m.Transposed(self.A(j)) * (self._rest(j) - given(own.MB) * share)
        return found

    # The third pass.

    def carried(self, j: int) -> float:
        """Uᵀ A Y' as it is printed."""
        return self.reduced[j].MB @ self.motions[j].A @ self.passes.Y_dots[self._parent(j)]

    def U_A_Y_dot(self, j: int) -> Math:
        inboard = given(self.passes.Y_dots[self._parent(j)])
        return m.Transposed(given(self.reduced[j].MB)) * self.A(j) * inboard

    def Y_dot(self, j: int) -> Math:
        if j == BASE:
            return given(self.reduced[BASE].M) ** -1 * given(self.reduced[BASE].Q)
        own, inboard = self.motions[j], given(self.passes.Y_dots[self._parent(j)])
        return self.A(j) * inboard + given(own.B) * given(self.now.accelerations[j]) + given(own.D)

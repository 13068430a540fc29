"""Bae and Haug's recursive formulation: accelerations in O(n), with no mass matrix.

D.-S. Bae and E. J. Haug, "A recursive formulation for constrained mechanical system dynamics:
Part I. Open loop systems", Mechanics of Structures and Machines 15 (1987).

Y = (v, ω) holds the velocity of a body's centre of mass and its angular velocity, in the ground's
frame. For link j on parent i,

    Y_j = A_j Y_i + B_j q_j',        Y_j' = A_j Y_i' + B_j q_j'' + D_j.

M_j Y_j' − Q_j is the force and moment that body j needs from its joints. With the terms of all
that lies outboard reduced into M_j and Q_j, it is what its own joint supplies, so

    B_jᵀ (M_j Y_j' − Q_j) + rotor_j q_j'' = τ_j.

Joints that mimic one another close a loop, which the passes cannot reduce. They are passed through
as driven joints, and their leaders' accelerations come from a few equations of their own.
"""

from collections.abc import Collection
from operator import add, call, mul, sub
from typing import Any, NamedTuple

import numpy as np

from mechsolve.numerics.trees.tree import BASE, Array, BaseState, Body, Link, Runner, Tree, skew

_EYE, _NOUGHT, _STILL = np.eye(3), np.zeros(3), np.zeros(6)
_AT_REST = BaseState(_NOUGHT, _EYE, _NOUGHT, _NOUGHT)
_UPPER = np.triu(np.ones((6, 6), dtype=bool))


class Motion(NamedTuple):
    """What the first outward pass finds for one body."""

    rotation: Array
    reach: Array  # from the parent's centre of mass to this one; on a fixed base, from its origin
    Y: Array
    A: Array
    B: Array
    D: Array
    M: Array
    Q: Array


class Reduced(NamedTuple):
    """What the inward pass finds: a body's terms with everything outboard of it included."""

    M: Array
    Q: Array
    MB: Array
    pivot: Any  # Bᵀ M B + rotor: the inertia that the joint feels
    surplus: Any  # τ + Bᵀ (Q − M D): the effort that is left to accelerate it


class Coupled(NamedTuple):
    """inertia @ q'' = surplus, for the leaders of mimic joints that are not driven."""

    leaders: list[int]
    inertia: Array
    surplus: Array


class Passes(NamedTuple):
    """`motions`, `reduced` and `Y_dots` end with an entry for the base."""

    motions: list[Motion]
    reduced: list[Reduced]
    Y_dots: list[Array]
    accelerations: Array
    efforts: Array
    coupled: Coupled | None = None


def recurse(
    tree: Tree,
    q: Array,
    rates: Array,
    given: Array,
    driven: Collection[int] = (),
    base: BaseState | None = None,
    run: Runner = call,
) -> Passes:
    """`given` holds each joint's effort, or its acceleration if it is `driven`; the other is found.

    With every joint driven this is inverse dynamics. A free tree needs the state of its `base`.
    A follower's coordinate and rate must fit its leader's; it is given nothing, and has no effort.
    """
    links, root, gravity = tree.links, tree.base or Body(), tree.gravity
    assert (base is None) == (tree.base is None)
    motions = [run(_start, root, base or _AT_REST, gravity)] * (len(links) + 1)
    for j in tree.outward:
        i = links[j].parent
        inboard = root if i == BASE else links[i].body
        motions[j] = run(_carry, links[j], inboard.com, motions[i], q[j], rates[j], gravity)
    return (_coupled_passes if tree.mimics else _passes)(tree, motions, given, driven, run)


def _passes(
    tree: Tree, motions: list[Motion], given: Array, driven: Collection[int], run: Runner
) -> Passes:
    """Inward, and outward again."""
    links = tree.links
    reduced = [Reduced(own.M, own.Q, _STILL, 0.0, 0.0) for own in motions]
    for j in reversed(tree.outward):
        i, joint = links[j].parent, (motions[j], given[j], j in driven)
        reduced[j], reduced[i] = run(_reduce, *joint, links[j].rotor, reduced[j], reduced[i])

    Y_dots = [_STILL if tree.base is None else run(_solve, *reduced[BASE][:2])] * len(motions)
    accelerations, efforts = list(given), list(given)
    for j in tree.outward:
        i, joint = links[j].parent, (motions[j], given[j], j in driven)
        Y_dots[j], accelerations[j], efforts[j] = run(_accelerate, *joint, reduced[j], Y_dots[i])
    return Passes(motions, reduced, Y_dots, np.array(accelerations), np.array(efforts))


def _coupled_passes(
    tree: Tree, motions: list[Motion], given: Array, driven: Collection[int], run: Runner
) -> Passes:
    """The leaders' efforts are linear in their accelerations, so trial passes give the equations.

    No pivot of a coupled joint is divided by, so a leader or a follower may be massless.
    """
    leaders = sorted({mimic.leader for mimic in tree.mimics})
    loose = [j for j in leaders if j not in driven]
    held = {*driven, *leaders, *(mimic.follower for mimic in tree.mimics)}

    def trial(motions: list[Motion], given: Array, gains: Array) -> Passes:
        known = list(given)
        for leader, gain in zip(loose, gains, strict=True):
            known[leader] = gain
        for follower, leader, multiplier, _ in tree.mimics:
            known[follower] = run(mul, multiplier, known[leader])
        found = _passes(tree, motions, np.array(known), held, run)
        efforts = list(found.efforts)
        for follower, leader, multiplier, _ in tree.mimics:
            efforts[leader] = run(add, efforts[leader], run(mul, multiplier, efforts[follower]))
            efforts[follower] = 0.0
        return found._replace(efforts=np.array(efforts))

    coasting = trial(motions, given, np.zeros(len(loose)))
    if not loose:
        return coasting
    unloaded = [own._replace(D=_STILL, Q=_STILL) for own in motions]
    units = (trial(unloaded, np.zeros(len(given)), unit) for unit in np.eye(len(loose)))
    inertia = np.array([found.efforts[loose] for found in units])
    surplus = run(sub, given[loose], coasting.efforts[loose])
    found = trial(motions, given, run(_solve, inertia, surplus))
    return found._replace(coupled=Coupled(loose, inertia, surplus))


def _start(body: Body, state: BaseState, gravity: Array) -> Motion:
    Y = np.concatenate([state.velocity, state.spin])
    M, Q = _newton_euler(body, state.rotation, state.spin, gravity)
    return Motion(state.rotation, _NOUGHT, Y, np.eye(6), _STILL, _STILL, M, Q)


def _carry(link: Link, centre: Array, parent: Motion, q: Any, rate: Any, gravity: Array) -> Motion:
    """u is the axis; s runs from the parent's `centre` to the joint, and c on to the link's."""
    R = parent.rotation @ link.rotation
    u, s = R @ link.axis, parent.rotation @ (link.position - centre)
    turning = skew(parent.Y[3:])
    if link.prismatic:
        reach = s + u * q + R @ link.body.com
        B = np.concatenate([u, _NOUGHT])
        D = np.concatenate([turning @ (turning @ reach + u * (2 * rate)), _NOUGHT])
    else:
        along = np.outer(link.axis, link.axis)
        R = R @ (along + (_EYE - along) * np.cos(q) + skew(link.axis) * np.sin(q))
        c = R @ link.body.com
        reach, B = s + c, np.concatenate([skew(u) @ c, u])
        own, bias = skew(parent.Y[3:] + u * rate), turning @ u * rate
        D = np.concatenate([turning @ (turning @ s) + own @ (own @ c) + skew(bias) @ c, bias])
    A = np.eye(6, dtype=reach.dtype)
    A[:3, 3:] = skew(-reach)
    Y = A @ parent.Y + B * rate
    return Motion(R, reach, Y, A, B, D, *_newton_euler(link.body, R, Y[3:], gravity))


def _newton_euler(body: Body, R: Array, spin: Array, gravity: Array) -> tuple[Array, Array]:
    """M = diag(m, J) and Q = (m g, −ω × J ω)."""
    J = R @ body.inertia @ R.T
    M = np.diag(np.full(6, body.mass, dtype=J.dtype))
    M[3:, 3:] = J
    M = _symmetric(M)
    return M, np.concatenate([gravity * body.mass, skew(M[3:, 3:] @ spin) @ spin])


def _reduce(
    own: Motion, given: Any, driven: bool, rotor: Any, whole: Reduced, inboard: Reduced
) -> tuple[Reduced, Reduced]:
    """The link's terms completed, and its parent's with them added."""
    M, Q = whole[:2]
    MB, rest = M @ own.B, Q - M @ own.D
    pivot, surplus = own.B @ MB + rotor, own.B @ rest + (0.0 if driven else given)
    whole = Reduced(M, Q, MB, pivot, surplus)
    if driven:
        rest = rest - MB * given
    else:
        share = MB / pivot
        M, rest = _symmetric(M - np.outer(share, MB)), rest - share * surplus
    return whole, inboard._replace(
        M=_symmetric(inboard.M + own.A.T @ M @ own.A), Q=inboard.Q + own.A.T @ rest
    )


def _accelerate(
    own: Motion, given: Any, driven: bool, whole: Reduced, inboard: Array
) -> tuple[Array, Any, Any]:
    """The link's Y', and its joint's acceleration and effort."""
    carried = own.A @ inboard
    left = whole.surplus - whole.MB @ carried
    gain, effort = (given, whole.pivot * given - left) if driven else (left / whole.pivot, given)
    return carried + own.B * gain + own.D, gain, effort


def _symmetric(matrix: Array) -> Array:
    """Rounding cannot then skew it, and generated code works out only one triangle."""
    return np.where(_UPPER, matrix, matrix.T)


def _solve(matrix: Array, right: Array) -> Array:
    """Elimination in a fixed order, which a positive definite matrix allows and tracing needs."""
    rows = np.column_stack([matrix, right])
    for k in range(len(rows)):
        scaled = rows[k] / rows[k, k]
        rows = rows - np.outer(rows[:, k], scaled)
        rows[k] = scaled
    return rows[:, -1]

"""The recursion as a generated function, for the many evaluations of a simulation."""

from collections.abc import Callable, Collection
from operator import call

import numpy as np

from mechsolve.numerics.trees.recursion import recurse
from mechsolve.numerics.trees.tree import BASE, Array, BaseState, Runner, Tree
from mechsolve.numerics.trees.unroll import unroll

# Up to this many links the whole recursion is one step, so that nothing unused is worked out.
SMALL = 12
BASE_STATES = 13  # position, quaternion, velocity and spin


def base_state(numbers: Array) -> BaseState:
    """The quaternion has its scalar first, and need not be of unit length."""
    w, x, y, z = numbers[3:7]
    rotation = np.array(
        [
            [w * w + x * x - y * y - z * z, 2 * (x * y - w * z), 2 * (x * z + w * y)],
            [2 * (x * y + w * z), w * w - x * x + y * y - z * z, 2 * (y * z - w * x)],
            [2 * (x * z - w * y), 2 * (y * z + w * x), w * w - x * x - y * y + z * z],
        ]
    ) / (w * w + x * x + y * y + z * z)
    return BaseState(numbers[:3], rotation, numbers[7:10], numbers[10:])


def forward_dynamics(tree: Tree, driven: Collection[int] = ()) -> Callable[..., list[float]]:
    """f(*q, *rates, *given) lists each joint's acceleration, or its effort if it is `driven`.

    A free tree takes the 13 numbers of its base's state too, and adds their rates of change.
    """
    n = len(tree.links)

    def unknowns(numbers: Array, run: Runner = call) -> Array:
        q, rates, given, rest = np.split(numbers, [n, 2 * n, 3 * n])
        base = run(base_state, rest) if tree.base else None
        found = recurse(tree, q, rates, given, driven, base, run)
        joints = [(found.efforts if j in driven else found.accelerations)[j] for j in range(n)]
        if base is not None:
            joints += [*base.velocity, *run(_turning, rest[3:7], base.spin), *found.Y_dots[BASE]]
        return np.array(joints)

    def in_one_step(numbers: Array, run: Runner) -> Array:
        return run(unknowns, numbers)

    return unroll(in_one_step if n <= SMALL else unknowns, 3 * n + BASE_STATES * bool(tree.base))


def _turning(quaternion: Array, spin: Array) -> Array:
    """The quaternion's rate of change."""
    (w, x, y, z), (a, b, c) = quaternion, spin / 2
    vector = [a * w + b * z - c * y, b * w + c * x - a * z, c * w + a * y - b * x]
    return np.array([-a * x - b * y - c * z, *vector])

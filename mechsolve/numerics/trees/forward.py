"""The recursion as a generated function, for the many evaluations of a simulation."""

from collections.abc import Callable, Collection

import numpy as np

from mechsolve.numerics.trees.recursion import recurse
from mechsolve.numerics.trees.tree import BASE, Array, BaseState, Tree
from mechsolve.numerics.trees.unroll import unroll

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

    def unknowns(numbers: Array) -> list[float]:
        q, rates, given, rest = np.split(numbers, [n, 2 * n, 3 * n])
        base = base_state(rest) if tree.base else None
        found = recurse(tree, q, rates, given, driven, base)
        joints = [(found.efforts if j in driven else found.accelerations)[j] for j in range(n)]
        if base is None:
            return joints
        (w, x, y, z), (a, b, c) = rest[3:7], base.spin / 2
        turning = [
            -a * x - b * y - c * z,
            a * w + b * z - c * y,
            b * w + c * x - a * z,
            c * w + a * y - b * x,
        ]
        return [*joints, *base.velocity, *turning, *found.Y_dots[BASE]]

    return unroll(unknowns, 3 * n + BASE_STATES * bool(tree.base))

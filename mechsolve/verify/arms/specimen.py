"""An arm in which no term of a recursion's general rules is zero, on which to check them."""

import random
from dataclasses import replace
from functools import lru_cache

import numpy as np

from mechsolve.algebra.spatial import Vector, Z, diagonal
from mechsolve.algebra.sums import ONE, Sum, exact, symbol
from mechsolve.model.manipulator import DhRow, Link, Manipulator, Tool
from mechsolve.verify.arms.direct import Direct

STUDIED = 2  # the link that the rules are about; the two before it turn


@lru_cache(4)
def specimen(like: Manipulator, revolute: bool, branches: bool) -> Direct:
    """In the convention of an arm. Its studied link has one child, or two if it `branches`."""
    chance = random.Random(0)

    def number() -> Sum:
        return exact(round(chance.uniform(0.3, 1.3), 2))

    def vector() -> Vector:
        return Vector(number(), number(), number())

    links = []
    for i in range(STUDIED + (3 if branches else 2)):
        row = DhRow(number(), number(), number(), number())
        before, after = row.placements(like.convention or "modified")
        links.append(
            Link(
                name=str(i),
                parent=min(i - 1, STUDIED) if i else None,
                coordinate=symbol(f"q_{i}"),
                revolute=revolute or i != STUDIED,
                before=before,
                axis=Z if like.convention else Vector(ONE * 2, ONE * 3, ONE * 6) * (ONE / 7),
                after=after,
                mass=number(),
                com=vector(),
                inertia=diagonal(vector()),
            )
        )
    tool = Tool(len(links) - 1, force=vector(), moment=vector())
    arm = replace(like, links=tuple(links), gravity=vector(), tool=tool, state=None)
    q, rates, accelerations = np.random.default_rng(0).uniform(0.3, 1.3, (3, len(links)))
    return Direct(arm, {}, (q, rates, accelerations))

"""Compares an arm's derivations: exactly where the algebra is affordable, and always in numbers."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from mechsolve.algebra.polynomials import Poly, TooLarge
from mechsolve.algebra.syntax import to_syntax
from mechsolve.derive.arms import numbers, propagation
from mechsolve.derive.arms.chain import Chain, chain_at
from mechsolve.derive.arms.poses import jacobian_by_axes, tool_pose, turned
from mechsolve.derive.arms.symbolic import Symbolic, any_state
from mechsolve.model.manipulator import Manipulator
from mechsolve.verify.checks import Check, Level, close, holds, worst

# Products of terms that one exact comparison may take: a few seconds' work.
ALLOWANCE = 6_000_000
STATES = 4
# Relative to the largest entry. Rounding over 200 links stays a thousand times below it.
AGREEMENT = 1e-9
LONGEST_DETAIL = 400

JACOBIAN, DYNAMICS = "jacobian", "equations of motion"


def identical(name: str, pairs: Iterable[tuple[str, Poly, Poly]]) -> Check:
    complaints = (
        f"{label} differs by {to_syntax((first - second).sum)[:LONGEST_DETAIL]}"
        if first != second
        else None
        for label, first, second in pairs
    )
    check = holds(name, Level.EXACT, complaints)
    return replace(check, detail="\n".join(check.detail.splitlines()[:3]))


def agree(name: str, pairs: Iterable[tuple[Any, Any]], what: str) -> Check:
    """That each two arrays of numbers are equal."""
    errors = []
    for pair in pairs:
        first, second = (np.asarray(side, dtype=float) for side in pair)
        if not first.size and not second.size:
            continue
        size = max(np.abs(first).max(), np.abs(second).max())
        # Where both sides are zero, all that is left of them is rounding.
        errors.append(np.abs(first - second).max() / (size + 1e-5))
    return close(name, worst(errors), AGREEMENT, f"{what} differ, relatively,")


def exact_jacobian(symbolic: Symbolic) -> Check:
    chain, wanted = symbolic.chain, symbolic.jacobians
    ways = (
        ("velocities", propagation.jacobian_by_velocities(chain), wanted["tool"]),
        ("forces", propagation.jacobian_by_forces(chain), wanted["tool"]),
        ("axes", jacobian_by_axes(chain), wanted["base"]),
    )
    carried, differentiated = tool_pose(chain), symbolic.energies.tool
    pose = [[*row, p] for row, p in zip(carried.rotation, carried.origin, strict=True)]
    other = [
        [*row, p] for row, p in zip(differentiated.rotation, differentiated.origin, strict=True)
    ]
    pairs = [pair for way, *both in ways for pair in _entries(f"the Jacobian by {way}", *both)]
    return identical(JACOBIAN, [*_entries("the tool's pose", pose, other), *pairs])


def exact_dynamics(symbolic: Symbolic) -> Check:
    labels = (f"the effort at {q}" for q in symbolic.arm.coordinates)
    both = propagation.newton_euler(symbolic.chain), symbolic.energies.efforts
    return identical(DYNAMICS, zip(labels, *both, strict=True))


def _entries(
    label: str, first: Sequence[Sequence[Poly]], second: Sequence[Sequence[Poly]]
) -> list[tuple[str, Poly, Poly]]:
    return [
        (f"entry ({i}, {j}) of {label}", *pair)
        for i, rows in enumerate(zip(first, second, strict=True), 1)
        for j, pair in enumerate(zip(*rows, strict=True), 1)
    ]


def exact_checks(symbolic: Symbolic) -> list[Check]:
    """As many as the allowance covers."""
    checks = []
    try:
        for compare in (exact_jacobian, exact_dynamics):
            symbolic.ring.allowance = ALLOWANCE
            checks.append(compare(symbolic))
    except TooLarge:
        pass
    symbolic.ring.allowance = float("inf")
    return checks


def _friction(chain: Chain) -> list[float]:
    """Joint by joint, as Newton and Euler's efforts are."""
    shares = [
        chain.convert(link.viscous) * own.rate
        + chain.convert(link.coulomb) * numbers.sense(own.rate, own.acceleration)
        for link, own in zip(chain.arm.links, chain.members, strict=True)
    ]
    return chain.gathered(shares)


def numeric_checks(arm: Manipulator) -> list[Check]:
    """At the given state and at random ones."""
    states = [any_state(arm, seed) for seed in range(STATES if len(arm.links) < 30 else 1)]
    jacobians, efforts = [], []
    for values in filter(None, [arm.instant, *states]):
        chain, wanted = chain_at(arm, values), numbers.differentiated_jacobian(arm, values)
        rotation = tool_pose(chain).rotation
        jacobians += [
            (turned(rotation, propagation.jacobian_by_velocities(chain)), wanted),
            (turned(rotation, propagation.jacobian_by_forces(chain)), wanted),
            (jacobian_by_axes(chain), wanted),
        ]
        terms = numbers.terms_at(arm, values)
        carried = np.array(propagation.newton_euler(chain))
        efforts.append((carried + _friction(chain), terms.torques))
    return [
        agree(f"{JACOBIAN} in numbers", jacobians, "the Jacobians"),
        agree(f"{DYNAMICS} in numbers", efforts, "the efforts"),
    ]

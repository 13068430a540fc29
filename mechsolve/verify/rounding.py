"""What may be printed as 0, where that bound is also the slack of the step that checks it.

A view that worked out such a bound could print a false 0 and then excuse it. So the gate does,
as a fixed share of the checked values.
"""

from collections.abc import Mapping

from sympy import Symbol

SHARE = 1e-9  # of the largest of the values
LEAST = 1e-11  # of a value's usual size, for when all are zero


def noise_among(
    checked: Mapping[Symbol, float], sizes: Mapping[Symbol, float]
) -> dict[Symbol, float]:
    """What rounding may leave of a zero, for each name that has its usual size in `sizes`."""
    largest = max((abs(checked[name]) / size for name, size in sizes.items()), default=0)
    return {name: size * (SHARE * largest + LEAST) for name, size in sizes.items()}


def noise_after_integrating(checked: Mapping[Symbol, float], names: list[Symbol]) -> float:
    """A state that was integrated to an event is less exact than one that was given."""
    return 1e-7 * max((abs(checked[name]) for name in names), default=0) + 1e-12

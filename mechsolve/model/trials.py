"""Made-up values for mere symbols, at which formulae are checked. They decide nothing."""

import math
import random
from collections.abc import Iterator
from dataclasses import replace

from sympy import Symbol

from mechsolve.algebra.numeric import UNDEFINED, evaluate
from mechsolve.model.quantities import typical_values
from mechsolve.model.system import System

MOST_TRIALS = 300


def trial_values(system: System, count: int = MOST_TRIALS) -> Iterator[dict[Symbol, float]]:
    """Values of all parameters that fit what is known of their signs, some widely spread."""
    signs, usual = system.signs, typical_values(system.by_use)
    names = [name for name in system.by_use if name in signs.symbols]
    for seed in range(count if names else 1):
        chance, spread = random.Random(seed), _spread(seed)
        if not signs.given:  # then only ratios matter
            spread = min(spread, 3)
        # The widest spread, with a factor that all share, reaches given numbers of any usual size.
        shared = chance.uniform(-1, 1) * max(0, spread - 3)
        varied = {}
        for name in names:
            value = usual[name] * math.exp(chance.uniform(-spread, spread))
            if name not in signs.angles:
                value *= math.exp(shared)
            elif value > 1.5:
                value = chance.uniform(0.05, 1.5)
            varied[name] = replace(system.parameters[name], value=value)
        try:
            values = typical_values({**system.parameters, **varied})
            if not names or all(evaluate(size, values) >= 0 for size in signs.positive):
                yield values
        except UNDEFINED:
            continue


def _spread(seed: int) -> float:
    """The logarithm of the largest factor. Narrow spreads find narrow cases, so half are narrow."""
    if not seed:
        return 0.0
    return 1.5 if seed % 2 else 2 + seed // 2 % 12 * 0.6

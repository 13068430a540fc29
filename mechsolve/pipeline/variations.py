"""Solves a problem again with other values, which tells a formula from a coincidence."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import cache, partial

from mechsolve.algebra.sums import symbol
from mechsolve.model.dimensions import Dimension
from mechsolve.model.faults import Fault
from mechsolve.model.quantities import Unit, usual_size
from mechsolve.model.system import System
from mechsolve.spec.diagnostics import BadInput
from mechsolve.spec.expressions import canonical
from mechsolve.spec.source import Source
from mechsolve.spec.units import read_quantity
from mechsolve.verify.marking import Variation
from mechsolve.verify.results import Value

# Far above the error of a result, yet so slight that the motion keeps its character.
LEAST_CHANGE, MOST_CHANGE = 0.002, 0.012
FROM_ZERO = 0.03  # of the size that is usual in the problem
_GOLDEN = (math.sqrt(5) - 1) / 2

# The right answers for a file; None if it fails a check.
Solver = Callable[[Source], Mapping[str, Value] | None]
Shares = dict[str, float]  # by how much each key of [parameters] changes


def variations(source: Source, system: System, solve: Solver) -> Callable[[], list[Variation]]:
    """The file itself is read again, so whatever it derives or types in place stays as it says."""
    return cache(partial(_variations, source, system, solve))


def _variations(source: Source, system: System, solve: Solver) -> list[Variation]:
    given = source.data.get("parameters", {})
    parameters = {key: system.parameters[symbol(canonical(key))] for key in given}
    free = {key: own for key, own in parameters.items() if own.definition is None}
    shares = {key: _share(index) for index, key in enumerate(free)}

    def typed(key: str, share: float) -> str:
        own, quantity = free[key], read_quantity(given[key])
        unit = own.written.unit if own.written else Unit("", 1)
        number = float(quantity.number) if quantity else own.value or 0
        if not number:
            # A term that a zero hides is often a square, so the step is larger.
            number = FROM_ZERO * usual_size(system.parameters.values(), own.dimension) / unit.in_si
        text = unit.text if quantity and None not in quantity.readings else ""
        return f"{number * (1 + share):.6g} {text}".strip()

    def attempt(some: Shares) -> Variation | None:
        changes = {key: typed(key, share) for key, share in some.items()}
        try:
            results = solve(replace(source, data=source.data | {"parameters": given | changes}))
        except (Fault, BadInput):
            return None
        return None if results is None else Variation(changes, results)

    def halving(some: Shares) -> Iterator[Variation]:
        """As many as can change together. A mesh or a redundant link may hold others fixed."""
        keys = list(some)
        if some and (found := attempt(some)):
            yield found
        elif len(keys) > 1:
            for half in (keys[: len(keys) // 2], keys[len(keys) // 2 :]):
                yield from halving({key: some[key] for key in half})

    if not shares:
        return []
    if whole := attempt(shares):
        return [whole]
    alike: dict[Dimension | None, Shares] = defaultdict(dict)
    for key, own in free.items():
        alike[own.dimension][key] = shares[key]
    found = []
    for group in alike.values():
        parts = list(halving(group))
        if len(group) > 1 and sum(len(part.changes) for part in parts) < len(group):
            # Lengths that must keep their ratios can still grow together.
            scaled = attempt({key: MOST_CHANGE for key in group if free[key].value})
            parts += [scaled] if scaled else []
        found += parts
    return found


def _share(index: int) -> float:
    """No two are alike, so equal values part."""
    size = LEAST_CHANGE + (MOST_CHANGE - LEAST_CHANGE) * ((index + 1) * _GOLDEN % 1)
    return -size if index % 2 else size

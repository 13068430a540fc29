"""Keeps back the results that would rest on a mass or a coefficient that the file leaves out."""

from dataclasses import replace

from mechsolve.model.mechanism import Mechanism
from mechsolve.model.system import System
from mechsolve.spec.source import Source
from mechsolve.spec.unsaid import with_unsaid
from mechsolve.verify.results import Result


def without_unsaid(source: Source, system: System, results: list[Result]) -> list[Result]:
    if not isinstance(system, Mechanism) or (filled := with_unsaid(source.data)) == source.data:
        return results
    dropped: set[tuple[str | int, ...]] = {("accelerations",)}
    for name, body in system.bodies.items():
        typed = source.data["bodies"].get(name)
        if typed is not None and "mass" in filled["bodies"][name] and "mass" not in typed:
            dropped.add(("reactions", name))
            dropped.update(("drives", q.name) for q, _ in body.joint.freedoms())
    # The general formula of an acceleration holds the coefficient of sliding friction.
    return [
        replace(own, formula_path=None)
        if own.formula_path and own.formula_path[:1] in dropped
        else own
        for own in results
        if own.path[:2] not in dropped
    ]

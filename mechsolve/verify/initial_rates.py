"""Refuses an initial rate that a cord, a gear, a loop or a prescribed motion does not allow."""

import math
from collections.abc import Mapping

from sympy import Symbol

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.rates import TIME, dot
from mechsolve.algebra.signs import has_value
from mechsolve.derive.derivation import Derivation
from mechsolve.model.dimensions import ANGLE
from mechsolve.model.faults import Fault
from mechsolve.model.mechanism import Mechanism

ROUNDED = 0.01  # an author may have worked the rate out to three figures


def require_rates(mechanism: Mechanism, start: Mapping[Symbol, float]) -> None:
    """`start` has the parameters, and the rates that the constraints give at t = 0."""
    _require_prescribed(mechanism)
    fastest = max((abs(start.get(dot(q), 0)) for q in mechanism.coordinates), default=0)
    for q in mechanism.dependent:
        if (rate := dot(q)) not in mechanism.initial or rate not in start:
            continue
        given = evaluate(mechanism.initial_value(rate), start)
        if not math.isclose(given, start[rate], rel_tol=ROUNDED, abs_tol=1e-9 * fastest):
            unit = "rad/s" if mechanism.coordinates[q] == ANGLE else "m/s"
            fixed = f"at {start[rate] + 0:.4g} {unit}" if mechanism.has_numbers else "otherwise"
            raise Fault(
                f"the constraints fix {rate} {fixed}, so it cannot start at this value",
                f"remove it; or to start at this rate, name {q} in `independent` or drive it",
                ("initial", rate.name),
            )


def _require_prescribed(mechanism: Mechanism) -> None:
    start = {**mechanism.typical, TIME: 0.0}
    for q in mechanism.motion:
        for name in (name for name in (q, dot(q)) if name in mechanism.initial):
            given, law = mechanism.initial_value(name), mechanism.time_functions[name]
            if has_value(law, start) and not math.isclose(
                evaluate(given, start), evaluate(law, start), rel_tol=ROUNDED, abs_tol=1e-12
            ):
                raise Fault(
                    f"[motion] gives {name} another value at t = 0",
                    f"remove this one; or write it into the motion of {q}",
                    ("initial", name.name),
                )


def require_tree_rates(derivation: Derivation) -> None:
    mechanism = derivation.mechanism
    if not any(dot(q) in mechanism.initial for q in mechanism.dependent):
        _require_prescribed(mechanism)
        return
    start = {**mechanism.typical, TIME: 0.0}
    state = [*mechanism.independent, *map(dot, mechanism.independent)]
    laws = {name: mechanism.initial_value(name) for name in state}
    for name, law in (laws | mechanism.time_functions | derivation.newton_euler.relations).items():
        if has_value(law, start):
            start[name] = evaluate(law, start)
    require_rates(mechanism, start)

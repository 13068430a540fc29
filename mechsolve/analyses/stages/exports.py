"""The state equations of a motion's stages, for an exported function that passes through them."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from sympy import Symbol

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.rates import ddot, define_with_rates, dot
from mechsolve.algebra.sums import ZERO, Sum
from mechsolve.analyses.linkages.exports import with_multipliers
from mechsolve.analyses.trees.exports import of_derivation
from mechsolve.derive.derivation import Derivation
from mechsolve.model.faults import Fault
from mechsolve.model.products import Equations, StagedEquations, StageEquations
from mechsolve.model.questions import Simulation
from mechsolve.simulate.contact_forces import force_formula
from mechsolve.simulate.integrate import follow
from mechsolve.verify.stages import Stages

SPAN = 10.0  # seconds that are searched for stages, where the file has no simulation


def staged(
    derivation: Derivation, dynamics: Any, known: Stages, redundant: bool = False
) -> StagedEquations | None:
    """None if no contact lets go, and none ends the motion, with the file's values."""
    mechanism, stages, run = derivation.mechanism, known, known.simulation
    if not ((mechanism.one_sided or mechanism.events) and mechanism.has_numbers):
        return None
    if not mechanism.simulation:
        stages = Stages()
        with suppress(Fault):
            run = follow(dynamics, Simulation(SPAN, 1e-10))
        if run and not all(check.passed for check in stages.reach(run, run.duration)):
            raise Fault("a later stage of the motion fails its checks", "please report this file")
    if run is None or not (stages.later or (run.ending and run.ending.contact)):
        return None
    derivations, end = [derivation], run.ending.fault.message if run.ending else ""
    opening = [own for own in stages.later if own.stage.record and not own.stage.time]
    if opening and opening[-1].derivation:  # the function sets out from just after them
        derivations, redundant = (
            [opening[-1].derivation],
            bool(opening[-1].engine and opening[-1].engine.redundancy),
        )
    elif opening:
        raise Fault(
            "after its first event this mechanism has no equations in symbols", "export csv"
        )
    equations, passed = [_equations(derivations[0], redundant)], run.stages[len(opening) :]
    for later in stages.later[len(opening) :]:
        assert later.stage.transition
        redundant = bool(later.engine and later.engine.redundancy)
        rows = _equations(later.derivation, redundant) if later.derivation else None
        jumps = later.stage.transition.taken_up or later.stage.record
        if jumps or not (later.derivation and rows and rows.coordinates):
            end = f"a stage begins at t = {later.stage.time:.4g} s that they do not describe"
            break
        derivations.append(later.derivation)
        equations.append(rows)
    last = passed[len(equations) - 1]
    coordinates = list(dict.fromkeys(q for own in equations for q in own.coordinates))
    found, initial = [], {}
    for index, (own, rows) in enumerate(zip(derivations, equations, strict=True)):
        stage: Any = passed[index]
        ahead = _with_rates(stage.releases.continued(last.dynamics.mechanism, stage.mechanism), own)
        following = passed[index + 1].transition if stage is not last else None
        forces = [force_formula(own, stage.held[c]) for c in following.let_go] if following else []
        gains = [
            Sum.of(ddot(q)) if q in own.mechanism.coordinates else ahead.get(ddot(q), ZERO)
            for q in coordinates
        ]
        closed = own.newton_euler.closed
        found.append(StageEquations(rows, list(map(closed, gains)), list(map(closed, forces))))
        if not index:
            values = stage.values(stage.first_instant())
            for name in (name for q in coordinates for name in (q, dot(q))):
                initial[name] = evaluate(ahead.get(name, Sum.of(name)), values)
    return StagedEquations(found, coordinates, initial, end, bool(opening))


def _equations(derivation: Derivation, redundant: bool) -> Equations:
    if derivation.mechanism.has_loops:
        return with_multipliers(derivation, {}, redundant)
    return of_derivation(derivation, {})


def _with_rates(values: Mapping[Symbol, Sum], derivation: Derivation) -> dict[Symbol, Sum]:
    found: dict[Symbol, Sum] = {}
    for q, value in values.items():
        found |= define_with_rates(q, value, derivation.mechanism.coordinates)
    return found

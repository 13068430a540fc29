"""Everything that is worked out for a mechanism, with the checks on it."""

from collections import defaultdict
from dataclasses import dataclass, field, replace

from sympy import Symbol

from mechsolve.algebra.rates import rate
from mechsolve.algebra.sums import Sum, total
from mechsolve.derive.conservation import Conserved, conserved_quantities
from mechsolve.derive.derivation import Derivation, Methods, derive_both, finish
from mechsolve.model.faults import Fault
from mechsolve.model.mechanism import Mechanism
from mechsolve.simulate.dynamics import Dynamics
from mechsolve.simulate.integrate import integrate
from mechsolve.simulate.trajectory import Trajectory
from mechsolve.verify.checks import Check, vanishes
from mechsolve.verify.energy import energy_checks
from mechsolve.verify.friction import check_joint_friction
from mechsolve.verify.gate import check_forms, compare_methods, sampler_for
from mechsolve.verify.initial_rates import require_tree_rates
from mechsolve.verify.meshing import require_mesh
from mechsolve.verify.moments import friction_instants
from mechsolve.verify.regularity import require_inertia, require_pressure
from mechsolve.verify.stages import Stages, holds_at_start, starts_as_given


@dataclass(frozen=True)
class Solution:
    derivation: Derivation
    start: dict[Symbol, float] | None = None  # every symbol at t = 0, if every contact holds
    trajectory: Trajectory | None = None  # the simulation, unless `stages` has it
    conserved: list[Conserved] = field(default_factory=list)
    stages: Stages = field(default_factory=Stages)
    agreed: list[Check] = field(default_factory=list)  # the comparisons of the two methods

    @property
    def mechanism(self) -> Mechanism:
        return self.derivation.mechanism


def solve(mechanism: Mechanism) -> tuple[Solution | None, list[Check]]:
    """There is a solution only if every check has passed."""
    methods = derive_both(mechanism)
    require_mesh(methods.newton_euler.movement, defaultdict(float, mechanism.reference))
    checks = compare_methods(methods)
    if not all(check.passed for check in checks):
        return None, checks
    return examine(methods, checks)


def examine(methods: Methods, agreed: list[Check]) -> tuple[Solution | None, list[Check]]:
    """All that depends on the parameters' values, for methods that have been found to agree."""
    mechanism, checks = methods.names.mechanism, list(agreed)
    derivation = finish(methods)
    require_inertia(derivation)
    require_pressure(derivation)
    require_tree_rates(derivation)
    checks += check_forms(derivation)
    stages = Stages()
    start, run = _motion(derivation, stages, checks)
    if mechanism.lengths_keep_sign and run and _length_changes_sign(run):
        return solve(replace(mechanism, lengths_keep_sign=False))
    trajectory = run
    if run:
        trajectory, later_checks = stages.simulated(run)
        checks += [*energy_checks(run), *later_checks]
    if start and derivation.friction_contacts:
        later = (
            map(trajectory.dynamics.values_at, friction_instants(trajectory)) if trajectory else ()
        )
        checks.append(check_joint_friction(derivation, [start, *later], trajectory))
    conserved = conserved_quantities(derivation)
    if conserved:
        checks.append(_check_conserved(derivation, conserved))
    if not all(check.passed for check in checks):
        return None, checks
    start, trajectory = None if stages.at_once else start, None if stages.simulation else run
    return Solution(derivation, start, trajectory, conserved, stages, agreed), checks


def _motion(
    derivation: Derivation, stages: Stages, checks: list[Check]
) -> tuple[dict[Symbol, float] | None, Trajectory | None]:
    mechanism = derivation.mechanism
    if not mechanism.has_numbers:
        return None, None
    if "simulation" in (mechanism.find or ()) and not mechanism.simulation:
        raise Fault("a simulation is asked for", "add [simulation] with a `duration`", ("find",))
    dynamics = Dynamics(derivation)
    try:
        start = dynamics.values_at(dynamics.instant(0.0, dynamics.initial_state()))
    except Fault:
        # With no state given, nothing was asked about the one in which every coordinate is 0.
        if mechanism.initial or mechanism.simulation:
            raise
        return None, None
    if dynamics.starts_unbounded:
        return None, integrate(dynamics, mechanism.simulation) if mechanism.simulation else None
    if mechanism.simulation:
        return start, integrate(dynamics, mechanism.simulation)
    if starts_as_given(mechanism):
        checks += stages.begin(dynamics)
    elif not holds_at_start(dynamics):
        return None, None
    return start, None


def _length_changes_sign(run: Trajectory) -> bool:
    for part in run.parts.values():
        lengths = list(
            dict.fromkeys(part.dynamics.derivation.newton_euler.movement.assumed_positive)
        )
        if lengths and (part.history(lengths) < 0).any():
            return True
    return False


def _check_conserved(derivation: Derivation, conserved: list[Conserved]) -> Check:
    """Each is found from L, and its rate must vanish by the Newton-Euler equations."""
    mechanism, method = derivation.mechanism, derivation.newton_euler

    def defect(quantity: Conserved) -> Sum:
        rows = total(weight * method.rows[q].residual for q, weight in quantity.weights.items())
        return (rate(quantity.value, mechanism.coordinates) + rows).subs(derivation.steady)

    differences = ((f"the rate of the {c.kind}", defect(c)) for c in conserved)
    return vanishes("conserved quantities", differences, sampler_for(mechanism, method))

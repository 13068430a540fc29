"""Everything that is worked out for a mechanism, with the checks on it."""

from collections import defaultdict
from dataclasses import dataclass, field, replace

from sympy import Symbol

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.rates import TIME, rate
from mechsolve.algebra.sums import Sum, inside, total
from mechsolve.algebra.trig import is_wave
from mechsolve.derive.closed_forms import in_fixed_order
from mechsolve.derive.conservation import Conserved, conserved_quantities
from mechsolve.derive.derivation import Derivation, Methods, derive_both, finish
from mechsolve.derive.governing import governing
from mechsolve.derive.harmonic import excitation
from mechsolve.model.faults import Fault
from mechsolve.model.forces import Spring
from mechsolve.model.mechanism import Mechanism
from mechsolve.model.questions import Linearization, Simulation
from mechsolve.simulate.cautions import Caution, cautions
from mechsolve.simulate.dynamics import Dynamics
from mechsolve.simulate.equilibrium import (
    Equilibrium,
    equilibria,
    equilibrium_in_symbols,
    linearized,
)
from mechsolve.simulate.integrate import integrate
from mechsolve.simulate.response import Response
from mechsolve.simulate.trajectory import Trajectory
from mechsolve.verify.cases import answered
from mechsolve.verify.checks import Check, vanishes
from mechsolve.verify.findings import Finding
from mechsolve.verify.friction import check_joint_friction
from mechsolve.verify.gate import check_forms, compare_methods, sampler_for
from mechsolve.verify.meshing import require_mesh
from mechsolve.verify.moments import friction_instants
from mechsolve.verify.numeric import check_energy, check_linear, check_response
from mechsolve.verify.regularity import require_inertia, require_pressure
from mechsolve.verify.vibration_formulae import VibrationFormulae, vibration_formulae

MOST_EQUILIBRIA = 4  # more than this are a continuum, or too many to list
_NEED_LINEAR = {"linearization", "modes", "harmonic"}


@dataclass(frozen=True)
class Solution:
    derivation: Derivation
    start: dict[Symbol, float] | None = None  # every symbol at t = 0
    trajectory: Trajectory | None = None
    equilibria: list[Equilibrium] = field(default_factory=list)  # the one asked for comes first
    response: Response | None = None
    conserved: list[Conserved] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    cautions: list[Caution] = field(default_factory=list)
    formulae: VibrationFormulae = field(default_factory=VibrationFormulae)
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
    checks.append(check_forms(derivation))
    start, trajectory = _motion(derivation)
    if mechanism.lengths_keep_sign and trajectory and _length_changes_sign(trajectory):
        return solve(replace(mechanism, lengths_keep_sign=False))
    if trajectory:
        checks.append(check_energy(trajectory))
    if start and derivation.friction_contacts:
        later = (
            map(trajectory.dynamics.values_at, friction_instants(trajectory)) if trajectory else ()
        )
        checks.append(check_joint_friction(derivation, [start, *later]))
    found = _equilibria(derivation)
    if found:
        rows = {q: derivation.lagrange.rows[q].equation.residual for q in mechanism.independent}
        checks.append(check_linear(rows, found))
    response = _response(derivation, found[0]) if found else None
    if response and not response.resonant:
        checks.append(check_response(response))
    formulae, confirmed = (
        vibration_formulae(found[0], response) if found else (VibrationFormulae(), [])
    )
    checks += confirmed
    if found and not mechanism.has_numbers:
        formulae = _in_fixed_order(found[0], formulae)
    conserved = conserved_quantities(derivation)
    if conserved:
        checks.append(_check_conserved(derivation, conserved))
    findings = answered(derivation, trajectory)
    if mechanism.lengths_keep_sign and not trajectory and _passes_on_the_way(derivation, findings):
        return solve(replace(mechanism, lengths_keep_sign=False))
    checks += [finding.check for finding in findings]
    if not all(check.passed for check in checks):
        return None, checks
    notes = cautions(derivation, start, trajectory) if start else []
    return Solution(
        derivation, start, trajectory, found, response, conserved, findings, notes, formulae, agreed
    ), checks


def _motion(derivation: Derivation) -> tuple[dict[Symbol, float] | None, Trajectory | None]:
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
    return start, integrate(dynamics, mechanism.simulation) if mechanism.simulation else None


def _length_changes_sign(trajectory: Trajectory) -> bool:
    lengths = list(
        dict.fromkeys(trajectory.dynamics.derivation.newton_euler.movement.assumed_positive)
    )
    return bool(lengths) and bool((trajectory.history(lengths) < 0).any())


def _passes_on_the_way(derivation: Derivation, findings: list[Finding]) -> bool:
    """Whether the ends of a spring pass each other before the last moment that is asked about."""
    mechanism, lengths = derivation.mechanism, derivation.newton_euler.movement.assumed_positive
    if not mechanism.has_numbers or not any(
        length.has(mechanism.coordinates) for length in lengths
    ):
        return False
    last = max((finding.moment.values[TIME] for finding in findings), default=0)
    return last > 0 and _length_changes_sign(
        integrate(Dynamics(derivation), Simulation(last, 1e-8))
    )


def _equilibria(derivation: Derivation) -> list[Equilibrium]:
    mechanism = derivation.mechanism
    request = mechanism.linearization
    if request is None and _NEED_LINEAR.intersection(mechanism.find or ()):
        request = Linearization({}, {})
    if request is None:
        return []
    if not mechanism.independent:
        hint = "remove [linearize], or a coordinate from [motion]"
        raise Fault("every coordinate is prescribed, so nothing can vibrate", hint, ("linearize",))
    equations = governing(derivation)
    if not mechanism.has_numbers:
        return [_with_dependent(derivation, equilibrium_in_symbols(equations, request))]
    positions = equilibria(equations, request, mechanism.values)
    found = [_with_dependent(derivation, linearized(equations, request, positions[0]))]
    if (
        not _models_small_turns(derivation)
        and len(positions) <= MOST_EQUILIBRIA
        and len(mechanism.independent) <= 2
    ):
        try:
            found += [
                _with_dependent(derivation, linearized(equations, request, position))
                for position in positions[1:]
            ]
        except Fault:
            return found
    return found


def _models_small_turns(derivation: Derivation) -> bool:
    """A spring that keeps its direction on a lever makes far-off equilibria that are not real."""
    movement = derivation.newton_euler.movement
    springs = [
        f for f in derivation.mechanism.forces if isinstance(f, Spring) and f.along is not None
    ]
    return any(
        is_wave(atom) and inside(atom).has(derivation.mechanism.coordinates)
        for spring in springs
        for atom in spring.extension(movement).opened().atoms
    )


def _with_dependent(derivation: Derivation, found: Equilibrium) -> Equilibrium:
    there, values = found.model.held | found.model.point, found.vibration.values
    dependent = {
        q: evaluate(derivation.newton_euler.relations[q].subs(there), values)
        for q in derivation.mechanism.dependent
    }
    return replace(found, position=found.position | dependent)


def _in_fixed_order(about: Equilibrium, formulae: VibrationFormulae) -> VibrationFormulae:
    """They were checked in the order that the made-up values gave them."""
    if not formulae.squares:
        return formulae
    squares = in_fixed_order(about.model, formulae.squares)
    shapes = dict(zip(formulae.squares[::-1], (formulae.shapes or [])[::-1], strict=False))
    return replace(
        formulae, squares=squares, shapes=[shapes[s] for s in squares if s in shapes] or None
    )


def _response(derivation: Derivation, about: Equilibrium) -> Response | None:
    forcing = excitation(derivation, about.model)
    if forcing and not evaluate(forcing.frequency, about.vibration.values):
        forcing = None  # it is a steady force
    if "harmonic" in (derivation.mechanism.find or ()):
        if forcing is None:
            hint = (
                "drive it with an input or a [motion] that is one sine wave, of a frequency above 0"
            )
            raise Fault("a harmonic response needs a forcing of one frequency", hint, ("find",))
        if not about.vibration.stable:
            message = "the equilibrium is unstable, so there is no steady response"
            raise Fault(message, "linearise about a stable equilibrium", ("find",))
    if forcing is None or not about.vibration.stable:
        return None
    return Response(derivation, about.model, about.vibration, forcing)


def _check_conserved(derivation: Derivation, conserved: list[Conserved]) -> Check:
    """Each is found from L, and its rate must vanish by the Newton-Euler equations."""
    mechanism, method = derivation.mechanism, derivation.newton_euler

    def defect(quantity: Conserved) -> Sum:
        rows = total(weight * method.rows[q].residual for q, weight in quantity.weights.items())
        return (rate(quantity.value, mechanism.coordinates) + rows).subs(derivation.steady)

    differences = ((f"the rate of the {c.kind}", defect(c)) for c in conserved)
    return vanishes("conserved quantities", differences, sampler_for(mechanism, method))

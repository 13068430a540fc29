"""Everything that is worked out for a linkage, with the checks on it."""

import math
import random
from dataclasses import dataclass, field, replace

from sympy import Symbol

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.rates import ddot, dot
from mechsolve.algebra.sums import ZERO, Sum, exact
from mechsolve.derive.loops.derivation import Analysis, analyse, with_preloads
from mechsolve.derive.loops.equivalent import Equivalent, equivalent
from mechsolve.derive.loops.reduction import Reduction, reduction
from mechsolve.model.dimensions import LENGTH
from mechsolve.model.faults import Fault
from mechsolve.model.linkage import Linkage, as_linkage
from mechsolve.model.mechanism import Mechanism
from mechsolve.model.quantities import typical_values
from mechsolve.model.questions import Setting, Simulation
from mechsolve.simulate.integrate import integrate
from mechsolve.simulate.loops.centres import Centres
from mechsolve.simulate.loops.formulation import LinkageDynamics, LinkageTrajectory
from mechsolve.simulate.loops.instants import Instant, Solver
from mechsolve.simulate.loops.limits import dead_centres
from mechsolve.simulate.loops.work import VirtualWork, virtual_work
from mechsolve.simulate.partitioned.engine import Engine
from mechsolve.verify.checks import Check
from mechsolve.verify.initial_rates import require_rates
from mechsolve.verify.loops import geometry, numeric
from mechsolve.verify.loops.gate import check_equivalent, check_reduction, compare_on
from mechsolve.verify.loops.manifold import Manifold
from mechsolve.verify.meshing import require_mesh
from mechsolve.verify.partitioned.checks import run_checks
from mechsolve.verify.stages import Stages, in_one_stage, starts_as_given

MADE_UP_TRIES = 25
REGULAR = 1e-5  # the conditioning of the loop equations below which the start is a dead centre
CYCLE_TOLERANCE = 1e-10
MOST_TURNS = 6


class NotByHand(Exception):
    """The vector-loop method cannot start from this pose, though the numeric engine can."""

    def __init__(self, keepable: list[Symbol]) -> None:
        self.keepable = keepable  # the independent coordinates with which it could


@dataclass(frozen=True)
class LinkageSolution:
    analysis: Analysis
    engine: Engine
    solver: Solver
    manifold: Manifold
    start: Instant
    stated: bool  # the start is the file's, not made up for the drawing and the gate
    reduction: Reduction | None
    equivalent: Equivalent | None  # only where there is no reduction
    followers: dict[Symbol, Sum]  # angles that stay fixed or keep step with an input
    constant: dict[Symbol, Sum]  # what never changes on this assembly, and the rates that are 0
    works: dict[Symbol, VirtualWork]
    centres: Centres | None
    simulation: LinkageTrajectory | None = None
    cycle: LinkageTrajectory | None = None  # one turn of a crank that is driven steadily
    limits: tuple[float, float] | None = None  # of a single input that is not a crank
    stages: Stages = field(default_factory=Stages)


def solve(mechanism: Mechanism) -> tuple[LinkageSolution | None, list[Check]]:
    """There is a solution only if every check has passed."""
    engine, stated = _assembled(with_preloads(mechanism))
    _require_independent(engine)
    if stated:
        require_rates(mechanism, engine.start.values)
    analysis = analyse(as_linkage(engine.mechanism, engine.start.values, engine.start.position))
    require_mesh(analysis.tree.newton_euler.movement, engine.start.values)
    solver = Solver(analysis, engine.redundancy)
    manifold = Manifold(solver, solver.posed(engine.start.values))
    if manifold.conditioning < REGULAR or not next(manifold(), None):
        raise NotByHand(engine.keepable(engine.start.pose))
    checks = compare_on(manifold)
    if not all(check.passed for check in checks):
        return None, checks
    solution = _at_start(engine, solver, manifold, stated, checks)
    if stated:
        solution = _in_motion(solution, checks)
        moved = solution.simulation or solution.cycle
        if mechanism.lengths_keep_sign and moved and _length_changes_sign(moved):
            return solve(replace(mechanism, lengths_keep_sign=False))
    _refuse_conserved(analysis.linkage)
    return solution if all(check.passed for check in checks) else None, checks


def _assembled(mechanism: Mechanism) -> tuple[Engine, bool]:
    """Where the file gives no state or no numbers, any that assemble serve the formulae."""
    about = mechanism.linearization.about if mechanism.linearization else {}
    guesses = {q: setting for q, setting in about.items() if q in mechanism.dependent}
    first = replace(mechanism, initial=_stretched(mechanism) | guesses | dict(mechanism.initial))
    try:
        return Engine(first, mechanism.typical), mechanism.has_numbers
    except Fault as fault:
        posed = mechanism.simulation or not mechanism.independent
        if mechanism.has_numbers and (posed or mechanism.initial.keys() - set(mechanism.dependent)):
            raise _with_count(mechanism, fault) from None
        for seed in range(MADE_UP_TRIES):
            try:
                return _made_up(replace(first, initial=about | dict(first.initial)), seed), False
            except Fault:
                continue
        raise _with_count(mechanism, fault) from None


def _stretched(mechanism: Mechanism) -> dict[Symbol, Setting]:
    """Without numbers, a slider is guessed to lie beyond its crank, as books draw it."""
    if mechanism.has_numbers:
        return {}
    lengths = (name for name, own in mechanism.parameters.items() if own.dimension == LENGTH)
    reach = Setting(exact(float(f"{sum(abs(mechanism.typical[name]) for name in lengths):.3g}")))
    return {q: reach for q in mechanism.dependent if mechanism.coordinates[q] == LENGTH}


def _with_count(mechanism: Mechanism, fault: Fault) -> Fault:
    """A loop cannot close if more of its coordinates are held than it has freedoms."""
    held = [*mechanism.motion, *mechanism.independent]
    freedoms = len(mechanism.coordinates) - len(mechanism.constraint_equations)
    if not 0 < freedoms < len(held) or fault.path[:1] != ("constraints",):
        return fault
    hint = (
        f"{', '.join(map(str, held))} are all driven or independent, but the count of freedoms is "
        f"{freedoms}; leave the others to the loops"
    )
    return Fault(fault.message, hint, fault.path)


def _made_up(mechanism: Mechanism, seed: int) -> Engine:
    chance = random.Random(seed)
    varied = {
        name: replace(p, value=mechanism.typical[name] * math.exp(chance.uniform(-0.7, 0.7)))
        for name, p in mechanism.by_use.items()
        if p.value is None and p.definition is None
    }
    angles = {
        q: Setting(exact(round(chance.uniform(0.4, 1.2), 2)))
        for q, dimension in mechanism.coordinates.items()
        if not dimension.length and q not in mechanism.motion
    }
    posed = replace(mechanism, initial=angles | dict(mechanism.initial))
    return Engine(posed, typical_values(dict(mechanism.parameters) | varied))


def _require_independent(engine: Engine) -> None:
    mechanism = engine.mechanism
    if len(mechanism.independent) < engine.freedoms:
        given = [q for q in mechanism.coordinates if dot(q) in mechanism.initial]
        kept = engine.keepable(engine.start.pose, [*mechanism.independent, *given])
        names = ", ".join(f'"{q}"' for q in kept)
        named = len(mechanism.independent) or "none"
        count = "one freedom" if engine.freedoms == 1 else f"{engine.freedoms} freedoms"
        raise Fault(
            f"the loops leave {count}, but `independent` names {named}",
            f"at the top of the file write independent = [{names}], or drive more in [motion]",
            ("independent",),
        )


def _at_start(
    engine: Engine, solver: Solver, manifold: Manifold, stated: bool, checks: list[Check]
) -> LinkageSolution:
    analysis, linkage = solver.analysis, solver.analysis.linkage
    start = solver.instant(engine.start.values, own_rates=True)
    checks.append(numeric.check_instant("worked instant", analysis, start, engine.start))
    if stated and analysis.transmissions:
        checks.append(geometry.check_transmissions(analysis, start.values, engine.start))
    works, greatest = {}, max(abs(start.values[name]) for name in solver.unknowns)
    for q, drive in analysis.tree.names.drives.items():
        if (by_balance := start.value(Sum.of(drive))) is not None:
            works[q] = virtual_work(analysis, start.values, q)
            checks.append(numeric.check_work(works[q], by_balance, q.name, greatest))
    centres = None
    if len(linkage.inputs_of_motion) == 1:
        centres = Centres(analysis, solver.virtual(start.values, linkage.inputs_of_motion[0]))
        if centres.found:
            checks.append(numeric.check_centres(centres))
        else:
            centres = None
    followers, single = manifold.followers(), None
    if reduced := reduction(analysis, followers):
        checks.append(check_reduction(reduced, manifold))
    elif _wants_one_equation(linkage) and (single := equivalent(analysis, followers)):
        checks.append(check_equivalent(single, manifold))
    constant = analysis.unaccelerated | {q: at for q, at in followers.items() if not at.symbols}
    resting = manifold.at_rest() if linkage.moves else list(linkage.coordinates)
    constant |= {rate(q): ZERO for q in resting for rate in (dot, ddot)}
    return LinkageSolution(
        analysis,
        engine,
        solver,
        manifold,
        start,
        stated,
        reduced,
        single,
        followers,
        constant,
        works,
        centres,
    )


def _wants_one_equation(linkage: Linkage) -> bool:
    """A driven linkage with numbers has its drive from two other methods already."""
    asked = "equations" in (linkage.find or ())
    return asked or bool(linkage.independent) or not linkage.has_numbers


def _in_motion(solution: LinkageSolution, checks: list[Check]) -> LinkageSolution:
    linkage, dynamics = solution.analysis.linkage, LinkageDynamics(solution.engine, solution.solver)
    simulation, cycle, stages = None, None, solution.stages
    if settings := linkage.simulation:
        run = integrate(dynamics, settings)
        simulation, later_checks = stages.simulated(run)
        checks += [*run_checks(run), *later_checks]
        if simulation:
            checks.append(numeric.check_trajectory("simulation", simulation))
    elif "simulation" in (linkage.find or ()):
        raise Fault("a simulation is asked for", "add [simulation] with a `duration`", ("find",))
    elif starts_as_given(linkage):
        checks += stages.begin(dynamics)
    if _wants_cycle(linkage) and (period := _period(solution)):
        try:
            cycle = in_one_stage(integrate(dynamics, Simulation(period, CYCLE_TOLERANCE)))
            checks += [replace(c, name=f"{c.name} over a cycle") for c in run_checks(cycle)]
            checks.append(numeric.check_trajectory("cycle", cycle))
        except Fault:
            # An input that only rocks has no cycle, which matters only if one was asked for.
            if "cycle" in (linkage.find or ()):
                raise
    elif "cycle" in (linkage.find or ()):
        hint = 'turn one crank steadily in [motion], as theta = "omega*t"; or ask for "simulation"'
        raise Fault("a cycle is asked for, but the linkage has none", hint, ("find",))
    if solution.analysis.tree.names.frictions:
        checks += numeric.check_friction(solution.analysis, solution.start, simulation or cycle)
    if stages.simulation:
        simulation = None
    units = {q: solution.manifold.unit(q) for q in linkage.coordinates}
    rocks = linkage.motion and not cycle
    start, limits = solution.start.values, None
    if rocks and (ends := dead_centres(solution.solver, start, units)):
        checks.append(geometry.check_limits(solution.analysis, ends, start, units))
        (q,) = linkage.inputs_of_motion
        limits = ends[0][q], ends[1][q]
    return replace(solution, simulation=simulation, cycle=cycle, limits=limits)


def _wants_cycle(linkage: Linkage) -> bool:
    later = (question.when or question.extreme for question in linkage.posed)
    asked = {"cycle", "partitioning"}.intersection(
        e for e in linkage.find or () if isinstance(e, str)
    )
    return linkage.find is None or bool(asked) or (any(later) and not linkage.simulation)


def _period(solution: LinkageSolution) -> float | None:
    linkage, steady = solution.analysis.linkage, solution.analysis.tree.steady
    q, *others = linkage.inputs_of_motion or (None,)
    if others or q is None or dot(q) not in steady or linkage.coordinates[q].length:
        return None
    speed = abs(evaluate(steady[dot(q)], linkage.values))
    return math.tau * _turns(solution, q) / speed if speed else None


def _turns(solution: LinkageSolution, crank: Symbol) -> int:
    """After how many of the crank's the gears that it drives are all back, if that is soon."""
    analysis, rates = solution.analysis, solution.solver.virtual(solution.start.values, crank)
    geared = (s for s in analysis.stages if not any(c.loop for c in s.conditions))
    angles = [q for s in geared for q in s.unknowns if not analysis.linkage.coordinates[q].length]
    for turns in range(1, MOST_TURNS + 1):
        if all(abs(math.remainder(turns * rates[dot(q)], 1)) < 1e-9 for q in angles):
            return turns
    return 1


def _length_changes_sign(run: LinkageTrajectory) -> bool:
    lengths = list(
        dict.fromkeys(run.dynamics.solver.analysis.tree.newton_euler.movement.assumed_positive)
    )
    return bool(lengths) and bool((run.history(lengths) < 0).any())


def _refuse_conserved(linkage: Linkage) -> None:
    asked = linkage.find or ()
    if "conserved" in asked:
        message = 'the section "conserved" is not worked out for closed loops'
        raise Fault(
            message, 'remove it; "simulation" comes nearest', ("find", asked.index("conserved"))
        )

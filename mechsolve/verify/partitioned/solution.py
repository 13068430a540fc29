"""Everything that is worked out for a mechanism on the numeric route, with the checks on it."""

from dataclasses import dataclass, replace

import numpy as np
from sympy import Symbol

from mechsolve.algebra.rates import dot
from mechsolve.model.faults import Fault
from mechsolve.model.forces import Contact
from mechsolve.model.mechanism import Mechanism
from mechsolve.simulate.integrate import second_run
from mechsolve.simulate.partitioned.engine import Engine
from mechsolve.simulate.partitioned.formulation import PartitionedTrajectory
from mechsolve.simulate.partitioned.statics import with_preloads
from mechsolve.verify.checks import Check
from mechsolve.verify.initial_rates import require_rates
from mechsolve.verify.partitioned.checks import run_checks
from mechsolve.verify.partitioned.rolling_stock import require_single_contacts
from mechsolve.verify.partitioned.virtual_power import VirtualPowerCheck
from mechsolve.verify.stages import Stages, starts_as_given

INSTANTS = 12  # of a simulation, at which the second route is taken


@dataclass(frozen=True)
class NumericSolution:
    engine: Engine
    run: PartitionedTrajectory | None
    second_run: PartitionedTrajectory | None  # at another tolerance
    stages: Stages
    compared: int  # the number of states that the second route took
    doubt: float  # by what share of their peaks two integrations' final states differ

    @property
    def mechanism(self) -> Mechanism:
        return self.engine.mechanism


def solve(mechanism: Mechanism) -> tuple[NumericSolution | None, list[Check]]:
    """There is a solution only if every check has passed."""
    if missing := [
        s for s in mechanism.parameters if s not in (*mechanism.values, *mechanism.static)
    ]:
        raise Fault(
            f"this mechanism is solved numerically, but {missing[0]} has no value",
            "move each name from `symbols` to [parameters], with a value",
            ("symbols",),
        )
    find, settings = mechanism.find or (), mechanism.simulation
    if "simulation" in find and not settings:
        raise Fault("a simulation is asked for", "add [simulation] with a `duration`", ("find",))
    on_terrain = any(isinstance(force, Contact) for force in mechanism.forces)
    if on_terrain and mechanism.linearization and not (mechanism.initial or settings):
        # With every coordinate 0 the wheels would be buried.
        mechanism = replace(mechanism, initial=mechanism.linearization.about)
    engine = Engine(with_preloads(mechanism))
    _require_independent(engine)
    require_rates(mechanism, engine.start.values)
    whole = engine.run(settings.duration, settings.tolerance) if settings else None
    states, stages = [engine.start], Stages()
    require_single_contacts(whole.instants[::2] if whole else states)
    run, later_checks = stages.simulated(whole) if whole else (None, [])
    if not whole and starts_as_given(mechanism):
        later_checks = stages.begin(engine.dynamics)
    if run:
        # Unevenly spaced, so that a periodic motion is not always met in one pose.
        shares = np.arange(1, INSTANTS + 1) * 0.6180339887 % 1
        states += [run.at(float(share) * run.duration) for share in shares]
    checks = (
        VirtualPowerCheck(engine).checks(states)
        + (run_checks(whole) if whole else [])
        + later_checks
    )
    if not all(check.passed for check in checks):
        return None, checks
    if stages.simulation:
        run = None
    second = second_run(run) if run else None
    doubt = _doubt(engine, run, second) if run and second else 0.0
    return NumericSolution(engine, run, second, stages, len(states), doubt), checks


def peaks(engine: Engine, run: PartitionedTrajectory) -> dict[Symbol, float]:
    """The greatest size of each coordinate and rate; but of one that is at rest, a small one."""
    found: dict[Symbol, float] = {}
    for order in (lambda q: q, dot):
        sizes = {order(q): engine.size_of(q) for q in engine.joints}
        own = {n: max(abs(s.values[n]) for s in run.instants[::5]) / sizes[n] for n in sizes}
        least = 0.01 * max(*own.values(), 1e-3)
        found |= {name: max(own[name], min(least, 0.1)) * sizes[name] for name in sizes}
    return found


def _doubt(engine: Engine, run: PartitionedTrajectory, second: PartitionedTrajectory) -> float:
    if second.ending:
        raise second.ending.fault
    ours, theirs = (own.at(run.duration).values for own in (run, second))
    return max(abs(ours[name] - theirs[name]) / peak for name, peak in peaks(engine, run).items())


def _require_independent(engine: Engine) -> None:
    mechanism = engine.mechanism
    if len(mechanism.independent) < engine.freedoms:
        fit = engine.keepable(engine.start.pose, mechanism.independent)
        names = ", ".join(f'"{q}"' for q in fit)
        raise Fault(
            f"the constraints leave {engine.freedoms} of the coordinates free, "
            f"but `independent` names {len(mechanism.independent) or 'none'}",
            f"say which hold exactly at the start, at the top of the file: independent = [{names}]",
            ("independent",) if mechanism.independent else ("constraints",),
        )

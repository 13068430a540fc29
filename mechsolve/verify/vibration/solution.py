"""All that is worked out about small motions, in one record for every route."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from sympy import Symbol

from mechsolve.algebra.rates import dot, with_rates
from mechsolve.algebra.sums import Sum
from mechsolve.derive.arms.steady import Tilt
from mechsolve.derive.derivation import Derivation
from mechsolve.derive.governing import Governing
from mechsolve.derive.stability import Basis
from mechsolve.model import dimensions as dim
from mechsolve.model.faults import Fault
from mechsolve.model.forces import Damper, Drag
from mechsolve.model.mechanism import Mechanism
from mechsolve.model.questions import SMALL_MOTIONS, Linearization
from mechsolve.model.system import System
from mechsolve.simulate.equilibrium import Equilibrium, Statics, Trial, equilibria
from mechsolve.simulate.modes import FreeMotion, free_motion
from mechsolve.simulate.parametric import Driving
from mechsolve.simulate.response import Response
from mechsolve.simulate.stability import stability
from mechsolve.verify.checks import Check
from mechsolve.verify.vibration.formulae import VibrationFormulae, vibration_formulae
from mechsolve.verify.vibration.harmonic import harmonic_response
from mechsolve.verify.vibration.motions import check_floquet, check_free_motion, check_modes

MOST_EQUILIBRIA = 4  # more than this are a continuum, or too many to list
MOST_SEARCHED = 2  # freedoms, up to which the further equilibria are listed
SMALL_TURN = 0.25  # radians


class Unlinearized(NamedTuple):
    """A further equilibrium that has no linear equations, as on a kink of a force."""

    position: dict[Symbol, float]


@dataclass(frozen=True)
class SmallMotions:
    system: System
    equations: Governing | None
    equilibria: list[Equilibrium]  # the one asked for comes first
    unlinearized: list[Unlinearized]
    rough: bool  # dry friction is left out of the linear equations
    nonlinear: bool  # so is some of the damping
    timed: bool  # some force has t written in it
    response: Response | None
    free_motion: FreeMotion | None
    formulae: VibrationFormulae
    start: Mapping[Symbol, float] | None  # the initial state, if the file gives one
    tilt: Tilt | None = None  # the equilibrium in closed form

    @property
    def about(self) -> Equilibrium:
        return self.equilibria[0]

    @property
    def may_oscillate(self) -> bool:
        """Of one freedom: whether its stiffness is positive, or in symbols can be."""
        about = self.about
        if self.system.has_numbers or not about.model:
            return bool(about.vibration.frequencies)
        signs = self.system.signs.at(about.vibration.values)
        return signs.of(about.model.stiffness[0][0]) not in (0, -1)

    @property
    def exact(self) -> bool:
        """Whether the equations of motion are their own linear form."""
        if not self.equations or self.rough:
            return False
        states = with_rates(self.about.free)
        slopes = (row.diff(name) for row in self.equations.residuals.values() for name in states)
        return not any(slope.has(self.system.variables) for slope in slopes)


Solved = tuple[SmallMotions, list[Check]]


def requested(mechanism: Mechanism) -> Linearization | None:
    if mechanism.linearization is None and SMALL_MOTIONS.isdisjoint(mechanism.find or ()):
        return None
    if not mechanism.independent:
        hint = "remove [linearize], or a coordinate from [motion]"
        raise Fault("every coordinate is prescribed, so nothing can vibrate", hint, ("linearize",))
    return mechanism.linearization or Linearization({}, {})


def nonlinear_in_rates(forces: Iterable[Sum], system: System) -> bool:
    return any(f.diff(rate).has(system.variables) for f in forces for rate in system.rates)


def has_nonlinear_damping(mechanism: Mechanism) -> bool:
    laws = (force.law for force in mechanism.forces if isinstance(force, Damper | Drag))
    given = (getattr(force, "value", None) for force in mechanism.forces)
    return any(law.value.diff(law.variable).has([law.variable]) for law in laws if law) or (
        nonlinear_in_rates(filter(None, given), mechanism)
    )


def small_motions(
    statics: Statics,
    check: Callable[[Equilibrium, Any], Check],
    start: Mapping[Symbol, float] | None,
    nonlinear: bool,
    harmonic: bool,
    further: bool = True,
    tree: Derivation | None = None,
) -> Solved:
    """`check` compares the linear equations at a trial with the route's second method.

    `start` is the initial state, if the file gives one. A `harmonic` response is asked for.
    """
    system, checks = statics.system, list[Check]()

    def examined(trial: Trial) -> tuple[Equilibrium, Driving]:
        about = statics.linearized(trial)
        checks.append(check(about, trial))
        driving = Driving(statics, about)
        if not driving.depth:
            return replace(about, stability=stability(statics, trial, about, nonlinear)), driving
        about = replace(about, stability=driving.stability())
        if about.stability.floquet:
            checks.append(check_floquet(driving, about.stability.floquet))
        return about, driving

    first, *others = equilibria(statics)
    about, driving = examined(first)
    found, unlinearized = [about], []
    few = len(others) < MOST_EQUILIBRIA and len(statics.free) <= MOST_SEARCHED
    for trial in others if further and few and system.has_numbers else ():
        try:
            found.append(examined(trial)[0])
        except Fault:
            position = dict(zip(statics.free, trial.position.tolist(), strict=True))
            unlinearized.append(Unlinearized(position))
    checks.append(check_modes([own.vibration for own in found]))
    response = None
    if harmonic or tree:
        response, own = harmonic_response(statics, about, driving.depth, nonlinear, harmonic, tree)
        checks += own
    formulae, own = vibration_formulae(system, about, response)
    checks += own
    timed = bool(statics.timed)
    small = SmallMotions(
        system,
        statics.equations,
        found,
        unlinearized,
        statics.rough,
        nonlinear,
        timed,
        response,
        None,
        formulae,
        start,
    )
    if start and (free := _free_motion(small, start)):
        small = replace(small, free_motion=free)
        checks.append(check_free_motion(about, free, start))
    return small, _merged(checks)


def _free_motion(small: SmallMotions, start: Mapping[Symbol, float]) -> FreeMotion | None:
    """Of one freedom that nothing drives, if the linear equation describes it."""
    about = small.about
    driven = any(about.model.forcing) if about.model else about.nominal.departs or small.timed
    q, *others = about.free
    if others or driven or small.rough or small.nonlinear or about.nominal.held[dot(q)]:
        return None
    linear = about.stability.basis is Basis.LINEAR and about.stability.stable
    shift, speed = start[q] - about.position[q], start[dot(q)]
    if not (linear and about.vibration.frequencies and (shift or speed)):
        return None
    swing = abs(complex(shift, speed / about.vibration.frequencies[0]))
    turns = small.system.coordinates[q] == dim.ANGLE
    fits = small.exact or (turns and swing < SMALL_TURN)
    return free_motion(about.vibration, shift, speed) if fits else None


def _merged(checks: list[Check]) -> list[Check]:
    """One of each name: the first that failed, if any did."""
    found: dict[str, Check] = {}
    for check in checks:
        if check.name not in found or (found[check.name].passed and not check.passed):
            found[check.name] = check
    return list(found.values())

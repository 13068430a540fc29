"""All that is worked out about small motions, in one record for every route."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from enum import StrEnum, auto
from typing import Any, NamedTuple

from sympy import Symbol

from mechsolve.algebra.rates import dot, with_rates
from mechsolve.algebra.sums import Sum, inside
from mechsolve.algebra.trig import is_wave
from mechsolve.derive.arms.steady import Tilt
from mechsolve.derive.governing import Governing
from mechsolve.derive.newton_euler.movement import RelativeKinematics
from mechsolve.derive.stability import Basis
from mechsolve.model import dimensions as dim
from mechsolve.model.faults import Fault
from mechsolve.model.forces import Damper, Drag, Spring
from mechsolve.model.mechanism import Mechanism
from mechsolve.model.questions import SMALL_MOTIONS, Linearization
from mechsolve.model.system import System
from mechsolve.simulate.equilibrium import Equilibrium, Statics, Trial, equilibria, within_a_turn
from mechsolve.simulate.isolator import Isolator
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


class Unlisted(StrEnum):
    """Why there may be further equilibria than those that are listed."""

    FOUND = auto()  # the search found more than are worth a table
    UNSOUGHT = auto()  # the problem is in symbols, or too large to search
    UNREAL = auto()  # the model holds only for small turns


class Unlinearized(NamedTuple):
    """A further equilibrium that has no linear equations, as on a kink of a force."""

    position: dict[Symbol, float]


@dataclass(frozen=True)
class SmallMotions:
    system: System
    equations: Governing | None
    equilibria: list[Equilibrium]  # the one asked for comes first
    unlinearized: list[Unlinearized]
    unlisted: Unlisted | None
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
    def is_driven(self) -> bool:
        about = self.about
        return (
            any(about.model.forcing) if about.model else bool(about.nominal.departs or self.timed)
        )

    @property
    def exact(self) -> bool:
        """Whether the equations of motion are their own linear form."""
        if not self.equations or self.rough:
            return False
        states = with_rates(self.about.free)
        slopes = (row.diff(name) for row in self.equations.residuals.values() for name in states)
        return not any(slope.has(self.system.variables) for slope in slopes)


Solved = tuple[SmallMotions, list[Check]]


def requested(mechanism: Mechanism, needed: bool) -> Linearization | None:
    """They may be `needed` by a question, though no section asks for them."""
    if not (needed or mechanism.linearization) and SMALL_MOTIONS.isdisjoint(mechanism.find or ()):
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
    isolator: Isolator | None = None,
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
    listed, unlisted = _further(statics, first, others)
    for trial in listed:
        try:
            found.append(examined(trial)[0])
        except Fault:
            position = dict(zip(statics.free, trial.position.tolist(), strict=True))
            unlinearized.append(Unlinearized(position))
    checks.append(check_modes([own.vibration for own in found]))
    response, own = harmonic_response(statics, about, driving.depth, nonlinear, harmonic, isolator)
    checks += own
    formulae, own = vibration_formulae(system, about, response)
    checks += own
    small = SmallMotions(
        system=system,
        equations=statics.equations,
        equilibria=found,
        unlinearized=unlinearized,
        unlisted=unlisted,
        rough=statics.rough,
        nonlinear=nonlinear,
        timed=bool(statics.timed),
        response=response,
        free_motion=None,
        formulae=formulae,
        start=start,
    )
    if start and (free := _free_motion(small, start)):
        small = replace(small, free_motion=free)
        checks.append(check_free_motion(about, free, start))
    return small, _merged(checks)


def _further(
    statics: Statics, first: Trial, others: list[Trial]
) -> tuple[list[Trial], Unlisted | None]:
    """The further equilibria that are to be listed, and why any others are not."""
    system = statics.system
    if not (system.has_numbers and statics.starts):
        return [], Unlisted.UNSOUGHT
    if others and isinstance(system, Mechanism) and _models_small_turns(system):
        return [], Unlisted.UNREAL
    listed = [other for other in others if within_a_turn(statics, first, other)]
    if len(listed) >= MOST_EQUILIBRIA or len(statics.free) > MOST_SEARCHED:
        listed = []
    return listed, Unlisted.FOUND if len(listed) < len(others) else None


def _models_small_turns(mechanism: Mechanism) -> bool:
    """A spring that keeps its direction on a lever makes far-off equilibria that are not real."""
    springs = [f for f in mechanism.forces if isinstance(f, Spring) and f.along is not None]
    if not springs:
        return False
    movement = RelativeKinematics(mechanism)
    return any(
        is_wave(atom) and inside(atom).has(mechanism.coordinates)
        for spring in springs
        for atom in spring.extension(movement).opened().atoms
    )


def _free_motion(small: SmallMotions, start: Mapping[Symbol, float]) -> FreeMotion | None:
    """Of one freedom that nothing drives, if the linear equation describes it."""
    about = small.about
    q, *others = about.free
    if others or small.is_driven or small.rough or small.nonlinear or about.nominal.held[dot(q)]:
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

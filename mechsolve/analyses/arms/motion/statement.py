"""What the statement of a problem says about the motion."""

from collections.abc import Iterable
from dataclasses import dataclass

from sympy import Symbol

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.rates import dot
from mechsolve.algebra.sums import ZERO, Sum
from mechsolve.analyses.arms.motion import states
from mechsolve.analyses.arms.page import ArmPage
from mechsolve.analyses.arms.shared import in_a_row
from mechsolve.analyses.simulation.readings import moment
from mechsolve.document import numbers
from mechsolve.document.pages import View
from mechsolve.document.steps import Step
from mechsolve.document.words import Phrase
from mechsolve.model import dimensions as dim
from mechsolve.model.dimensions import Dimension
from mechsolve.model.drive import FreeBase
from mechsolve.model.questions import Setting
from mechsolve.verify.arms.motion import ArmMotion


@dataclass(frozen=True)
class Asks(View):
    """For a statement that is written from the model."""

    template = "arms/motion/asks"

    sections: list[str]
    duration: Step | None  # of a simulation that is shown


@dataclass(frozen=True)
class Base:
    """A vector that is zero is None."""

    mass: Step
    com: Step | None
    moments: Step | None
    products: Step | None
    velocity: Step | None
    spin: Step | None


@dataclass(frozen=True)
class Givens(View):
    """What a student needs from the file, whatever the author's statement says."""

    template = "arms/motion/givens"

    base: Base | None
    free: int  # joints
    laws: list[Step]
    efforts: list[Step]
    noun: Phrase
    says_undriven: bool
    initial: list[Step] | None
    complete: bool  # whether those are all the free coordinates and rates
    steady: list[Step]
    duration: Step | None
    times: list[Step]


def asks(page: ArmPage, motion: ArmMotion) -> Asks:
    return Asks(list(page.sections), _duration(page, motion))


def _duration(page: ArmPage, motion: ArmMotion) -> Step | None:
    simulation = motion.drive.simulation if "simulation" in page.sections else None
    return moment(page, simulation.duration).member(1) if simulation else None


def givens(page: ArmPage, motion: ArmMotion) -> Givens:
    arm, drive, request = page.arm, motion.drive, motion.drive.linearization
    names = [name for q in drive.free(arm) for name in (q, dot(q))]
    initial = dict.fromkeys(names if len(names) <= states.MOST_LISTED else (), Setting(ZERO))
    initial |= drive.initial or {}
    starts = names and (drive.initial is not None or drive.simulation)
    steady = {}
    if request:
        steady = {name: own for name, own in request.about.items() if name in arm.rates}
        steady |= {name: own for name, own in request.hold.items() if name in arm.inputs}
    inverse = motion.worked and motion.worked.source == "torques"
    return Givens(
        base=drive.free_base and _base(page, drive.free_base),
        free=len(motion.dynamics.free),
        laws=states.laws(page, motion),
        efforts=states.given_efforts(page, motion),
        noun=states.effort_noun(page, states.loaded_joints(motion)),
        says_undriven=bool(names) and not arm.statement and not inverse,
        initial=[_setting(page, *pair) for pair in initial.items()] if starts else None,
        complete=len(initial) == len(names),
        steady=[_setting(page, *pair) for pair in steady.items()],
        duration=_duration(page, motion) if arm.statement else None,
        times=[moment(page, time) for time in drive.times if "simulation" in page.sections],
    )


def _setting(page: ArmPage, symbol: Symbol, given: Setting) -> Step:
    name = page.name(symbol).meaning(given.value)
    if given.written and given.written.unit.text:
        return page.step(name, *numbers.stated(given.written))
    if given.value.symbols:
        return page.step(name, page.inline(given.value))
    unit = page.unit(page.arm.dimension_of(symbol))
    number = numbers.quantity(evaluate(given.value, {}), unit, numbers.GIVEN, trim=True)
    return page.step(name, number)


def _base(page: ArmPage, base: FreeBase) -> Base:
    def vector(parts: Iterable[Sum], dimension: Dimension) -> Step | None:
        given = list(parts)
        row = in_a_row(page.stated(part, dimension) for part in given)
        return page.alone(row, given) if any(given) else None

    (xx, xy, xz), (_, yy, yz), (_, _, zz) = base.inertia
    return Base(
        page.alone(page.stated(base.mass, dim.MASS), base.mass),
        vector(base.com, dim.LENGTH),
        vector((xx, yy, zz), dim.INERTIA),
        vector((xy, xz, yz), dim.INERTIA),
        vector(base.velocity, dim.SPEED),
        vector(base.angular_velocity, dim.RATE),
    )

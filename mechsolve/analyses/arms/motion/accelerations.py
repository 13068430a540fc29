"""The equations of the free joints, with the prescribed motion and the given efforts put in."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from sympy import Symbol

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.rates import ddot
from mechsolve.algebra.sums import ZERO
from mechsolve.analyses.arms.motion import instant, states
from mechsolve.analyses.arms.motion.trajectory import WIDEST_FORMULA
from mechsolve.analyses.arms.page import SMALL, ArmPage
from mechsolve.analyses.arms.shared import Answer, ArmView, Outline, answer, heading
from mechsolve.derive.arms.driven import Driven
from mechsolve.document.metrics import width
from mechsolve.document.steps import Step
from mechsolve.document.words import Phrase
from mechsolve.verify.arms.motion import ArmMotion, Worked
from mechsolve.verify.reading import Point, Reading, read

SECTION = "accelerations"


@dataclass(frozen=True)
class Formulae:
    cited: Phrase
    steady: list[Step]
    rows: list[Step]
    solved: list[Step]
    drives: list[Step]


@dataclass(frozen=True)
class Numbers:
    source: str  # as in `Worked`
    state: states.State
    stuck: list[int]
    results: list[Step]
    ranges: Phrase | None


@dataclass(frozen=True)
class AccelerationsView(ArmView):
    template = "arms/motion/accelerations"

    several: bool
    laws: list[Step]
    laws_above: bool
    given: list[Step]
    given_noun: Phrase
    idle: list[int]
    all_idle: bool
    idle_noun: Phrase
    drivers: list[int]
    drive_noun: Phrase
    rubs: bool  # whether a free joint has dry friction
    explains_friction: bool
    loaded: bool
    formulae: Formulae | None
    numbers: Numbers | None


def view(page: ArmPage, motion: ArmMotion) -> AccelerationsView:
    dynamics, worked, loaded = motion.dynamics, motion.worked, states.loaded_joints(motion)
    free, drivers = dynamics.free, sorted(dynamics.driven)
    idle = [j for j in free if j not in loaded]
    formulae = _formulae(page, motion, motion.driven) if motion.driven and free else None
    numbers, answers = None, []
    if formulae:
        answers = answer(heading("free_joints", count=len(free)), formulae.rows + formulae.drives)
    if worked and (
        worked.source != "initial" or motion.drive.initial is not None or not motion.driven
    ):
        numbers = _numbers(page, motion, worked)
        macro = "at_start" if worked.source == "initial" else "in_given_state"
        answers.append(Answer(heading(macro, steps=numbers.results, ranges=numbers.ranges)))
    dry_drives = any(dynamics.rig.coulomb[j] for j in drivers)
    return AccelerationsView(
        Outline.of(page),
        answers,
        several=len(free) > 1,
        laws=states.laws(page, motion),
        laws_above="trajectory" in page.sections,
        given=states.given_efforts(page, motion),
        given_noun=states.effort_noun(page, loaded),
        idle=states.numbered(idle),
        all_idle=len(idle) == len(page.arm.independent),
        idle_noun=states.effort_noun(page, idle, singular=True),
        drivers=states.numbered(drivers),
        drive_noun=states.effort_noun(page, drivers),
        rubs=bool(dynamics.dry),
        explains_friction=dry_drives and states.explains_dry_friction(page, SECTION),
        loaded=states.is_loaded(page),
        formulae=formulae,
        numbers=numbers,
    )


def _numbers(page: ArmPage, motion: ArmMotion, worked: Worked) -> Numbers:
    free, drivers = motion.dynamics.free, sorted(motion.dynamics.driven)
    return Numbers(
        worked.source,
        states.state(page, motion, worked.now),
        states.numbered(joint for joint, mode in worked.modes.items() if not mode),
        instant.accelerations(page, worked, free) + instant.efforts(page, worked, drivers),
        instant.ranges(page, motion) if worked is motion.start else None,
    )


def _formulae(page: ArmPage, motion: ArmMotion, driven: Driven) -> Formulae:
    on, moving = states.when_steady(page, driven), states.in_motion(page, motion)
    joints = {q: joint for joint, q in enumerate(page.arm.coordinates)}
    ratios = {q: page.math.ratio(*ratio) for q, ratio in driven.accelerations.items()}
    if any(width(ratio) > WIDEST_FORMULA for ratio in ratios.values()):
        ratios = {}
    return Formulae(
        cited=states.cited_equations(page, driven.rows, "equations"),
        steady=[
            page.step(page.name(name), page.inline(value), on=moving)
            for name, value in driven.steady.items()
            if name not in page.arm.coordinates
        ],
        rows=[
            page.equation(
                row.lhs,
                row.rhs,
                partial(_excess, page, driven, q),
                on=on,
                label=page.label(SECTION, q),
            )
            for q, row in driven.rows.items()
        ],
        solved=[
            page.step(page.name(ddot(q)).meaning(partial(_solved, page, driven, q)), ratio, on=on)
            for q, ratio in ratios.items()
        ],
        drives=[
            page.step(page.effort(joints[q]), driven.efforts[q], on=on) for q in motion.drive.motion
        ],
    )


def _excess(page: ArmPage, driven: Driven, q: Symbol, point: Point) -> Reading:
    """The effort that the state needs at a joint, by the second method, less the given one."""
    needed = read(page.effort(list(page.arm.coordinates).index(q)), point)
    given = evaluate(driven.drive.efforts.get(q, ZERO), point)
    return Reading(needed.value - given, needed.size + abs(given))


def _solved(page: ArmPage, driven: Driven, q: Symbol, point: Point) -> Reading:
    """The free accelerations are changed by as much as removes every excess."""
    direct, free = page.direct(point), list(driven.rows)
    joints = [list(page.arm.coordinates).index(own) for own in free]
    inverse = np.linalg.inv(direct.mass_matrix[np.ix_(joints, joints)])[free.index(q)]
    excesses, sizes = zip(*(_excess(page, driven, own, point) for own in free), strict=True)
    return Reading(point[ddot(q)] - inverse @ excesses, SMALL * float(abs(inverse) @ sizes))

"""The recursion's results at one instant, each beside the direct solution of M q'' = b."""

from collections.abc import Iterable

from mechsolve.algebra.rates import ddot
from mechsolve.analyses.arms.motion.states import effort_unit
from mechsolve.analyses.arms.page import ArmPage
from mechsolve.analyses.arms.shared import holding_range
from mechsolve.analyses.simulation.readings import cleaned
from mechsolve.document import numbers
from mechsolve.document.mathematics import Name
from mechsolve.document.steps import Step
from mechsolve.document.words import Phrase
from mechsolve.model import dimensions as dim
from mechsolve.verify.arms.motion import ArmMotion, Worked
from mechsolve.verify.reading import Reading
from mechsolve.verify.steps import TOLERANCE, Domain

NOISE = 1e-11  # of the largest of its kind: anything less is the rounding of a zero


def closely(worked: Worked) -> Domain:
    """Both methods lose digits in proportion to the mass matrix's condition number."""
    return Domain.at({}, tolerance=TOLERANCE * max(1, 1e-5 * worked.direct.conditioning))


def least_load(worked: Worked) -> float:
    """In SI: beside this a load or an inertia is judged to be rounding, where all are zero."""
    return min(1e-3, float(worked.direct.mass.max()))


def acceleration(page: ArmPage, worked: Worked, joint: int) -> Name:
    """Of an independent joint, as the direct solution has it."""
    direct, place = worked.direct, page.arm.independent.index(joint)
    value = Reading(direct.accelerations[place], max(direct.acceleration_size, 1.0))
    return page.name(ddot(page.arm.links[joint].coordinate)).meaning(value)


def effort(page: ArmPage, worked: Worked, joint: int) -> Name:
    """What a drive must give for its row of M q'' = b to hold."""
    direct, place = worked.direct, page.arm.independent.index(joint)
    others = direct.load[place] - worked.now.efforts[joint]
    needed = direct.mass[place] @ direct.accelerations - others
    size = max(direct.effort_size, *map(abs, worked.now.efforts), least_load(worked))
    return page.name(page.arm.efforts[joint]).meaning(Reading(needed, size))


def accelerations(page: ArmPage, worked: Worked, joints: Iterable[int]) -> list[Step]:
    values, found = worked.now.accelerations, []
    noise = NOISE * max(1.0, *map(abs, values))
    for j in joints:
        unit = page.arm.units.coherent(
            page.arm.coordinates[page.arm.links[j].coordinate] * dim.RATE**2
        )
        number = numbers.quantity(cleaned(values[j], noise), unit)
        found.append(page.step(acceleration(page, worked, j), number, on=closely(worked)))
    return found


def efforts(page: ArmPage, worked: Worked, joints: Iterable[int]) -> list[Step]:
    values = worked.now.efforts
    noise = NOISE * max(least_load(worked), *map(abs, values))
    return [
        page.step(
            effort(page, worked, j),
            numbers.quantity(cleaned(values[j], noise), effort_unit(page, j)),
            on=closely(worked),
        )
        for j in joints
    ]


def ranges(page: ArmPage, motion: ArmMotion) -> Phrase | None:
    """At t = 0: the efforts that hold each prescribed joint that stands still in dry friction."""
    steps = []
    for joint, known in motion.drive_ranges.items():
        assert motion.start
        middle, on = effort(page, motion.start, joint), closely(motion.start)
        grip = Name("k", means=motion.dynamics.rig.coulomb[joint])
        steps.append(holding_range(page, known, middle, grip, on))
    return Phrase("arms.ranges", steps=tuple(steps)) if steps else None

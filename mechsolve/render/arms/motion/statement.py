"""What the statement of a problem says about the motion."""

from collections.abc import Iterable
from typing import Any

from sympy import Symbol

from mechsolve.algebra.rates import dot
from mechsolve.algebra.sums import ZERO, Sum
from mechsolve.model import dimensions as dim
from mechsolve.model.dimensions import Dimension
from mechsolve.model.drive import FreeBase
from mechsolve.model.questions import Setting
from mechsolve.render.arms.motion import wording
from mechsolve.render.arms.page import ArmPage
from mechsolve.render.document import template
from mechsolve.render.tex import numbers
from mechsolve.verify.arms.motion import ArmMotion


def asks(page: ArmPage, motion: ArmMotion) -> str:
    """For a statement that is written from the model."""
    simulation = motion.drive.simulation
    return template(
        "arms/motion/asks",
        page=page,
        motion=motion,
        duration=simulation and page.seconds(simulation.duration),
    )


def givens(page: ArmPage, motion: ArmMotion) -> str:
    """What a student needs from the file, whatever the author's statement says."""
    drive, base = motion.drive, motion.drive.free_base
    states = [s for q in drive.free(page.arm) for s in (q, dot(q))]
    zeros = dict.fromkeys(states * (len(states) <= wording.MOST_LISTED), Setting(ZERO))
    initial = [_setting(page, s, own) for s, own in (zeros | dict(drive.initial or {})).items()]
    request = drive.linearization
    steady = {
        s: own for s, own in (request.about if request else {}).items() if s in page.arm.rates
    }
    held = {s: own for s, own in (request.hold if request else {}).items() if s in page.arm.inputs}
    return template(
        "arms/motion/givens",
        page=page,
        motion=motion,
        laws=wording.laws(page, motion),
        given=wording.given_efforts(page, motion),
        noun=wording.effort_noun(page, wording.powered(motion)),
        initial=initial,
        starts=drive.initial is not None or drive.simulation,
        complete=len(initial) == len(states),
        steady=[_setting(page, name, own) for name, own in (steady | held).items()],
        duration=drive.simulation and page.seconds(drive.simulation.duration),
        times=list(map(page.seconds, drive.times)),
        base=base and _base(page, base),
    )


def _setting(page: ArmPage, name: Symbol, given: Setting) -> str:
    if given.written and given.written.unit.text:
        text = numbers.stated(given.written)
        return f"{page.tex(name)}={text}"
    return f"{page.tex(name)}={wording.value(page, given.value, page.arm.dimension_of(name))}"


def _base(page: ArmPage, base: FreeBase) -> dict[str, Any]:
    def vector(parts: Iterable[Sum], dimension: Dimension) -> str:
        texts = [wording.value(page, part, dimension) for part in parts]
        return "(" + r",\ \allowbreak ".join(texts) + ")" if set(texts) != {"0"} else ""

    rows = [list(row) for row in base.inertia]
    return {
        "mass": wording.value(page, base.mass, dim.MASS),
        "com": vector(base.com, dim.LENGTH),
        "moments": vector((rows[k][k] for k in range(3)), dim.INERTIA),
        "products": vector((rows[0][1], rows[0][2], rows[1][2]), dim.INERTIA),
        "velocity": vector(base.velocity, dim.SPEED),
        "spin": vector(base.angular_velocity, dim.RATE),
    }

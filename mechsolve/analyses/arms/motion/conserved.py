"""What stays constant in an arm's motion."""

from dataclasses import dataclass

from mechsolve.analyses.arms.motion import states
from mechsolve.analyses.arms.page import ArmPage
from mechsolve.analyses.conserved import ConservedView, constant
from mechsolve.derive.arms.driven import Driven
from mechsolve.derive.conservation import Conserved
from mechsolve.document.mathematics import Meaning
from mechsolve.document.pages import View
from mechsolve.verify.arms.motion import ArmMotion
from mechsolve.verify.reading import Point, Reading, meant


@dataclass(frozen=True)
class NoFormulae(View):
    template = "arms/motion/conserved"


def view(page: ArmPage, motion: ArmMotion) -> ConservedView | NoFormulae:
    if not (driven := motion.driven):
        return NoFormulae()
    start, on, constants = None, states.when_steady(page, driven), []
    if motion.start and motion.drive.initial is not None:
        start = motion.dynamics.values_at(motion.start.now)
    for own in driven.conserved:
        formula = page.math.whole(own.value)
        constants.append(constant(page, own, formula, _as_worded(page, driven, own), start, on))
    T, U, L = map(page.energy_name, "TUL")
    return ConservedView(T, U, L, bool(start), constants)


def _as_worded(page: ArmPage, driven: Driven, quantity: Conserved) -> Meaning:
    """The momenta are M q', by the second method."""
    kinetic, potential = driven.equations.kinetic, driven.equations.potential
    if quantity.kind == "energy":
        return kinetic + potential
    joints = [list(page.arm.coordinates).index(q) for q in quantity.weights]
    if quantity.kind == "momentum":
        return page.truth(lambda arm: (arm.mass_matrix @ arm.rates)[joints].sum())
    doubled = page.truth(lambda arm: (arm.mass_matrix @ arm.rates)[joints] @ arm.rates[joints])

    def jacobi(point: Point) -> Reading:
        first, second = meant(doubled, point), meant(kinetic - potential, point)
        return Reading(first.value - second.value, first.size + second.size)

    return jacobi

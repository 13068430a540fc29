"""The sections on an arm's equations of motion, and on the motion that they give."""

from collections.abc import Collection, Sequence

from mechsolve.algebra.rates import TIME
from mechsolve.analyses.analysis import Analysis, Work
from mechsolve.analyses.arms import cartesian, claims, equations, lagrange, newton_euler
from mechsolve.analyses.arms.dynamics_results import Dynamics, MarkedClaims, NeedsMass
from mechsolve.analyses.arms.motion import accelerations, conserved, recursion, trajectory
from mechsolve.analyses.arms.needs import METHODS, a_derivation, a_jacobian, a_method, is_general
from mechsolve.analyses.arms.page import ArmPage
from mechsolve.analyses.arms.shared import Keyed
from mechsolve.analyses.conserved import ConservedView, conserved_key
from mechsolve.document.pages import View
from mechsolve.document.words import Phrase
from mechsolve.verify.arms.solution import ArmSolution


class Method(Keyed, NeedsMass):
    """A way to the equations of motion."""

    rests_on = ("kinematics",)

    def by_default(self, work: Work[ArmSolution]) -> bool:
        return is_general(work)

    def lacks(self, work: Work[ArmSolution]) -> Phrase | None:
        return None if work.solution.arm.has_mass else Phrase("lacks.mass")


class NewtonEuler(Method):
    name = "newton-euler"

    def view(self, page: ArmPage, work: Work[ArmSolution]) -> View:
        return newton_euler.view(page)


class Lagrange(Method):
    name = "lagrange"

    def view(self, page: ArmPage, work: Work[ArmSolution]) -> View:
        return lagrange.view(page)


class Equations(Keyed, Dynamics):
    name = "equations"

    def by_default(self, work: Work[ArmSolution]) -> bool:
        return is_general(work)

    def accompanies(self, work: Work[ArmSolution], chosen: Collection[str]) -> bool:
        return work.problem.asks(*METHODS)

    def needs(self, work: Work[ArmSolution], chosen: Collection[str]) -> Sequence[str]:
        return a_method(chosen)

    def lacks(self, work: Work[ArmSolution]) -> Phrase | None:
        return None if work.solution.arm.has_mass else Phrase("lacks.mass")

    def view(self, page: ArmPage, work: Work[ArmSolution]) -> View:
        return equations.view(page)


class Cartesian(Keyed, NeedsMass):
    name = "cartesian"

    def by_default(self, work: Work[ArmSolution]) -> bool:
        return False

    def needs(self, work: Work[ArmSolution], chosen: Collection[str]) -> Sequence[str]:
        return (*a_jacobian(chosen), "equations")

    def view(self, page: ArmPage, work: Work[ArmSolution]) -> View:
        return cartesian.view(page)


class Claims(Keyed, MarkedClaims):
    name = "claims"
    rests_on = ("equations",)

    def by_default(self, work: Work[ArmSolution]) -> bool:
        return False

    def accompanies(self, work: Work[ArmSolution], chosen: Collection[str]) -> bool:
        return "claims" in work.found

    def view(self, page: ArmPage, work: Work[ArmSolution]) -> View:
        return claims.view(page)


class Trajectory(Keyed):
    name = "trajectory"

    def by_default(self, work: Work[ArmSolution]) -> bool:
        motion = work.found.get("motion")
        if not motion or not motion.drive.motion:
            return False
        arm = motion.arm
        varies = any(
            law.diff(TIME).has([TIME, *arm.inputs]) or law.has(arm.inputs)
            for law in motion.drive.motion.values()
        )
        return varies or not motion.drive.free(arm)

    def needs(self, work: Work[ArmSolution], chosen: Collection[str]) -> Sequence[str]:
        return a_derivation(work, chosen)

    def view(self, page: ArmPage, work: Work[ArmSolution]) -> View:
        return trajectory.view(page, work.found["motion"])


class Accelerations(Keyed):
    name = "accelerations"

    def by_default(self, work: Work[ArmSolution]) -> bool:
        motion = work.found.get("motion")
        if not motion or motion.drive.free_base or not motion.drive.free(motion.arm):
            return False
        return bool(motion.driven or not (motion.run or "small motions" in work.found))

    def needs(self, work: Work[ArmSolution], chosen: Collection[str]) -> Sequence[str]:
        return a_derivation(work, chosen)

    def view(self, page: ArmPage, work: Work[ArmSolution]) -> View:
        return accelerations.view(page, work.found["motion"])


class Conserved(Analysis[ArmSolution, ArmPage]):
    name = "conserved"

    def by_default(self, work: Work[ArmSolution]) -> bool:
        motion = work.found.get("motion")
        constants = motion.driven.conserved if motion and motion.driven else []
        return any(own.kind != "energy" for own in constants)

    def needs(self, work: Work[ArmSolution], chosen: Collection[str]) -> Sequence[str]:
        if work.problem.find is None or work.found["motion"].drive.free_base:
            return a_derivation(work, chosen)
        return ("lagrange",) if work.found["motion"].driven else ()

    def view(self, page: ArmPage, work: Work[ArmSolution]) -> View:
        return conserved.view(page, work.found["motion"])

    def key(self, page: ArmPage, work: Work[ArmSolution], view: View) -> View | None:
        return conserved_key(view) if isinstance(view, ConservedView) else None


class Recursion(Keyed):
    name = "recursion"

    def by_default(self, work: Work[ArmSolution]) -> bool:
        motion = work.found.get("motion")
        return bool(motion and motion.drive.free_base)

    def needs(self, work: Work[ArmSolution], chosen: Collection[str]) -> Sequence[str]:
        return a_derivation(work, chosen) if work.problem.find is None else ()

    def view(self, page: ArmPage, work: Work[ArmSolution]) -> View:
        return recursion.view(page, work.found["motion"])

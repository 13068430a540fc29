"""The sections on an arm's geometry and its task, and those that need no arm."""

from collections.abc import Collection, Sequence

from mechsolve.analyses.analysis import Work
from mechsolve.analyses.arms import (
    euler_angles,
    frame_transfers,
    inertia,
    isotropy,
    jacobians,
    kinematics,
    manipulability,
    singularities,
    statics,
)
from mechsolve.analyses.arms.frame_results import EulerRates, FrameTransfers, Solids
from mechsolve.analyses.arms.geometry_results import Geometry
from mechsolve.analyses.arms.needs import a_jacobian, is_general
from mechsolve.analyses.arms.page import ArmPage
from mechsolve.analyses.arms.shared import Keyed
from mechsolve.document.pages import View
from mechsolve.verify.arms.solution import ArmSolution
from mechsolve.verify.arms.task import TaskSolution


class Kinematics(Keyed, Geometry):
    name = "kinematics"

    def by_default(self, work: Work[ArmSolution]) -> bool:
        return is_general(work) or "workspace" in work.found

    def view(self, page: ArmPage, work: Work[ArmSolution]) -> View:
        return kinematics.view(page)


class Velocities(Keyed):
    name = "velocities"
    also = ("jacobian",)
    rests_on = ("kinematics",)

    def by_default(self, work: Work[ArmSolution]) -> bool:
        return is_general(work) and len(work.solution.arm.links) > 1

    def view(self, page: ArmPage, work: Work[ArmSolution]) -> View:
        return jacobians.by_velocities(page)


class Forces(Keyed):
    name = "forces"
    also = ("jacobian",)
    rests_on = ("kinematics",)

    def by_default(self, work: Work[ArmSolution]) -> bool:
        return is_general(work) and len(work.solution.arm.links) > 1

    def view(self, page: ArmPage, work: Work[ArmSolution]) -> View:
        return jacobians.by_forces(page)


class Differentiation(Keyed):
    name = "differentiation"
    also = ("jacobian",)
    rests_on = ("kinematics",)

    def by_default(self, work: Work[ArmSolution]) -> bool:
        return is_general(work) and len(work.solution.arm.links) > 1

    def view(self, page: ArmPage, work: Work[ArmSolution]) -> View:
        return jacobians.by_differentiation(page)


class Axes(Keyed):
    name = "axes"
    rests_on = ("kinematics",)

    def by_default(self, work: Work[ArmSolution]) -> bool:
        return False

    def view(self, page: ArmPage, work: Work[ArmSolution]) -> View:
        return jacobians.by_axes(page)


def _task(work: Work[ArmSolution]) -> TaskSolution | None:
    """If a file without `find` is to have sections on it."""
    return work.found["task"] if is_general(work) or "task" in work.solution.arm.topics else None


class Singularities(Keyed):
    name = "singularities"

    def by_default(self, work: Work[ArmSolution]) -> bool:
        found = _task(work)
        return bool(found and found.task.joints[1:] and (found.task.square or found.asked.rows))

    def needs(self, work: Work[ArmSolution], chosen: Collection[str]) -> Sequence[str]:
        return a_jacobian(chosen)

    def view(self, page: ArmPage, work: Work[ArmSolution]) -> View:
        return singularities.view(page)


class Isotropy(Keyed):
    name = "isotropy"

    def by_default(self, work: Work[ArmSolution]) -> bool:
        return False

    def needs(self, work: Work[ArmSolution], chosen: Collection[str]) -> Sequence[str]:
        return a_jacobian(chosen)

    def view(self, page: ArmPage, work: Work[ArmSolution]) -> View:
        return isotropy.view(page)


class Manipulability(Keyed):
    name = "manipulability"

    def by_default(self, work: Work[ArmSolution]) -> bool:
        found = _task(work)
        posed = found and found.task.joints[1:] and work.solution.arm.state
        return bool(posed and found and found.ellipse and found.ellipse.sizes[1:].size)

    def needs(self, work: Work[ArmSolution], chosen: Collection[str]) -> Sequence[str]:
        return a_jacobian(chosen)

    def view(self, page: ArmPage, work: Work[ArmSolution]) -> View:
        return manipulability.view(page)


class Statics(Keyed):
    name = "statics"

    def by_default(self, work: Work[ArmSolution]) -> bool:
        tool = work.solution.arm.tool
        return bool(_task(work) and (tool.force or tool.moment))

    def needs(self, work: Work[ArmSolution], chosen: Collection[str]) -> Sequence[str]:
        return a_jacobian(chosen)

    def view(self, page: ArmPage, work: Work[ArmSolution]) -> View:
        return statics.efforts_view(page)


class Load(Keyed):
    name = "load"

    def by_default(self, work: Work[ArmSolution]) -> bool:
        return False

    def accompanies(self, work: Work[ArmSolution], chosen: Collection[str]) -> bool:
        return "task" in work.found and bool(work.found["task"].asked.torques)

    def needs(self, work: Work[ArmSolution], chosen: Collection[str]) -> Sequence[str]:
        return a_jacobian(chosen)

    def view(self, page: ArmPage, work: Work[ArmSolution]) -> View:
        return statics.load_view(page)


class Transfers(Keyed, FrameTransfers):
    name = "transfers"

    def by_default(self, work: Work[ArmSolution]) -> bool:
        return "transfers" in work.found

    def needs(self, work: Work[ArmSolution], chosen: Collection[str]) -> Sequence[str]:
        return ("kinematics",) if work.solution.arm.links else ()

    def view(self, page: ArmPage, work: Work[ArmSolution]) -> View:
        return frame_transfers.view(page)


class EulerAngles(Keyed, EulerRates):
    name = "euler"

    def by_default(self, work: Work[ArmSolution]) -> bool:
        return "euler" in work.found

    def view(self, page: ArmPage, work: Work[ArmSolution]) -> View:
        return euler_angles.view(page)


class Inertia(Keyed, Solids):
    name = "inertia"

    def by_default(self, work: Work[ArmSolution]) -> bool:
        return "solids" in work.found

    def view(self, page: ArmPage, work: Work[ArmSolution]) -> View:
        return inertia.view(page)

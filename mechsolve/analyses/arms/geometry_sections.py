"""The sections on an arm's geometry and its task, and those that need no arm."""

from collections.abc import Collection, Sequence
from typing import Any

from mechsolve.analyses.analysis import Analysis, Work
from mechsolve.analyses.arms.frame_results import EulerRates, FrameTransfers, Solids
from mechsolve.analyses.arms.geometry_results import Geometry
from mechsolve.analyses.arms.needs import a_jacobian, is_general
from mechsolve.analyses.arms.page import ArmPage
from mechsolve.document.pages import View
from mechsolve.render.old import Old
from mechsolve.verify.arms.solution import ArmSolution
from mechsolve.verify.arms.task import TaskSolution


class Kinematics(Geometry):
    name = "kinematics"

    def by_default(self, work: Work[ArmSolution]) -> bool:
        return is_general(work) or "workspace" in work.found

    def view(self, page: ArmPage, work: Work[ArmSolution]) -> View:
        return Old(page, work, None, "arms.sections:part", "geometry", self.name)

    def key(self, page: ArmPage, work: Work[ArmSolution], view: Any) -> View | None:
        return Old(page, work, None, "arms.sections:key", view)


class Velocities(Analysis[ArmSolution, ArmPage]):
    name = "velocities"
    also = ("jacobian",)
    rests_on = ("kinematics",)

    def by_default(self, work: Work[ArmSolution]) -> bool:
        return is_general(work) and len(work.solution.arm.links) > 1

    def view(self, page: ArmPage, work: Work[ArmSolution]) -> View:
        return Old(page, work, None, "arms.sections:part", "geometry", self.name)

    def key(self, page: ArmPage, work: Work[ArmSolution], view: Any) -> View | None:
        return Old(page, work, None, "arms.sections:key", view)


class Forces(Analysis[ArmSolution, ArmPage]):
    name = "forces"
    also = ("jacobian",)
    rests_on = ("kinematics",)

    def by_default(self, work: Work[ArmSolution]) -> bool:
        return is_general(work) and len(work.solution.arm.links) > 1

    def view(self, page: ArmPage, work: Work[ArmSolution]) -> View:
        return Old(page, work, None, "arms.sections:part", "geometry", self.name)

    def key(self, page: ArmPage, work: Work[ArmSolution], view: Any) -> View | None:
        return Old(page, work, None, "arms.sections:key", view)


class Differentiation(Analysis[ArmSolution, ArmPage]):
    name = "differentiation"
    also = ("jacobian",)
    rests_on = ("kinematics",)

    def by_default(self, work: Work[ArmSolution]) -> bool:
        return is_general(work) and len(work.solution.arm.links) > 1

    def view(self, page: ArmPage, work: Work[ArmSolution]) -> View:
        return Old(page, work, None, "arms.sections:part", "geometry", self.name)

    def key(self, page: ArmPage, work: Work[ArmSolution], view: Any) -> View | None:
        return Old(page, work, None, "arms.sections:key", view)


class Axes(Analysis[ArmSolution, ArmPage]):
    name = "axes"
    rests_on = ("kinematics",)

    def by_default(self, work: Work[ArmSolution]) -> bool:
        return False

    def view(self, page: ArmPage, work: Work[ArmSolution]) -> View:
        return Old(page, work, None, "arms.sections:part", "geometry", self.name)

    def key(self, page: ArmPage, work: Work[ArmSolution], view: Any) -> View | None:
        return Old(page, work, None, "arms.sections:key", view)


def _task(work: Work[ArmSolution]) -> TaskSolution | None:
    """If a file without `find` is to have sections on it."""
    return work.found["task"] if is_general(work) or "task" in work.solution.arm.topics else None


class Singularities(Analysis[ArmSolution, ArmPage]):
    name = "singularities"

    def by_default(self, work: Work[ArmSolution]) -> bool:
        found = _task(work)
        return bool(found and found.task.joints[1:] and (found.task.square or found.asked.rows))

    def needs(self, work: Work[ArmSolution], chosen: Collection[str]) -> Sequence[str]:
        return a_jacobian(chosen)

    def view(self, page: ArmPage, work: Work[ArmSolution]) -> View:
        return Old(page, work, None, "arms.sections:part", "task", self.name)

    def key(self, page: ArmPage, work: Work[ArmSolution], view: Any) -> View | None:
        return Old(page, work, None, "arms.sections:key", view)


class Isotropy(Analysis[ArmSolution, ArmPage]):
    name = "isotropy"

    def by_default(self, work: Work[ArmSolution]) -> bool:
        return False

    def needs(self, work: Work[ArmSolution], chosen: Collection[str]) -> Sequence[str]:
        return a_jacobian(chosen)

    def view(self, page: ArmPage, work: Work[ArmSolution]) -> View:
        return Old(page, work, None, "arms.sections:part", "task", self.name)

    def key(self, page: ArmPage, work: Work[ArmSolution], view: Any) -> View | None:
        return Old(page, work, None, "arms.sections:key", view)


class Manipulability(Analysis[ArmSolution, ArmPage]):
    name = "manipulability"

    def by_default(self, work: Work[ArmSolution]) -> bool:
        found = _task(work)
        posed = found and found.task.joints[1:] and work.solution.arm.state
        return bool(posed and found and found.ellipse and found.ellipse.sizes[1:].size)

    def needs(self, work: Work[ArmSolution], chosen: Collection[str]) -> Sequence[str]:
        return a_jacobian(chosen)

    def view(self, page: ArmPage, work: Work[ArmSolution]) -> View:
        return Old(page, work, None, "arms.sections:part", "task", self.name)

    def key(self, page: ArmPage, work: Work[ArmSolution], view: Any) -> View | None:
        return Old(page, work, None, "arms.sections:key", view)


class Statics(Analysis[ArmSolution, ArmPage]):
    name = "statics"

    def by_default(self, work: Work[ArmSolution]) -> bool:
        tool = work.solution.arm.tool
        return bool(_task(work) and (tool.force or tool.moment))

    def needs(self, work: Work[ArmSolution], chosen: Collection[str]) -> Sequence[str]:
        return a_jacobian(chosen)

    def view(self, page: ArmPage, work: Work[ArmSolution]) -> View:
        return Old(page, work, None, "arms.sections:part", "task", self.name)

    def key(self, page: ArmPage, work: Work[ArmSolution], view: Any) -> View | None:
        return Old(page, work, None, "arms.sections:key", view)


class Load(Analysis[ArmSolution, ArmPage]):
    name = "load"

    def by_default(self, work: Work[ArmSolution]) -> bool:
        return False

    def accompanies(self, work: Work[ArmSolution], chosen: Collection[str]) -> bool:
        return "task" in work.found and bool(work.found["task"].asked.torques)

    def needs(self, work: Work[ArmSolution], chosen: Collection[str]) -> Sequence[str]:
        return a_jacobian(chosen)

    def view(self, page: ArmPage, work: Work[ArmSolution]) -> View:
        return Old(page, work, None, "arms.sections:part", "task", self.name)

    def key(self, page: ArmPage, work: Work[ArmSolution], view: Any) -> View | None:
        return Old(page, work, None, "arms.sections:key", view)


class Transfers(FrameTransfers):
    name = "transfers"

    def by_default(self, work: Work[ArmSolution]) -> bool:
        return "transfers" in work.found

    def needs(self, work: Work[ArmSolution], chosen: Collection[str]) -> Sequence[str]:
        return ("kinematics",) if work.solution.arm.links else ()

    def view(self, page: ArmPage, work: Work[ArmSolution]) -> View:
        return Old(page, work, None, "arms.sections:part", "transfers", self.name)

    def key(self, page: ArmPage, work: Work[ArmSolution], view: Any) -> View | None:
        return Old(page, work, None, "arms.sections:key", view)


class EulerAngles(EulerRates):
    name = "euler"

    def by_default(self, work: Work[ArmSolution]) -> bool:
        return "euler" in work.found

    def view(self, page: ArmPage, work: Work[ArmSolution]) -> View:
        return Old(page, work, None, "arms.sections:part", "euler", self.name)

    def key(self, page: ArmPage, work: Work[ArmSolution], view: Any) -> View | None:
        return Old(page, work, None, "arms.sections:key", view)


class Inertia(Solids):
    name = "inertia"

    def by_default(self, work: Work[ArmSolution]) -> bool:
        return "solids" in work.found

    def view(self, page: ArmPage, work: Work[ArmSolution]) -> View:
        return Old(page, work, None, "arms.sections:part", "solids", self.name)

    def key(self, page: ArmPage, work: Work[ArmSolution], view: Any) -> View | None:
        return Old(page, work, None, "arms.sections:key", view)

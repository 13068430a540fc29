"""The topic [workspace]: the boundary of the tool's reach."""

from typing import TYPE_CHECKING, Any

from mechsolve.model import dimensions as dim
from mechsolve.model.faults import Fault
from mechsolve.model.manipulator import Manipulator
from mechsolve.model.workspace import Plane
from mechsolve.pipeline.arms.topic import Topic
from mechsolve.spec.arms.workspace import read_plane
from mechsolve.spec.reader import FileReader
from mechsolve.verify.arms.solution import ArmSolution
from mechsolve.verify.checks import Check
from mechsolve.verify.truths import Right, Truth

if TYPE_CHECKING:
    from mechsolve.verify.workspaces import Workspace


class WorkspaceTopic(Topic):
    name = "workspace"
    tables = words = ("workspace",)

    def read(self, reader: FileReader, data: dict[str, Any], arm: Manipulator) -> Plane | None:
        return read_plane(reader, data["workspace"]) if "workspace" in data else None

    def solve(self, solution: ArmSolution, asked: Plane | None) -> tuple[Any, list[Check]]:
        # Imported here, so that other arms never pay for shapely.
        from mechsolve.verify.workspaces import solve_workspace

        return solve_workspace(solution.arm, asked or Plane((0, 1)))

    def warnings(self, solved: "Workspace") -> list[Fault]:
        from mechsolve.simulate.workspaces.joints import doubts

        return doubts(solved.reach.linkage)

    def results(self, solution: ArmSolution, solved: "Workspace") -> dict[str, Any]:
        from mechsolve.simulate.workspaces.summary import summary

        return {"workspace": summary(solved.reach)}

    def truths(self, solution: ArmSolution, solved: "Workspace") -> dict[str, Right]:
        reach, values = solved.reach, solution.arm.values
        return {
            "workspace.area": Truth(dim.LENGTH**2, reach.area, values=values),
            "workspace.bounds": [Truth(dim.LENGTH, x, values=values) for x in reach.bounds],
            "workspace.holes": Truth(dim.NUMBER, len(reach.holes), values=values),
        }

"""Works out the boundary of the tool's reach."""

from collections.abc import Iterator
from typing import Any

from mechsolve.analyses.analysis import Work
from mechsolve.analyses.arms.analysis import ArmAnalysis
from mechsolve.model import dimensions as dim
from mechsolve.model.manipulator import Manipulator
from mechsolve.model.workspace import Plane
from mechsolve.spec.arms.workspace import read_plane
from mechsolve.spec.reader import FileReader
from mechsolve.verify.arms.solution import ArmSolution
from mechsolve.verify.results import (
    Data,
    Result,
    Scalar,
    Value,
)


class Reach(ArmAnalysis):
    topic, tables = "workspace", ("workspace",)

    def read(self, reader: FileReader, data: dict[str, Any], arm: Manipulator) -> Plane | None:
        return read_plane(reader, data["workspace"]) if "workspace" in data else None

    def run(self, work: Work[ArmSolution]) -> Iterator[Result]:
        if not (self.asked(work) or work.problem.asks(self.name)):
            return
        # Imported here, so that other arms never pay for shapely.
        from mechsolve.analyses.workspaces.solution import solve_workspace
        from mechsolve.simulate.workspaces.summary import summary

        arm = work.solution.arm
        found, checks = solve_workspace(arm, self.asked(work) or Plane((0, 1)))
        work.require(checks)
        assert found is not None
        work.found[self.topic], reach, check = found, found.reach, work.check("containment")
        yield Result((self.topic,), Data(summary(reach)), check)
        area = Scalar(dim.LENGTH**2, reach.area, values=arm.values)
        bounds: Value = [Scalar(dim.LENGTH, x, values=arm.values) for x in reach.bounds]
        holes = Scalar(dim.NUMBER, len(reach.holes), values=arm.values)
        yield Result((self.topic, "area"), area, check)
        yield Result((self.topic, "bounds"), bounds, check)
        yield Result((self.topic, "holes"), holes, check, stored=False)

"""An analysis of an arm, which may read tables of the file for itself."""

from collections.abc import Iterator
from typing import Any

from mechsolve.analyses.analysis import Analysis, Work
from mechsolve.analyses.arms.page import ArmPage
from mechsolve.analyses.catalogue import analyses_of
from mechsolve.model import dimensions as dim
from mechsolve.model.manipulator import Manipulator
from mechsolve.model.problem import RouteName
from mechsolve.spec.reader import FileReader
from mechsolve.verify.arms.facts import Fact
from mechsolve.verify.arms.solution import ArmSolution
from mechsolve.verify.checks import Check
from mechsolve.verify.results import Result, Scalar


class ArmAnalysis(Analysis[ArmSolution, ArmPage]):
    topic = ""  # the key of what it reads in `arm.topics`, and of what it finds in `work.found`
    tables: tuple[str, ...] = ()  # the top-level keys that it reads
    needs_arm = True

    def read(self, reader: FileReader, data: dict[str, Any], arm: Manipulator) -> Any:
        """What the file asks, or None."""
        return None

    def asked(self, work: Work[ArmSolution]) -> Any:
        return work.solution.arm.topics.get(self.topic)


def by_joint(arm: Manipulator, name: str, column: Fact, check: Check) -> Iterator[Result]:
    """So that an answer may give one joint's entry."""
    for index, q in enumerate(arm.freedoms):
        yield Result((name, q.name), column[index].value(arm), check, stored=False)
    for q in arm.coordinates:
        if q not in arm.freedoms:  # a mimic joint has no drive
            nothing = Scalar(dim.ENERGY / arm.coordinates[q], 0.0)
            yield Result((name, q.name), nothing, check, stored=False)


def readers() -> list[ArmAnalysis]:
    return [own for own in analyses_of(RouteName.ARM) if isinstance(own, ArmAnalysis)]


def words() -> list[str]:
    """Those that an arm's `find` may hold."""
    _, *after_the_statement = analyses_of(RouteName.ARM)
    return list(dict.fromkeys(word for own in after_the_statement for word in own.words))

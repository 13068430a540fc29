"""One constraint's equations, in positions, velocities or accelerations."""

from collections.abc import Sequence
from dataclasses import dataclass

from mechsolve.analyses.linkages.page import LinkagePage
from mechsolve.analyses.matrices import ZERO_COLUMN
from mechsolve.derive.loops.stages import Condition
from mechsolve.document import mathematics as m
from mechsolve.document.mathematics import Name
from mechsolve.document.steps import Step
from mechsolve.model import dimensions as dim


@dataclass(frozen=True)
class Components:
    kind: str  # of the constraint
    loop: int | None  # its number; None of a cord or a mesh
    vectors: Step | None  # both ways round the loop
    one_vector: bool  # both ways have the same name
    equations: list[Step]


def components(
    page: LinkagePage, condition: Condition, order: str, ways: Sequence[Sequence[Name]]
) -> Components:
    sums = [m.add(*way) if way else ZERO_COLUMN for way in ways]
    vectors = page.on_assembly(*sums, dimension=dim.LENGTH) if ways else None
    return Components(
        kind=page.linkage.constraints[condition.index].kind,
        loop=page.loops.index(condition) + 1 if ways else None,
        vectors=vectors,
        one_vector=bool(ways) and sums[0] == sums[1],
        equations=[
            page.line(equation, page.label(order, condition.index, axis))
            for axis, equation in enumerate(condition.equations(order))
            if equation.residual
        ],
    )

"""A linkage once more, by coordinate partitioning."""

from dataclasses import dataclass

from mechsolve.analyses.linkages.page import LinkagePage
from mechsolve.analyses.partitioned import constraints, course, dynamics, partition
from mechsolve.analyses.partitioned.cartesian import Cartesian
from mechsolve.analyses.partitioned.page import cartesian_stems
from mechsolve.document.pages import View
from mechsolve.model.fields import GROUND


@dataclass(frozen=True)
class ByPartitioning(View):
    template = "partitioned/of-linkage"

    paragraphs: list[View]


def view(page: LinkagePage) -> ByPartitioning:
    """The bodies keep their numbers as links, if each is a link of its own."""
    links, bodies = page.analysis.chain.numbers, page.linkage.bodies
    numbers = {name: links[name] for name in (GROUND, *bodies) if name in links}
    if len(set(numbers.values())) <= len(bodies):
        numbers = {name: index for index, name in enumerate(bodies, 1)}
    stems, run = (
        cartesian_stems(page, numbers.values()),
        page.worked.simulation or page.worked.cycle,
    )
    cartesian = Cartesian(page, page.worked.engine.start, numbers, stems, inner=True)
    parts: list[View | None] = [
        constraints.view(cartesian),
        partition.view(cartesian),
        dynamics.view(cartesian),
    ]
    if run:
        parts.append(course.view(cartesian, run))
    return ByPartitioning([part for part in parts if part])

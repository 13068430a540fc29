"""The linkage once more, by coordinate partitioning."""

from typing import Any

from mechsolve.model.fields import GROUND
from mechsolve.render.loops.page import LinkagePage
from mechsolve.render.partitioned.section import method_in_paragraphs


def view(page: LinkagePage) -> dict[str, Any]:
    """The bodies keep their numbers as links, if each is a link of its own."""
    links, passage = page.analysis.chain.numbers, page.worked.simulation or page.worked.cycle
    own = {name: links[name] for name in (GROUND, *page.linkage.bodies) if name in links}
    distinct = len(set(own.values())) > len(page.linkage.bodies)
    start, run = page.worked.engine.start, passage if passage else None
    return {"paragraphs": method_in_paragraphs(page, start, run, own if distinct else None)}

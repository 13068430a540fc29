"""The ways to render a problem that has passed the gate."""

from functools import partial
from typing import TYPE_CHECKING, Any

from mechsolve.analyses.analysis import Work
from mechsolve.analyses.contents import make_document

if TYPE_CHECKING:
    from mechsolve.render.document import Rendered


def renderers(work: Work[Any], name: str) -> dict[str, Any]:
    return {"render": partial(render, work, name), "brief": partial(render, work, name, brief=True)}


def render(work: Work[Any], name: str, number: int, brief: bool = False) -> "Rendered":
    from mechsolve.render.latex.pages import written

    return written(make_document(work, number, brief), name, number)

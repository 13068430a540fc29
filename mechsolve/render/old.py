"""For now: reaches a section that does not make a document yet.

`Old(page, work, template, "module:function", *arguments)` stands for a view. When it is written,
the function of `render` is called with the old page and the arguments, and gives the template's
variables; or with no template, the TeX itself. To switch a section, return its new view instead.
"""

from functools import cached_property
from pkgutil import resolve_name
from typing import Any

from mechsolve.document.pages import View
from mechsolve.render.document import template

_PAGES = {
    "trees": "page:Page",
    "linkages": "loops.page:LinkagePage",
    "partitioned": "partitioned.page:NumericPage",
}


class Old(View):
    def __init__(
        self, page: Any, work: Any, name: str | None, function: str | None = None, *arguments: Any
    ) -> None:
        self.page, self.work, self.name = page, work, name
        self.function, self.arguments = function, arguments

    @property
    def sheet(self) -> Any:
        """The old page, which shares its labels with the new one."""
        page, work = self.page, self.work
        if "sheet" not in vars(page):
            kind = resolve_name(f"mechsolve.render.{_PAGES[work.problem.route]}")
            page.sheet = kind(work.solution, page.checks, page.number, page.sections)
            page.sheet.new, page.sheet._labels = page, page._labels
            if work.found:
                page.sheet.solved = work.found
        return page.sheet

    @cached_property
    def facts(self) -> Any:
        if self.function is None:
            return {}
        return resolve_name(f"mechsolve.render.{self.function}")(self.sheet, *self.arguments)

    def tex(self) -> str:
        if self.name is None:
            return getattr(self.facts, "tex", self.facts)
        variables = {"page": self.sheet, **self.facts}
        if self.work.problem.route == "partitioned":
            from mechsolve.render.tables import loosened, table

            variables |= {"c": self.sheet.cartesian, "table": table, "loosened": loosened}
        return template(self.name, **variables)


def facts(page: Any, section: Old) -> dict[str, Any]:
    """For the template of a key: what its section's was given."""
    return {"view": section.facts}

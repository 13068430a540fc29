"""The values of one variant, so that whoever marks a sheet can see that a key is its own."""

from collections.abc import Iterable
from dataclasses import dataclass

from mechsolve.algebra.sums import symbol
from mechsolve.analyses.page import Page
from mechsolve.analyses.statement import givens
from mechsolve.document.pages import View
from mechsolve.document.steps import Step


@dataclass(frozen=True)
class VariantView(View):
    template = "sections/variant"

    given: list[Step]


def view(page: Page, varied: Iterable[str]) -> VariantView:
    """Each value is the one with which the key was worked out, as it was typed."""
    parameters = page.system.parameters
    rows = (givens.parameter(page, name, parameters[name]) for name in map(symbol, varied))
    return VariantView([row.step.part(0, 2) for row in rows])

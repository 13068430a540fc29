"""The short answer key: the results of the sections that a solution has, without their working."""

from typing import Any

from mechsolve.render.page import Page
from mechsolve.render.sections import results
from mechsolve.render.sections.frequencies import frequencies

SECTIONS = ("reactions", "linearization", "modes", "harmonic", "conserved")


def view(page: Page, views: dict[str, dict[str, Any]]) -> dict[str, Any]:
    """`views` has what each section's template was given."""
    asked, rows = page.mechanism.find, page.derivation.rows.values()
    wanted = asked is None or {"equations", "lagrange", "newton-euler"}.intersection(asked)
    linear = views.get("linearization")
    numeric = linear and page.mechanism.has_numbers
    return {
        "equations": [page.line(row.equation) for row in rows] if wanted else [],
        "reactions": views.get("reactions"),
        "linear": linear,
        "frequencies": frequencies(page, page.solution.equilibria[0]) if numeric else None,
        "modes": views.get("modes"),
        "harmonic": views.get("harmonic"),
        "conserved": [
            line._replace(label=None)
            for quantity in views.get("conserved", {}).get("quantities", ())
            for line in quantity["lines"]
        ],
        "answers": [results.answer(page, finding) for finding in page.solution.findings],
    }

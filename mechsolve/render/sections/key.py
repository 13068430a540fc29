"""Each section's part of the answer key: its results, without their working."""

from typing import Any

from mechsolve.render.old import Old
from mechsolve.render.page import Page
from mechsolve.render.sections import results
from mechsolve.verify.findings import Finding


def equations(page: Page) -> dict[str, Any]:
    asked, rows = page.mechanism.find, page.derivation.rows.values()
    wanted = asked is None or {"equations", "lagrange", "newton-euler"}.intersection(asked)
    return {"equations": [page.line(row.equation) for row in rows] if wanted else []}


def reactions(page: Page, section: Old) -> dict[str, Any]:
    return {"reactions": section.facts, **equations(page)}


def conserved(page: Page, section: Old) -> dict[str, Any]:
    quantities = section.facts.get("quantities", ())
    return {"conserved": [line._replace(label=None) for q in quantities for line in q["lines"]]}


def answer(page: Page, finding: Finding) -> dict[str, Any]:
    return {"answers": [results.answer(page, finding)]}

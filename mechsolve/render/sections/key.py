"""Each section's part of the answer key: its results, without their working."""

from typing import Any

from mechsolve.render.page import Page
from mechsolve.render.sections import results
from mechsolve.verify.findings import Finding


def answer(page: Page, finding: Finding) -> dict[str, Any]:
    return {"answers": [results.answer(page, finding)]}

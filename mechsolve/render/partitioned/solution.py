"""What the templates of a numeric solution are given."""

from typing import Any

from mechsolve.render.partitioned import results
from mechsolve.render.partitioned.page import NumericPage


def question_view(page: NumericPage, finding: Any) -> dict[str, Any]:
    return {"q": results.question_view(page, finding)}

"""What the template of a linkage's question is given."""

from typing import Any

from mechsolve.render.loops import questions
from mechsolve.render.loops.page import LinkagePage


def question_view(page: LinkagePage, finding: Any) -> dict[str, Any]:
    return {"q": questions.view(page, finding)}

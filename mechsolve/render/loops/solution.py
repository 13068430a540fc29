"""What the templates of a linkage's statement, questions and key are given."""

from typing import Any

from mechsolve.algebra.rates import ddot, dot
from mechsolve.render.loops import (
    forces,
    mobility,
    multipliers,
    position,
    questions,
    rates,
)
from mechsolve.render.loops.page import LinkagePage


def key(page: LinkagePage) -> dict[str, Any]:
    joints = [q for q in page.linkage.owners if q in page.linkage.dependent]
    orders = {"position": lambda q: q, "velocity": dot, "acceleration": ddot}
    loaded = page.numeric and {"newton-euler", "virtual-work"}.intersection(page.sections)
    return {
        "four_bars": mobility.four_bars(page),
        "motion": [
            [page.stated(rate(q)) for q in joints]
            for order, rate in orders.items()
            if page.numeric and order in page.sections
        ],
        "positions": [] if page.numeric else position.formulae(page),
        "formulae": [] if page.numeric else rates.formulae(page),
        "results": forces.results(page) if loaded else [],
        "forces": forces.table(page) if loaded and "newton-euler" in page.sections else [],
        "limits": position.limits(page),
        "single": multipliers.as_one_body(page) if "lagrange" in page.sections else None,
        "reduced": multipliers.reduced(page) if "lagrange" in page.sections else None,
    }


def question_view(page: LinkagePage, finding: Any) -> dict[str, Any]:
    return {"q": questions.view(page, finding)}

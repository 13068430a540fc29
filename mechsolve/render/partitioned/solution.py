"""What the templates of a numeric solution are given."""

from typing import Any

from mechsolve.model.forces import Contact
from mechsolve.render.partitioned import results, section
from mechsolve.render.partitioned.page import NumericPage


def _laws(page: NumericPage) -> dict[str, Any]:
    """Of the first contact and the first track, in their own symbols."""
    contact = next((f for f in page.mechanism.forces if isinstance(f, Contact)), None)
    keys = ("stiffness", "dissipation", "friction", "slip", "damping", "tension")
    found = {
        force.kind: {
            key: page.inline.factor(value) if (value := getattr(force, key, None)) else ""
            for key in keys
        }
        for force in filter(None, (contact, *page.tracks[:1]))
    }
    letters = {"depth": ("delta", "d"), "stretch": ("e", "s"), "sliding": ("v_t", "v_c")}
    return found and found | {word: page.fresh(*wishes) for word, wishes in letters.items()}


def constraints_view(page: NumericPage) -> dict[str, Any]:
    return section.constraints_view(page.cartesian, page.start)


def partition_view(page: NumericPage) -> dict[str, Any]:
    return section.partition_view(page.cartesian, page.start)


def dynamics_view(page: NumericPage) -> dict[str, Any]:
    return {**section.dynamics_view(page.cartesian, page.start), "laws": _laws(page)}


def course_view(page: NumericPage) -> dict[str, Any]:
    assert page.solution.run
    return section.course_view(page.cartesian, page.solution.run)


def question_view(page: NumericPage, finding: Any) -> dict[str, Any]:
    return {"q": results.question_view(page, finding)}

"""Chooses the sections of a numeric solution, and renders each through its template."""

from typing import Any

from mechsolve.model.forces import Contact
from mechsolve.render.document import Rendered, Section, headings, template
from mechsolve.render.givens import with_definitions
from mechsolve.render.partitioned import motion, results, section, statement, vibration
from mechsolve.render.partitioned.page import NumericPage
from mechsolve.render.tables import loosened, table
from mechsolve.verify.checks import Check
from mechsolve.verify.partitioned.solution import NumericSolution


def render_numeric(
    solution: NumericSolution, checks: list[Check], name: str, number: int, brief: bool = False
) -> Rendered:
    """A `brief` one has only the statement and the answer key."""
    page = NumericPage(solution, checks, number, contents(solution))
    page.brief = brief

    def filled(part: str, **facts: Any) -> str:
        return template(
            f"partitioned/{part}",
            page=page,
            c=page.cartesian,
            table=table,
            loosened=loosened,
            **facts,
        )

    answers = [results.question_view(page, finding) for finding in solution.findings]
    parts = [Section("statement", filled("statement", asked=answers, **statement.view(page)))]
    views = {
        entry: view(page)
        for entry, view in (
            ("reactions", results.state_view),
            ("simulation", motion.view),
            ("linearization", vibration.view),
        )
        if entry in page.sections
    }
    if not brief:
        method = section.views(page.cartesian, page.start, solution.run)
        parts += [
            Section(
                "mobility",
                filled("constraints", **section.constraints_view(page.cartesian, page.start)),
            ),
            Section("partitioning", filled("partition", **method["partition"])),
            Section("equations", filled("dynamics", laws=_laws(page), **method["dynamics"])),
        ]
        for entry, facts in views.items():
            parts.append(Section(entry, filled(entry, **facts)))
            if entry == "simulation":
                parts.append(Section("partitioning", filled("course", **method["course"])))
        parts.append(Section("cross-check", filled("cross-check")))
        parts += [
            Section(answer["question"].name or "question", filled("question", q=answer))
            for answer in answers
        ]
    key = filled("key", views=views, answers=answers)
    title, bookmark = headings(solution.mechanism.title, name, number)
    return with_definitions(page, Rendered(number, title, bookmark, parts, key, page.plots))


def contents(solution: NumericSolution) -> list[str]:
    """The method is always shown. Of the results, those that `find` lists, or else all."""
    find = solution.mechanism.find
    fits = {
        "reactions": (solution.run or not solution.balance)
        if find is None
        else "reactions" in find,
        "simulation": solution.run,
        "linearization": solution.balance,
    }
    return ["statement", *(entry for entry, wanted in fits.items() if wanted)]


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

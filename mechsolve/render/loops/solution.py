"""Chooses the sections of a linkage's solution, and renders each through its template."""

from collections.abc import Callable
from functools import partial
from typing import Any

from mechsolve.algebra.rates import TIME, ddot, dot
from mechsolve.model.questions import Question
from mechsolve.render.document import Rendered, Section, headings, template
from mechsolve.render.givens import with_definitions
from mechsolve.render.loops import (
    forces,
    kennedy,
    mobility,
    motion,
    multipliers,
    oscillation,
    partitioning,
    position,
    questions,
    rates,
    work,
)
from mechsolve.render.loops.page import LinkagePage
from mechsolve.render.loops.schematic import schematic
from mechsolve.render.sections import statement
from mechsolve.verify.checks import Check
from mechsolve.verify.loops.solution import LinkageSolution

# In their order, with the template of each.
VIEWS: dict[str, tuple[str, Callable[[LinkagePage], dict[str, Any]]]] = {
    "mobility": ("mobility", mobility.view),
    "position": ("position", position.view),
    "velocity": ("rates", partial(rates.view, order="velocity")),
    "instant-centres": ("centres", kennedy.view),
    "acceleration": ("rates", partial(rates.view, order="acceleration")),
    "newton-euler": ("forces", forces.view),
    "virtual-work": ("work", work.view),
    "lagrange": ("lagrange", multipliers.view),
    "cross-check": ("cross-check", lambda page: {}),
    "linearization": ("oscillation", oscillation.view),
    "cycle": ("cycle", motion.cycle_view),
    "simulation": ("simulation", motion.simulation_view),
    "partitioning": ("partitioning", partitioning.view),
}
_KINEMATICS = ["position", "velocity", "acceleration"]
# What each word of `find` stands for, with the working that it rests on.
_MEANS = {
    "position": _KINEMATICS[:1],
    "velocity": _KINEMATICS[:2],
    "instant-centres": [*_KINEMATICS[:2], "instant-centres"],
    "acceleration": _KINEMATICS,
    "kinematics": _KINEMATICS,
    "newton-euler": [*_KINEMATICS, "newton-euler"],
    "reactions": [*_KINEMATICS, "newton-euler"],
    "virtual-work": [*_KINEMATICS, "virtual-work"],
    "equations": ["position", "lagrange"],
    "lagrange": ["position", "lagrange"],
    "linearization": ["position", "lagrange", "linearization"],
    "modes": ["position", "lagrange", "linearization"],
    "cycle": [*_KINEMATICS, "cycle"],
    "simulation": ["position", "simulation"],
    "partitioning": ["simulation", "partitioning"],
}


def render_linkage(
    solution: LinkageSolution, checks: list[Check], name: str, number: int, brief: bool = False
) -> Rendered:
    """A `brief` one has only the statement and the answer key."""
    sections = contents(solution)
    page = LinkagePage(solution, checks, number, ["statement", *sections])
    page.brief = brief
    given = statement.view(page, schematic(page.drawing))
    parts = [Section("statement", template("sections/statement", page=page, **given))]
    keyed = ("linearization", "cycle", "simulation")
    views = {entry: VIEWS[entry][1](page) for entry in sections if not brief or entry in keyed}
    answers = [questions.view(page, finding) for finding in solution.findings]
    if not brief:
        parts += [
            Section(e, template(f"loops/{VIEWS[e][0]}", page=page, **views[e])) for e in sections
        ]
        parts += [
            Section(
                view["question"].name or "question", template("loops/question", page=page, q=view)
            )
            for view in answers
        ]
        parts[-1] = parts[-1]._replace(tex=parts[-1].tex + "\\placefloats\n")
    key = template("loops/key", page=page, views=views, answers=answers, **_key(page))
    title, bookmark = headings(page.linkage.title, name, number)
    return with_definitions(page, Rendered(number, title, bookmark, parts, key, page.plots))


def _key(page: LinkagePage) -> dict[str, Any]:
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


def contents(solution: LinkageSolution) -> list[str]:
    """What `find` lists, with the working that it rests on; or else all that fits the problem."""
    linkage = solution.analysis.linkage
    loaded, moves = linkage.is_loaded, linkage.moves
    fits = {
        "velocity": moves,
        "instant-centres": solution.stated and solution.centres and solution.centres.any_finite,
        "acceleration": moves,
        "newton-euler": loaded,
        "virtual-work": loaded and solution.stated and solution.works,
        "lagrange": loaded and moves,
        "linearization": solution.oscillation,
        "cycle": solution.cycle,
        "partitioning": solution.stated
        and (linkage.find or (solution.simulation and linkage.independent)),
        "simulation": solution.simulation and (linkage.find or not _cycle_says_all(solution)),
    }
    wanted = set(VIEWS)
    if linkage.find is not None:
        words = [_word(solution, e) if isinstance(e, Question) else e for e in linkage.find]
        wanted = {"mobility", "cross-check", *(s for word in words for s in _MEANS.get(word, ()))}
    if linkage.independent and "acceleration" in wanted:
        wanted.add("newton-euler")
    return [section for section in VIEWS if section in wanted and fits.get(section, True)]


def _cycle_says_all(solution: LinkageSolution) -> bool:
    """With no load that depends on time, every turn of a driven crank is like the first."""
    timed = [TIME, *solution.analysis.linkage.inputs]
    if not (solution.cycle and solution.simulation):
        return False
    steady = not any(row.has(timed) for row in solution.analysis.balances)
    return steady and solution.simulation.duration >= solution.cycle.duration


def _word(solution: LinkageSolution, question: Question) -> str:
    """The section that a question rests on."""
    analysis = solution.analysis
    (finding,) = (finding for finding in solution.findings if finding.question is question)
    parts = [*finding.parts, *filter(None, [finding.trigger])]
    if any(part.has(analysis.forces) for part in parts):
        return "newton-euler"
    moves_freely = analysis.linkage.independent and (question.when or question.extreme)
    if moves_freely or any(part.has(analysis.linkage.accelerations) for part in parts):
        return "acceleration"
    return "velocity" if any(part.has(analysis.linkage.rates) for part in parts) else "position"

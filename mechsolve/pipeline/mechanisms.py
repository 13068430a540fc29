"""Takes a mechanism from its file through the gate, by the route that suits it."""

from functools import partial
from typing import Any

from mechsolve.analyses.analysis import Work
from mechsolve.model.problem import Problem, RouteName
from mechsolve.model.size import is_numeric
from mechsolve.pipeline import tree_extras
from mechsolve.pipeline.outcome import Outcome
from mechsolve.pipeline.pages import renderers
from mechsolve.pipeline.results import mechanism_results
from mechsolve.pipeline.variations import variations
from mechsolve.pipeline.verdict import unverified, verified
from mechsolve.simulate.orientation import oriented, oriented_as
from mechsolve.spec.diagnostics import Diagnostic
from mechsolve.spec.mechanism import read_mechanism
from mechsolve.spec.mechanism_schema import mechanism_keys
from mechsolve.spec.source import Source
from mechsolve.verify.answers import compare, conserved
from mechsolve.verify.checks import Check
from mechsolve.verify.marking import Mark, mark_answers
from mechsolve.verify.reuse import solve_again
from mechsolve.verify.solution import Solution, solve
from mechsolve.verify.truths import Right, truths


def run(source: Source, earlier: Solution | None = None) -> Outcome:
    """`earlier` solves the same file with other values of its parameters."""
    mechanism, diagnostics = read_mechanism(source)
    mechanism = oriented(mechanism)
    # Imported here, so that a small tree never pays for the numeric engine.
    if is_numeric(mechanism):
        from mechsolve.pipeline import partitioned

        return partitioned.run(source, mechanism, diagnostics)
    if mechanism.has_loops:
        from mechsolve.pipeline import linkages

        return linkages.run(source, mechanism, diagnostics)
    return judged(
        source, diagnostics, *(solve_again(mechanism, earlier) if earlier else solve(mechanism))
    )


def judged(
    source: Source, diagnostics: list[Diagnostic], solution: Solution | None, checks: list[Check]
) -> Outcome:
    """The outcome of a tree."""
    if solution is None:
        return unverified(source, diagnostics, checks)
    results, marks = mechanism_results(solution), _marks(source, solution)
    pages = renderers(
        Work(
            Problem(RouteName.TREE, solution.mechanism, solution.mechanism.find), solution, checks
        ),
        source.file.stem,
    )
    offers: dict[str, Any] = {
        **pages,
        "vary": partial(run, earlier=solution),
        "equations": partial(tree_extras.equations, solution),
        "motion": solution.trajectory and partial(tree_extras.motion, solution.trajectory),
    }
    return verified(source, diagnostics, checks, results, solution.cautions, marks, **offers)


def _marks(source: Source, solution: Solution) -> list[Mark]:
    mechanism, derivation = solution.mechanism, solution.derivation
    if not mechanism.answers:
        return []

    def again(other: Source) -> dict[str, Right] | None:
        found, _ = solve_again(oriented_as(mechanism, read_mechanism(other)[0]), solution)
        return truths(found) if found else None

    known = {"conserved": conserved(derivation), **truths(solution)}
    others = variations(source, mechanism, again)
    return mark_answers(mechanism.answers, known, others, partial(compare, derivation))


def schema() -> dict[str, Any]:
    return mechanism_keys()

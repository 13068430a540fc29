"""A linkage's verified equations, for terminals and programs."""

from collections.abc import Mapping
from dataclasses import replace

from sympy import Symbol

from mechsolve.algebra.rates import rate
from mechsolve.algebra.steps import Equation
from mechsolve.algebra.sums import ZERO
from mechsolve.algebra.tidy import tidy
from mechsolve.derive.derivation import Derivation
from mechsolve.model.products import Equations, StagedEquations
from mechsolve.verify.loops.solution import LinkageSolution

_DRIFT = "The loops are closed in their accelerations only: start from a state that closes them."


def equations(solution: LinkageSolution) -> Equations:
    """In the independent coordinates if the solution has that form; else with the loops' forces."""
    analysis, reduced = solution.analysis, solution.reduction
    linkage, tree = analysis.linkage, analysis.tree
    functions, start = linkage.time_functions, solution.start.values if solution.stated else {}
    redundant = bool(solution.engine.redundancy)

    def in_stages() -> StagedEquations | None:
        from mechsolve.analyses.stages.exports import staged  # which calls back

        if not solution.stated:
            return None
        return staged(tree, solution.engine.dynamics, solution.stages, redundant)

    if reduced and reduced.accelerations:
        rows = {q.name: reduced.equations[q] for q in linkage.independent}
        return Equations(linkage, rows, linkage.independent, (), functions, start, staged=in_stages)
    return replace(with_multipliers(tree, start, redundant), staged=in_stages)


def with_multipliers(tree: Derivation, start: Mapping[Symbol, float], redundant: bool) -> Equations:
    linkage = tree.mechanism
    free = [q for q in linkage.owners if q not in linkage.motion]
    rows = {q.name: tree.lagrange.rows[q].equation for q in free}
    for number, equation in enumerate(linkage.constraint_equations, 1):
        speed = rate(equation.violation(tree.lagrange.configuration), linkage.coordinates)
        rows[f"constraint {number}"] = Equation(tidy(rate(speed, linkage.coordinates)), ZERO)
    # Redundant loops leave their forces open, and friction adds unknowns with no equation here.
    coordinates = [] if redundant or tree.names.frictions else free
    functions = linkage.time_functions
    return Equations(linkage, rows, coordinates, tree.names.tensions, functions, start, _DRIFT)

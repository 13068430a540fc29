"""A linkage's verified equations, for terminals and programs."""

from mechsolve.algebra.rates import rate
from mechsolve.algebra.steps import Equation
from mechsolve.algebra.sums import ZERO
from mechsolve.algebra.tidy import tidy
from mechsolve.model.products import Equations
from mechsolve.verify.loops.solution import LinkageSolution

_DRIFT = "The loops are closed in their accelerations only: start from a state that closes them."


def equations(solution: LinkageSolution) -> Equations:
    """In the independent coordinates if the solution has that form; else with the loops' forces."""
    analysis, reduced = solution.analysis, solution.reduction
    linkage, tree = analysis.linkage, analysis.tree
    functions, start = linkage.time_functions, solution.start.values if solution.stated else {}
    if reduced and reduced.accelerations:
        rows = {q.name: reduced.equations[q] for q in linkage.independent}
        return Equations(linkage, rows, linkage.independent, (), functions, start)
    free = [q for q in linkage.owners if q not in linkage.motion]
    rows = {q.name: tree.lagrange.rows[q].equation for q in free}
    for number, gap in enumerate(analysis.violations, 1):
        closing = rate(rate(gap, linkage.coordinates), linkage.coordinates)
        rows[f"constraint {number}"] = Equation(tidy(closing), ZERO)
    # Redundant loops leave their forces open, and friction adds unknowns with no equation here.
    solvable = not solution.engine.redundancy and not tree.names.frictions
    return Equations(linkage, rows, free * solvable, tree.names.tensions, functions, start, _DRIFT)

"""Solves a truss, has the gate check it, and only then sizes it."""

from dataclasses import dataclass

from mechsolve.derive.trusses.closed_forms import ClosedForms, closed_forms
from mechsolve.model.structure import Structure
from mechsolve.numerics.trusses.sizing import Optimality
from mechsolve.simulate.trusses.sensitivity import Solved
from mechsolve.simulate.trusses.sizing import Sized, size_truss
from mechsolve.verify.checks import Check
from mechsolve.verify.trusses.gate import Comparison, check_formulae, check_numbers, check_optimum


@dataclass(frozen=True)
class TrussSolution:
    solved: Solved
    closed: ClosedForms
    comparisons: dict[str, Comparison]
    sized: Sized | None
    optimum: Optimality | None

    @property
    def structure(self) -> Structure:
        return self.solved.structure


def solve_truss(structure: Structure) -> tuple[TrussSolution | None, list[Check]]:
    """The solution only if every check holds."""
    solved, closed = Solved(structure), closed_forms(structure)
    comparisons, checks = check_numbers(solved)
    checks += check_formulae(solved, closed)
    sized = optimum = None
    if structure.sizing and all(check.passed for check in checks):
        sized = size_truss(solved, structure.sizing)
        optimum, more = check_optimum(solved, sized)
        checks += more
    if not all(check.passed for check in checks):
        return None, checks
    return TrussSolution(solved, closed, comparisons, sized, optimum), checks

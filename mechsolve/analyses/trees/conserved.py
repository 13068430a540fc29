"""What stays constant in the motion."""

from mechsolve.algebra.rates import dot
from mechsolve.algebra.sums import Sum, total
from mechsolve.analyses.conserved import ConservedView, constant
from mechsolve.analyses.trees.page import TreePage
from mechsolve.derive.conservation import Conserved


def view(page: TreePage) -> ConservedView:
    start = page.solution.start if page.mechanism.initial else None
    constants = []
    for quantity in page.solution.conserved:
        formula = page.math.whole(page.derivation.finished(quantity.value))
        constants.append(constant(page, quantity, formula, _as_worded(page, quantity), start))
    T, U, L = map(page.energy_name, "TUL")
    return ConservedView(T, U, L, bool(start), constants)


def _as_worded(page: TreePage, quantity: Conserved) -> Sum:
    """What the sentence before it says that it is."""
    method = page.derivation.lagrange
    if quantity.kind == "energy":
        return method.kinetic + method.potential
    if quantity.kind == "momentum":
        return total(method.rows[q].momentum for q in quantity.weights)
    doubled = total(method.rows[q].momentum * dot(q) for q in page.mechanism.independent)
    return doubled - method.kinetic + method.potential

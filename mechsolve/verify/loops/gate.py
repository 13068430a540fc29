"""The gate for a linkage: what is printed must hold wherever the loops are closed."""

from mechsolve.algebra.rates import ddot, dot
from mechsolve.algebra.sums import HALF, Sum, total
from mechsolve.derive.loops.derivation import Analysis
from mechsolve.derive.loops.equivalent import Equivalent
from mechsolve.derive.loops.reduction import Reduction
from mechsolve.verify.checks import Check, vanishes, vanishes_if_any
from mechsolve.verify.gate import Differences, compare_methods
from mechsolve.verify.loops.manifold import Manifold


def compare_on(manifold: Manifold) -> list[Check]:
    analysis = manifold.analysis
    return [
        *compare_methods(analysis.methods, manifold),
        vanishes("loop equations", _loops(analysis), manifold),
        *vanishes_if_any("solved loops", _solved(analysis), manifold),
    ]


def _loops(analysis: Analysis) -> Differences:
    """Motion that keeps to the relative-motion equations must keep Lagrange's Φ at zero."""
    system = analysis.tree.lagrange.configuration
    for number, violation in enumerate(analysis.violations, 1):
        for order in ("value", "rate", "second rate"):
            yield f"with the vector loops closed, the {order} of constraint {number}", violation
            violation = system.rate(violation)


def _solved(analysis: Analysis) -> Differences:
    for stage in analysis.stages:
        for q, value in stage.explicit.items():
            yield f"the error in the formula for {q}", value - q
        if stage.eliminant:
            yield (
                f"the error in the equation for {stage.eliminant.kept}",
                stage.eliminant.equation.residual,
            )
        if radical := stage.radical:
            error = (radical.middle - radical.unknown) ** 2 - radical.square
            yield f"the error in the closed form of {radical.unknown}", error
        for solved in (s for formulae in stage.formulae.values() for s in formulae):
            error = solved.numerator - solved.denominator * solved.unknown
            yield f"the error in the formula for {solved.unknown}", error


def check_reduction(reduction: Reduction, manifold: Manifold) -> Check:
    """It comes from Lagrange's rows, so it must be what the free bodies' balances add up to."""
    return vanishes("equations without multipliers", _reduced(reduction, manifold), manifold)


def _reduced(reduction: Reduction, manifold: Manifold) -> Differences:
    tree = manifold.analysis.tree
    for name, value in reduction.motion.items():
        yield f"the error in the formula for {name}", value - name
    for p, equation in reduction.equations.items():
        rows = total(
            ratio * tree.newton_euler.rows[q].residual for q, ratio in reduction.ratios[p].items()
        )
        balances = rows.subs(reduction.motion).subs(tree.steady)
        yield f"in the equation of {p}, Newton-Euler less Lagrange", -balances - equation.residual
    solved = {ddot(q): value for q, value in reduction.accelerations.items()}
    for q in reduction.accelerations:
        residual = reduction.equations[q].residual
        yield f"with the decoupled accelerations, the equation of {q}", residual.subs(solved)


def check_equivalent(single: Equivalent, manifold: Manifold) -> Check:
    return vanishes("equivalent inertia", _as_one_body(single, manifold.analysis), manifold)


def _as_one_body(single: Equivalent, analysis: Analysis) -> Differences:
    """Its power must be what the free bodies' balances add up to."""
    tree, p = analysis.tree, single.coordinate
    for name, formula in single.formulae.items():
        yield f"the error in the formula for {name}", single.in_rates(formula - name)
    inertia, speed = single.in_rates(single.inertia), Sum.of(dot(p))
    force = single.in_rates(single.force) + tree.names.drives.get(p, 0)
    change = tree.lagrange.configuration.rate(inertia)
    own = (inertia * ddot(p) + HALF * change * speed - force) * speed
    power = total(row.residual * dot(q) for q, row in tree.newton_euler.rows.items())
    yield "in the power of all the forces, Newton-Euler less Lagrange", -power - own

"""The equations of motion without multipliers, where the loops are simple enough to put in."""

from dataclasses import dataclass

from sympy import Symbol

from mechsolve.algebra.linear import jacobian, solve_in_turn
from mechsolve.algebra.rates import ddot, define_with_rates, dot, rate
from mechsolve.algebra.steps import Equation
from mechsolve.algebra.sums import Sum, total
from mechsolve.algebra.tidy import compact, size, tidy
from mechsolve.derive.decoupling import decouple
from mechsolve.derive.loops.derivation import Analysis
from mechsolve.derive.loops.stages import Stage

LONGEST_RATIO = 14  # symbols; longer velocity ratios make equations that nobody would read
LONGEST_EQUATION = 110
LONGEST_MIXED = 36  # for one that still holds dependent coordinates


@dataclass(frozen=True)
class Reduction:
    followers: dict[Symbol, Sum]  # angles that keep step with an input, as in a parallelogram
    motion: dict[Symbol, Sum]  # the dependent rates and accelerations, in those of the inputs
    ratios: dict[Symbol, dict[Symbol, Sum]]  # for each input p, ∂q'/∂p' of each joint's q
    equations: dict[Symbol, Equation]  # for each input
    accelerations: dict[Symbol, Sum]  # of the independent coordinates, in those alone


def reduction(analysis: Analysis, followers: dict[Symbol, Sum]) -> Reduction | None:
    linkage = analysis.linkage
    motion = _dependent_motion(analysis, followers)
    if motion is None:
        return None
    ratios = {
        p: {q: tidy(Sum.of(dot(q)).subs(motion).diff(dot(p))) for q in linkage.owners}
        for p in linkage.inputs_of_motion
    }
    if any(size(ratio) > LONGEST_RATIO for own in ratios.values() for ratio in own.values()):
        return None
    equations = {p: _equation(analysis, own, motion) for p, own in ratios.items()}
    mixed = any(equation.residual.has(linkage.dependent) for equation in equations.values())
    if mixed and len(linkage.independent) == 1 and not linkage.motion:
        return None  # its equivalent inertia says it better
    longest = LONGEST_MIXED if mixed else LONGEST_EQUATION
    if any(size(equation.residual) > longest for equation in equations.values()):
        return None
    solved = {} if mixed else _decoupled(analysis, equations)
    return Reduction(followers, motion, ratios, equations, solved)


def _decoupled(analysis: Analysis, equations: dict[Symbol, Equation]) -> dict[Symbol, Sum]:
    kept = analysis.linkage.independent
    rows, unknowns = [equations[q].residual for q in kept], [ddot(q) for q in kept]
    if any(row.has(analysis.forces) for row in rows):
        return {}
    blocks = decouple(jacobian(rows, unknowns), [-row.at_zero(unknowns) for row in rows])
    solved = {
        kept[member]: ratio.value
        for block in blocks
        for member, ratio in zip(block.members, block.accelerations, strict=False)
    }
    return {q: solved[q] for q in kept} if len(solved) == len(kept) else {}


def _dependent_motion(analysis: Analysis, followers: dict[Symbol, Sum]) -> dict[Symbol, Sum] | None:
    coordinates = analysis.linkage.coordinates
    motion: dict[Symbol, Sum] = {}
    for stage in analysis.stages:
        for q, value in (followers | _explicit(analysis, stage, followers)).items():
            if q in stage.unknowns:
                motion |= define_with_rates(q, value.subs(motion), coordinates)
        left = [q for q in stage.unknowns if q not in motion]
        if left and not stage.formulae:
            return None
        speeds = {s.unknown: s for s in stage.formulae.get("velocity", ())}
        for q in left:
            motion[dot(q)] = tidy(speeds[dot(q)].value.subs(motion))
            if size(motion[dot(q)]) > 2 * LONGEST_RATIO:
                return None
        for q in left:
            motion[ddot(q)] = tidy(rate(motion[dot(q)], coordinates).subs(motion))
    return motion


def _explicit(analysis: Analysis, stage: Stage, followers: dict[Symbol, Sum]) -> dict[Symbol, Sum]:
    """Once its angles are known to follow an input, a loop may give its lengths directly."""
    residuals = [
        e.residual.subs(followers) for c in stage.conditions for e in c.equations("position")
    ]
    left = [q for q in stage.unknowns if q not in followers]
    solved, _ = solve_in_turn(residuals, left, analysis.linkage.coordinates)
    return solved if len(solved) == len(left) else {}


def _equation(analysis: Analysis, ratios: dict[Symbol, Sum], motion: dict[Symbol, Sum]) -> Equation:
    """The multipliers do no work in a motion that the loops allow, so they are left out."""
    tree = analysis.tree
    rows = {
        q: row.equation.residual.at_zero(tree.names.tensions)
        for q, row in tree.lagrange.rows.items()
    }
    residual = total(ratios[q] * row.subs(motion) for q, row in rows.items())
    applied = total(ratios[q] * tree.newton_euler.applied[q].subs(motion) for q in rows)
    lhs, rhs = (compact(side.subs(tree.steady)) for side in (residual + applied, applied))
    return Equation(lhs, rhs)

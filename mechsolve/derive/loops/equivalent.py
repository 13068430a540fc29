"""A linkage of one freedom as a single body, whose inertia changes with the pose."""

from dataclasses import dataclass

from sympy import Symbol

from mechsolve.algebra.rates import ddot, dot
from mechsolve.algebra.sums import ONE, Sum, total
from mechsolve.algebra.tidy import tidy
from mechsolve.derive.loops.derivation import Analysis


@dataclass(frozen=True)
class Equivalent:
    """inertia p'' + ½ (d inertia/dp) p'² = force + drive, which is Eksergian's equation."""

    coordinate: Symbol  # p
    coefficients: dict[Symbol, Symbol]  # K = q'/p', for each q whose ratio to p changes
    formulae: dict[Symbol, Sum]  # each K that one loop gives alone
    inertia: Sum
    force: Sum

    def in_rates(self, value: Sum) -> Sum:
        speed = Sum.of(dot(self.coordinate))
        return value.subs({k: Sum.of(dot(q)) / speed for q, k in self.coefficients.items()})


def equivalent(analysis: Analysis, followers: dict[Symbol, Sum]) -> Equivalent | None:
    linkage, tree = analysis.linkage, analysis.tree
    if len(linkage.inputs_of_motion) != 1 or not tree.lagrange.kinetic:
        return None
    (p,), namer = linkage.inputs_of_motion, tree.namer.copy()
    coefficients = {
        q: namer.fresh(f"K_{_subscript(q)}")
        for q in linkage.owners
        if q in linkage.dependent and q not in followers
    }
    ratios = {p: ONE} | {q: Sum.of(k) for q, k in coefficients.items()}
    ratios |= {q: angle.diff(p) for q, angle in followers.items()}
    per_unit = {dot(q): ratio for q, ratio in ratios.items()} | followers
    moving = {dot(q): ratio * Sum.of(dot(p)) for q, ratio in ratios.items()} | followers
    ideal = [*tree.names.tensions, *tree.names.drives.values()]
    force = total(
        ratios[q] * (row.force.at_zero(ideal) - tree.lagrange.potential.diff(q))
        for q, row in tree.lagrange.rows.items()
    )
    solved = {
        s.unknown: s.value.subs(per_unit)
        for stage in analysis.stages
        for s in stage.formulae.get("velocity", ())
    }
    formulae = {
        k: tidy(solved[dot(q)])
        for q, k in coefficients.items()
        if dot(q) in solved and not solved[dot(q)].has(linkage.rates)
    }
    inertia = tidy((tree.lagrange.kinetic * 2).subs(per_unit))
    if force.has(list(map(ddot, linkage.coordinates))):
        return None
    return Equivalent(p, coefficients, formulae, inertia, tidy(force.subs(moving)))


def _subscript(q: Symbol) -> str:
    """That of θ_3 is 3, and that of φ is φ."""
    stem, _, mark = q.name.partition("_")
    return mark or stem

"""A drive by virtual work. It reads only Lagrange's side, and no joint force enters."""

from typing import NamedTuple

from sympy import Symbol

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.rates import dot
from mechsolve.algebra.sums import Sum
from mechsolve.derive.lagrange.equations import Effort, Energy
from mechsolve.derive.loops.derivation import Analysis
from mechsolve.simulate.loops.rows import Rows, Values


class Share(NamedTuple):
    """What one inertia or load asks of the drive: effort × displacement, per unit of the input."""

    term: Energy | Effort
    effort: complex | float | None  # None where only the product is known
    displacement: complex | float | None
    value: float


class VirtualWork(NamedTuple):
    ratios: Values  # δq of every joint, for δq = 1 of the input
    shares: list[Share]

    @property
    def drive(self) -> float:
        return sum(share.value for share in self.shares)


def virtual_work(analysis: Analysis, values: Values, q: Symbol) -> VirtualWork:
    linkage, method = analysis.linkage, analysis.tree.lagrange
    system = method.configuration
    followers = [p for p in linkage.owners if p in linkage.dependent]
    virtual = values | {dot(p): float(p == q) for p in linkage.inputs_of_motion}
    allowed = Rows(list(map(system.rate, analysis.violations)), list(map(dot, followers)))
    virtual |= allowed.solved(virtual)

    def moved(speed: Sum) -> float:
        return sum(evaluate(speed.diff(dot(p)), values) * virtual[dot(p)] for p in linkage.owners)

    shares = []
    for term in (*method.kinetic_terms, *method.potential_terms):
        body = linkage.bodies.get(getattr(term.source, "name", None) or "")
        if term.kind == "stored" or body is None:
            shares.append(Share(term, None, None, moved(system.rate(term.value))))
        elif term.kind == "rotation":
            spin = system.rate(system.angle(body.name))
            couple = evaluate(body.shape.inertia * system.rate(spin), values)
            shares.append(Share(term, couple, moved(spin), couple * moved(spin)))
        elif term.kind == "weight":
            weight = evaluate(body.shape.mass * linkage.gravity, values)
            rise = moved(system.velocity(body.com).y)
            shares.append(Share(term, weight, rise, weight * rise))
        else:
            force = (system.acceleration(body.com) * body.shape.mass).at(values)
            shift = system.velocity(body.com).at(virtual)
            shares.append(Share(term, force, shift, (force * shift.conjugate()).real))
    for effort in method.efforts:
        if effort.kind != "drive":
            size, way = evaluate(effort.work.effort, values), moved(effort.work.speed)
            sign = -1 if effort.work.effort.negative else 1
            shares.append(Share(effort, size * sign, way * sign, -size * way))
    return VirtualWork({p: virtual[dot(p)] for p in linkage.owners}, shares)

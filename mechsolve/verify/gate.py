"""The gate: nothing is published unless the two derivations agree."""

from collections.abc import Iterator
from functools import partial

from mechsolve.algebra.rates import ddot
from mechsolve.algebra.steps import Equation
from mechsolve.algebra.sums import Sum, total
from mechsolve.algebra.vectors import Vec, vector_sum
from mechsolve.algebra.zero import Sampler
from mechsolve.derive.derivation import Derivation, Methods
from mechsolve.derive.lagrange.multipliers import dependent_residuals, joint_forces
from mechsolve.derive.newton_euler.elimination import NewtonEuler
from mechsolve.model.interfaces import resultant
from mechsolve.model.mechanism import Mechanism
from mechsolve.verify.checks import Check, vanishes, vanishes_if_any
from mechsolve.verify.meshing import always_mesh
from mechsolve.verify.sampling import sample_points

Differences = Iterator[tuple[str, Sum]]
LESS = "Newton-Euler less Lagrange"


def sampler_for(mechanism: Mechanism, method: NewtonEuler) -> Sampler:
    positive, as_given = method.movement.assumed_positive, not always_mesh(method.movement)
    return partial(sample_points, mechanism, method.relations, positive, as_given)


def compare_methods(methods: Methods, sampler: Sampler | None = None) -> list[Check]:
    """A linkage brings its own sampler, whose points keep the loops closed."""
    sampler = sampler or sampler_for(methods.names.mechanism, methods.newton_euler)
    return [
        vanishes("kinematics", _kinematics(methods), sampler),
        *vanishes_if_any("elimination", _steps(methods.newton_euler), sampler),
        vanishes("equations of motion", _equations(methods), sampler),
        vanishes("reactions", _reactions(methods), sampler),
    ]


def check_forms(derivation: Derivation) -> list[Check]:
    """The boxed and the decoupled equations still say what Lagrange's do."""
    sampler = sampler_for(derivation.mechanism, derivation.newton_euler)
    return vanishes_if_any("finished forms", _forms(derivation), sampler)


def _components(label: str, vector: Vec) -> Differences:
    yield f"in the x component of {label}, {LESS}", vector.x
    yield f"in the y component of {label}, {LESS}", vector.y


def _kinematics(methods: Methods) -> Differences:
    """The relative-motion equations against differentiated positions."""
    movement, system = methods.newton_euler.movement, methods.lagrange.configuration
    for name, body in methods.names.mechanism.bodies.items():
        for order in ("position", "velocity", "acceleration"):
            difference = getattr(movement, order)(body.com) - getattr(system, order)(body.com)
            yield from _components(f"the {order} of {name}", difference)
        angle = system.angle(name)
        for order, own in zip(
            ("angle", "turning rate", "angular acceleration"), movement.turns[name], strict=True
        ):
            yield f"in the {order} of {name}, {LESS}", own - angle
            angle = system.rate(angle)
    for q, value in methods.newton_euler.relations.items():
        yield f"in {q}, {LESS}", value - methods.lagrange.relations[q]


def _steps(method: NewtonEuler) -> Differences:
    steps: list[Equation] = [step.equation for step in (*method.solved.values(), *method.reduced)]
    for equation in (*steps, *method.rows.values()):
        if equation.sources:
            yield "the error in a step of the elimination", equation.defect()


def _equations(methods: Methods) -> Differences:
    """Neither method may leave one out. Where no body can move, both have none."""
    surplus = len(methods.newton_euler.rows) - len(methods.lagrange.rows)
    yield f"in the number of equations, {LESS}", Sum.of(surplus)
    for q, row in methods.newton_euler.rows.items():
        lagrange = methods.lagrange.rows[q].equation
        yield f"in the equation of {q}, {LESS}", -row.residual - lagrange.residual


def _reactions(methods: Methods) -> Differences:
    """The free bodies' forces against Lagrange multipliers."""
    names, method, lagrange = methods
    for q, residual in dependent_residuals(lagrange, names).items():
        yield f"with the tensions found, Lagrange's equation for {q}", method.closed(residual)
    for name, force in joint_forces(lagrange, names).items():
        free = method.free_bodies[name]
        own = resultant(free.joint_loads("reaction", "drive", "friction"))
        # Where a joint is free, the multiplier is what is left of an equation of motion.
        left = vector_sum(
            step.balance.axis * step.equation.residual
            for step in method.reduced
            for other, carried in method.free_bodies.items()
            if step.balance.axis is not None and step.balance in carried.balances
            if name in names.mechanism.lineage(other)
        )
        for label, difference in _components(f"the joint force on {name}", own - force - left):
            yield label, method.closed(difference)


def _forms(derivation: Derivation) -> Differences:
    mechanism = derivation.mechanism
    known = derivation.steady | {ddot(q): law for q, law in mechanism.followed.items()}
    for q, row in derivation.rows.items():
        lagrange = derivation.lagrange.rows[q].equation.residual.subs(known)
        if q in mechanism.followed:
            lagrange = Sum.of(ddot(q)) - known[ddot(q)]
        yield (
            f"the error in the boxed equation of {q}",
            mechanism.expanded(row.equation.residual - lagrange),
        )
    for block in derivation.blocks:
        for i in block.members if block.accelerations else ():
            pairs = zip(block.members, block.accelerations, strict=True)
            inertia = total(derivation.mass[i][j] * ratio.value for j, ratio in pairs)
            label = f"with the decoupled accelerations, the equation of {mechanism.independent[i]}"
            yield label, inertia - derivation.load[i]

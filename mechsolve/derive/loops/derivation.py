"""Both derivations of a linkage, cut open at its loops, and the kinematics that close them."""

from dataclasses import dataclass, replace
from functools import cached_property

from sympy import Symbol

from mechsolve.algebra.linear import solve_in_turn
from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.rates import TIME, ddot, dot
from mechsolve.algebra.sums import ZERO, Sum, hold
from mechsolve.algebra.tidy import compact
from mechsolve.derive.derivation import Derivation, Methods, derive_both
from mechsolve.derive.lagrange.equations import lagrange
from mechsolve.derive.loops.pairs import Chain, Circuit, Transmission
from mechsolve.derive.loops.stages import Condition, Stage, conditions_of, in_stages
from mechsolve.derive.statics import forces_at_rest, with_definitions
from mechsolve.model.constraints import SlotConstraint
from mechsolve.model.faults import Fault
from mechsolve.model.fields import GROUND
from mechsolve.model.linkage import Linkage
from mechsolve.model.mechanism import Mechanism
from mechsolve.model.naming import assign_names


@dataclass(frozen=True)
class Analysis:
    linkage: Linkage
    methods: Methods
    tree: Derivation  # of the open tree, on which the loops' forces are unknown loads
    unaccelerated: dict[Symbol, Sum]  # the accelerations of the inputs that move steadily
    conditions: list[Condition]
    stages: list[Stage]

    @cached_property
    def chain(self) -> Chain:
        return Chain(self.linkage)

    @cached_property
    def circuits(self) -> list[Circuit]:
        return self.chain.circuits([c.index for stage in self.stages for c in stage.conditions])

    @cached_property
    def transmissions(self) -> list[Transmission]:
        """A loop has a transmission angle only if it moves its output by itself."""
        alone = {
            c.index for stage in self.stages if not stage.conditions[1:] for c in stage.conditions
        }
        own = (c for c in self.circuits if c.closed_by in alone and self.output_of(c) is not None)
        return list(filter(None, map(self.chain.transmission, own)))

    def output_of(self, circuit: Circuit) -> Symbol | None:
        """The coordinate of a loop's last link, unless something else has fixed it before."""
        link, source = circuit.links[-1], circuit.pairs[-1].source
        if isinstance(source, SlotConstraint) and source.through.body == GROUND:
            own = [source.extra]
        elif isinstance(link, int):
            own = [self.linkage.closures[link].extra]
        else:
            own = [q for q, body in self.linkage.owners.items() if body.name == link]
        (stage,) = (
            s for s in self.stages if any(c.index == circuit.closed_by for c in s.conditions)
        )
        return next((q for q in own if q in stage.unknowns), None)

    def residuals(self, order: str) -> list[Sum]:
        """Of the relative-motion equations of every constraint."""
        return [e.residual for condition in self.conditions for e in condition.equations(order)]

    @cached_property
    def violations(self) -> list[Sum]:
        """Lagrange's Φ, for each equation."""
        return [
            equation.violation(self.tree.lagrange.configuration)
            for equation in self.linkage.constraint_equations
        ]

    def forces_of(self, index: int) -> tuple[Symbol, ...]:
        """The forces of one constraint."""
        counts = [len(constraint.equations) for constraint in self.linkage.constraints]
        return self.tree.names.tensions[sum(counts[:index]) : sum(counts[: index + 1])]

    @cached_property
    def balances(self) -> list[Sum]:
        bodies = self.tree.newton_euler.free_bodies.values()
        return [balance.equation.residual for free in bodies for balance in free.balances]

    @cached_property
    def forces(self) -> list[Symbol]:
        """Every unknown of the free bodies but the accelerations."""
        names, bodies = self.tree.names, self.tree.newton_euler.free_bodies.values()
        reactions = [name for free in bodies for name in free.reactions]
        return [*reactions, *names.tensions, *names.drives.values(), *names.frictions.values()]


def analyse(linkage: Linkage) -> Analysis:
    methods = derive_both(linkage)
    names, method = methods.names, methods.newton_euler
    namer = names.namer.copy()
    for reaction in method.solved:
        namer.fresh(reaction.name)
    steady: dict[Symbol, Sum] = {}
    for q in linkage.motion:
        if not (speed := linkage.time_functions[dot(q)]).has([TIME]):
            steady |= {dot(q): hold(speed), ddot(q): ZERO}
    tree = Derivation(
        mechanism=linkage,
        names=names,
        namer=namer,
        newton_euler=method,
        lagrange=methods.lagrange,
        preloads={},
        abbreviations=[],
        steady=steady,
        general_rows={},
        friction_contacts=(),
    )
    unaccelerated = {name: ZERO for name in steady if name in linkage.accelerations}
    conditions = conditions_of(linkage, method, unaccelerated)
    return Analysis(
        linkage, methods, tree, unaccelerated, conditions, in_stages(linkage, conditions)
    )


def with_preloads(mechanism: Mechanism) -> Mechanism:
    """With each "static" stretch found, as what holds the linkage where every coordinate is 0."""
    if not mechanism.static:
        return mechanism
    names = assign_names(mechanism)
    method = lagrange(mechanism, names)
    gaps = [equation.violation(method.configuration) for equation in mechanism.constraint_equations]
    size = max(map(abs, mechanism.typical.values()))
    closed = all(
        abs(evaluate(gap.at_zero(mechanism.variables), mechanism.typical)) < 1e-12 * size
        for gap in gaps
    )
    rows = [
        forces_at_rest(row.equation.residual, mechanism, names)
        for q, row in method.rows.items()
        if q not in mechanism.motion
    ]
    solved, left = solve_in_turn(rows, [*names.tensions, *mechanism.static])
    preloads = {name: compact(solved[name]) for name in mechanism.static if name in solved}
    open_ended = any(value.has([*names.tensions, *mechanism.static]) for value in preloads.values())
    if not closed or left or open_ended or len(preloads) < len(mechanism.static):
        raise Fault(
            'no single "static" stretch holds the linkage at rest with every coordinate 0',
            "measure the coordinates so that the loops close where they are 0, "
            'and mark one spring "static" for each freedom; or give the stretches',
            ("forces",),
        )
    return replace(with_definitions(mechanism, preloads, {}), static=())

"""Eliminates the reactions as a person would: from the leaves to the root, dividing by nothing."""

from dataclasses import dataclass, replace

from sympy import Symbol

from mechsolve.algebra.linear import solve_in_turn
from mechsolve.algebra.rates import dot
from mechsolve.algebra.steps import Equation
from mechsolve.algebra.sums import ONE, Sum, hold, total
from mechsolve.algebra.tidy import tidy
from mechsolve.derive.newton_euler.free_bodies import Balance, FreeBody, cut_free
from mechsolve.derive.newton_euler.movement import RelativeKinematics
from mechsolve.derive.relations import solve_relations
from mechsolve.model.constraints import Coupling
from mechsolve.model.constraints.contact import contacts_in
from mechsolve.model.mechanism import Mechanism
from mechsolve.model.naming import Names


@dataclass(frozen=True, eq=False)
class Cleared:
    """A balance with other balances added to it, so that the reactions in `removed` drop out.

    Its equation has forces on the left and inertia terms on the right. With nothing to remove it
    is the balance's own. `gives` is the one reaction that is left, if any.
    """

    balance: Balance
    equation: Equation
    removed: tuple[Symbol, ...]
    gives: Symbol | None = None

    @property
    def value(self) -> Sum:
        """Of the reaction that it gives, whose coefficient is ±1."""
        residual = self.equation.residual
        return tidy(-residual.at_zero([self.gives]) * residual.diff(self.gives))


@dataclass(frozen=True)
class NewtonEuler:
    movement: RelativeKinematics
    free_bodies: dict[str, FreeBody]
    slips: tuple[Sum, ...]  # the equation of each cable and gear
    relations: dict[Symbol, Sum]
    solved: dict[Symbol, Cleared]  # by reaction, leaves first
    reduced: tuple[Cleared, ...]  # free of the joints' reactions
    rows: dict[Symbol, Equation]  # forces = inertia, for each independent or prescribed coordinate
    applied: dict[Symbol, Sum]  # the part of each row's forces that is applied from outside
    unknowns: dict[Symbol, Sum]  # every reaction, tension and drive, in terms of the motion

    def closed(self, value: Sum) -> Sum:
        """In the independent and prescribed coordinates and the friction forces alone."""
        return value.subs(self.unknowns).subs(self.relations)


def newton_euler(mechanism: Mechanism, names: Names) -> NewtonEuler:
    movement = RelativeKinematics(mechanism)
    free_bodies = cut_free(movement, names)
    slips = tuple(
        tidy(c.slip(movement)) for c in mechanism.constraint_equations if isinstance(c, Coupling)
    )
    relations = solve_relations(mechanism, slips)
    solved, reduced = _eliminate(free_bodies)
    kept = mechanism.with_equations
    rows = {q: _projected(reduced, q, relations, mechanism) for q in kept}
    if contacts_in(mechanism):
        # A normal force does no work, though a quotient may hide that. The gate confirms it.
        hiding = {q: row for q, row in rows.items() if row.lhs.has(names.tensions)}
        rows |= {q: replace(row, lhs=row.lhs.at_zero(names.tensions)) for q, row in hiding.items()}
    applied = {q: _applied(free_bodies, q, relations) for q in kept}
    unknowns = {} if mechanism.has_loops else _tensions_and_drives(reduced, rows, names)
    unknowns |= {name: tidy(cleared.value.subs(unknowns)) for name, cleared in solved.items()}
    return NewtonEuler(
        movement, free_bodies, slips, relations, solved, tuple(reduced), rows, applied, unknowns
    )


def _tensions_and_drives(
    reduced: list[Cleared], rows: dict[Symbol, Equation], names: Names
) -> dict[Symbol, Sum]:
    mechanism = names.mechanism
    tension_rows = [_projected(reduced, q, {}, mechanism).residual for q in mechanism.dependent]
    tensions, _ = solve_in_turn(tension_rows, names.tensions)
    drive_rows = [rows[q].residual for q in mechanism.driven]
    drives, _ = solve_in_turn(drive_rows, [*names.drives.values()])
    return tensions | drives


def _eliminate(free_bodies: dict[str, FreeBody]) -> tuple[dict[Symbol, Cleared], list[Cleared]]:
    """Each reaction comes from the balance in its own direction; the other balances remain."""
    solved: dict[Symbol, Cleared] = {}
    reduced: list[Cleared] = []
    for free in reversed(free_bodies.values()):
        spare = list(free.balances)
        for name, reaction in free.reactions.items():
            pivot = next(
                balance
                for balance in spare
                if (balance.axis is None) == (reaction.direction is None)
                and balance.equation.lhs.diff(name) in (ONE, -ONE)
            )
            spare.remove(pivot)
            solved[name] = _cleared(pivot, solved, name)
        reduced[:0] = [_cleared(balance, solved, None) for balance in spare]
    return solved, reduced


def _cleared(balance: Balance, solved: dict[Symbol, Cleared], gives: Symbol | None) -> Cleared:
    own = balance.equation
    removed = tuple(name for name in solved if name in own.lhs.symbols)
    if not removed:
        return Cleared(balance, own, (), gives)
    sources = [(ONE, own)]
    for name in removed:
        pivot = solved[name].equation
        sources.append((-own.lhs.diff(name) * pivot.lhs.diff(name), pivot))
    return Cleared(balance, _weighted_sum(sources, {}), removed, gives)


def _weighted_sum(sources: list[tuple[Sum, Equation]], relations: dict[Symbol, Sum]) -> Equation:
    lhs = total(weight * equation.lhs for weight, equation in sources).subs(relations)
    rhs = total(weight * equation.rhs for weight, equation in sources).subs(relations)
    return Equation(tidy(lhs), tidy(rhs), tuple(sources), relations)


def _weight(balance: Balance, q: Symbol, relations: dict[Symbol, Sum]) -> Sum:
    """∂(v, ω)/∂q': so weighted, the balances add up to q's equation and ideal forces cancel."""
    return tidy(balance.speed.subs(relations).diff(dot(q)))


def _projected(
    reduced: list[Cleared], q: Symbol, relations: dict[Symbol, Sum], mechanism: Mechanism
) -> Equation:
    weights = [(_weight(cleared.balance, q, relations), cleared.equation) for cleared in reduced]
    sources = [(hold(weight), equation) for weight, equation in weights if weight]
    if len(sources) == 1 and sources[0][0] == ONE and not sources[0][1].residual.has(relations):
        return sources[0][1]
    row = _weighted_sum(sources, relations)
    if row.lhs.symbols - mechanism.variables - mechanism.parameters.keys():
        # A tension has not cancelled, because a bracket hides it.
        plain = _weighted_sum([(w, e) for w, e in weights if w], relations)
        tensions = plain.lhs.symbols - mechanism.variables - mechanism.parameters.keys()
        left = tidy(plain.lhs.part_with(tensions).opened())
        return Equation(plain.lhs.at_zero(tensions) + left, plain.rhs, row.sources, relations)
    return row


def _applied(free_bodies: dict[str, FreeBody], q: Symbol, relations: dict[Symbol, Sum]) -> Sum:
    shares = (
        balance.share(load) * _weight(balance, q, relations)
        for free in free_bodies.values()
        for load in free.loads
        if load.role in ("applied", "drive", "friction")
        for balance in free.balances
    )
    return tidy(total(shares).subs(relations))

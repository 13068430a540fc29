"""Formulae for one instant: the state is put in, and the accelerations are solved for."""

from dataclasses import dataclass, field, replace

from sympy import Expr, Symbol

from mechsolve.algebra.functions import Magnitude
from mechsolve.algebra.known_signs import Signs
from mechsolve.algebra.linear import solve_in_turn
from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.rates import TIME, dot
from mechsolve.algebra.signs import has_value, tidy_root, without_signs
from mechsolve.algebra.sums import ZERO, Sum, hold, inside, is_root
from mechsolve.algebra.tidy import simplest, size, tidy
from mechsolve.algebra.trig import quarter_turns
from mechsolve.derive.derivation import Derivation
from mechsolve.model.questions import Setting

LONGEST_FORMULA = 45  # beyond this size a result reads better through the accelerations
MOST_UNKNOWNS = 4


def exact_value(setting: Setting) -> Sum | None:
    """A formula, zero or a right angle. Any other number keeps its symbol until the last line."""
    plain = setting.value.symbols or not quarter_turns(setting.value)[0]
    return setting.value if plain else None


def start_state(derivation: Derivation, marks: bool = False) -> dict[Symbol, Sum]:
    """What is known exactly at t = 0. With `marks`, the rest too, as θ_0 and the like."""
    mechanism = derivation.mechanism
    known = {name: law.at_zero([TIME]) for name, law in mechanism.time_functions.items()}
    known = {
        name: value for name, value in known.items() if exact_value(Setting(value)) is not None
    }
    namer = derivation.namer.copy()
    for q in mechanism.independent:
        mark = namer.fresh(
            f"{q}{'' if '_' in q.name else '_'}0", f"{q}{'' if '_' in q.name else '_'}i"
        )
        for name, marked in ((q, mark), (dot(q), dot(mark))):
            value = exact_value(mechanism.initial.get(name, Setting(ZERO)))
            if value is not None or marks:
                known[name] = Sum.of(marked) if value is None else value
    return known | {TIME: ZERO}


def start_signs(derivation: Derivation) -> Signs:
    """With the numbers that the file gives for t = 0."""
    mechanism = derivation.mechanism
    laws = {name: law.at_zero([TIME]) for name, law in mechanism.time_functions.items()}
    laws |= {name: mechanism.initial_value(name) for name in mechanism.initial}
    numbers = {
        name: evaluate(law, mechanism.values)
        for name, law in laws.items()
        if has_value(law, mechanism.values)
    }
    return replace(mechanism.signs, given=mechanism.values | numbers, relied_on=set())


@dataclass(frozen=True)
class Moment:
    """An instant: what is known of it exactly, and every symbol's number there."""

    derivation: Derivation
    known: dict[Symbol, Sum]
    values: dict[Symbol, float]
    modes: tuple[int, ...]
    squares: dict[Symbol, Sum]  # the squares of rates, where energy gives them
    signs: Signs  # where there are mere symbols, `values` are made up, and only this tells a sign
    # The steps and signs that act as friction, where the speed in them may be 0.
    held: dict[Expr, Sum] = field(default_factory=dict)

    @property
    def pressed(self) -> tuple[int, ...]:
        """The sign of each rough contact's normal force."""
        return tuple(
            -1 if self.values[contact.normal_name] < 0 else 1
            for contact in self.derivation.friction_contacts
        )

    def put_in(self, value: Sum) -> Sum:
        closed = self.derivation.newton_euler.closed(value)
        if self.held:
            closed = Sum.of(closed.expr.xreplace({call: v.expr for call, v in self.held.items()}))
        return self._squares_put_in(without_signs(closed.subs(self.known), self.signs))

    def _squares_put_in(self, value: Sum) -> Sum:
        def square(atom: Expr, power: int) -> Sum | None:
            if is_root(atom) and inside(atom).has(self.squares):
                return tidy_root(self._squares_put_in(inside(atom)), self.signs) ** power
            if isinstance(atom, Magnitude) and inside(atom).has(self.squares):
                return self.signs.magnitude(self._squares_put_in(inside(atom))) ** power
            if atom not in self.squares or power < 0:
                return None
            rate = tidy_root(self.squares[atom], self.signs) * (-1 if self.values[atom] < 0 else 1)
            return self.squares[atom] ** (power // 2) * rate ** (power % 2)

        return value.opened(self.squares).rewrite(square)

    def friction_laws(self) -> list[Sum]:
        laws = []
        for contact, mode, side in zip(
            self.derivation.friction_contacts, self.modes, self.pressed, strict=True
        ):
            pressed = contact.normal * side
            laws.append(
                hold(contact.mu_kinetic) * pressed * mode - contact.force
                if mode
                else contact.acceleration
            )
        return laws

    def solved(self, friction_laws: list[Sum] | None = None) -> dict[Symbol, Sum]:
        """The accelerations and friction forces that have a short formula."""
        unknowns = [
            *self.derivation.accelerations,
            *(contact.force for contact in self.derivation.friction_contacts),
        ]
        # Friction that is typed as a sign has no formula while it sticks.
        sticks = any(value.expr not in (-1, 1) for value in self.held.values())
        if len(unknowns) > MOST_UNKNOWNS or sticks:
            return {}
        rows = [row.equation.residual for row in self.derivation.rows.values()]
        laws = self.friction_laws() if friction_laws is None else friction_laws
        rows = [tidy(self.put_in(row)) for row in (*rows, *laws)]
        if sum(map(size, rows)) > 4 * LONGEST_FORMULA:
            return {}
        solved, _ = solve_in_turn(rows, unknowns)
        formulae = {name: simplest(value, self.signs.given) for name, value in solved.items()}
        return {
            name: value
            for name, value in formulae.items()
            if size(value) <= LONGEST_FORMULA
            and not value.has(unknowns)
            and (not self.values or has_value(value, self.values))
        }

    def formula(self, value: Sum, solved: dict[Symbol, Sum]) -> Sum:
        through_rates = tidy(self.put_in(value))
        full = through_rates.subs(solved)
        # The second round sees the roots and signs that the first has uncovered.
        for _ in range(2):
            full = simplest(without_signs(full, self.signs), self.signs.given)
        full = self._under_one_root(self.signs.facing(full))
        return full if size(full) <= LONGEST_FORMULA else through_rates

    def _under_one_root(self, value: Sum) -> Sum:
        """L sqrt(2g/L) is sqrt(2gL)."""
        roots = [atom for atom in value.atoms if is_root(atom)]
        if len(value) != 1 or len(roots) != 1 or (sign := self.signs.of(value)) is None:
            return value
        square = (value**2).rewrite(
            lambda a, p: hold(inside(a)) ** (p // 2) if a in roots else None
        )
        merged = tidy_root(square, self.signs) * (sign or 1)
        shared = (value / roots[0]).atoms & inside(roots[0]).symbols
        return merged if shared and len(merged.atoms) < len(value.atoms) else value

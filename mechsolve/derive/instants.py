"""Formulae for one instant: the state is put in, and the accelerations are solved for."""

from dataclasses import dataclass

from sympy import Expr, Symbol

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


@dataclass(frozen=True)
class Moment:
    """An instant: what is known of it exactly, and every symbol's number there."""

    derivation: Derivation
    known: dict[Symbol, Sum]
    values: dict[Symbol, float]
    modes: tuple[int, ...]
    squares: dict[Symbol, Sum]  # the squares of rates, where energy gives them

    def put_in(self, value: Sum) -> Sum:
        closed = self.derivation.newton_euler.closed(value).subs(self.known)
        return self._squares_put_in(without_signs(closed, self.values))

    def _squares_put_in(self, value: Sum) -> Sum:
        def square(atom: Expr, power: int) -> Sum | None:
            if is_root(atom) and inside(atom).has(self.squares):
                return tidy_root(self._squares_put_in(inside(atom)), self.values) ** power
            if atom not in self.squares or power < 0:
                return None
            rate = tidy_root(self.squares[atom], self.values) * (-1 if self.values[atom] < 0 else 1)
            return self.squares[atom] ** (power // 2) * rate ** (power % 2)

        return value.opened(self.squares).rewrite(square)

    def friction_laws(self) -> list[Sum]:
        laws = []
        for rub, mode in zip(self.derivation.rubs, self.modes, strict=True):
            pressed = rub.normal * (-1 if self.values[rub.normal_name] < 0 else 1)
            laws.append(
                hold(rub.coefficient) * pressed * mode - rub.force if mode else rub.acceleration
            )
        return laws

    def solved(self) -> dict[Symbol, Sum]:
        """The accelerations and friction forces that have a short formula."""
        unknowns = [*self.derivation.accelerations, *(rub.force for rub in self.derivation.rubs)]
        if len(unknowns) > MOST_UNKNOWNS:
            return {}
        rows = [row.equation.residual for row in self.derivation.rows.values()]
        rows = [tidy(self.put_in(row)) for row in (*rows, *self.friction_laws())]
        if sum(map(size, rows)) > 4 * LONGEST_FORMULA:
            return {}
        solved, _ = solve_in_turn(rows, unknowns)
        formulae = {name: simplest(value, self.values) for name, value in solved.items()}
        return {
            name: value
            for name, value in formulae.items()
            if size(value) <= LONGEST_FORMULA
            and not value.has(unknowns)
            and has_value(value, self.values)
        }

    def formula(self, value: Sum, solved: dict[Symbol, Sum]) -> Sum:
        through_rates = tidy(self.put_in(value))
        full = through_rates.subs(solved)
        # The second round sees the roots and signs that the first has uncovered.
        for _ in range(2):
            full = simplest(without_signs(full, self.values), self.values)
        full = self._under_one_root(full)
        return full if size(full) <= LONGEST_FORMULA else through_rates

    def _under_one_root(self, value: Sum) -> Sum:
        """L sqrt(2g/L) is sqrt(2gL)."""
        roots = [atom for atom in value.atoms if is_root(atom)]
        if len(value) != 1 or len(roots) != 1 or not has_value(value, self.values):
            return value
        square = (value**2).rewrite(
            lambda a, p: hold(inside(a)) ** (p // 2) if a in roots else None
        )
        merged = tidy_root(square, self.values) * (-1 if evaluate(value, self.values) < 0 else 1)
        shared = (value / roots[0]).atoms & inside(roots[0]).symbols
        return merged if shared and len(merged.atoms) < len(value.atoms) else value

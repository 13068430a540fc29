"""Formulae for one instant: the state is put in, and the accelerations are solved for."""

from dataclasses import dataclass

from sympy import Symbol

from mechsolve.algebra.functions import Magnitude
from mechsolve.algebra.linear import solve_in_turn
from mechsolve.algebra.numeric import UNDEFINED, evaluate
from mechsolve.algebra.rates import TIME, dot
from mechsolve.algebra.sums import ZERO, Sum, hold, inside, is_root, root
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


def tidy_root(radicand: Sum, values: dict[Symbol, float]) -> Sum:
    """With every square taken out from under it."""
    radicand = simplest(radicand, values)
    if len(radicand) != 1:
        return root(radicand)
    ((monomial, number),) = radicand.terms.items()
    # L² under the root comes out, but L/g² stays as it is: sqrt(3g/L), not sqrt(3gL)/L.
    outside = Sum([(frozenset((a, int(p / 2)) for a, p in monomial if abs(p) > 1), 1)])
    rest = radicand / outside**2
    sign = -1 if _has_value(outside, values) and evaluate(outside, values) < 0 else 1
    if root(Sum.of(abs(number))).number is not None:
        outside, rest = outside * root(Sum.of(abs(number))), rest / abs(number)
    return outside * root(rest) * sign


def _has_value(value: Sum, values: dict[Symbol, float]) -> bool:
    try:
        evaluate(value, values)
    except (*UNDEFINED, KeyError):
        return False
    return True


@dataclass(frozen=True)
class Moment:
    """An instant: what is known of it exactly, and every symbol's number there."""

    derivation: Derivation
    known: dict[Symbol, Sum]
    values: dict[Symbol, float]
    modes: tuple[int, ...]
    squares: dict[Symbol, Sum]  # the squares of rates, where energy gives them

    def put_in(self, value: Sum) -> Sum:
        def square(atom: Symbol, power: int) -> Sum | None:
            if atom not in self.squares or power < 0:
                return None
            sign = -1 if self.values[atom] < 0 else 1
            return self.squares[atom] ** (power // 2) * (self.root(self.squares[atom]) * sign) ** (
                power % 2
            )

        closed = self.derivation.newton_euler.closed(value).subs(self.known)
        return self._signs_resolved(closed).opened(self.squares).rewrite(square)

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
            if size(value) <= LONGEST_FORMULA and not value.has(unknowns) and self._defined(value)
        }

    def formula(self, value: Sum, solved: dict[Symbol, Sum]) -> Sum:
        through_rates = tidy(self.put_in(value))
        full = through_rates.subs(solved)
        # The second round sees the roots and signs that the first has uncovered.
        for _ in range(2):
            full = simplest(self._signs_resolved(full), self.values)
        full = self._under_one_root(full)
        return full if size(full) <= LONGEST_FORMULA else through_rates

    def _under_one_root(self, value: Sum) -> Sum:
        """L sqrt(2g/L) is sqrt(2gL)."""
        roots = [atom for atom in value.atoms if is_root(atom)]
        if len(value) != 1 or len(roots) != 1 or not self._defined(value):
            return value
        square = (value**2).rewrite(
            lambda a, p: hold(inside(a)) ** (p // 2) if a in roots else None
        )
        merged = self.root(square) * (-1 if evaluate(value, self.values) < 0 else 1)
        shared = (value / roots[0]).atoms & inside(roots[0]).symbols
        return merged if shared and len(merged.atoms) < len(value.atoms) else value

    def root(self, radicand: Sum) -> Sum:
        return tidy_root(radicand, self.values)

    def _defined(self, value: Sum) -> bool:
        return _has_value(value, self.values)

    def _signs_resolved(self, value: Sum) -> Sum:
        """At one instant, |x| is either x or −x."""

        def resolve(atom: Symbol, power: int) -> Sum | None:
            if isinstance(atom, Magnitude) and self._defined(inside(atom)):
                return (
                    inside(atom) * (-1 if evaluate(inside(atom), self.values) < 0 else 1)
                ) ** power
            if is_root(atom) and self._defined(inside(atom)) and inside(atom).symbols:
                return self.root(self.put_in(inside(atom))) ** power
            return None

        return value.rewrite(resolve)

"""How each symbol is written, and where it stands in a product or a sum."""

from collections.abc import Mapping
from dataclasses import replace
from enum import IntEnum, auto
from functools import cache
from typing import Self

import sympy
from sympy import Expr, Symbol

from mechsolve.algebra.functions import Bracket, Magnitude
from mechsolve.algebra.rates import TIME, with_rates
from mechsolve.algebra.sums import Sum, inside, is_root, sort_key, symbols_in
from mechsolve.document.mathematics import Name
from mechsolve.model import dimensions as dim
from mechsolve.model.system import System


class Rank(IntEnum):
    """The order of factors, as in μ m g L x θ' sin θ."""

    NUMBER = auto()
    COEFFICIENT = auto()
    FORCE = auto()
    MASS = auto()
    STIFFNESS = auto()  # and whatever else holds a mass: inertia, damping, a given force
    GRAVITY = auto()
    LENGTH = auto()
    CONSTANT = auto()
    COORDINATE = auto()
    FREQUENCY = auto()
    RATE = auto()
    ACCELERATION = auto()
    TIME = auto()
    ROOT = auto()
    SINE = auto()
    COSINE = auto()
    FUNCTION = auto()


def takes_argument(atom: Expr) -> bool:
    """Whether what follows it could be read as part of its argument, as after sin θ."""
    return bool(atom.is_Function) and not isinstance(atom, Bracket | Magnitude | sympy.exp)


class Notation:
    def __init__(self, system: System, names: Mapping[Expr, Name] | None = None) -> None:
        self.system = system
        self.names = dict(names or {})  # symbols and roots that are written otherwise
        declared = [*system.parameters, *system.inputs]
        ordered = system.print_order
        self._place = {s: i for i, s in enumerate([*declared, *with_rates(ordered)])}
        # Each is asked for thousands of times on a page.
        for method in ("rank", "factor_key", "term_key"):
            setattr(self, method, cache(getattr(self, method)))
        self.groupings: dict[Sum, Sum] = {}

    def renamed(self, names: Mapping[Expr, Name]) -> Self:
        return type(self)(self.system, self.names | dict(names))

    def name(self, atom: Expr) -> Name:
        """Of a symbol, or of an atom that has been given one."""
        if (own := self.names.get(atom)) is not None:
            return own if own.means is not None else own.meaning(Sum.of(atom))
        plain = Name.of(atom.name, Sum.of(atom))
        return replace(plain, argument="t") if atom in self.system.inputs else plain

    def varies(self, atom: Expr) -> bool:
        return not symbols_in(atom).isdisjoint(self.system.variables)

    def rank(self, atom: Expr) -> Rank:
        if atom.is_Symbol:
            return self._symbol_rank(atom)
        if not atom.free_symbols and not takes_argument(atom):
            return Rank.NUMBER
        if isinstance(atom, Bracket):
            return self._bracket_rank(inside(atom))
        if is_root(atom):
            return Rank.COORDINATE if atom in self.names else Rank.ROOT
        if atom.is_Pow or isinstance(atom, sympy.exp):
            return Rank.ROOT  # after sin θ it would read as part of the angle
        return {sympy.sin: Rank.SINE, sympy.cos: Rank.COSINE}.get(type(atom), Rank.FUNCTION)

    def _symbol_rank(self, name: Symbol) -> Rank:
        system = self.system
        for symbols, rank in (
            (system.accelerations, Rank.ACCELERATION),
            (system.rates, Rank.RATE),
            (system.coordinates, Rank.COORDINATE),
            ((TIME,), Rank.TIME),
            (system.gravity_symbols, Rank.GRAVITY),
        ):
            if name in symbols:
                return rank
        if name not in system.parameters:
            stem = name.name.partition("_")[0]
            if name in system.inputs or not any(
                q.name.startswith(stem) for q in system.coordinates
            ):
                return Rank.FORCE
            return Rank.RATE if name.name.endswith("_dot") else Rank.COORDINATE
        dimension = system.parameters[name].dimension
        if dimension is None:
            return Rank.CONSTANT
        if dimension.mass:
            return Rank.MASS if dimension == dim.MASS else Rank.STIFFNESS
        if dimension == dim.NUMBER:
            return Rank.COEFFICIENT if name.name.startswith(("mu", "C", "zeta")) else Rank.CONSTANT
        return {dim.LENGTH: Rank.LENGTH, dim.RATE: Rank.FREQUENCY}.get(dimension, Rank.CONSTANT)

    def _bracket_rank(self, content: Sum) -> Rank:
        ranks = {self.rank(atom) for atom in content.atoms}
        if not ranks & {Rank.RATE, Rank.ACCELERATION, Rank.FORCE}:
            if ranks & {Rank.MASS, Rank.STIFFNESS}:
                return (
                    Rank.MASS
                    if ranks <= {Rank.MASS} or not any(map(self.varies, content.atoms))
                    else Rank.STIFFNESS
                )
            return Rank.COORDINATE if any(map(self.varies, content.atoms)) else Rank.LENGTH
        return (
            Rank.ACCELERATION
            if Rank.FORCE in ranks
            else max(ranks & {Rank.RATE, Rank.ACCELERATION})
        )

    def factor_key(self, atom: Expr) -> tuple:
        """A bracket of masses leads its product; any other bracket follows its like."""
        rank = self.rank(atom)
        later = isinstance(atom, Bracket) != (rank == Rank.MASS and not self.varies(atom))
        places = sorted(self._place.get(name, -1) for name in symbols_in(atom))
        return rank, later, places, sort_key(atom)

    def term_key(self, term: Sum) -> tuple:
        """Applied forces, accelerations, products of rates, damping, springs, then gravity."""
        (monomial,) = term.terms
        system = self.system
        ranks = [self.rank(atom) for atom, power in monomial for _ in range(abs(power))]
        moving = sorted(self._place.get(name, -1) for name in term.symbols & system.variables)
        rates = sorted(self._place[s] for s in term.symbols & (system.rates | system.accelerations))
        if term.has(system.accelerations):
            group = 1
        elif Rank.FORCE in ranks or not ranks:
            group = 0
        elif rates or Rank.FREQUENCY in ranks:
            group = 2 if ranks.count(Rank.RATE) + ranks.count(Rank.FREQUENCY) > 1 else 3
        elif Rank.COORDINATE in ranks or Rank.ROOT in ranks:
            group = 4
        else:
            group = 6 if Rank.GRAVITY in ranks else 5
        factors = [(self.factor_key(atom), -power) for atom, power in monomial]
        trig = any(rank >= Rank.SINE for rank in ranks)
        plain = group > 4 and not moving
        return (
            group,
            rates,
            bool(moving) or trig,
            moving,
            plain and term.negative,
            plain * len(monomial),
            sorted(factors),
        )

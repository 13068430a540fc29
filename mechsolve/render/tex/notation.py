"""How each symbol is written, and where it stands in a product or a sum."""

import re
from collections.abc import Mapping
from enum import IntEnum, auto
from functools import cache

import sympy
from sympy import Expr, Symbol

from mechsolve.algebra.functions import Bracket
from mechsolve.algebra.rates import TIME, with_rates
from mechsolve.algebra.sums import Sum, inside, is_root, sort_key, symbols_in
from mechsolve.model import dimensions as dim
from mechsolve.model.letters import GREEK
from mechsolve.model.system import System

_COMMANDS = {*GREEK.values(), "ell", "varphi", "varepsilon", "vartheta"} - {"omicron"}
_ACCENTS = {"_ddot": r"\ddot", "_dot": r"\dot"}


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


def symbol_tex(name: str) -> str:
    """theta_1_dot is θ' with the subscript 1, and so is theta1_dot."""
    accent = next((ending for ending in _ACCENTS if name.endswith(ending)), "")
    stem, _, subscript = name.removesuffix(accent).partition("_")
    if digits := re.fullmatch(r"([A-Za-z]+)(\d+)", stem):
        stem, subscript = digits[1], digits[2] + "_" * bool(subscript) + subscript
    head = _word(stem, "mathit", 1)
    head = f"{_ACCENTS[accent]}{{{head}}}" if accent else head
    marks = ",".join(_word(part, "mathrm", 2) for part in subscript.split("_") if part)
    return f"{head}_{{{marks}}}" if marks else head


def _word(word: str, font: str, longest_plain: int) -> str:
    if word in _COMMANDS:
        return f"\\{word}"
    plain = len(word) <= longest_plain or word.isdigit()
    return word if plain and word not in ("st", "eq") else f"\\{font}{{{word}}}"


class Notation:
    def __init__(self, system: System, names: Mapping[Expr, str] | None = None) -> None:
        self.system = system
        self.names = dict(names or {})  # symbols and roots that are written otherwise
        declared = [*system.parameters, *system.inputs]
        ordered = system.print_order
        self._place = {s: i for i, s in enumerate([*declared, *with_rates(ordered)])}
        # Each is asked for thousands of times on a page.
        for method in ("rank", "factor_key", "term_key"):
            setattr(self, method, cache(getattr(self, method)))
        self.groupings: dict[Sum, Sum] = {}

    def renamed(self, names: Mapping[Expr, str]) -> "Notation":
        return Notation(self.system, self.names | dict(names))

    def symbol(self, name: Symbol) -> str:
        if name in self.names:
            return self.names[name]
        return symbol_tex(name.name) + "(t)" * (name in self.system.inputs)

    def varies(self, atom: Expr) -> bool:
        return not symbols_in(atom).isdisjoint(self.system.variables)

    def rank(self, atom: Expr) -> Rank:
        if atom.is_Symbol:
            return self._symbol_rank(atom)
        if not atom.free_symbols:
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

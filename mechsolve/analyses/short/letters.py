"""Gives the sheet's letters their names, once the laws have been chosen."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import count

from sympy import Expr, Symbol

from mechsolve.algebra.rates import TIME
from mechsolve.algebra.sums import Sum
from mechsolve.analyses.short.laws import Position, Variable
from mechsolve.analyses.short.marks import marked
from mechsolve.analyses.short.sheet import Worksheet
from mechsolve.document.mathematics import Accent, Name
from mechsolve.document.notation import Notation, Rank
from mechsolve.model import dimensions as dim
from mechsolve.model.asked.base import Letter
from mechsolve.model.methods import Method

Wish = tuple[Letter, Accent | None]

# Of these a position's own is meant, even where no other position's is used.
_OF_THE_STATE = (dim.SPEED, dim.RATE)
_RANKS = {
    dim.MASS: Rank.MASS,
    dim.INERTIA: Rank.STIFFNESS,
    dim.STIFFNESS: Rank.STIFFNESS,
    dim.LENGTH: Rank.COORDINATE,
    dim.ANGLE: Rank.COORDINATE,
    dim.SPEED: Rank.RATE,
    dim.RATE: Rank.RATE,
    dim.ACCELERATION: Rank.ACCELERATION,
    dim.RATE**2: Rank.ACCELERATION,
}


class Letters:
    """Those that are `used` choose first. Any other is named when a figure asks for it."""

    def __init__(self, sheet: Worksheet, used: Collection[Symbol]) -> None:
        self.sheet, self.names = sheet, dict[Symbol, Name]()
        own = [name for name in sheet.variables if name in used and _wish(sheet.variables[name])]
        # T is the kinetic energy wherever that is used, and a tension then keeps its subscript.
        balances = (law for law in sheet.laws if law.method is Method.WORK_ENERGY and law.quoted)
        quotes_energies = any(law.residual.symbols <= set(used) for law in balances)
        if quotes_energies or any(_is_energy(sheet.variables[name], "T") for name in own):
            for name, variable in sheet.variables.items():
                if variable.letter == Letter("T") and variable.dimension == dim.FORCE:
                    sheet.change(Sum.of(name), letter=Letter("T", "c"))
        self._places: dict[Wish | None, set[Position | None]] = defaultdict(set)
        for variable in (sheet.variables[name] for name in own):
            self._places[_wish(variable)].add(_place(variable))
        is_twice = any(len(places - {None}) > 1 for places in self._places.values())
        self._is_numbered = is_twice or quotes_energies
        self._spoken_of = {_place(sheet.variables[name]) for name in own}
        known = [*sheet.positions, *sheet.poses]
        # A motion that is given outright may be worked without a word of its start.
        starts = [p for p in sheet.starts if _has_freedom(p) or sheet.events]
        spoken = [p for p in known if p in self._spoken_of or p in starts]
        self._numbers = {position: number for number, position in enumerate(spoken, 1)}
        self._with_numbers: set[Symbol] = set()
        self.numbered: set[Position] = set()  # those whose numbers have been printed
        mechanism = sheet.start.basis.mechanism
        self._authors = {_look(Name.of(s.name)) for s in (*mechanism.parameters,)}
        self._taken = set(self._authors)
        for name in sorted(own, key=lambda name: _turn_to_choose(sheet.variables[name])):
            if quotes_energies and _turn_to_choose(sheet.variables[name]):
                self._taken |= {_look(Name("T", str(number))) for number in self._numbers.values()}
            self.name(name)
        self.numbered.clear()

    def number(self, position: Position) -> int:
        self.numbered.add(position)
        return self._numbers.setdefault(position, len(self._numbers) + 1)

    def by_time(self, told: Collection[Position]) -> dict[float, int]:
        """The numbers of these positions and of the start. Of two at one time, the first counts."""
        shown = [own for own in self.sheet.positions if own in told or own is self.sheet.start]
        return {own.time: self._numbers[own] for own in reversed(shown) if own in self._numbers}

    def name(self, letter: Symbol) -> Name:
        variable = self.sheet.variables[letter]
        if (wish := _wish(variable)) is None:
            return Name.of(letter.name, Sum.of(letter))
        if letter not in self.names:
            self._places[wish].add(_place(variable))
            name = next(n for n in self._choices(variable, wish) if self._is_free(n, variable))
            self._taken.add(_look(name))
            if self._has_number(variable, wish):
                self._with_numbers.add(letter)
            self.names[letter] = name.meaning(Sum.of(letter))
        if (place := _place(variable)) and letter in self._with_numbers:
            self.numbered.add(place)
        return self.names[letter]

    def _has_number(self, variable: Variable, wish: Wish) -> bool:
        places = (self._places[wish] | {_place(variable)}) - {None}
        if _place(variable) not in self._numbers or variable.position is None:
            return False
        is_state = variable.dimension in _OF_THE_STATE or (
            variable.original in variable.position.basis.mechanism.coordinates
        )
        return len(places) > 1 or variable.numbered or (self._is_numbered and is_state)

    def _choices(self, variable: Variable, wish: Wish) -> Iterator[Name]:
        letter, accent = wish
        if (place := _place(variable)) and self._has_number(variable, wish):
            letter = marked(letter, str(self._numbers[place]))
        stem = letter.stem.rstrip("'")
        slopes = letter.stem.removeprefix(stem)
        name = Name(stem, letter.mark, slopes, accent=accent, prefix=letter.prefix)
        if place is variable.position:  # what is only supposed has a prime
            yield name
            original = variable.original
            is_primed = bool(self.sheet.events)  # as a velocity after an impact is
            if variable.letter and original is not None and not (is_primed or _is_hidden(original)):
                yield Name.of(original.name)
            if name.letter in ("omega", "alpha") and not name.sub:
                yield replace(name, sub="G")
            if name.letter == "T" and variable.dimension == dim.FORCE:
                yield replace(name, letter="F")
        yield from (replace(name, sup=slopes + "'" * primes) for primes in count(1))

    def _is_free(self, name: Name, variable: Variable) -> bool:
        if _look(name) in self._taken:
            return False
        if variable.letter is None:
            return True  # it is the mechanism's own
        mechanism = (variable.position or self.sheet.start).basis.mechanism
        others = (*mechanism.coordinates, *mechanism.inputs, TIME)
        return all(
            _look(name) != _look(Name.of(own.name)) or own == variable.original for own in others
        ) or (name.letter == TIME.name and variable.dimension == dim.DURATION)


def _has_freedom(position: Position) -> bool:
    mechanism = position.basis.mechanism
    return not set(mechanism.independent) <= set(mechanism.driven)


def _place(variable: Variable) -> Position | None:
    return variable.position and (variable.position.actual or variable.position)


def _is_energy(variable: Variable, stem: str) -> bool:
    return variable.dimension == dim.ENERGY and bool(
        variable.letter and variable.letter.stem == stem
    )


def _turn_to_choose(variable: Variable) -> int:
    """Kinetic energies, the mechanism's own symbols, and then the rest."""
    return 0 if _is_energy(variable, "T") else 1 if variable.letter is None else 2


def _wish(variable: Variable) -> Wish | None:
    """None for a parameter."""
    if variable.letter:
        name = Name.of(variable.letter.stem)
        stem = Letter(name.letter, str(name.sub), variable.letter.prefix)
        return marked(stem, variable.letter.mark), name.accent
    if variable.original is None:
        return None
    name = Name.of("u" if _is_hidden(variable.original) else variable.original.name)
    return Letter(name.letter, str(name.sub)), name.accent


def _is_hidden(name: Symbol) -> bool:
    return name.name.startswith("_")


def _look(name: Name) -> tuple[object, ...]:
    return name.letter, re.sub("[ ,]", "", str(name.sub)), name.sup, name.accent, name.prefix


class SheetNotation(Notation):
    """Letters that are `last` follow the numbers in a product."""

    def __init__(self, letters: Letters, last: Collection[Symbol] = ()) -> None:
        self.letters, self.last = letters, last
        super().__init__(letters.sheet.start.basis.mechanism)

    def name(self, atom: Expr) -> Name:
        if atom in self.letters.sheet.variables:
            return self.letters.name(atom)
        return super().name(atom)

    def _symbol_rank(self, name: Symbol) -> Rank:
        variable = self.letters.sheet.variables.get(name)
        if name in self.last:
            return Rank.TIME
        if variable and variable.dimension == dim.DURATION:
            return Rank.ACCELERATION if self.last else Rank.TIME
        if variable is None or name in self.system.parameters:
            return super()._symbol_rank(name)
        return _RANKS.get(variable.dimension, Rank.FORCE) if variable.dimension else Rank.CONSTANT

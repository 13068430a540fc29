"""Writes the sheet's letters, formulae and numbers, as steps that hold at the true values."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import Any

import sympy
from sympy import Expr, Symbol

from mechsolve.algebra.numeric import applied_function, evaluate
from mechsolve.algebra.sums import Monomial, Sum, inside, total
from mechsolve.analyses.short.laws import Position
from mechsolve.analyses.short.letters import Letters, SheetNotation
from mechsolve.analyses.short.sheet import FOOT, Worksheet, signed_letter
from mechsolve.document import mathematics as m
from mechsolve.document import numbers
from mechsolve.document.laws import LawPrinter
from mechsolve.document.mathematics import Math, Name, Number
from mechsolve.document.printer import Factors, unwrapped
from mechsolve.document.steps import Step
from mechsolve.document.words import Phrase
from mechsolve.model import dimensions as dim
from mechsolve.model.dimensions import Dimension
from mechsolve.model.quantities import Unit
from mechsolve.verify.steps import Domain

WAVES = (sympy.sin, sympy.cos, sympy.tan)


class Pen:
    def __init__(self, sheet: Worksheet, letters: Letters, tolerance: float) -> None:
        self.sheet, self.page, self.letters = sheet, sheet.page, letters
        self.tolerance, self.notation = tolerance, SheetNotation(letters)
        self.math, self.inline = _AsTyped(self.notation), _AsTyped(self.notation, inline=True)
        # What the reader has so far, and what the question at hand asks for.
        self.known = {name for name, own in sheet.variables.items() if own.stated}
        self.asked: set[Symbol] = set()
        self.figures: dict[Symbol, int] = {}  # where more are carried than usual
        self.formulae: dict[Symbol, Sum] = {}  # in symbols, what each known letter has come to
        self.kept_unit: tuple[Dimension, Unit] | None = None  # where the working needs no other
        self._shown: set[Hashable] = set()

    def is_new(self, thing: Hashable) -> bool:
        """True only the first time, for what is to be printed once."""
        is_new = thing not in self._shown
        self._shown.add(thing)
        return is_new

    # Steps.

    @property
    def values(self) -> dict[Symbol, float]:
        return {name: own.value for name, own in self.sheet.variables.items()}

    @property
    def there(self) -> Domain:
        return Domain.at(self.values, tolerance=2 * self.tolerance)

    def step(self, *members: Math | Sum, scale: float = 0.0, relations: str = "") -> Step:
        """A chain of equalities, without any member that repeats the one before it."""
        laid_out = [own if isinstance(own, Math) else self.formula(own) for own in members]
        kept = [own for k, own in enumerate(laid_out) if not k or own != laid_out[k - 1]]
        if relations or not kept[1:]:
            kept = laid_out
        return self.page.step(*kept, on=self.there, scale=scale, relations=list(relations))

    def alone(self, formula: Math, equals: Sum | float, scale: float = 0.0) -> Step:
        return self.page.alone(formula, equals, self.there, scale)

    def mention(self, formula: Sum) -> Step:
        return self.alone(self.inline.as_it_is(unwrapped(formula)), formula)

    def valued(self, letter: Symbol) -> Step:
        """letter = value."""
        return self.step(self.name(letter), self.value(letter))

    def worded(self, phrase: Phrase) -> Phrase:
        """With the sums and positions among its arguments written out."""
        return Phrase(phrase.key, **{key: self._word(own) for key, own in phrase.arguments})

    def _word(self, argument: Any) -> Any:
        match argument:
            case Sum():
                lone = argument.lone_symbol
                return self.mention(argument) if lone is None else self.name(lone)
            case Position():
                return self.number(argument)
            case Phrase():
                return self.worded(argument)
            case list() | tuple() if not hasattr(argument, "_fields"):
                return tuple(map(self._word, argument))
        return argument

    # Names and formulae.

    def name(self, letter: Symbol | Sum) -> Name:
        return self.notation.name(letter.expr if isinstance(letter, Sum) else letter)

    def number(self, position: Position) -> int:
        return self.letters.number(position)

    def formula(self, value: Sum, inline: bool = False) -> Math:
        return (self.inline if inline else self.math).as_it_is(unwrapped(value))

    def with_numbers(self, value: Sum, inline: bool = False) -> Math:
        """With what is known put in: in coherent units, or in symbols its formula."""
        if not self.sheet.has_numbers:
            return self.formula(value.subs(self.formulae), inline)
        known = (atom for atom in value.atoms if atom.free_symbols <= self.known)
        zeros = {atom for atom in known if not self.sheet.value(Sum.of(atom))}
        value = total(
            term for term in value if not any(p > 0 and a in zeros for a, p in _factors(term))
        )
        notation = SheetNotation(self.letters, value.symbols - self.known)
        printer = _WithNumbers(notation, inline, self._put_in, pen=self)
        return _opened(printer.as_it_is(unwrapped(value)))

    # Numbers.

    def coherent(self, letter: Symbol) -> Unit:
        """In which its number goes into a formula."""
        own, units = self.sheet.variables[letter], self.page.system.units
        if self.kept_unit and own.dimension == self.kept_unit[0]:
            return self.kept_unit[1]
        plain = units.coherent(own.dimension) if own.dimension else Unit("", 1)
        if own.unit and abs(own.unit.in_si / plain.in_si - 1) < 1e-9:
            return own.unit
        return numbers.RADIAN if self.is_angle(letter) else plain

    def is_angle(self, letter: Symbol) -> bool:
        own = self.sheet.variables[letter]
        unit = own.written.unit if own.written else own.unit
        return (
            own.dimension == dim.ANGLE
            and unit is not None
            and bool(unit.angles or unit.cycles or unit.text == "deg")
        )

    def rounded(self, letter: Symbol, unit: Unit, figures: int | None = None) -> Number:
        """A given value has all its figures, if they are few."""
        own = self.sheet.variables[letter]
        figures = figures or self.figures.get(letter, numbers.GIVEN)
        size = own.value / unit.in_si
        is_exact = float(f"{size:.{numbers.TYPED}g}") == float(f"{size:.10g}")
        if is_exact and (own.stated or float(f"{size:.5g}") == float(f"{size:.10g}")):
            return numbers.quantity(own.value, unit, max(figures, numbers.TYPED), trim=True)
        return numbers.quantity(own.value, unit, figures)

    def value(self, letter: Symbol) -> Number:
        """With its unit, and the figures that are carried on."""
        if self.sheet.variables[letter].unit is numbers.RADIAN:
            return self.rounded(letter, numbers.RADIAN)
        return self.rounded(
            letter, numbers.DEGREE if self.is_angle(letter) else self.coherent(letter)
        )

    def _put_in(self, atom: Expr) -> Number | None:
        if atom not in self.known:
            return None
        return replace(self.rounded(atom, self.coherent(atom)), unit="")

    def in_degrees(self, angle: Sum) -> Number:
        figures = max([numbers.GIVEN, *(self.figures.get(name, 0) for name in angle.symbols)])
        if (lone := angle.lone_symbol) is not None:
            return self.rounded(lone, numbers.DEGREE)
        return numbers.quantity(
            evaluate(angle, self.values), numbers.DEGREE, figures + 1, trim=True
        )


class _AsTyped(LawPrinter):
    """The numbers of a law of motion are in the page's unit of length."""

    def _product(self, term: Sum) -> Math:
        (monomial,) = term.terms
        if feet := dict(monomial).get(FOOT):
            return m.InUnits(self._product(term / Sum.of(FOOT) ** feet), scale=0.3048**feet)
        return super()._product(term)

    def _root(self, radicand: Sum) -> Math:
        return m.Root(self.whole(radicand)) if radicand.has([FOOT]) else super()._root(radicand)


@dataclass(frozen=True)
class _WithNumbers(_AsTyped):
    pen: Any = None

    def __call__(self, value: Sum | Expr, lead_positive: bool = True) -> Math:
        return self.as_it_is(Sum.of(value), lead_positive)

    def whole(self, value: Sum) -> Math:
        return self.as_it_is(unwrapped(value))

    def _function(self, atom: Expr, power: int) -> Math:
        if isinstance(atom, WAVES) and is_in_radians(atom):
            return super()._function(atom, power)
        if isinstance(atom, WAVES) and inside(atom).symbols <= self.pen.known:
            angle = self.pen.in_degrees(inside(atom))
            name, _ = applied_function(atom)
            return m.Call(name, m.Fence(angle) if angle.negative else angle, power)
        if isinstance(atom, WAVES) and all(map(self._is_an_angle, inside(atom))):
            in_degrees = replace(self, numbers=self._in_degrees)
            return _AsTyped._function(in_degrees, atom, power)
        return super()._function(atom, power)

    def _is_an_angle(self, term: Sum) -> bool:
        name = signed_letter(term)
        return name is not None and self.pen.is_angle(name)

    def _in_degrees(self, atom: Expr) -> Number | None:
        return self.pen.rounded(atom, numbers.DEGREE) if atom in self.pen.known else None

    def _factors(self, number: Math, factors: Factors) -> Math:
        """A lone coefficient needs no brackets: 1.215α."""
        product = super()._factors(number, factors)
        if not isinstance(product, m.Product):
            return product
        first, second, *others = product.factors
        if isinstance(first, m.Fence) and m.is_plain_number(first.content):
            follows = second.base if isinstance(second, m.Power) else second
            if isinstance(follows, Name | m.Call):
                return m.Product((first.content, second, *others), m.Join.NOTHING)
        return product


def _opened(formula: Math) -> Math:
    """A negative number needs no brackets where it stands first."""
    if type(formula) is m.Fence and isinstance(formula.content, Number):
        return formula.content
    if isinstance(formula, m.Terms) and formula.terms[0].sign == "+":
        first, *others = formula.terms
        return m.Terms((first._replace(size=_opened(first.size)), *others))
    return formula


def _factors(term: Sum) -> Monomial:
    return next(iter(term.terms))


def printed(number: Number) -> float:
    """What a reader takes it for, in SI."""
    return float(f"{number.digits}e{number.exponent or 0}") * number.scale


def is_in_radians(wave: Expr) -> bool:
    """An angle that is a product, as ωt is, is not turned into degrees."""
    return any(len(term.symbols) > 1 for term in inside(wave))


def outside_waves(formula: Sum) -> set[Symbol]:
    """Its letters, but for those that stand only in sines and cosines."""
    found: set[Symbol] = set()
    for atom in formula.atoms:
        if atom.is_Symbol:
            found.add(atom)
        elif not isinstance(atom, WAVES) or is_in_radians(atom):
            found.update(*(outside_waves(Sum.of(own)) for own in atom.args))
    return found

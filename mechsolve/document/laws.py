"""Lays out a law of motion with the decimals that its statement has."""

from mechsolve.algebra.sums import Sum
from mechsolve.document import numbers
from mechsolve.document.mathematics import Math
from mechsolve.document.printer import Printer
from mechsolve.model import dimensions as dim


class LawPrinter(Printer):
    """It writes 1.5t² and 0.8θ, but L/2, ½v² and 2mR²/5."""

    def _product(self, term: Sum) -> Math:
        ((monomial, number),) = term.terms.items()
        below, parameters = number.denominator, self.notation.system.parameters
        sizes = [parameters[name].dimension for name in term.symbols & parameters.keys()]
        has_mass = any(own and own.mass for own in sizes)
        is_plain = len(term.symbols) < 2 and all(own == dim.DURATION for own in sizes)
        is_half = number * 2 in (1, -1) and bool(monomial)
        is_typed = (below % 5 == 0 and not has_mass) or (is_plain and not is_half)
        is_simple = all(power > 0 and atom.free_symbols for atom, power in monomial)
        if below > 1 and 10**4 % below == 0 and is_typed and is_simple:
            factors = sorted(monomial, key=lambda factor: self.notation.factor_key(factor[0]))
            return self._factors(numbers.number(abs(float(number)), 12, trim=True), factors)
        return super()._product(term)

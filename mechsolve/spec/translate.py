"""What an expression's tree means: its value as a sum, and its dimension."""

import math
from collections.abc import Callable
from fractions import Fraction

import sympy

from mechsolve.algebra.functions import FUNCTIONS, Bracket
from mechsolve.algebra.numeric import UNDEFINED, evaluate
from mechsolve.algebra.sums import Sum, hold, inside, product, root, symbol, total
from mechsolve.algebra.trig import PI, cos, sin
from mechsolve.model import dimensions as dim
from mechsolve.model.dimensions import Dimension
from mechsolve.model.faults import Fault
from mechsolve.spec.expressions import Node

MAX_EXPONENT = 24
MAX_SIZE = 1e120
MAX_TERMS = 20_000


def to_sum(node: Node) -> Sum:
    """Sums inside products keep their brackets, so that they print as they were typed."""
    try:
        value = _convert(node)
        _check_size(value)
        if _terms(value) > MAX_TERMS:
            message = f"multiplied out, the expression has more than {MAX_TERMS} terms"
            raise Fault(message, "name its parts in [parameters]")
    except Fault:
        raise
    except UNDEFINED:
        hint = "look for a division by zero, or a root or logarithm of a negative number"
        raise Fault("the expression has no finite real value", hint) from None
    return value


def _check_size(value: Sum) -> None:
    sizes: list[float | Fraction] = [abs(Fraction(c)) for c in value.terms.values()]
    if not value.symbols:
        sizes.append(abs(evaluate(value, {})) or 1)
    if not all(1 / MAX_SIZE < size < MAX_SIZE for size in sizes):
        raise Fault("a number in the expression is out of range", "check its exponents")


def _terms(value: Sum) -> int:
    """At most so many, once its brackets are opened."""

    def raised(atom: sympy.Expr, power: int) -> int:
        inner = _terms(inside(atom)) if isinstance(atom, Bracket) else 1
        return math.comb(inner + abs(power) - 1, abs(power))

    return sum(math.prod(raised(*factor) for factor in monomial) for monomial in value.terms)


def _convert(node: Node) -> Sum:
    operands = [to_sum(operand) for operand in node.operands]
    match node.op:
        case "number":
            return Sum.of(node.number)
        case "name":
            return PI if node.name == "pi" else Sum.of(symbol(node.name))
        case "neg":
            return -operands[0]
        case "inverse":
            return operands[0] ** -1
        case "+":
            return total(operands)
        case "*":
            return product(map(hold, operands))
        case "^":
            return _power(*operands)
        case "sqrt":
            return _power(operands[0], Sum.of(sympy.S.Half))
        case "sin" | "cos":
            return (sin if node.op == "sin" else cos)(operands[0])
    return Sum.of(FUNCTIONS[node.op](*(operand.expr for operand in operands)))


def _power(base: Sum, exponent: Sum) -> Sum:
    too_large = Fault(f"an exponent is larger than {MAX_EXPONENT}", "check the powers")
    limit = MAX_EXPONENT if base.symbols else 100
    if not exponent.symbols and abs(evaluate(exponent, {})) > limit:
        raise too_large
    if (whole := exponent.number) is not None and whole.denominator == 1:
        value = hold(base) ** int(whole)
    elif whole is not None and whole.denominator == 2 and base.symbols:
        value = root(base) ** whole.numerator
    else:
        value = Sum.of(sympy.Pow(base.expr, exponent.expr))
    if any(abs(power) > MAX_EXPONENT for monomial in value.terms for _, power in monomial):
        raise too_large
    return value


def dimension_of(
    node: Node, lookup: Callable[[str], Dimension | None], loose: bool
) -> Dimension | None:
    """None fits anywhere. With `loose`, a literal factor takes whichever dimension is needed."""
    if not node.names():
        return None
    if node.op == "name":
        return lookup(node.name)
    found = [dimension_of(operand, lookup, loose) for operand in node.operands]
    match node.op:
        case "neg" | "abs":
            return found[0]
        case "sign" | "step":
            return dim.NUMBER
        case "+" | "min" | "max":
            return _alike(found)
        case "atan2":
            _alike(found)
            return dim.ANGLE
        case "inverse":
            return found[0] and found[0] ** -1
        case "sqrt":
            return found[0] and found[0] ** Fraction(1, 2)
        case "*":
            result = dim.NUMBER
            for operand, factor in zip(node.operands, found, strict=True):
                if factor is None and (loose or operand.names()):
                    return None
                result = result * (factor or dim.NUMBER)
            return result
        case "^":
            _pure(found[1], "an exponent")
            exponent = to_sum(node.operands[1]).number
            if exponent is None:
                return found[0] if found[0] == dim.NUMBER else None
            return found[0] and found[0] ** exponent
    # sin(t) has the unwritten factor 1.
    if not (loose and found[0] == dim.DURATION and node.operands[0].names() == ["t"]):
        _pure(found[0], f"the argument of {node.op}")
    return dim.NUMBER


def _alike(found: list[Dimension | None]) -> Dimension | None:
    known = list(dict.fromkeys(dimension for dimension in found if dimension is not None))
    if len(known) > 1:
        hint = "the terms of a sum must have one dimension; check the parameters' units"
        raise Fault(f"the dimensions differ: {known[0]} is added to {known[1]}", hint)
    return known[0] if known else None


def _pure(found: Dimension | None, what: str) -> None:
    if found not in (None, dim.NUMBER):
        raise Fault(f"{what} must have no dimension, but it is {found}", "check the units")

"""What an expression's tree means: its value as a sum."""

import math
from fractions import Fraction

import sympy

from mechsolve.algebra.functions import FUNCTIONS, Bracket, Magnitude, Sign
from mechsolve.algebra.numeric import UNDEFINED, evaluate
from mechsolve.algebra.sums import Sum, hold, inside, product, root, symbol, total
from mechsolve.algebra.trig import PI, cos, sin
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
            return _with_signs(product(map(hold, operands)))
        case "^":
            return _power(*operands)
        case "sqrt":
            return _power(operands[0], Sum.of(sympy.S.Half))
        case "sin" | "cos":
            return (sin if node.op == "sin" else cos)(operands[0])
    return Sum.of(FUNCTIONS[node.op](*(operand.expr for operand in operands)))


def _with_signs(value: Sum) -> Sum:
    """Books write v/|v| for sign(v), which unlike it has a value at rest."""
    for size in [atom for atom in value.atoms if isinstance(atom, Magnitude)]:
        for sense in (1, -1):
            other = value * size * Sign(size.args[0]) * sense / hold(inside(size) * sense)
            if size not in other.atoms and len(other.atoms) < len(value.atoms):
                value = other
                break
    return value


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

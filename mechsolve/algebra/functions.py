"""SymPy functions that stay as they are written.

SymPy's own Abs, sign, Heaviside and Max assume complex arguments and differentiate into
distributions. These are their real, piecewise counterparts.
"""

from typing import Any

import sympy


class Bracket(sympy.Function):
    """A sum kept in its brackets, as the extension is in k(x_2 - x_1)."""

    def fdiff(self, argindex: int = 1) -> sympy.Expr:
        return sympy.S.One


class Sign(sympy.Function):
    """The sign, with Sign(0) = 0."""

    @classmethod
    def eval(cls, x: sympy.Expr) -> Any:
        if x.is_number:
            return sympy.sign(x)
        return -cls(-x) if x.could_extract_minus_sign() else None

    def fdiff(self, argindex: int = 1) -> sympy.Expr:
        return sympy.S.Zero


class Step(sympy.Function):
    """The unit step, with Step(0) = 1."""

    @classmethod
    def eval(cls, x: sympy.Expr) -> Any:
        return sympy.Heaviside(x, 1) if x.is_comparable else None

    def fdiff(self, argindex: int = 1) -> sympy.Expr:
        return sympy.S.Zero


class Magnitude(sympy.Function):
    """The absolute value."""

    @classmethod
    def eval(cls, x: sympy.Expr) -> Any:
        if x.is_number:
            return abs(x)
        return cls(-x) if x.could_extract_minus_sign() else None

    def fdiff(self, argindex: int = 1) -> sympy.Expr:
        return Sign(self.args[0])


class Larger(sympy.Function):
    """The larger of two values."""

    @classmethod
    def eval(cls, x: sympy.Expr, y: sympy.Expr) -> Any:
        return max(x, y) if x.is_comparable and y.is_comparable else None

    def fdiff(self, argindex: int = 1) -> sympy.Expr:
        first_wins = Step(self.args[0] - self.args[1])
        return first_wins if argindex == 1 else 1 - first_wins


class Smaller(sympy.Function):
    """The smaller of two values."""

    @classmethod
    def eval(cls, x: sympy.Expr, y: sympy.Expr) -> Any:
        return min(x, y) if x.is_comparable and y.is_comparable else None

    def fdiff(self, argindex: int = 1) -> sympy.Expr:
        first_wins = Step(self.args[1] - self.args[0])
        return first_wins if argindex == 1 else 1 - first_wins


class LogCosh(sympy.Function):
    """ln cosh x, the integral of tanh. It is one function because cosh alone soon overflows."""

    @classmethod
    def eval(cls, x: sympy.Expr) -> Any:
        return sympy.S.Zero if x == 0 else None

    def fdiff(self, argindex: int = 1) -> sympy.Expr:
        return sympy.tanh(self.args[0])


# The functions of the problem file's syntax, by their names there. `sqrt` is a power.
FUNCTIONS: dict[str, Any] = {
    name: getattr(sympy, name)
    for name in "sin cos tan asin acos atan atan2 exp log sinh cosh tanh".split()  # noqa: SIM905
} | {"abs": Magnitude, "sign": Sign, "step": Step, "max": Larger, "min": Smaller}

FUNCTION_NAMES: dict[Any, str] = {function: name for name, function in FUNCTIONS.items()}


def plain_sympy(expression: sympy.Expr) -> sympy.Expr:
    """The same expression in SymPy's own functions, for its solvers and integrator."""
    for ours, theirs in (
        (Bracket, lambda x: x),
        (LogCosh, lambda x: sympy.log(sympy.cosh(x))),
        (Magnitude, sympy.Abs),
        (Sign, sympy.sign),
        (Step, lambda x: sympy.Heaviside(x, 1)),
        (Larger, sympy.Max),
        (Smaller, sympy.Min),
    ):
        expression = expression.replace(ours, theirs)
    return expression


def our_sympy(expression: sympy.Expr) -> sympy.Expr:
    """The inverse of `plain_sympy`."""
    for theirs, ours in (
        (sympy.Abs, Magnitude),
        (sympy.sign, Sign),
        (sympy.Heaviside, lambda x, *_: Step(x)),
        (sympy.Max, Larger),
        (sympy.Min, Smaller),
    ):
        expression = expression.replace(theirs, ours)
    return expression

"""Numbers from sums: one value at a time, or through a generated function."""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any

import sympy
from sympy import Expr, Symbol

from mechsolve.algebra.functions import FUNCTION_NAMES, Bracket, LogCosh
from mechsolve.algebra.sums import Sum, is_root, sort_key
from mechsolve.numerics.overflow import WIDE, as_floats, generated_function

# What evaluation raises outside a function's domain.
UNDEFINED = (ZeroDivisionError, ValueError, OverflowError)


@cache
def _functions(library: Any) -> dict[str, Any]:
    own = {
        "abs": abs,
        "max": max,
        "min": min,
        "sign": lambda x: int(x > 0) - int(x < 0),
        "step": lambda x: int(x >= 0),
        "same": lambda x: x,
        "logcosh": lambda x: abs(x) + library.log1p(library.expm1(-2 * abs(x)) / 2),
        "pow": math.pow if library is math else library.power,
        "pi": lambda: +library.pi,
        "e": lambda: +library.e,
    }
    names = {*FUNCTION_NAMES.values(), "sqrt"} - own.keys()
    return own | {name: getattr(library, name) for name in names}


def applied_function(atom: Expr) -> tuple[str, list[Sum]]:
    """The name of the function that an atom applies, and its arguments."""
    arguments = [Sum.of(argument) for argument in atom.args]
    if is_root(atom):
        return "sqrt", arguments[:1]
    special = {Bracket: "same", sympy.Pow: "pow", LogCosh: "logcosh"}
    special |= {type(sympy.pi): "pi", type(sympy.E): "e"}
    return special.get(type(atom)) or FUNCTION_NAMES[type(atom)], arguments


def evaluate(value: Sum, values: Mapping[Symbol, Any], library: Any = math) -> Any:
    """The value in floating point, or in high precision if the library is mpmath."""
    return sum(term_values(value, values, library), 0.0)


def term_values(value: Sum, values: Mapping[Symbol, Any], library: Any = math) -> list[Any]:
    functions, real = _functions(library), float if library is math else library.mpf
    try:
        return _terms(value, values, functions, real)
    except OverflowError:
        return as_floats(_terms(value, values, functions | WIDE, real))


def _terms(
    value: Sum, values: Mapping[Symbol, Any], functions: Mapping[str, Any], real: Any
) -> list[Any]:
    known = {}
    for atom in value.atoms:
        if atom.is_Symbol:
            known[atom] = values[atom]
        else:
            name, arguments = applied_function(atom)
            known[atom] = functions[name](
                *(sum(_terms(argument, values, functions, real), 0.0) for argument in arguments)
            )
    # Sorted, so that rounding does not depend on the order of a set.
    terms = [
        math.prod(sorted((known[a] ** p for a, p in m), key=abs))
        * real(c.numerator)
        / c.denominator
        for m, c in value.terms.items()
    ]
    return sorted(terms, key=abs)


def compile_sums(
    outputs: Sequence[Sum],
    arguments: Sequence[Symbol],
    constants: Mapping[Symbol, float],
    definitions: Mapping[Symbol, Sum],
) -> Callable[..., list[float]]:
    """A function from the arguments to the outputs, computing each atom once.

    Its source holds only generated names and numbers, never a name from the problem file.
    """
    names = {argument: f"a{index}" for index, argument in enumerate(arguments)}
    lines: list[str] = []

    def name_of(atom: Expr) -> str:
        if atom not in names:
            if not atom.is_Symbol:
                function, inner = applied_function(atom)
                code = f"{function}({', '.join(map(source, inner))})"
            elif atom in constants:
                code = repr(float(constants[atom]))
            else:
                code = source(definitions[atom])
            names[atom] = f"v{len(lines)}"
            lines.append(f"    {names[atom]} = {code}")
        return names[atom]

    def source(value: Sum) -> str:
        for atom in sorted(value.atoms, key=sort_key):
            name_of(atom)
        terms = sorted(
            "*".join(
                [repr(float(c)), *sorted(names[a] + (f"**{p}" if p != 1 else "") for a, p in m)]
            )
            for m, c in value.terms.items()
        )
        # A long chain of additions would exhaust the compiler's recursion limit.
        return f"sum([{', '.join(terms)}])" if len(terms) > 50 else " + ".join(terms) or "0.0"

    results = ", ".join(map(source, outputs))
    header = f"def generated({', '.join(names[argument] for argument in arguments)}):"
    return generated_function([header, *lines, f"    return [{results}]"], _functions(math))

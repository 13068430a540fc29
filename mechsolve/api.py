"""The Python interface: a problem's verified equations as SymPy expressions."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import sympy

from mechsolve.algebra.functions import plain_sympy
from mechsolve.algebra.rates import TIME, with_rates
from mechsolve.algebra.sums import Sum
from mechsolve.model.products import Equations
from mechsolve.pipeline.check import check_file, crashed
from mechsolve.pipeline.outcome import Outcome, Status

__all__ = ["InternalError", "Problem", "ProblemError", "load"]


class ProblemError(Exception):
    """The problem was not solved. The message is what the command would print."""


class InternalError(ProblemError):
    """The fault is in mechsolve itself, and not in the file."""


@dataclass(frozen=True)
class Problem:
    equations: dict[str, sympy.Eq]
    coordinates: list[sympy.Expr]
    definitions: dict[sympy.Expr, sympy.Expr]
    values: dict[sympy.Symbol, float]
    results: dict[str, Any]


def load(file: str | PathLike[str]) -> Problem:
    """Derives and verifies the problem in a file, as `mechsolve check` does."""
    outcome = check_file(Path(file))
    if outcome.status:
        raise _error(outcome)
    if outcome.equations is None:
        return Problem({}, [], {}, {}, outcome.results)
    try:
        return _in_sympy(outcome.equations(), outcome.results)
    except Exception as error:
        raise _error(crashed(outcome.file, error)) from error


def _error(outcome: Outcome) -> ProblemError:
    kind = InternalError if outcome.status == Status.INTERNAL_ERROR else ProblemError
    return kind("\n".join(map(str, outcome.diagnostics)))


def _in_sympy(found: Equations, results: dict[str, Any]) -> Problem:
    system, t = found.system, sympy.Symbol("t")
    functions = {TIME: t} | {name: sympy.Function(name.name)(t) for name in system.inputs}
    for q in system.coordinates:
        for order, name in enumerate(with_rates([q])):
            functions[name] = sympy.Function(q.name)(t).diff(t, order)

    def plain(value: Sum) -> sympy.Expr:
        names = {s: functions.get(s, sympy.Symbol(s.name)) for s in value.symbols}
        return plain_sympy(value.expr).xreplace(names)

    rows = {n: sympy.Eq(plain(r.lhs), plain(r.rhs), evaluate=False) for n, r in found.rows.items()}
    defined = {name: given.definition for name, given in system.inputs.items()}
    defined |= {n: p.definition for n, p in system.parameters.items() if p.definition is not None}
    defined |= found.definitions
    return Problem(
        rows,
        [functions[q] for q in found.coordinates],
        {plain(Sum.of(name)): plain(system.expanded(value)) for name, value in defined.items()},
        {sympy.Symbol(name.name): value for name, value in system.values.items()},
        results,
    )

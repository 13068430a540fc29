"""Finds a file's unknowns. The file is read again for each trial, so all its rules still hold."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
from sympy import Symbol

from mechsolve.analyses.analysis import Work
from mechsolve.analyses.catalogue import route_of
from mechsolve.model import dimensions as dim
from mechsolve.model.faults import Fault
from mechsolve.model.mechanism import Mechanism
from mechsolve.model.problem import Problem, RouteName
from mechsolve.model.unknowns import Equals, Finding
from mechsolve.pipeline.kinds import KINDS, read_problem
from mechsolve.spec.diagnostics import BadInput
from mechsolve.spec.expressions import canonical
from mechsolve.spec.kinds import problem_kind
from mechsolve.spec.source import Source
from mechsolve.spec.unknowns import read_guess
from mechsolve.verify.results import Unchecked

# Of a mass that may cancel, in kg. They lie far apart, since a contact may stick for all near ones.
_MASSES = (1.37, 2.3, 1.1e-3, 1.9e3)


def with_unknowns_found(source: Source, earlier: Work[Any] | None = None) -> Source:
    """If the source has values for them, those are of nearly the same problem, and are near."""
    keys = [key for key in ("unknowns", "conditions") if key in source.data]
    if not keys and not _may_cancel(source):
        return source
    if problem_kind(source, list(KINDS)) != "mechanism":
        if not keys:
            return source
        hint = "an arm or a truss has no questions to make conditions of; give the value"
        raise Fault("unknowns are found only for planar mechanisms", hint, (keys[0],))
    problem = _first_reading(source)
    if problem.system.has_numbers:
        return _in_numbers(source, problem, earlier)
    return _without_mass(source, problem, earlier) or _in_symbols(source, problem)


def _first_reading(source: Source) -> Problem:
    """A guess may be a value that cannot be, such as a link too short to reach."""
    try:
        return read_problem(source)[0]
    except BadInput:
        table = source.data.get("unknowns")
        for factor in (10, 0.1, 100, 0.01, 1e3, 1e-3) if isinstance(table, dict) else ():
            with suppress(BadInput, Fault):
                findings = {
                    canonical(name): Finding((read_guess(raw)[1] or 1) * factor)
                    for name, raw in source.data["unknowns"].items()
                }
                return read_problem(replace(source, findings=source.findings | findings))[0]
        raise


def _mechanism(problem: Problem) -> Mechanism:
    assert isinstance(problem.system, Mechanism)
    return problem.system


def _having(source: Source, findings: Mapping[Symbol, Finding]) -> Source:
    named = {name.name: own for name, own in findings.items()}
    return replace(source, findings=source.findings | named)


def _in_numbers(source: Source, problem: Problem, earlier: Work[Any] | None) -> Source:
    mechanism = _mechanism(problem)
    if not mechanism.unknowns:
        return source
    equations = (own for own in mechanism.conditions if isinstance(own, Equals))
    if not source.turns_stops and any(own.turned(mechanism) is not own for own in equations):
        turned = replace(source, turns_stops=True)
        with suppress(Fault):
            found = _searched(turned, _mechanism(_first_reading(turned)), earlier)
            if not any(own.is_limit for own in found.findings.values()):
                return found
            source = replace(found, turns_stops=False)  # it only just fails to get there
    return _searched(source, mechanism, earlier)


def _searched(source: Source, mechanism: Mechanism, earlier: Work[Any] | None) -> Source:
    from mechsolve.analyses.unknowns.search import Search
    from mechsolve.analyses.unknowns.trials import Trials

    def pose(values: Mapping[Symbol, float]) -> Problem:
        try:
            return read_problem(_having(source, {s: Finding(x) for s, x in values.items()}))[0]
        except BadInput as error:
            raise Fault(error.diagnostics[0].message, error.diagnostics[0].hint) from None

    known = [source.findings.get(name.name) for name in mechanism.unknowns]
    near = tuple(own.number or 0.0 for own in known if own)
    trials = Trials(mechanism, pose, earlier and earlier.solution)
    return _having(source, Search(trials, near or None).findings())


def _in_symbols(source: Source, problem: Problem) -> Source:
    if not _mechanism(problem).unknowns:
        return source
    from mechsolve.analyses.questions.what_if import WhatIf
    from mechsolve.analyses.unknowns.in_symbols import formulae

    if problem.route is not RouteName.TREE:
        message = "with closed loops, unknowns are found only numerically"
        raise Fault(message, "give every symbol a value", ("unknowns",))
    solution, checks = route_of(problem.route).solve(problem)
    with suppress(Unchecked):
        if solution:
            return _having(source, formulae(WhatIf(problem, solution, checks)))
    return source  # the check fails again, and is reported then


# A mass that the problem does not give, since no answer depends on it.


def _may_cancel(source: Source) -> bool:
    symbols = source.data.get("symbols")
    is_one = isinstance(symbols, str) or (isinstance(symbols, list) and len(symbols) == 1)
    return is_one and bool(source.data.keys() & {"find", "parts"})


def _without_mass(source: Source, problem: Problem, earlier: Work[Any] | None) -> Source | None:
    mechanism = _mechanism(problem)
    names = [name for name in mechanism.signs.symbols if name not in mechanism.unknowns]
    names = [name for name in names if name not in mechanism.static]
    asked = {own.name for own in mechanism.questions} | set(map(str, mechanism.unknowns))
    if not (len(names) == 1 and problem.is_short and mechanism.values):
        return None
    own = mechanism.parameters[names[0]]
    is_mass = own.dimension == dim.MASS or (own.meaning or ("", ""))[1] == "weight"
    if not is_mass or any(key not in asked for key, _ in mechanism.answers.values()):
        return None
    tried: list[tuple[Source, list[complex]]] = []
    for mass in _MASSES:
        trial = _having(
            tried[0][0] if tried else source, {names[0]: Finding(mass, dimension=own.dimension)}
        )
        try:
            trial = _in_numbers(trial, _first_reading(trial), earlier)
            tried.append((trial, _numbers(read_problem(trial)[0])))
        except (Fault, BadInput, Unchecked):
            return None
        first, last = tried[0][1], tried[-1][1]
        if not np.allclose(first, last, rtol=1e-6, atol=1e-11):
            return None
    return tried[0][0]


def _numbers(problem: Problem) -> list[complex]:
    """The answers, and the unknowns."""
    from mechsolve.analyses.questions.what_if import WhatIf
    from mechsolve.analyses.unknowns.residuals import Residuals

    mechanism = _mechanism(problem)
    solution, checks = route_of(problem.route).solve(problem)
    if solution is None:
        raise Unchecked
    number = Residuals(WhatIf(problem, solution, checks)).number
    return [*map(number, mechanism.questions), *(mechanism.values[s] for s in mechanism.unknowns)]

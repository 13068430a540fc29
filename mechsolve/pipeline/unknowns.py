"""Finds a file's unknowns. The file is read again for each trial, so all its rules still hold."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from sympy import Symbol

from mechsolve.analyses.analysis import Work
from mechsolve.model.faults import Fault
from mechsolve.model.mechanism import Mechanism
from mechsolve.model.problem import Problem
from mechsolve.model.unknowns import Finding
from mechsolve.pipeline.kinds import KINDS, read_problem
from mechsolve.spec.diagnostics import BadInput
from mechsolve.spec.expressions import canonical
from mechsolve.spec.kinds import problem_kind
from mechsolve.spec.source import Source
from mechsolve.spec.unknowns import read_guess


def with_unknowns_found(source: Source, earlier: Work[Any] | None = None) -> Source:
    """If the source has values for them, those are of nearly the same problem, and are near."""
    if "unknowns" not in source.data and "conditions" not in source.data:
        return source
    if problem_kind(source, list(KINDS)) != "mechanism":
        key = "unknowns" if "unknowns" in source.data else "conditions"
        hint = "an arm or a truss has no questions to make conditions of; give the value"
        raise Fault("unknowns are found only for planar mechanisms", hint, (key,))
    from mechsolve.analyses.unknowns.search import Search
    from mechsolve.analyses.unknowns.trials import Trials

    mechanism = _first_reading(source).system
    assert isinstance(mechanism, Mechanism)
    if not mechanism.unknowns:
        return source
    if not mechanism.has_numbers:
        raise Fault("unknowns need numbers", "give every symbol a value", ("unknowns",))

    def pose(values: Mapping[Symbol, float]) -> Problem:
        findings = {name.name: Finding(value) for name, value in values.items()}
        try:
            return read_problem(replace(source, findings=findings))[0]
        except BadInput as error:
            raise Fault(error.diagnostics[0].message, error.diagnostics[0].hint) from None

    near = tuple(own.number or 0.0 for own in source.findings.values())
    trials = Trials(mechanism, pose, earlier and earlier.solution)
    found = Search(trials, near or None).findings()
    return replace(source, findings={name.name: own for name, own in found.items()})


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
                return read_problem(replace(source, findings=findings))[0]
        raise

"""Reads each kind of file into a problem, and chooses its route."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from mechsolve.model.faults import Fault
from mechsolve.model.mechanism import Mechanism
from mechsolve.model.problem import Problem, RouteName
from mechsolve.model.questions import has_symbols
from mechsolve.model.size import is_numeric
from mechsolve.model.system import System
from mechsolve.spec.diagnostics import Diagnostic
from mechsolve.spec.kinds import problem_kind
from mechsolve.spec.schema import Schema
from mechsolve.spec.source import Source

Reading = tuple[Problem, list[Diagnostic]]  # with the warnings about its file

# Each reader is imported only if a file needs it.


def _mechanism(source: Source, original: System | None) -> Reading:
    from mechsolve.simulate.orientation import oriented, oriented_as, with_cords_measured
    from mechsolve.spec.mechanism import read_mechanism

    mechanism, warnings = read_mechanism(source)
    if mechanism.instant:
        from mechsolve.simulate.instant.start import started

        mechanism = started(with_cords_measured(mechanism))
    if mechanism.events:
        from mechsolve.derive.events.arrivals import with_arrivals

        mechanism = with_arrivals(mechanism)
    if isinstance(original, Mechanism):
        mechanism = oriented_as(original, mechanism)
    else:
        mechanism = oriented(mechanism)
    route = RouteName.LINKAGE if mechanism.has_loops else RouteName.TREE
    if is_numeric(mechanism):
        route = RouteName.PARTITIONED
    for given in mechanism.given if route is not RouteName.TREE else ():
        if given.coordinate in mechanism.followed:
            message = "in a linkage or a large mechanism, a motion must have a formula in t"
            hint = f"give {given.coordinate} or one of its rates as a function of time"
            source.refuse([Fault(message, hint, given.path)])
    return Problem(route, mechanism, mechanism.find), warnings


def _mechanism_keys() -> Schema:
    from mechsolve.spec.mechanism_schema import mechanism_keys

    return mechanism_keys()


def _manipulator(source: Source, original: System | None) -> Reading:
    from mechsolve.analyses.arms.analysis import readers, words
    from mechsolve.spec.arms.manipulator import read_manipulator

    arm, warnings = read_manipulator(source, readers(), words())
    return Problem(RouteName.ARM, arm, arm.find), warnings


def _manipulator_keys() -> Schema:
    from mechsolve.analyses.arms.analysis import readers, words
    from mechsolve.spec.arms.schema import manipulator_keys

    return manipulator_keys(readers(), words())


def _structure(source: Source, original: System | None) -> Reading:
    from mechsolve.spec.trusses.structure import read_structure

    structure, warnings = read_structure(source)
    answers = structure.answers.values()
    if original and not any(key.startswith("sizing.") and has_symbols(own) for key, own in answers):
        structure = replace(structure, sizing=None)  # it is slow, and no formula needs it
    return Problem(RouteName.TRUSS, structure), warnings


def _structure_keys() -> Schema:
    from mechsolve.spec.trusses.schema import structure_keys

    return structure_keys()


class Kind(NamedTuple):
    read: Callable[[Source, System | None], Reading]
    keys: Callable[[], Schema]  # its own top-level keys, and any `definitions`


KINDS = {
    "mechanism": Kind(_mechanism, _mechanism_keys),
    "manipulator": Kind(_manipulator, _manipulator_keys),
    "structure": Kind(_structure, _structure_keys),
}


def read_problem(source: Source, original: System | None = None) -> Reading:
    """`original` is what the file says, where it is read again with other values for marking."""
    return KINDS[problem_kind(source, list(KINDS))].read(source, original)

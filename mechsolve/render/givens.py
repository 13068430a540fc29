"""Which parameters a statement gives. Students see it, so the rest are defined in the solution."""

import re
from collections.abc import Iterable
from dataclasses import replace

from sympy import Symbol

from mechsolve.algebra.sums import Sum
from mechsolve.model.mechanism import Mechanism
from mechsolve.model.quantities import Parameter
from mechsolve.model.questions import Question
from mechsolve.model.system import System
from mechsolve.render.document import Rendered, Section, template
from mechsolve.render.sheet import Sheet
from mechsolve.render.tex import numbers
from mechsolve.render.tex.display import Line


def given_parameters(system: System) -> dict[Symbol, Parameter]:
    """Without a derived one that is asked for, or that only names a step of the solution."""
    derived = _derived(system)
    asked = {name for name in derived if _is_asked(system, name)}
    # The value of 2ω gives ω away, and so does that of ω where 2ω is asked for.
    related = _sources(system, asked) | {s for s in derived if _sources(system, [s]) & asked}
    return {
        name: replace(own, value=None) if name in related and name in derived else own
        for name, own in system.parameters.items()
        if name not in derived or (own.needed and name not in asked)
    }


def with_definitions(page: Sheet, rendered: Rendered) -> Rendered:
    """What the statement has kept back, after it in the solution, and in a key that uses it."""
    system, given = page.system, given_parameters(page.system)
    lines = {
        name: _line(page, name, definition)
        for name, definition in _derived(system).items()
        if given.get(name) != system.parameters[name]
    }
    if not lines:
        return rendered
    statement, *working = rendered.sections
    section = Section("definitions", template("sections/definitions", lines=[*lines.values()]))
    key = rendered.key
    if any(name not in given and _undefined(line.left, key) for name, line in lines.items()):
        key += f"\n{section.tex}"
    return replace(rendered, sections=[statement, section, *working], key=key)


def _line(page: Sheet, name: Symbol, definition: Sum) -> Line:
    own, right = page.system.parameters[name], page.math(definition)
    if own.value is not None:
        unit = page.system.units.telling(own) if own.unit else page.unit(own.dimension)
        right += "=" + numbers.quantity(own.value, unit)
    return Line(page.tex(name), right)


def _undefined(symbol: str, tex: str) -> bool:
    return symbol in tex and not re.search(re.escape(symbol) + r"[\s&]*=", tex)


def _derived(system: System) -> dict[Symbol, Sum]:
    return {
        name: own.definition
        for name, own in system.parameters.items()
        if own.definition is not None and not own.made_up
    }


def _is_asked(system: System, name: Symbol) -> bool:
    """By itself, as in omega_n/(2*pi), or by its formula."""
    find = system.find if isinstance(system, Mechanism) else None
    subjects = (q.subject for q in find or () if isinstance(q, Question))
    formula = system.expanded(Sum.of(name)).opened()
    return any(
        subject.symbols == {name}
        or (len(subject.symbols) > 1 and system.expanded(subject).opened() == formula)
        for subject in subjects
        if isinstance(subject, Sum)
    )


def _sources(system: System, names: Iterable[Symbol]) -> set[Symbol]:
    """All that these are derived from."""
    formulae = (system.parameters[name].definition for name in names)
    direct = {name for formula in formulae if formula is not None for name in formula.symbols}
    return direct | _sources(system, direct) if direct else set()

"""Which parameters a statement gives. Students see it, so the rest are defined in the solution."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from sympy import Symbol

from mechsolve.algebra.sums import Sum
from mechsolve.analyses.page import Page
from mechsolve.document import numbers
from mechsolve.document.mathematics import Name
from mechsolve.document.pages import View, names_in, steps_in
from mechsolve.document.steps import Step
from mechsolve.model.mechanism import Mechanism
from mechsolve.model.quantities import Parameter
from mechsolve.model.questions import Question
from mechsolve.model.system import System

SECTION = "definitions"


@dataclass(frozen=True)
class DefinitionsView(View):
    template = "sections/definitions"

    definitions: list[Step]
    unstated: list[Name]  # those that the statement does not even name

    def is_needed_by(self, key: Sequence[View]) -> bool:
        """Whether the key uses such a name without saying what it is."""
        defined = {step.members[0] for step in steps_in(key) if step.relations[:1] == ("=",)}
        return not (names_in(key) - defined).isdisjoint(self.unstated)


def view(page: Page) -> DefinitionsView | None:
    """What the statement has kept back. It follows the statement, and a key that uses it."""
    system, given = page.system, given_parameters(page.system)
    kept = {s: own for s, own in _derived(system).items() if given.get(s) != system.parameters[s]}
    if not kept:
        return None
    return DefinitionsView(
        [_definition(page, name, formula) for name, formula in kept.items()],
        [page.name(name) for name in kept if name not in given],
    )


def given_parameters(system: System) -> dict[Symbol, Parameter]:
    """Without a derived one that is asked for, or that only names a step of the solution."""
    derived = _derived(system)
    asked = {name for name in derived if _is_asked(system, name)}
    # The value of 2ω gives ω away, and so does that of ω where 2ω is asked for.
    related = _sources(system, asked) | {s for s in derived if _sources(system, [s]) & asked}
    unknown = _unstated(system)
    hidden = {s for s in derived if s in related or _sources(system, [s]) & unknown}
    return {
        name: replace(own, value=None) if name in hidden else own
        for name, own in system.parameters.items()
        if name not in unknown and (name not in derived or (own.needed and name not in asked))
    }


def _definition(page: Page, name: Symbol, formula: Sum) -> Step:
    own, members = page.system.parameters[name], [page.name(name), page.math(formula)]
    if own.value is None:
        return page.step(*members, on=page.unconstrained)
    unit = page.system.units.telling(own) if own.unit else page.unit(own.dimension)
    return page.step(*members, numbers.quantity(own.value, unit), on=page.given)


def _derived(system: System) -> dict[Symbol, Sum]:
    return {
        name: own.definition
        for name, own in system.parameters.items()
        if own.definition is not None and not (own.made_up and own.needed)
        if name not in _unstated(system)
    }


def _unstated(system: System) -> frozenset[Symbol]:
    return system.unstated if isinstance(system, Mechanism) else frozenset()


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

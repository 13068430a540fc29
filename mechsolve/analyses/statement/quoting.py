"""The author's words, with the given values that they quote: {m}, or {=m} for the value alone."""

from collections.abc import Mapping

from sympy import Symbol

from mechsolve.algebra.sums import symbol
from mechsolve.analyses.page import Page
from mechsolve.analyses.statement import givens
from mechsolve.analyses.statement.definitions import given_parameters
from mechsolve.document.mathematics import Name, Number
from mechsolve.document.steps import Step
from mechsolve.document.words import Prose
from mechsolve.model.faults import Fault, KeyPath
from mechsolve.model.mechanism import Mechanism
from mechsolve.model.motion import GivenMotion
from mechsolve.model.prose import quotations
from mechsolve.model.questions import Setting
from mechsolve.model.system import System
from mechsolve.spec.expressions import canonical


def quoted(page: Page, text: str | None, path: KeyPath = ("statement",)) -> Prose:
    """A name whose value the student must not see is printed as its letter alone."""
    quotes: dict[str, Step | Name] = {}
    for whole, alone, word in quotations(text or ""):
        name = symbol(canonical(word))
        if not _is_named(page.system, name):
            continue
        step = as_given(page, name)
        if step is not None:
            quotes[whole] = step.member(1) if alone else step
        elif alone:
            message = f'"{word}" has no value that the problem gives, so none can be quoted'
            raise Fault(message, f"write {{{word}}} for its letter", path)
        else:
            quotes[whole] = page.name(name)
    return Prose(text or "", tuple(quotes.items()))


def quoted_names(system: System) -> set[Symbol]:
    """Those of the statement and of the parts."""
    return {name for name, _ in _quoted(system)}


def without_letters(system: System) -> set[Symbol]:
    """Those that are quoted only by their values."""
    return quoted_names(system) - {name for name, alone in _quoted(system) if not alone}


def _quoted(system: System) -> list[tuple[Symbol, bool]]:
    texts = [system.statement or ""]
    if isinstance(system, Mechanism):
        texts += [part.text for part in system.parts]
    found = (own for text in texts for own in quotations(text))
    return [(symbol(canonical(word)), bool(alone)) for _, alone, word in found]


def evident(mechanism: Mechanism) -> set[Symbol]:
    """Values and laws that only repeat parameters, whose meaning the statement has told."""
    values = {name: setting.value for name, setting in mechanism.initial.items()}
    values |= {name: own.value for name, own in at_instant(mechanism).items()}
    values |= {own.name: own.law for own in mechanism.given}
    derived = ((name, own.definition) for name, own in mechanism.parameters.items())
    values |= {name: formula for name, formula in derived if formula is not None}
    told = quoted_names(mechanism) | mechanism.unknowns.keys() | mechanism.gravity.symbols
    found: set[Symbol] = set()
    while (
        new := {s for s, own in values.items() if own.symbols and own.symbols <= told | found}
        - found
    ):
        found |= new
    return found


def at_instant(system: System) -> Mapping[Symbol, Setting]:
    return system.instant.stated if isinstance(system, Mechanism) and system.instant else {}


def _given_motion(system: System, name: Symbol) -> GivenMotion | None:
    stated = system.given if isinstance(system, Mechanism) else ()
    return next((own for own in stated if own.name == name and not own.implied), None)


def _has_stated_law(mechanism: Mechanism, name: Symbol) -> bool:
    """And not one that has been integrated, which may be the answer."""
    is_found = any(own.coordinate == name for own in mechanism.given)
    is_held = mechanism.instant is not None and name in mechanism.instant.held
    return name in mechanism.motion and not (is_found or is_held)


def _is_named(system: System, name: Symbol) -> bool:
    if name in system.parameters:
        return not system.parameters[name].made_up
    if _given_motion(system, name) or name in at_instant(system):
        return True
    if isinstance(system, Mechanism) and name in system.initial:
        return not system.initial[name].implied
    if isinstance(system, Mechanism) and _has_stated_law(system, name):
        return True
    return name in system.inputs


def as_given(page: Page, name: Symbol) -> Step | None:
    """The letter and its value as it was typed, or else its formula."""
    system = page.system
    if name in system.inputs:
        return givens.law(page, name, system.inputs[name].definition).step
    if name in at_instant(system):
        return givens.setting(page, name, at_instant(system)[name]).part(0, 2)
    if given := _given_motion(system, name):
        return givens.motion(page, given).step
    if isinstance(system, Mechanism) and _has_stated_law(system, name):
        return givens.law(page, name, system.motion[name]).step
    if isinstance(system, Mechanism) and name in system.initial:
        return givens.setting(page, name, system.initial[name]).part(0, 2)
    own = given_parameters(system).get(name)
    if own is None or (own.value is None and own.definition is None):
        return None
    step = givens.parameter(page, name, own).step
    typed = next((member for member in step.members if isinstance(member, Number)), None)
    if typed is None or own.definition is None:
        return step.part(0, 2)
    return page.step(page.name(name), step.members[-1], on=page.given)

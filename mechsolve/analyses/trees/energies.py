"""The kinetic and potential energies, term by term."""

from mechsolve.algebra.sums import hold
from mechsolve.analyses.trees.page import TreePage
from mechsolve.derive.lagrange.equations import Energy
from mechsolve.document.mathematics import Fence, Name, Noted, Term, signed
from mechsolve.document.steps import Step
from mechsolve.document.words import Phrase
from mechsolve.model.mechanism import Body


def energy(page: TreePage, name: Name, terms: tuple[Energy, ...], label: str) -> Step | None:
    """Where there are several terms, a note under each says whose it is."""
    parts = []
    for term in terms:
        value = hold(term.value) if term.kind == "weight" else term.value
        size = -value if value.negative else value
        bare = len(size) == 1 or (len(terms) == 1 and not value.negative)
        formula = page.math(size) if bare else Fence(page.math(size))
        noted = Noted(formula, _note(page, term, terms)) if terms[1:] else formula
        parts.append(Term("-" if value.negative else "+", noted))
    return page.step(name, signed(parts), label=label) if terms else None


def _note(page: TreePage, term: Energy, terms: tuple[Energy, ...]) -> Phrase:
    if not isinstance(term.source, Body):
        return page.element(term.source)
    several = sum(other.source is term.source for other in terms) > 1
    return Phrase("energies.note", body=page.noun(term.source), kind=term.kind, several=several)

"""The page of a later stage: the problem's own, with that stage's coordinates and forces."""

from typing import Any

from mechsolve.analyses.mechanism_page import MechanismPage
from mechsolve.analyses.trees.page import TreePage
from mechsolve.derive.derivation import Derivation
from mechsolve.document.mathematics import Name
from mechsolve.model.fields import Place
from mechsolve.model.mechanism import Mechanism
from mechsolve.model.naming import authors_letters
from mechsolve.simulate.dynamics import Dynamics
from mechsolve.simulate.stages import Stage
from mechsolve.verify.solution import Solution


def _letter(whole: MechanismPage, mechanism: Mechanism, place: Place) -> Name | None:
    """A point that an event has marked, such as the edge of a step, gets a letter of its own."""
    known = whole.mechanism.shape(place.body).points
    marked = [own for own in mechanism.shape(place.body).points if own not in known]
    if place.point not in marked:
        return whole.letter(place)
    taken = {own.name for own in authors_letters(whole.mechanism).values()}
    free = [own for own in "CDEQSUWZ" if own not in taken]
    return next((Name(own) for own in free[marked.index(place.point) :]), None)


class _Derived(TreePage):
    def __init__(self, whole: MechanismPage, derivation: Derivation) -> None:
        super().__init__(Solution(derivation), whole.checks, whole.number, ())
        self.whole = whole

    def letter(self, place: Place) -> Name | None:
        return _letter(self.whole, self.mechanism, place)


class _InNumbers(MechanismPage):
    def __init__(self, whole: MechanismPage, mechanism: Mechanism) -> None:
        super().__init__(mechanism, whole.checks, whole.number, ())
        self.whole, self.mechanism = whole, mechanism

    def letter(self, place: Place) -> Name | None:
        return _letter(self.whole, self.mechanism, place)

    def turns(self, body: str) -> bool:
        return self.whole.turns(body)


def contacts_page(whole: MechanismPage, stage: Any) -> MechanismPage:
    """Of the mechanism by which a stage lists its contacts, which an event may have changed."""
    return _InNumbers(whole, stage.releases.mechanism) if stage.past else whole


def page_of(
    whole: MechanismPage, stage: Stage, derivation: Derivation | None = None
) -> MechanismPage:
    """`derivation` is for a stage that the engine moves, but whose equations are printed."""
    if isinstance(stage.dynamics, Dynamics):
        derivation = stage.dynamics.derivation
    if derivation:
        return _Derived(whole, derivation)
    return _InNumbers(whole, stage.dynamics.mechanism)

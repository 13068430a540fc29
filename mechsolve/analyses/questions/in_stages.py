"""The bases of a motion's later stages. A force that has let go is zero there."""

from functools import cached_property
from typing import Any

from mechsolve.algebra.rates import with_rates
from mechsolve.algebra.sums import ZERO, Sum
from mechsolve.algebra.vectors import Vec
from mechsolve.analyses.questions.basis import Absent, Basis
from mechsolve.analyses.questions.by_hand import Working
from mechsolve.analyses.questions.events_in_symbols import InSymbols
from mechsolve.analyses.questions.in_numbers import NumericBasis
from mechsolve.analyses.questions.on_trees import TreeBasis
from mechsolve.analyses.questions.solver import Found
from mechsolve.model.asked import Friction, LeastMu, Normal, PowerLost, Tension, Value
from mechsolve.model.asked.base import Quantity
from mechsolve.model.asked.interfaces import Observed
from mechsolve.model.contacts import Hold, OneSided
from mechsolve.model.faults import Fault
from mechsolve.model.joints import Pin
from mechsolve.simulate.endings import letting_go
from mechsolve.simulate.letting_go import ContactStage


class LaterBasis(Basis):
    stage: ContactStage

    @property
    def dynamics(self) -> Any:
        return self.stage.dynamics

    @cached_property
    def start(self) -> Any:
        return self.stage.first_instant()

    def released(self, quantity: Quantity) -> OneSided | None:
        bodies = self.stage.releases.mechanism.bodies
        for contact in self.stage.freed:
            kinds: tuple[type, ...] = (
                (Tension, Normal, Friction, PowerLost)
                if isinstance(contact.subject, int)
                else (Tension,)
            )
            if isinstance(contact.subject, str) and not isinstance(
                bodies[contact.subject].joint, Pin
            ):
                kinds = (
                    (Normal, Friction, LeastMu)
                    if contact.hold is Hold.SURFACE
                    else (Friction, LeastMu)
                )
            if isinstance(quantity, kinds) and quantity.subject == contact.name:
                return contact
        return None

    def formula(self, quantity: Quantity) -> Sum | Vec:
        if isinstance(quantity, Value):
            self.require(quantity.subject)
        contact = self.released(quantity)
        if contact and isinstance(quantity, LeastMu):
            raise self._after(contact, "it then needs no friction")
        return ZERO if contact or self._is_gone(quantity) else super().formula(quantity)

    def second_opinion(self, quantity: Quantity, seen: Observed) -> float | complex:
        is_none = self.released(quantity) or self._is_gone(quantity)
        return 0.0 if is_none else super().second_opinion(quantity, seen)

    def _is_gone(self, quantity: Quantity) -> bool:
        """Whether it is the force in something that an event has taken away."""
        gone = (name for event, _ in self.stage.past for name in (*event.release, *event.stop))
        there = [own.name for own in self.mechanism.forces]
        there += [own.name for own in self.mechanism.constraints]
        is_gone = quantity.subject in gone and quantity.subject not in there
        return isinstance(quantity, Tension) and is_gone

    def require(self, formula: Sum) -> None:
        super().require(formula)
        whole = self.whole.mechanism
        for name in sorted(formula.symbols & (whole.variables - self.mechanism.variables), key=str):
            q = next(q for q in whole.coordinates if name in with_rates([q]))
            owner = whole.owners[q].name if q in whole.owners else None
            contact = next((own for own in self.stage.freed if own.subject == owner), None)
            if self.stage.past and not contact:
                event = self.stage.past[-1][0].name
                hint = "ask for a quantity of the body, such as its velocity; or `before` the event"
                raise Absent(f'after "{event}", {q} has no value', hint)
            raise self._after(contact or next(iter(self.stage.freed)), f"{q} then has no value")

    def _after(self, contact: OneSided, consequence: str) -> Fault:
        when = f"{letting_go(contact)} at t = {self.stage.freed[contact]:.4g} s"
        hint = "ask about an earlier moment or a time; or if it is held, give it two_sided = true"
        return Fault(f"{when}, and {consequence}", hint)


class LaterTree(LaterBasis, TreeBasis):
    """It gives formulae of the parameters only if its start is known in them."""

    def __init__(self, whole: Basis, stage: ContactStage) -> None:
        derivation, self.in_symbols = stage.dynamics.derivation, None
        if not (whole.has_numbers or stage.second):
            self.in_symbols = InSymbols.of(whole, stage)
            stage, derivation = self.in_symbols.stage, self.in_symbols.derivation
        super().__init__(derivation, stage.dynamics.mechanism.values, None)
        self.whole, self.stage = whole, stage

    def working(self, found: Found) -> Working | None:  # type: ignore[override]
        if self.in_symbols:
            return self.in_symbols.working(found.question)
        return super().working(found) if self.stage.is_exact else None


class LaterInNumbers(LaterBasis, NumericBasis):
    def __init__(self, whole: Basis, stage: ContactStage) -> None:
        super().__init__(stage.engine, None)
        self.whole, self.stage = whole, stage


def later_basis(whole: Basis, stage: ContactStage) -> Basis:
    return (LaterInNumbers if stage.engine else LaterTree)(whole, stage)

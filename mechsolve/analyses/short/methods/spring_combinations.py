"""The equivalent stiffness of springs in series and in parallel."""

from mechsolve.analyses.short.laws import Law
from mechsolve.analyses.short.sheet import Worksheet
from mechsolve.document.words import Phrase


def offer(sheet: Worksheet) -> None:
    mechanism = sheet.start.basis.mechanism
    for force in mechanism.forces:
        combination = getattr(force, "combination", None)
        for group in combination.groups if combination else ():
            formula = mechanism.parameters[group.stiffness.expr].definition
            assert formula is not None
            reason = Phrase("masses.springs", arrangement=group.arrangement.value)
            sheet.offer(Law(group.stiffness, formula, reason=reason, cost=0.3))

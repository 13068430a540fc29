"""The conditions for contact, in a problem whose symbols leave them open."""

from dataclasses import dataclass

from mechsolve.algebra.sums import ZERO, Sum
from mechsolve.analyses.stages.holders import Holder, force_name, holder
from mechsolve.analyses.trees.page import TreePage
from mechsolve.derive.derivation import Derivation
from mechsolve.document.pages import View
from mechsolve.document.steps import Step
from mechsolve.model.contacts import OneSided
from mechsolve.simulate.contact_forces import formulae


@dataclass(frozen=True)
class Condition:
    holder: Holder
    pressing: Step | None  # N = ... ≥ 0
    upright: list[Step]  # that the shares of N at the ends of a base are not negative


@dataclass(frozen=True)
class Conditions(View):
    template = "sections/contact"

    conditions: list[Condition]


def open_forces(derivation: Derivation) -> dict[OneSided, dict[int, Sum]]:
    """Of each contact's `formulae`, by its place there, those that might be negative."""
    mechanism, found = derivation.mechanism, {}
    for contact in () if mechanism.has_numbers else mechanism.one_sided:
        forces = map(derivation.newton_euler.closed, formulae(derivation, contact))
        own = {k: f for k, f in enumerate(forces) if mechanism.signs.of(f) not in (0, 1)}
        if own:
            found[contact] = own
    return found


def view(page: TreePage) -> Conditions:
    derivation, found = page.derivation, []
    for contact, forces in open_forces(derivation).items():
        shown = {k: page.math(derivation.finished(force)) for k, force in forces.items()}
        signs = {k: page.equation(shown[k], ZERO, forces[k], relation="≥") for k in forces}
        pressing = signs.pop(0, None)
        if pressing:
            name = force_name(page, derivation, contact).meaning(forces[0])
            pressing = page.step(name, shown[0]).continued(pressing)
        found.append(Condition(holder(page, contact), pressing, list(signs.values())))
    return Conditions(found)

"""Confirms the unknowns: the forward problem, by the second method, must meet the conditions."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Any

from mechsolve.analyses.analysis import Analysis, Work
from mechsolve.analyses.mechanism_page import MechanismPage
from mechsolve.document import numbers
from mechsolve.document.pages import View
from mechsolve.document.steps import Step
from mechsolve.model.mechanism import Mechanism
from mechsolve.verify.results import Result
from mechsolve.verify.steps import Domain


class Unknowns(Analysis[Any, MechanismPage]):
    def run(self, work: Work[Any]) -> Iterable[Result]:
        assert isinstance(work.problem.system, Mechanism)
        if not work.problem.system.unknowns:
            return ()
        from mechsolve.analyses.unknowns.confirmation import confirmed

        return confirmed(work)


@dataclass(frozen=True)
class FoundView(View):
    template = "sections/unknowns"

    values: list[Step]
    others: list[Step]
    has_numbers: bool


class Found(Analysis[Any, MechanismPage]):
    """In a full solution, whose working uses the values from its first line on."""

    name = "unknowns"

    @property
    def words(self) -> tuple[str, ...]:
        return ()

    def by_default(self, work: Work[Any]) -> bool:
        return False

    def accompanies(self, work: Work[Any], chosen: Collection[str]) -> bool:
        assert isinstance(work.problem.system, Mechanism)
        return bool(work.problem.system.unknowns) and not work.problem.is_short

    def view(self, page: MechanismPage, work: Work[Any]) -> View:
        values = []
        for name, own in page.mechanism.unknowns.items():
            if (formula := own.finding.formula) is not None:
                values.append(page.step(page.name(name), formula, on=page.unconstrained))
            else:
                number = numbers.quantity(page.mechanism.values[name], own.unit)
                values.append(page.step(page.name(name), number, on=page.given))
        return FoundView(values, other_solutions(page), page.mechanism.has_numbers)

    def key(self, page: MechanismPage, work: Work[Any], view: Any) -> View | None:
        return view


def other_solutions(page: MechanismPage) -> list[Step]:
    found = []
    for name, own in page.mechanism.unknowns.items():
        for value in (x * own.unit.in_si for x in own.finding.others):
            there = Domain.at(page.mechanism.values | {name: value})
            found.append(page.step(page.name(name), numbers.quantity(value, own.unit), on=there))
    return found

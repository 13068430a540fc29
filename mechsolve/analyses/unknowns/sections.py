"""Confirms the unknowns: the forward problem, by the second method, must meet the conditions."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from mechsolve.analyses.analysis import Analysis, Work
from mechsolve.analyses.mechanism_page import MechanismPage
from mechsolve.model.mechanism import Mechanism
from mechsolve.verify.results import Result


class Unknowns(Analysis[Any, MechanismPage]):
    def run(self, work: Work[Any]) -> Iterable[Result]:
        assert isinstance(work.problem.system, Mechanism)
        if not work.problem.system.unknowns:
            return ()
        from mechsolve.analyses.unknowns.confirmation import confirmed

        return confirmed(work)

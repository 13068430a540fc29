"""The paragraph that says how a mechanism's solution was checked, from the checks that ran."""

import math
from dataclasses import dataclass, field

from mechsolve.algebra.zero import NEGLIGIBLE, SAMPLES
from mechsolve.analyses.mechanism_page import MechanismPage
from mechsolve.document.pages import View
from mechsolve.document.words import Reference
from mechsolve.verify.checks import Level


@dataclass(frozen=True)
class CrossCheckView(View):
    template = "sections/cross-check"

    levels: dict[str, Level]  # of each check that ran and passed, by its name
    answers: bool  # whether some of them found the answers to questions again
    sections: list[str]
    sampled_digits: int
    sampled_states: int
    # The rest is for a route to fill in.
    numeric_digits: int = 0
    numeric_states: int = 0
    loops: int = 0
    has_reactions: bool = False
    has_drives: bool = False
    lagrange: list[Reference] = field(default_factory=list)
    newton_euler: list[Reference] = field(default_factory=list)


def view(page: MechanismPage) -> CrossCheckView:
    levels = {check.name: check.level for check in page.checks if check.passed}
    return CrossCheckView(
        levels=levels,
        answers=any(name.startswith("question ") for name in levels),
        sections=list(page.sections),
        sampled_digits=digits(NEGLIGIBLE),
        sampled_states=SAMPLES,
    )


def digits(tolerance: float) -> int:
    """To how many two numbers agree, if they differ by no more than this share."""
    return math.floor(1e-9 - math.log10(tolerance))

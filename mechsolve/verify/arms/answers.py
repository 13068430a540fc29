"""Compares the author's formulae with an arm's, and says which terms are wrong."""

import math
from collections.abc import Iterator
from functools import partial

from mechsolve.algebra.sums import Sum
from mechsolve.algebra.syntax import to_syntax
from mechsolve.model.faults import Fault
from mechsolve.model.manipulator import Manipulator
from mechsolve.verify.arms.terms import Remark, agrees, in_authors_names, remarks
from mechsolve.verify.marking import complaints
from mechsolve.verify.results import Scalar, Value

MOST_TERMS_SHOWN = 20


def nearest(arm: Manipulator, key: str, readings: list[Value]) -> Value:
    """Of the things that an answer could mean, the one that it fits best."""
    answers = [answer for own, answer in arm.answers.values() if own == key]

    def faults(right: Value) -> float:
        try:
            return sum(len(complaints(own, right, key, partial(compare, arm))) for own in answers)
        except Fault:
            return math.inf

    return min(readings, key=faults) if readings[1:] else readings[0]


def compare(arm: Manipulator, claim: Sum, right: Scalar, key: str) -> Iterator[str]:
    assert right.formula is not None
    if not agrees(arm, claim, right):
        yield f"{key} = {to_syntax(in_authors_names(arm, right.formula))}"
        faults = [_said(r, right) for r in remarks(arm, claim, right) if r.kind != "right"]
        yield from faults[:MOST_TERMS_SHOWN]
        if more := len(faults[MOST_TERMS_SHOWN:]):
            yield f"and {more} more"


def _said(remark: Remark, right: Scalar) -> str:
    given, wanted = to_syntax(remark.given), to_syntax(remark.wanted)
    if remark.kind == "impossible":
        return f"impossible: {given} is {remark.dimension}, not {right.dimension}"
    if remark.kind in ("missing", "extra"):
        return f"{remark.kind}: {given if remark.given else wanted}"
    return f"{remark.kind}: {given} should be {wanted}"

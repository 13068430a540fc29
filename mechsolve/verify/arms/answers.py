"""Checks the author's answers about an arm, and says which terms of a wrong one are wrong."""

import math
from collections.abc import Iterator, Mapping
from functools import partial
from itertools import permutations

from mechsolve.algebra.sums import Sum, exact
from mechsolve.algebra.syntax import to_syntax
from mechsolve.model.faults import Fault, suggestion
from mechsolve.model.manipulator import Manipulator
from mechsolve.model.questions import Answer, Claim
from mechsolve.verify.answers import Mark, judge, judge_number, judge_value
from mechsolve.verify.arms.terms import Remark, agrees, in_authors_names, remarks
from mechsolve.verify.truths import Right, Truth

MOST_TERMS_SHOWN = 20
_UNORDERED = ("singular.", "isotropic.")


def mark_answers(arm: Manipulator, known: Mapping[str, Right]) -> list[Mark]:
    marks = []
    for path, (key, answer) in arm.answers.items():
        try:
            if key not in known:
                hint = suggestion(key, known, "the keys here are " + ", ".join(known))
                raise Fault(f'there is no result named "{key}" to check', hint)
            marks.append(Mark(path, "\n".join(_judge(arm, answer, known[key], key)) or None))
        except Fault as fault:
            raise Fault(fault.message, fault.hint, ("answers", *path)) from None
    return marks


def nearest(arm: Manipulator, key: str, readings: list[Right]) -> Right:
    """Of the things that an answer could mean, the one that it fits best."""
    answers = [answer for own, answer in arm.answers.values() if own == key]

    def faults(right: Right) -> float:
        try:
            return sum(len(_judge(arm, answer, right, key)) for answer in answers)
        except Fault:
            return math.inf

    return min(readings, key=faults) if readings[1:] else readings[0]


def _judge(arm: Manipulator, answer: Answer, right: Right, key: str) -> list[str]:
    orders: list[Right] = [right]
    if isinstance(right, list) and key.startswith(_UNORDERED):
        orders = [list(order) for order in permutations(right)]
    return min((list(judge(partial(_one, arm), answer, order, key)) for order in orders), key=len)


def _one(arm: Manipulator, answer: Claim, right: Truth, key: str) -> Iterator[str]:
    if answer.formula is not None:
        return _formula(arm, answer.formula, right, key)
    # Where the result is only a formula, a bare number is one too.
    if None in answer.readings and right.number is None and right.formula is not None:
        return _formula(arm, exact(answer.readings[None][0]), right, key)
    return judge_number(answer, right, key)


def _formula(arm: Manipulator, claim: Sum, right: Truth, key: str) -> Iterator[str]:
    if right.refute is not None:
        yield from (f"{key}: {why}" for why in filter(None, [right.refute(claim)]))
    elif right.formula is not None:
        if not agrees(arm, claim, right):
            yield f"{key} = {to_syntax(in_authors_names(arm, right.formula))}"
            faults = [_said(r, right) for r in remarks(arm, claim, right) if r.kind != "right"]
            yield from faults[:MOST_TERMS_SHOWN]
            if more := len(faults[MOST_TERMS_SHOWN:]):
                yield f"and {more} more"
    else:
        yield from judge_value(claim, right, key)


def _said(remark: Remark, right: Truth) -> str:
    given, wanted = to_syntax(remark.given), to_syntax(remark.wanted)
    if remark.kind == "impossible":
        return f"impossible: {given} is {remark.dimension}, not {right.dimension}"
    if remark.kind in ("missing", "extra"):
        return f"{remark.kind}: {given if remark.given else wanted}"
    return f"{remark.kind}: {given} should be {wanted}"

"""The record of one check."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from mechsolve.algebra.sums import Sum, total
from mechsolve.algebra.syntax import to_syntax
from mechsolve.algebra.tidy import tidy
from mechsolve.algebra.zero import Sampler, Verdict, normal_form, zero_test

TERMS_SHOWN = 12


@dataclass(frozen=True)
class Check:
    name: str
    level: str  # exact, sampled or numeric
    passed: bool
    detail: str = ""  # what went wrong


def vanishes(name: str, differences: Iterable[tuple[str, Sum]], sampler: Sampler) -> Check:
    """That each difference is zero. Its label says what differs, if it is not."""
    level, details = "exact", []
    for label, difference in differences:
        verdict = zero_test(difference, sampler)
        if verdict is Verdict.SAMPLED:
            level = "sampled"
        elif verdict is Verdict.NONZERO:
            terms = sorted(tidy(normal_form(difference)), key=repr)
            more = f" and {len(terms) - TERMS_SHOWN} more terms" * (len(terms) > TERMS_SHOWN)
            details.append(f"{label} is {to_syntax(total(terms[:TERMS_SHOWN]))}{more}")
    return Check(name, level, not details, "\n".join(details))


def worst(errors: Iterable[float]) -> float:
    """The largest. It is NaN, which fails every check, if one is NaN or there are none."""
    found = list(errors)
    return math.nan if not found or any(map(math.isnan, found)) else float(max(found))


def close(name: str, error: float, allowed: float, what: str) -> Check:
    passed = bool(error <= allowed)
    if math.isnan(error):
        return Check(name, "numeric", False, "nothing could be compared, or a value is undefined")
    detail = "" if passed else f"{what} by {error:.3g}, where {allowed:.3g} is allowed"
    return Check(name, "numeric", passed, detail)

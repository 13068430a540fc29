"""The record of one check, and the ways to make one. What compared nothing, or met NaN, fails."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from mechsolve.algebra.sums import Sum, total
from mechsolve.algebra.syntax import to_syntax
from mechsolve.algebra.tidy import tidy
from mechsolve.algebra.zero import Sampler, Verdict, normal_form, zero_test

TERMS_SHOWN = 12
_NOTHING = "nothing could be compared, or a value is undefined"


class Level(StrEnum):
    EXACT = "exact"  # proved by algebra
    SAMPLED = "sampled"  # to many digits, at random states
    NUMERIC = "numeric"  # in floating point, within a tolerance


@dataclass(frozen=True)
class Check:
    name: str
    level: Level
    passed: bool
    detail: str = ""  # what went wrong


def failed(name: str, detail: str) -> Check:
    return Check(name, Level.NUMERIC, False, detail)


def holds(name: str, level: Level, complaints: Iterable[str | None]) -> Check:
    """From one entry for each comparison: what is wrong with it, or None."""
    made = list(complaints)
    wrong = list(filter(None, made)) if made else [_NOTHING]
    return Check(name, level, not wrong, "\n".join(wrong))


def vanishes(name: str, differences: Iterable[tuple[str, Sum]], sampler: Sampler) -> Check:
    """That each difference is zero. Its label says what differs, if it is not."""
    tested = [(label, value, zero_test(value, sampler)) for label, value in differences]
    sampled = any(verdict is Verdict.SAMPLED for _, _, verdict in tested)
    complaints = (
        f"{label} is {_first_terms(value)}" if verdict is Verdict.NONZERO else None
        for label, value, verdict in tested
    )
    return holds(name, Level.SAMPLED if sampled else Level.EXACT, complaints)


def vanishes_if_any(
    name: str, differences: Iterable[tuple[str, Sum]], sampler: Sampler
) -> list[Check]:
    """For working that a problem may not have. Where there is none, no check is claimed."""
    found = list(differences)
    return [vanishes(name, found, sampler)] if found else []


def _first_terms(value: Sum) -> str:
    terms = sorted(tidy(normal_form(value)), key=repr)
    more = f" and {len(terms) - TERMS_SHOWN} more terms" if terms[TERMS_SHOWN:] else ""
    return to_syntax(total(terms[:TERMS_SHOWN])) + more


def worst(errors: Iterable[float]) -> float:
    """The largest. It is NaN, which fails every check, if one is NaN or there are none."""
    found = list(errors)
    return math.nan if not found or any(map(math.isnan, found)) else float(max(found))


def close(name: str, error: float, allowed: float, what: str) -> Check:
    """Take the error of several comparisons with `worst`, since `max` drops a NaN."""
    if math.isnan(error) or not math.isfinite(allowed):
        return failed(name, _NOTHING)
    complaint = f"{what} by {error:.3g}, where {allowed:.3g} is allowed"
    return holds(name, Level.NUMERIC, [None if error <= allowed else complaint])

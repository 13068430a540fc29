"""The gate on printed mathematics: a `Step` is made only here, and only if it is true."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice, pairwise, tee

import numpy as np

from mechsolve.algebra.numeric import UNDEFINED
from mechsolve.document.mathematics import Math, Meaning
from mechsolve.document.plain import plain
from mechsolve.document.steps import FalseStep, Step
from mechsolve.verify.reading import Misprint, Point, Reading, meant, read

# Of the size of the terms: far above rounding, and far below what three figures show.
TOLERANCE = 1e-8
ROUGHLY = 5e-3  # what ≈ allows
POINTS = 3  # a sign or a factor that is wrong shows at any one of them, unless by accident


class Domain:
    """Where a step is claimed: at these values of the symbols, and so closely."""

    def __init__(self, points: Iterable[Point], tolerance: float = TOLERANCE) -> None:
        self._points, self.tolerance = iter(points), tolerance

    def __iter__(self) -> Iterator[Point]:
        self._points, copy = tee(self._points)
        return copy

    @staticmethod
    def at(*points: Point, tolerance: float = TOLERANCE) -> "Domain":
        return Domain(points, tolerance)


def chain(
    members: Sequence[Math], on: Domain, relations: Sequence[str] = (), scale: float = 0.0
) -> Step:
    """That the members are equal, or stand in the given relations, wherever it is claimed.

    `scale` is the size below which a value counts as rounding, where no term of it shows that.
    """
    if len(members) < 2:
        raise FalseStep("a step with one member compares nothing")
    step = Step(tuple(members), tuple(relations or ["="] * (len(members) - 1)))

    def complaint(point: Point) -> str | None:
        readings = pairwise(read(member, point) for member in members)
        for index, (pair, relation) in enumerate(zip(readings, step.relations, strict=True), 1):
            if not _holds(*pair, relation, on.tolerance, scale):
                return (
                    f"members {index} and {index + 1} are {_shown(pair[0])} and {_shown(pair[1])}"
                )
        return None

    return _audited(step, on, complaint)


def alone(formula: Math, equals: Meaning, on: Domain, scale: float = 0.0) -> Step:
    """That a formula or a number, which is printed with no left side, has a checked value."""

    def complaint(point: Point) -> str | None:
        printed, right = read(formula, point), meant(equals, point)
        if _holds(printed, right, "=", on.tolerance, scale):
            return None
        return f"it is {_shown(printed)}, and should be {_shown(right)}"

    return _audited(Step((formula,)), on, complaint)


def restating(
    left: Math, relation: str, right: Math, residual: Meaning, on: Domain, factor: Meaning = 1
) -> Step:
    """An equation or a condition that holds only on the motion, or only for some values.

    Its left side less its right must be `factor` times a `residual` that has been checked.
    """

    def complaint(point: Point) -> str | None:
        first, second = read(left, point), read(right, point)
        checked, multiple = meant(residual, point), meant(factor, point).value
        if not multiple or (relation not in "=≈≠" and multiple < 0):
            return f"it is multiplied by {multiple:.6g}"
        printed = Reading(first.value - second.value, first.size + second.size)
        wanted = Reading(checked.value * multiple, checked.size * abs(multiple))
        if _holds(printed, wanted, "=", on.tolerance, 0.0):
            return None
        return f"its sides differ by {_shown(printed)}, and should by {_shown(wanted)}"

    return _audited(Step((left, right), (relation,)), on, complaint)


def _audited(step: Step, on: Domain, complaint: Callable[[Point], str | None]) -> Step:
    def verdicts() -> Iterator[str | None]:
        for point in on:
            try:
                yield complaint(point)
            except Misprint as misprint:
                yield str(misprint)
            except UNDEFINED:
                continue  # outside the domain of a root or a quotient

    with np.errstate(all="ignore"):
        found = list(islice(verdicts(), POINTS)) or ["it has no value at any state that was tried"]
    for cause in filter(None, found):
        raise FalseStep(f"{plain(step)}\n{cause}")
    return step


def _holds(first: Reading, second: Reading, relation: str, tolerance: float, scale: float) -> bool:
    """Written so that NaN and infinity fail."""
    if np.shape(first.value) != np.shape(second.value) and first.size and second.size:
        return False
    size = max(first.size, second.size, scale)
    gap, slack = np.subtract(first.value, second.value), tolerance * size
    if not (math.isfinite(size) and np.isfinite(gap).all()):
        return False
    match relation:
        case "=":
            return bool(np.all(abs(gap) <= slack))
        case "≈":
            return bool(np.all(abs(gap) <= ROUGHLY * size))
        case "≠":
            return bool(np.any(abs(gap) > slack))
        case "<" | ">":
            return bool(np.all(gap < 0 if relation == "<" else gap > 0))
        case "≤" | "≥":
            return bool(np.all(gap <= slack if relation == "≤" else gap >= -slack))
    raise ValueError(f"{relation} is no relation")


def _shown(reading: Reading) -> str:
    return " ".join(np.array2string(np.asarray(reading.value), precision=8, threshold=40).split())

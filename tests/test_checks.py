"""A check that compared nothing, or met NaN, fails."""

import math

import mpmath
import pytest

from mechsolve.algebra.sums import ZERO, Sum, symbol
from mechsolve.verify.arms.gate import agree, identical
from mechsolve.verify.checks import Level, close, holds, vanishes, worst

X = symbol("x")


def undefined():
    return iter([{X: mpmath.nan}] * 50)


@pytest.mark.parametrize(
    "check",
    [
        holds("a", Level.EXACT, []),
        vanishes("a", [], undefined),
        vanishes("a", [("x", Sum.of(X))], undefined),
        close("a", worst([]), 1, "it differs"),
        close("a", worst([0.0, math.nan, 0.0]), 1, "it differs"),
        close("a", 0, math.inf, "it differs"),
        identical("a", []),
        agree("a", [([], [])], "they"),
        agree("a", [([1], [1]), ([1], [math.nan])], "they"),
    ],
)
def test_it_fails_and_says_why(check):
    assert not check.passed and check.detail


def test_a_comparison_that_holds_passes():
    assert vanishes("a", [("0", ZERO)], undefined).passed
    assert close("a", worst([0.0, 0.5]), 1, "it differs").passed
    assert agree("a", [([], []), ([1], [1])], "they").passed

"""Every rewriting keeps the value, and the zero test tells the truth."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mechsolve.algebra.linear import elimination_steps
from mechsolve.algebra.numeric import compile_sums, evaluate
from mechsolve.algebra.sums import Sum, hold, symbol
from mechsolve.algebra.syntax import to_syntax
from mechsolve.algebra.tidy import compact, simplest, tidy
from mechsolve.algebra.zero import Verdict, normal_form, zero_test
from mechsolve.spec.expressions import parse
from mechsolve.spec.translate import to_sum

POINT = {symbol(name): number for name, number in zip("abxy", (1.3, 0.7, 0.4, -1.1), strict=True)}
LEAVES = ["a", "b", "x", "2", "1/3", "sin(x)", "cos(x)", "sin(x - y)", "cos(y)", "cos(2*x)"]
LEAVES += ["1/(a + b)", "sqrt(a + x^2)"]
EXPRESSIONS = st.recursive(
    st.sampled_from(LEAVES),
    lambda inner: st.tuples(inner, st.sampled_from("+-*"), inner).map(lambda p: f"({' '.join(p)})"),
    max_leaves=8,
)


def value(text):
    return to_sum(parse(text))


@settings(max_examples=150)
@given(EXPRESSIONS)
def test_each_rewriting_keeps_the_value(text):
    original = value(text)
    forms = [rewrite(original) for rewrite in (tidy, compact, hold, normal_form)]
    forms += [simplest(original, POINT), value(to_syntax(original))]

    assert [evaluate(form, POINT) for form in forms] == pytest.approx(
        [evaluate(original, POINT)] * 6
    )


@settings(max_examples=100)
@given(EXPRESSIONS)
def test_a_derivative_is_the_slope(text):
    x, step = symbol("x"), 1e-5
    ahead, behind = (evaluate(value(text), POINT | {x: POINT[x] + h}) for h in (step, -step))

    # A central difference errs by about step² times the third derivative.
    slope = pytest.approx((ahead - behind) / (2 * step), abs=1e-7)
    assert evaluate(value(text).diff(x), POINT) == slope


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("sin(x)*sin(y) + cos(x)*cos(y) - cos(y - x)", Verdict.EXACT),
        ("a/(a + b) + b/(a + b) - 1", Verdict.EXACT),
        ("abs(x)^2 - x^2", Verdict.EXACT),
        ("max(x, 0) + min(x, 0) - x", Verdict.SAMPLED),
        ("abs(x) - x", Verdict.NONZERO),
        ("sin(x - y) - sin(y - x)", Verdict.NONZERO),
        ("1e-20*x", Verdict.NONZERO),
    ],
)
def test_the_zero_test(text, verdict):
    assert zero_test(value(text)) is verdict


def test_the_written_out_elimination_solves_the_system():
    rng, unknowns = random.Random(1), [symbol(f"u{k}") for k in range(4)]
    matrix = [[value(f"{5 * (i == j)} + cos({i + j}*x)") for j in range(4)] for i in range(4)]
    load = [Sum.of(rng.randint(-9, 9)) for _ in unknowns]

    steps = elimination_steps(matrix, load, unknowns)
    solution = compile_sums(list(map(Sum.of, unknowns)), [], POINT, steps)()

    left = [
        sum(evaluate(m, POINT) * u for m, u in zip(row, solution, strict=True)) for row in matrix
    ]
    assert left == pytest.approx([evaluate(entry, {}) for entry in load])

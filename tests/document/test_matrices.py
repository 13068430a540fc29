"""A matrix is printed in one way on every route, and each entry meets the checked matrix."""

import numpy as np
import pytest

from mechsolve.algebra.sums import Sum, symbol, total
from mechsolve.analyses import matrices
from mechsolve.analyses.page import Page
from mechsolve.document.mathematics import Font, Name
from mechsolve.document.steps import FalseStep
from mechsolve.document.words import Prose
from mechsolve.model.quantities import Namer, Unit, Units
from mechsolve.model.system import System
from mechsolve.render.latex.writer import Writer

PAGE = Page(System("", None, {}, {}, Units(), Namer([])), [], 1, [])
A = Sum.of(symbol("a"))
LONG = total(Sum.of(symbol(f"k_{n}")) for n in range(20))
STIFFNESS = np.array([[2.5e7, -1e7], [-1e7, 4e7]])
PER_MILLIMETRE = Unit("N/mm", 1e3)


def K(means):
    return Name("K", font=Font.BOLD, means=means)


def tex(steps):
    return "".join(Writer().converted(steps)).replace(" ", "")


def test_long_entries_give_way_to_their_names():
    rows = [[A, LONG], [LONG, A]]

    whole, entry = matrices.matrix(PAGE, K(rows), rows, Name("K"))

    assert r"a&K_{12}\\K_{12}&a" in tex([whole])
    assert tex([entry]).startswith("$K_{12}=k_{0}+")


def test_a_wrong_entry_is_stopped_even_under_its_name():
    with pytest.raises(FalseStep):
        matrices.matrix(PAGE, K([[A, LONG], [LONG, A]]), [[A, -LONG], [-LONG, A]], Name("K"))


def test_a_wide_column_is_listed_entry_by_entry():
    values = [LONG * LONG, A - A, A]

    lines = matrices.column(PAGE, K(values), values, Name("K"))

    assert tex(lines[1:]) == "$K_{3}=a$$K_{2}=0$"


def test_numbers_share_a_power_of_ten_and_a_unit():
    printed = tex(matrices.numeric(PAGE, K(STIFFNESS), STIFFNESS, PER_MILLIMETRE))

    assert r"25&-10\\-10&40\end{bmatrix*}\times10^{3}\\mathrm{N/mm}" in printed


def test_a_wide_matrix_of_numbers_is_cut_into_blocks():
    values = np.random.default_rng(0).normal(size=(2, 12))

    whole, *blocks = matrices.numeric(PAGE, K(values), values)

    assert r"\mathbf{K}_{1:6}&\mathbf{K}_{7:12}" in tex([whole])
    assert len(blocks) == 2


def test_a_table_is_checked_with_its_zeros():
    heads, sparse = [Name("x"), Name("y")], np.diag([2.5e7, 4e7])

    table = matrices.table(PAGE, sparse, sparse, heads, heads, Prose("K."), marked=[(0, 0)])

    assert r"\pivot{2.5\times10^{7}}$&$\cdot$" in Writer()(table)
    assert r"\fill[ink!65](1.25,1.25)" in Writer()(
        matrices.pattern(sparse, heads, heads, Prose("K."), marked=[(0, 0)])
    )
    with pytest.raises(FalseStep):
        matrices.table(PAGE, sparse, STIFFNESS, heads, heads, Prose("K."))

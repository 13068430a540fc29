"""Vectors with an entry for each unknown displacement."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mechsolve.analyses import matrices
from mechsolve.analyses.trusses.page import MOST_COLUMNS, MOST_ROWS, TrussPage
from mechsolve.analyses.trusses.units import with_power
from mechsolve.document import numbers
from mechsolve.document.mathematics import Font, Math, Meaning, Name, Number
from mechsolve.document.pages import View
from mechsolve.document.steps import Step
from mechsolve.document.words import Phrase
from mechsolve.model.quantities import Unit
from mechsolve.verify.reading import read

MOST_IN_COLUMNS = 4  # unknowns; more go into a table


class Vector(NamedTuple):
    name: Math  # it means the second method's vector
    values: np.ndarray
    unit: Unit


@dataclass(frozen=True)
class VectorRow:
    name: Step
    unit: Unit
    cells: list[Step]


@dataclass(frozen=True)
class Vectors(View):
    """As columns, or else as a table."""

    template = "trusses/vectors"

    columns: list[Step]
    rows: list[VectorRow]
    unknowns: list[Name]  # those that the table shows
    count: int  # of all unknowns
    across: bool  # whether each vector is a row of the table
    caption: Phrase | None


def bold(letter: str, means: Meaning, mark: str = "") -> Name:
    return Name(letter, mark, font=Font.BOLD, means=means)


def all_three_figures(value: float, largest: float = 0.0) -> Number:
    return numbers.number(value)


def vectors(page: TrussPage, given: Sequence[Vector], caption: Phrase | None = None) -> Vectors:
    """Of a large truss, the entries where the last vector is largest."""
    unknowns = page.truss.unknowns
    count = len(unknowns)
    if count <= MOST_IN_COLUMNS:
        columns = [
            page.step(name, matrices.block(page, values, unit, all_three_figures))
            for name, values, unit in given
        ]
        return Vectors(columns, [], [], count, False, caption)
    shown = list(range(count))
    if count > MOST_ROWS:
        shown = sorted(np.argsort(-abs(given[-1].values), kind="stable")[:8].tolist())
    rows = []
    for name, values, unit in given:
        alike = np.array([other.values for other in given if other.unit == unit])
        unit = with_power(unit, matrices.common_power(alike / unit.in_si, tabled=True))
        cells = [page.cell(values[i], matrices.part_of(name, i), unit) for i in shown]
        rows.append(VectorRow(page.alone(name, read(name, {})), unit, cells))
    names = [page.shift(*unknowns[i]) for i in shown]
    return Vectors([], rows, names, count, len(shown) <= MOST_COLUMNS, caption)

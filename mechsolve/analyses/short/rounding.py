"""Carries enough figures for the printed arithmetic to give the printed result."""

import math
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress

import numpy as np
from sympy import Symbol

from mechsolve.algebra.numeric import UNDEFINED, evaluate
from mechsolve.analyses.short.pen import Pen, outside_waves, printed
from mechsolve.analyses.short.plan import Block
from mechsolve.document import numbers
from mechsolve.document.mathematics import Number

MOST_FIGURES = 8


def carry(pen: Pen, blocks: Sequence[Block], boxed: Mapping[Symbol, Number]) -> None:
    """From the last block back, since each may ask more of those before it."""
    known = pen.known | {name for block in blocks for name in block.gives}
    for block in reversed([own for own in blocks if own.laws]):
        known -= set(block.gives)
        inputs = {name for law in block.laws for name in law.residual.symbols} & known
        for figures in range(numbers.GIVEN, MOST_FIGURES + 1):
            for name in inputs:
                pen.figures[name] = max(figures, pen.figures.get(name, 0))
            with suppress(*UNDEFINED, np.linalg.LinAlgError):
                if not _comes_out(pen, block, inputs, boxed):
                    continue
            break


def _comes_out(
    pen: Pen, block: Block, inputs: Collection[Symbol], boxed: Mapping[Symbol, Number]
) -> bool:
    residuals, values = [law.residual for law in block.laws], pen.values
    plain = set().union(*map(outside_waves, residuals))
    read = values | {
        name: printed(pen.rounded(name, pen.coherent(name) if name in plain else numbers.DEGREE))
        for name in inputs
    }
    errors = [evaluate(own, read) - evaluate(own, values) for own in residuals]
    slopes = [[evaluate(own.diff(name), values) for name in block.gives] for own in residuals]
    shifts = np.linalg.lstsq(np.array(slopes), -np.array(errors), rcond=None)[0]
    for name, shift in zip(block.gives, shifts, strict=True):
        number = boxed.get(name) or pen.value(name)
        if not number.value:
            continue
        figures = number.figures if name in boxed else pen.figures.get(name, numbers.GIVEN)
        place = 10.0 ** (math.floor(math.log10(abs(printed(number) / number.scale))) + 1 - figures)
        # A value on the way may be one out in its last figure; an answer may not.
        allowed = (0.5 if name in boxed else 1.0) * place * number.scale
        if abs(values[name] + shift - printed(number)) > allowed * 1.001:
            return False
    return True

"""For the views of questions that do not make a document yet."""

from sympy import Symbol

from mechsolve.algebra.sums import Sum
from mechsolve.model.dimensions import Dimension
from mechsolve.render.page import Page


def force_dimensions(page: Page) -> dict[Symbol, Dimension]:
    return page.derivation.force_dimensions


def in_motion(page: Page, value: Sum) -> Sum:
    return page.derivation.in_motion(value)

"""What is drawn as one surface lets go, and what holds both ways is drawn with both sides."""

from unittest import mock

import pytest
from figure_sets import figures_of
from support import library_file

from mechsolve.figures.trees import supports
from mechsolve.figures.trees.context import Guide

BLOCK = """
gravity = "10 m/s^2"
[bodies.block]
shape = "{shape}"
mass = 1
joint = {{ type = "slider", to = "ground", coordinate = "x"{key} }}
"""


@pytest.mark.parametrize(
    ("problem", "guide", "sides", "lets_go"),
    [
        (BLOCK.format(shape="block", key=""), Guide.FLOOR, 1, True),
        (BLOCK.format(shape="block", key=", two_sided = true"), Guide.FLOOR, 2, False),
        (BLOCK.format(shape="particle", key=""), Guide.WIRE, 1, False),
        (BLOCK.format(shape="particle", key=", two_sided = false"), Guide.FLOOR, 1, True),
        (library_file("rotating-unbalance"), Guide.FLOOR, 2, False),
    ],
    ids=["floor", "closed guide", "bead", "puck", "upright guide"],
)
def test_the_drawing_agrees_with_the_motion(problem, guide, sides, lets_go):
    with mock.patch.object(supports, "_other_side", wraps=supports._other_side) as other_side:
        drawing = figures_of(problem).drawing

    first = next(iter(drawing.placement.placed.values()))
    assert (first.guide, 1 + other_side.called) == (guide, sides)
    assert bool(drawing.mechanism.one_sided) == lets_go

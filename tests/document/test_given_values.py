"""The given values and the assumptions, as the gate lets them onto a page."""

from dataclasses import replace

import pytest
from support import answers_to, mechanism_of, solution_of

from mechsolve.analyses.page import Page
from mechsolve.analyses.statement import assumptions, givens
from mechsolve.analyses.trees.page import TreePage
from mechsolve.document.steps import FalseStep
from mechsolve.render.latex.writer import Writer

SHAKEN = """
[parameters]
m = "2 kg"
k = "3 kN/m"
F = 12.345
omega = "5 Hz"

[bodies.block]
shape = "block"
mass = "m"
joint = { type = "slider", to = "ground", coordinate = "x" }

[[forces]]
type = "spring"
between = ["ground", "block"]
stiffness = "k"
along = "right"

[[forces]]
type = "force"
at = "block"
value = "F*sin(omega*t)"
direction = "right"
"""
PULLED = """
symbols = ["m", "g", "mu", "P", "beta"]
gravity = "g"
find = [{ acceleration = "block" }]

[bodies.block]
shape = "block"
mass = "m"
joint = { type = "slider", to = "ground", coordinate = "x", friction = "mu" }

[[forces]]
type = "force"
at = "block"
value = "P"
direction = "beta"
"""


def test_a_given_value_is_printed_as_typed_and_then_as_it_is_used():
    page = Page(mechanism_of(SHAKEN), [], 1, [])
    rows = [givens.parameter(page, name, own) for name, own in page.system.parameters.items()]
    cells = [(row.meaning, row.value, row.unit) for row in Writer().converted(rows)]
    assert cells[1:] == [
        ("stiffness", "$3$", r"$\mathrm{kN/m}$"),
        ("force", "$12.345$", r"$\mathrm{N}$"),
        ("angular rate", r"$5\ \mathrm{Hz}=31.42$", r"$\mathrm{rad/s}$"),
    ]


def test_a_given_value_that_is_not_the_one_used_is_stopped():
    page = Page(mechanism_of(SHAKEN), [], 1, [])
    name, own = next(iter(page.system.parameters.items()))
    with pytest.raises(FalseStep):
        givens.parameter(page, name, replace(own, written=replace(own.written, number="20")))


def test_assumptions_are_stated_once():
    solution = solution_of(PULLED)
    page, taken = TreePage(solution, [], 1, []), answers_to(PULLED)[0].working.assumptions
    (contact,) = Writer().converted(assumptions.assumed(page, taken))
    signs = Writer().converted(assumptions.taken_signs(page, [taken[0].normal[0]]))
    assert signs == r"Here $P$ is taken to be positive, and $\beta$ to be acute."
    assert contact.startswith("The block is taken to slide to the right, which it does if $")
    assert contact.endswith(r"with $N=m g-P \sin \beta\ge 0$.")
    assert assumptions.assumed(page, taken, stated=taken) == []

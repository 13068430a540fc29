"""No label on other ink, one right arrow for each force, and nothing wider than the text."""

import random
from pathlib import Path

import pytest
from figure_faults import all_faults
from figure_sets import figures_of
from random_mechanisms import mechanism_text
from support import PLANAR_TREES

TEXTBOOK = sorted((Path(__file__).parent / "textbook").glob("*.toml"))


@pytest.mark.parametrize("file", [*PLANAR_TREES, *TEXTBOOK], ids=lambda file: file.stem)
def test_the_figures_of_a_problem_have_no_fault(file):
    drawn = figures_of(file)

    assert drawn.free_bodies
    assert all_faults(drawn) == []


@pytest.mark.parametrize("seed", range(30))
def test_the_figures_of_a_random_mechanism_have_no_fault(seed):
    assert all_faults(figures_of(mechanism_text(random.Random(seed), duration=0))) == []

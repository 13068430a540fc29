"""Kinematic quantities and given motion, against answers that were worked by hand."""

import pytest

from tests.support import CASES, messages, outcome_of


@pytest.mark.parametrize(
    "file", sorted((CASES / "kinematics").glob("*.toml")), ids=lambda f: f.stem
)
def test_known_answers(file):
    outcome = outcome_of(file)
    assert outcome.status == 0, messages(outcome)
    assert outcome.results["answers"]

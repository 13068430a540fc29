"""Contacts of their own, tipping, bands and rough pins, against answers worked out by hand."""

import pytest
from spoiling import each_load, negated, spoil
from support import CASES, mechanism_of, messages, outcome_of, results_of

from mechsolve.derive import tipping
from mechsolve.derive.derivation import derive_both
from mechsolve.model.constraints import Band, BodyContact
from mechsolve.model.forces import PinFriction
from mechsolve.verify.gate import compare_methods

FOLDER = CASES / "contacts"
RUBS = [("rubbing_speed", negated), ("friction_loads", each_load)]
HOLDS = [("violation", negated), ("loads", each_load)]


@pytest.mark.parametrize("file", sorted(FOLDER.glob("*.toml")), ids=lambda file: file.stem)
def test_the_answers_are_those_found_by_hand(file):
    answers = results_of(file)["answers"]

    assert answers and all(answers.values())


def test_a_force_that_statics_leaves_open_is_refused():
    text = (FOLDER / "ladder.toml").read_text().replace("mu = 0.2", "mu = 0.6")
    both_rough = text.replace('"left" }]', '"left" }]\nfriction = "mu"')

    assert "statically indeterminate" in messages(outcome_of(both_rough))


def test_a_wrong_moment_under_a_block_is_caught(monkeypatch):
    spoil(monkeypatch, tipping, "moments", lambda sides: (sides[0], sides[1] / 2))

    assert 'the check "question d" failed' in messages(outcome_of(FOLDER / "push.toml"))


@pytest.mark.parametrize(
    ("element", "name", "flips"),
    [
        (BodyContact, "ladder", RUBS + HOLDS),
        (Band, "band-brake", RUBS + HOLDS),
        (PinFriction, "journal", RUBS),
    ],
)
def test_a_flipped_sign_on_either_side_is_caught(element, name, flips, monkeypatch):
    mechanism = mechanism_of(FOLDER / f"{name}.toml")

    for method, change in flips:
        with monkeypatch.context() as patch:
            spoil(patch, element, method, change)
            checks = compare_methods(derive_both(mechanism))
            assert not all(check.passed for check in checks), method

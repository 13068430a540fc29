"""A state that is simply given: known answers, and what it must not take for granted."""

import pytest

from mechsolve.model import size
from tests.support import CASES, library_file, messages, outcome_of


@pytest.mark.parametrize("file", sorted((CASES / "instant").glob("*.toml")), ids=lambda f: f.stem)
@pytest.mark.filterwarnings("error::mechsolve.analyses.short.solution.PassedOver")
def test_known_answers(file):
    outcome = outcome_of(file)
    assert outcome.status == 0, messages(outcome)
    assert outcome.results["answers"]
    page = outcome.render(1).body
    assert "numerically" not in page
    assert "centre" in page or "-by-centres" not in file.name


def changed(name, old, new):
    text = library_file(name).read_text()
    assert old in text
    return outcome_of(text.replace(old, new))


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("valve-stem", 'theta_ddot = "-alpha"', "", "depends on theta_ddot"),
        ("trolley-wheel", 'theta_dot = "omega"', "", "depends on theta_dot"),
        ("valve-stem", 'phi = "16 deg"', "", "too few"),
        ("valve-stem", "[instant]", '[instant]\nphi_dot = "1 rad/s"', "make theta_dot 3.737"),
        ("shaper-lever", "[instant]", '[instant]\nphi = "10 deg"', "make theta 9.706 deg"),
        ("shaper-lever", '"30 deg"', '"40 deg"', "cannot be put together"),
        ("slotted-lever-energy", 'phi = { near = "30 deg" }', "", "fits two assemblies"),
        ("unicycle-wheel", 'name = "v"', 'when = { t = "1 s" }, name = "v"', "moves afterwards"),
        ("valve-stem", "[instant]", "[initial]", "only with [instant]"),
    ],
)
def test_what_is_lacking_or_at_odds_is_named(name, old, new, message):
    assert message in messages(changed(name, old, new))


def test_results_hold_nothing_that_is_only_supposed():
    results = outcome_of(library_file("valve-wheel")).results
    assert results["initial"]["theta_dot"] == pytest.approx(2.9888, abs=1e-4)
    assert not {"x_ddot", "theta_ddot", "phi_ddot"} & results["initial"].keys()


def test_the_numeric_route_gives_the_same(monkeypatch):
    monkeypatch.setattr(size, "MOST_LOOPS", 0)
    outcome = outcome_of(library_file("boom-and-hanger"))
    assert outcome.status == 0, messages(outcome)
    assert "instant_centres" not in outcome.results

"""Cases whose answers were worked out independently of mechsolve."""

import pytest
from expectations import assert_results, expected_for
from support import CASES, messages, outcome_of

REFUSAL = b"# expect:"
KEYED = ("contacts", "instant", "kinematics")  # these have [answers], and tests of their own
ALL = sorted(case for case in CASES.rglob("*.toml") if case.parent.name not in KEYED)
REFUSED = [case for case in ALL if case.read_bytes().startswith(REFUSAL)]


def name(case):
    return f"{case.parent.name}/{case.stem}"


@pytest.mark.parametrize("case", [case for case in ALL if case not in REFUSED], ids=name)
def test_results_match_the_independent_answers(case):
    expected, outcome = expected_for(case), outcome_of(case)

    assert outcome.status == expected.get("exit", 0), messages(outcome)
    assert outcome.results["verified"]
    assert_results(case, outcome.results, expected)


@pytest.mark.parametrize("case", REFUSED, ids=name)
def test_bad_input_is_refused_with_its_cause(case):
    words = case.read_bytes().splitlines()[0].removeprefix(REFUSAL).decode().lower().split("|")

    outcome = outcome_of(case)

    assert outcome.status == 2
    said = messages(outcome).replace(str(case), "").lower()
    assert [word for word in words if word.strip() not in said] == []

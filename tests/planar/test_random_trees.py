from hypothesis import given, settings
from random_mechanisms import mechanism_texts
from support import mechanism_of

from mechsolve.verify.solution import solve


@settings(max_examples=40)
@given(mechanism_texts())
def test_the_two_methods_agree_and_the_energy_balances(text):
    _, checks = solve(mechanism_of(text))

    assert [check for check in checks if not check.passed] == []
    assert {"equations of motion", "reactions", "energy balance"} <= {c.name for c in checks}

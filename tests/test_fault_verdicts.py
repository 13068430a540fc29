"""What the fault-planting command counts as a change in the print."""

from faults.changes import Claim, Formula, changes


def claim(*members):
    """Each member is its TeX, and its value at each state."""
    found = (Formula(tex, tex, [[x] for x in values], frozenset()) for tex, *values in members)
    return Claim(tuple(found), ("=",) * (len(members) - 1))


MOTION = claim(("ma", 2, 5), ("F", 3, 1))
X, Y = claim(("x", 1), ("1", 1)), claim(("y", 2), ("2", 2))


def test_an_equation_multiplied_through_has_not_changed():
    assert not changes([MOTION], [claim(("2ma", 4, 10), ("2F", 6, 2))])


def test_one_side_or_a_sign_or_an_identity_multiplied_has():
    assert changes([MOTION], [claim(("2ma", 4, 10), ("F", 3, 1))])
    assert changes([MOTION], [claim(("-ma", -2, -5), ("-F", -3, -1))])
    assert changes([claim(("v", 1, 2), ("rw", 1, 2))], [claim(("v", 2, 4), ("2rw", 2, 4))])


def test_steps_may_move_but_values_may_not_swap():
    assert not changes([X, Y], [Y, X])
    first, second = claim(("[1,2]", 1)), claim(("[2,1]", 2))
    assert changes([X, first], [X, second])
    assert changes([X, Y], [claim(("x", 2), ("2.0", 2)), claim(("y", 1), ("1.0", 1))])

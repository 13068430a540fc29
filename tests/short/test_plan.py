"""The choice and the order of a short solution's laws."""

import math

import pytest

from mechsolve.algebra.sums import HALF, ZERO, Sum, symbol
from mechsolve.algebra.trig import cos, sin
from mechsolve.analyses.short.laws import Law, Variable
from mechsolve.analyses.short.plan import Block, Undetermined, just_in_time, plan

m, g, h, v, a, t, F, T = (Sum.of(symbol(name)) for name in "mghvatFT")

# A body falls from rest through the height h.
FALL = {m: 2.0, g: 9.81, h: 3.0, a: 9.81, v: math.sqrt(6 * 9.81), t: math.sqrt(6 / 9.81)}
NEWTON, ENERGY = Law(m * g, m * a), Law(m * g * h, HALF * m * v**2)
SPEED, DISTANCE = Law(v, a * t), Law(h, HALF * a * t**2)
LAWS = [NEWTON, SPEED, DISTANCE, ENERGY]


def planned(laws, values, stated, wanted, **options):
    variables = {name.expr: Variable(value, None, name in stated) for name, value in values.items()}
    found = plan(laws, variables, [name.expr for name in wanted], **options)
    return [[set(block.laws) for block in blocks] for blocks in found]


def test_the_shortest_way_is_taken():
    assert planned(LAWS, FALL, [m, g, h], [v]) == [[{ENERGY}]]


def test_a_dear_law_is_avoided():
    found = planned(LAWS, FALL, [m, g, h], [v], cost=lambda law: 9 if law is ENERGY else 1)
    assert found == [[{NEWTON}, {DISTANCE}, {SPEED}]]


def test_a_later_answer_builds_on_an_earlier_one():
    assert planned(LAWS, FALL, [m, g, h], [a, t]) == [[{NEWTON}], [{DISTANCE}]]


def test_a_law_is_solved_for_whichever_letter_is_unknown():
    assert planned(LAWS, FALL, [m, g, v], [h]) == [[{ENERGY}]]


def test_a_mass_that_cancels_need_not_be_given():
    assert planned(LAWS, FALL, [g, h], [v]) == [[{ENERGY}]]


def test_laws_that_say_the_same_do_not_fix_another_letter():
    with pytest.raises(Undetermined):
        planned(LAWS, FALL, [m, g], [v])


def test_coupled_laws_are_solved_together():
    first, second = Law(F - T, m * a), Law(T, 2 * m * a)
    found = planned([first, second], {F: 6.0, m: 2.0, a: 1.0, T: 4.0}, [F, m], [a, T])
    assert found == [[{first, second}], []]


def test_an_angle_is_found_before_its_cosine_is_used_even_where_that_has_no_slope():
    along, across = Law(h, v * cos(t)), Law(ZERO, v * sin(t))
    found = planned([along, across], {h: 2.0, v: 2.0, t: 0.0}, [h], [v])
    assert found == [[{across}, {along}]]


def test_a_double_root_is_fixed():
    at_rest = Law(HALF * m * v**2, ZERO)
    assert planned([at_rest], {m: 2.0, v: 0.0}, [m], [v]) == [[{at_rest}]]


def test_a_double_root_is_fixed_though_a_mass_cancels():
    rising = Law(HALF * m * v**2 + m * g * h, m * g * F)
    values = {m: 2.0, v: 0.0, g: 9.81, h: 3.0, F: 3.0}
    assert planned([rising], values, [g, h, F], [v]) == [[{rising}]]


# A body brakes from the speed F, and happens to be at rest after the distance h.
BRAKING = {F: 6.0, a: -2.0, t: 3.0, h: 9.0, v: 0.0}
BY_TIME, BY_WAY = Law(v, F + a * t), Law(v**2, F**2 + 2 * a * h)
UNIFORM = [BY_TIME, Law(h, F * t + HALF * a * t**2), BY_WAY]


@pytest.mark.parametrize("stated", [[F, a], [F, h], [F, t], [a, h]])
def test_a_double_root_does_not_make_a_third_law_of_two(stated):
    for wanted in BRAKING.keys() - stated:
        with pytest.raises(Undetermined):
            planned(UNIFORM, BRAKING, stated, [wanted])


def test_a_double_root_still_leads_on():
    assert planned([BY_TIME, BY_WAY], BRAKING, [F, a, h], [t]) == [[{BY_WAY}, {BY_TIME}]]


def test_a_definition_waits_for_the_law_that_needs_it():
    weight, speed = Block((Law(F, m * g, cost=0.3),), (F.expr,)), Block((ENERGY,), (v.expr,))
    pull = Block((Law(T - F, m * v**2 / h),), (T.expr,))
    assert just_in_time([weight, speed, pull]) == [speed, weight, pull]

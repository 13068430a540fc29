"""Wrong answers are explained term by term, and bad files are refused with their cause."""

import pytest
from arm_files import random_text, without_answers
from support import messages, outcome_of

TURNTABLE = without_answers("turntable-with-a-slide").replace(', "cartesian"', "")
TWO_LINKS = without_answers("two-link-jacobians")


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        ("M_2*d_2''", ["missing: -d_2*M_2*theta_1_dot^2"]),
        ("M_2*(d_2'' + d_2*theta_1'^2)", ["wrong sign: d_2*M_2*theta_1_dot^2"]),
        ("M_2*(2*d_2'' - d_2*theta_1'^2)", ["wrong: 2*M_2*d_2_ddot should be M_2*d_2_ddot"]),
        ("M_2*(d_2'' - d_2*theta_1'^2 + d_2'*theta_1')", ["extra: M_2*"]),
        ("M_2*(d_2'' - theta_1'^2)", ["impossible: -M_2*theta_1_dot^2", "not a force", "missing"]),
    ],
)
def test_a_wrong_torque_is_reported_term_by_term(answer, words):
    outcome = outcome_of(f'{TURNTABLE}[answers]\ntorques.d_2 = "{answer}"')

    assert outcome.status == 1
    assert outcome.render is None
    assert outcome.results["verified"]
    assert outcome.results["answers"] == {"torques": {"d_2": False}}
    assert [word for word in words if word not in messages(outcome)] == []


@pytest.mark.parametrize(
    ("line", "right"),
    [
        (
            'determinant = "2*L_1*L_2*sin(theta_2/2)*cos(theta_2/2)"',
            True,
        ),
        ('determinant = "L_1*L_2*cos(theta_2)"', False),
        ('determinant = "0.193 m^2"', True),
        ('determinant = "0.193 m"', False),
        ('singular.theta_2 = ["-180 deg", "0 deg"]', True),
        ('singular.theta_2 = ["0 deg"]', False),
        ('jacobian_tool = [["L_1*sin(theta_2)", 0], ["L_1*cos(theta_2)", "L_2"]]', False),
        (
            'jacobian_tool = [["L_1*sin(theta_2)", 0], ["L_1*cos(theta_2) + L_2", "L_2"], [1, 1]]',
            True,
        ),
    ],
)
def test_jacobians_and_determinants_are_marked(line, right):
    outcome = outcome_of(f"{TWO_LINKS}[answers]\n{line}")

    assert outcome.status == (0 if right else 1), messages(outcome)


def test_claims_that_pass_on_dimensions_are_still_compared():
    outcome = outcome_of(TURNTABLE + "[claims]\nd_2 = \"M_2*d_2*(theta_1'' + theta_1'^2)\"")

    verdicts = sorted(term["verdict"] for term in outcome.results["claims"]["d_2"])
    assert verdicts == ["extra", "missing", "wrong sign"]
    assert "has the wrong sign" in outcome.brief(1).key


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('convention = "modified"', "", "`convention` is missing"),
        ('a = "L_1"', 'a = "3 kg"', "length"),
        ('a = "L_1"', 'a = "L_1"\ntheta = "2*theta_2"', "own coordinate, added once"),
        ('a = "L_1"', 'a = "L_1"\ninertia = [[1, 2, 0], [3, 1, 0], [0, 0, 1]]', "symmetric"),
        ('a = "L_1"', 'a = "L_1"\nparent = 2', "not the number of a link"),
        ('"velocities"', '"velocitys"', "velocities"),
        ('"velocities"', '"lagrange"', "no link has mass"),
        ('"velocities"', '"euler"', "nothing to work it on"),
        ('"velocities"', '"claims"', "has none"),
        ('rows = ["x", "y"]', 'rows = ["y", "x"]', "out of order"),
        ('rows = ["x", "y"]', 'rows = ["x"]\ntorques = [1, 2]', "square Jacobian"),
        ('rows = ["x", "y"]', 'rows = ["x", "z"]\ntorques = [1, 2]', "singular everywhere"),
        ("[state]", '[answers]\ndeterminnt = "L_1"\n[state]', "determinant"),
        ("[state]", '[claims]\ntheta_1 = "L_1"\n[state]', "with mass"),
        ("[state]", '[euler]\naxes = "zzy"\nangles = ["a", "b", "c"]\n[state]', "Euler axes"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(old, new, words):
    assert old in TWO_LINKS

    outcome = outcome_of(TWO_LINKS.replace(old, new))

    assert outcome.status == 2
    assert words in messages(outcome)


def test_a_large_arm_with_a_mere_symbol_is_warned_that_it_has_no_results():
    outcome = outcome_of(random_text(0, 8, symbols=["g"], gravity=[0, 0, "-g"]))

    assert outcome.status == 0
    assert "has no results" in messages(outcome)

"""The library's arms against the textbook's answers, which are written here as plain Python."""

import random
from math import cos, sin, sqrt
from types import SimpleNamespace

import numpy as np
import pytest
from arm_files import library_outcome
from support import results_of

from mechsolve.algebra.numeric import evaluate
from mechsolve.spec.expressions import parse
from mechsolve.spec.translate import to_sum


def value_of(name):
    return random.Random(name).uniform(0.5, 1.5)


class Values(SimpleNamespace):
    def __getattr__(self, name):
        return value_of(name)


def at_values(text):
    if isinstance(text, list):
        return [at_values(entry) for entry in text]
    formula = to_sum(parse(text))
    return evaluate(formula, {name: value_of(name.name) for name in formula.symbols})


v = Values()
s1, c1, s2, c2, s3, c3 = (f(t) for t in (v.theta_1, v.theta_2, v.theta_3) for f in (sin, cos))
s12, c12, c23 = sin(v.theta_1 + v.theta_2), cos(v.theta_1 + v.theta_2), cos(v.theta_2 + v.theta_3)
L1, L2, L3, m1, m2, g, d2, d3 = v.L_1, v.L_2, v.L_3, v.m_1, v.m_2, v.g, v.d_2, v.d_3
w1, w2, a1, a2 = v.theta_1_dot, v.theta_2_dot, v.theta_1_ddot, v.theta_2_ddot
r, rho, reach, u = L1 + L2 * c2, L1 + L2 * c2 + L3 * c23, d2 + L2 + L3, np.array([c12, s12])
I1, I2 = m1 * (L1**2 + v.W_1**2) / 12, m2 * (L2**2 + v.W_2**2) / 12
k, b, side = m2 * L1 * L2 / 2, I2 + m2 * L2**2 / 4, v.M * (3 * v.R**2 + v.H**2) / 12

FORMULAE = {
    "two-link-jacobians": {
        "jacobian": [[-L1 * s1 - L2 * s12, -L2 * s12], [L1 * c1 + L2 * c12, L2 * c12]],
        "jacobian_tool": [[L1 * s2, 0], [L1 * c2 + L2, L2], *[[0, 0]] * 3, [1, 1]],
        "determinant": L1 * L2 * s2,
    },
    "offset-shoulder-three-ways": {
        "jacobian": [[0, L2 * s3, 0], [0, L2 * c3 + L3, L3], [-rho, 0, 0]],
        "determinant": -L2 * L3 * s3 * rho,
    },
    "two-link-force-from-torques": {
        "load": np.array([[L2, -L1 * c2 - L2], [0, L1 * s2]]) @ [v.tau_1, v.tau_2] / (L1 * L2 * s2)
    },
    "two-link-pushing": {"static_torques": [-v.F * (L1 * s1 + L2 * s12), -v.F * L2 * s12]},
    "swivel-slide-and-roll": {"jacobian": [[reach * c1, s1, 0], [reach * s1, -c1, 0], [0, 0, 0]]},
    "euler-angle-rates": {"euler.matrix": [[0, -s1, c1 * s2], [0, c1, s1 * s2], [1, 0, c2]]},
    "spherical-arm-from-its-axes": {"determinant": -(d3**2) * s2},
    "wrist-centre-by-differentiation": {
        "jacobian": [[-r * s1, -L2 * c1 * s2, 0], [r * c1, -L2 * s1 * s2, 0], [0, L2 * c2, 0]]
    },
    "offset-slide-singularity": {"determinant": -d2},
    "cylinder-inertia": {"solids.cylinder.inertia": np.diag([side, side, v.M * v.R**2 / 2])},
    "two-link-arm-of-boxes": {
        "mass_matrix": [[I1 + (m1 / 4 + m2) * L1**2 + b + 2 * k * c2, b + k * c2], [b + k * c2, b]],
        "velocity_terms": [k * s2 * (-2 * w1 * w2 - w2**2), k * s2 * w1**2],
        "gravity_terms": np.array([(m1 / 2 + m2) * g * L1 * c1, 0]) + m2 * g * L2 * c12 / 2,
    },
    "slewing-boom-with-friction": {
        "torques": [
            (v.M_1 * L1**2 + v.M_2 * r**2) * a1 - 2 * v.M_2 * L2 * r * s2 * w1 * w2 + v.b_1 * w1,
            v.M_2 * L2 * (L2 * a2 + r * s2 * w1**2 + g * c2) + v.b_2 * w2,
        ]
    },
    "two-link-cartesian-dynamics": {
        "cartesian_mass": m2 * np.eye(2) + m1 * np.outer(u, u) / s2**2,
        "cartesian_velocity": m1 * u * (L1 * c2 * w1**2 + L2 * (w1 + w2) ** 2) / s2**2,
        "cartesian_gravity": m1 * g * c1 * u / s2 + [0, m2 * g],
    },
    "turntable-with-a-slide": {
        "torques": [
            (v.I_1 + v.M_2 * d2**2) * a1 + 2 * v.M_2 * d2 * v.d_2_dot * w1,
            v.M_2 * (v.d_2_ddot - d2 * w1**2),
        ],
        "cartesian_mass": np.diag([v.M_2 + v.I_1 / d2**2, v.M_2]),
        "cartesian_velocity": [2 * v.I_1 * w1 * v.d_2_dot / d2**2, 0],
    },
    "spherical-arm-dynamics": {"mass_matrix": v.M_3 * np.diag([d3**2 * s2**2, d3**2, 1])},
    "link-behind-a-gear": {"motor_inertias.theta": v.J_m + v.I / v.N**2},
    "telescopic-arm-claims": {
        "torques": [
            (m1 * v.l_1**2 + v.I_1 + v.I_2 + m2 * d2**2) * a1
            + 2 * m2 * d2 * w1 * v.d_2_dot
            + (m1 * v.l_1 + m2 * d2) * g * c1,
            m2 * (v.d_2_ddot - d2 * w1**2 + g * s1),
        ]
    },
}


@pytest.mark.parametrize("name", FORMULAE)
def test_the_symbolic_results_are_the_textbooks(name):
    outcome = library_outcome(name)

    assert outcome.status == 0
    for key, wanted in FORMULAE[name].items():
        *tables, last = key.split(".")
        found = outcome.results
        for table in tables:
            found = found[table]
        assert np.allclose(at_values(found["symbolic"][last]), wanted, rtol=1e-12), key


def test_a_two_link_arm_is_isotropic_with_its_elbow_at_135_degrees():
    found = library_outcome("two-link-isotropic-point").results["isotropic"]

    assert at_values(found["solution"]["L_1"]) == pytest.approx(sqrt(2) * L2)
    assert at_values(found["solution"]["cos(theta_2)"]) == pytest.approx(-sqrt(0.5))
    assert found["conditions"] == []


def test_a_velocity_is_carried_to_a_turned_frame():
    found = library_outcome("velocity-in-another-frame").results["transfers"]["body"]

    assert found["velocity"] == pytest.approx([3.588, -7.926, -17.14], abs=5e-4)
    assert found["angular_velocity"] == pytest.approx([1.932, 0.518, 0], abs=5e-4)


def test_the_puma_has_a_wrist_an_elbow_and_a_shoulder_singularity():
    outcome = library_outcome("six-joint-singularities")
    s23 = sin(v.theta_2 + v.theta_3)
    wanted = [sin(v.theta_5), v.a_3 * s3 + v.d_4 * c3, v.a_2 * c2 + v.a_3 * c23 - v.d_4 * s23]

    assert np.abs(at_values(outcome.results["singularities"])).ravel() == pytest.approx(
        np.abs(wanted)
    )
    words = " ".join(outcome.brief(1).key.split())
    assert "joints~4 and 6 lie in one line" in words
    assert "stretched out or folded back at joint~3" in words
    assert r"-87.3^\circ" in words


def test_bogus_terms_are_ruled_out_by_their_dimensions():
    claims = library_outcome("telescopic-arm-claims").results["claims"]
    wanted = {
        "theta_1": [m1 * d2 * a1, m1 * d2 * w1 * g * c1, m2 * v.d_2_dot * g * c1],
        "d_2": [m1 * v.d_2_dot * a1, m1 * v.l_1 * v.d_2_dot, m2 * d2 * g * s1],
    }

    for q, terms in claims.items():
        bogus = [at_values(term["claimed"]) for term in terms if term["verdict"] != "right"]
        assert sorted(bogus) == pytest.approx(sorted(wanted[q]))
        assert {term["verdict"] for term in terms} == {"right", "impossible"}


def test_a_hoop_has_twice_the_moment_about_its_axis_as_about_a_diameter():
    solid = 'shape = "hoop"\nmass = 3\nradius = 2\naxis = "y"\nabout = [2, 0, 0]'

    found = results_of(f'kind = "manipulator"\n[solids.ring]\n{solid}')["solids"]["ring"]

    assert np.allclose(found["inertia"], np.diag([6, 12, 6]))
    assert np.allclose(found["inertia_about"], np.diag([6, 24, 18]))

"""Joints that follow others, against the closed forms of a parallelogram arm and a rack."""

import math

import numpy as np
import pytest
from numpy.testing import assert_allclose
from support import messages, outcome_of, results_of

from mechsolve.derive.arms.chain import Chain
from mechsolve.numerics.trees.tree import Tree


def part(name, parent, mass=0, com=0, at=0, more="", kind="continuous", axis="0 0 1"):
    """A joint, and its link with a point mass, both along x."""
    return f"""<link name="{name}"><inertial><origin xyz="{com} 0 0"/><mass value="{mass}"/>
    </inertial></link><joint name="{name}" type="{kind}"><parent link="{parent}"/>
    <child link="{name}"/><origin xyz="{at} 0 0"/><axis xyz="{axis}"/>{more}</joint>\n"""


def mimic(joint, multiplier=1, offset=0):
    return f'<mimic joint="{joint}" multiplier="{multiplier}" offset="{offset}"/>'


def problem(folder, robot, text, tip="b"):
    (folder / "r.urdf").write_text(f"<robot>{robot}</robot>", encoding="utf-8")
    head = f'kind = "manipulator"\nurdf = "r.urdf"\ntip = "{tip}"\ngravity = [0, -10, 0]\n'
    (folder / "p.toml").write_text(head + text, encoding="utf-8")
    return folder / "p.toml"


# The second link keeps its direction, so this is a pendulum with I = 1.5 and m g l = 20.
LEVEL = part("a", "world", 2, 0.5) + part("b", "a", 1, 0.2, 1, mimic("a", -1, 0.4))
# A massless pinion lifts a rack of 8 kg by 0.5 m a radian: I = 2, G = 40, b = 3 and k = 5.
FRICTION = '<dynamics damping="{}" friction="{}"/>'
RACK = part("a", "world", more=FRICTION.format(1, 2)) + part(
    "b",
    "world",
    8,
    more=mimic("a", -0.5, 0.1) + FRICTION.format(8, 6),
    kind="prismatic",
    axis="0 -1 0",
)


def test_a_parallelogram_arm_has_one_freedom(tmp_path):
    text = "[tool]\nposition = [0.2, 0, 0]\nforce = [0, 3, 0]\nmoment = [0, 0, 7]\n"
    found = results_of(problem(tmp_path, LEVEL, text + "[state]\na = 0.3\na_dot = 5\na_ddot = 2"))
    cos, sin = math.cos(0.3), math.sin(0.3)
    assert_allclose(found["mass_matrix"], [[1.5]])
    assert_allclose(found["torques"], [3 + 20 * cos])
    assert_allclose(found["static_torques"], [3 * cos])
    assert_allclose(found["jacobian_base"], np.c_[[-sin, cos, 0, 0, 0, 0]])
    assert found["tool_position"][0] == pytest.approx(cos + 0.2 * math.cos(0.4))
    assert found["mimics"] == {"b": {"leader": "a", "multiplier": -1, "offset": 0.4}}


def test_it_swings_as_a_pendulum(tmp_path):
    period = 2 * math.pi / math.sqrt(20 / 1.5)
    text = f"[initial]\na = {0.001 - math.pi / 2}\n[simulation]\nduration = {period / 2}\n"
    found = results_of(problem(tmp_path, LEVEL, text + "[linearize]\nabout = { a = -1.4 }"))
    assert found["natural_frequencies"] == pytest.approx([2 * math.pi / period])
    assert found["final"]["a"] + math.pi / 2 == pytest.approx(-0.001, rel=1e-5)
    assert found["final"]["b"] == pytest.approx(0.4 - found["final"]["a"])


@pytest.mark.parametrize(
    ("efforts", "gain"), [("a = 44", 0), ("a = 49", 2), ("a = 1\nb = -60", -2)], ids=str
)
def test_the_followers_friction_and_effort_count_at_the_leader(tmp_path, efforts, gain):
    found = results_of(problem(tmp_path, RACK, f"[efforts]\n{efforts}\n[simulation]\nduration = 1"))
    assert found["initial"]["b_ddot"] == pytest.approx(-gain / 2)
    assert found["final"]["a_dot"] == pytest.approx(gain / 1.5 * (1 - math.exp(-1.5)))


def test_a_spring_on_the_follower_is_felt_by_the_square_of_the_multiplier(tmp_path):
    found = results_of(problem(tmp_path, RACK, '[efforts]\nb = "-800*b"\n[linearize]'))
    assert found["equilibrium"] == pytest.approx({"a": 0})
    assert found["natural_frequencies"] == pytest.approx([10])
    assert found["damping_ratios"] == pytest.approx([3 / 40])


@pytest.mark.parametrize(
    "laws", ['a = "t^2"', 'b = "0.1 - t^2/2"', 'a = "t^2"\nb = "0.1 - 0.5*t^2"'], ids=str
)
def test_either_joint_may_be_prescribed(tmp_path, laws):
    found = results_of(problem(tmp_path, RACK, f"[motion]\n{laws}\n[simulation]\ntimes = [0, 1]"))
    assert found["at_times"]["tau_1"] == pytest.approx([4 + 40 + 5, 4 + 40 + 5 + 6])


def test_the_drive_of_a_prescribed_leader_takes_the_load_on_its_follower(tmp_path):
    text = '[motion]\na = "t^2"\n[efforts]\nb = 10\n[simulation]\nduration = 0.1'
    assert results_of(problem(tmp_path, RACK, text))["drives"] == pytest.approx({"a": 49 + 5})


@pytest.mark.parametrize("state", ["a = 0.3\nb = 0.1", "b = 0.1"])
def test_a_state_that_fits_the_coupling_keeps_it(tmp_path, state):
    found = results_of(problem(tmp_path, LEVEL, f"[state]\n{state}"))
    assert_allclose(found["torques"], [20 * math.cos(0.3)])


@pytest.mark.parametrize(
    "text",
    [
        "[state]\na = 0.3\nb = 0.5",
        "[initial]\na_dot = 1\nb_dot = 1",
        '[motion]\na = "t"\nb = "0.4 + t"',
        '[motion]\nb = "t"\n[efforts]\na = 1',
    ],
)
def test_a_joint_that_is_moved_against_its_coupling_is_released(tmp_path, text):
    outcome = outcome_of(problem(tmp_path, LEVEL, text))
    assert np.shape(outcome.results["mass_matrix"]) == (2, 2)
    assert "a joint of its own" in messages(outcome)


def test_a_mimic_of_a_mimic_follows_the_first_leader(tmp_path):
    robot = part("c", "b", 1, 1, 1, mimic("b", 3, 0.5)) + LEVEL
    found = results_of(problem(tmp_path, robot, "[state]\na = 0.2", "c"))
    assert math.atan2(*np.array(found["tool_rotation"])[1::-1, 0]) == pytest.approx(0.4 + 1.1)
    assert found["jacobian_base"][5] == pytest.approx([-3])


def test_a_mimic_of_a_fixed_joint_stays_at_its_offset(tmp_path):
    robot = LEVEL.replace('joint="a"', 'joint="c"') + part("c", "world", kind="fixed")
    found = results_of(problem(tmp_path, robot, "[state]\na = -0.4"))
    assert_allclose(found["tool_rotation"], np.eye(3), atol=1e-12)


@pytest.mark.parametrize(
    ("first", "second", "words"),
    [
        (mimic("b"), mimic("a"), 'cycle: "a" follows "b" follows "a"'),
        (mimic("b"), mimic("b"), 'cycle: "b" follows "b"'),
        ("", mimic("A"), 'did you mean "a"'),
        ("", '<mimic joint="a" multipler="0"/>', 'did you mean "multiplier"'),
    ],
)
def test_a_broken_coupling_is_refused(tmp_path, first, second, words):
    robot = part("a", "world", more=first) + part("b", "a", more=second)
    outcome = outcome_of(problem(tmp_path, robot, ""))
    assert outcome.status == 2
    assert words in messages(outcome)


def test_coupled_and_free_joints_on_a_free_base_keep_their_momentum(tmp_path):
    robot = LEVEL + part("c", "b", 1, 0.3, 0.5, axis="0 1 1") + part("d", "a", 1, 0.4, axis="0 1 0")
    robot += part("e", "c", 2, 0.1, 0.2, mimic("d", 0.2), "prismatic")
    text = "[free_base]\nmass = 3\ninertia = [1, 2, 2]\n[initial]\na_dot = 2\nd_dot = -1\n"
    found = results_of(problem(tmp_path, robot, text + "[simulation]\nduration = 0.2"))
    assert found["verified"]
    assert found["final"]["e"] == pytest.approx(0.2 * found["final"]["d"])


def test_a_level_slide_on_a_crank_sweeps_a_band(tmp_path):
    # The slide keeps along x as the crank rises by sin a, which its follower's stop ends at 0.5.
    robot = part("a", "world", more='<limit lower="0" upper="1"/>', kind="revolute")
    robot += part("b", "a", 0, 0, 1, mimic("a", -1) + '<limit lower="-0.5" upper="0"/>', "revolute")
    robot += part("c", "b", 0, 0, 0, '<limit lower="0" upper="2"/>', "prismatic", "1 0 0")
    found = results_of(problem(tmp_path, robot, "[workspace]", "c"))
    assert found["workspace"]["area"] == pytest.approx(2 * math.sin(0.5), rel=1e-4)


@pytest.mark.parametrize("method", ["newton-euler", "lagrange"])
def test_the_gate_sees_a_coupling_that_one_method_forgets(tmp_path, monkeypatch, method):
    if method == "lagrange":
        monkeypatch.setattr(Tree, "coupling", np.eye(2, 1))
    else:
        monkeypatch.setattr(Chain, "gathered", lambda _, shares: shares[:1])
    assert not outcome_of(problem(tmp_path, LEVEL, "[state]\na = 0.3")).results["verified"]

"""URDF files: what they mean, and how a broken one is refused."""

import re

import numpy as np
import pytest
from numpy.testing import assert_allclose
from support import messages, outcome_of, results_of

from mechsolve.spec.urdf import read_urdf

# A rod of 2 kg on a turntable. Its inertial frame is turned so that the file's z lies along it, its
# axis is not a unit vector, its joints are listed outboard first, and a bob is welded to its end.
ROBOT = """<?xml version="1.0"?>
<robot name="rig">
  <link name="floor"/>
  <link name="table">
    <inertial>
      <mass value="5"/>
      <inertia ixx="0.2" ixy="0" ixz="0" iyy="0.2" iyz="0" izz="0.3"/>
    </inertial>
    <visual><geometry><mesh filename="package://nowhere/table.stl"/></geometry></visual>
  </link>
  <link name="rod">
    <inertial>
      <origin xyz="0.3 0 0" rpy="0 1.5707963267948966 0"/>
      <mass value="2"/>
      <inertia ixx="0.06" ixy="0" ixz="0" iyy="0.06" iyz="0" izz="0"/>
    </inertial>
  </link>
  <link name="bob">
    <inertial>
      <origin xyz="0 -0.1 0"/>
      <mass value="1"/>
      <inertia ixx="0" ixy="0" ixz="0" iyy="0" iyz="0" izz="0"/>
    </inertial>
  </link>
  <joint name="lift" type="revolute">
    <parent link="table"/>
    <child link="rod"/>
    <origin xyz="0 0 0.4"/>
    <axis xyz="0 -2.5 0"/>
    <limit lower="-1" upper="1" effort="1" velocity="1"/>
    <dynamics damping="0.5" friction="0.25"/>
  </joint>
  <joint name="weld" type="fixed">
    <parent link="rod"/>
    <child link="bob"/>
    <origin xyz="0.5 0 0" rpy="0 0 1.5707963267948966"/>
  </joint>
  <joint name="turn-table" type="continuous">
    <parent link="floor"/>
    <child link="table"/>
    <axis xyz="0 0 1"/>
  </joint>
  <transmission name="drive"><joint name="lift"/></transmission>
</robot>
"""
PROBLEM = """kind = "manipulator"
urdf = "rig.urdf"
tip = "bob"
gravity = [0, 0, -10]
[state]
lift = 0.5
lift_dot = 2
"""


def problem(folder, robot=ROBOT, text=PROBLEM):
    (folder / "rig.urdf").write_text(robot, encoding="utf-8")
    (folder / "problem.toml").write_text(text, encoding="utf-8")
    return folder / "problem.toml"


def test_turned_inertias_welds_and_long_axes_give_the_textbook_equations(tmp_path):
    results = results_of(problem(tmp_path))
    swing, cos, sin = 2 * 0.6**2 / 3 + 0.6**2, np.cos(0.5), np.sin(0.5)
    assert_allclose(results["mass_matrix"], np.diag([swing, 0.3 + swing * cos**2]), atol=1e-12)
    assert_allclose(results["torques"], [10 * (0.6 + 0.6) * cos + 0.5 * 2 + 0.25, 0], atol=1e-12)
    assert_allclose(results["tool_position"], [0.5 * cos, 0, 0.4 + 0.5 * sin], atol=1e-12)


def test_coordinates_follow_the_file_and_only_bounded_joints_have_limits(tmp_path):
    robot = read_urdf(problem(tmp_path).with_name("rig.urdf"), None)
    found = [(link.coordinate, link.parent, link.limits) for link in robot.links]
    assert found == [("lift", 1, (-1, 1)), ("turn_table", -1, None)]


def test_roll_pitch_and_yaw_turn_about_the_fixed_axes(tmp_path):
    from scipy.spatial.transform import Rotation

    file = problem(tmp_path, ROBOT.replace('xyz="0 0 0.4"', 'rpy="0.3 -0.7 1.9"'))
    rotation = read_urdf(file.with_name("rig.urdf"), None).links[0].rotation
    assert_allclose(rotation, Rotation.from_euler("xyz", [0.3, -0.7, 1.9]).as_matrix())


@pytest.mark.parametrize(("kind", "slides"), [("floating", 3), ("planar", 2)])
def test_a_floating_or_planar_joint_slides_the_whole_mass(tmp_path, kind, slides):
    mass = np.array(results_of(problem(tmp_path, ROBOT.replace("continuous", kind)))["mass_matrix"])
    assert len(mass) == 1 + 3 * (slides - 1)
    assert_allclose(mass[1 : 1 + slides, 1 : 1 + slides], 8 * np.eye(slides), atol=1e-12)


def test_an_impossible_inertia_loads_with_a_warning(tmp_path):
    outcome = outcome_of(problem(tmp_path, ROBOT.replace('izz="0.3"', 'izz="0.9"')))
    assert outcome.status == 0
    assert "no real body" in messages(outcome)


def contents(folder, robot):
    found = []
    for link in read_urdf(problem(folder, robot).with_name("rig.urdf"), "bob").links:
        found += [link.parent, *link.rotation.flat, *link.position, *link.axis, link.viscous]
        found += [link.coulomb, link.body.mass, *link.body.com, *link.body.inertia.flat]
    return found


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("<?xml", "\ufeff\n  <!-- Licence -- ours -->\n<?xml"),
        ("table.stl", "nuts & bolts.stl"),
        ("</robot>", "</robot>\0"),
        ('<link name="floor"/>', '<link name="floor"/><link name="world"/>'),
        ('<link name="floor"/>', '<link name="floor"><inertial/></link>'),
        ("<transmission", '<xacro:arg name="a"/><gazebo><xacro:plug/></gazebo><transmission'),
        ('rpy="0 0 1.5707963267948966"', 'quat_xyzw="0 0 0.707 0.707"'),
        ('rpy="0 1.5707963267948966 0"', 'rpy="0 1.5708 0" quat_xyzw="0 -2 0 -2"'),
        ('<axis xyz="0 0 1"/>', '<axis rpy="0 0 0" xyz="0 0 1"/><joint_properties damping="0"/>'),
        ('<axis xyz="0 0 1"/>', '<axis xyz="0 0 1"/><orgin xyz="0 0 0"/><dynamics dampng="0"/>'),
        ('<axis xyz="0 0 1"/>', '<axis xyz="0 0 1"/><axis xyz="0.0 0.0 1.0"/>'),
        ('<axis xyz="0 0 1"/>', '<axis xyz="0 0 1"/><dynamics D="1" K="7000" mu_viscous="16"/>'),
        ('xyz="0 0 0.4"', 'xyz="0, 0, .4" frame="table" drake:id="4"'),
        ('lower="-1" upper="1"', 'lower="-inf" upper="inf" acceleration="3" jerk="9"'),
        ('lower="-1"', 'lower="2"'),
        ('iyz="0" izz="0"/>', 'izz="-4e-19"/>'),
        ('iyy="0.06" iyz="0" izz="0"', 'iyy="0.06" iyz="0" izz="-1e-9"'),
        ('<inertia ixx="0" ixy="0" ixz="0" iyy="0" iyz="0" izz="0"/>', ""),
        ("<visual>", '<contact><inertia_scaling value="3"/></contact><visual>'),
    ],
)
def test_a_file_as_people_write_it_is_the_same_robot(tmp_path, old, new):
    assert old in ROBOT
    assert_allclose(
        contents(tmp_path, ROBOT.replace(old, new)), contents(tmp_path, ROBOT), atol=1e-12
    )


def test_a_quaternion_has_its_scalar_last(tmp_path):
    from scipy.spatial.transform import Rotation

    file = problem(tmp_path, ROBOT.replace('xyz="0 0 0.4"', 'quat_xyzw="0.1 -0.5 0.3 0.8"'))
    rotation = read_urdf(file.with_name("rig.urdf"), None).links[0].rotation
    assert_allclose(rotation, Rotation.from_quat([0.1, -0.5, 0.3, 0.8]).as_matrix())


def test_a_robot_without_inertias_has_its_kinematics(tmp_path):
    shapes = re.sub("<inertial>.*?</inertial>", "", ROBOT, flags=re.DOTALL)
    found = results_of(problem(tmp_path, shapes))["tool_position"]
    assert_allclose(found, [0.5 * np.cos(0.5), 0, 0.4 + 0.5 * np.sin(0.5)])


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        ("</robot>", "", 43, "not valid XML"),
        (ROBOT, "<sdf/>", 1, "convert it to URDF"),
        (ROBOT, "", 1, "not valid XML"),
        (ROBOT, '<robot><link name="a"/></robot>', 1, "no <joint>"),
        ('version="1.0"', 'version="1.0" encoding="klingon"', 1, "encoding"),
        ("<robot ", '<!DOCTYPE robot [<!ENTITY a "b">]><robot ', 2, "entities"),
        ('<link name="floor"/>', '<xacro:include filename="a"/>', 3, "xacro"),
        ('value="5"', 'value="${m}"', 6, "xacro"),
        ('value="5"', 'value="-5"', 6, "negative"),
        ('value="5"', 'value="nan"', 6, "one number"),
        ('value="5"', 'value="1e999"', 6, "too large"),
        ('<mass value="5"/>', "", 5, "no <mass>"),
        (' izz="0.3"', "", 7, "`izz`"),
        ('<link name="bob">', '<link name="rod">', 18, "defined twice"),
        ('<link name="floor"/>', '<link name="floor"/><link name="stray"/>', 3, '"stray"'),
        ('<child link="rod"/>', '<child link="rd"/>', 27, 'did you mean "rod"'),
        ('<child link="rod"/>', "", 25, "no <child>"),
        ('<child link="bob"/>', '<child link="table"/>', 38, "child of both"),
        ('<parent link="floor"/>', '<parent link="bob"/>', 25, "closed loop"),
        ('"revolute"', '"revolve"', 25, 'did you mean "revolute"'),
        ('"0 -2.5 0"', '"0 0 0"', 29, "no length"),
        ('"0 0 0.4"', '"0 0 0,4"', 28, "three numbers"),
        ('xyz="0 0 0.4"', 'xzy="0 0 0.4"', 28, "no attribute `xzy`"),
        ('<origin xyz="0 0 0.4"/>', '<origin/><origin xyz="0 0 1"/>', 28, "more than one <origin>"),
        ('xyz="0 0 0.4"', 'pos="0 0 0.4"', 28, "no attribute `pos`"),
        ('xyz="0 0 0.4"', 'quat_wxyz="1 0 0 0"', 28, 'did you mean "quat_xyzw"'),
        ('xyz="0 0 0.4"', 'rpy="0 0 1" quat_xyzw="0 0 0 1"', 28, "different rotations"),
        ('xyz="0 0 0.4"', 'quat_xyzw="0 0 0 0"', 28, "no length"),
        ("damping=", "dampng=", 31, 'did you mean "damping"'),
        ("friction=", "Friction=", 31, 'did you mean "friction"'),
        ("upper=", "max=", 30, 'did you mean "upper"'),
        ('ixx="0.2" ixy="0"', 'ixx="0.2" iyx="0.01"', 7, 'did you mean "ixy"'),
        ("<dynamics ", "<dynamic ", 31, 'did you mean "dynamics"'),
        ("<dynamics ", '<mimc joint="turn-table"/><dynamics ', 31, 'did you mean "mimic"'),
        ('<origin xyz="0.3', '<orgin xyz="0.3', 13, 'did you mean "origin"'),
        ('<origin xyz="0.5', '<orgin xyz="0.5', 36, 'did you mean "origin"'),
        ("inertial>", "inertail>", 5, 'did you mean "inertial"'),
        ("inertial>", "collision>", 6, "directly in the <link>"),
        ("<transmission", '<loop_joint name="a"/><transmission', 43, "closes a loop"),
        ('<?xml version="1.0"?>', '\n<!--\n--><?xml version="1.0"?><robot/><!--', 3, "no <link>"),
        ('name="lift" type', 'name="turn table" type', 38, "would both give"),
    ],
)
def test_a_broken_file_is_refused_at_its_own_line(tmp_path, old, new, line, words):
    assert old in ROBOT
    outcome = outcome_of(problem(tmp_path, ROBOT.replace(old, new)))
    assert outcome.status == 2
    assert f"rig.urdf:{line}: error" in messages(outcome)
    assert words in messages(outcome)


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        ('"rig.urdf"', '"other.urdf"', 2, "no URDF file"),
        ('"rig.urdf"', "3", 2, "in quotes"),
        ('"bob"', '"bobs"', 3, 'did you mean "bob"'),
        ('tip = "bob"', 'convention = "standard"', 3, "takes the place"),
        ("[state]", "[parameters]\nlift = 1\n[state]", 2, "cannot be a coordinate"),
    ],
)
def test_a_slip_in_the_problem_file_is_refused_there(tmp_path, old, new, line, words):
    outcome = outcome_of(problem(tmp_path, text=PROBLEM.replace(old, new)))
    assert outcome.status == 2
    assert f"problem.toml:{line}: error" in messages(outcome)
    assert words in messages(outcome)

"""Faults that are put into mechsolve on purpose. The gate must stop each."""

import inspect
import re
import textwrap

import pytest
from moving_blocks import block, parallelogram, slide
from support import library_file, messages, outcome_of

from mechsolve.analyses.linkages import arithmetic, centres, cycle, equivalent
from mechsolve.analyses.short.methods.force_acceleration import FreeBodyLaws
from mechsolve.analyses.simulation import readings
from mechsolve.analyses.trees import conserved, elimination, equations, forms, lagrange
from mechsolve.analyses.trees.free_bodies import FreeBodies
from mechsolve.derive import closed_forms, derivation, sidedness
from mechsolve.document.subscripts import subscript
from mechsolve.model.asked import LeastMu
from mechsolve.pipeline.outcome import Status
from mechsolve.simulate import events
from mechsolve.simulate.arms.rig import rig_of
from mechsolve.simulate.dynamics import Dynamics
from mechsolve.simulate.loops import limits, transmission
from mechsolve.simulate.modes import free_motion
from mechsolve.simulate.partitioned.model import Model


@pytest.fixture
def plant(monkeypatch):
    """Changes a function's source for one test, for all who have imported it."""

    def change(function, right, wrong):
        source = textwrap.dedent(inspect.getsource(function))
        assert source.count(right) == 1
        names = dict(function.__globals__)
        exec(compile(source.replace(right, wrong), function.__code__.co_filename, "exec"), names)
        monkeypatch.setattr(function, "__code__", names[function.__name__].__code__)

    return change


def assert_stopped(problem, cause):
    outcome = outcome_of(problem)
    assert outcome.status == Status.CHECK_FAILED, messages(outcome)
    assert cause in messages(outcome)


# What both methods share along a motion.

GRAVITY = 'gravity = "10 m/s^2"'
ROUGH = ", friction = 0.3"
SPRING = """
[[forces]]
type = "spring"
between = ["ground", "block"]
along = "right"
stiffness = 100
"""
TERRAIN = """
[bodies.wheel]
shape = "disk"
mass = 1
radius = 1
joint = { type = "pin", to = "ground", coordinate = "phi" }
[[forces]]
type = "contact"
wheels = ["wheel"]
profile = "-2 m"
stiffness = 1
"""  # it puts a tree on the numeric route


@pytest.mark.parametrize(("size", "duration"), [(1, None), (1, 0.5), (1e-9, 0.5)])
def test_a_halved_coefficient_in_a_tree(plant, size, duration):
    plant(derivation.joint_contact, "joint.friction, joint", "joint.friction / 2, joint")

    joint = f", friction = {0.3 * size}"
    assert_stopped(block("-100*x", duration, 0.2 * size, head=GRAVITY, joint=joint), "Coulomb")


def test_a_halved_coefficient_in_the_engine(plant):
    plant(Model._sliders, "[number(joint.friction)", "[number(joint.friction) / 2")

    assert_stopped(block("-100*x", 0.5, 0.2, head=GRAVITY, joint=ROUGH) + TERRAIN, "Coulomb")


def test_halved_friction_in_an_arm(plant):
    plant(rig_of, "evaluate(link.coulomb, values)", "evaluate(link.coulomb, values) / 2")

    assert_stopped(slide("-100*x", 0.5, x=0.2, link="coulomb = 3"), "Coulomb")


def asking(route, question, size=1):
    """x and theta - 1 are 0.2 sin 10t, times the size."""
    if route == "linkage":
        question = question.replace('"x"', '"theta"').replace("x = 0.1", "theta = 1.1")
        return parallelogram("-500*(theta - 1)", 1, 2, head=f"find = [{question}]")
    tree = block("-100*x", 1, v=2 * size, head=f"find = [{question}]")
    return tree + TERRAIN if route == "numeric" else tree


@pytest.mark.parametrize(
    "problem",
    [
        *(asking(r, '{ value = "x", extreme = "max" }') for r in ("tree", "linkage", "numeric")),
        asking("tree", '{ value = "x", extreme = "max" }', size=1e-9),
        slide("-100*x", 1, v=2),
    ],
    ids=["tree", "linkage", "numeric", "nanometre", "arm"],
)
def test_an_extreme_at_an_arbitrary_time(plant, problem):
    plant(events.greatest, "return min(", "return 0.37 * trajectory.duration or min(")

    assert_stopped(problem, "the extreme is exceeded")


@pytest.mark.parametrize("route", ["tree", "linkage", "numeric"])
@pytest.mark.parametrize(
    ("later", "cause"), [(0.01, "misses its condition"), ("np.pi / 5", "was passed")]
)
def test_a_moment_that_is_wrong_or_not_the_first(plant, route, later, cause):
    plant(events.first_zero, "(touching=True)", f"(touching=True) + {later}")

    assert_stopped(asking(route, '{ value = "t", when = { x = 0.1 } }'), cause)


@pytest.mark.parametrize("more", ["", TERRAIN], ids=["tree", "numeric"])
def test_a_least_coefficient_that_is_upside_down(plant, more):
    plant(LeastMu.formula, "friction / normal", "normal / friction")
    rolling = f"""
{GRAVITY}
find = [{{ least_mu = "disk" }}]
[bodies.disk]
shape = "disk"
mass = 2
radius = 0.2
joint = {{ type = "rolling", to = "ground", axis = "-30 deg", coordinate = "x" }}
"""

    assert_stopped(rolling + more, "the two routes differ")


@pytest.mark.parametrize("wrong", ["None", "0.9 * search.first(touching=False)"])
def test_a_joint_limit_that_is_missed_or_mistimed(plant, wrong):
    plant(events.first_negative, "search.first(touching=False)", wrong)

    assert_stopped(slide("-100*x", 1, v=2, link="limits = [-0.1, 0.1]"), "joint limits")


@pytest.mark.parametrize("size", [1, 1e-9])
def test_an_integration_that_is_a_hundredth_off(plant, size):
    plant(Dynamics.rates, "*values.tolist()", "*(values * [1.01, 1, 1, 1]).tolist()")

    assert_stopped(block("0", 1, v=2 * size) + SPRING, "energy balance")


def test_one_that_the_rounding_of_the_potential_energy_hides(plant):
    wrong = "*(values * [1, 1 if self.always_stiff else 1.01, 1, 1]).tolist()"
    plant(Dynamics.rates, "*values.tolist()", wrong)

    hung = block("0", 1, x=0.1, v=1e-8, head=GRAVITY) + SPRING
    assert_stopped(hung.replace('"right"', '"down"'), "small motion")


# What is worked out for a tree's page, after the two methods have agreed.

DAMPER = SPRING.replace('"spring"', '"damper"').replace("stiffness = 100", "damping = 2")
DAMPED = block("0", None, x=0.1) + SPRING + DAMPER
RUBBING = block("-100*x", None, x=0.2, head=GRAVITY, joint=ROUGH)
TROLLEY = """
find = ["newton-euler", "equations", "conserved"]
[bodies.trolley]
shape = "block"
mass = 2
joint = { type = "slider", to = "ground", coordinate = "x" }
[bodies.bob]
shape = "pendulum"
mass = 1
length = 0.5
joint = { type = "pin", to = "trolley", coordinate = "theta" }
"""


def test_lagranges_result_with_the_damper_reversed(plant):
    plant(lagrange._sides, "lhs + damping", "lhs - damping")

    said = messages(outcome_of(DAMPED))

    assert re.search(r'"printed steps" failed.*\n.* - c\W*x', said)


@pytest.mark.parametrize(
    ("function", "right", "wrong", "problem"),
    [
        (FreeBodies._force_law, "(free.body.shape.mass)", "(free.body.shape.mass * 2)", TROLLEY),
        (FreeBodies._spring, "whole(extension * sign)", "whole(extension * 2)", DAMPED),
        (elimination.substitution, "values[atom] ** power", "-values[atom] ** power", TROLLEY),
        (
            forms._columns,
            "row.internal - part",
            "row.internal + part",
            TROLLEY + DAMPER.replace("block", "trolley"),
        ),
        (forms._decoupled, "hold(block.determinant)", "hold(-block.determinant)", TROLLEY),
        (forms._state_space, "printer.ratio(*ratio)", "printer.ratio(*ratio[::-1])", DAMPED),
        (equations.friction, "(contact.mu_static)", "(contact.mu_static * 2)", RUBBING),
        (conserved.view, "finished(quantity.value)", "finished(-quantity.value)", TROLLEY),
    ],
    ids=["law", "stretch", "substitution", "columns", "determinant", "state", "limit", "energy"],
)
def test_a_slip_in_a_printed_step(plant, function, right, wrong, problem):
    assert outcome_of(problem).status == Status.PUBLISHED
    plant(function, right, wrong)

    assert_stopped(problem, "printed steps")


# A linkage's pages.


def linkage(name, *find):
    text = re.sub(r"(?ms)^find = \[.*?\]$", "", library_file(name).read_text())
    return f"find = {list(find)}\n" + text.partition("[answers]")[0]


@pytest.mark.parametrize(
    ("function", "right", "wrong"),
    [
        (centres._use, "speed / radius", "speed * radius"),
        (centres._ratio, "arms[1] / arms[0]", "arms[0] / arms[1]"),
    ],
    ids=["angular speed", "mechanical advantage"],
)
def test_a_slip_in_the_arithmetic_of_instant_centres(plant, function, right, wrong):
    plant(function, right, wrong)

    assert_stopped(linkage("crank-rocker", "instant-centres"), "printed steps")


def test_a_number_that_is_put_in_in_the_wrong_unit(plant):
    plant(arithmetic.kinematic_numbers, "values[atom] / unit.in_si", "values[atom]")

    assert_stopped(linkage("offset-slider-crank", "velocity"), "printed steps")


def test_a_wrong_slope_of_the_equivalent_inertia(plant):
    plant(equivalent._at_start, "evaluate(change, unit)", "evaluate(change, unit) / 2")

    assert_stopped(linkage("flywheel-and-piston", "lagrange"), "printed steps")


def test_a_time_ratio_that_is_upside_down(plant):
    plant(cycle._Cycle._time_ratio, "slow / quick", "quick / slow")

    assert_stopped(linkage("quick-return", "cycle"), "printed steps")


def test_the_supplement_of_a_transmission_angle(plant):
    plant(transmission.transmission_angle, "coupler.dot(arm)", "coupler.dot(-arm)")

    assert_stopped(linkage("crank-rocker", "position"), "transmission angles")


def test_a_limit_that_is_short_of_its_dead_centre(plant):
    plant(limits._limit, "return here if", "return here | {q: 0.99 * here[q]} if")

    assert_stopped(linkage("tipper-ram", "position"), "dead centres")


# Small motions.

DAMPED = """
linearize = { about = {} }
parameters = { m = 2, k = 50, c = 3, F = 4, omega = 3 }
initial = { x = 0.1, x_dot = 0.2 }
[bodies.block]
shape = "block"
mass = "m"
joint = { type = "slider", to = "ground", coordinate = "x" }
[[forces]]
type = "spring"
between = ["ground", "block"]
along = "right"
stiffness = "k"
[[forces]]
type = "damper"
between = ["ground", "block"]
along = "right"
damping = "c"
"""
FORCED = f"""{DAMPED}[[forces]]
type = "force"
at = "block"
direction = "right"
value = "F*sin(omega*t)"
"""


def test_a_natural_frequency_upside_down(plant):
    plant(closed_forms.one_mode, "tidy_root(stiffness / mass", "tidy_root(mass / stiffness")

    assert_stopped(DAMPED, "omega_n = ")


def test_a_damping_ratio_with_the_wrong_factor(plant):
    plant(closed_forms.one_mode, "signs)) / 2", "signs)) / 3")

    assert_stopped(DAMPED, "zeta = ")


def test_an_amplitude_and_a_phase_with_the_inertia_added(plant):
    plant(closed_forms.one_response, "[0][0] - hold", "[0][0] + hold")

    assert_stopped(FORCED, "varphi = ")


def test_a_free_vibration_with_the_wrong_constant(plant):
    plant(free_motion, "speed - decay * shift", "speed + decay * shift")

    assert_stopped(DAMPED, "free vibration")


# Faults of kinds that `make faults` found to be published.


@pytest.mark.parametrize(
    ("function", "right", "wrong", "name", "cause"),
    [
        (subscript, "place + 1", "place + 2", "six-joint-singularities", "printed steps"),
        (readings.cleaned, "> noise", "> 1e9 * noise", "sliding-ladder", "printed steps"),
        (sidedness.corners, ") - Vec", ") + Vec", "canister-tips-or-slides", "lowest edge"),
        (FreeBodyLaws.motion, ") / mass", ") * mass", "pendulum-tension", "printed steps"),
    ],
)
def test_a_fault_of_each_kind_is_stopped(plant, function, right, wrong, name, cause):
    plant(function, right, wrong)
    assert_stopped(library_file(name), cause)

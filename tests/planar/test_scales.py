"""Very soft beside very stiff, very small and very large, and values that are zero."""

import math
import re

import mpmath
import pytest
from support import library_file, messages, outcome_of, results_of


def chain(masses, springs, dampers=(), extra=""):
    """Blocks in a row, each tied to the one before it, and the first to the ground."""
    text = "[parameters]\n" + "".join(f"m_{i} = {m}\n" for i, m in enumerate(masses))
    text += "".join(f"k_{i} = {k}\n" for i, k in enumerate(springs))
    for i in range(len(masses)):
        text += f"""[bodies.b{i}]
            shape = "block"
            mass = "m_{i}"
            joint = {{ type = "slider", to = "ground", coordinate = "x_{i}" }}
        """
    ties = [("spring", i, f'stiffness = "k_{i}"') for i in range(len(springs))]
    for kind, i, size in ties + [("damper", i, f"damping = {c}") for i, c in enumerate(dampers)]:
        text += f"""[[forces]]
            type = "{kind}"
            between = ["{f"b{i - 1}" if i else "ground"}", "b{i}"]
            along = "right"
            {size}
        """
    return text + extra + "\n[linearize]\nabout = { x_0 = 0 }\n"


def chain_frequencies(masses, springs):
    with mpmath.workdps(60):
        slopes = mpmath.zeros(len(masses))
        for i, k in enumerate(springs):
            for j, sign in ((i, 1), (i - 1, -1))[: i + 1]:
                slopes[i, j] = sign * mpmath.sqrt(mpmath.mpf(k) / masses[j])
        squares = mpmath.eigsy(slopes.T * slopes, eigvals_only=True)
        return sorted(float(mpmath.sqrt(square)) for square in squares if square > 1e-40)


@pytest.mark.parametrize(
    ("masses", "springs"),
    [
        ([1000, 1e-3], [0.1, 1e16]),
        ([2, 3, 5], [0, 1e-3, 1e12]),
        ([2, 3, 5, 1e-6], [1e-6, 1e12, 7, 1e9]),
        ([1e-12, 3e-12], [0, 0.4]),
    ],
)
def test_a_slow_mode_is_kept_and_a_rigid_one_is_not(masses, springs):
    results = results_of(chain(masses, springs))
    assert results["natural_frequencies"] == pytest.approx(chain_frequencies(masses, springs), 1e-9)
    assert results["stable"]


def test_a_slow_mode_has_its_damping_and_can_be_unstable():
    results = results_of(chain([1000, 1e-3], [10, 1e12], [2]))
    assert results["damping_ratios"][0] == pytest.approx(2 / (2 * math.sqrt(10 * 1000.001)))
    assert results["mode_shapes"][0] == pytest.approx([1, 1])
    assert not results_of(chain([1000, 1e-3], [-10, 1e12]))["stable"]
    assert not results_of(chain([1000, 1e-3], [10, 1e12], [-2]))["stable"]


@pytest.mark.parametrize("soft", [0, 10])
def test_the_numeric_route_keeps_a_slow_mode(soft):
    masses, springs = [1000] + [1e-3] * 24, [soft] + [1e9] * 24
    found = results_of(chain(masses, springs))["natural_frequencies"]
    assert len(found) == 24 + bool(soft)
    assert not soft or found[0] == pytest.approx(math.sqrt(10 / 1000.024), 1e-6)


def test_a_soft_spring_sets_the_response_beside_a_stiff_one():
    push = """[[forces]]
        type = "force"
        at = "b0"
        direction = "right"
        value = "sin(0.3*t)"
    """
    amplitudes = results_of(chain([1000, 1e-3], [10.1, 1e12], extra=push))["amplitude"]
    assert amplitudes["x_1"] == pytest.approx(1 / (1000.001 * 0.09 - 10.1), 1e-9)


def test_the_numeric_route_refuses_a_kink():
    text = chain([1] * 25, [100] * 25).replace('stiffness = "k_0"', 'law = "k_0*(s + max(s, 0))"')
    assert "kink" in messages(outcome_of(text))


def test_a_stiffness_that_cancels_but_for_rounding_is_zero():
    results = results_of("""
        gravity = "g"
        parameters = { m = 0.1, L = 0.7, g = 9.81, k = 0.6867 }
        linearize = { about = { theta = 0 } }
        [bodies.bar]
        shape = "pendulum"
        mass = "m"
        length = "L"
        joint = { type = "pin", to = "ground", coordinate = "theta", from = "up" }
        [[forces]]
        type = "torsion-spring"
        between = ["ground", "bar"]
        stiffness = "k"
    """)
    assert results["natural_frequencies"] == [] and results["stable"]


@pytest.mark.parametrize("mass", [1e-18, 1e-15, 1e14])
@pytest.mark.parametrize(("slope", "gain"), [(0.1, 0), (0.5, math.sin(0.5) - 0.3 * math.cos(0.5))])
def test_friction_does_not_depend_on_the_size_of_the_system(mass, slope, gain):
    results = results_of(f"""
        gravity = "g"
        parameters = {{ m = {mass}, g = 10, mu = 0.3, beta = {slope} }}
        [bodies.block]
        shape = "block"
        mass = "m"
        [bodies.block.joint]
        type = "slider"
        to = "ground"
        axis = "-beta"
        coordinate = "s"
        friction = "mu"
    """)
    assert results["initial"]["s_ddot"] == pytest.approx(10 * gain)


def with_zero(name, parameter):
    text = library_file(name).read_text(encoding="utf-8").split("[answers]")[0]
    return re.sub(rf"(?m)^{parameter} = .*", f"{parameter} = 0", text)


def test_a_forcing_of_no_amplitude_has_no_response():
    results = results_of(with_zero("instrument-on-shaking-floor", "Y"))
    assert results["amplitude"] == {"x": 0} and "transmissibility" not in results


def test_a_forcing_of_no_frequency_is_steady():
    text = re.sub(r"(?ms)^find = \[.*?\]$", "", with_zero("two-mass-chain", "omega"))
    assert "amplitude" not in results_of(text)


def test_without_gravity_a_bead_rests_anywhere():
    assert results_of(with_zero("bead-on-parabola", "g"))["natural_frequencies"] == []


@pytest.mark.parametrize(
    ("name", "parameter", "cause"),
    [
        ("instrument-on-shaking-floor", "k", "no stiffness carries no load"),
        ("cylinder-on-slope", "g", "is undefined"),
    ],
)
def test_a_zero_that_leaves_no_answer_is_refused_with_its_cause(name, parameter, cause):
    outcome = outcome_of(with_zero(name, parameter))
    assert outcome.status == 2 and cause in messages(outcome)

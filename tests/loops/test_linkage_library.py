"""Each linkage of the library against its textbook formula, or against compass and ruler."""

import cmath
import json
from math import acos, asin, atan2, cos, pi, radians, sin, sqrt, tan, tau

import pytest
from sample_linkages import CHAPTER, apex, four_bar_angles, linkage_results, rates
from support import CASES

G, INCH, RPM = 9.81, 0.0254, tau / 60
KNOWN = {}


def known(test):
    KNOWN[test.__name__.replace("_", "-")] = test


def near(expected):
    """Differences of fourth order, at these steps, are good to about nine digits."""
    return pytest.approx(expected, rel=1e-7, abs=1e-9)


def motion(results, q):
    return [results["initial"][q + rate] for rate in ("", "_dot", "_ddot")]


def as_in_case(results, case):
    expected = json.loads((CASES / "loops" / f"{case}.expected.json").read_text())
    assert results["drives"] == near(expected["drives"])
    for body, force in expected["reactions"].items():
        assert results["reactions"][body] == near(force)


@known
def crank_rocker(results):
    lengths = 0.1, 0.35, 0.25, 0.3
    rocker = rates(lambda t: four_bar_angles(lengths, pi / 3 + 10 * t)[1], 5e-4)
    diagonal = 0.1**2 + 0.3**2 - 2 * 0.1 * 0.3 * cos(pi / 3)

    assert motion(results, "theta_4") == near(rocker)
    assert results["grashof"] == ["crank-rocker"]
    assert results["transmission_angles"] == near([acos((0.35**2 + 0.25**2 - diagonal) / 0.175)])
    as_in_case(results, "four-bar-driven")


@known
def coupler_point(results):
    def corner(t):
        crank = radians(65) + 8 * t - 15 * t**2
        coupler, _ = four_bar_angles((6, 7, 8, 12), crank)
        return (cmath.rect(6, crank) + (3 + 4j) * cmath.rect(1, coupler)) * INCH

    _, velocity, acceleration = rates(corner, 5e-4)
    in_line = acos((6**2 + 12**2 - (7 + 8) ** 2) / (2 * 6 * 12))

    assert [complex(*q["value"]) for q in results["questions"]] == near([velocity, acceleration])
    assert results["grashof"] == ["triple-rocker"]
    assert results["input_limits"] == near([-in_line, in_line])


@known
def slider_crank(results):
    def piston(t):
        crank = radians(50) + 200 * RPM * t
        return 0.075 * cos(crank) + sqrt(0.25**2 - (0.075 * sin(crank)) ** 2)

    assert motion(results, "x") == near(rates(piston, 3e-4))
    as_in_case(results, "slider-crank")


@known
def offset_slider_crank(results):
    """The block's two force equations, with the friction against its sliding to the right."""

    def block(t):
        crank = pi / 3 - 150 * RPM * t
        return (3 * cos(crank) + sqrt(10**2 - (3 * sin(crank) + 2) ** 2)) * INCH

    _, speed, acceleration = expected = rates(block, 3e-4)
    mass, slope = 8 * 0.45359237, asin((3 * sin(pi / 3) + 2) / 10)
    weight = mass * 32.2 * 12 * INCH
    tension = -(mass * acceleration + 0.2 * weight) / (cos(slope) - 0.2 * sin(slope))

    assert motion(results, "x") == near(expected)
    assert results["constraint_forces"] == [near([tension])]
    assert results["drives"]["theta"] == near(tension * cos(slope) * speed / (150 * RPM))


@known
def quick_return(results):
    def pin(t):
        return 0.3j + cmath.rect(0.12, pi / 6 + 80 * RPM * t)

    assert motion(results, "s") == near(rates(lambda t: abs(pin(t)), 5e-4))
    assert motion(results, "phi") == near(rates(lambda t: pi / 2 - cmath.phase(pin(t)), 5e-4))
    as_in_case(results, "quick-return")


@known
def scotch_yoke(results):
    r, omega, theta = 0.08, 120 * RPM, radians(35)
    push = (900 - 1.5 * omega**2) * r * cos(theta)

    assert motion(results, "x") == near(
        [r * cos(theta), -r * omega * sin(theta), -r * omega**2 * cos(theta)]
    )
    assert results["drives"]["theta"] == near(-push * r * sin(theta))


@known
def geneva_wheel(results):
    m, theta = sqrt(2), radians(25)
    below = 1 + m**2 - 2 * m * cos(theta)

    assert motion(results, "phi") == near(
        [
            atan2(sin(theta), m - cos(theta)),
            -10 * (m * cos(theta) - 1) / below,
            100 * m * sin(theta) * (1 - m**2) / below**2,
        ]
    )
    assert abs(results["questions"][0]["value"]) == near(10 / (m - 1))


@known
def sliding_ladder(results):
    """The top leaves the wall at two thirds of the height from which it could have started."""
    start = cos(radians(10)) + 5 * 0.08**2 / (3 * G)

    assert results["initial"]["theta_ddot"] == near(3 * G * sin(radians(10)) / (2 * 5))
    assert results["questions"][0]["value"] == near(acos(2 * start / 3))
    assert set(results["accelerations"]) == {"theta"}


@known
def sprung_parallelogram(results):
    """The platform only translates, so it counts as a particle at the end of an arm."""
    inertia, overturning = (5 + 2 / 3) * 0.4**2, (5 + 1) * G * 0.4

    assert results["natural_frequencies"] == near([sqrt((60 - overturning) / inertia)])
    assert results["grashof"] == ["parallelogram"]


@known
def straight_line_linkage(results):
    """Hoecken's linkage: in the middle of its straight stroke the point moves at 4aω/3."""
    assert results["questions"][0]["value"] == near([-4 * 0.04 * 6 / 3, 0])


@known
def three_cranks(results):
    """The kinetic energy is constant, so the torque only lifts the weights."""
    assert (results["mobility"], results["redundant_constraints"]) == (1, 1)
    assert results["drives"]["theta_1"] == near((40 + 3 * 8 / 2) * G * 0.35 * cos(radians(55)))


@known
def tipper_ram(results):
    boom = rates(lambda t: acos((1.6**2 + 1.2**2 - (1.1 + 0.15 * t) ** 2) / (2 * 1.6 * 1.2)), 0.02)
    moment = 180 * 3**2 / 3 * boom[2] + (4000 + 180 * G / 2) * 3 * cos(boom[0])

    assert motion(results, "theta") == near(boom)
    assert results["drives"]["s"] == near(moment / (1.6 * 1.2 * sin(boom[0]) / 1.1))
    assert results["input_limits"] == near([1.6 - 1.2, 1.6 + 1.2])


@known
def toggle_press(results):
    """The knee of a toggle takes 2F tan φ."""

    def knee(t):
        return apex(cmath.rect(0.04, radians(125) + tau * t), 0.265 + 0.14j, 0.22, 0.15, -1)

    ram = rates(lambda t: 2 * (0.14 - knee(t).imag), 1e-3)
    force, phi = 2000 + 6 * ram[2], acos(ram[0] / 0.3)
    sideways = rates(lambda t: knee(t).real, 1e-3)[1]

    assert motion(results, "y") == near(ram)
    assert results["constraint_forces"][1] == near([-force / cos(phi)])
    assert results["drives"]["theta"] == near(2 * force * tan(phi) * sideways / tau)


@known
def watt_six_bar(results):
    def output(t):
        _, bell = four_bar_angles((0.05, 0.17, 0.12, 0.16), radians(70) + 12 * t)
        pin = 0.16 + (0.07 - 0.075j) * cmath.rect(1, bell)
        return cmath.phase(apex(pin, 0.33, 0.15, 0.11) - 0.33)

    assert motion(results, "theta_6") == near(rates(output, 4e-4))


@known
def flywheel_and_piston(results):
    """By work and energy: at 180° the piston is at rest."""

    def piston(t):
        crank = radians(50) + 4 * t
        return 0.1 * cos(crank) + sqrt(0.35**2 - (0.1 * sin(crank)) ** 2)

    inertia = 6 * 0.14**2 / 2
    energy = inertia * 4**2 / 2 + 2 * rates(piston, 1e-3)[1] ** 2 / 2 + 3 * radians(130)

    assert results["questions"][0]["value"] == near(sqrt(2 * energy / inertia))


@known
def wheel_and_rod(results):
    """With the pin lowest the rod translates, and its centre rises half as fast as the pin."""
    inertia = 3 * 4 * 0.2**2 / 2 + (1.5 + 1) * (0.2 - 0.14) ** 2

    assert results["equilibrium"]["theta"] == near(pi)
    assert results["natural_frequencies"] == near([sqrt(1.5 * G * 0.14 / 2 / inertia)])


@pytest.mark.parametrize("name", CHAPTER)
def test_a_linkage_of_the_library_has_its_known_answer(name):
    KNOWN[name](linkage_results(name))

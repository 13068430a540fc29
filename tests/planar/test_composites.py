"""Composite bodies: each tabled formula against quadrature, and known answers."""

import math

import pytest
from spoiling import spoil
from support import mechanism_of, messages, outcome_of, results_of

from mechsolve.model import size
from mechsolve.model.composite import PARTS, Part
from mechsolve.verify.mass_properties import check_mass_properties

SIZES = {
    "particle": "",
    "rod": "length = 0.7",
    "hoop": "radius = 0.3",
    "arc": "radius = 0.3, opening = 2.1",
    "disk": "radius = 0.3, thickness = 0.1",
    "ring": "radius = 0.3, inner_radius = 0.2",
    "half-disk": "radius = 0.3",
    "quarter-disk": "radius = 0.3",
    "sector": "radius = 0.3, opening = 4.0",
    "rectangle": "width = 0.3, height = 0.5",
    "triangle": "corners = [[0, 0.1], [0.2, 0.7], [0.6, 0]]",
    "sphere": "radius = 0.3",
    "spherical-shell": "radius = 0.3",
    "cylinder": "radius = 0.3, inner_radius = 0.1, length = 0.8, axis = AXIS",
    "cone": "radius = 0.3, height = 0.8, axis = AXIS",
    "hemisphere": "radius = 0.3, axis = AXIS",
    "revolution": 'profile = "0.4*sqrt(x)", length = 0.8, axis = AXIS',
}


def body(parts, more="", find='{ mass = "b" }'):
    return f"find = [{find}]\n[bodies.b]\n{more}\nparts = [{parts}]\n"


def values(problem):
    return [question["value"] for question in results_of(problem)["questions"]]


@pytest.mark.parametrize("kind", PARTS)
def test_the_tables_agree_with_quadrature(kind):
    weighing = "mass = 2" if kind == "particle" else "density = 30"
    entries = []
    for axis, more in (("0.6", ""), ('"normal"', ", count = 3, around = [0.1, 0]")):
        turn = "" if "AXIS" in SIZES[kind] else "angle = 0.6"
        keys = [f'shape = "{kind}"', SIZES[kind].replace("AXIS", axis), turn, weighing]
        entries.append(f"{{ {', '.join(filter(None, keys))}, at = [0.25, -0.45]{more} }}")

    (check,) = check_mass_properties(mechanism_of(body(", ".join(entries))))

    assert check.passed, check.detail


def test_a_wrong_parallel_axis_term_is_not_published(monkeypatch):
    spoil(monkeypatch, Part, "inertia_about", lambda value: value * 2)

    outcome = outcome_of(body('{ shape = "rod", length = 1, mass = 2 }'))

    assert outcome.status == 1
    assert "quadrature" in messages(outcome)


def test_a_disk_with_a_hole_shares_the_mass_that_is_left():
    parts = (
        '{ shape = "disk", radius = 2 }, { shape = "disk", radius = 1, at = [1, 0], hole = true }'
    )
    find = '{ centre_of_mass = "b", component = "x" }, { inertia = "b", about = "b" }'

    assert values(body(parts, "mass = 3", find)) == pytest.approx([-1 / 3, 6.5])


def test_a_paraboloid_about_its_axis_and_about_a_diameter_at_its_tip():
    parts = '{ shape = "revolution", profile = "sqrt(x/2)", length = 2, axis = "up" }'
    find = '{ radius_of_gyration = "b", about = "axis" }, { radius_of_gyration = "b", about = "b" }'

    found = values(body(parts, find=find))

    assert found == pytest.approx([math.sqrt(1 / 3), math.sqrt(1 / 6 + 2)])


@pytest.mark.parametrize(
    ("parts", "cause"),
    [
        (
            '{ shape = "disk", radius = 1, mass = 1 }, '
            '{ shape = "disk", radius = 0.5, at = [0.9, 0], hole = true }',
            "outside the material",
        ),
        ('{ shape = "ring", radius = 1, inner_radius = 2, mass = 1 }', "no material"),
        ('{ shape = "disk", radius = 1, density = "2 kg/m^3" }', "density"),
        ('{ shape = "disk", radius = 1, mass = 1 }, { shape = "rod", length = 1 }', "no mass"),
        ('{ shape = "disk", radius = 1 }', "needs a mass"),
    ],
)
def test_an_impossible_body_is_refused(parts, cause):
    outcome = outcome_of(body(parts))

    assert outcome.status == 2
    assert cause in messages(outcome)


WELDED = """
gravity = 10
find = [{ angular_acceleration = "lamp" }, { acceleration = "mast.com" }, { reaction = "%s" }]
[bodies.mast]
shape = "rod"
mass = 9
length = 2
joint = { type = "pin", to = "ground", coordinate = "theta" }
[bodies.lamp]
shape = "rod"
mass = 3
length = 1
joint = { type = "fixed", to = "mast.end", angle = "up" }
"""


def test_welded_bodies_are_one_unless_the_weld_is_asked_about():
    alpha = -150 / (12 + 1 + 12)
    for asked, count in (("mast", 1), ("lamp", 2)):
        turning, centre, _ = values(WELDED % asked)

        assert len(mechanism_of(WELDED % asked).bodies) == count
        assert [turning, *centre] == pytest.approx([alpha, 0, alpha])


def test_a_composite_is_drawn_on_the_numeric_route(monkeypatch):
    monkeypatch.setattr(size, "MOST_SWINGING_FREEDOMS", 0)

    outcome = outcome_of(WELDED % "mast")

    assert outcome.status == 0, messages(outcome)
    assert "tikzpicture" in str(outcome.render(1))


def test_a_radius_of_gyration_about_the_pin():
    problem = """
gravity = 10
find = [{ angular_acceleration = "b" }]
[bodies.b]
shape = "plate"
mass = 4
com = [0.3, 0]
points = { O = [0, 0] }
radius_of_gyration = 0.5
about = "O"
joint = { type = "pin", to = "ground", coordinate = "theta" }
"""
    assert values(problem) == pytest.approx([-10 * 0.3 / 0.25])

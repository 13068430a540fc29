"""What the drawings show is what the file says: contacts touch, and cords leave their rims."""

import cmath
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from figure_sets import figures_of
from support import library_file, solution_of

from mechsolve.analyses.trees.page import TreePage
from mechsolve.document.scenes import plane
from mechsolve.document.scenes.styles import Style
from mechsolve.figures.trees.shafts import shaft_line


def _textbook(name):
    return Path(__file__).parent / "textbook" / f"{name}.toml"


def _drawing(file):
    return TreePage(solution_of(file), [], 1, []).drawing


def _is_tangent(start, end, centre, radius):
    arm = start - centre
    square = plane.along(arm, plane.direction(end - start)) == pytest.approx(0, abs=1e-9)
    return square and abs(arm) == pytest.approx(radius)


@pytest.mark.parametrize(
    "file", [library_file("spool-pulled-by-cord"), _textbook("spool-pulled-at-angle")]
)
def test_a_pulled_cord_leaves_the_hub_along_its_force(file):
    drawn = figures_of(file)

    spool = drawn.drawing.placement.placed["spool"]
    strokes = drawn.figures[0].panels[0].scene.strokes
    (force,) = (stroke.points for stroke in strokes if stroke.style == Style.FORCE)
    (cord,) = (s.points for s in strokes if s.style == Style.PART and s.points[-1] == force[0])
    assert _is_tangent(*cord, spool.origin, spool.radius / 2)
    assert plane.parallel(cord[1] - cord[0], force[1] - force[0])


def test_a_belt_is_tangent_to_both_pulleys():
    drawing = _drawing(_textbook("belt-drive"))

    assert len(drawing.routes) == 2
    for route in drawing.routes:
        for end, other in (route.ends, route.ends[::-1]):
            pulley = drawing.placement.placed[end.body]
            assert _is_tangent(end.point, other.point, pulley.origin, pulley.radius)


def test_the_angle_of_a_bead_on_a_ring_runs_from_its_datum_to_the_bead():
    drawn = figures_of(library_file("bead-on-rough-ring"))

    (bead,) = drawn.drawing.placement.placed.values()
    (angle,) = drawn.drawing.mechanism.coordinates
    strokes = drawn.figures[0].panels[0].scene.strokes
    (mark,) = (stroke for stroke in strokes if stroke.style == Style.COORDINATE and stroke.arc)
    start, end = mark.arc
    assert mark.points[0] == pytest.approx(bead.base, abs=1e-9)
    assert plane.unit(end) == pytest.approx(plane.direction(bead.anchor - bead.base))
    assert abs(end - start) == pytest.approx(drawn.drawing.placement.values[angle])


@pytest.mark.parametrize(
    ("file", "pair"),
    [
        (_textbook("ball-in-cart-bowl"), ("cart", "ball")),
        (_textbook("wedge-with-spring"), ("wedge", "block")),
        (library_file("rack-and-pinion"), ("rack", "pinion")),
    ],
)
def test_bodies_in_contact_touch_and_do_not_overlap(file, pair):
    placed = _drawing(file).placement.placed
    first, second = (placed[name].outline for name in pair)

    # Circles are drawn as polygons, which fall short of them by this much.
    assert first.distance(second) < 0.01
    assert first.intersection(second).area < 0.01


def test_a_vehicle_stands_on_its_own_wheels():
    placed = _drawing(_textbook("cart-with-wheels")).placement.placed

    for wheel in (placed["front"], placed["rear"]):
        assert wheel.origin.imag - wheel.radius == pytest.approx(-placed["cart"].floor_level)


@pytest.mark.parametrize("name", ["shear-building", "maxwell-element", "half-car"])
def test_bodies_are_apart_and_no_tie_runs_through_a_third(name):
    drawing = _drawing(_textbook(name))

    outlines = {name: placed.outline for name, placed in drawing.placement.placed.items()}
    assert not any(first.intersects(second) for first, second in combinations(outlines.values(), 2))
    for route in drawing.routes:
        line = plane.path(*(end.point for end in route.ends))
        others = outlines.keys() - {end.body for end in route.ends}
        assert not any(line.intersects(outlines[other]) for other in others)


def test_shafts_join_the_disks_that_their_springs_join_and_gears_touch():
    placement = _drawing(library_file("geared-shafts")).placement

    disks = shaft_line(placement)
    joined = {(name, d.sides[1][0].body.name) for name, d in disks.items() if 1 in d.sides}
    assert joined == {("motor", "pinion"), ("gear", "load")}
    pinion, gear = disks["pinion"], disks["gear"]
    assert cmath.isclose(pinion.centre - gear.centre, 1j * (pinion.radius + gear.radius))


def test_disks_that_are_not_only_on_shafts_are_drawn_face_on():
    assert shaft_line(_drawing(_textbook("belt-drive")).placement) is None


def test_points_that_are_only_symbols_lie_apart_on_their_rod():
    bar = _drawing(_textbook("lever-in-symbols")).placement.placed["bar"]

    length = bar.at("end") - bar.origin
    stations = sorted(((bar.at(name) - bar.origin) / length).real for name in ("O", "B", "com"))
    assert min(np.diff([0, *stations, 1])) > 0.12


def test_a_wedge_that_is_only_symbols_takes_the_slope_of_its_rider():
    wedge, block = _drawing(_textbook("wedge-in-symbols")).placement.placed.values()

    assert block.guide == "parent"
    assert block.outline.buffer(1e-6).intersection(wedge.outline).length > 2 * block.half.real

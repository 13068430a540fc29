"""Regions, curves and bifurcations against geometry that is known in closed form."""

from collections import Counter
from math import cos, pi, radians, sqrt

import numpy as np
import pytest
import shapely
from reach_files import ANNULUS, REDUNDANT, arm_file, planar_file, reach_of
from support import results_of

from mechsolve.numerics.workspaces.branching import multiplicity
from mechsolve.simulate.workspaces import outline
from mechsolve.simulate.workspaces.region import swept

ELBOW = ("R", 0, None, 90, 0.5), ("R", 0.5, None), ("R", 0.3, None)
SCARA = ("R", 0.4, (-90, 90)), ("R", 0.3, (0, 120), 180), ("P", 0, (0, 0.2)), ("R", 0, None)
CYLINDRICAL = ("R", 0, (-135, 135), 0, 0.2), ("P", 0, (0, 0.8), -90), ("P", 0, (0.3, 0.7))


def boom(stroke, sweep=(0, 120)):
    return arm_file(("R", 0, sweep, 90), ("P", 0, stroke))


def one_elbow(first, second, sweep, bends):
    """The integral of det J = l₁ l₂ sin θ₂, where no point is reached twice."""
    return radians(sweep) * first * second * (cos(radians(bends[0])) - cos(radians(bends[1])))


# The file, and the area, the holes and the parts.
KNOWN = {
    "equal links fill a disc": (planar_file([1, 1], [None, None]), 4 * pi, 0, 1),
    "a tiny hole": (planar_file([1, 0.99], [None, None]), 4 * pi * 0.99, 1, 1),
    "stops at the singular poses": (planar_file([2, 1], [(0, 360), (0, 180)]), 8 * pi, 1, 1),
    "stops just past them": (planar_file([2, 1], [(0, 90), (0, 180.0004)]), 2 * pi, 0, 1),
    "more than a turn": (planar_file([2, 1], [(-200, 200), (-90, 270)]), 8 * pi, 1, 1),
    "a narrow range": (
        planar_file([2, 1], [(10, 12), (50, 53)]),
        one_elbow(2, 1, 2, (50, 53)),
        0,
        1,
    ),
    "in micrometres": (planar_file([5e-6, 3e-6], [None, None]), 60e-12 * pi, 1, 1),
    "three free links": (planar_file([4, 2, 1], [None] * 3), 48 * pi, 1, 1),
    "links that fold onto a joint": (planar_file([2, 1, 1], [None] * 3), 16 * pi, 0, 1),
    "five links": (planar_file([6, 1, 1, 1, 1], [None] * 5), 96 * pi, 1, 1),
    "a boom": (boom((0.5, 1)), pi / 4, 0, 1),
    "a boom that draws in to its pivot": (boom((0, 1), None), pi, 0, 1),
    "a gantry": (arm_file(("P", 0, (0, 1), 90), ("P", 0, (0, 2)), plane="yz"), 2, 0, 1),
    "a link on a rail": (
        arm_file(("P", 0, (0, 1), 90), ("R", 0.4, None), plane="zx"),
        0.8 + 0.16 * pi,
        0,
        1,
    ),
    "a shell, projected": (arm_file(*ELBOW, plane="xz"), 0.64 * pi, 0, 1),
    "a shell, cut through its axis": (arm_file(*ELBOW, plane="xz", section=0), 0.6 * pi, 1, 1),
    "a shell, cut past its cavity": (arm_file(*ELBOW, section=0.9), 0.48 * pi, 0, 1),
    "a shell, cut at its shoulder's stop": (
        arm_file(("R", 0, (0, 90), 90), *ELBOW[1:], plane="xz", section=0),
        0.6 * pi,
        1,
        1,
    ),
    "an offset shoulder, from above": (
        arm_file(ELBOW[0], ("R", 0.5, None, 0, 0.15), ELBOW[2]),
        0.64 * pi,
        1,
        1,
    ),
    "a SCARA, at the end of its stroke": (
        arm_file(*SCARA, section=0),
        one_elbow(0.4, 0.3, 180, (0, 120)),
        0,
        1,
    ),
    "a cylinder, cut in two": (arm_file(*CYLINDRICAL, plane="xz", section=0), 0.64, 0, 2),
}


@pytest.mark.parametrize("name", KNOWN)
def test_regions_known_in_closed_form(name):
    text, area, holes, parts = KNOWN[name]

    found = results_of(text)["workspace"]

    # Chords stand 3e-7 of the arm's size from their curves.
    assert found["area"] == pytest.approx(area, rel=1e-6)
    assert (len(found["holes"]), 1 + len(found["other_parts"])) == (holes, parts)


@pytest.mark.parametrize("seed", range(4))
def test_two_links_with_one_elbow_sweep_the_integral_of_their_jacobian(seed):
    random = np.random.default_rng(seed)
    lengths, start = random.uniform(0.3, 2, 2).tolist(), int(random.integers(-180, 90))
    sweep, bends = int(random.integers(20, 300)), sorted(random.choice(181, 2, False).tolist())

    reach = reach_of(planar_file(lengths, [(start, start + sweep), bends]))

    assert reach.area == pytest.approx(one_elbow(*lengths, sweep, bends), rel=1e-6)


def test_the_tip_of_a_cusp_belongs_to_the_region():
    # With the elbow's stop at the straight pose, two edges touch where the shoulder stops too.
    found = results_of(planar_file([0.09144, 0.1524], [(-45, 225), (0, 60)]))["workspace"]

    tip = shapely.Point(0.24384 / sqrt(2), -0.24384 / sqrt(2))
    assert shapely.Polygon(found["outer"]).distance(tip) < 1e-5
    assert found["area"] == pytest.approx(one_elbow(0.09144, 0.1524, 270, (0, 60)), rel=1e-6)


def test_the_redundant_arm_has_its_exact_area_and_extent():
    reach = reach_of(REDUNDANT)

    assert reach.area == pytest.approx(7 * sqrt(3) + 37 * pi / 6, rel=1e-7)
    assert reach.bounds == pytest.approx([0, -3 - 2 * sqrt(3), 7, 3 + 2 * sqrt(3)], abs=1e-5)


def test_the_redundant_arm_has_every_curve_that_geometry_predicts():
    """One joint turns with the others at their stops, or the free joints line up with the tip."""
    reach = reach_of(REDUNDANT)
    faces = {curve.arc.face.stops for curve in reach.curves}

    assert Counter(face.count(0) for face in faces) == {1: 12, 2: 6, 3: 1}
    for curve in reach.curves:
        shape = outline.shape_of(curve.outputs)
        joints = reach.linkage.skeleton(curve.points[curve.middle]).pins
        assert shape.centre == pytest.approx(joints[curve.arc.face.stops.index(0)], abs=1e-6)


def test_the_boundary_is_listed_once_round():
    reach = reach_of(REDUNDANT)

    (ring,) = outline.rings(reach, reach.linkage.size)

    radii = [stretch.shape.radius * reach.linkage.size for stretch in ring]
    assert radii == pytest.approx([7, 3, 1, sqrt(27), sqrt(27), 1, 3])
    shares = [swept(stretch.line) * reach.linkage.size**2 for stretch in ring]
    assert shares[0] == pytest.approx(49 * pi / 3, rel=1e-5)  # its ends are blunted by 4e-6
    assert sum(shares) == pytest.approx(reach.area)


def test_a_barrier_is_listed_with_its_blocked_side_on_the_left():
    """With the shoulder at a stop, the forearm's circle cannot be entered without a new elbow."""
    found = results_of(planar_file([2, 1], [(-90, 90), (-120, 120)]))["workspace"]

    assert len(found["barriers"]) == 2
    for line in map(np.array, found["barriers"]):
        spokes = line - [0, 2 * np.sign(line[:, 1].mean())]
        assert np.linalg.norm(spokes, axis=1) == pytest.approx(1, abs=1e-4)
        turns = np.diff(np.unwrap(np.arctan2(spokes[:, 1], spokes[:, 0])))
        assert turns.sum() == pytest.approx(radians(120), abs=1e-3)


def test_the_circles_of_three_free_links_are_told_apart():
    reach = reach_of(planar_file([4, 2, 1], [None] * 3))

    radii = {
        round(np.linalg.norm(c.outputs[0]) * reach.linkage.size, 6): c.kind for c in reach.curves
    }

    assert radii == {7: "outer", 5: "crossable", 3: "crossable", 1: "hole"}


def test_the_first_point_is_where_the_ray_meets_the_outer_circle():
    reach = reach_of(ANNULUS)

    place = reach.linkage.criterion.output(reach.ray.point[None])[0] * reach.linkage.size

    assert place == pytest.approx([sqrt(0.8**2 - 0.3**2), 0.3])


def test_all_branches_leave_a_multiple_bifurcation():
    """Two joints at their stops lie on one line with the tip, and each may stay or leave."""
    reach = reach_of(planar_file([2, 1, 1], [(-45, 45), (0, 90), (-90, 90)]))
    criterion = reach.linkage.criterion
    straight = np.radians([45, 0, 0])

    (junction,) = (j for j in reach.junctions if abs(j.point[:3] - straight).max() < 1e-6)

    assert multiplicity(criterion, junction.point) == 2
    assert {arc.face.stops for arc in junction.arcs} == {(1, -1, 0), (0, -1, 0), (1, 0, 0)}


def test_the_tangents_at_a_bifurcation_annul_the_second_order_terms():
    """Of the whole criterion, whose rows are the pulls times (r cos v)²."""
    reach = reach_of(REDUNDANT)
    criterion, step = reach.linkage.criterion, 1e-4

    def rows(x):
        return criterion.pulls(x) * (criterion.radius**2 - (x[:, :3] - criterion.centre) ** 2)

    nodes = [node for junction in reach.junctions for node in junction.nodes]
    for node in nodes:
        both = (criterion.stops(node.point) != 0) & (
            abs(criterion.pulls(node.point[None])[0]) < 1e-6
        )
        tangents = np.array([branch.tangent for branch in node.branches])
        assert both.sum() == 1 and len(tangents) == 3
        assert abs(rows(node.point + step * tangents)[:, both]).max() < 1e-2 * step**2
        assert (
            abs(rows(node.point + step * (tangents[:1] + tangents[2:]))[:, both]) > 1e-2 * step**2
        )
    assert len(nodes) > 20


def test_a_section_of_a_solid_of_revolution_has_the_radii_of_its_meridian():
    rows = ("R", 1, None, -90), ("R", 2, None, 90, 1), ("R", 1.5, None)
    meridian, level = (
        reach_of(arm_file(*rows, **cut))
        for cut in ({"plane": "xz", "section": 0}, {"section": 1.8})
    )

    height = 1.8 / meridian.linkage.size
    chord = meridian.region.intersection(shapely.LineString([(0, height), (9, height)]))

    inner, _, outer, _ = np.array(chord.bounds) * meridian.linkage.size
    assert inner > 0.1
    assert level.area == pytest.approx(pi * (outer**2 - inner**2), rel=1e-5)

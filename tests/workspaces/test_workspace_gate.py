"""A wrong region or a wrong kind of curve is never published, and bad input is explained."""

from dataclasses import replace

import pytest
import shapely
from reach_files import ANNULUS, REDUNDANT, arm_file, planar_file, reach_of
from support import messages, outcome_of

from mechsolve.numerics.workspaces.chain import Chain
from mechsolve.simulate.workspaces import reach as reaches
from mechsolve.verify.workspaces.sweep import Sweep, check_reach

SCARA = ("R", 0.4, (-90, 90)), ("R", 0.3, None, 180)


def failures(text, **changes):
    reach = reach_of(text)
    if "region" in changes:
        changes["region"] = shapely.MultiPolygon([changes["region"](reach.region.geoms[0])])
    _, checks = check_reach(replace(reach, **changes), Sweep(reach.linkage))
    return [check.name for check in checks if not check.passed]


def test_the_true_region_passes():
    assert failures(REDUNDANT) == []


def test_a_region_a_little_too_small_fails():
    assert failures(REDUNDANT, region=lambda shape: shape.buffer(-2e-4)) == ["containment"]


def test_a_region_a_little_too_large_fails():
    assert failures(ANNULUS, region=lambda shape: shape.buffer(2e-3)) == ["coverage"]


def test_a_tiny_hole_that_is_missed_fails():
    text = planar_file([1, 0.995], [None, None])

    assert failures(text, region=lambda shape: shapely.Polygon(shape.exterior)) == ["coverage"]


def test_a_tiny_hole_that_is_not_there_fails():
    hole = shapely.Point(0.6, 0.1).buffer(0.003)

    assert failures(ANNULUS, region=lambda shape: shape - hole) == ["containment"]


@pytest.mark.parametrize(
    ("kind", "change", "check"),
    [
        ("barrier", lambda curve: {"side": -curve.side}, "barriers"),
        ("crossable", lambda curve: {"side": 1, "kind": "barrier"}, "barriers"),
        ("barrier", lambda curve: {"side": 0, "kind": "crossable"}, "crossable curves"),
    ],
)
def test_one_curve_of_the_wrong_kind_fails(kind, change, check):
    curves = reach_of(REDUNDANT).curves
    wrong = max((c for c in curves if c.kind == kind), key=lambda c: c.distances[-1])

    found = failures(
        REDUNDANT, curves=[replace(c, **change(c)) if c is wrong else c for c in curves]
    )

    assert found == [check]


def test_a_slip_in_the_method_s_kinematics_is_not_published(monkeypatch):
    true = Chain.__call__
    monkeypatch.setattr(
        Chain, "__call__", lambda chain, q: true(replace(chain, tool=chain.tool * 1.01), q)
    )

    outcome = outcome_of(ANNULUS)

    assert outcome.status == 1 and "workspace" not in outcome.results


def test_a_curve_that_the_first_search_misses_is_found_by_the_next(monkeypatch):
    true = reaches.other_seeds
    monkeypatch.setattr(reaches, "other_seeds", lambda *given: true(*given)[: given[-1] * 100])

    assert len(outcome_of(ANNULUS).results["workspace"]["holes"]) == 1


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        (
            arm_file(("R", 0, None, 90), ("P", 0, None)),
            "[[links]]",
            'unbounded: the prismatic joint "q_2"',
        ),
        (arm_file(("R", 1, None), ("P", 0, None)), "[[links]]", "unbounded"),
        (arm_file(("R", 1, None)), "[workspace]", "no area in the xy plane"),
        (arm_file(*SCARA, plane="xz"), "[workspace]", "no area in the xz plane"),
        (arm_file(*SCARA, plane="xz", section=0), "[workspace]", "three joints"),
        (arm_file(*SCARA, ("P", 0, (0, 0.2)), section=1), "section", "never comes to this plane"),
        (arm_file(*SCARA, section="{ x = 0 }"), "section", "placed by its value of z"),
        (arm_file(*SCARA, section='"2 kg"'), "section", "length"),
        (arm_file(*SCARA, plane="xx"), "plane", "xy"),
        (planar_file([1] * 8, [None] * 8), "[workspace]", "8 joints"),
        ('symbols = ["L"]\n' + planar_file(['"L"', 1], [None] * 2), "[workspace]", "L has none"),
    ],
)
def test_bad_input_is_refused_at_its_line(text, line, words):
    outcome = outcome_of(text)

    assert outcome.status == 2
    assert words in messages(outcome)
    assert text.splitlines()[outcome.diagnostics[0].line - 1].startswith(line)


def test_a_slide_at_right_angles_to_the_plane_needs_no_limits():
    assert outcome_of(arm_file(*SCARA, ("P", 0, None))).status == 0


def test_limits_that_look_like_degrees_are_refused():
    outcome = outcome_of(ANNULUS.replace("a = 0.3", "a = 0.3\nlimits = [-60, 60]"))

    assert outcome.status == 2 and 'write "60 deg"' in messages(outcome)


def test_a_wrong_area_is_marked():
    outcome = outcome_of(ANNULUS + '[answers]\nworkspace.area = "0.64*pi"\nworkspace.holes = 1\n')

    assert outcome.results["answers"] == {"workspace": {"area": False, "holes": True}}

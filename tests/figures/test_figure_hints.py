"""The `[figure]` table: the pose, and the side on which a label stands."""

import cmath
import math

import pytest
from figure_faults import all_faults, tex
from figure_sets import figures_of
from support import library_file, messages, outcome_of

from mechsolve.document.scenes.styles import Style

CART = (
    library_file("cart-inverted-rod").read_text().replace('duration = "5 s"', 'duration = "1 ms"')
)


def _hinted(hints):
    return f"{CART}\n[figure]\n{hints}\n"


@pytest.mark.parametrize("degrees", [-50, 12, 140])
def test_the_pose_turns_the_body_in_every_figure(degrees):
    drawn = figures_of(_hinted(f'pose = {{ theta = "{degrees} deg" }}'))

    for figure in (drawn.figures[0], drawn.free_bodies["bar"]):
        strokes = figure.panels[0].scene.strokes
        pin, centre = (
            next(stroke.points[0] for stroke in strokes if stroke.style == style)
            for style in (Style.PIN, Style.CENTRE_OF_MASS)
        )
        clockwise_from_up = -cmath.phase((centre - pin) / 1j)
        assert math.degrees(clockwise_from_up) == pytest.approx(degrees)
    assert all_faults(drawn) == []


@pytest.mark.parametrize(
    ("name", "printed", "side", "way"),
    [
        ("k", "k", "above", 1j),
        ("k", "k", "below", -1j),
        ("F", "F(t)", "above", 1j),
        ("F", "F(t)", "below", -1j),
        ("G", "G", "left", -1),
        ("G", "G", "right", 1),
    ],
)
def test_a_label_stands_on_the_side_that_is_asked_for(name, printed, side, way):
    drawn = figures_of(_hinted(f'labels = {{ {name} = "{side}" }}'))

    (label,) = (label for label in drawn.figures[0].panels[0].scene.labels if tex(label) == printed)
    offset = label.centre - label.anchors[0][0]
    assert abs(cmath.phase(offset / way)) < math.radians(30)
    assert abs(offset) < 0.8
    assert all_faults(drawn) == []


@pytest.mark.parametrize(
    ("hints", "cause"),
    [("pose = { thetta = 1 }", "thetta"), ('labels = { k = "abve" }', "abve")],
)
def test_a_slip_in_a_hint_is_refused(hints, cause):
    outcome = outcome_of(_hinted(hints))

    assert outcome.status == 2
    assert cause in messages(outcome)

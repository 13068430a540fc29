"""Each fault is put into a sound figure, and must be found."""

from dataclasses import replace

import pytest
from figure_faults import force_faults, layout_faults, tex
from figure_sets import figures_of
from support import library_file

from mechsolve.document.scenes.scene import Scene
from mechsolve.document.scenes.styles import Colour, Style
from mechsolve.render.latex.fitting import FittedFigure, FittedPanel


@pytest.fixture(scope="module")
def drawn():
    return figures_of(library_file("upright-bar-on-torsion-spring"))


@pytest.fixture
def scene(drawn):
    """A copy of the bar's free-body diagram."""
    (figure,) = drawn.free_bodies.values()
    copy = Scene()
    copy.adopt(figure.panels[0].scene, 0)
    return copy


def _faults(scene, drawn):
    (free,) = drawn.drawing.derivation.newton_euler.free_bodies.values()
    figure = FittedFigure([FittedPanel(scene)])
    return "\n".join(layout_faults(figure) + force_faults(figure, free, drawn.drawing))


def _take_arrow(scene, curved=False):
    arrow = next(s for s in scene.strokes if s.style == Style.FORCE and bool(s.arc) == curved)
    scene.strokes.remove(arrow)
    return arrow


def test_the_sound_figure_has_no_fault(scene, drawn):
    assert _faults(scene, drawn) == ""


def test_a_label_on_a_label_is_found(scene, drawn):
    first, second = scene.labels[:2]
    first.centre = second.centre + second.half.real + first.half.real + 0.05

    assert f"{tex(first)} touches {tex(second)}" in _faults(scene, drawn)


def test_a_line_through_a_label_is_found(scene, drawn):
    label = scene.labels[0]
    scene.guide(label.centre - 0.1, label.centre + 0.1)

    assert f"{tex(label)} touches a line of the style datum" in _faults(scene, drawn)


def test_a_figure_wider_than_the_text_is_found(scene, drawn):
    scene.guide(20j, 20j + 17.5)

    assert "cm wide" in _faults(scene, drawn)


def test_a_missing_arrow_is_found(scene, drawn):
    _take_arrow(scene)

    assert "has 0 arrows" in _faults(scene, drawn)


def test_a_doubled_arrow_is_found(scene, drawn):
    scene.strokes += [_take_arrow(scene)] * 2

    assert "has 2 arrows" in _faults(scene, drawn)
    assert "one arrow lies on another" in _faults(scene, drawn)


def test_an_arrow_for_no_force_is_found(scene, drawn):
    scene.arrow(9j, 10j, Style.FORCE)

    assert "stands for no load" in _faults(scene, drawn)


def test_a_reversed_force_is_found(scene, drawn):
    arrow = _take_arrow(scene)
    scene.strokes.append(replace(arrow, points=arrow.points[::-1]))

    assert "points the wrong way" in _faults(scene, drawn)


def test_a_reversed_couple_is_found(scene, drawn):
    arrow = _take_arrow(scene, curved=True)
    scene.strokes.append(replace(arrow, arc=arrow.arc[::-1]))

    assert "points the wrong way" in _faults(scene, drawn)


def test_a_force_without_its_label_is_found(scene, drawn):
    scene.labels.remove(next(label for label in scene.labels if label.colour == Colour.FORCE))

    assert "has no label" in _faults(scene, drawn)

"""A label is checked against what is drawn beside it, and nothing is drawn until it is written."""

import subprocess
import sys
from functools import cache

import pytest
from figure_faults import tex
from figure_sets import fitted
from support import library_file, solution_of

from mechsolve.analyses.trees.page import TreePage
from mechsolve.document.scenes.styles import Style
from mechsolve.document.steps import FalseStep
from mechsolve.figures import arrows, marks
from mechsolve.figures.trees import annotations, free_body_figure, kinematic, schematic_figure

BAR = """
gravity = "g"
[parameters]
m = "2 kg"
L = "1 m"
a = "0.2 m"
b = "0.7 m"
k = "50 N/m"
F = "3 N"
M = "2 N*m"
g = "9.81 m/s^2"
[bodies.bar]
shape = "rod"
mass = "m"
length = "L"
points = { B = ["a - b", 0] }
joint = { type = "pin", to = "ground", coordinate = "theta" }
[[forces]]
type = "force"
at = "bar.B"
direction = "down"
value = "F"
[[forces]]
type = "torque"
on = "bar"
value = "M"
"""
TROCHOID = """
gravity = "g"
[parameters]
m = "1 kg"
a = "0.3 m"
b = "0.15 m"
g = "9.81 m/s^2"
[bodies.bead]
shape = "particle"
mass = "m"
[bodies.bead.joint]
type = "path"
to = "ground"
coordinate = "phi"
curve = ["a*phi + b*sin(phi)", "-b*cos(phi)"]
"""
solved = cache(solution_of)


def _drawn(text=BAR):
    drawing = TreePage(solved(text), [], 1, []).drawing
    bodies = drawing.derivation.newton_euler.free_bodies.values()
    figures = [schematic_figure(drawing), *(free_body_figure(drawing, free) for free in bodies)]
    return [panel.scene for figure in figures for panel in fitted(figure).panels]


def _labels(scene):
    return {tex(label).replace(" ", "") for label in scene.labels}


def _planted(monkeypatch, module, name, change):
    """The function works as before, on changed arguments."""
    sound = getattr(module, name)
    monkeypatch.setattr(module, name, lambda *args, **keys: sound(*change(*args), **keys))


def test_a_dimension_behind_its_pivot_is_a_positive_length():
    assert {"b-a", "F", "M", r"\theta"} <= _labels(_drawn()[0])


def test_a_reversed_arrow_is_stopped(monkeypatch):
    layout = arrows._best_layout

    def reversed_layout(*args):
        return [shaft._replace(tail=shaft.head, head=shaft.tail) for shaft in layout(*args)]

    monkeypatch.setattr(arrows, "_best_layout", reversed_layout)
    with pytest.raises(FalseStep, match=r"^F\n"):
        _drawn()


def test_a_reversed_couple_is_stopped(monkeypatch):
    _planted(monkeypatch, marks, "couple_at", lambda s, at, sense, *rest: (s, at, -sense, *rest))
    with pytest.raises(FalseStep, match=r"^M\n"):
        _drawn()


def test_an_arc_that_is_not_its_angle_is_stopped(monkeypatch):
    def doubled(scene, centre, start, turn, *rest):
        return scene, centre, start, 2 * turn, *rest

    _planted(monkeypatch, marks, "angle_mark", doubled)
    with pytest.raises(FalseStep, match=r"^theta\n"):
        _drawn()


def test_a_dimension_that_is_not_the_distance_is_stopped(monkeypatch):
    _planted(monkeypatch, annotations, "distance_label", lambda d, size, *to: (d, size * 2, *to))
    with pytest.raises(FalseStep):
        _drawn()


def test_a_kinetic_diagram_that_lacks_a_term_is_stopped(monkeypatch):
    apart = kinematic.carried_apart
    monkeypatch.setattr(kinematic, "carried_apart", lambda *args: ([], apart(*args)[1][1:]))
    with pytest.raises(FalseStep):
        _drawn()


def test_a_trochoid_is_not_marked_as_a_circle():
    strokes = _drawn(TROCHOID)[0].strokes

    assert not any(stroke.arc for stroke in strokes)
    assert any(stroke.style == Style.DIMENSION for stroke in strokes)


def test_a_figure_is_made_without_the_drawing_code():
    program = f"""
import sys
from pathlib import Path
sys.path[:0] = {sys.path!r}
from support import solution_of
from mechsolve.analyses.trees.page import TreePage
from mechsolve.figures import arms, linkages, partitioned, trees, trusses
drawing = TreePage(solution_of(Path({str(library_file("hanging-mass"))!r})), [], 1, []).drawing
figure, _ = trees.schematic_figure(drawing), drawing.pose
assert "shapely" not in sys.modules
figure.panels()
assert "shapely" in sys.modules
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)

    assert done.returncode == 0, done.stderr

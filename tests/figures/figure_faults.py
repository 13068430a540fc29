"""What must never be seen in a figure, found from its scenes with no picture."""

import cmath
from itertools import combinations

import shapely

from mechsolve.document.scenes.scene import Layer
from mechsolve.document.scenes.styles import Colour, Style
from mechsolve.model.interfaces import Load
from mechsolve.render.latex.mathematics import Formulae
from mechsolve.render.latex.tikz import label_tex

TEXT_WIDTH = 17.0  # centimetres: A4 less the preamble's margins
CLEARANCE = 0.099  # the drawing rules' millimetre


def tex(label):
    return label_tex(label, Formulae(str))


def layout_faults(figure):
    faults = [f"{figure.width:.1f} cm wide"] if figure.width > TEXT_WIDTH else []
    for panel in figure.panels:
        faults += _overlaps(panel.scene) + _hidden_arrows(panel.scene)
    return faults


def _overlaps(scene):
    faults = [
        f"{tex(first)} touches {tex(second)}"
        for first, second in combinations(scene.labels, 2)
        if first.box.distance(second.box) < CLEARANCE
    ]
    inks = [stroke.ink for stroke in scene.strokes]
    for label in scene.labels:
        for stroke, gap in zip(scene.strokes, shapely.distance(inks, label.box), strict=True):
            # A leader has to come up to its label.
            if gap < (0.02 if stroke.style == Style.LEADER else CLEARANCE):
                faults.append(f"{tex(label)} touches a line of the style {stroke.style}")
    return faults


def _hidden_arrows(scene):
    shafts = [
        shapely.LineString([(point.real, point.imag) for point in stroke.points])
        for stroke in scene.strokes
        if stroke.layer == Layer.ARROW and not stroke.radius
    ]
    return [
        "one arrow lies on another"
        for first, second in combinations(shafts, 2)
        if first.intersection(second.buffer(0.02)).length > 0.3
    ]


def force_faults(figure, free, drawing):
    """Compares the free-body diagram with the loads that the body's equations are summed from."""
    scene, values = figure.panels[0].scene, drawing.placement.values
    arrows = [stroke for stroke in scene.strokes if stroke.style == Style.FORCE]
    faults = [
        "an arrow stands for no load of this body"
        for arrow in arrows
        if not isinstance(arrow.meaning, Load) or arrow.meaning not in free.loads
    ]
    for load in free.loads:
        name = Formulae(str)(drawing.page.inline(load.magnitude))
        own = [arrow for arrow in arrows if arrow.meaning is load]
        if len(own) != 1:
            faults.append(f"{name} has {len(own)} arrows")
        elif not _points_right(own[0], load, values):
            faults.append(f"{name} points the wrong way")
        if not any(tex(label) == name and label.colour == Colour.FORCE for label in scene.labels):
            faults.append(f"{name} has no label")
    return faults


def _points_right(arrow, load, values):
    if load.direction is None:
        return arrow.arc is not None and (arrow.arc[1] - arrow.arc[0]) * load.sense > 0
    tail, head = arrow.points
    return abs(cmath.phase((head - tail) / load.direction.at(values))) < 1e-6


def all_faults(drawn):
    """Of a whole `FigureSet`."""
    faults = [fault for figure in drawn.figures for fault in layout_faults(figure)]
    for name, figure in drawn.free_bodies.items():
        free = drawn.drawing.derivation.newton_euler.free_bodies[name]
        faults += force_faults(figure, free, drawn.drawing)
    return faults

"""A map's labels, placed by the lettering of the figures."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from mechsolve.document.plots import Curve, Label
from mechsolve.document.scenes import plane, strokes
from mechsolve.document.scenes.label_placement import LabelPlacement
from mechsolve.document.scenes.strokes import Layer, Stroke
from mechsolve.document.scenes.styles import Colour, Style
from mechsolve.render.plots.looks import GREY, curve_look, look
from mechsolve.render.plots.wording import SMALL, Wording

INCH = 3.8  # in the lettering's centimetres: small type stands closer to its ink
LEADER_FROM = 0.22  # among so many curves, a label farther off might name another
_WAYS = np.exp(1j * np.pi / 4 * np.array([0, 1, -1, 2, -2, 3, -3, 4]))


def place_labels(
    axes: Axes, labels: Sequence[Label], curves: Sequence[Curve], words: Wording, inch: float
) -> None:
    """`inch` is the length that an inch stands for."""
    if not labels:
        return
    scale = INCH / inch
    ink = [stroke for curve in curves for stroke in _strokes(curve, scale)]
    ink += _surroundings(axes, scale)
    first, placed = len(ink), list[strokes.Label]()
    lettering, named = LabelPlacement(ink, placed), np.array([own.anchors[0] for own in labels])

    def misleads(label: Label, centre: complex) -> bool:
        """One that may not have a leader must be nearer to its own point than to any other."""
        nearest = abs(named * scale - centre).min()
        return label.optional and abs(label.anchors[0] * scale - centre) > nearest + 0.02

    for label in labels:
        half = complex(words.width(label.text, SMALL) / 2 + 0.008, 0.37 * SMALL / 72) * INCH
        ways = _anchors(label, complex(named.mean()), scale)
        anchors = [(at, out) for at, out in ways if not misleads(label, at + out * abs(half))]
        own = strokes.Label((), anchors or ways, Colour.BLACK, 2, label.optional)
        own.half = half
        before = len(ink)
        lettering.place(own)
        if not own.centre:
            continue
        nearest = min((point for point, _ in own.anchors), key=lambda p: abs(p - own.centre))
        edge = plane.nearest(own.box, nearest)
        if misleads(label, own.centre) or (
            label.optional and abs(edge - nearest) > 1.5 * LEADER_FROM
        ):
            placed.pop()
            continue
        if not label.optional and abs(edge - nearest) > LEADER_FROM and len(ink) == before:
            ink.append(Stroke((nearest, edge), Style.LEADER, Layer.CONSTRUCTION))
            lettering = LabelPlacement(ink, placed)
        at, colour = own.centre / scale, look(label.style)["color"]
        style = {"color": colour, "size": SMALL, "ha": "center", "va": "center_baseline"}
        axes.text(at.real, at.imag, words(label.text), **style)
    for leader in ink[first:]:
        ends = np.array(leader.points) / scale
        axes.add_artist(Line2D(ends.real, ends.imag, color=GREY, linewidth=0.3))


def _anchors(label: Label, middle: complex, scale: float) -> list[strokes.Anchor]:
    """On the side away from the other labels, if that is clear."""
    return [
        ((point + out * label.beyond) * scale, out)
        for point in label.anchors
        for out in (plane.direction((point - middle) * scale, 1j) * _WAYS).tolist()
    ]


def _strokes(curve: Curve, scale: float) -> list[Stroke]:
    points = (curve.x + 1j * curve.y) * scale
    if size := curve_look(curve).get("markersize"):
        radius, marks = size / 144 * INCH, points[np.isfinite(points)].tolist()
        return [Stroke((at,), Style.PART, Layer.PART, radius=radius, solid=True) for at in marks]
    pieces = np.split(points, np.flatnonzero(np.isnan(points)))
    lines = [piece[np.isfinite(piece)] for piece in pieces]
    simple = (plane.corners(plane.path(*line).simplify(0.01)) for line in lines if len(line) > 1)
    return [Stroke(tuple(line), Style.PART, Layer.PART) for line in simple]


def _surroundings(axes: Axes, scale: float) -> list[Stroke]:
    """Four solid slabs keep the labels inside, though one may pass the open sides a little."""
    left, bottom, right, top = np.array(axes.viewLim.extents) * scale + np.array([0, 0, 0.2, 0.2])
    middle, half = complex(left + right, bottom + top) / 2, complex(right - left, top - bottom) / 2
    far = plane.FAR
    shifts = half.real + far, -half.real - far, (half.imag + far) * 1j, (half.imag + far) * -1j
    slabs = (plane.rectangle(middle + shift, far + far * 1j) for shift in shifts)
    return [Stroke(tuple(slab), Style.PART, Layer.PART, closed=True, solid=True) for slab in slabs]

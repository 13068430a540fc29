"""The strobe pictures, the response plots and the displaced drawings."""

import numpy as np
import pytest
from figure_sets import figures_of
from matplotlib.figure import Figure
from support import library_file, solution_of

from mechsolve.algebra.sums import Sum
from mechsolve.analyses.simulation.plots import EnergyNames
from mechsolve.analyses.trees.page import TreePage
from mechsolve.analyses.trees.plots import history_plot
from mechsolve.analyses.vibration.plots import response_plot
from mechsolve.figures.trees.displaced import Rest
from mechsolve.render.latex.writer import Writer
from mechsolve.render.page import Page
from mechsolve.render.plots import canvas, writer
from mechsolve.render.plots.strobe import strobe_plot


@pytest.fixture
def plotted(monkeypatch):
    """The figures that are turned into PDF."""
    figures: list[Figure] = []
    as_pdf = canvas.as_pdf
    monkeypatch.setattr(canvas, "as_pdf", lambda figure: figures.append(figure) or as_pdf(figure))
    drawn = writer.drawn
    monkeypatch.setattr(writer, "drawn", lambda *what: figures.append(drawn(*what)) or figures[-1])
    return figures


def _strobe(name):
    solution = solution_of(library_file(name))
    return solution, strobe_plot(solution.trajectory, Page(solution, [], 1, []).drawing)


def _text_faults(figure):
    """Texts that leave the figure or lie on each other."""
    with canvas.plot_style():
        figure.draw_without_rendering()
        texts = [*figure.texts]
        for axes in figure.axes:
            texts += [*axes.texts, axes.xaxis.label, axes.yaxis.label]
        boxes = [(t.get_text(), t.get_window_extent().padded(-1)) for t in texts if t.get_text()]
        boxes += [(t.text, t.box) for axes in figure.axes for t in axes.ticks() if t.text]
    page = figure.bbox
    faults = [text for text, box in boxes if not all(page.contains(*c) for c in box.corners())]
    for index, (text, box) in enumerate(boxes):
        faults += [f"{text} on {other}" for other, place in boxes[:index] if box.overlaps(place)]
    return faults


@pytest.mark.parametrize(
    ("name", "filmed"),
    [
        ("double-pendulum", False),
        ("satellite", False),
        ("block-on-rough-incline", False),
        ("atwood-machine", True),
        ("three-sprung-blocks", True),
        ("rotating-unbalance", True),
    ],
)
def test_a_strobe_overlays_only_what_spreads_out_and_its_texts_are_clear(name, filmed, plotted):
    solution, strobe = _strobe(name)
    page = TreePage(solution, [], 1, [])
    history = history_plot(page, solution.trajectory, EnergyNames.of(page, True, False, False))
    Writer().converted(history).file(strobe.room_beside)

    assert strobe.filmed == filmed
    assert strobe.until <= solution.trajectory.duration
    assert strobe.width + (strobe.room_beside or 0) < 17 / 2.54
    assert [_text_faults(figure) for figure in plotted] == [[], []]


def test_the_bobs_of_a_strobe_lie_where_the_motion_puts_them(plotted):
    solution, strobe = _strobe("satellite")

    run = solution.trajectory
    observe = run.dynamics.observer(list(map(Sum.of, solution.mechanism.coordinates)))
    bobs = plotted[0].axes[0].collections[-1].get_offsets()
    r, theta = np.array([observe(run.at(k * strobe.step)) for k in range(len(bobs))]).T
    assert len(bobs) > 5
    assert bobs.data == pytest.approx(np.column_stack([r * np.cos(theta), r * np.sin(theta)]))


def test_the_dot_of_a_response_plot_reads_as_the_amplitude(plotted):
    solution = solution_of(library_file("rotating-unbalance"))
    str(Writer().converted(response_plot(TreePage(solution, [], 1, []), solution.response)))

    amplitudes, *_, lowest = plotted[0].axes
    dot = next(line for line in amplitudes.lines if line.get_marker() == "o")
    ((x, y),) = amplitudes.transData.transform(dot.get_xydata())

    def read(place, axes, along):
        ticks = [t for t in axes.ticks() if t.text and t.mark[0][along] == t.mark[1][along]]
        places, values = zip(*((t.mark[0][along], float(t.text)) for t in ticks), strict=True)
        return np.exp(np.interp(place, places, np.log(values)))

    assert read(x, lowest, 0) == pytest.approx(solution.response.frequency)
    assert read(y, amplitudes, 1) == pytest.approx(1000 * abs(solution.response.phasors()[0]))
    assert _text_faults(plotted[0]) == []


def test_a_displaced_drawing_keeps_its_cord_taut():
    drawing = figures_of(library_file("atwood-machine")).drawing
    rest = Rest(drawing, {})

    ((turns, shifts),) = rest.magnified([dict.fromkeys(drawing.mechanism.independent, 0.01)])

    left, right = sorted(
        (name for name, shift in shifts.items() if shift),
        key=lambda name: rest.placement.placed[name].origin.real,
    )
    rise = turns["pulley"] * rest.placement.placed["pulley"].radius
    assert (shifts[left], shifts[right]) == pytest.approx((-1j * rise, 1j * rise))
    assert abs(rise) > 0.5

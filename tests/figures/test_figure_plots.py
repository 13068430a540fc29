"""The plots, the strobes, the animations and the displaced drawings."""

import subprocess
import sys

import numpy as np
import pytest
from figure_sets import figures_of
from support import library_file, outcome_of, solution_of

from mechsolve.algebra.sums import Sum
from mechsolve.analyses.simulation.plots import EnergyNames
from mechsolve.analyses.trees.page import TreePage
from mechsolve.analyses.trees.plots import history_plot, strobe_plot
from mechsolve.analyses.vibration.plots import response_plot
from mechsolve.document import plots
from mechsolve.document.scenes.styles import Style
from mechsolve.figures.trees.displaced import Rest
from mechsolve.render.latex.plots import two_plots
from mechsolve.render.latex.writer import Writer
from mechsolve.render.plots import writer
from mechsolve.render.plots.looks import plot_style
from mechsolve.verify.vibration.trees import of_tree


@pytest.fixture
def plotted(monkeypatch):
    """The figures that are turned into PDF."""
    figures, drawn = {}, writer.drawn

    def recorded(*what):
        figure = drawn(*what)
        return figures.setdefault(id(figure), figure)

    monkeypatch.setattr(writer, "drawn", recorded)
    return figures.values()


def _tree(name):
    solution = solution_of(library_file(name))
    return TreePage(solution, [], 1, []), solution.trajectory


def _text_faults(figure):
    """Texts that leave the figure or lie on each other."""
    with plot_style():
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
    (page, run), write = _tree(name), Writer()
    history = history_plot(page, run, EnergyNames.of(page, True, True, True))
    content = strobe_plot(page, run).gather()

    strobe = write.converted(plots.Plot("strobe", lambda: content))
    tex = two_plots(write.converted(history), "", strobe, strobe.caption)

    assert isinstance(content.picture, plots.Film) == filmed
    assert dict(content.caption.arguments)["until"].members[0].value <= run.duration
    widths = [figure.get_figwidth() for figure in plotted]
    assert (sum if "abreast" in tex else max)(widths) < 17 / 2.54
    assert [_text_faults(figure) for figure in plotted] == [[], []]


def test_the_bobs_of_a_strobe_lie_where_the_motion_puts_them():
    page, run = _tree("satellite")

    strobe = strobe_plot(page, run).gather()

    step = dict(strobe.caption.arguments)["step"].members[0].value
    bobs = [curve for curve in strobe.picture.panels[0].curves if curve.style == plots.Style.BOB]
    observe = run.dynamics.observer(list(map(Sum.of, page.mechanism.coordinates)))
    r, theta = np.array([observe(run.at(k * step)) for k in range(len(bobs))]).T
    assert len(bobs) > 5
    assert [complex(*bob.x, *bob.y) for bob in bobs] == pytest.approx(r * np.exp(1j * theta))


def test_a_plot_is_drawn_only_when_it_is_printed_and_always_to_the_same_bytes():
    (page, run), first, second = _tree("double-pendulum"), Writer(), Writer()
    first.converted(plots.Plot("unused", pytest.fail))

    printed = [str(write.converted(strobe_plot(page, run))) for write in (first, second)]

    assert printed == [r"\plot{strobe.pdf}", r"\plot{strobe.pdf}"]
    assert list(first.plots) == ["strobe.pdf"] and first.plots == second.plots


def test_checking_a_problem_with_plots_does_not_load_matplotlib():
    program = (
        "import sys, pathlib; from mechsolve.pipeline.check import check_file;"
        "assert not check_file(pathlib.Path(sys.argv[1])).status;"
        "assert 'matplotlib' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", program, library_file("rotating-unbalance")], check=True)


def _points(animation, time, style):
    """Of each stroke in that style, in metres."""
    strokes = (own for own in animation.scene(time).strokes if own.style == style)
    return [np.array(stroke.points) / animation.scale for stroke in strokes]


def test_an_animated_block_moves_truly_over_a_floor_and_a_wall_that_stand_still():
    motion = outcome_of(library_file("coulomb-oscillator")).motion()
    animation, (times, travels) = motion.animation(), (own.values for own in motion.columns[:2])

    ground = np.concatenate(_points(animation, 0.0, Style.GROUND))
    for time, travel in list(zip(times, travels, strict=True))[::40]:
        (block,) = _points(animation, time, Style.BLOCK)
        assert block.mean().real == pytest.approx(travel, abs=1e-9)
        assert np.concatenate(_points(animation, time, Style.GROUND)) == pytest.approx(ground)
        assert ground.real.min() < block.real.min() and block.real.max() < ground.real.max()


def test_an_animated_wheel_stands_on_its_floor():
    animation = outcome_of(library_file("pendulum-on-rolling-disk")).motion().animation()

    strokes = animation.scene(0.4).strokes

    wheel = max(strokes, key=lambda stroke: stroke.radius)
    (floor,) = (stroke for stroke in strokes if stroke.style == Style.GROUND)
    assert np.imag(floor.points) == pytest.approx(wheel.points[0].imag - wheel.radius)


def test_the_dot_of_a_response_plot_reads_as_the_amplitude(plotted):
    solution = solution_of(library_file("rotating-unbalance"))
    response = of_tree(solution.derivation, None)[0].response
    str(Writer().converted(response_plot(TreePage(solution, [], 1, []), response)))

    (figure,) = plotted
    amplitudes, *_, lowest = figure.axes
    dot = next(line for line in amplitudes.lines if line.get_marker() == "o")
    ((x, y),) = amplitudes.transData.transform(dot.get_xydata())

    def read(place, axes, along):
        ticks = [t for t in axes.ticks() if t.text and t.mark[0][along] == t.mark[1][along]]
        places, values = zip(*((t.mark[0][along], float(t.text)) for t in ticks), strict=True)
        return np.exp(np.interp(place, places, np.log(values)))

    assert read(x, lowest, 0) == pytest.approx(response.frequency)
    assert read(y, amplitudes, 1) == pytest.approx(1000 * abs(response.phasors()[0]))
    assert _text_faults(figure) == []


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

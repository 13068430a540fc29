"""A linkage's figures must say what its equations say, and its pages what was asked."""

import cmath
import math
import re
from functools import cache
from unittest import mock

import pytest
from figure_faults import force_faults, layout_faults
from figure_sets import recording
from sample_linkages import CHAPTER, changed, four_bar, solved, solved_with_checks
from support import messages, outcome_of

from mechsolve.algebra.sums import symbol
from mechsolve.analyses.analysis import Work
from mechsolve.analyses.catalogue import analyses_of
from mechsolve.analyses.linkages.page import LinkagePage
from mechsolve.document.scenes.scene import Layer
from mechsolve.figures.linkages.polygon_layout import polygons
from mechsolve.figures.linkages.polygons import polygon_scene
from mechsolve.figures.trees import free_body
from mechsolve.model.fields import Place
from mechsolve.model.problem import Problem, RouteName
from mechsolve.model.quantities import Unit
from mechsolve.pipeline.outcome import Status
from mechsolve.pipeline.run import Book
from mechsolve.render.latex.mathematics import Formulae

ONE_ON_ANOTHER = "one arrow lies on another"


@cache
def drawn(name):
    """The pages, every figure on them, and each free body with its own figure and drawing."""
    cut_free, draw = [], free_body.panels

    def panels(drawing, free):
        cut_free.append((len(figures), free, drawing))
        return draw(drawing, free)

    with (
        recording() as figures,
        mock.patch.object(free_body, "panels", panels),
        mock.patch("mechsolve.render.plots.writer.as_pdf", return_value=(b"", 3.0)),
    ):
        solved, checks = solved_with_checks(name)
        linkage = solved.analysis.linkage
        work = Work(Problem(RouteName.LINKAGE, linkage, linkage.find), solved, checks)
        for analysis in analyses_of(RouteName.LINKAGE):
            list(analysis.run(work))
        pages = Book(work, "linkage").render(1)
    return pages, figures, [(figures[index], *rest) for index, *rest in cut_free]


def section(name, wanted):
    (tex,) = (part.tex for part in drawn(name)[0].sections if part.name == wanted)
    return " ".join(tex.split())


def polygon(name, order, *named):
    drawing = LinkagePage(solved(name), [], 1, []).drawing
    (only,) = polygons(drawing, order, named, Unit("", 1))
    strokes = polygon_scene(drawing, order, only).strokes
    arrows = {
        Formulae(str)(stroke.meaning).replace(r"^{\prime }", "'").replace(" ", ""): stroke.points
        for stroke in strokes
        if stroke.layer == Layer.ARROW
    }
    return only, strokes, arrows


@pytest.mark.parametrize("name", CHAPTER)
def test_no_label_is_on_other_ink_and_each_force_has_its_arrow(name):
    pages, figures, bodies = drawn(name)
    # The sides of a polygon, and the vectors of a loop, lie where the geometry puts them.
    faults = [f for figure in figures for f in layout_faults(figure) if f != ONE_ON_ANOTHER]

    assert faults + [fault for body in bodies for fault in force_faults(*body)] == []
    assert (
        re.findall(
            r"\d\\times10\^\{-(?:9|1\d)\}",
            "".join(s.tex for s in pages.sections if s.name != "partitioning"),
        )
        == []
    )


def test_the_acceleration_polygon_closes_and_has_its_coriolis_term_to_scale():
    only, _, arrows = polygon("quick-return", "acceleration")
    values = {name.name: value for name, value in solved("quick-return").start.values.items()}
    sliding = values["s_dot"] * cmath.rect(1, math.pi / 2 - values["phi"])
    tail, head = arrows[r"\mathbf{a}_{A/A'}^{c}"]

    assert (head - tail) * only.per_centimetre == pytest.approx(2j * -values["phi_dot"] * sliding)
    assert arrows[r"\mathbf{a}_{A/A'}"] == pytest.approx((head, arrows[r"\mathbf{a}_{A}^{n}"][1]))
    assert rf"stands for ${only.per_centimetre:g}\ \mathrm{{m/s^{{2}}}}$" in section(
        "quick-return", "acceleration"
    )


@pytest.mark.parametrize("order", ["velocity", "acceleration"])
def test_the_image_of_a_coupler_is_similar_to_it(order):
    _, strokes, arrows = polygon("coupler-point", order, Place("coupler", "P"))
    (a, p), (_, b) = (arrows[rf"\mathbf{{{order[0]}}}_{{{name}}}"] for name in ("P/A", "B"))
    (shade,) = (stroke for stroke in strokes if stroke.style == f"{order}_image")

    assert (p - a) / (b - a) == pytest.approx((3 + 4j) / 7)
    assert sorted(shade.points, key=abs) == pytest.approx(sorted((a, b, p), key=abs))


def test_the_instant_centres_of_a_four_bar_are_where_its_links_lines_cross():
    worked = solved("crank-rocker")
    crank, coupler, rocker = (worked.start.values[symbol(f"theta_{k}")] for k in (2, 3, 4))
    reach = 0.3 * math.sin(rocker) / math.sin(rocker - crank)
    on_frame = 0.1 * math.sin(coupler - crank) / math.sin(coupler)

    assert worked.centres.found[1, 3].place == pytest.approx(cmath.rect(reach, crank))
    assert worked.centres.found[2, 4].place == pytest.approx(on_frame)
    assert f"={on_frame / (on_frame - 0.3):.3f}" in section("crank-rocker", "instant-centres")


def test_the_cycle_gives_the_swing_and_the_time_ratio_of_a_slotted_lever():
    """The lever is at an extreme where it touches the circle of the crank pin."""
    half = math.degrees(math.asin(0.12 / 0.3))
    said = section("quick-return", "cycle")

    assert rf"{{swing}} of ${2 * half:.1f}^\circ$" in said
    assert rf"{{time ratio}} is ${(90 + half) / (90 - half):.2f}$" in said


def test_the_transmission_angle_is_extreme_where_the_crank_lies_along_the_frame():
    least, greatest = (
        math.degrees(math.acos((0.35**2 + 0.25**2 - span**2) / (2 * 0.35 * 0.25)))
        for span in (0.3 - 0.1, 0.3 + 0.1)
    )

    assert rf"from ${least:.1f}^\circ$ to ${greatest:.1f}^\circ$" in section(
        "crank-rocker", "cycle"
    )


def test_the_equivalent_inertia_on_the_page_gives_the_acceleration_on_the_page():
    said = section("flywheel-and-piston", "lagrange").partition("At $t=0$")[2]
    inertia, slope, torque, result = map(float, re.findall(r"=(-?[\d.]+)", said))

    assert (torque - slope * 4**2 / 2) / inertia == pytest.approx(result, rel=5e-3)


def test_a_driven_linkage_has_every_section_in_order():
    assert [part.name for part in drawn("crank-rocker")[0].sections] == [
        *("statement", "mobility", "position", "velocity", "instant-centres", "acceleration"),
        *("newton-euler", "virtual-work", "lagrange", "cross-check", "cycle"),
    ]


def test_the_free_body_of_a_steady_crank_has_no_angular_acceleration():
    said = section("crank-rocker", "newton-euler")

    assert r"\ddot{\theta}_{3}" in said.replace("_3", "_{3}")
    assert r"\ddot{\theta}_{2}" not in said.replace("_2", "_{2}")


def test_the_statement_gives_no_answer_away_and_the_key_has_them():
    pages = drawn("crank-rocker")[0]

    for number in ("75.2", "2.94", "38.4", "1.77", "56.3"):
        assert number in pages.key
        assert number not in pages.sections[0].tex
    assert "ref{" not in pages.key


def test_a_linkage_without_numbers_has_its_formulae():
    text = changed("sliding-ladder").partition("find = [")[0] + 'symbols = ["m", "L", "g"]\n'
    text += (
        "[ground]" + changed("sliding-ladder").partition("[ground]")[2].partition("[initial]")[0]
    )

    assert r"\frac{3g}{2L}" in drawn(text)[0].key.replace(" ", "")


def test_rods_that_are_named_by_their_ends_letter_them():
    text = four_bar((1, 3.5, 2.5, 3)).replace("O = ", "o = ").replace("Q = ", "q = ")
    for old, new in {
        "ground.O": "ground.o",
        "ground.Q": "ground.q",
        "crank": "EF",
        "coupler": "FH",
        "rocker": "HK",
    }.items():
        text = text.replace(old, new)

    said = section(text, "position").replace(" ", "")

    assert r"\mathbf{r}_{F/E}+\mathbf{r}_{H/F}=\mathbf{r}_{K/E}+\mathbf{r}_{H/K}" in said


def without_numbers(name):
    text = re.sub(r"\[initial\]\n(.+\n)*|find = .*\n", "", changed(name))
    given = re.search(r"\[parameters\]\n(.+\n)*", text)[0]
    names = re.findall(r"(?m)^(\w+) =", given)
    return text.replace(given, f"symbols = {names}\n")


def test_a_formula_for_one_assembly_says_which():
    text = without_numbers("offset-slider-crank")
    position, key = section(text, "position"), drawn(text)[0].key

    for said in (position, key):
        side, sign = re.search(r"in which \$x *([<>]).*?([+-]) *\\sqrt", said, re.S).groups()
        assert (side, sign) == (">", "+")


@pytest.mark.parametrize("turning", ["- omega", "+ omega"])
def test_made_up_values_that_could_wedge_a_slider_do_not_stop_the_formulae(turning):
    text = without_numbers("offset-slider-crank").replace("- omega", turning)

    assert solved(text.replace('friction = "mu"', "friction = 3")).start.modes[0]


def test_of_two_frictions_that_a_drive_allows_the_lesser_is_taken():
    """A link at 60° drags a block slowly: N = mg − T sin 60°, and T cos 60° = μN."""
    text = changed(
        "offset-slider-crank",
        *('find = ["reactions", "cycle"]', 'find = ["reactions"]', "mu = 0.2", "mu = 3"),
        *('"150 rpm"', '"-0.01 rpm"', '"60 deg"', '"90 deg"', 'l = "10 in"', 'l = "5.7735 in"'),
        *('x = "10 in"', 'x = "3 in"'),
    )
    values = {name.name: value for name, value in solved(text).start.values.items()}

    assert values["N"] == pytest.approx(values["m"] * values["g"] / (1 + 3 * 3**0.5), rel=1e-4)


SPECIAL = {
    "dead point": ("scotch-yoke", r'theta_0 = ".*"', 'theta_0 = "90 deg"'),
    "microscopic": ("slider-crank", r'(\d) (mm|m|kg|N)"', r'\1e-7 \2"'),
    "vast": ("slider-crank", r'(\d) (kg|N)"', r'\1e7 \2"'),
}


@pytest.mark.parametrize("case", SPECIAL)
def test_no_true_step_is_refused_where_terms_vanish_or_are_of_any_size(case):
    name, old, new = SPECIAL[case]
    text, count = re.subn(old, new, re.sub(r"find = .*\n", "", changed(name)))
    outcome = outcome_of('find = ["reactions", "virtual-work", "equations"]\n' + text)

    assert count
    assert outcome.status == Status.PUBLISHED, messages(outcome)


def test_the_velocity_coefficient_of_a_second_loop_may_use_that_of_the_first():
    outcome = outcome_of(without_numbers("toggle-press"))

    assert outcome.status == Status.PUBLISHED, messages(outcome)

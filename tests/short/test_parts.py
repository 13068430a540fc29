"""Parts, quoted values, and what a course sets for its problems."""

from dataclasses import replace

import pytest
from support import messages

from mechsolve.analyses.questions.sections import workings_of
from mechsolve.analyses.statement.instant import stated
from mechsolve.analyses.trees.route import ROUTE
from mechsolve.document.scenes.styles import Style, Trait
from mechsolve.figures.trees import instant_figure
from mechsolve.model.methods import Method
from mechsolve.pipeline.cache import Cache
from mechsolve.pipeline.check import check_file
from mechsolve.pipeline.course import read_course, working_of
from mechsolve.pipeline.jobs import Batch, Job, rendered
from mechsolve.pipeline.kinds import read_problem
from mechsolve.pipeline.run import solve
from mechsolve.pipeline.variants import varied
from mechsolve.spec.manual import Manual
from mechsolve.spec.source import read_source

DOOR = """
statement = 'A door of mass {m}, {=L} wide, turns at {omega}. {door} and $x_{m}$ are text.'
gravity = "g"
[parameters]
m = "12.50 kg"
L = "0.8 m"
omega = "2 rad/s"
g = "9.81 m/s^2"
I_O = "m*L^2/3"
[bodies.door]
shape = "rod"
mass = "m"
length = "L"
joint = { type = "pin", to = "ground", coordinate = "theta", sense = "cw" }
[initial]
theta_dot = "omega"
[[parts]]
text = "Find {I_O}."
points = 1.5
find = [{ value = "I_O", name = "inertia" }]
[[parts]]
method = "force-acceleration"
find = [{ angular_acceleration = "door" }, { speed = "door.end", when = { theta = "60 deg" } }]
"""


@pytest.fixture
def door(tmp_path):
    def written(text=DOOR):
        file = tmp_path / "door.toml"
        file.write_text(text, encoding="utf-8")
        return file

    return written


def test_parts_and_quoted_values_run_through_the_editions(door):
    product = rendered(Job(door(DOOR + '[notes]\nafter.inertia = "Well done."'), Manual(figures=4)))
    (page,) = product.pages
    statement = page.sections[0].tex

    assert r"mass $m=12.50\ \mathrm{kg}$, $0.8\ \mathrm{m}$ wide" in statement
    assert r"\{door\} and $x_{m}$ are text" in statement
    assert r"\askedpart{a}{1.5}{Find $I_{O}$.}" in statement
    assert r"\askedpart{b}{}{Find the angular acceleration" in statement
    assert "tabular" not in statement and page.is_short and "Well done." in page.body
    assert r"\askedpart{a}{1.5}" in page.key and "2.667" in page.key and "18.39" in page.key
    assert [own["part"] for own in product.results["questions"]] == ["a", "b", "b"]


def test_a_quoted_value_follows_its_variant(door):
    file = door(DOOR + '[variants]\nm = ["7 kg"]\n[figure]\nshow = []')

    (page,) = varied(Job(file, Manual(), Batch(0, 1, 1))).pages

    assert r"mass $m=7\ \mathrm{kg}$" in page.sections[0].tex
    assert "tikzpicture" not in page.sections[0].tex


def test_a_note_on_a_section_brings_that_section(door):
    file = door(DOOR + '[notes]\nbefore.kinematics = "Look."\n[figure]\nshow = []')

    (page,) = rendered(Job(file, Manual())).pages

    assert "Look." in page.body and not page.is_short


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        ("{I_O}", "{=I_O}", 18, "none can be quoted"),
        ("points = 1.5", 'points = "many"', 19, "must be a number"),
        ('"force-acceleration"', '"guessing"', 22, "not one of the methods"),
        ('gravity = "g"', 'gravity = "g"\nfind = [{ speed = "door.end" }]', 4, "in no part"),
        ('gravity = "g"', 'gravity = "g"\nfigures = 12', 4, "from 2 to 6"),
    ],
)
def test_bad_input_gets_its_line(door, old, new, line, words):
    outcome = check_file(door(DOOR.replace(old, new)))

    assert words in messages(outcome) and outcome.diagnostics[0].line == line


def test_a_chapter_sets_the_method_and_the_cache_follows_it(door, tmp_path):
    file, found = door(), []
    (tmp_path / "later").mkdir()
    for method in ("work-energy", "oscillator"):
        chapters = f'[[chapters]]\ntitle = "A"\nmethod = "{method}"\nproblems = ["door", "later/"]'
        (tmp_path / "manual.toml").write_text(chapters)
        found.append(read_course([file]).manual)
    first, second = found
    source = replace(read_source(file), working=working_of(first, file))
    Cache(tmp_path / "cache", first).store(Job(file, first), rendered(Job(file, first)))

    methods = [own.method for own in read_problem(source)[0].find]

    assert methods == [Method.WORK_ENERGY, Method.FORCE_ACCELERATION, Method.FORCE_ACCELERATION]
    assert Cache(tmp_path / "cache", first).load(Job(file, first))
    assert Cache(tmp_path / "cache", second).load(Job(file, second)) is None


def test_a_level_door_is_drawn_level_and_its_later_position_pale(door):
    work = solve(read_problem(read_source(door()))[0]).work
    page = ROUTE.page(work, 1, [])
    numbers = workings_of(page, work)[-1].numbers
    instant = stated(page, work.found["answers"], page.mechanism.reference, numbers)

    (panel,) = instant_figure(page.drawing, instant).panels()
    strokes = panel.draw(1.0).strokes

    def rise_over_run(stroke):
        xs, ys = [p.real for p in stroke.points], [p.imag for p in stroke.points]
        return (max(ys) - min(ys)) / (max(xs) - min(xs))

    rods = {bool(s.traits & Trait.PALE): s for s in strokes if s.style == Style.LINK}
    (turning,) = (s for s in strokes if s.style == Style.VELOCITY)
    assert rise_over_run(rods[False]) < 0.1
    assert rise_over_run(rods[True]) == pytest.approx(3**0.5, rel=0.1)
    assert turning.arc[1] < turning.arc[0]  # clockwise

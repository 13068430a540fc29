"""What a short solution prints: its laws, its arithmetic, and what it does where it has no law."""

import re
from dataclasses import fields, is_dataclass, replace

import pytest
from pytest import approx
from spoiling import spoil
from support import library_file, messages, outcome_of

from mechsolve.algebra.sums import Sum
from mechsolve.analyses.short import pen, results, working
from mechsolve.analyses.short.methods import force_acceleration
from mechsolve.analyses.short.solution import PassedOver
from mechsolve.analyses.short.views import Row
from mechsolve.document.mathematics import Name, Number
from mechsolve.verify.reading import read

ARM = library_file("barrier-arm").read_text().partition("[answers]")[0]

BLOCK = """
gravity = "g"
find = [{ friction = "box" }, { acceleration = "box" }]
parameters = { m = "4 kg", g = "9.81 m/s^2", P = "PULL N" }
forces = [{ type = "force", at = "box", value = "P", direction = "right" }]
[bodies.box]
shape = "block"
mass = "m"
joint = { type = "slider", to = "ground", coordinate = "x", friction = 0.3, static_friction = 0.4 }
"""

FALLING = """
gravity = "g"
symbols = ["m", "c", "g", "h"]
find = [{ value = "y_ddot" }, { speed = "ball", when = { y = "h" } }]
forces = [{ type = "drag", at = "ball", law = "c*v" }]
[bodies.ball]
shape = "particle"
mass = "m"
joint = { type = "slider", to = "ground", axis = "down", coordinate = "y" }
"""


def page(problem):
    outcome = outcome_of(problem)
    assert outcome.status == 0, messages(outcome)
    text = "".join(section.tex for section in outcome.render(1).sections[1:])
    return re.sub(r"(?s)\\begin{tikzpicture}.*?\\end{tikzpicture}", "", text)


def as_printed(node, unknown):
    """With each number what its digits say, and with this value for every letter."""
    if isinstance(node, Number):
        return replace(node, value=pen.printed(node))
    if isinstance(node, Name):
        return node.meaning(unknown)
    if isinstance(node, tuple):
        parts = [as_printed(own, unknown) for own in node]
        return type(node)(*parts) if hasattr(node, "_fields") else tuple(parts)
    if not is_dataclass(node):
        return node
    return replace(
        node, **{f.name: as_printed(getattr(node, f.name), unknown) for f in fields(node)}
    )


def test_the_printed_arithmetic_gives_the_printed_answers(monkeypatch):
    made = []
    spoil(monkeypatch, working, "workings", lambda found: made.extend(found) or found)

    page(ARM.replace('d = "0.75 m"', 'd = "0.7331 m"'))  # V is then a small difference

    rows = [row for own in made[:2] for row in own.lines if isinstance(row, Row) and row.quoted]
    assert len(rows) == 3
    for row in rows:
        left, right = row.forms[-1].members
        at_0, at_1 = (read(as_printed(left - right, x), {}).value for x in (0.0, 1.0))
        answer = pen.printed(row.results[0].step.members[-1])
        assert float(f"{at_0 / (at_0 - at_1):.3g}") == approx(answer)


def test_a_level_arm_has_no_cosine_and_no_general_equation():
    text = page(ARM)

    assert text.count(r"\answer") == 4 and r"\sum M_{O }" in text
    assert not any(word in text for word in (r"\cos", r"\theta", "Lagrange", "numerically"))


@pytest.mark.parametrize(
    ("pull", "verdict", "friction"), [(15, "does stick", "15.0"), (16, "box slides", "11.8")]
)
def test_a_rough_contact_is_tried_before_it_is_taken_to_stick_or_slide(pull, verdict, friction):
    text = page(BLOCK.replace("PULL", str(pull)))

    assert text.index("Suppose") < text.index(verdict)
    assert rf"\answer{{$f={friction}" in text


def test_a_unit_is_converted_in_view():
    assert r"21\ \mathrm{rpm}=2.199" in page(ARM.replace("2.2 rad/s", "21 rpm"))


def test_made_up_values_never_reach_a_page_in_symbols():
    text = page(FALLING)

    assert r"\ddot{y}=g" in text
    assert not re.search(r"\d\.\d", text)


def test_a_false_law_is_passed_over_and_the_answer_still_comes(monkeypatch):
    def doubled(laws):
        return [replace(law, left=law.left + Sum.of(7)) for law in laws]

    spoil(monkeypatch, force_acceleration.FreeBodyLaws, "_moments", doubled)

    with pytest.warns(PassedOver):
        text = page(ARM)

    assert "numerically" in text and "50.3" in text and r"\sum M" not in text


@pytest.mark.parametrize(
    ("owner", "name", "change"),
    [
        (pen.Pen, "with_numbers", lambda formula: formula + 1),
        (results.Boxes, "number", lambda number: -number),
        (results, "opposite", lambda sense: results.math.pi + sense),
    ],
    ids=["arithmetic", "answer", "direction"],
)
def test_a_misprint_is_refused(owner, name, change, monkeypatch):
    spoil(monkeypatch, owner, name, change)

    assert 'the check "printed steps" failed' in messages(outcome_of(ARM))


def test_a_method_that_cannot_apply_is_refused_with_its_reason():
    outcome = outcome_of("""
method = "force-acceleration"
find = [{ speed = "rod.end" }]
motion = { theta = "2*t" }
[bodies.rod]
shape = "rod"
length = "1 m"
mass = 0
joint = { type = "pin", to = "ground", coordinate = "theta" }
""")

    assert outcome.status == 2
    assert "nothing here has a mass" in messages(outcome)


def test_a_graph_is_integrated_phase_by_phase():
    text = page("""
find = [{ value = "s", when = { t = "14 s" } }]
motion = { s_ddot = "2 - 5*step(t - 10)" }
bodies.car = { shape = "block", joint = { type = "slider", to = "ground", coordinate = "s" } }
""")
    assert r"\int_{0}^{10}" in text and "=156" in text
    assert "step" not in text and "max" not in text


def test_a_friction_that_is_typed_in_place_is_among_the_given_values():
    statement = outcome_of(BLOCK.replace("PULL", "30")).render(1).sections[0].tex
    assert "0.3" in statement.rpartition("end{tikzpicture}")[2] + statement.partition("tikz")[0]


def test_a_moment_of_inertia_does_not_bring_in_the_words_of_an_energy_balance():
    text = page(library_file("polishing-wheel").read_text())
    assert "I_{A}" in text and " work" not in text


def test_a_value_that_the_statement_quotes_alone_is_given_its_letter():
    assert re.search(r"t_\{1\} ?= ?\S*12", page(library_file("shunter").read_text()))


def test_the_rate_of_a_polar_radius_is_not_called_a_speed():
    text = page(library_file("steered-puck").read_text())
    assert r"d\theta /dt" in text and "ds/dt" not in text


def test_a_rocket_that_rises_straight_needs_no_components():
    text = page(library_file("sounding-rocket").read_text())
    assert "rocket equation" in text and r"\sqrt" not in text


def test_an_angular_velocity_found_on_the_way_has_its_sense():
    text = page(library_file("folding-shutter").read_text())
    assert re.findall(r"rad/s.{0,12}curvearrow(left|right)", text) == ["right", "left"]

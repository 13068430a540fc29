"""What the numeric pages print must be what the engine found."""

import re

import numpy as np
import pytest
from large_mechanisms import BELT, WHEEL, chain
from support import library_file, mechanism_of, outcome_of

from mechsolve.document.scenes.styles import Style
from mechsolve.simulate.partitioned.engine import Engine

SQUEEZER = library_file("andrews-squeezer").read_text().partition("[simulation]")[0]


def printed_matrix(tex, caption):
    (table,) = (part for part in tex.split(r"\begin{tabular}") if f"{{table}}{{{caption}" in part)
    rows = table.partition(r"\midrule")[2].partition(r"\bottomrule")[0].strip().splitlines()
    cells = [re.findall(r"&\$(?:\\pivot\{)?(.*?)\}?\$", row) for row in rows]
    return np.array([[float(cell.replace(r"\cdot", "0")) for cell in row] for row in cells])


def test_the_printed_influence_coefficients_satisfy_the_printed_jacobian():
    tex = outcome_of(SQUEEZER).render(1).body
    (kept,) = Engine(mechanism_of(SQUEEZER)).start.kinematics.partition.independent

    jacobian, (influence,) = (printed_matrix(tex, c) for c in ("The Jacobian", "The influence"))

    assert jacobian.shape == (20, 21)
    assert tex.count(r"\pivot{") == 20
    assert abs(influence).max() > 1
    assert jacobian @ np.insert(influence, kept, 1) == pytest.approx(0, abs=0.01)
    assert "numeric, not algebraic" in tex


def test_the_statement_has_every_datum_and_the_key_the_answer():
    text = 'find = [{ tension = "belt" }]' + BELT + "[initial]\nalpha = 0.1234"
    outcome = outcome_of(text)

    whole, brief = outcome.render(1), outcome.brief(1)

    statement = whole.sections[0].tex
    assert all(datum in statement for datum in ("5000", "200", "0.1234", "0.3", "0.27"))
    assert r"262\ \mathrm{N}" in whole.key
    assert r"262\ " not in statement
    assert (brief.sections, brief.key) == (whole.sections[:1], whole.key)


def test_a_chaotic_motion_gets_no_final_state():
    text = chain(3).replace("[bodies.link_1]", "k = 1\n[bodies.link_1]")
    text += WHEEL[WHEEL.index("[bodies") :].replace('"R"', "0.1") + 'profile = "-200"\n'
    text += "[initial]\ntheta_1 = 3\ntheta_2 = 2\n[simulation]\nduration = 4\ntolerance = 1e-5"

    assert "After" not in outcome_of(text).brief(1).key


def test_the_animation_has_the_terrain_under_the_wheel():
    text = WHEEL + 'profile = "0.1*x"\n[initial]\ny = 0.251\n[simulation]\nduration = 0.1'

    animation = outcome_of(text + "\ntolerance = 1e-6").motion().animation()

    (terrain,) = (own.points for own in animation.backdrop.strokes if own.style == Style.GROUND)
    wheel = max(stroke.radius for stroke in animation.scene(0.05).strokes)
    assert np.imag(terrain) == pytest.approx(0.1 * np.real(terrain))
    assert wheel / animation.scale == pytest.approx(0.25)

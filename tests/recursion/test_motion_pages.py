"""What the pages on motion say, and that arms unlike the library's typeset in every edition."""

import re
import subprocess
import sys

from moving_arms import DOUBLE, HEAD, OWN, SLIDE, TUMBLING, TURN, text_of
from support import ROOT, outcome_of
from test_urdf_files import ROBOT

CHAIN = (
    HEAD
    + 'gravity = [9.81, 0, 0]\nfind = ["recursion", "modes"]\n[initial]\nq_1 = 0.5\n[linearize]\n'
    + "".join(
        TURN.format(f"q_{n}") + "a = 0.1\nmass = 1\ncom = [0.1, 0, 0]\n" for n in range(1, 10)
    )
)
MOVED = DOUBLE + '[motion]\ntheta = "2*t"\n'
SERVO = """kind = "manipulator"
urdf = "rig.urdf"
gravity = [0, 0, -10]
find = ["accelerations", "recursion", "linearization", "simulation"]
[motion]
turn_table = "2*t"
[efforts]
lift = "-40*lift"
[simulation]
duration = 1
"""


def sections(text):
    rendered = outcome_of(text).render(1)
    return {section.name: section.tex for section in rendered.sections} | {"key": rendered.key}


def test_a_motion_in_pieces_is_differentiated_piece_by_piece():
    page = sections(text_of("cubic-move"))["trajectory"]
    assert "t<t_{f}" in page and "t>t_{f}" in page
    assert "min" not in page and "step" not in page


def test_the_statement_gives_the_data_and_the_key_the_answers():
    page = sections(text_of("furuta-pendulum-balanced"))
    for given in (r"15^\circ", r"\tau_{1}=", r"3\ \mathrm{s}"):
        assert given in page["statement"]
    assert "0.367" in page["key"] and "0.367" not in page["statement"]
    assert "eqref" not in page["key"]


def test_a_torque_is_not_printed_in_the_unit_of_a_gain():
    assert "m/rad" not in sections(text_of("furuta-pendulum-balanced"))["simulation"]


def test_the_walk_through_reduces_both_branches_into_their_junction():
    page = sections(text_of("recursion-two-armed-robot"))["recursion"]
    assert page.index("link~3 into link~2") < page.index("links~2 and 4 into link~1")


def test_a_joint_that_sticks_is_told_with_its_time():
    text = SLIDE + "coulomb = 4\n[initial]\nx_dot = 3\n[simulation]\nduration = 2"
    assert r"sticks from $t=1.5\ \mathrm{s}$" in sections(text)["simulation"]


def test_unusual_arms_typeset_cleanly_in_every_edition(tmp_path):
    files = {"chain.toml": CHAIN, "servo.toml": SERVO, "rig.urdf": ROBOT, "tumbling.toml": TUMBLING}
    for name, text in files.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    out, sources = tmp_path / "out", [*tmp_path.glob("*.toml"), OWN / "rod-on-shaft.toml"]
    command = [sys.executable, "-m", "mechsolve", "build", *sources, "--out", out]
    command += [f"--edition={edition}" for edition in ("solutions", "handout", "key")]

    done = subprocess.run(command, capture_output=True, text=True, cwd=ROOT)

    assert done.returncode == 0, done.stdout + done.stderr
    logs = [file.read_text() for file in out.glob("*.log")]
    assert len(logs) == 3
    log = "".join(logs)
    assert re.findall(r".*(?:Overfull|undefined|multiply.defined|Missing character).*", log) == []


def test_a_tiny_arm_keeps_its_efforts_and_its_work():
    text = 'find = ["recursion", "simulation"]\n' + SLIDE.replace("mass = 2", "mass = 2e-15")
    page = sections(text + '[motion]\nx = "t^2"\n[simulation]\nduration = 1\ntimes = [0.5]')
    # F = m a, and W = F x.
    assert r"W=4.00\times10^{-15}" in page["simulation"]
    assert r"&$4.00\times10^{-15}$" in page["simulation"]
    assert r"=4.00\times10^{-15}" in page["recursion"]


def test_the_equations_are_cited_by_number_without_their_standard_form():
    page = sections('find = ["accelerations", "conserved", "trajectory"]\n' + MOVED)
    assert "equations" not in page
    assert "None" not in "".join(page.values())
    assert "eqref" in page["accelerations"]

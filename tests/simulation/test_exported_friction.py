"""An exported function sticks and slips as the simulation does."""

import shutil
import subprocess

import pytest
from moving_blocks import block, slide
from scipy.integrate import solve_ivp
from support import outcome_of

from mechsolve.render.exports.functions import state_function

GRAVITY = 'gravity = "10 m/s^2"'
# The file, and x after 3 s. Each half swing loses 0.06 m: 0.2, -0.14, 0.08, -0.02.
CASES = {
    "joint": (block("-100*x", x=0.2, head=GRAVITY, joint=", friction = 0.3"), -0.02),
    "static": (
        block("-100*x", x=0.2, head=GRAVITY, joint=", friction = 0.3, static_friction = 0.9"),
        0.08,
    ),
    "typed": (block("-100*x - 3*sign(x_dot)", x=0.2), -0.02),
    "arm": (slide("-100*x - 2*sign(x_dot)", 0.1, x=0.2, link="coulomb = 1"), -0.02),
    "breakaway": (block("2*t", head=GRAVITY, joint=", friction = 0.2"), 8 / 3),
    "belt": (block("-2*sign(x_dot - 2)"), 5),
}


def exported(text, language):
    return state_function(outcome_of(text).equations(), language, "block")


@pytest.mark.parametrize("case", CASES)
def test_the_python_function_sticks(case):
    text, expected = CASES[case]
    module = {}
    exec(exported(text, "python"), module)

    motion = solve_ivp(module["rates"], (0, 3), module["INITIAL"], rtol=1e-9, atol=1e-12)

    assert motion.y[0, -1] == pytest.approx(expected, abs=1e-5)
    assert motion.nfev < 20_000


@pytest.mark.skipif(not shutil.which("octave"), reason="needs GNU Octave")
@pytest.mark.parametrize("case", ["static", "arm", "breakaway"])
def test_the_matlab_function_sticks(case, tmp_path):
    text, expected = CASES[case]
    (tmp_path / "block.m").write_text(exported(text, "matlab"))
    options = "odeset('RelTol', 1e-9, 'AbsTol', 1e-12)"
    script = f"[t, y] = ode45(@block, [0 3], block(), {options}); printf('%.12g', y(end, 1))"

    said = subprocess.check_output(["octave", "-q", "--eval", script], cwd=tmp_path, text=True)

    assert float(said) == pytest.approx(expected, abs=1e-5)

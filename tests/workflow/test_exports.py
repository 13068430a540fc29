"""Figures, simulations and state equations as files, and the Python interface."""

import csv
import math
import runpy
import shutil
import subprocess
from pathlib import Path

import pytest
import sympy
from courses import BLOCK, WRONG, contents, read, run, write
from PIL import Image
from scipy.integrate import solve_ivp
from support import library_file, results_of

from mechsolve import api

MOVING = BLOCK + '[simulation]\nduration = "1 s"\n'
MOVERS = ["cart-inverted-pendulum", "block-on-rough-incline", "rotating-unbalance", "yo-yo"]
MOVERS += ["sliding-ladder", "slider-crank", "spherical-pendulum"]


def test_a_drawing_is_exported_in_every_form(course):
    write("problems/block.toml", BLOCK.replace("[parameters]", 'find = ["lagrange"]\n[parameters]'))

    run("export problems --as tikz --as pdf")
    made = contents("exports/block")

    assert made["statement-1.pdf"].startswith(b"%PDF")
    slide = r"\documentclass{beamer}\input{figure-styles}\begin{document}"
    slide += r"\begin{frame}\input{statement-1.tikz}\end{frame}\end{document}"
    write("exports/block/slide.tex", slide)
    command = ["pdflatex", "-halt-on-error", "-interaction=batchmode", "-draftmode", "slide"]
    subprocess.run(command, cwd="exports/block", check=True, capture_output=True)


@pytest.mark.skipif(not shutil.which("pdftocairo"), reason="needs Poppler")
def test_a_drawing_is_exported_as_svg_and_png_cropped_to_its_size(course):
    write("problems/block.toml", BLOCK.replace("[parameters]", 'find = ["lagrange"]\n[parameters]'))

    run("export problems --as svg --as png")

    assert "<svg" in read("exports/block/statement-1.svg")
    picture = Image.open("exports/block/statement-1.png").convert("L")
    left, top, right, bottom = picture.point(lambda shade: 255 - shade).getbbox()
    assert (right - left) * (bottom - top) > 0.5 * picture.width * picture.height


def test_a_simulation_is_exported_as_a_table_and_a_film(course):
    write("problems/block.toml", MOVING)

    run("export problems --as csv --as gif")

    rows = list(csv.DictReader(read("exports/block/simulation.csv").splitlines()))
    assert len(rows) > 100 and float(rows[-1]["t (s)"]) == 1
    for row in rows:
        assert float(row["x (m)"]) == pytest.approx(
            0.3 * math.cos(5 * float(row["t (s)"])), abs=1e-7
        )
    assert Image.open("exports/block/simulation.gif").n_frames > 30


def test_what_a_problem_does_not_have_is_refused_and_a_wrong_one_exports_nothing(course):
    assert "no simulation to export" in run("export problems --as csv", status=2)
    write("problems/block.toml", WRONG)
    run("export problems --as python", status=1)

    assert not Path("exports").exists()


def exported(name, language):
    run("export --as", language, library_file(name))
    (file,) = Path("exports", name).glob("*.*[ym]")
    return file, results_of(library_file(name))


@pytest.mark.parametrize("name", MOVERS)
def test_the_python_function_gives_the_accelerations_that_were_verified(empty, name):
    file, results = exported(name, "python")
    module = runpy.run_path(file)
    rates = [f"{q}_dot".replace("dot_dot", "ddot") for q in module["STATE"]]
    # The time in a later stage does not run yet.
    expected = [0 if "stage" in name else results["initial"][name] for name in rates]

    assert module["rates"](0, module["INITIAL"]).tolist() == pytest.approx(expected, abs=1e-8)


def test_a_free_floating_arm_is_not_given_the_equations_of_a_fixed_one():
    assert api.load(library_file("recursion-free-floating-satellite")).equations == {}


def test_the_python_function_integrates_with_other_parameters_and_awkward_names(course):
    text = BLOCK.replace("k = ", "lambda = ").replace('"k"', '"lambda"').replace('"x"', '"state"')
    write("problems/block.toml", text.replace("x = ", "state = "))
    run("export problems --as python")
    module = runpy.run_path("exports/block/block.py")

    motion = solve_ivp(module["rates"], (0, 1), module["INITIAL"], args=[{"m": 50}], rtol=1e-9)

    assert motion.y[0, -1] == pytest.approx(0.3 * math.cos(1), abs=1e-5)


@pytest.mark.skipif(not shutil.which("octave"), reason="needs GNU Octave")
@pytest.mark.parametrize("name", MOVERS[:2])
def test_the_matlab_function_runs(empty, name):
    file, results = exported(name, "matlab")
    script = f"printf('%.12g ', {file.stem}(0, {file.stem}()))"

    said = subprocess.check_output(["octave", "-q", "--eval", script], cwd=file.parent, text=True)

    expected = [value for key, value in results["initial"].items() if key.endswith("_ddot")]
    assert list(map(float, said.split()))[len(expected) :] == pytest.approx(expected)


def test_the_matlab_function_has_the_equation_in_matlabs_words(course):
    run("export problems --as matlab")
    code = " ".join(read("exports/block/block.m").split())

    assert code.startswith("function [rates, given] = block(t, state, parameters)")
    assert "matrix = [ m ]; load = [ -k*x ]; solved = matrix \\ load;" in code


def test_the_python_interface_gives_sympy_equations(course):
    problem = api.load("problems/block.toml")

    m, k, t = sympy.symbols("m k t")
    x = sympy.Function("x")(t)
    assert problem.coordinates == [x]
    assert problem.equations == {"x": sympy.Eq(m * x.diff(t, 2) + k * x, 0)}
    assert problem.values == {m: 2, k: 50}
    assert problem.results["verified"]


def test_the_python_interface_gives_nothing_that_failed_a_check(course):
    with pytest.raises(api.ProblemError, match=r"wrong\.toml:26: error: the answer"):
        api.load(write("wrong.toml", WRONG))

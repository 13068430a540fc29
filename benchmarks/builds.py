"""Whole builds, by the clock, beside the pdflatex pass that no build can avoid."""

import os
import subprocess
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple

import tomlkit

from benchmarks.table import Row
from mechsolve.pipeline.course import problem_files
from mechsolve.shipped import shipped

PLANAR = sorted(shipped("problems").glob("[1-6]-*"))
EDITED = "cart-inverted-pendulum"
MECHSOLVE = [sys.executable, "-m", "mechsolve"]
FEW, MANY = 30, 300


class Run(NamedTuple):
    seconds: float
    megabytes: float  # of the largest process


def rows() -> list[Row]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        return [*_library(folder / "library"), _watch(folder / "watch"), _growth(folder), _help()]


def run(*command: object, cwd: Path | None = None) -> Run:
    start = time.perf_counter()
    with subprocess.Popen(list(map(str, command)), cwd=cwd, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, command
    return Run(time.perf_counter() - start, usage.ru_maxrss / 1024)


def _bare_pass(document: Path) -> float:
    """The second of two, which has its references."""
    command = ("pdflatex", "-interaction=batchmode", "-jobname=bare", document.name)
    return [run(*command, cwd=document.parent) for _ in range(2)][-1].seconds


def _library(out: Path) -> list[Row]:
    cold, *again = (run(*MECHSOLVE, "build", *PLANAR, "--out", out) for _ in range(4))
    warm, floor = min(again), _bare_pass(out / "manual.tex")
    work = f"Cold build of the {len(problem_files(PLANAR))} planar problems"
    return [
        Row(work, "one pdflatex pass", cold.seconds, floor, "at most 3", "", cold.megabytes),
        Row(
            "The same, unchanged",
            "the cold build",
            warm.seconds,
            cold.seconds,
            "at most 1/10",
            "",
            warm.megabytes,
        ),
    ]


def _altered(file: Path, factor: float) -> str:
    """With its masses scaled, and without the answers that were for the old ones."""
    problem = tomlkit.parse(file.read_text("utf-8"))
    problem.pop("answers", None)
    problem["title"] = f"{problem['title']} ({factor:g})"
    for name, value in problem.get("parameters", {}).items():
        number, _, unit = str(value).partition(" ")
        if unit == "kg":
            problem["parameters"][name] = f"{float(number) * factor:.6g} kg"
    return problem.as_string()


def _watch(folder: Path) -> Row:
    (original,) = (file for file in problem_files(PLANAR) if file.stem == EDITED)
    folder.mkdir()
    file, times = folder / original.name, []
    file.write_text(_altered(original, 1))
    command = [*MECHSOLVE, "watch", str(file), "--out", str(folder / "build")]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as watch:

        def wait_for(word: str) -> None:
            line = next(line for line in watch.stdout if line.startswith((word, "FAILED", "The")))
            assert line.startswith(word), line

        try:
            for factor in (1.1, 1.2, 1.3):
                wait_for("Built")
                start = time.perf_counter()
                file.write_text(_altered(original, factor))
                wait_for("preview")
                times.append(time.perf_counter() - start)
            wait_for("Built")
        finally:
            watch.terminate()
    floor = _bare_pass(folder / "build" / "preview.tex")
    work = "A saved problem to its PDF under `watch`"
    return Row(work, "one pdflatex pass", sorted(times)[1], floor, "at most 3", "median of 3 saves")


def _growth(folder: Path) -> Row:
    originals, runs = problem_files(PLANAR)[:FEW], []
    for count in (FEW, MANY):
        course = folder / str(count)
        course.mkdir()
        for index, file in enumerate(islice(cycle(originals), count)):
            text = _altered(file, 1 + index // FEW / 100)
            (course / f"{index}-{file.name}").write_text(text, "utf-8")
        runs.append(run(*MECHSOLVE, "build", course, "--out", folder / f"build-{count}"))
    few, many = runs
    note = f"the {FEW} with other masses; {many.megabytes / few.megabytes:.2f} times the memory"
    aim = "at most 11, and twice the memory"
    work = f"A manual of {MANY} problems"
    return Row(work, f"one of {FEW}", many.seconds, few.seconds, aim, note, many.megabytes)


def _help() -> Row:
    commands = [*MECHSOLVE, "--help"], [sys.executable, "-c", "import typer"]
    pairs = [[run(*command) for command in commands] for _ in range(15)]
    ours, theirs = map(min, zip(*pairs, strict=True))
    beside = '`python -c "import typer"`'
    return Row(
        "`mechsolve --help`", beside, ours.seconds, theirs.seconds, "at most 2", "", ours.megabytes
    )

"""Deriving and simulating planar trees, beside SymPy's mechanics package and PyDy."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.chains import problem
from benchmarks.table import Row

ACCURACY = 1e-6  # of the final state, against a far tighter run
TOLERANCES = [10 ** (-k / 2) for k in range(10, 25)]


class Run(NamedTuple):
    inner: float  # CPU seconds of the work itself
    whole: float  # of the process
    megabytes: float
    state: list[float] | None


def run(*arguments: object) -> Run:
    command = [sys.executable, "-m", *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, output
    inner, state = json.loads(output) if output.startswith("[") else (0, None)
    return Run(inner, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, state)


def best(*arguments: object) -> Run:
    return min(run(*arguments) for _ in range(3))


def rows() -> list[Row]:
    with tempfile.TemporaryDirectory() as folder:

        def file(text: str) -> Path:
            path = Path(folder) / "chain.toml"
            path.write_text(text)
            return path

        return [*_derivations(file), _simulation(file)]


def _derivations(file) -> list[Row]:
    theirs = run("benchmarks.chains", "sympy_derivation", 5)
    five = file(problem(5, relative=True))
    inner, whole = (
        best("benchmarks.chains", "our_derivation", five),
        best("mechsolve", "check", five),
    )
    ten = run("mechsolve", "check", file(problem(10)))
    exact = run("benchmarks.chains", "our_derivation", file(problem(10)))
    work, peer = "Cart and five links, relative angles", "SymPy: Kane, Lagrange, `simplify`"
    return [
        Row(
            f"{work}: both derivations",
            peer,
            inner.inner,
            theirs.inner,
            "1/100",
            "",
            inner.megabytes,
        ),
        Row(
            f"{work}: `mechsolve check`",
            f"{peer}, as a process",
            whole.whole,
            theirs.whole,
            "1/20",
            "",
            whole.megabytes,
        ),
        Row(
            "Ten links, absolute angles: `mechsolve check`",
            "five links",
            ten.whole,
            whole.whole,
            "exact, under 500 MB",
            f"every check exact, in {exact.inner:.2g} s",
            ten.megabytes,
        ),
    ]


def _simulation(file) -> Row:
    def ours(tolerance: float) -> tuple[object, ...]:
        return "benchmarks.chains", "our_simulation", file(problem(2, tolerance=tolerance))

    def theirs(tolerance: float) -> tuple[object, ...]:
        return "benchmarks.chains", "pydy_simulation", tolerance

    reference = run(*ours(1e-13)).state

    def loosest(side) -> tuple[Run, float]:
        for tolerance in TOLERANCES:
            error = abs(np.subtract(run(*side(tolerance)).state, reference)).max()
            if error <= ACCURACY:
                return best(*side(tolerance)), error
        raise AssertionError("the two sides do not simulate the same motion")

    (own, own_error), (peer, peer_error) = loosest(ours), loosest(theirs)
    note = f"errors {own_error:.0e} and {peer_error:.0e}"
    work = "Cart and two links, 10 s, with code generation"
    return Row(work, "PyDy", own.inner, peer.inner, "1/2", note, own.megabytes)

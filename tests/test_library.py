"""The library is built as a user builds it, and TeX must find nothing amiss."""

import re
import subprocess
import sys

import pytest
from support import ROOT, library_file

CHAPTERS = sorted(folder for folder in (ROOT / "problems").iterdir() if folder.is_dir())
# One for each route, and short solutions by several methods.
SAMPLE = (
    "cart-spring-pendulum",
    "hanging-mass",
    "slider-crank",
    "double-four-bar",
    "two-link-jacobians",
    "three-bar-truss",
    "barrier-arm",
    "falling-mast",
    "boat-on-parabola",
)


def typesets_cleanly(paths, out):
    command = [sys.executable, "-m", "mechsolve", "build", *paths, "--out", out]

    done = subprocess.run(command, capture_output=True, text=True, cwd=ROOT)

    assert done.returncode == 0, done.stdout + done.stderr
    assert "does without" not in done.stderr
    assert (out / "manual.pdf").read_bytes().startswith(b"%PDF")
    log = (out / "manual.log").read_text()
    assert "Output written" in log
    assert re.findall(r".*(?:Overfull|undefined|multiply.defined|Missing character).*", log) == []


def test_a_sample_typesets_without_overfull_boxes_or_broken_references(tmp_path):
    typesets_cleanly(map(library_file, SAMPLE), tmp_path)


@pytest.mark.long
@pytest.mark.parametrize("chapter", CHAPTERS, ids=lambda folder: folder.name)
def test_a_chapter_typesets_without_overfull_boxes_or_broken_references(chapter, tmp_path):
    typesets_cleanly([chapter], tmp_path)
    assert not any("[figure]" in file.read_text() for file in chapter.glob("*.toml"))

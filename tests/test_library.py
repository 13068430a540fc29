"""The whole library is built as a user builds it, and TeX must find nothing amiss."""

import re
import subprocess
import sys

import pytest
from support import ROOT

CHAPTERS = sorted(folder for folder in (ROOT / "problems").iterdir() if folder.is_dir())


@pytest.mark.parametrize("chapter", CHAPTERS, ids=lambda folder: folder.name)
def test_a_chapter_typesets_without_overfull_boxes_or_broken_references(chapter, tmp_path):
    command = [sys.executable, "-m", "mechsolve", "build", chapter, "--out", tmp_path]

    done = subprocess.run(command, capture_output=True, text=True, cwd=ROOT)

    assert done.returncode == 0, done.stdout + done.stderr
    assert (tmp_path / "manual.pdf").read_bytes().startswith(b"%PDF")
    log = (tmp_path / "manual.log").read_text()
    assert "Output written" in log
    assert re.findall(r".*(?:Overfull|undefined|multiply.defined|Missing character).*", log) == []
    assert not any("[figure]" in file.read_text() for file in chapter.glob("*.toml"))

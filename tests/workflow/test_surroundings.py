"""What mechsolve asks of Python, pip and GitHub Actions."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from courses import read, run, write
from support import ROOT

from mechsolve.pipeline import starter

WORKFLOW = ".github/workflows/manual.yml"
FIRST_ON_NODE_24 = {"checkout": 5, "setup-python": 6, "upload-artifact": 6}
GIT = {"vcs": "git", "commit_id": "abc"}


def installed_from(monkeypatch, origin):
    record = SimpleNamespace(read_text=lambda _: origin and json.dumps(origin))
    monkeypatch.setattr(starter.metadata, "distributions", lambda name: [record])


def test_no_action_runs_on_node_20(empty):
    run("init")

    for workflow in (WORKFLOW, ROOT / WORKFLOW):
        used = dict(re.findall(r"uses: actions/(\S+)@v(\d+)", read(workflow)))
        assert used.keys() == FIRST_ON_NODE_24.keys()
        assert all(int(used[name]) >= first for name, first in FIRST_ON_NODE_24.items())


@pytest.mark.parametrize(
    ("origin", "source"),
    [
        ({"url": "file:///clone"}, "file:///clone"),
        ({"url": "ssh://example.org/m", "vcs_info": GIT}, "git+ssh://example.org/m@abc"),
        (None, "PATH-OF-YOUR-CLONE-OR-WHEEL"),
    ],
)
def test_init_says_how_to_make_the_wheel_that_github_needs(empty, monkeypatch, origin, source):
    installed_from(monkeypatch, origin)

    assert f"pip wheel --no-deps --wheel-dir . {source}\n" in run("init")
    assert f'SOURCE: "./{starter.WHEEL}"' in read(WORKFLOW)

    write(starter.WHEEL, "")
    assert "pip wheel" not in run("init")


def test_a_repository_that_github_can_reach_needs_no_wheel(empty, monkeypatch):
    installed_from(monkeypatch, {"url": "https://example.org/m", "vcs_info": GIT})

    assert "wheel" not in run("init")
    assert 'SOURCE: "git+https://example.org/m@abc"' in read(WORKFLOW)


def test_make_stops_at_once_if_python_is_too_old(empty):
    for name in ("Makefile", "pyproject.toml"):
        shutil.copy(ROOT / name, name)
    write("old/sitecustomize.py", "import sys; sys.version_info = (3, 10, 0)")

    command = ["make", f"PYTHON=env PYTHONPATH=old {sys.executable}"]
    done = subprocess.run(command, capture_output=True, text=True)

    assert done.returncode and "needs Python 3.11 or newer" in done.stdout
    assert not Path(".venv").exists()

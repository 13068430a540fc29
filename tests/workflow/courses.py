"""A small course in a scratch folder, and the command as its author would type it."""

import os
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from support import ROOT
from typer.testing import CliRunner

from mechsolve.cli import app
from mechsolve.render.document import forget_templates

BLOCK = """\
title = "Sprung block"
statement = "A block of mass $m$ is tied to a wall by a spring."

[parameters]
m = "2 kg"
k = "50 N/m"

[bodies.block]
shape = "block"
mass = "m"
joint = { type = "slider", to = "ground", axis = "right", coordinate = "x" }

[[forces]]
type = "spring"
between = ["ground", "block"]
along = "right"
stiffness = "k"

[initial]
x = "0.3 m"

[linearize]
about = { x = 0 }
"""
STIFFER = BLOCK.replace("50 N/m", "98 N/m").replace("Sprung", "Stiffer")
BROKEN = BLOCK.replace('mass = "m"', 'mass = "mm"')
WRONG = BLOCK + '\n[answers]\nx_ddot = "k*x/m"\n'
COMMAND = [sys.executable, "-m", "mechsolve"]
ENVIRONMENT = os.environ | {"PYTHONPATH": str(ROOT)}


def write(name, text):
    file = Path(name)
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(text if isinstance(text, bytes) else text.encode())
    return file


def read(name):
    return Path(name).read_text("utf-8")


def run(line, *more, status=0):
    """In this process, which saves a second of imports. Returns all that it printed."""
    if Path("templates").exists():
        forget_templates()
    done = CliRunner().invoke(app, [*line.split(), *map(str, more)], catch_exceptions=False)
    assert done.exit_code == status, done.output
    return done.output


def started(line, **options):
    """As a process of its own."""
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with heeding_ctrl_c():
        return subprocess.Popen([*COMMAND, *line.split()], env=ENVIRONMENT, **streams | options)


@contextmanager
def heeding_ctrl_c():
    """A suite that is started in the background ignores SIGINT, and so would its children."""
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, earlier)


def contents(folder="build"):
    """Every file that a reader of the folder sees."""
    files = (file for file in Path(folder).rglob("*") if file.is_file())
    own = {file.relative_to(folder).as_posix(): file for file in files}
    return {name: file.read_bytes() for name, file in own.items() if ".mechsolve" not in name}


def body(name):
    return read(name).partition("\\begin{document}")[2]


def stand_in_for_tex(monkeypatch, script):
    """A pdflatex that does as the shell script says, when it is given a document."""
    program = write("bin/pdflatex", f'#!/bin/sh\n[ "$1" = --version ] && exit\n{script}\n')
    program.chmod(0o755)
    path = f"{program.parent.absolute()}{os.pathsep}{os.environ['PATH']}"
    monkeypatch.setenv("PATH", path)
    monkeypatch.setitem(ENVIRONMENT, "PATH", path)

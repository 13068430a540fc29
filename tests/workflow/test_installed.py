"""The wheel, unpacked as pip would, works in a folder that knows nothing of the checkout."""

import subprocess
import sys
import zipfile
from pathlib import Path

from courses import COMMAND, ENVIRONMENT
from hatchling.builders.wheel import WheelBuilder
from support import ROOT


def test_the_wheel_brings_its_templates_and_library_and_builds_a_pdf(empty):
    (wheel,) = WheelBuilder(str(ROOT)).build(directory="dist", versions=["standard"])
    site = Path("site").absolute()
    zipfile.ZipFile(wheel).extractall(site)
    Path("course").mkdir()

    def in_course(*command):
        environment = ENVIRONMENT | {"PYTHONPATH": str(site)}
        return subprocess.check_output(command, cwd="course", env=environment, text=True)

    where = "from mechsolve.shipped import shipped; print(shipped('templates'))"
    assert Path(in_course(sys.executable, "-c", where).strip()).is_relative_to(site)
    assert "mechsolve = mechsolve.cli:app" in next(site.rglob("entry_points.txt")).read_text()
    in_course(*COMMAND, "init")
    Path("course/problems/pendulum.toml").unlink()
    in_course(*COMMAND, "new", "rod-released-level")
    in_course(*COMMAND, "build", "--edition", "solutions")

    assert Path("course/build/manual.pdf").read_bytes().startswith(b"%PDF")

"""No file of a handout-only build holds an answer, and the instructor loses none."""

import json
import os
import re
import shlex
import shutil
import zipfile
from pathlib import Path

import pytest
from courses import BLOCK, BROKEN, ENVIRONMENT, STIFFER, body, contents, read, run, write
from outputs import VARIED, set_aside

from mechsolve.cli.terminal import Terminal
from mechsolve.pipeline.watch import Watcher

ANSWER = re.compile(rb"\\ddot\b ?\{?x|x_ddot|omega_|natural_freq|Hush")


def leaks(folder="public"):
    """The files that hold an answer, hidden ones and the parts of zip files included."""
    found = set()
    for file in filter(Path.is_file, Path(folder).rglob("*")):
        content = file.read_bytes()
        if zipfile.is_zipfile(file):
            with zipfile.ZipFile(file) as archive:
                content = b"".join(map(archive.read, archive.namelist()))
        if ANSWER.search(content):
            found.add(file.relative_to(folder).as_posix())
    return found


def test_sheets_come_without_their_key_and_the_printed_command_makes_it(course):
    write("problems/block.toml", VARIED + '[notes]\nafter.statement = "Hush."')
    write("problems/stiffer.toml", STIFFER)
    write("problems/unfinished.toml", BROKEN)
    write("manual.toml", 'editions = "handout"')

    said = run(
        "build --no-pdf --variants 2 --seed 9 --separate --keep-going --out public", status=2
    )

    assert leaks() == set()
    assert set(contents("public")) == {
        *("handout.tex", "block/handout.tex", "stiffer/handout.tex"),
        *("variants-handout.tex", "variants-sheets/1.tex", "variants-sheets/2.tex"),
    }
    (command,) = re.findall(r"^  mechsolve (build .*)", said, re.M)
    run("", *shlex.split(command), "--no-pdf", status=2)
    assert read("keys/variants-handout.tex") == read("public/variants-handout.tex")
    assert {"variants-key.tex", "variants.csv"} < leaks("keys")


def test_a_warning_is_given_each_time_and_never_cached_for_students(course):
    write("problems/block.toml", VARIED.replace("mass $m$", "mass 2 kg"))

    for _ in range(2):
        said = run("build --no-pdf --edition handout --variants 1 --out public")
        assert 'the statement says "2 kg"' in said

    for entry in Path("public").rglob("*.zip"):
        assert json.loads(zipfile.ZipFile(entry).read("entry.json"))["diagnostics"] == []


def as_the_last_release_listed_them():
    listed = Path("public/.mechsolve/written.json")
    listed.write_text(json.dumps({n: r[:3] for n, r in json.loads(listed.read_text()).items()}))


@pytest.mark.parametrize(
    "mishap",
    [lambda: None, as_the_last_release_listed_them, lambda: shutil.rmtree("public/.mechsolve")],
    ids=["listed", "older list", "no list"],
)
def test_answers_of_earlier_builds_leave_the_folder_and_are_kept(course, mishap):
    write("problems/block.toml", VARIED)
    for seed in (1, 2):
        run(f"build --no-pdf --edition key --variants 2 --seed {seed} --out public")
    write("public/key.tex", read("public/key.tex") + "% Half marks for the formula.")
    write("public/.mechsolve/failed.log", "omega_n")
    mishap()
    earlier = contents("public")
    own = {"syllabus.pdf": b"mine", "manual.pdf": b"%PDF of the laboratory's manual"}
    for name, content in own.items():
        write(f"public/{name}", content)

    said = run("build --no-pdf --edition handout --variants 2 --seed 2 --out public")

    assert leaks() == set() and "Set aside in set-aside/public-" in said
    after = contents("public")
    assert set(after) == {"handout.tex", "variants-handout.tex", *own}
    assert earlier.items() <= (after | set_aside(".")).items()


def test_the_plots_of_an_unlisted_solution_go_with_it(course):
    write("problems/block.toml", BLOCK + '[simulation]\nduration = "0.2 s"')
    run("build --no-pdf --out public")
    shutil.rmtree("public/.mechsolve")

    run("build --no-pdf --edition handout --out public")

    assert sorted(os.listdir("public")) == [".mechsolve", "handout.tex"]
    assert "block/history.pdf" in set_aside(".")


def test_a_handout_that_was_written_on_is_set_aside_outside_the_folder(course):
    run("build --no-pdf --edition handout --out public")
    write("public/handout.tex", "omega_n = 5")

    run("build --no-pdf --edition handout --out public")

    assert leaks() == set() and set_aside(".") == {"handout.tex": b"omega_n = 5"}


def test_watch_keeps_a_folder_of_handouts_so_and_build_says_when_it_does_not(course, monkeypatch):
    monkeypatch.setenv("PATH", "")
    run("build --no-pdf --edition handout --out public")
    watcher = Watcher([], Path("public"), Terminal())

    watcher.poll()
    watcher.stop_background()

    assert "preview.tex" in contents("public") and leaks() == set()
    assert "now holds answers" in run("build --no-pdf --out public")


@pytest.mark.parametrize(
    ("settings", "editions"), [('editions = "handout"', []), ("", ["handout"])]
)
def test_watch_previews_the_handout(course, monkeypatch, settings, editions):
    monkeypatch.setenv("PYTHONPATH", ENVIRONMENT["PYTHONPATH"])
    monkeypatch.setenv("PATH", "")
    write("manual.toml", settings)
    watcher = Watcher([], Path("public"), Terminal(), editions)
    try:
        watcher.poll()
        watcher.background.wait()
        write("problems/block.toml", BLOCK + '[answers]\nx_ddot = "k*x/m"')
        watcher.poll()
    finally:
        watcher.stop_background()

    assert set(contents("public")) == {"preview.tex", "handout.tex", "OUT-OF-DATE.txt"}
    assert "tied to a wall" in body("public/preview.tex") and leaks() == set()

"""init, new, check, watch and schema."""

import json
import os
import pty
import re
from pathlib import Path

import jsonschema
import pytest
import tomlkit
from courses import BLOCK, BROKEN, ENVIRONMENT, STIFFER, contents, read, run, started, write
from support import CASES, LIBRARY, library_file

from mechsolve import __version__
from mechsolve.cli.terminal import Terminal
from mechsolve.pipeline.watch import Watcher
from mechsolve.spec.source import read_source


def test_help_and_version_import_no_stage(empty, monkeypatch):
    monkeypatch.setitem(ENVIRONMENT, "PYTHONPROFILEIMPORTTIME", "1")
    said = started("--help").communicate()[0]

    assert "Exit status" in said and "mechsolve.cli" in said
    assert not re.search(r"sympy|numpy|mechsolve\.pipeline", said)
    assert run("--version") == f"mechsolve {__version__}\n"


def test_init_starts_a_course_that_builds_without_a_warning(empty):
    run("init")

    assert "warning" not in run("build --no-pdf --variants 1")
    assert {"manual.tex", "handout.tex", "key.tex", "variants.csv"} <= set(contents())
    workflow = read(".github/workflows/manual.yml")
    assert "run: mechsolve build" in workflow and "REQUIREMENT" not in workflow


def test_init_and_new_overwrite_nothing(course):
    write("manual.toml", 'title = "Mine"')
    write("problems/yo-yo.toml", BLOCK)
    before = contents(".")

    assert "kept   manual.toml" in run("init")
    assert "exists already" in run("new yo-yo", status=2)
    assert before.items() < contents(".").items()
    assert not Path("problems/pendulum.toml").exists()


def test_new_lists_the_whole_library_and_copies_from_it(course):
    assert {file.stem for file in LIBRARY} <= set(run("new").split())
    assert 'did you mean "yo-yo"' in run("new yoyo", status=2)

    run("new yo-yo week-1")

    original = read_source(library_file("yo-yo")).data
    original.pop("answers", None)
    assert read_source(Path("problems/week-1.toml")).data == original


def test_every_copy_has_the_files_that_it_names(course):
    for file in (file for file in LIBRARY if "urdf" in read_source(file).data):
        run("new", file.stem)
        assert Path("problems", read_source(Path("problems", file.name)).data["urdf"]).is_file()
    run("new yo-yo")
    assert "verified  yo-yo" in run("check problems/yo-yo.toml")


def test_check_prints_the_equations_and_writes_nothing(course):
    assert "x: m x'' + k x = 0" in run("check")
    assert os.listdir() == ["problems"]


def test_check_gives_one_json_object(course):
    assert json.loads(run("check --json"))["block"]["natural_frequencies"] == [pytest.approx(5)]


def test_two_files_of_one_name_are_refused(course):
    write("problems/more/block.toml", BLOCK)

    assert "has the same name" in run("check", status=2)


def test_a_terminal_gets_a_progress_bar_in_place_of_lines(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    screen, line = pty.openpty()
    with open(line, "w") as stream, open(screen, "rb", buffering=0) as seen:
        monkeypatch.setattr("sys.stdout", stream)
        terminal = Terminal()
        terminal.stage("Solving", 2)
        terminal.step("verified  block")
        terminal.end_stage()
        terminal.say("done")
        shown = b""
        while b"done" not in shown:
            shown += seen.read(10_000)

    assert b"Solving" in shown and b"1/2" in shown and b"verified" not in shown


def test_watch_shows_each_save_and_outlives_a_bad_one(course, capsys, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", ENVIRONMENT["PYTHONPATH"])
    write("manual.toml", 'editions = "key"')
    watcher = Watcher([], Path("build"), Terminal())
    try:
        watcher.poll()
        first = contents()["preview.pdf"]
        write("problems/block.toml", BROKEN)
        watcher.poll()
        assert "block.toml:10: error" in capsys.readouterr().err
        assert contents()["preview.pdf"] == first and "OUT-OF-DATE.txt" in contents()

        write("problems/block.toml", STIFFER)
        watcher.poll()
        assert contents()["preview.pdf"] != first and "Stiffer" in read("build/preview.tex")
        assert watcher.background.wait() == 0
        write("watch.log", "Nothing that a problem reads.")
        watcher.poll()
        assert watcher.background is None
    finally:
        watcher.stop_background()
    assert "7.00" in read("build/key.tex") and "OUT-OF-DATE.txt" not in contents()


@pytest.fixture(scope="module")
def validator():
    schema = json.loads(run("schema"))
    jsonschema.Draft7Validator.check_schema(schema)
    return jsonschema.Draft7Validator(schema)


def test_the_schema_accepts_every_good_file(validator):
    cases = [file for file in CASES.rglob("*.toml") if file.parent.name != "refused"]
    errors = {
        file.name: error.message[:200]
        for file in [*LIBRARY, *cases]
        for error in validator.iter_errors(read_source(file).data)
    }

    assert errors == {}


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("stiffness", "stifness"),
        ('"slider"', '"slidr"'),
        ("[initial]", "[start]"),
        ("axis", "from"),
    ],
)
def test_the_schema_marks_a_slip(validator, old, new):
    assert not validator.is_valid(tomlkit.parse(BLOCK.replace(old, new)).unwrap())


@pytest.mark.parametrize(("name", "table"), [("tripod", "members"), ("two-link-pushing", "links")])
def test_the_schema_knows_the_keys_of_the_other_kinds(validator, name, table):
    data = read_source(library_file(name)).data
    first = data[table][0] if table == "links" else next(iter(data[table].values()))
    first["colour"] = "red"

    assert not validator.is_valid(data)


def test_the_schema_of_the_settings(empty):
    run("init")
    validator = jsonschema.Draft7Validator(json.loads(run("schema --manual")))

    assert validator.is_valid(read_source(Path("manual.toml")).data)
    assert not validator.is_valid({"paper": "a5"})

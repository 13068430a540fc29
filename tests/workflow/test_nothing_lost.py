"""Whatever befalls a build, the last good output stays whole and is never taken for current."""

import errno
import json
import os
import signal
import time
import zipfile
from pathlib import Path

import pytest
from courses import (
    BLOCK,
    BROKEN,
    STIFFER,
    WRONG,
    body,
    contents,
    read,
    run,
    stand_in_for_tex,
    started,
    write,
)
from outputs import set_aside

from mechsolve.pipeline import output

NOTICE = "OUT-OF-DATE.txt"


@pytest.fixture
def good(course):
    run("build --no-pdf")
    return contents()


def wait_for(file, process):
    while not Path(file).exists():
        assert process.poll() is None, process.stdout.read()
        time.sleep(0.02)


@pytest.mark.parametrize(("text", "status"), [(BROKEN, 2), (WRONG, 1)], ids=["bad", "wrong"])
def test_a_failed_build_keeps_the_output_and_marks_it_until_it_is_mended(good, text, status):
    write("problems/block.toml", text)

    assert "Nothing was published" in run("build --no-pdf", status=status)
    after = contents()
    assert b"block.toml" in after.pop(NOTICE)
    assert after == good

    write("problems/block.toml", BLOCK)
    run("build --no-pdf")
    assert contents() == good


def test_one_bad_problem_hides_no_other_and_the_worst_status_is_given(course):
    write("problems/a.toml", WRONG)
    write("problems/c.toml", BROKEN)

    said = run("build --no-pdf", status=2)

    assert "a.toml:26: error: the answer x_ddot is wrong" in said
    assert 'c.toml:10: error: mass: "mm" is not defined' in said
    assert contents() == {}


def test_keep_going_publishes_the_rest_and_withdraws_the_stale_solution(good):
    write("problems/stiffer.toml", STIFFER)
    write("problems/block.toml", BROKEN)

    said = run("build --no-pdf --keep-going", status=2)

    assert "Missing from it: block" in said
    assert "problem 1 could not be published" in read("build/manual.tex")
    assert "Stiffer" in body("build/manual.tex") and "Sprung" not in body("build/manual.tex")
    assert not Path("build/block").exists()


def test_a_pdf_that_its_sources_have_left_behind_is_set_aside(course):
    run("build --edition key")
    key = contents()["key.pdf"]
    write("problems/block.toml", STIFFER)

    assert "handed out): key.pdf, key.tex" in run("build --no-pdf")
    assert not Path("build/key.pdf").exists() and set_aside()["key.pdf"] == key


def test_only_what_was_written_and_is_unchanged_is_deleted(good):
    write("build/block/marks.txt", "mine")
    write("build/block/solution.tex", "edited by its owner")
    Path("problems/block.toml").rename("problems/other.toml")

    said = run("build --no-pdf")

    assert os.listdir("build/block") == ["marks.txt"]
    assert set_aside() == {"block/solution.tex": b"edited by its owner"}
    assert "Removed, as out of date: block/results.json" in said


def test_a_file_that_is_someone_elses_is_not_overwritten(course):
    write("build/manual.tex", "My own lecture notes")

    assert "mechsolve did not write it" in run("build --no-pdf", status=2)
    assert contents() == {"manual.tex": b"My own lecture notes"}


def test_the_list_of_written_files_cannot_reach_outside_the_folder(good):
    listed = Path("build/.mechsolve/written.json")
    digest = output.file_digest(Path("problems/block.toml"))
    entries = json.loads(listed.read_text()) | {"../problems/block.toml": [digest, "", ""]}
    listed.write_text(json.dumps(entries))

    run("build --no-pdf")

    assert read("problems/block.toml") == BLOCK


@pytest.mark.parametrize("stage", ["write_bytes", "fsync"])
def test_a_full_disk_leaves_the_output_whole(good, monkeypatch, stage):
    write("problems/block.toml", STIFFER)
    owner = Path if stage == "write_bytes" else os
    original, calls = getattr(owner, stage), []

    def filling(*arguments):
        calls.append(arguments)
        if len(calls) > 2:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        return original(*arguments)

    monkeypatch.setattr(owner, stage, filling)

    assert "free some space" in run("build --no-pdf", status=2)
    assert contents() == good


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL], ids=["interrupted", "killed"])
def test_a_build_that_is_stopped_leaves_the_output_whole(good, monkeypatch, stop):
    write("problems/block.toml", STIFFER)
    run("build --no-pdf --out other")
    # The cache is warm, so that the process has little to import.
    for entry in Path("other/.mechsolve/cache").iterdir():
        entry.replace(Path("build/.mechsolve/cache", entry.name))
    stand_in_for_tex(monkeypatch, f"touch {Path.cwd()}/typesetting; exec sleep 60")
    with started("build", start_new_session=True) as build:
        wait_for("typesetting", build)
        os.killpg(build.pid, stop)
        assert "Traceback" not in build.stdout.read()

    assert build.returncode and contents() == good
    run("build --no-pdf")
    assert contents() == contents("other")
    assert not list(Path("build/.mechsolve").glob("stage-*"))


def test_a_second_build_waits_for_the_first(good):
    with output.opened(Path("build")):
        second = started("build --no-pdf --edition key")
        assert second.stdout.readline().startswith("Waiting for another build")
        assert contents() == good

    assert "Wrote build/key.tex" in second.communicate()[0]


def test_a_tex_failure_names_the_problem_and_its_cause_and_the_rest_can_go_on(course):
    write("problems/a.toml", STIFFER.replace("$m$", "$m^2^3$"))

    said = run("build --edition handout --keep-going", status=3)

    assert "a.toml:2: error: TeX failed in problem 1: Double superscript" in said
    assert len(said.splitlines()) < 15
    assert "Stiffer" not in read("build/handout.tex") and Path("build/handout.pdf").exists()


def test_without_tex_the_sources_are_written_and_the_status_is_3(course, monkeypatch):
    monkeypatch.setenv("PATH", "")

    assert "install TeX with: " in run("build", status=3)
    assert set(contents()) == {"manual.tex", "block/solution.tex", "block/results.json"}


def test_tex_runs_without_shell_escape(course, monkeypatch):
    stand_in_for_tex(monkeypatch, f'echo "$@ $openin_any" >> {Path.cwd()}/calls; exit 1')

    run("build", status=3)

    assert "-no-shell-escape" in read("calls") and read("calls").endswith(" p\n")


@pytest.mark.parametrize(
    "change",
    [
        lambda: write("problems/block.toml", STIFFER),
        lambda: write("manual.toml", 'derivatives = "primes"'),
        lambda: write("manual.toml", "") and write("templates/sections/statement.tex.j2", "None."),
    ],
    ids=["problem", "settings", "template"],
)
def test_the_cache_follows_content_and_not_the_clock(good, change):
    write("problems/block.toml", BLOCK)
    assert "unchanged block" in run("build --no-pdf")

    change()
    assert "verified  block" in run("build --no-pdf")


def test_another_version_does_not_use_the_cache(good, monkeypatch):
    monkeypatch.setattr("mechsolve.pipeline.cache._program_digest", lambda: "newer")

    assert "verified  block" in run("build --no-pdf")


@pytest.mark.parametrize(
    "damage",
    [lambda b: b"", lambda b: b[:900], lambda b: b[:500] + bytes([b[500] ^ 1]) + b[501:]],
    ids=["empty", "cut short", "one bit"],
)
def test_the_cache_is_plain_data_and_is_rebuilt_if_damaged(good, damage):
    (entry,) = Path("build/.mechsolve/cache").iterdir()
    with zipfile.ZipFile(entry) as archive:
        assert archive.namelist() == ["entry.json"]
    entry.write_bytes(damage(entry.read_bytes()))
    write("build/.mechsolve/written.json", "{")

    assert "verified  block" in run("build --no-pdf")
    assert contents() == good


def test_the_cache_follows_a_urdf_file(course):
    robot = """<robot name="r"><link name="base"/><link name="tip"/>
    <joint name="q" type="continuous"><parent link="base"/><child link="tip"/>
    <origin xyz="0.5 0 0"/><axis xyz="0 0 1"/></joint></robot>"""
    arm = 'kind = "manipulator"\nurdf = "robot.urdf"\ntip = "tip"\nfind = ["jacobian"]\n'
    write("problems/block.toml", arm + "[state]\nq = 0")

    for reach in (0.5, 0.75):
        write("problems/robot.urdf", robot.replace("0.5", str(reach)))
        run("build --no-pdf")
        assert json.loads(read("build/block/results.json"))["tool_position"][0] == reach

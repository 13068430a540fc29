"""A build replaces only what it wrote, unchanged, and replaces all of it or nothing."""

import errno
import os
import shutil
from pathlib import Path

import pytest
from courses import BLOCK, STIFFER, contents, read, run, stand_in_for_tex, write
from outputs import VARIED, set_aside

from mechsolve.cli.terminal import Terminal
from mechsolve.pipeline.watch import Watcher

# Its PDF is a copy of the source.
QUICK_TEX = """for last; do :; done; stem=${last%.tex}; stem=${stem%-draft}
cp "$last" "$stem.pdf"; echo > "$stem.log" """


def hold_open(monkeypatch, *names):
    """As on Windows, where a file that a viewer has open is neither replaced nor deleted."""
    held = set(map(Path, names))

    def guard(original):
        def guarded(*paths, **options):
            if held & set(map(Path, paths)):
                raise PermissionError(errno.EACCES, "Access is denied", str(paths[-1]))
            return original(*paths, **options)

        return guarded

    for name in ("replace", "rename", "unlink"):
        monkeypatch.setattr(os, name, guard(getattr(os, name)))
    return held


@pytest.mark.parametrize("name", ["variants.csv", "manual.pdf", "block/results.json"])
def test_a_signed_file_vouches_for_no_other(course, monkeypatch, name):
    stand_in_for_tex(monkeypatch, QUICK_TEX)
    write("problems/block.toml", VARIED)
    for signed in ("manual.tex", "block/solution.tex"):
        write(f"build/{signed}", "% Written by mechsolve 0.1.")
    write(f"build/{name}", "variant,student\n1,Ada")
    before = contents()

    assert f"{name}:1: error: this is in the way" in run("build --variants 1", status=2)
    assert contents() == before


@pytest.mark.parametrize("listed", [True, False], ids=["listed", "list lost"])
def test_each_edit_of_a_generated_file_is_set_aside(course, listed):
    run("build --no-pdf")
    fresh = read("build/manual.tex")

    for edit in ("% first", "% second"):
        write("build/manual.tex", fresh + edit)
        if not listed:
            Path("build/.mechsolve/written.json").unlink()
        assert "Set aside in build/set-aside/" in run("build --no-pdf")

    kept = sorted(read(file) for file in Path("build/set-aside").glob("*/*"))
    assert kept == [fresh + "% first", fresh + "% second"] and read("build/manual.tex") == fresh


def test_an_ordinary_edit_of_a_problem_sets_nothing_aside(course):
    for text in (BLOCK, STIFFER):
        write("problems/block.toml", text)
        run("build --no-pdf --edition solutions --edition handout --edition key --separate")

    assert not Path("build/set-aside").exists()


def test_export_keeps_an_edited_file_and_refuses_someone_elses(course):
    write("problems/stiffer.toml", STIFFER)
    run("export problems/block.toml --as tikz")
    write("exports/block/figure-styles.tex", "my colours")
    write("exports/stiffer/figure-styles.tex", read("problems/block.toml"))
    write("exports/stiffer/notes.tex", "% Written by mechsolve")
    write("exports/stiffer/stiffer.py", "my program")
    before = contents("exports/stiffer")

    said = run("export problems/stiffer.toml problems/block.toml --as tikz --as python", status=2)

    assert "stiffer.py:1: error: this is in the way" in said
    assert contents("exports/stiffer") == before
    assert set_aside("exports/block") == {"figure-styles.tex": b"my colours"}


@pytest.mark.parametrize(
    ("text", "options"),
    [(VARIED, "--variants 2 --seed 2"), (STIFFER, "")],
    ids=["other numbers", "deleted"],
)
def test_sheets_and_their_key_are_set_aside_together(course, monkeypatch, text, options):
    stand_in_for_tex(monkeypatch, QUICK_TEX)
    write("problems/block.toml", VARIED)
    for _ in range(2):
        run("build --variants 2 --separate")
    sheets = {n: c for n, c in contents().items() if "variants" in n and not n.endswith(".log")}
    write("problems/block.toml", text)

    assert "may have been handed out" in run(f"build {options}")
    assert set_aside() == sheets and "variants-sheets/2.pdf" in sheets


@pytest.mark.parametrize(
    "names",
    [["variants-key.pdf", "variants.csv"], ["variants-sheets/2.pdf"]],
    ids=["replaced", "deleted"],
)
def test_with_a_file_open_nothing_is_published(course, monkeypatch, names):
    stand_in_for_tex(monkeypatch, QUICK_TEX)
    write("problems/block.toml", VARIED)
    run("build --variants 2 --separate")
    before, listed = contents(), read("build/.mechsolve/written.json")
    held = hold_open(monkeypatch, *(f"build/{name}" for name in names))

    said = run("build --variants 2 --seed 2 --edition key", status=2)

    assert all(f"close {Path(name).name}" in said for name in names)
    assert contents() == before and read("build/.mechsolve/written.json") == listed
    assert not Path("build/set-aside").exists()
    held.clear()
    run("build --variants 2 --seed 2 --edition key")
    assert set_aside()["variants.csv"] == before["variants.csv"] != contents()["variants.csv"]


def test_watch_outlives_an_open_preview_and_a_full_disk(course, monkeypatch, capsys):
    stand_in_for_tex(monkeypatch, QUICK_TEX)
    watcher = Watcher([], Path("build"), Terminal())

    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    try:
        watcher.poll()
        held = hold_open(monkeypatch, "build/preview.pdf")
        write("problems/block.toml", STIFFER)
        watcher.poll()
        assert "close preview.pdf" in capsys.readouterr().err and watcher.background
        assert "Sprung" in read("build/preview.tex")
        held.clear()
        with monkeypatch.context() as disk:
            disk.setattr(os, "fsync", full)
            write("problems/block.toml", STIFFER + "\n")
            watcher.poll()
        assert "free some space" in capsys.readouterr().err
        write("problems/block.toml", STIFFER)
        watcher.poll()
    finally:
        watcher.stop_background()
    assert "Stiffer" in read("build/preview.pdf")


def test_a_problem_renamed_in_case_keeps_its_files_where_case_is_ignored(course):
    run("build --no-pdf")
    shutil.move("problems/block.toml", "problems/Block.toml")
    if not Path("build/Block").exists():
        Path("build/Block").symlink_to("block")

    run("build --no-pdf")

    assert sorted(os.listdir("build/Block")) == ["results.json", "solution.tex"]
    assert not Path("build/set-aside").exists()

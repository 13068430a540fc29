"""File names as other systems spell them: with separate accents, or in another case."""

import csv
import os
import unicodedata
from pathlib import Path

import pytest
from courses import BLOCK, STIFFER, read, run, write
from outputs import VARIED

from mechsolve.pipeline.course import read_course
from mechsolve.spec.source import read_source

UNTITLED = VARIED.partition("\n")[2]


def test_a_decomposed_name_draws_the_variants_of_the_composed_one(course):
    for form in ("NFC", "NFD"):
        file = write(unicodedata.normalize(form, f"{form}/ressort-é.toml"), UNTITLED)
        run(f"build --no-pdf --variants 4 --out {form}-out", file)

    for name in ("variants-handout.tex", "variants-key.tex", "variants.csv"):
        assert read(f"NFD-out/{name}") == read(f"NFC-out/{name}")
    rows = csv.DictReader(read("NFD-out/variants.csv").splitlines())
    # Sheets that have been handed out keep their numbers.
    assert [float(row["ressort-é: m (kg)"]) for row in rows] == [2.6, 1.4, 2.8, 2.2]


@pytest.mark.parametrize(("on_disk", "typed"), [("NFD", "NFC"), ("NFC", "NFD")])
@pytest.mark.parametrize("entry", ["zéro", "zéro.toml", "problems/été", "problems/été/zéro.toml"])
def test_a_listed_problem_is_found_in_either_spelling(course, on_disk, typed, entry):
    file = write(unicodedata.normalize(on_disk, "problems/été/zéro.toml"), STIFFER)
    write("manual.toml", unicodedata.normalize(typed, f'problems = ["{entry}", "block"]'))

    found = read_course([])

    assert found.numbers[file] == "1" and not found.warnings


def test_decomposed_folders_have_the_order_and_titles_of_composed_ones(empty):
    for form in ("NFC", "NFD"):
        for name in ("énergie/a", "forces/b"):
            write(unicodedata.normalize(form, f"{form}/{name}.toml"), BLOCK)

        assert [c.title for c in read_course([Path(form)]).chapters] == ["Forces", "Énergie"]


def test_two_spellings_of_one_name_are_refused(course):
    for form in ("NFC", "NFD"):
        write(unicodedata.normalize(form, f"problems/{form}/é.toml"), BLOCK)

    assert "has the same name" in run("check", status=2)


@pytest.mark.parametrize("name", ["Manual.toml", "MANUAL.TOML", "problems/Manual.toml"])
def test_the_settings_are_read_in_any_case(course, name):
    write(name, 'title = "Week 3"')

    for paths in ([], [Path(name)], [Path("problems/block.toml")]):
        found = read_course(paths)
        assert found.manual.title == "Week 3" and [f.stem for f in found.numbers] == ["block"]


def test_init_keeps_settings_in_another_case_and_two_are_refused(course):
    write("Manual.toml", 'title = "Week 3"')

    assert "kept   Manual.toml" in run("init")
    write("manual.toml", "")
    if "manual.toml" in os.listdir():
        assert "holds the course's settings too" in run("check", status=2)


@pytest.mark.parametrize(("folder", "file"), [("NFD", "NFD"), ("NFC", "NFD"), ("NFC", "NFC")])
@pytest.mark.parametrize("typed", ["NFC", "NFD"])
def test_a_file_that_a_problem_names_is_found_in_either_spelling(empty, folder, file, typed):
    spelt = unicodedata.normalize
    write(f"{spelt(folder, 'modèles')}/{spelt(file, 'épaule.urdf')}", "<robot/>")
    source = read_source(write("block.toml", BLOCK))

    assert source.beside(spelt(typed, "modèles/épaule.urdf")).read_text() == "<robot/>"
    assert all(Path(name).read_bytes() == content for name, content in source.read.items())

"""Each kind of problem takes notes and variants, in every edition."""

import csv
from pathlib import Path

import pytest
import tomlkit
from courses import body, read, run, write


@pytest.mark.parametrize("name", ["scotch-yoke", "two-link-pushing", "tripod"])
def test_a_copy_from_the_library_takes_notes_and_variants(course, name):
    Path("problems/block.toml").unlink()
    run("new", name)
    problem = tomlkit.parse(read(f"problems/{name}.toml"))
    key, value = next(iter(problem["parameters"].items()))
    number, unit = value.split()
    problem["variants"] = {key: [f"{float(number) * k:g} {unit}" for k in (1.25, 1.5)]}
    problem["notes"] = {"after": {"statement": "Hush."}}
    write(f"problems/{name}.toml", problem.as_string())

    run("build --no-pdf --variants 2 --edition solutions --edition handout --edition key")

    stems = ("manual", "handout", "key", "variants-handout", "variants-key")
    assert [stem for stem in stems if "Hush." in read(f"build/{stem}.tex")] == ["manual"]
    assert "tikzpicture" in body("build/handout.tex") and "=" in body("build/key.tex")
    assert r"\section" not in body("build/handout.tex")
    first, second = csv.DictReader(read("build/variants.csv").splitlines())
    assert sum(first[column] != second[column] for column in first) > 2

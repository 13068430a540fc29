"""Sheets with numbers of their own."""

import csv
import math
import re
from dataclasses import replace

import pytest
from courses import BLOCK, STIFFER, body, contents, read, run, write
from support import library_file

from mechsolve.pipeline.check import check_source
from mechsolve.spec.source import read_source
from mechsolve.spec.variants import read_ranges
from mechsolve.verify import solution

RANGES = """
[variants]
m = { from = "1 kg", to = "3 kg" }
k = ["20 N/m", "0.05 kN/m", "80 N/m"]
conditions = ["k/m > 10"]
"""


def answers(folder="build"):
    return list(csv.DictReader(read(f"{folder}/variants.csv").splitlines()))


def test_each_sheet_has_its_own_round_numbers_and_their_answers(course):
    write("problems/block.toml", BLOCK + RANGES)
    write("problems/stiffer.toml", STIFFER)

    run("build --no-pdf --variants 22 --seed 5")

    rows = answers()
    given = [(float(row["block: m (kg)"]), float(row["block: k (N/m)"])) for row in rows]
    sheets = body("build/variants-handout.tex").split(r"\clearpage")[1:]
    keys = body("build/variants-key.tex").split(r"\variantkey")[1:]
    assert len(set(given)) == len(sheets) == len(keys) == 22
    for (m, k), row, sheet, key in zip(given, rows, sheets, keys, strict=True):
        assert 1 <= m <= 3 and m * 5 == pytest.approx(round(m * 5)) and k / m > 10
        assert float(row["block: natural_frequencies.1"]) == pytest.approx(math.sqrt(k / m))
        assert float(row["stiffer: natural_frequencies.1"]) == pytest.approx(7)
        assert f"$m$&${m:g}$" in sheet and "omega" not in sheet
        assert f"$m={m:g}\\ " in key and f"{math.sqrt(k / m):.2f}" in key


def test_a_seed_fixes_the_sheets_and_more_of_them_keep_the_first(course):
    write("problems/block.toml", BLOCK + RANGES)

    for out, options in (("a", "2"), ("b", "2"), ("more", "3"), ("other", "2 --seed 2")):
        run(f"build --no-pdf --out {out} --variants {options}")

    assert contents("a") == contents("b")
    assert answers("a") == answers("more")[:2] != answers("other")


def test_sheets_are_typeset_together_and_singly(course):
    write("problems/block.toml", BLOCK + RANGES)

    run("build --edition key --variants 1 --separate")

    made = {name for name in contents() if name.endswith(".pdf") and "variants" in name}
    assert made == {"variants-handout.pdf", "variants-key.pdf", "variants-sheets/1.pdf"}
    assert "Overfull" not in read("build/variants-key.log") + read("build/variants-handout.log")


def test_the_equations_are_derived_once(course, monkeypatch):
    write("problems/block.toml", STIFFER + RANGES)
    derived, derive = [], solution.derive_both
    monkeypatch.setattr(solution, "derive_both", lambda m: derived.append(m) or derive(m))

    run("build --no-pdf --variants 4")

    # Once for the manual, and once for all of a worker's variants.
    assert len(derived) == 2


def changed(source, values):
    data = {key: value for key, value in source.data.items() if key != "answers"}
    return replace(source, data=data | {"parameters": data["parameters"] | values})


@pytest.mark.parametrize(
    "name", ["pendulum-with-spring", "block-on-rough-incline", "pendulum-tension"]
)
def test_a_variant_has_the_results_of_a_fresh_derivation(name):
    source = read_source(library_file(name))
    variant = changed(source, {"m": "1.7 kg", "g": "9 m/s^2"})

    again = check_source(variant, check_source(source).vary)

    assert again.status == 0
    assert again.results == check_source(variant).results != check_source(source).results


def test_a_variant_whose_geometry_is_reversed_is_derived_afresh(course):
    text = BLOCK.replace('k = "50', 'a = "-1 m"\nk = "50').replace(
        'along = "right"', "length = 0.5"
    )
    text = text.replace('["ground", "b', '["ground.A", "b') + '[ground]\npoints = { A = ["a", 0] }'
    source = read_source(write("block.toml", text))

    other_side = check_source(changed(source, {"a": "1 m"}), check_source(source).vary)

    assert other_side.results["initial"]["x_ddot"] == pytest.approx(50 * 0.2 / 2)


@pytest.mark.parametrize(
    ("span", "values"),
    [
        ('from = "0.93 kg", to = "1.8 kg"', "1 1.1 1.2 1.3 1.4 1.5 1.6 1.7 1.8"),
        ('from = "500 g", to = "1 kg", step = "0.25 kg"', "500 750 1000"),
    ],
)
def test_a_range_gives_round_numbers_in_its_own_unit(course, span, values):
    source = read_source(write("block.toml", f"{BLOCK}[variants]\nm = {{ {span} }}"))

    assert [value.split()[0] for value in read_ranges(source).choices["m"]] == values.split()


@pytest.mark.parametrize(
    ("ranges", "complaint"),
    [
        ('mm = ["1 kg"]', 'did you mean "m"'),
        ('m = ["1 m"]', "not of the same kind"),
        ("m = [1, 2]", "not of the same kind"),
        ('m = { from = "3 kg", to = "1 kg" }', "the range is empty"),
        ('m = { from = "1 kg", to = "3 kg", step = "1 mg" }', "more than 10000 values"),
        ('m = ["1 kg"]\nconditions = ["m > k"]', "must be a mass"),
        ('m = ["1 kg"]\nconditions = ["m > 2 kg"]', "no values were found"),
        ('m = ["-1 kg"]', "variant 1 (m = -1 kg): mass: the mass of the block must be"),
    ],
)
def test_bad_ranges_are_refused(course, ranges, complaint):
    write("problems/block.toml", f"{BLOCK}[variants]\n{ranges}")

    assert complaint in run("build --no-pdf --variants 2", status=2)
    assert contents() == {}


def test_sheets_that_would_repeat_or_contradict_their_statement_are_warned_of(course):
    text = BLOCK.replace("mass $m$", "mass 2 kg") + '[variants]\nm = ["1 kg", "3 kg"]'
    write("problems/block.toml", text)

    said = run("build --no-pdf --variants 3")

    assert "only 2 different variants" in said
    assert 'block.toml:2: warning: the statement says "2 kg"' in said


def test_variants_of_a_course_with_no_ranges_are_refused(course):
    assert "no problem has a [variants] table" in run("build --no-pdf --variants 2", status=2)


def test_no_cell_of_the_csv_is_a_formula(course):
    write("other/=SUM(A1).toml", BLOCK + RANGES)

    run("build other --no-pdf --variants 1")

    ((heading, cell),) = [pair for pair in answers()[0].items() if "x_ddot" in pair[0]]
    assert heading.startswith("'=SUM") and re.fullmatch(r"-[\d.]+", cell)

"""manual.toml, the three editions, notes and templates."""

import json
import re
import shutil
import subprocess
import zipfile
from pathlib import Path

import pytest
from courses import BLOCK, STIFFER, body, contents, read, run, stand_in_for_tex, write

from mechsolve.render.pdflatex import typeset

MANUAL = """\
title = "Week 3"
course = "Dynamique & vibrations"
author = "Département de mécanique"
paper = "letter"
editions = ["solutions", "handout", "key"]

[[chapters]]
title = "Stiff springs"
problems = ["stiffer"]

[[chapters]]
title = "Soft springs"
problems = ["problems/block.toml"]
"""
SECRET = '\n[notes]\nafter.statement = "Hush."\nbefore.lagrange = "Mind the $\\\\dot x$ & sign."\n'


@pytest.fixture(scope="module")
def published(tmp_path_factory):
    """A course in all its editions, built once on every core."""
    folder = tmp_path_factory.mktemp("published")
    write(folder / "manual.toml", MANUAL)
    write(folder / "problems/block.toml", BLOCK + SECRET + '[simulation]\nduration = "1 s"\n')
    write(folder / "problems/stiffer.toml", STIFFER)
    said = run("build", folder / "problems", "--out", folder / "build")
    return folder / "build", said


@pytest.mark.xdist_group("published")
class TestPublishedCourse:
    def test_every_edition_is_typeset_cleanly(self, published):
        for stem in ("manual", "handout", "key"):
            assert (published[0] / f"{stem}.pdf").read_bytes().startswith(b"%PDF")
            assert not re.search("Overfull|undefined|Rerun to", read(published[0] / f"{stem}.log"))

    def test_the_build_ends_with_a_table_of_problems_and_checks(self, published):
        rows = re.findall(r"^(\d\.\d) +(\w+) +(\d+) of \3 .* verified", published[1], re.M)

        assert [row[:2] for row in rows] == [("1.1", "stiffer"), ("2.1", "block")]
        assert "\x1b" not in published[1]

    def test_the_manual_follows_its_settings(self, published):
        tex = read(published[0] / "manual.tex")
        order = ["Dynamique \\& vibrations", "Week 3", "Département", "\\tableofcontents"]
        order += ["Stiff springs", "Stiffer block", "Soft springs", "Sprung block"]
        places = [body(published[0] / "manual.tex").index(words) for words in order]

        assert places == sorted(places)
        assert "letterpaper" in tex

    def test_the_folder_compiles_elsewhere_with_bookmarks_and_links(self, published, tmp_path):
        shutil.copytree(published[0], tmp_path / "copy", ignore=shutil.ignore_patterns(".*"))
        # Uncompressed, so that its objects can be read.
        source = r"\pdfcompresslevel0 \pdfobjcompresslevel0 \input manual"
        for _ in range(2):
            command = ["pdflatex", "-halt-on-error", "-interaction=batchmode", source]
            subprocess.run(command, cwd=tmp_path / "copy", check=True, capture_output=True)
        pdf = (tmp_path / "copy/manual.pdf").read_bytes()

        targets = set(re.findall(rb"/D ?\(([^)]*)\)", pdf))
        assert len(targets) > 10
        assert targets <= set(re.findall(rb"\(([^)]*)\) \d+ 0 R", pdf))
        assert b"/Outlines" in pdf
        assert "does not exist" not in read(tmp_path / "copy/manual.log")

    def test_the_key_has_the_answers_and_no_working(self, published):
        key = body(published[0] / "key.tex")

        assert "5.00" in key and "7.00" in key
        assert "tikzpicture" not in key and "Lagrange" not in key

    def test_the_handout_has_statements_and_schematics_and_no_answer(self, published):
        handout = body(published[0] / "handout.tex")

        assert handout.count("is tied to a wall") == handout.count("\\begin{tikzpicture}") == 2
        assert not any(words in handout.encode() for words in (b"ddot", b"5.00\\", b"Hush"))

    def test_notes_stand_where_they_were_put(self, published):
        tex = body(published[0] / "block/solution.tex")
        order = ["is tied", "Hush.", "{Kinematics}", "{Lagrange", r"Mind the $\dot x$ \& sign."]
        places = [tex.index(words) for words in order]

        assert places == sorted(places)

    def test_an_unchanged_course_is_neither_solved_nor_typeset_again(self, published):
        before = contents(published[0])

        said = run("build", published[0].parent / "problems", "--out", published[0])

        assert len(re.findall("^unchanged", said, re.M)) == 5
        assert contents(published[0]) == before


def test_a_folder_of_handouts_holds_no_answer_even_in_its_cache(course):
    write("problems/block.toml", BLOCK + SECRET)

    run("build --edition handout --separate --no-pdf")

    assert set(contents()) == {"handout.tex", "block/handout.tex"}
    (entry,) = Path("build").rglob("*.zip")
    cached = json.loads(zipfile.ZipFile(entry).read("entry.json"))
    assert list(cached["results"]) == ["checks"]
    assert not any(words in json.dumps(cached) for words in ("ddot", "omega", "Hush"))


def test_the_same_input_gives_the_same_bytes_and_a_pdf_for_each_problem(course, monkeypatch):
    run("build --edition key --separate --out first")
    monkeypatch.setenv("TZ", "Asia/Tokyo")
    shutil.copytree("problems", "elsewhere")
    run("build elsewhere --edition key --separate --out second")

    assert contents("first") == contents("second")
    assert contents("first")["block/key.pdf"].startswith(b"%PDF")


def test_primes_replace_every_dot(course):
    write("manual.toml", 'derivatives = "primes"')

    run("build --no-pdf")

    assert r"{x}^{\prime\prime}" in body("build/manual.tex")
    assert not re.search(r"\\d?dot\b", body("build/manual.tex"))


def test_folders_are_chapters_in_natural_order(course):
    Path("problems/block.toml").unlink()
    write("problems/10-last-week/a.toml", BLOCK)
    write("problems/9-first-week/b.toml", STIFFER)
    write("problems/manual.toml", 'title = "Not a problem"')

    run("build --no-pdf")

    assert re.findall(r"\\topic\{(\d)\}\{(.*?)\}", body("build/manual.tex")) == [
        ("1", "First week"),
        ("2", "Last week"),
    ]


def test_a_problem_that_is_not_listed_comes_last_with_a_warning(course):
    write("problems/stiffer.toml", STIFFER)
    write("manual.toml", 'problems = ["stiffer"]')

    said = run("build --no-pdf")

    assert "block.toml:1: warning: the problem is not listed" in said
    assert re.findall(r"\\problem\{\d\}\{(\w+)", body("build/manual.tex")) == ["Stiffer", "Sprung"]


@pytest.mark.parametrize(
    ("settings", "complaints"),
    [
        ('titel = "x"\npaper = "a5"', [':1: error: the key "titel"', ':2: error: paper: "a5"']),
        ('\nproblems = ["blok"]', [':2: error: there is no problem "blok"', 'mean "block"']),
        ('[[chapters]]\nproblems = ["block"]', [":1: error: a chapter needs a title"]),
    ],
)
def test_bad_settings_are_refused_on_their_lines(course, settings, complaints):
    write("manual.toml", settings)

    said = run("build", status=2)

    assert [words for words in complaints if words not in said] == []


def test_a_note_on_a_section_that_is_not_there_is_refused(course):
    write("problems/block.toml", BLOCK + '[notes]\nafter.lagrang = "x"')

    assert 'did you mean "lagrange"' in run("build --no-pdf", status=2)


def test_one_template_can_be_copied_out_and_overridden(course):
    run("build --no-pdf")
    run("templates sections/cross-check")
    own = Path("templates/sections/cross-check.tex.j2")
    own.write_text(own.read_text() + "Checked in our own words.\n")

    assert "kept " in run("templates sections/cross-check")
    run("build --no-pdf")

    assert list(Path("templates").rglob("*.j2")) == [own]
    assert "Checked in our own words." in read("build/manual.tex")


def test_a_template_that_nothing_uses_is_named(course):
    write("manual.toml", "")
    write("templates/loops/rates.tex.j2", "From an earlier release.")
    write("templates/our-head.tex.j2", "Week 3")
    write("templates/title-page.tex.j2", '<% include "our-head.tex.j2" %>')

    said = run("build --no-pdf")

    assert "rates.tex.j2 is not used" in said and said.count("is not used") == 1


def test_a_template_can_extend_the_default_and_bring_a_picture(course):
    write("manual.toml", 'title = "Week 3"')
    page = '\\includegraphics{logo.png}\n<% include "default/title-page.tex.j2" %>'
    write("templates/title-page.tex.j2", page)
    write("templates/logo.png", b"picture")

    run("build --no-pdf")

    assert contents()["logo.png"] == b"picture"
    assert "Week 3" in body("build/manual.tex").partition("{logo.png}")[2]


@pytest.mark.parametrize("slip", ["<< cover.titel >>", "<% if %>", "<< cover.__class__.mro() >>"])
def test_a_faulty_template_is_named_with_its_line(course, slip):
    write("manual.toml", 'title = "Week 3"')
    write("templates/title-page.tex.j2", f"Fine.\n{slip}")

    assert "title-page.tex.j2:2: error: the template fails" in run("build --no-pdf", status=2)


@pytest.mark.parametrize(("reference", "passes"), [("eqref", 2), ("pageref", 3)])
def test_tex_runs_again_only_if_a_printed_reference_has_changed(
    empty, monkeypatch, reference, passes
):
    # The label is on page 1 in the draft, and on page 2 from then on.
    script = r"""[ -e calls ] && page=2 || page=1; echo >> calls
    printf '%s\n' "\\newlabel{a}{{7}{$page}{Kinematics}{equation.9}{}}" > paper.aux"""
    stand_in_for_tex(monkeypatch, script)

    typeset(write("paper.tex", f"\\{reference}{{a}}"))

    assert len(read("calls")) == passes

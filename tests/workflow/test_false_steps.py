"""A false step on a page is a failed check, for every command."""

import re
from pathlib import Path

import pytest
from courses import BLOCK, run, write

from mechsolve import api
from mechsolve.analyses.trees.sections import CrossCheck
from mechsolve.render.latex import pages


def false_step(page):
    (body,) = page.mechanism.bodies.values()
    return page.step(body.shape.mass * 2, body.shape.mass * 3)


def published():
    return [file for file in Path().rglob("*") if file.suffix in (".tex", ".tikz", ".csv")]


def test_the_printed_steps_are_among_the_checks(course):
    check = {"name": "printed steps", "level": "numeric", "passed": True}

    assert check in api.load("problems/block.toml").results["checks"]


@pytest.mark.parametrize("command", ["check", "build --no-pdf", "export problems --as python"])
def test_a_false_step_is_shown_and_nothing_is_published(course, monkeypatch, command):
    monkeypatch.setattr(CrossCheck, "view", lambda self, page, work: false_step(page))

    said = run(command, status=1)

    assert re.search(r'"printed steps" failed.*\n\s+2\W*m = 3\W*m', said)
    assert not published()
    with pytest.raises(api.ProblemError, match="printed steps"):
        api.load("problems/block.toml")


@pytest.mark.parametrize(
    "command", ["build --no-pdf", "build --no-pdf --variants 2", "export problems --as tikz"]
)
def test_so_is_one_that_is_met_only_as_a_figure_is_drawn(empty, monkeypatch, command):
    made, view, written = [], CrossCheck.view, pages.written

    def noting_the_page(self, page, work):
        made.append(page)
        return view(self, page, work)

    def with_a_false_label(document, name, number):
        # With variants, only theirs is false.
        if "variants" not in command or not document.sections[1:]:
            false_step(made[0])
        return written(document, name, number)

    monkeypatch.setattr(CrossCheck, "view", noting_the_page)
    monkeypatch.setattr(pages, "written", with_a_false_label)
    write("problems/block.toml", BLOCK + '[variants]\nm = ["3 kg", "4 kg"]')

    assert 'the check "printed steps" failed' in run(command, status=1)
    assert not published()

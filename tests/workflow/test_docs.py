"""What the docs show is run."""

import doctest
import re
from pathlib import Path

import pytest
import typer
from courses import contents, read, run, write
from support import ROOT, messages, outcome_of

from mechsolve.cli import app
from mechsolve.spec.manual import read_manual
from mechsolve.spec.source import read_source

PAGES = {file.name: read(file) for file in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}


def blocks(page):
    return re.findall(r"^```(\w*)\n(.*?)^```", PAGES[page], re.DOTALL | re.MULTILINE)


EXAMPLES = {
    f"{page}-{index}": text
    for page in PAGES
    for index, (language, text) in enumerate(blocks(page))
    if language == "toml"
}


@pytest.mark.parametrize("name", EXAMPLES)
def test_an_example_is_a_good_problem_or_good_settings_or_a_fragment_of_toml(empty, name):
    text = EXAMPLES[name]
    file = write("example.toml", text)
    data = read_source(file).data
    if text.startswith("# manual.toml"):
        assert read_manual(file).title
    elif "title" in data:
        if "urdf" in data:
            (robot,) = (ROOT / "problems").rglob(Path(data["urdf"]).name)
            write(data["urdf"], robot.read_bytes())
        outcome = outcome_of(file)
        assert outcome.status == 0, messages(outcome)
    else:
        assert data


def follow(page):
    """Types its commands, and writes each block to the file that its first line names."""
    for language, text in blocks(page):
        if named := re.match(r"<?# (add to )?(\S+\.(?:toml|j2))", text):
            write(named[2], (read(named[2]) if named[1] else "") + text)
        for line in text.splitlines() if language == "sh" else ():
            command = line.removeprefix("mechsolve ").replace("--variants 120", "--variants 2")
            if command != "watch":
                assert "warning" not in run(command + " --no-pdf" * command.startswith("build"))


def test_the_tutorial_makes_its_problem_set(course):
    Path("problems/block.toml").unlink()

    follow("tutorial.md")

    assert read("build/variants-handout.tex").count("\\shortproblem{3}{Load on a gantry") == 2
    assert "Adding up" in read("build/manual.tex") and Path("exports/crane/crane.py").exists()


def test_the_examples_of_templates_take_effect(course):
    follow("templates.md")
    write("manual.toml", 'title = "Week 1"')
    write("templates/logo.png", b"picture")

    run("build --no-pdf --edition solutions --edition handout")

    assert "Name: \\rule" in read("build/handout.tex") and "5A1A1A" in read("build/manual.tex")
    assert "logo.png" in contents()


def test_the_python_session_is_true(empty):
    run("init")

    failed, tried = doctest.testfile(str(ROOT / "docs/python.md"), module_relative=False)

    assert tried and not failed


def test_every_command_and_option_is_documented():
    commands = typer.main.get_command(app).commands
    options = {name for c in commands.values() for p in c.params for name in p.opts if "--" in name}
    wanted = [*(f"`mechsolve {name}" for name in commands), *options]

    assert [words for words in wanted if words not in PAGES["commands.md"]] == []

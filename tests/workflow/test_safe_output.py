"""Neither a quoted value nor a file's name can drive the terminal or a CI runner."""

import re

import pytest
from courses import BLOCK, run, write


def commands_in(said):
    """What GitHub Actions would obey, apart from mechsolve's own annotations."""
    lines = [line for line in said.splitlines() if not line.startswith("::error file=")]
    return [line for line in lines if line.lstrip().startswith("::") or "##[" in line]


@pytest.mark.parametrize(
    "value",
    [r"x\n::warning::no\n", r"x\n  ::warning::no", r"x\r::warning::no", r"##[warning]\u001b[2J"],
)
def test_a_quoted_value_stays_on_its_line(course, monkeypatch, value):
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    write("problems/block.toml", BLOCK.replace('shape = "block"', f'shape = "{value}"'))

    said = run("check", status=2)

    assert "warning" in said and "::error file=" in said
    assert not commands_in(said) and not re.search("[\x1b\r]", said)


@pytest.mark.parametrize("name", ["::warning::no", "a\n::warning::no", "a\x1b[2Jb"])
@pytest.mark.parametrize("command", ["check", "build --no-pdf --keep-going"])
def test_a_files_name_stays_text(course, monkeypatch, name, command):
    monkeypatch.setenv("GITHUB_ACTIONS", "true")

    said = run(command, write(f"{name}.toml", "title = 1"), "problems", status=2)

    assert not commands_in(said) and "\x1b" not in said

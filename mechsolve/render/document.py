"""The Jinja templates, and the documents that hold the solutions."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import jinja2

from mechsolve import __version__
from mechsolve.render.tex import display, text
from mechsolve.render.tex.printer import unmarked


class Section(NamedTuple):
    name: str  # as `find` spells it; a question's is its own `name`, or "question"
    tex: str


@dataclass(frozen=True)
class Rendered:
    """One problem's pages, ready to stand alone or in a manual."""

    number: int
    title: str
    bookmark: str
    sections: list[Section]  # the first is "statement", which gives no answer away
    key: str  # the final answers alone; it cites no equation
    plots: dict[str, bytes]
    folder: str = ""  # of the plots, from the document

    @property
    def body(self) -> str:
        return "\n".join(section.tex for section in self.sections)


def headings(title: str, name: str, number: int) -> tuple[str, str]:
    """The title as TeX and as a bookmark. Without one, the file's name serves."""
    words = text.capital(name.replace("-", " ").replace("_", " "))
    fallback = text.escape(words) if name.isascii() else f"Problem {number}"
    return text.prose(title) or fallback, text.plain(title) or fallback


def shipped(folder: str) -> Path:
    """`templates` or `problems`: inside an installed package, or beside it in a checkout."""
    package = Path(__file__).resolve().parent.parent
    installed = package / "data" / folder
    return installed if installed.is_dir() else package.parent / folder


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(shipped("templates")),
        block_start_string="<%",
        block_end_string="%>",
        variable_start_string="<<",
        variable_end_string=">>",
        comment_start_string="<#",
        comment_end_string="#>",
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
        finalize=lambda value: unmarked(str(value)),
    )
    environment.globals |= {
        "display": display.display,
        "side_by_side": display.side_by_side,
        "Line": display.Line,
        "spelt": text.spelt,
        "version": __version__,
        "styles": environment.list_templates(filter_func=lambda name: name.startswith("styles/")),
    }
    environment.filters |= {
        "listed": text.listed,
        "capital": lambda words: text.capital(str(words).strip()),
        "escape": text.escape,
        "dollars": lambda formulae: [f"${formula}$" for formula in formulae],
    }
    return environment


def template(name: str, /, **variables: Any) -> str:
    rendered = _environment().get_template(f"{name}.tex.j2").render(**variables)
    return re.sub(r"\n{3,}", "\n\n", rendered).strip() + "\n"


def solution_tex(problem: Rendered) -> str:
    return template("solution", problem=problem)


def manual_tex(problems: list[Rendered]) -> str:
    return template("manual", problems=problems)

"""The Jinja templates, and what a problem's pages are made of."""

import re
import traceback
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import jinja2
from jinja2.sandbox import SandboxedEnvironment

from mechsolve import __version__
from mechsolve.document.metrics import PRIMES
from mechsolve.model.prose import typesets
from mechsolve.render.latex.layout import LAYOUT, bare
from mechsolve.render.tex import text
from mechsolve.shipped import shipped

_OVERRIDES: ContextVar[Path | None] = ContextVar("overrides", default=None)


class Section(NamedTuple):
    name: str  # as `find` spells it; a question's is its own `name`, or "question"
    tex: str


@dataclass(frozen=True)
class Rendered:
    """One problem's pages, ready to stand alone or in a manual."""

    number: int  # in its labels; the manual numbers its problems by itself
    title: str
    bookmark: str
    sections: list[Section]  # the first is "statement", which gives no answer away
    key: str  # the final answers alone; it cites no equation
    plots: dict[str, bytes]
    is_short: bool = False  # so that it runs on, under a small heading

    @property
    def body(self) -> str:
        return "\n".join(section.tex for section in self.sections)

    def brief(self) -> "Rendered":
        """The statement and the key alone."""
        shown = self.sections[0].tex + self.key
        plots = {name: plot for name, plot in self.plots.items() if name in shown}
        return replace(self, sections=self.sections[:1], plots=plots)


class TemplateFault(Exception):
    """A mistake in one of the author's own templates."""

    def __init__(self, file: Path, line: int, message: str) -> None:
        super().__init__(message)
        self.file, self.line, self.message = file, line, message


def headings(title: str, name: str, number: int) -> tuple[str, str]:
    """The title as TeX and as a bookmark. Without one, the file's name serves."""
    name = unicodedata.normalize("NFC", name)
    words = text.capital(name.replace("-", " ").replace("_", " ").strip())
    readable = words and all(map(typesets, words))
    title = title.strip() or (words.replace("$", r"\$") if readable else "Untitled problem")
    return text.title(title), text.plain(title)


@contextmanager
def styled(overrides: Path | None, primes: bool) -> Iterator[None]:
    """Whatever is rendered inside follows the course's templates and notation."""
    folder, notation = _OVERRIDES.set(overrides), PRIMES.set(primes)
    try:
        yield
    finally:
        _OVERRIDES.reset(folder)
        PRIMES.reset(notation)


@cache
def _environment(overrides: Path | None) -> jinja2.Environment:
    # A course's templates may come from anyone, so they cannot reach Python.
    kind = SandboxedEnvironment if overrides else jinja2.Environment
    own = jinja2.FileSystemLoader(shipped("templates"))
    course = jinja2.FileSystemLoader([overrides] if overrides else [], encoding="utf-8-sig")
    environment = kind(
        loader=jinja2.ChoiceLoader([course, own, jinja2.PrefixLoader({"default": own})]),
        block_start_string="<%",
        block_end_string="%>",
        variable_start_string="<<",
        variable_end_string=">>",
        comment_start_string="<#",
        comment_end_string="#>",
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.globals |= {
        "spelt": text.spelt,
        "version": __version__,
        "styles": lambda: environment.list_templates(filter_func=_is_style),
    }
    environment.filters |= {
        "listed": text.listed,
        "capital": lambda words: text.capital(str(words).strip()),
        "escape": text.escape,
        "dollars": lambda formulae: [f"${formula}$" for formula in formulae],
    }
    environment.globals |= LAYOUT
    environment.filters["bare"] = bare
    for word in ("noun", "the", "a"):
        environment.globals[word] = partial(_naming, word)
    return environment


def _naming(macro: str, body: Any, **options: Any) -> str:
    return worded(f"bodies.{macro}", {"body": body, **options})


def unused_templates(overrides: Path) -> list[Path]:
    """Those of a course that replace no default, and that no other of its templates names."""
    files = {file.relative_to(overrides).as_posix(): file for file in overrides.rglob("*.j2")}
    texts = b"".join(file.read_bytes() for file in files.values() if file.is_file())
    return [
        file
        for name, file in sorted(files.items())
        if not (_is_style(name) or (shipped("templates") / name).exists() or name.encode() in texts)
        and not file.name.startswith(".")
    ]


def _is_style(name: str) -> bool:
    return name.startswith("styles/") and name.endswith(".tex.j2") and "/." not in name


def forget_templates() -> None:
    """For a process that outlives a change in the course's templates."""
    _environment.cache_clear()


def document(name: str, /, **variables: Any) -> str:
    """A view, or a whole file, around parts that are finished."""
    return _filled(f"{name}.tex.j2", variables)


def code(language: str, /, **variables: Any) -> str:
    return _filled(f"exports/{language}.j2", variables)


def worded(key: str, arguments: dict[str, Any]) -> str:
    """The macro that a phrase names."""
    file, _, macro = key.rpartition(".")
    words = _run(f"words/en/{file}.j2", lambda t: getattr(t.module, macro)(**arguments))
    return " ".join(words.split())


def _filled(name: str, variables: dict[str, Any]) -> str:
    filled = _run(name, lambda found: found.render(**variables)).strip() + "\n"
    return re.sub(r"\n{3,}", "\n\n", filled) if name.endswith(".tex.j2") else filled


def _run(name: str, use: Callable[[jinja2.Template], str]) -> str:
    overrides = _OVERRIDES.get()
    try:
        return use(_environment(overrides).get_template(name))
    except Exception as error:
        for frame in reversed(traceback.extract_tb(error.__traceback__)):
            if overrides and Path(frame.filename).is_relative_to(overrides):
                # If the default fails as well, the course's template is not the cause.
                use(_environment(None).get_template(name))
                cause = getattr(error, "message", None) or str(error)
                raise TemplateFault(Path(frame.filename), frame.lineno or 1, cause) from None
        raise

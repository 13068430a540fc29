"""Runs pdfLaTeX."""

import os
import re
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

from mechsolve.render import programs

DEBIAN_PACKAGES = "texlive-latex-base texlive-latex-recommended texlive-pictures lmodern"
MOST_PASSES = 4
SECONDS = 1800

# The clock never enters the PDF or the log, and TeX keeps to the document's own folder.
_ENVIRONMENT = {
    "SOURCE_DATE_EPOCH": "0",
    "max_print_line": "1000",
    "openin_any": "p",
    "openout_any": "p",
}
_REFERS = re.compile(r"\\(?:tableofcontents|(?:eq|page)?ref\{|begin\{longtable\})")
_LABELS_PAGE = re.compile(r"^(\\newlabel\{[^{}]*\}\{\{[^{}]*\})\{[^{}]*\}")
_SHALLOW = r"\setcounter{tocdepth}{0}"  # the contents list no sections
_PICTURE = re.compile(
    r"(\\begin\{tikzpicture\}\n\\useasboundingbox[^;]*;).*?(?=\\end\{tikzpicture\})", re.DOTALL
)


class TexError(Exception):
    """TeX failed. `problem` is the number of the one that it was setting, if any."""

    def __init__(self, cause: str, problem: str | None = None, log: str = "") -> None:
        super().__init__(cause)
        self.cause, self.problem, self.log = cause, problem, log


def install_hint() -> str:
    if sys.platform == "darwin":
        return "brew install --cask mactex-no-gui"
    if sys.platform == "win32":
        return "winget install MiKTeX.MiKTeX"
    if shutil.which("dnf"):
        return "sudo dnf install texlive-collection-latexrecommended texlive-pgf texlive-lm"
    if shutil.which("pacman"):
        return "sudo pacman -S texlive-latexrecommended texlive-pictures texlive-fontsrecommended"
    return f"sudo apt-get install {DEBIAN_PACKAGES}"


def engine_version() -> str | None:
    """None if there is no pdflatex."""
    engine = shutil.which("pdflatex")
    return engine and _version(engine)


@cache
def _version(engine: str) -> str:
    done = subprocess.run([engine, "--version"], capture_output=True, stdin=subprocess.DEVNULL)
    return done.stdout.decode(errors="replace").partition("\n")[0] or "pdflatex"


def typeset(document: Path) -> None:
    """Leaves the PDF, the log and TeX's own files beside the document."""
    source = document.read_text("utf-8")
    refers = _REFERS.search(source)
    if refers and not document.with_suffix(".aux").exists():
        _find_references(document, source)
    for _ in range(MOST_PASSES):
        earlier = _printed_references(document, source)
        _run(document, document)
        if not refers or earlier == _printed_references(document, source):
            return


def _printed_references(document: Path, source: str) -> list[str]:
    """LaTeX asks for another pass when any label changes its page, though none may be printed."""
    lines = _read(document.with_suffix(".aux")).splitlines()
    if "\\pageref" not in source:
        lines = [_LABELS_PAGE.sub(r"\1", line) for line in lines]
    levels = ["topic", "problem"] if source.count("{tocdepth}") == 1 and _SHALLOW in source else []
    listed = [rf"\@writefile{{toc}}{{\contentsline {{{level}" for level in levels or [""]]
    printed = ("\\newlabel", "\\gdef \\LT@", *(listed if "\\tableofcontents" in source else ()))
    return [line for line in lines if line.startswith(printed)]


def _find_references(document: Path, source: str) -> None:
    """Drawing is most of TeX's work, and an empty box of the same size gives the same pages."""
    draft = document.with_name(f"{document.stem}-draft.tex")
    # A digit is nearer in width to the number than LaTeX's ?? is.
    text = re.sub(r"\\eqref\{[^{}]*\}", "(0)", _PICTURE.sub(r"\1\n", source))
    draft.write_text(text, "utf-8")
    try:
        _run(document, draft, "-draftmode")
    finally:
        draft.unlink()


def _read(file: Path) -> str:
    return file.read_text("utf-8", "replace") if file.exists() else ""


def _run(document: Path, source: Path, *options: str) -> None:
    command = ["pdflatex", "-no-shell-escape", "-interaction=batchmode", "-halt-on-error"]
    try:
        status, errors = programs.run(
            [*command, *options, f"-jobname={document.stem}", source.name],
            SECONDS,
            cwd=document.parent,
            env=os.environ | _ENVIRONMENT | {"FORCE_SOURCE_DATE": "1"},
        )
    except subprocess.TimeoutExpired:
        raise TexError(f"it did not finish in {SECONDS} s") from None
    if status:
        raise _failure(_read(document.with_suffix(".log")), errors)


def _failure(log: str, stderr: str) -> TexError:
    error = re.search(r"^!(.*)", log, re.MULTILINE)
    if error is None or "No space left" in stderr + log:
        return TexError(stderr.strip().rpartition("\n")[2] or "it gave no reason", None, log)
    cause = error[1].strip().removeprefix("LaTeX Error: ").rstrip(".")
    context = re.search(r"^l\.\d+ (?:\.\.\.)?(.*\S)", log[error.end() :], re.MULTILINE)
    problems = re.findall(r"^mechsolve: problem (\S+)", log[: error.start()], re.MULTILINE)
    near = f', near "{context[1][-40:].strip()}"' if context else ""
    return TexError(cause + near, problems[-1] if problems else None, log)

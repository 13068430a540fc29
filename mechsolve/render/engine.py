"""Runs pdfLaTeX."""

import os
import re
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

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
    if _REFERS.search(source) and not document.with_suffix(".aux").exists():
        _find_references(document, source)
    for _ in range(MOST_PASSES):
        contents = _read(document.with_suffix(".toc"))
        log = _run(document, document)
        settled = "\\tableofcontents" not in source or (
            contents == _read(document.with_suffix(".toc"))
        )
        if settled and not (_REFERS.search(source) and re.search(r"Rerun (to get|LaTeX)", log)):
            return


def _find_references(document: Path, source: str) -> None:
    """Drawing is most of TeX's work, and an empty box of the same size gives the same pages."""
    draft = document.with_name(f"{document.stem}-draft.tex")
    draft.write_text(_PICTURE.sub(r"\1\n", source), "utf-8")
    try:
        _run(document, draft, "-draftmode")
    finally:
        draft.unlink()


def _read(file: Path) -> str:
    return file.read_text("utf-8", "replace") if file.exists() else ""


def _run(document: Path, source: Path, *options: str) -> str:
    command = ["pdflatex", "-no-shell-escape", "-interaction=batchmode", "-halt-on-error"]
    try:
        done = subprocess.run(
            [*command, *options, f"-jobname={document.stem}", source.name],
            cwd=document.parent,
            env=os.environ | _ENVIRONMENT | {"FORCE_SOURCE_DATE": "1"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise TexError(f"it did not finish in {SECONDS} s") from None
    log = _read(document.with_suffix(".log"))
    if done.returncode:
        raise _failure(log, done.stderr.decode(errors="replace"))
    return log


def _failure(log: str, stderr: str) -> TexError:
    error = re.search(r"^!(.*)", log, re.MULTILINE)
    if error is None or "No space left" in stderr + log:
        return TexError(stderr.strip().rpartition("\n")[2] or "it gave no reason", None, log)
    cause = error[1].strip().removeprefix("LaTeX Error: ").rstrip(".")
    context = re.search(r"^l\.\d+ (?:\.\.\.)?(.*\S)", log[error.end() :], re.MULTILINE)
    problems = re.findall(r"^mechsolve: problem (\S+)", log[: error.start()], re.MULTILINE)
    near = f', near "{context[1][-40:].strip()}"' if context else ""
    return TexError(cause + near, problems[-1] if problems else None, log)

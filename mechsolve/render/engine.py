"""Runs pdfLaTeX."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

DEBIAN_PACKAGES = "texlive-latex-base texlive-latex-recommended texlive-pictures lmodern"
MOST_PASSES = 4
SECONDS = 1800


class TexError(Exception):
    """There is no TeX, or it failed."""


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


def typeset(document: Path) -> None:
    """Leaves the PDF and the log beside the document. An earlier PDF stays if TeX fails."""
    engine = shutil.which("pdflatex")
    if engine is None:
        raise TexError(
            f"pdflatex was not found, so {document} was written but not typeset\n"
            f"  hint: install TeX with: {install_hint()}"
        )
    with tempfile.TemporaryDirectory(prefix=".tex-", dir=document.parent) as scratch:
        made = Path(scratch) / document.name
        for _ in range(MOST_PASSES):
            failed = _run(engine, document, Path(scratch).name)
            log = (
                made.with_suffix(".log").read_text("utf-8", "replace")
                if made.with_suffix(".log").exists()
                else ""
            )
            document.with_suffix(".log").write_text(log, "utf-8")
            if failed:
                raise TexError(_cause(document, log))
            if not re.search(r"Rerun to get|No file .*\.toc", log):
                break
        made.with_suffix(".pdf").replace(document.with_suffix(".pdf"))


def _run(engine: str, document: Path, scratch: str) -> bool:
    command = [engine, "-no-shell-escape", "-interaction=batchmode", "-halt-on-error"]
    try:
        done = subprocess.run(
            [*command, f"-output-directory={scratch}", document.name],
            cwd=document.parent,
            env=os.environ | {"max_print_line": "1000", "openout_any": "r"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise TexError(f"pdflatex did not finish {document} in {SECONDS} s") from None
    return done.returncode != 0


def _cause(document: Path, log: str) -> str:
    error = re.search(r"^!(.*)", log, re.MULTILINE)
    cause = error[1].strip() if error else "it gave no reason"
    problems = re.findall(r"^mechsolve: (problem \d+)", log, re.MULTILINE)
    hint = "check the mathematics between $...$ in its title and statement"
    if "not found" in cause or not problems:
        hint = f"a LaTeX package may be missing; install them with: {install_hint()}"
    where = f" in {problems[-1]}" if problems else ""
    return f"TeX failed{where}: {cause}\n  hint: {hint}; the log is {document.with_suffix('.log')}"

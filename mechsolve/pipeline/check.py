"""Finds the problem files and takes each through the stages of its kind."""

import os
from collections.abc import Iterable
from importlib import import_module
from pathlib import Path

from mechsolve.model.faults import Fault
from mechsolve.pipeline.outcome import Outcome, Status
from mechsolve.spec.diagnostics import BadInput, Diagnostic
from mechsolve.spec.kinds import problem_kind
from mechsolve.spec.source import read_source

# Each kind's module has `run(source) -> Outcome`, and is imported only if a file needs it.
KINDS = {"mechanism": "mechanisms", "manipulator": "manipulators", "structure": "structures"}
DEBUG = "MECHSOLVE_DEBUG"


def problem_files(paths: Iterable[Path]) -> list[Path]:
    """In the order given; a folder's files in the order of their paths."""
    files: dict[Path, Path] = {}
    complaints = []
    for path in paths:
        found = sorted(filter(_is_problem, path.rglob("*"))) if path.is_dir() else [path]
        if not found:
            hint = "name a .toml file, or a folder that holds some"
            complaints.append(Diagnostic(path, 1, "the folder holds no problem files", hint))
        for file in found:
            files.setdefault(file.resolve(), file)
    by_name: dict[str, Path] = {}
    for file in files.values():
        # Some file systems take two names that differ in case for one.
        first = by_name.setdefault(file.stem.casefold(), file)
        if first != file:
            hint = "rename one: the name is that of its folder in the output"
            complaints.append(Diagnostic(file, 1, f"{first} has the same name", hint))
    if complaints:
        raise BadInput(*complaints)
    return list(files.values())


def _is_problem(file: Path) -> bool:
    other = file.name.startswith(".") or file.name in ("manual.toml", "pyproject.toml")
    return file.suffix.lower() == ".toml" and file.is_file() and not other


def check_file(file: Path) -> Outcome:
    try:
        source = read_source(file)
        try:
            module = KINDS[problem_kind(source, list(KINDS))]
            return import_module(f"mechsolve.pipeline.{module}").run(source)
        except Fault as fault:
            raise BadInput(source.diagnose(fault)) from None
    except BadInput as error:
        return Outcome(file, Status.BAD_INPUT, list(error.diagnostics))
    except Exception as error:
        return crashed(file, error)


def crashed(file: Path, error: Exception) -> Outcome:
    """A failure that no check foresaw. It must not hide the other files' results."""
    if os.environ.get(DEBUG):
        raise error
    message = f"mechsolve could not finish this problem ({type(error).__name__}: {error})"
    hint = f"look for an extreme or degenerate value; else report the file, run with {DEBUG}=1"
    return Outcome(file, Status.BAD_INPUT, [Diagnostic(file, 1, message, hint)])

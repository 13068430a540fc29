"""Takes one problem file through the stages of its kind."""

import os
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from types import ModuleType

from mechsolve.model.faults import Fault
from mechsolve.pipeline.outcome import Outcome, Status
from mechsolve.spec.diagnostics import BadInput, Diagnostic
from mechsolve.spec.kinds import problem_kind
from mechsolve.spec.notes import read_notes
from mechsolve.spec.source import Source, read_source

# Each kind's module has `run(source) -> Outcome`, and is imported only if a file needs it.
KINDS = {"mechanism": "mechanisms", "manipulator": "manipulators", "structure": "structures"}
DEBUG = "MECHSOLVE_DEBUG"


def kind_module(kind: str) -> ModuleType:
    return import_module(f"mechsolve.pipeline.{KINDS[kind]}")


def check_file(file: Path) -> Outcome:
    try:
        return check_source(read_source(file))
    except BadInput as error:
        return Outcome(file, Status.BAD_INPUT, list(error.diagnostics))


def check_source(source: Source, run: Callable[[Source], Outcome] | None = None) -> Outcome:
    """Whatever goes wrong is in the outcome. `run` stands in for the kind's own."""
    try:
        return (run or _run_kind)(source)
    except Fault as fault:
        return Outcome(source.file, Status.BAD_INPUT, [source.diagnose(fault)])
    except BadInput as error:
        return Outcome(source.file, Status.BAD_INPUT, list(error.diagnostics))
    except Exception as error:
        return crashed(source.file, error)


def _run_kind(source: Source) -> Outcome:
    from mechsolve.spec.variants import read_ranges

    module = kind_module(problem_kind(source, list(KINDS)))
    complaints: list[Diagnostic] = []
    for read in (read_notes, read_ranges):
        try:
            read(source)
        except BadInput as error:
            complaints += error.diagnostics
    if not complaints:
        return module.run(source)
    complaints += check_source(source, module.run).diagnostics
    raise BadInput(*sorted(set(complaints), key=lambda found: (found.line, found.message)))


def crashed(file: Path, error: Exception) -> Outcome:
    """A failure that no check foresaw. It must not hide the other files' results."""
    if os.environ.get(DEBUG):
        raise error
    message = f"mechsolve could not finish this problem ({type(error).__name__}: {error})"
    hint = f"look for an extreme or degenerate value; else report the file, run with {DEBUG}=1"
    return Outcome(file, Status.BAD_INPUT, [Diagnostic(file, 1, message, hint)])

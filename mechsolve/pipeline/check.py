"""Takes one problem file through the stages of its kind."""

import os
import traceback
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
REPORT_IT = f"the fault is mechsolve's: please report it, with your file and a run with {DEBUG}=1"
_PACKAGE = Path(__file__).parent.parent


def kind_module(kind: str) -> ModuleType:
    return import_module(f"mechsolve.pipeline.{KINDS[kind]}")


def check_file(file: Path) -> Outcome:
    try:
        return check_source(read_source(file))
    except BadInput as error:
        return Outcome(file, Status.BAD_INPUT, list(error.diagnostics))
    except Exception as error:
        return crashed(file, error)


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
    rest = check_source(source, module.run)
    found = sorted({*complaints, *rest.diagnostics}, key=lambda one: (one.line, one.message))
    return Outcome(source.file, max(Status.BAD_INPUT, rest.status), found)


def crashed(file: Path, error: Exception) -> Outcome:
    """An error in mechsolve itself. It must not hide the other files' results."""
    return Outcome(file, Status.INTERNAL_ERROR, [Diagnostic(file, 1, internal(error), REPORT_IT)])


def internal(error: Exception) -> str:
    """The message for an error in mechsolve itself, with the place in its code."""
    if os.environ.get(DEBUG):
        raise error
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if Path(frame.filename).is_relative_to(_PACKAGE)]
    place = f", at {Path(own[-1].filename).name}:{own[-1].lineno}" if own else ""
    return f"internal error in mechsolve ({type(error).__name__}: {error}{place})"

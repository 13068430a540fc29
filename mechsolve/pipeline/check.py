"""Checks one problem file. Whatever goes wrong is in the outcome."""

import os
import traceback
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from mechsolve.model.faults import Fault
from mechsolve.pipeline.course import find_manual, working_of
from mechsolve.pipeline.outcome import Outcome, Pages, Status
from mechsolve.spec.diagnostics import BadInput, Diagnostic
from mechsolve.spec.manual import read_manual
from mechsolve.spec.notes import read_notes
from mechsolve.spec.source import Source, read_source

DEBUG = "MECHSOLVE_DEBUG"
REPORT_IT = f"the fault is mechsolve's: please report it, with your file and a run with {DEBUG}=1"
_PACKAGE = Path(__file__).parent.parent


def check_file(file: Path, pages: Pages = Pages.ALL) -> Outcome:
    try:
        return check_source(_in_its_course(read_source(file)), partial(_whole_file, pages=pages))
    except BadInput as error:
        return Outcome(file, Status.BAD_INPUT, list(error.diagnostics))
    except Exception as error:
        return crashed(file, error)


def check_quickly(source: Source) -> Outcome:
    return check_source(source, partial(_whole_file, pages=Pages.UNLESS_LONG))


def _in_its_course(source: Source) -> Source:
    """No result depends on manual.toml, so one that cannot be read does not stop a lone file."""
    with suppress(BadInput):
        if manual := find_manual([source.file]):
            return replace(source, working=working_of(read_manual(manual), source.file))
    return source


def check_source(source: Source, run: Callable[[Source], Outcome] | None = None) -> Outcome:
    """`run` stands in for the whole pipeline."""
    try:
        return (run or _whole_file)(source)
    except Fault as fault:
        return Outcome(source.file, Status.BAD_INPUT, [source.diagnose(fault)])
    except BadInput as error:
        return Outcome(source.file, Status.BAD_INPUT, list(error.diagnostics))
    except Exception as error:
        return crashed(source.file, error)


def _whole_file(source: Source, pages: Pages = Pages.ALL) -> Outcome:
    # Imported here, so that a build in which nothing changed never pays for SymPy.
    from mechsolve.pipeline.run import run
    from mechsolve.spec.variants import read_ranges

    complaints: list[Diagnostic] = []
    for read in (read_notes, read_ranges):
        try:
            read(source)
        except BadInput as error:
            complaints += error.diagnostics
    if not complaints:
        return run(source, pages)
    rest = check_source(source, partial(run, pages=Pages.NONE))
    found = sorted({*complaints, *rest.diagnostics}, key=lambda one: (one.line, one.message))
    return Outcome(source.file, max(Status.BAD_INPUT, rest.status), found)


def crashed(file: Path, error: Exception) -> Outcome:
    """An error in mechsolve itself. It must not hide the other files' results."""
    from mechsolve.document.steps import FalseStep
    from mechsolve.pipeline.run import misprinted

    if isinstance(error, FalseStep):
        return misprinted(file, error)
    return Outcome(file, Status.INTERNAL_ERROR, [Diagnostic(file, 1, internal(error), REPORT_IT)])


def internal(error: Exception) -> str:
    """The message for an error in mechsolve itself, with the place in its code."""
    if os.environ.get(DEBUG):
        raise error
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if Path(frame.filename).is_relative_to(_PACKAGE)]
    place = f", at {Path(own[-1].filename).name}:{own[-1].lineno}" if own else ""
    return f"internal error in mechsolve ({type(error).__name__}: {error}{place})"

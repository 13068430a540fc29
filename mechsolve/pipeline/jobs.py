"""One problem's share of a command, as plain data that a worker can return and a cache can keep."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from mechsolve.model.faults import Fault
from mechsolve.pipeline.check import check_quickly, check_source, crashed
from mechsolve.pipeline.course import working_of
from mechsolve.pipeline.names import composed
from mechsolve.pipeline.outcome import Outcome, Status
from mechsolve.render.document import Rendered, TemplateFault, styled
from mechsolve.render.editions import with_notes
from mechsolve.spec.diagnostics import BadInput, Diagnostic
from mechsolve.spec.manual import Manual
from mechsolve.spec.notes import read_notes
from mechsolve.spec.source import Source, read_source


class Batch(NamedTuple):
    """Some of a problem's variants."""

    seed: int
    first: int
    last: int


class Job(NamedTuple):
    file: Path
    manual: Manual
    batch: Batch | None = None
    statement_only: bool = False  # for a folder that students may be given

    @property
    def seconds(self) -> float:
        """How long it may take."""
        count = self.batch.last - self.batch.first + 1 if self.batch else 1
        return self.manual.time_limit * count


@dataclass(frozen=True)
class Product:
    file: Path
    status: Status
    diagnostics: list[Diagnostic]
    results: dict[str, Any] = field(default_factory=dict)
    pages: list[Rendered] = field(default_factory=list)  # the solution, or each variant's
    rows: list[dict[str, Any]] = field(default_factory=list)  # each variant's values and answers
    read: dict[str, str] = field(default_factory=dict)  # a digest of each file that it came from
    equations: str = ""  # for a terminal
    files: dict[str, bytes] = field(default_factory=dict)  # what is exported

    @property
    def name(self) -> str:
        return self.file.stem


def digest(*parts: str | bytes) -> str:
    whole = hashlib.sha256()
    for part in parts:
        content = part if isinstance(part, bytes) else part.encode(errors="surrogateescape")
        whole.update(hashlib.sha256(content).digest())
    return whole.hexdigest()


def file_digest(file: Path) -> str:
    """Empty if the file cannot be read."""
    try:
        return digest(file.read_bytes()) if file.is_file() else ""
    except OSError:
        return ""


def label_number(name: str) -> int:
    """It does not depend on the problem's place, so reordering a manual renders nothing again."""
    return int(digest(composed(name))[:9], 16)


def checked(job: Job) -> Product:
    return guarded(job, lambda source: _plain(check_quickly(source)))


def described(job: Job) -> Product:
    """Checked, with its equations as text."""
    from mechsolve.render.exports.terminal import equations_text

    def describe(source: Source) -> Product:
        outcome = check_quickly(source)
        text = equations_text(outcome.equations()) if outcome.equations else ""
        return replace(_plain(outcome), equations=text)

    return guarded(job, describe)


def rendered(job: Job) -> Product:
    def render(source: Source) -> Product:
        outcome = check_source(source)
        if outcome.status or outcome.render is None:
            return _plain(outcome)
        pages = outcome.render(label_number(outcome.name))
        notes = read_notes(source, [section.name for section in pages.sections])
        return replace(_plain(outcome), pages=[with_notes(pages, notes)])

    return guarded(job, render)


def guarded(job: Job, work: Callable[[Source], Product]) -> Product:
    """In the course's style, with whatever goes wrong as a diagnostic."""
    file, manual = job.file, job.manual
    try:
        source = replace(read_source(file), working=working_of(manual, file))
        with styled(manual.templates, manual.derivatives == "primes"):
            product = work(source)
    except Fault as fault:
        return refused(file, source.diagnose(fault))
    except BadInput as error:
        return refused(file, *error.diagnostics)
    except TemplateFault as fault:
        return refused(file, template_diagnostic(fault))
    except Exception as error:
        return _plain(crashed(file, error))
    read = {name: digest(content) if content else "" for name, content in source.read.items()}
    return replace(_without_answers(product) if job.statement_only else product, read=read)


def _without_answers(product: Product) -> Product:
    """The statements, and a count of the checks."""
    checks = [{k: c[k] for k in ("level", "passed")} for c in product.results.get("checks", [])]
    pages = [replace(page, key="").brief() for page in product.pages]
    return replace(product, results={"checks": checks}, pages=pages, rows=[])


def template_diagnostic(fault: TemplateFault) -> Diagnostic:
    hint = "correct the template, or remove it to use the default"
    return Diagnostic(fault.file, fault.line, f"the template fails: {fault.message}", hint)


def died(job: Job, too_slow: bool) -> Product:
    if too_slow:
        message = f"the problem takes longer than its limit of {job.manual.time_limit:g} s"
        hint = "shorten its simulation, or raise `time_limit` in manual.toml"
        return refused(job.file, Diagnostic(job.file, 1, message, hint))
    message = "the process that was solving this problem was killed"
    hint = "it may have run out of memory; if not, the fault is mechsolve's: please report it"
    return Product(job.file, Status.INTERNAL_ERROR, [Diagnostic(job.file, 1, message, hint)])


def refused(file: Path, *diagnostics: Diagnostic) -> Product:
    return Product(file, Status.BAD_INPUT, list(diagnostics))


def _plain(outcome: Outcome) -> Product:
    return Product(outcome.file, outcome.status, outcome.diagnostics, outcome.results)

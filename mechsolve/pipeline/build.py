"""Builds the output folder: each problem, then the documents, and all of it or none."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Protocol

from mechsolve.pipeline.cache import Cache
from mechsolve.pipeline.course import Course
from mechsolve.pipeline.documents import Binder
from mechsolve.pipeline.jobs import Job, Product, died, digest, rendered, template_diagnostic
from mechsolve.pipeline.outcome import Status
from mechsolve.pipeline.output import Output, Record, opened
from mechsolve.pipeline.variants import answers_csv, batches, varied
from mechsolve.pipeline.workers import in_parallel
from mechsolve.render.document import TemplateFault, styled, unused_templates
from mechsolve.render.pdflatex import TexError, engine_version, install_hint
from mechsolve.spec.diagnostics import BadInput, Diagnostic
from mechsolve.spec.source import read_source


@dataclass(frozen=True)
class Request:
    out: Path
    pdf: bool = True
    editions: Sequence[str] = ()  # empty for those of manual.toml
    separate: bool = False
    variants: int = 0
    seed: int = 1
    keep_going: bool = False


class Reporter(Protocol):
    def stage(self, name: str, steps: int) -> None: ...
    def step(self, line: str) -> None: ...
    def complain(self, diagnostics: Iterable[Diagnostic]) -> None: ...
    def say(self, text: str) -> None: ...
    def warn(self, text: str) -> None: ...


@dataclass
class Summary:
    products: dict[Path, Product] = field(default_factory=dict)
    status: Status = Status.PUBLISHED  # of what is no one problem's fault
    written: list[Path] = field(default_factory=list)  # empty if the output is as it was
    removed: list[str] = field(default_factory=list)

    @property
    def exit_status(self) -> Status:
        return max([self.status, *(product.status for product in self.products.values())])

    @property
    def failed(self) -> list[Path]:
        return [file for file, product in self.products.items() if product.status]


def build(course: Course, request: Request, reporter: Reporter) -> Summary:
    """Raises BadInput if a file is in the way or open, and OSError if none can be written."""
    private = course.folder if course.is_for_students(request.editions) else None
    with opened(request.out, reporter.say, reporter.warn, private) as output:
        return _Build(course, request, reporter, output).run()


def work(job: Job) -> Product:
    return varied(job) if job.batch else rendered(job)


class _Build:
    def __init__(self, course: Course, request: Request, reporter: Reporter, output: Output):
        self.course, self.request, self.reporter, self.output = course, request, reporter, output
        self.cache = Cache(output.cache, course.manual)
        self.editions = list(request.editions or course.manual.editions)
        self.summary = Summary()
        self.variants: dict[Path, list[Product]] = {}

    def run(self) -> Summary:
        if templates := self.course.manual.templates:
            for file in unused_templates(templates):
                self.reporter.warn(f"{file} is not used, since no default template has its name")
        jobs = [
            Job(file, self.course.manual, None, self.output.public) for file in self.course.numbers
        ]
        self.summary.products = {p.file: p for p in self._solve("Solving", jobs)}
        if self.request.variants and self._may_publish():
            self._vary()
        while self._may_publish():
            binder = self._bind()
            if binder and self._typeset(binder):
                self._commit(binder)
                return self.summary
        names = "".join(f"\n  {file.name}" for file in self.summary.failed)
        reason = f"the last build failed in{names}" if names else "the last build failed"
        self.output.mark_stale(reason)
        return self.summary

    def _may_publish(self) -> bool:
        failed, products = self.summary.failed, self.summary.products
        allowed = not failed or (self.request.keep_going and len(failed) < len(products))
        return allowed and not self.summary.status

    def _solve(self, stage: str, jobs: list[Job]) -> list[Product]:
        found = [self.cache.load(job) for job in jobs]
        missing = [job for job, product in zip(jobs, found, strict=True) if product is None]
        fresh, products = in_parallel(work, missing, died), []
        self.reporter.stage(stage, len(jobs))
        for job, known in zip(jobs, found, strict=True):
            products.append(product := known or next(fresh))
            if known is None:
                self.cache.store(job, product)
            word = "FAILED" if product.status else "unchanged" if known else "verified"
            part = f", variants {job.batch.first} to {job.batch.last}" if job.batch else ""
            self.reporter.complain(product.diagnostics)
            self.reporter.step(f"{word:9} {product.name}{part}")
        return products + list(fresh)

    def _vary(self) -> None:
        request, manual = self.request, self.course.manual
        files = [file for file in self._published() if read_source(file).data.get("variants")]
        if not files and not self.summary.failed:
            hint = 'add one, such as m = { from = "1 kg", to = "3 kg" } under [variants]'
            message = "no problem has a [variants] table, so every sheet would be the same"
            raise BadInput(Diagnostic(next(iter(self.summary.products)), 1, message, hint))
        own = batches(request.variants, request.seed)
        jobs = [Job(file, manual, batch, self.output.public) for file in files for batch in own]
        for product in self._solve("Varying", jobs):
            self.variants.setdefault(product.file, []).append(product)
            if product.status:
                self._fail(product.file, product.status)

    def _fail(self, file: Path, status: Status) -> None:
        self.summary.products[file] = replace(self.summary.products[file], status=status)

    def _published(self) -> dict[Path, Product]:
        return {file: p for file, p in self.summary.products.items() if not p.status}

    def _bind(self) -> Binder | None:
        course, request, published = self.course, self.request, self._published()
        manual, numbers = course.manual, course.numbers
        stamps = [f"{numbers[file]} {self.cache.stamp(p)}" for file, p in published.items()]
        missing = [numbers[file] for file in self.summary.failed]
        cover = repr((manual.title, manual.course, manual.author, manual.paper))
        sources = digest(*stamps, *missing, cover, *(chapter.title for chapter in course.chapters))
        binder = Binder(course, self.output, sources, missing)
        self.output.made.clear()
        try:
            with styled(manual.templates, primes=False):
                binder.editions(published, self.editions, request.separate)
                if request.variants:
                    self._bind_variants(binder)
        except TemplateFault as fault:
            self.reporter.complain([template_diagnostic(fault)])
            self.summary.status = Status.BAD_INPUT
            return None
        return binder

    def _bind_variants(self, binder: Binder) -> None:
        count, published = self.request.variants, self._published()
        parts = {file: self.variants.get(file, [product]) for file, product in published.items()}
        pages = {file: [page for p in own for page in p.pages] for file, own in parts.items()}
        binder.variants(pages, count, self.request.separate)
        if not self.output.public:
            self.output.write("variants.csv", answers_csv(parts.values(), count), binder.sources)

    def _typeset(self, binder: Binder) -> bool:
        if not self.request.pdf or engine_version() is None:
            return True
        self.reporter.stage("Typesetting", len(binder.wanted))
        failures = binder.typeset(lambda stem, word: self.reporter.step(f"{word:9} {stem}.tex"))
        files = {number: file for file, number in self.course.numbers.items()}
        for stem, error in failures:
            file = files.get(error.problem or "")
            if file is None or not self.summary.products[file].status:
                self.reporter.complain([tex_diagnostic(self.output, stem, error, file)])
            if file is None:
                self.summary.status = Status.TEX_FAILED
            else:
                self._fail(file, Status.TEX_FAILED)
        for leftover in self.output.stage.rglob("*.aux") if failures else ():
            leftover.unlink()
        return not failures

    def _commit(self, binder: Binder) -> None:
        request, summary = self.request, self.summary
        current = {binder.sources, *map(self.cache.stamp, self._published().values())}

        def is_current(name: str, record: Record) -> bool:
            redrawn = request.variants and name.startswith(("variants-", "_plots/"))
            if redrawn and name.endswith(".pdf") and record.recipe:
                source = name.removesuffix(".pdf") + ".tex"
                return self.output.made.get(source, "") == self.output.earlier.get(source)
            return record.sources in current and not redrawn

        summary.removed = self.output.commit(is_current, whole=True)
        ending = ".pdf" if request.pdf and engine_version() else ".tex"
        names = [stem + ending for stem in binder.wanted if "/" not in stem]
        if "variants.csv" in self.output.made:
            names.append("variants.csv")
        summary.written = [request.out / name for name in names]
        if request.pdf and engine_version() is None:
            message = "pdflatex was not found, so this was written but not typeset"
            hint = f"install TeX with: {install_hint()}"
            self.reporter.complain([Diagnostic(summary.written[0], 1, message, hint)])
            summary.status = Status.TEX_FAILED


def tex_diagnostic(output: Output, stem: str, error: TexError, file: Path | None) -> Diagnostic:
    """Points at the problem's own words, the only part of it that TeX can stumble on."""
    log = output.state / "failed.log"
    log.write_text(error.log, "utf-8")
    if file is None:
        hint = "check manual.toml and the course's templates"
        if "not found" in error.cause:
            hint = f"a LaTeX package may be missing; install them with: {install_hint()}"
        message = f"TeX failed: {error.cause}"
        return Diagnostic(output.folder / f"{stem}.tex", 1, message, f"{hint}; the log is {log}")
    hint = f"check the mathematics between $...$, and the course's templates; the log is {log}"
    message = f"TeX failed in problem {error.problem}: {error.cause}"
    return Diagnostic(file, read_source(file).line_of_words(error.cause), message, hint)

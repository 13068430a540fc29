"""Rebuilds on save: the saved problem at once and by itself, then the course in the background."""

import subprocess
import sys
import time
from collections.abc import Iterable, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Protocol

from mechsolve.pipeline.build import Reporter, tex_diagnostic
from mechsolve.pipeline.cache import Cache
from mechsolve.pipeline.course import Course, read_course
from mechsolve.pipeline.documents import Binder
from mechsolve.pipeline.generated import SET_ASIDE
from mechsolve.pipeline.jobs import Job, Product, died, rendered, template_diagnostic
from mechsolve.pipeline.output import (
    Output,
    cache_folder,
    cannot_write,
    holds_handouts_alone,
    opened,
)
from mechsolve.pipeline.workers import in_parallel
from mechsolve.render import programs
from mechsolve.render.document import TemplateFault, forget_templates, styled
from mechsolve.render.pdflatex import engine_version
from mechsolve.spec.diagnostics import BadInput

POLL = 0.1  # seconds
Times = dict[Path, tuple[int, int]]


class Screen(Reporter, Protocol):
    def start_afresh(self) -> None: ...


def _rendered_afresh(job: Job) -> Product:
    """One worker makes every preview, so it must not keep the course's templates."""
    forget_templates()
    return rendered(job)


class Watcher:
    def __init__(
        self, paths: Sequence[Path], out: Path, screen: Screen, editions: Sequence[str] = ()
    ) -> None:
        self.paths, self.out, self.screen, self.editions = paths, out, screen, editions
        if not editions and holds_handouts_alone(out):
            # Students may have this folder, and each save would put a solution into it.
            self.editions = ["handout"]
            screen.say(f"{out} holds handouts alone, and stays so unless you give --edition.")
        self.folders: set[Path] = set()  # whose files are watched
        self.needs: dict[Path, Path] = {}  # each file that a problem names, and that problem
        self.references: dict[Path, bytes] = {}  # each preview's last .aux, which saves a pass
        self.seen: Times = {}
        self.shown: Path | None = None
        self.background: subprocess.Popen[bytes] | None = None
        self._running = ExitStack()  # closing it ends the background build

    def run(self) -> None:
        """Until Ctrl-C."""
        try:
            with suppress(KeyboardInterrupt):
                while True:
                    self.poll()
                    time.sleep(POLL)
        finally:
            self.stop_background()

    def poll(self) -> None:
        if self.background and (status := self.background.poll()) is not None:
            self.stop_background()
            self._note_needs()
            self.screen.say("The build failed." if status else f"Built {self.out}.")
        if not self.folders or self._times() != self.seen:
            self.stop_background()
            self.screen.start_afresh()
            try:
                self._rebuild()
            except BadInput as error:
                self.screen.complain(error.diagnostics)
            except BrokenPipeError:
                raise
            except OSError as error:
                self.screen.warn(cannot_write(error))

    def _rebuild(self) -> None:
        earlier, self.seen = self.seen, self._settled()
        course = read_course(self.paths)
        self.folders = self._folders(course)
        self.seen = self._times() | self.seen
        changed = (file for file, times in self.seen.items() if times != earlier.get(file))
        saved = {self.needs.get(file, file) for file in changed} & course.numbers.keys()
        # After a change to a template or to the settings, the same problem is shown again.
        problems = saved or course.numbers.keys() & {self.shown} or course.numbers.keys()
        self.shown = max(problems, key=lambda file: (self.seen.get(file, (0, 0)), file))
        if self.preview(course, self.shown):
            command = [sys.executable, "-m", "mechsolve", "build", f"--out={self.out}"]
            command += [f"--edition={edition}" for edition in self.editions]
            self.background = self._running.enter_context(
                programs.started([*command, "--", *self.paths], stdout=subprocess.DEVNULL)
            )

    def _folders(self, course: Course) -> set[Path]:
        """With those in which a new problem, manual.toml or a template could appear."""
        folders = {*(self.paths or [Path(), Path("problems")])}
        folders |= {file.parent for file in course.numbers}
        if source := course.manual.source:
            templates = source.file.parent / "templates"
            folders |= {templates.parent, templates, *filter(Path.is_dir, templates.rglob("*"))}
        return folders

    def _settled(self) -> Times:
        """An editor may save in several steps."""
        earlier, times = None, self._times()
        while times != earlier:
            time.sleep(POLL / 4)
            earlier, times = times, self._times()
        return times

    def _times(self) -> Times:
        files, times = list(self.needs), {}
        for folder in self.folders:
            with suppress(OSError):
                files += filter(self._may_matter, folder.iterdir())
        for file in files:
            with suppress(OSError):
                found = file.stat()
                times[file] = (0, 0) if file.is_dir() else (found.st_mtime_ns, found.st_size)
        return times

    def _may_matter(self, file: Path) -> bool:
        """Not an editor's backup, the output, or a log that this command is writing."""
        if file.name.startswith((".", "#")) or file.name.endswith("~"):
            return False
        if file.is_dir():
            return file.name != SET_ASIDE and file.absolute() != self.out.absolute()
        return file.suffix.lower() == ".toml" or "templates" in file.parts

    def _note_needs(self) -> None:
        with suppress(BadInput):
            course = read_course(self.paths)
            public = course.is_for_students(self.editions)
            cache = Cache(cache_folder(self.out, public), course.manual)
            for file in course.numbers:
                self._follow(file, cache.files_read(Job(file, course.manual, None, public)))

    def _follow(self, problem: Path, names: Iterable[str]) -> None:
        self.needs |= {problem.parent / name: problem for name in names}
        self.seen = {f: t for f, t in self._times().items() if f in self.needs} | self.seen

    def stop_background(self) -> None:
        """A build may be killed at any moment; its TeX runs go with it."""
        self._running.close()
        self.background = None

    def preview(self, course: Course, file: Path) -> bool:
        """Whether the problem passed."""
        start, public = time.monotonic(), course.is_for_students(self.editions)
        job = Job(file, course.manual, None, public)
        forget_templates()
        private = course.folder if public else None
        with opened(self.out, self.screen.say, self.screen.warn, private) as output:
            cache = Cache(output.cache, course.manual)
            # Never from the cache, so that all is imported before the first save.
            (product,) = in_parallel(_rendered_afresh, [job], died)
            self._follow(file, product.read)
            self.screen.complain(product.diagnostics)
            cache.store(job, product)
            try:
                stamp = cache.stamp(product)
                passed = not product.status and self._show(course, product, output, stamp)
            except BadInput as error:
                # The preview is open or in the way, but the course can still be built.
                self.screen.complain(error.diagnostics)
                return True
            if not passed:
                output.mark_stale(f"{file.name} has changed, and fails")
        took = time.monotonic() - start
        self.screen.say(
            f"preview   {file.stem} ({took:.1f} s)" if passed else f"FAILED    {file.stem}"
        )
        return passed

    def _show(self, course: Course, product: Product, output: Output, stamp: str) -> bool:
        binder, references = Binder(course, output, stamp), output.stage / "preview.aux"
        try:
            with styled(course.manual.templates, primes=False):
                binder.preview(product)
        except TemplateFault as fault:
            self.screen.complain([template_diagnostic(fault)])
            return False
        if earlier := self.references.pop(product.file, None):
            references.write_bytes(earlier)
        for stem, error in binder.typeset(lambda *_: None) if engine_version() else ():
            self.screen.complain([tex_diagnostic(output, stem, error, product.file)])
            return False
        if references.exists():
            self.references[product.file] = references.read_bytes()
        output.commit(lambda name, _: not name.startswith(("preview.", "_plots/preview/")))
        return True

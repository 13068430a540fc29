"""Lays the published problems out as .tex files, and has TeX set those that have changed."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from mechsolve.pipeline.course import Course
from mechsolve.pipeline.generated import plots_named
from mechsolve.pipeline.jobs import Product, digest
from mechsolve.pipeline.output import Output
from mechsolve.pipeline.workers import cores
from mechsolve.render.document import Rendered
from mechsolve.render.editions import Chapter, Cover, Problem, Words, edition_tex, variants_tex
from mechsolve.render.pdflatex import TexError, engine_version, typeset
from mechsolve.spec.manual import Manual

# Each edition's file in the output folder, and in a problem's own.
STEMS = {"solutions": ("manual", "solution"), "handout": ("handout",) * 2, "key": ("key",) * 2}
_PLAIN_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]*")


def cover_of(manual: Manual) -> Cover:
    title, course, author = map(Words.of, (manual.title, manual.course, manual.author))
    return Cover(title, course, author, manual.paper)


@dataclass
class Binder:
    """Writes the documents of one build into the output's stage."""

    course: Course
    output: Output
    sources: str
    missing: Sequence[str] = ()
    wanted: dict[str, str] = field(default_factory=dict)  # each document to set, with its recipe

    def problem(self, page: Rendered, number: str, folder: str = "") -> Problem:
        return Problem(
            number, page.title, page.bookmark, folder, page.sections, page.key, page.is_short
        )

    def editions(self, products: Mapping[Path, Product], names: Sequence[str], each: bool) -> None:
        numbers, cover = self.course.numbers, cover_of(self.course.manual)
        problems = {}
        plots: dict[str, bytes] = {}
        for file, product in products.items():
            (page,), number = product.pages, numbers[file]
            own = set(names if each else ())
            if not self.output.public:
                own.add("solutions")
                results = json.dumps(product.results, indent=2, ensure_ascii=False) + "\n"
                self.output.write(f"{product.name}/results.json", results, self.sources)
            alone = [Chapter(0, Words.of(""), [self.problem(page, number)])]
            for edition in sorted(own):
                whole, stem = STEMS[edition]
                tex = edition_tex(whole, cover, alone, alone=True)
                self.add(f"{product.name}/{stem}", tex, page.plots, each and edition in names)
            # A name that TeX could misread never reaches it.
            plain = _PLAIN_NAME.fullmatch(product.name)
            folder = f"{product.name}/" if plain else f"_plots/{page.number}/"
            problems[file] = self.problem(page, number, folder)
            plots |= {folder + name: plot for name, plot in page.plots.items()}
        chapters = [
            Chapter(index, Words.of(chapter.title), shown)
            for index, chapter in enumerate(self.course.chapters, 1)
            if (shown := [problems[file] for file in chapter.files if file in problems])
        ]
        for whole, _ in (STEMS[edition] for edition in names):
            self.add(whole, edition_tex(whole, cover, chapters, self.missing), plots)

    def variants(self, pages: Mapping[Path, Sequence[Rendered]], count: int, each: bool) -> None:
        """A problem with one page has no ranges, and is the same on every sheet."""
        numbers, cover = self.course.numbers, cover_of(self.course.manual)
        sheets: dict[int, list[Problem]] = {}
        plots: dict[str, bytes] = {}
        for variant in range(1, count + 1):
            for file, own in pages.items():
                index = (variant - 1) % len(own)
                folder = f"_plots/{own[index].number}-{index + 1}/"
                plots |= {folder + name: plot for name, plot in own[index].plots.items()}
                problem = self.problem(own[index], numbers[file], folder)
                sheets.setdefault(variant, []).append(problem)
        for edition in ("handout",) if self.output.public else ("handout", "key"):
            tex = variants_tex(edition, cover, sheets, self.missing)
            self.add(f"variants-{edition}", tex, plots)
        for variant, sheet in sheets.items() if each else ():
            tex = variants_tex("handout", cover, {variant: sheet}, self.missing)
            self.add(f"variants-sheets/{variant:0{len(str(count))}}", tex, plots)

    def preview(self, product: Product) -> None:
        (page,), folder = product.pages, "_plots/preview/"
        problem = self.problem(page, self.course.numbers[product.file], folder)
        cover, alone = cover_of(self.course.manual), [Chapter(0, Words.of(""), [problem])]
        plots = {folder + name: plot for name, plot in page.plots.items()}
        edition = "handout" if self.output.public else "manual"
        self.add("preview", edition_tex(edition, cover, alone, alone=True), plots)

    def add(self, stem: str, tex: str, plots: Mapping[str, bytes], wanted: bool = True) -> None:
        """Beside the document go just those plots and course files that it names."""
        folder, parts = PurePosixPath(stem).parent, [tex]
        self.output.write(f"{stem}.tex", tex, self.sources)
        used = plots_named(tex)
        files = {name: plot for name, plot in plots.items() if name in used} | self._assets(tex)
        for name, content in files.items():
            if (place := str(folder / name)) not in self.output.made:
                self.output.write(place, content, self.sources)
            parts.append(self.output.made[place].digest)
        if wanted:
            self.wanted[stem] = digest(*parts)

    def _assets(self, tex: str) -> dict[str, bytes]:
        """Such as a logo in the course's templates folder."""
        folder = self.course.manual.templates
        files = [f for f in sorted(folder.iterdir()) if f.is_file()] if folder else []
        return {file.name: file.read_bytes() for file in files if f"{{{file.name}}}" in tex}

    def typeset(self, finished: Callable[[str, str], None]) -> list[tuple[str, TexError]]:
        """On every core, the longest first. Returns the documents that failed."""
        stems = sorted(self.wanted, key=lambda stem: -self._source(stem).stat().st_size)
        failures = []
        with ThreadPoolExecutor(cores()) as pool:
            for stem, error in zip(stems, pool.map(self._set, stems), strict=True):
                failures += [(stem, error)] if error else []
                kept = not (self.output.stage / f"{stem}.pdf").exists()
                finished(stem, "FAILED" if error else "unchanged" if kept else "typeset")
        return failures

    def _source(self, stem: str) -> Path:
        return self.output.stage / f"{stem}.tex"

    def _set(self, stem: str) -> TexError | None:
        names = [f"{stem}.pdf"] + ([f"{stem}.log"] if "/" not in stem else [])
        recipe = digest(self.wanted[stem], engine_version() or "")
        if not self.output.keep(names, self.sources, recipe):
            try:
                typeset(self._source(stem))
            except TexError as error:
                return error
            for name in names:
                self.output.add(name, self.sources, recipe)
        return None

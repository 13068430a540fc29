"""Keeps each published problem under a digest of all that it was made from.

An entry is a zip file of JSON and plots: data only, with a checksum on every part.
"""

import json
import zipfile
import zlib
from dataclasses import asdict
from functools import cache
from importlib import metadata
from pathlib import Path

from mechsolve.pipeline.course import working_of
from mechsolve.pipeline.jobs import Job, Product, digest, file_digest
from mechsolve.pipeline.outcome import Status
from mechsolve.render.document import Rendered, Section
from mechsolve.shipped import shipped
from mechsolve.spec.diagnostics import Diagnostic
from mechsolve.spec.manual import Manual

_LIBRARIES = ("sympy", "numpy", "scipy", "matplotlib", "pint", "shapely")
_DAMAGE = (
    OSError,
    EOFError,
    LookupError,
    TypeError,
    ValueError,
    RuntimeError,
    AttributeError,
    zipfile.BadZipFile,
    zlib.error,
)


def folder_digest(folder: Path | None, pattern: str = "*") -> str:
    files = sorted(folder.rglob(pattern)) if folder else []
    return digest(*(f"{f.relative_to(folder or '').as_posix()} {file_digest(f)}" for f in files))


@cache
def _program_digest() -> str:
    """The code itself, since a checkout changes while its version stays."""
    code = folder_digest(Path(__file__).resolve().parent.parent, "*.py")
    return digest(code, folder_digest(shipped("templates")), *map(metadata.version, _LIBRARIES))


class Cache:
    def __init__(self, folder: Path, manual: Manual) -> None:
        self.folder, self.manual = folder, manual
        self.style = digest(_program_digest(), folder_digest(manual.templates), manual.derivatives)

    def stamp(self, product: Product) -> str:
        """Changes with anything that could change the problem's pages."""
        working = working_of(self.manual, product.file)
        return digest(self.style, json.dumps(product.read, sort_keys=True), repr(working))

    def _file(self, job: Job) -> Path:
        """A problem's new entry replaces its old one, so the cache does not grow with edits."""
        place = f"{job.file.name} {job.batch.first if job.batch else 0} {job.statement_only}"
        return self.folder / f"{digest(place)[:20]}.zip"

    def _key(self, job: Job) -> str:
        working = working_of(job.manual, job.file)
        return digest(self.style, job.file.name, repr(job.batch), repr(working))

    def load(self, job: Job) -> Product | None:
        """None if there is no entry, or it is damaged or out of date."""
        try:
            with zipfile.ZipFile(self._file(job)) as archive:
                entry = json.loads(archive.read("entry.json"))
                read = {name: file_digest(job.file.parent / name) for name in entry["read"]}
                if entry["key"] != self._key(job) or read != entry["read"] or not read:
                    return None
                pages = [_page(archive, k, page) for k, page in enumerate(entry["pages"])]
            warnings = [
                Diagnostic(**found | {"file": job.file.parent / found["file"]})
                for found in entry["diagnostics"]
            ]
            parts = entry["results"], pages, entry["rows"], read
            return Product(job.file, Status.PUBLISHED, warnings, *parts)
        except _DAMAGE:
            return None

    def files_read(self, job: Job) -> list[str]:
        """Those that the problem named when it last passed."""
        try:
            with zipfile.ZipFile(self._file(job)) as archive:
                return list(json.loads(archive.read("entry.json"))["read"])
        except _DAMAGE:
            return []

    def store(self, job: Job, product: Product) -> None:
        if product.status:
            return
        entry = {
            "key": self._key(job),
            "read": product.read,
            "results": product.results,
            "rows": product.rows,
            "pages": [asdict(page) | {"plots": list(page.plots)} for page in product.pages],
            "diagnostics": [
                asdict(found) | {"file": _from_folder(found.file, job.file.parent)}
                for found in product.diagnostics
            ],
        }
        if job.statement_only and product.diagnostics:
            # A warning may quote a result, so the problem is solved, and warned of, each time.
            entry |= {"key": "", "diagnostics": []}
        parts = {"entry.json": json.dumps(entry).encode()}
        for index, page in enumerate(product.pages):
            parts |= {f"{index}/{name}": plot for name, plot in page.plots.items()}
        self.folder.mkdir(parents=True, exist_ok=True)
        with zipfile.ZipFile(self._file(job), "w") as archive:
            for name, content in parts.items():
                archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)


def _from_folder(file: Path, folder: Path) -> str:
    return str(file.relative_to(folder) if file.is_relative_to(folder) else file.absolute())


def _page(archive: zipfile.ZipFile, index: int, page: dict) -> Rendered:
    plots = {Path(name).name: archive.read(f"{index}/{name}") for name in page["plots"]}
    sections = [Section(*section) for section in page["sections"]]
    heading = page["number"], page["title"], page["bookmark"]
    return Rendered(*heading, sections, page["key"], plots, page["is_short"])

"""Writes a problem's figures, simulation and state equations as files of their own."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path

from mechsolve.model.faults import Fault
from mechsolve.pipeline.build import Reporter, tex_diagnostic
from mechsolve.pipeline.cache import Cache
from mechsolve.pipeline.check import check_source
from mechsolve.pipeline.course import Course
from mechsolve.pipeline.documents import cover_of
from mechsolve.pipeline.jobs import Job, Product, died, guarded, label_number
from mechsolve.pipeline.outcome import Outcome, Status
from mechsolve.pipeline.output import Output, opened
from mechsolve.pipeline.workers import cores, in_parallel
from mechsolve.render.document import document
from mechsolve.render.exports import figures
from mechsolve.render.pdflatex import TexError, engine_version, install_hint, typeset
from mechsolve.spec.diagnostics import BadInput, Diagnostic
from mechsolve.spec.source import Source

TYPESET = ("pdf", "svg", "png")
_ENDINGS = {"python": "py", "matlab": "m"}
_POPPLER = "install Poppler: poppler-utils on Debian and Ubuntu, poppler with Homebrew or conda"


def export(course: Course, forms: Sequence[str], out: Path, reporter: Reporter) -> Status:
    if lacking := _missing_program(forms, out):
        reporter.complain([lacking])
        return Status.TEX_FAILED
    status = Status.PUBLISHED
    jobs = [Job(file, course.manual) for file in course.numbers]
    for product in in_parallel(partial(_exported, forms), jobs, died):
        reporter.complain(product.diagnostics)
        status = max(status, product.status)
        if product.files:
            with opened(out / product.name, reporter.say, reporter.warn) as output:
                stamp = Cache(output.state, course.manual).stamp(product)
                status = max(status, _write(output, product, forms, stamp, reporter))
    return status


def _missing_program(forms: Sequence[str], out: Path) -> Diagnostic | None:
    if set(forms) & set(TYPESET) and engine_version() is None:
        return Diagnostic(out, 1, "pdflatex was not found", f"install TeX with: {install_hint()}")
    if set(forms) & {"svg", "png"} and not figures.can_convert():
        return Diagnostic(out, 1, "SVG and PNG need pdftocairo, which was not found", _POPPLER)
    return None


def _exported(forms: Sequence[str], job: Job) -> Product:
    def work(source: Source) -> Product:
        outcome = check_source(source)
        product = Product(job.file, outcome.status, outcome.diagnostics, outcome.results)
        if outcome.status:
            return product
        product.files.update(_figures(outcome, forms, job))
        for form in (form for form in forms if form not in ("tikz", *TYPESET)):
            try:
                product.files.update(
                    _simulation(outcome, form)
                    if form in ("csv", "gif")
                    else _function(outcome, form)
                )
            except Fault as fault:
                product.diagnostics.append(source.diagnose(fault))
                product = replace(product, status=Status.BAD_INPUT)
        return product

    return guarded(job, work)


def _figures(outcome: Outcome, forms: Sequence[str], job: Job) -> dict[str, bytes]:
    if outcome.render is None or not set(forms) & {"tikz", *TYPESET}:
        return {}
    rendered = outcome.render(label_number(outcome.name))
    pictures = figures.pictures(rendered)
    texts: dict[str, str] = {}
    if "tikz" in forms:
        texts |= {f"{name}.tikz": f"{tikz}\n" for name, tikz in pictures.items()}
        texts["figure-styles.tex"] = document("exports/figure-styles")
    if not set(forms) & set(TYPESET):
        return {name: text.encode() for name, text in texts.items()}
    for name, tikz in pictures.items():
        texts[f"{name}.tex"] = document("exports/figure", cover=cover_of(job.manual), picture=tikz)
    return {name: text.encode() for name, text in texts.items()} | rendered.plots


def _simulation(outcome: Outcome, form: str) -> dict[str, bytes]:
    from mechsolve.render.exports.motion import motion_csv
    from mechsolve.render.plots.gif import as_gif

    motion = outcome.motion() if outcome.motion else None
    if motion is None:
        hint = "add [simulation] with a `duration`, and give every parameter a value"
        raise Fault(f"there is no simulation to export as {form.upper()}", hint)
    if form == "csv":
        return {"simulation.csv": motion_csv(motion)}
    return {"simulation.gif": as_gif(motion.animation())}


def _function(outcome: Outcome, language: str) -> dict[str, bytes]:
    from mechsolve.render.exports.functions import function_name, state_function

    equations = outcome.equations() if outcome.equations else None
    if equations is None or not equations.coordinates:
        hint = (
            "state equations need a coordinate that is free to move, and equations in closed form"
        )
        raise Fault("the problem has no state equations to export", hint)
    name = f"{function_name(outcome.name)}.{_ENDINGS[language]}"
    return {name: state_function(equations, language, outcome.name).encode()}


def _write(
    output: Output, product: Product, forms: Sequence[str], stamp: str, reporter: Reporter
) -> Status:
    """The figures' own .tex files and PDFs are kept only as far as they were asked for."""
    for name, content in product.files.items():
        (output.stage / name).write_bytes(content)
    sources = [f for f in output.stage.glob("*.tex") if f.name != "figure-styles.tex"]
    try:
        with ThreadPoolExecutor(cores()) as pool:
            list(pool.map(typeset, sources))
            for form in set(forms) & {"svg", "png"}:
                list(
                    pool.map(partial(figures.convert, form=form), list(output.stage.glob("*.pdf")))
                )
    except TexError as error:
        reporter.complain([tex_diagnostic(output, "figure", error, None)])
        return Status.TEX_FAILED
    endings = {f".{_ENDINGS.get(form, form)}" for form in forms}
    for file in sorted(output.stage.iterdir()):
        if file.suffix in endings or file.name == "figure-styles.tex":
            output.add(file.name, stamp)
    try:
        output.commit(lambda _, record: record.sources == stamp)
    except BadInput as error:
        reporter.complain(error.diagnostics)
        return Status.BAD_INPUT
    for name in output.made:
        reporter.say(f"wrote  {output.folder / name}")
    return Status.PUBLISHED

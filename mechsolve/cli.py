"""The `mechsolve` command. The stages are imported late, so that `--help` is quick."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NoReturn

import typer

from mechsolve import __version__

if TYPE_CHECKING:
    from mechsolve.pipeline.outcome import Outcome

app = typer.Typer(
    help="Turns TOML descriptions of mechanical systems into a verified solution manual.",
    epilog="Exit status: 0 all published; 1 a check failed; 2 bad input; 3 no TeX, or TeX failed.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
Paths = Annotated[list[Path], typer.Argument(metavar="PATH...", help="Problem files or folders.")]


def _show_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"mechsolve {__version__}")
        raise typer.Exit


@app.callback()
def main(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    pass


@app.command()
def build(
    paths: Paths,
    out: Annotated[Path, typer.Option(help="The folder to write to.")] = Path("build"),
    no_pdf: Annotated[bool, typer.Option("--no-pdf", help="Write the .tex files only.")] = False,
) -> None:
    """Derive, verify and simulate each problem, then typeset the manual."""
    from mechsolve.pipeline.build import build as build_manual
    from mechsolve.pipeline.outcome import Status
    from mechsolve.render.engine import TexError

    try:
        status = build_manual(_files(paths), out, not no_pdf, _report)
    except TexError as error:
        _stop(f"error: {error}", Status.TEX_FAILED)
    except OSError as error:
        message = f"{error.filename or out}: error: cannot write the output: {error.strerror}"
        _stop(f"{message}\n  hint: choose another folder with --out", Status.BAD_INPUT)
    if status != Status.PUBLISHED:
        _stop("The manual was not built; any earlier one is unchanged.", status)
    _say(f"Wrote {out / ('manual.tex' if no_pdf else 'manual.pdf')}", "bold")


@app.command()
def check(
    paths: Paths,
    as_json: Annotated[bool, typer.Option("--json", help="Print the results as JSON.")] = False,
) -> None:
    """Derive and verify each problem; draw and typeset nothing."""
    from mechsolve.pipeline.check import check_file

    results, status = {}, 0
    for file in _files(paths):
        outcome = check_file(file)
        _report(outcome, quiet=as_json)
        status = max(status, outcome.status)
        if outcome.results:
            results[outcome.name] = outcome.results
    if as_json:
        typer.echo(json.dumps(results, indent=2))
    raise typer.Exit(int(status))


def _files(paths: list[Path]) -> list[Path]:
    from mechsolve.pipeline.check import problem_files
    from mechsolve.pipeline.outcome import Status
    from mechsolve.spec.diagnostics import BadInput

    try:
        return problem_files(paths)
    except BadInput as error:
        _stop(str(error), Status.BAD_INPUT)


def _report(outcome: "Outcome", quiet: bool = False) -> None:
    for diagnostic in outcome.diagnostics:
        _say(str(diagnostic), "red" if diagnostic.severity == "error" else "yellow", error=True)
    if quiet:
        return
    if outcome.status:
        _say(f"FAILED    {outcome.name}", "red")
    else:
        _say(f"verified  {outcome.name} ({len(outcome.results['checks'])} checks)", "green")


def _say(text: str, style: str, error: bool = False) -> None:
    from rich.console import Console
    from rich.text import Text

    Console(stderr=error, soft_wrap=True).print(Text(text, style))


def _stop(message: str, status: int) -> NoReturn:
    _say(message, "red", error=True)
    raise typer.Exit(int(status))

"""The `mechsolve` command. The stages are imported late, so that `--help` is quick."""

import atexit
import gc
import os
from enum import StrEnum
from pathlib import Path
from types import ModuleType
from typing import Annotated

import typer

from mechsolve import __version__

app = typer.Typer(
    help="Turns TOML descriptions of mechanical systems into a verified solution manual.",
    epilog="Exit status: 0 all published; 1 a check failed; 2 bad input; 3 no TeX, or TeX failed; "
    "4 a fault in mechsolve itself.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["--help", "-h"]},
)
MOST_VARIANTS = 2000
Edition = StrEnum("Edition", "solutions handout key")
Form = StrEnum("Form", "tikz pdf svg png csv gif python matlab")
Paths = Annotated[
    list[Path] | None,
    typer.Argument(metavar="[PATH]...", help="Problem files or folders.  [default: problems]"),
]
Out = Annotated[Path, typer.Option(metavar="FOLDER", help="The folder to write to.")]
Editions = Annotated[
    list[Edition] | None,
    typer.Option(help="An edition to make, in place of manual.toml's. May be repeated."),
]


def _commands() -> ModuleType:
    # Each core has a process of its own, and the matrices are small: more threads only spin.
    for library in ("OPENBLAS", "OMP", "MKL"):
        os.environ.setdefault(f"{library}_NUM_THREADS", "1")
    # Imports and algebra make millions of objects and few cycles, so look for cycles rarely.
    gc.set_threshold(200_000, 20)
    atexit.register(gc.freeze)
    from mechsolve.cli import commands

    return commands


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
def init(folder: Annotated[Path, typer.Argument(help="Where the course goes.")] = Path()) -> None:
    """Start a course, with a first problem."""
    _commands().init(folder)


@app.command()
def new(
    problem: Annotated[str | None, typer.Argument(help="A problem of the library.")] = None,
    name: Annotated[Path | None, typer.Argument(help="The copy's name, or its path.")] = None,
) -> None:
    """List the library, or start a problem from one in it."""
    _commands().new(problem, name)


@app.command()
def check(
    paths: Paths = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the results as JSON.")] = False,
) -> None:
    """Verify each problem and print its equations."""
    _commands().check(paths or [], as_json)


@app.command()
def build(
    paths: Paths = None,
    out: Out = Path("build"),
    no_pdf: Annotated[bool, typer.Option("--no-pdf", help="Write the .tex files only.")] = False,
    edition: Editions = None,
    separate: Annotated[
        bool, typer.Option("--separate", help="Also make one PDF per problem and per variant.")
    ] = False,
    variants: Annotated[
        int | None,
        typer.Option(min=1, max=MOST_VARIANTS, metavar="N", help="Also make N different sheets."),
    ] = None,
    seed: Annotated[int, typer.Option(metavar="S", help="Picks the variants' numbers.")] = 1,
    keep_going: Annotated[
        bool, typer.Option("--keep-going", help="Publish the problems that pass, if others fail.")
    ] = False,
) -> None:
    """Verify each problem, then typeset the documents."""
    editions = list(dict.fromkeys(map(str, edition or [])))
    options = {"separate": separate, "variants": variants or 0, "keep_going": keep_going}
    _commands().build(paths or [], out=out, pdf=not no_pdf, editions=editions, seed=seed, **options)


@app.command()
def watch(paths: Paths = None, out: Out = Path("build"), edition: Editions = None) -> None:
    """Rebuild whenever a file is saved."""
    _commands().watch(paths or [], out, list(map(str, edition or [])))


@app.command()
def export(
    paths: Annotated[
        list[Path], typer.Argument(metavar="PATH...", help="Problem files or folders.")
    ],
    forms: Annotated[list[Form], typer.Option("--as", help="What to make. May be repeated.")],
    out: Out = Path("exports"),
) -> None:
    """Write figures, a simulation or state equations as files."""
    _commands().export(paths, list(dict.fromkeys(map(str, forms))), out)


@app.command()
def templates(
    names: Annotated[
        list[str] | None, typer.Argument(metavar="[NAME]...", help="Such as title-page.")
    ] = None,
) -> None:
    """Copy default templates into the course, to edit."""
    _commands().templates(names or [])


@app.command()
def schema(
    manual: Annotated[bool, typer.Option("--manual", help="That of manual.toml.")] = False,
) -> None:
    """Print the JSON Schema of problem files, for an editor."""
    _commands().schema(manual)

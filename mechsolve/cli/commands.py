"""What each command does with its arguments, and what it says."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import typer

from mechsolve.cli.terminal import Terminal, checks_passed
from mechsolve.pipeline import jobs, starter
from mechsolve.pipeline.build import Request, Summary
from mechsolve.pipeline.build import build as build_course
from mechsolve.pipeline.check import REPORT_IT, internal
from mechsolve.pipeline.course import Course, read_course
from mechsolve.pipeline.outcome import Status
from mechsolve.pipeline.output import cannot_write, holds_handouts_alone, some_of
from mechsolve.pipeline.signals import Terminated, stoppable
from mechsolve.pipeline.workers import in_parallel, pool
from mechsolve.render.programs import command_line
from mechsolve.spec.diagnostics import BadInput

INTERRUPTED, TERMINATED = 130, 143  # as a shell reports the two signals


@contextmanager
def _terminal(data_on_stdout: bool = False) -> Iterator[Terminal]:
    """Turns what can stop any command into a message and an exit status."""
    terminal = Terminal(data_on_stdout)
    try:
        with stoppable():
            yield terminal
    except BadInput as error:
        terminal.complain(error.diagnostics)
        raise typer.Exit(Status.BAD_INPUT.value) from None
    except BrokenPipeError:
        raise
    except OSError as error:
        terminal.warn(cannot_write(error))
        raise typer.Exit(Status.BAD_INPUT.value) from None
    except Terminated:
        raise typer.Exit(TERMINATED) from None
    except KeyboardInterrupt:
        terminal.warn("Interrupted.")
        raise typer.Exit(INTERRUPTED) from None
    except Exception as error:
        terminal.warn(f"error: {internal(error)}\n  hint: {REPORT_IT}")
        raise typer.Exit(Status.INTERNAL_ERROR.value) from None
    finally:
        pool.stop()
        terminal.end_stage()


def check(paths: list[Path], as_json: bool) -> None:
    with _terminal(as_json) as terminal:
        course = read_course(paths)
        todo = [jobs.Job(file, course.manual) for file in course.numbers]
        products = []
        for product in in_parallel(jobs.checked if as_json else jobs.described, todo, jobs.died):
            products.append(product)
            terminal.complain(product.diagnostics)
            if not as_json:
                _describe(terminal, product)
        if as_json:
            typer.echo(json.dumps({p.name: p.results for p in products if p.results}, indent=2))
    raise typer.Exit(max(product.status for product in products).value)


def _describe(terminal: Terminal, product: jobs.Product) -> None:
    if product.status:
        terminal.say(f"FAILED    {product.name}", "red")
    else:
        terminal.say(f"verified  {product.name}: {checks_passed(product)}", "green")
    if product.equations:
        terminal.say(product.equations + "\n")


def build(paths: list[Path], **options: Any) -> None:
    with _terminal() as terminal:
        course, request = read_course(paths), Request(**options)
        terminal.complain(course.warnings)
        was_for_students = holds_handouts_alone(request.out)
        summary = build_course(course, request, terminal)
        terminal.table(course.numbers, summary.products)
        _conclude(terminal, summary)
        if was_for_students and not holds_handouts_alone(request.out):
            terminal.warn(f"{request.out} held handouts alone, and now holds answers too.")
        if summary.written and request.variants and course.is_for_students(request.editions):
            terminal.say("The folder holds no answer. Make the key before the problems change:")
            terminal.say(f"  {_key_command(paths, course, request)}")
    raise typer.Exit(summary.exit_status.value)


def _key_command(paths: list[Path], course: Course, request: Request) -> str:
    """Makes the key and the CSV that match the request's sheets, in another folder."""
    keys = course.folder / ("answers" if request.out.resolve().name == "keys" else "keys")
    words = ["mechsolve", "build", *map(str, paths), "--edition", "key"]
    words += ["--variants", str(request.variants), "--seed", str(request.seed), "--out", str(keys)]
    if request.keep_going:
        words.append("--keep-going")
    return command_line(words)


def _conclude(terminal: Terminal, summary: Summary) -> None:
    if not summary.written:
        some = 0 < len(summary.failed) < len(summary.products)
        more = " --keep-going publishes the problems that passed." if some else ""
        terminal.warn("Nothing was published; any earlier output is unchanged." + more)
        return
    terminal.say("\nWrote " + ", ".join(map(str, summary.written)), "bold")
    if summary.removed:
        terminal.say(f"Removed, as out of date: {some_of(summary.removed)}")
    if summary.failed:
        terminal.warn("Missing from it: " + ", ".join(file.stem for file in summary.failed))


def watch(paths: list[Path], out: Path, editions: list[str]) -> None:
    from mechsolve.pipeline.watch import Watcher

    with _terminal() as terminal:
        read_course(paths)
        terminal.say(f"Watching. {out / 'preview.pdf'} shows the problem that was last saved.")
        Watcher(paths, out, terminal, editions).run()


def export(paths: list[Path], forms: list[str], out: Path) -> None:
    from mechsolve.pipeline.export import export as export_course

    with _terminal() as terminal:
        status = export_course(read_course(paths), forms, out, terminal)
    raise typer.Exit(status.value)


def init(folder: Path) -> None:
    with _terminal() as terminal:
        _list_copies(terminal, starter.start_course(folder))
        if step := starter.wheel_step(folder):
            terminal.say(f"The GitHub workflow installs {starter.WHEEL} from the course.")
            terminal.say(f"Put it there with this command, and commit it:\n  {step}")
        move = f"cd {folder}, then " if folder != Path() else ""
        terminal.say(f"Next: {move}`mechsolve build`. `mechsolve new` lists more problems.")


def new(problem: str | None, name: Path | None) -> None:
    with _terminal() as terminal:
        if problem is not None:
            _list_copies(terminal, starter.copy_problem(problem, name))
            return
        chapters = starter.library()
        width = max(len(stem) for own in chapters.values() for stem in own)
        for chapter, own in chapters.items():
            terminal.say(chapter, "bold")
            for stem, title in own.items():
                terminal.say(f"  {stem:{width}}  {title}")
        terminal.say("\n`mechsolve new PROBLEM` copies one into your course.")


def templates(names: list[str]) -> None:
    with _terminal() as terminal:
        _list_copies(terminal, starter.copy_templates(names))
        terminal.say("Delete those that you do not change, so that they follow later versions.")


def _list_copies(terminal: Terminal, written: dict[Path, bool]) -> None:
    for file, is_new in written.items():
        terminal.say(f"wrote  {file}" if is_new else f"kept   {file}, which was there already")


def schema(manual: bool) -> None:
    from mechsolve.pipeline.schema import problem_schema
    from mechsolve.spec.schema import manual_schema

    with _terminal():
        typer.echo(json.dumps(manual_schema() if manual else problem_schema(), indent=2))

"""What the commands print: a progress bar on a terminal, and plain lines elsewhere."""

import io
import os
import sys
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress
from rich.table import Table
from rich.text import Text

from mechsolve.pipeline.jobs import Product
from mechsolve.pipeline.outcome import Status
from mechsolve.spec.diagnostics import Diagnostic, printable

_RESULTS = {
    Status.PUBLISHED: "verified",
    Status.CHECK_FAILED: "FAILED: a check",
    Status.BAD_INPUT: "FAILED: bad input",
    Status.TEX_FAILED: "FAILED: TeX",
    Status.INTERNAL_ERROR: "FAILED: internal error",
}


class Terminal:
    def __init__(self, data_on_stdout: bool = False) -> None:
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(errors="backslashreplace")
        self.err = Console(stderr=True, soft_wrap=True)
        self.out = self.err if data_on_stdout else Console(soft_wrap=True)
        self._bar: Progress | None = None
        self._said: set[Diagnostic] = set()

    def stage(self, name: str, steps: int) -> None:
        self.end_stage()
        if self.out.is_interactive and self.out.file.isatty():
            # It is drawn only when it moves, since no thread may be running when a worker forks.
            self._bar = Progress(
                *(name, BarColumn(), MofNCompleteColumn()),
                console=self.out,
                transient=True,
                auto_refresh=False,
                redirect_stdout=False,
                redirect_stderr=False,
            )
            self._bar.add_task(name, total=steps)
            self._bar.start()

    def step(self, line: str) -> None:
        if self._bar:
            self._bar.update(self._bar.task_ids[0], advance=1, refresh=True)
        else:
            self.say(line)

    def end_stage(self) -> None:
        if self._bar:
            self._bar.stop()
        self._bar = None

    def say(self, text: str, style: str = "") -> None:
        self.out.print(_text(text, style))

    def warn(self, text: str, style: str = "red") -> None:
        if self._bar:
            self._bar.stop()
        self.err.print(_text(text, style))
        if self._bar:
            self._bar.start()

    def complain(self, diagnostics: Iterable[Diagnostic]) -> None:
        """Each once, though a faulty template fails in every problem."""
        for found in diagnostics:
            if found not in self._said:
                self._said.add(found)
                self.warn(str(found), "red" if found.severity == "error" else "yellow")
                if os.environ.get("GITHUB_ACTIONS") == "true":
                    print(found.annotation(), file=self.out.file, flush=True)

    def start_afresh(self) -> None:
        self._said.clear()

    def table(self, numbers: Mapping[Path, str], products: Mapping[Path, Product]) -> None:
        self.end_stage()
        table = Table("No.", "Problem", "Checks passed", "Result", box=None, pad_edge=False)
        for file, product in products.items():
            result = Text(_RESULTS[product.status], "red" if product.status else "green")
            name = Text(printable(product.name))
            table.add_row(numbers[file], name, checks_passed(product), result)
        self.say("")
        Console(width=None if self.out.is_terminal else 400).print(table)


def _text(lines: str, style: str) -> Text:
    return Text("\n".join(map(printable, lines.split("\n"))), style)


def checks_passed(product: Product) -> str:
    checks = product.results.get("checks", [])
    passed = Counter(check["level"] for check in checks if check["passed"])
    levels = ", ".join(f"{count} {level}" for level, count in sorted(passed.items()))
    return (
        f"{passed.total()} of {len(checks)}" + (f" ({levels})" if levels else "") if checks else ""
    )

"""Builds the output folder: each solution, then the manual."""

import json
import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from mechsolve.pipeline.check import check_file, crashed
from mechsolve.pipeline.outcome import Outcome, Status
from mechsolve.render.document import Rendered, manual_tex, solution_tex
from mechsolve.render.engine import typeset

_PLAIN_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]*")


def build(files: list[Path], out: Path, pdf: bool, report: Callable[[Outcome], None]) -> Status:
    """The manual is written only if every problem is published. Raises TexError."""
    status, pages = Status.PUBLISHED, []
    for number, file in enumerate(files, 1):
        outcome = check_file(file)
        try:
            rendered = outcome.render(number) if outcome.render else None
        except Exception as error:
            outcome, rendered = crashed(file, error), None
        _write_problem(out / outcome.name, outcome, rendered)
        if rendered:
            pages.append(_for_manual(out, outcome.name, rendered))
        status = max(status, outcome.status)
        report(outcome)
    if status == Status.PUBLISHED:
        (out / "manual.tex").write_text(manual_tex(pages), encoding="utf-8")
        if pdf:
            typeset(out / "manual.tex")
    return status


def _write_problem(folder: Path, outcome: Outcome, rendered: Rendered | None) -> None:
    if outcome.results:
        folder.mkdir(parents=True, exist_ok=True)
        text = json.dumps(outcome.results, indent=2, ensure_ascii=False)
        (folder / "results.json").write_text(text + "\n", encoding="utf-8")
    if rendered is None:
        # An earlier solution must not pass for this file's.
        (folder / "solution.tex").unlink(missing_ok=True)
        return
    (folder / "solution.tex").write_text(solution_tex(rendered), encoding="utf-8")
    for name, content in rendered.plots.items():
        (folder / name).write_bytes(content)


def _for_manual(out: Path, name: str, rendered: Rendered) -> Rendered:
    """A name that TeX could misread never reaches it: such a problem's plots get a plain folder."""
    if _PLAIN_NAME.fullmatch(name):
        return replace(rendered, folder=f"{name}/")
    folder = f"_plots/{rendered.number}/"
    (out / folder).mkdir(parents=True, exist_ok=True)
    for plot, content in rendered.plots.items():
        (out / folder / plot).write_bytes(content)
    return replace(rendered, folder=folder)

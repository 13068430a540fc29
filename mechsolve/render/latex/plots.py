"""What a template is given in place of a plot, and the ways to lay plots out."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Any, cast

from mechsolve.render.tex.primes import in_notation

if TYPE_CHECKING:  # a build in which nothing changed must not pay for NumPy
    from mechsolve.document.plots import Content, Plot, Stack, Strobe

ROW, NARROWEST = 6.5, 3.6  # inches: for two plots side by side, and for the first of them


class Plotted:
    """It prints as the plot, which is drawn and filed only then. It is false if it is empty."""

    def __init__(
        self, plot: Plot, converted: Callable[[Any], Any], files: dict[str, bytes]
    ) -> None:
        self._plot, self._converted, self._files = plot, converted, files
        self._file, self._width = f"{plot.name}.pdf", 0.0

    @cached_property
    def _content(self) -> Content | None:
        return self._plot.gather()

    def __bool__(self) -> bool:
        return self._content is not None

    def __str__(self) -> str:
        return rf"\plot{{{self.file()}}}"

    @property
    def caption(self) -> str:
        """Of a plot whose caption depends on what it turns out to show."""
        return self._converted(cast("Stack | Strobe", self._content).caption)

    def file(self, width: float | None = None) -> str:
        """The name of its file. A stack can be drawn to a width, in inches."""
        if self._file not in self._files:
            # Imported here, so that only a page with a plot pays for matplotlib.
            from mechsolve.render.plots.writer import as_pdf

            assert self._content is not None
            self._files[self._file], self._width = as_pdf(self._content, self._tex, width)
        return self._file

    @property
    def width(self) -> float:
        self.file()
        return self._width

    def _tex(self, text: Any) -> str:
        return in_notation(str(self._converted(text)))


def two_plots(first: Plotted, first_caption: str, second: Plotted, second_caption: str) -> str:
    """Side by side, if the second leaves room for the first; or else in either order."""
    room = round(ROW - second.width, 2)
    command, width = ("plotsabreast", room) if room > NARROWEST else ("eitherorder", None)
    pairs = (first.file(width), first_caption), (second.file(), second_caption)
    return "\n".join([f"\\{command}", *(f"{{{file}}}{{{words}}}" for file, words in pairs)])


def waiting_plot(plot: Plotted, caption: str) -> str:
    """A large plot, which waits for a page with room for it."""
    return rf"\waitingplot{{{plot.file()}}}{{{caption}}}"

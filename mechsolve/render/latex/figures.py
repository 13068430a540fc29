"""A figure or a plot with its caption."""

from typing import Protocol

_ENVIRONMENTS = {"loose": "loosefig", "after": "fig", "tied": "tiedfig", "floating": "floatingfig"}


class Labelled(Protocol):
    label: str


class Drawn(str):
    """What a template is given in place of a figure: its TikZ, or nothing if it has no panels."""

    width: float  # points
    rows: list[str]  # for a figure that may run over a page

    def __new__(cls, rows: list[str], width: float) -> "Drawn":
        drawn = super().__new__(cls, "\\par\\medskip\n".join(rows))
        drawn.rows, drawn.width = rows, width
        return drawn


def captioned(
    picture: object, caption: str, place: str = "loose", ref: Labelled | None = None
) -> str:
    """`place` is "loose", "after" the words before it, "tied" to both sides, or "floating"."""
    if not picture:
        return ""
    environment = _ENVIRONMENTS[place]
    command = r"\caption" if place == "floating" else r"\captionof{figure}"
    label = rf"\label{{{ref.label}}}" if ref else ""
    lines = (str(picture), f"{command}{{{str(caption).strip()}}}{label}")
    return "\n".join([rf"\begin{{{environment}}}", *lines, rf"\end{{{environment}}}"])


def figure_number(ref: Labelled) -> str:
    """For the text that cites a figure."""
    return rf"\ref{{{ref.label}}}"


def row_by_row(figure: Drawn, caption: str) -> str:
    """A page may end between its rows."""
    *others, last = figure.rows
    places = ["after", *("loose" for _ in others)]
    rows = [
        f"\\begin{{{_ENVIRONMENTS[place]}}}\n{row}\n\\end{{{_ENVIRONMENTS[place]}}}"
        for row, place in zip(others, places, strict=False)
    ]
    return "\n".join([*rows, captioned(last, caption, places[-1])])

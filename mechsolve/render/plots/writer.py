"""Draws any plot, at its final size and in the fonts of the text."""

import io
from collections.abc import Callable

from matplotlib.figure import Figure

from mechsolve.document.plots import Content, Film, Grid, Map, Sketches, Stack, Strobe, Text
from mechsolve.render.plots import graphs, maps, scenes
from mechsolve.render.plots.looks import WIDTH, plot_style
from mechsolve.render.plots.wording import Wording


def as_pdf(
    content: Content, tex: Callable[[Text], str], width: float | None = None
) -> tuple[bytes, float]:
    """With its width in inches. The same plot always gives the same bytes."""
    stream, metadata = io.BytesIO(), {"CreationDate": None, "Creator": None, "Producer": None}
    with plot_style():
        figure = drawn(content, Wording(tex), width or WIDTH)
        figure.savefig(stream, format="pdf", metadata=metadata)
    return stream.getvalue(), figure.get_figwidth()


def drawn(content: Content | Film, words: Wording, width: float) -> Figure:
    match content:
        case Stack():
            return graphs.stack(content, words, width)
        case Grid():
            return graphs.grid(content, words)
        case Map():
            return maps.to_scale(content, words)
        case Sketches():
            return maps.sketches(content, words)
        case Film():
            return scenes.film(content, words)
        case Strobe():
            return drawn(content.picture, words, width)
    raise TypeError(f"no way to draw a {type(content).__name__}")

"""For the views that do not make a document yet."""

from typing import Any

from mechsolve.figures import linkages
from mechsolve.figures.linkages.centre_layout import centre_layout


def centre_name(key: Any) -> str:
    return f"I_{{{key[0]}{',' if key[1] > 9 else ''}{key[1]}}}"


def centres_figure(drawing: Any, centres: Any) -> Any:
    layout = centre_layout(drawing.new, centres)
    return drawing.written(linkages.centres_figure(drawing.new, layout)), layout.beyond

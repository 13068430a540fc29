"""The colours and the type of all plots, and how each named style is drawn."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib
from matplotlib.colors import to_rgb

from mechsolve.document.plots import Curve, Style

INK, GREY, RED, BLUE, PALE = "#1F3347", "#6B727A", "#B3261E", "#1A56A8", "#DDE2E7"
WASH, BRASS = "#E9EDF1", "#A67C2E"
WIDTH = 6.3  # inches
_STYLE: dict[Any, Any] = {
    "font.family": ["cmr10", "STIXGeneral"],  # the second lends its minus sign to plain text
    "font.size": 9.5,
    "mathtext.fontset": "cm",
    "axes.formatter.use_mathtext": True,
    "axes.formatter.useoffset": False,
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titley": 1.0,  # placing the empty title by itself would measure every label
    "grid.color": "#E6E8EA",
    "grid.linewidth": 0.5,
    "lines.linewidth": 1.1,
    "xtick.labelsize": 8.5,
    "ytick.labelsize": 8.5,
    "xtick.major.size": 2.5,
    "ytick.major.size": 2.5,
    "xtick.major.pad": 2.5,
    "ytick.major.pad": 2.5,
    "xtick.major.width": 0.6,
    "ytick.major.width": 0.6,
    "pdf.fonttype": 3,
}


def _line(colour: str, width: float = 1.1, dashes: Any = "-", **rest: Any) -> dict[str, Any]:
    return {"color": colour, "linewidth": width, "linestyle": dashes, **rest}


def _mark(colour: str, size: float, shape: str = "o", **rest: Any) -> dict[str, Any]:
    look = {"color": colour, "markersize": size, "marker": shape, "markeredgewidth": 0.7}
    return look | {"linestyle": "", **rest}


_LOOKS = {
    Style.QUANTITY: _line(INK),
    Style.GIVEN: _mark(INK, 3.8),
    Style.ERROR: _line(BLUE, 0.9),
    Style.DATUM: _line(GREY, 0.5),
    Style.MEAN: _line(RED, 0.7, "--"),
    Style.RESONANCE: _line(GREY, 0.5, "--"),
    Style.EVENT: _line(RED, 0.6, ":"),
    Style.BALANCE: _line("black", 1.6, zorder=3.6),
    Style.KINETIC: _line(INK, 0.9, zorder=2.9),
    Style.POTENTIAL: _line(GREY, 0.9, "--", zorder=2.9),
    Style.SUPPLIED: _line(RED, 1.1, ":", zorder=3.1),
    Style.LOST: _line(BLUE, 0.9, "-.", zorder=2.9),
    Style.FIRST_ORDER: _line(BLUE, dashes=":"),
    Style.SECOND_ORDER: _line(RED, dashes="--"),
    Style.SQP_HESSIAN: _line(RED),
    Style.SQP: _line(RED, dashes="--"),
    Style.INTERIOR_HESSIAN: _line(BLUE, dashes="-."),
    Style.INTERIOR: _line(BLUE, dashes=":"),
    Style.SINGULAR: _line(INK, 0.6),
    Style.BOUNDARY: _line(INK, 1.3, zorder=4),
    Style.BARRIER: _line(RED, 0.8, zorder=3),
    Style.CROSSABLE: _line(GREY, 0.55, (0, (5, 3))),
    Style.UNDECIDED: _line(GREY, 0.7, (0, (1, 2.5))),
    Style.RAY: _line(BLUE, 0.9, (0, (3, 1.5)), zorder=7),
    Style.JUNCTION: _mark(RED, 2.4, zorder=8),
    Style.SAMPLE: _mark(BLUE, 0.8, markeredgewidth=0),
    Style.ARM: _line(BRASS, 1.7, zorder=5),
    Style.ARM_PIN: _mark(BRASS, 3.8, markerfacecolor="white", zorder=6),
    Style.ARM_SLIDE: _mark(BRASS, 3.8, "s", markerfacecolor="white", zorder=6),
    Style.ARM_TOOL: _mark(BRASS, 3.4, zorder=6),
    Style.ARM_BASE: _mark(GREY, 8.5, "^", markerfacecolor=PALE, zorder=4.5),
    # Of one order, so that a later position lies over an earlier one.
    Style.ROD: _line(INK, 1.6, zorder=3),
    Style.OUTLINE: _line(INK, 0.8, zorder=3),
    Style.BOB: _mark(INK, 5.3, zorder=3),
    Style.PIN: _mark(INK, 3.5, markerfacecolor="white", zorder=3),
    Style.BASE: _mark(GREY, 8, "s", markerfacecolor=PALE, markeredgewidth=0.6, zorder=2.5),
    Style.GUIDE: _line(GREY, 0.6),
    Style.PATH: _line(GREY, 0.6, "--"),
    Style.TOOL_PATH: _line(BLUE, 0.5, alpha=0.75),
    Style.REST: _line(GREY, 0.8, "--"),
}


def look(style: Style) -> dict[str, Any]:
    """As the options of a `Line2D`."""
    return dict(_LOOKS[style])


def curve_look(curve: Curve) -> dict[str, Any]:
    own = look(curve.style)
    if curve.style in (Style.QUANTITY, Style.GIVEN):
        own["color"] = (INK, BLUE, RED)[curve.rank % 3]
    if curve.style == Style.QUANTITY:
        own["linestyle"] = ("-", "--", "-.", ":")[curve.rank % 4]
    if curve.shade != 1:
        own["color"] = tuple(1 - curve.shade * (1 - part) for part in to_rgb(own["color"]))
    for size in ("linewidth", "markersize", "markeredgewidth"):
        if size in own:
            own[size] *= curve.weight
    return own


@contextmanager
def plot_style() -> Iterator[None]:
    """Whatever the user's matplotlibrc says."""
    with matplotlib.rc_context():
        changed = {
            key: default
            for key, default in dict.items(matplotlib.rcParamsDefault)
            if key != "backend" and dict.get(matplotlib.rcParams, key) != default
        }
        matplotlib.rcParams.update(changed | _STYLE)
        yield
